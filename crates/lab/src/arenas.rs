//! The `World`s that battles run in: their schedule, how many battles share one, and how those start.

use skirmish_engine::control::{self, Start};
use skirmish_engine::{Arena, Pace, Plan, ScheduleKind, Snapshot};
use skirmish_rules::Scenario;

use crate::{Lab, LabError};

impl Lab<'_> {
    pub(crate) fn schedule(&self, scenario: &Scenario) -> ScheduleKind {
        if self.batch.is_some() {
            ScheduleKind::Phased
        } else {
            ScheduleKind::fastest_for(self.extensions, scenario.program())
        }
    }

    /// How many battles of this scenario share a `World`.
    pub(crate) fn slots_for(&self, scenario: &Scenario) -> usize {
        match self.schedule(scenario) {
            ScheduleKind::Fused => 1,
            // Nearly all the time goes into playouts, and battles that end one by one can be stopped sooner.
            ScheduleKind::Phased if self.batch.is_none() && scenario.program().script.has_search() => 1,
            ScheduleKind::Phased => self.batch.unwrap_or_else(|| batch_for(scenario)).max(1),
        }
    }

    /// An arena for this scenario's battles, which keep no log.
    pub(crate) fn arena(&self, scenario: &Scenario, timed: bool) -> Result<Arena, LabError> {
        Ok(Arena::new(
            self.extensions,
            Plan { kind: self.schedule(scenario), only: Some(scenario.program()), timed },
        )?)
    }
}

/// How many battles of this scenario share a `World` best under the phased schedule.
pub(crate) fn batch_for(scenario: &Scenario) -> usize {
    // Enough to spread the cost of a pass, and few enough to stay in cache.
    (256 / scenario.program().script.cast.len().max(1)).clamp(1, 64)
}

/// Gives an empty arena its first slot, and returns the state in which every battle of a scenario starts.
/// Characters are brought to their levels just once, unless that takes chance or fails.
pub(crate) fn opening(arena: &mut Arena, scenario: &Scenario) -> Snapshot {
    let (battle, mut opening) =
        (arena.add(scenario, &Start { pace: Pace::Steps, ..Start::default() }), Snapshot::default());
    arena.copy(0, &mut opening);
    let dice = arena.dice_state(0);
    arena.settle(battle);
    if arena.dice_state(0) == dice && control::status(&arena.world, battle).is_ok() {
        arena.copy(0, &mut opening);
    }
    arena.park(0);
    arena.set_pace(0, Pace::Free);
    opening
}
