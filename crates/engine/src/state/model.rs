//! A model answers decisions at once, from what its team can see. The lab trains it; the engine only consults it.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use skirmish_rules::program::Program;

use super::input::Input;

/// What a model is shown of one decision: inputs with their values, in parts.
///
/// Part 0 is the state. Each legal move is described by some other parts, which it may share with other moves.
#[derive(Clone, Debug, Default)]
pub struct Observation {
    /// The inputs of all parts, in order.
    pub inputs: Vec<(Input, f32)>,
    /// Where each part ends among those.
    pub ends: Vec<u32>,
    /// For each legal move, the parts for its action, its target, its square and itself.
    pub moves: Vec<[u32; 4]>,
    /// The place of the move that the tactics would make.
    pub usual: usize,
}

/// A model's answer.
pub enum Preference<'a> {
    /// The move at this place.
    Pure(usize),
    /// The moves at these places, among which the battle's dice pick by these weights. None is 0.
    Mixed(&'a [usize], &'a [u32]),
}

/// A policy that is a function of what a team sees.
pub trait Model: Send + Sync {
    /// Answers a decision that has several moves.
    fn choose(&mut self, program: &Program, seen: &Observation) -> Preference<'_>;

    /// How much it liked each move of the last decision, as shares of 1.
    fn shares(&self) -> Vec<f32>;
}

/// A trained player, of which each battle gets a [`Model`] of its own. A scenario's assigned player is an `Arc` of one.
pub trait ModelSource: Any + Send + Sync {
    /// A model for battles of this program, unless the tactics are to play.
    fn model(&self, program: &Program) -> Option<Box<dyn Model>>;
}

/// A team's model, and room for what it is shown.
pub(crate) struct Seat {
    pub(crate) source: Arc<dyn ModelSource>,
    pub(crate) model: Box<dyn Model>,
    pub(crate) seen: Observation,
}

impl Seat {
    pub(crate) fn new(source: &Arc<dyn ModelSource>, program: &Program) -> Option<Box<Self>> {
        Some(Box::new(Self {
            source: source.clone(),
            model: source.model(program)?,
            seen: Observation::default(),
        }))
    }
}

impl fmt::Debug for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Seat")
    }
}
