//! What a battle has to tell: its events, its working, and the fault that stopped it.
//!
//! Nothing here shapes the battle, so recording or not makes no difference to what happens.

use std::ops::Range;

use bevy_ecs::prelude::*;
use skirmish_rules::{Diagnostic, Program, Span};

use crate::{Event, EventKind};

/// The id of an event, or 0 for none.
pub(crate) type EventId = u64;

#[derive(Debug, Default)]
#[repr(C)]
pub(crate) struct Journal {
    pub(crate) fault: Option<Box<Diagnostic>>,
    /// How many characters, dice and stats the current action's formulas have gone through.
    pub(crate) effort: u32,
    pub(crate) recording: bool,
    /// Whether events also carry their working and their subject's vitals.
    pub(crate) explaining: bool,
    /// The events that began the current fight, round and turn.
    pub(crate) fight: EventId,
    pub(crate) round: EventId,
    pub(crate) turn: EventId,
    pub(crate) last: EventId,
    /// The events that nobody has read yet, each with the entity that it is about.
    pub(crate) events: Vec<(Option<Entity>, Event)>,
    /// The working that the next event will carry.
    pub(crate) working: Vec<String>,
    /// The values met in the formulas being explained, by their place in the text.
    pub(crate) marks: Vec<(Range<usize>, f64)>,
}

impl Journal {
    /// The most lines of working that one event carries.
    pub(crate) const MAX_WORKING: usize = 200;

    /// Stops the battle. Only the first fault counts: the rest follow from it.
    #[cold]
    pub(crate) fn fail(&mut self, program: &Program, span: Span, message: impl Into<String>, help: &str) {
        self.fault.get_or_insert_with(|| Box::new(program.diagnose(span, message, help)));
    }

    pub(crate) fn record(
        &mut self,
        cause: EventId,
        subject: Option<Entity>,
        kind: EventKind,
        text: String,
        vitals: Option<crate::Vitals>,
    ) -> EventId {
        // What follows a fault would show stand-in numbers.
        if self.fault.is_none() {
            self.last += 1;
            let (cause, explanation) = ((cause != 0).then_some(cause), std::mem::take(&mut self.working));
            self.events.push((subject, Event { id: self.last, cause, kind, text, explanation, vitals }));
        }
        self.last
    }
}
