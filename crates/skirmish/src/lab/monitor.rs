//! How a request tells of its progress, and is cancelled.

use super::Sim;

/// Follows the work of a [`Lab`](super::Lab)'s requests. It is called from any of the lab's threads.
#[expect(unused_variables, reason = "each method does nothing by default")]
pub trait Monitor: Send + Sync {
    /// A stage of the work begins. A request may have several.
    fn begin(&self, stage: Stage) {}

    /// So many more of the stage's units have been done.
    fn advance(&self, done: u64) {}

    /// Trained players have done this share of their practice, from 0 to 1. Practice comes within a stage, and adds
    /// nothing to that stage's units.
    fn practise(&self, share: f64) {}

    /// The result of a `sim` so far. It comes each time that the battles have grown fourfold, or with `precision`, at each check.
    fn interim(&self, so_far: &Sim) {}

    /// The stage is over.
    fn end(&self) {}

    /// Whether to stop. It is asked very often, and once it has said so it must keep to that.
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// One part of a request's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stage {
    /// What the stage's progress counts.
    pub unit: Unit,
    /// How many of those there will be, if that is known.
    pub total: Option<u64>,
    /// Whether cancelling it gives a partial result. Otherwise that gives an error.
    pub has_partial_result: bool,
}

/// What progress is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// Sampled battles.
    Battles,
    /// The states of exact odds, or of best play.
    States,
}

impl Stage {
    pub(crate) fn partial(unit: Unit, total: Option<u64>) -> Self {
        Self { unit, total, has_partial_result: true }
    }

    pub(crate) fn whole(unit: Unit) -> Self {
        Self { unit, total: None, has_partial_result: false }
    }
}

pub(super) struct Unmonitored;

impl Monitor for Unmonitored {}
