//! The events of a battle that is being recorded, and their working.

use std::collections::BTreeMap;
use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use skirmish_rules::program::{CharacterId, TeamId};

use super::event::{Event, EventKind, Vitals};
use crate::state::EventId;

#[derive(Component, Debug, Default)]
pub(crate) struct Log {
    /// Whether events also carry their working and their subject's vitals.
    pub(crate) explaining: bool,
    /// If any, the teams that read its lines, which leave out the cards that none of them can see.
    pub(crate) audience: Vec<TeamId>,
    /// The events that began the current fight, round and turn.
    pub(crate) fight: EventId,
    pub(crate) round: EventId,
    pub(crate) turn: EventId,
    pub(crate) last: EventId,
    /// The events that nobody has read yet, each with the entity that it is about.
    pub(crate) events: Vec<(Option<Entity>, Event)>,
    /// The working that the next event will carry.
    pub(crate) working: Vec<String>,
    /// The working of hits and rewards that wait under triggers, the last on top.
    pub(crate) shelved: Vec<Vec<String>>,
    /// The working of the actions that were declared for this round, until each one's turn comes.
    pub(crate) declared: BTreeMap<CharacterId, Vec<String>>,
    /// The values met in the formulas being explained, by their place in the text.
    pub(crate) marks: Vec<(Range<usize>, f64)>,
}

impl Log {
    /// The most lines of working that one event carries.
    pub(crate) const MAX_WORKING: usize = 200;

    pub(crate) fn record(
        &mut self,
        cause: EventId,
        subject: Option<Entity>,
        kind: EventKind,
        text: String,
        vitals: Option<Vitals>,
    ) -> EventId {
        self.last += 1;
        let (cause, explanation) = ((cause != 0).then_some(cause), take(&mut self.working));
        self.events.push((subject, Event { id: self.last, cause, kind, text, explanation, vitals }));
        self.last
    }

    /// Keeps the working from the events of triggers, until [`unshelve`](Self::unshelve).
    pub(crate) fn shelve(&mut self) {
        self.shelved.push(take(&mut self.working));
    }

    pub(crate) fn add_to_shelved(&mut self) {
        let working = take(&mut self.working);
        if let Some(shelved) = self.shelved.last_mut() {
            shelved.extend(working.into_iter().take(Self::MAX_WORKING.saturating_sub(shelved.len())));
        }
    }

    pub(crate) fn unshelve(&mut self) {
        self.working = self.shelved.pop().unwrap_or_default();
    }

    /// Settles the working of a list that has led to no event, such as a miss. It goes to the last event if
    /// that is the list's `cause`, or with `own_too`, is one of the list's own. No other event is about it.
    pub(crate) fn settle(&mut self, cause: EventId, own_too: bool) {
        let is_about = |event: &&mut Event| event.id == cause || (own_too && event.cause == Some(cause));
        if let Some(event) = self.events.last_mut().map(|(_, event)| event).filter(is_about) {
            let room = Self::MAX_WORKING.saturating_sub(event.explanation.len());
            event.explanation.extend(self.working.drain(..).take(room));
        }
        self.working.clear();
    }

    /// Indents the working from `line` on, and puts a heading over it.
    pub(crate) fn head_working(&mut self, line: usize, heading: String) {
        self.working[line..].iter_mut().for_each(|inner| inner.insert_str(0, "  "));
        self.working.insert(line, heading);
    }

    /// Says whom the working from `line` on is about.
    pub(crate) fn name_working(&mut self, line: usize, name: impl Fn() -> Arc<str>) {
        let outermost = self.working.iter_mut().skip(line).filter(|text| !text.starts_with(' '));
        outermost.for_each(|text| text.insert_str(0, &format!("{}: ", name())));
    }
}
