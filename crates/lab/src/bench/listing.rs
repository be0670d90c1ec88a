//! `schedule`: the phases and systems, read from the real `Schedule`.

use bevy_ecs::schedule::{Schedule, SystemSet};
use serde::Serialize;
use skirmish_engine::{Arena, Extensions, Phase, Plan};
use skirmish_rules::Scenario;

use crate::LabError;

/// A schedule, in the order in which it runs.
#[derive(Clone, Debug, Serialize)]
pub struct ScheduleListing {
    /// Its phases.
    pub phases: Vec<PhaseListing>,
}

/// One phase.
#[derive(Clone, Debug, Serialize)]
pub struct PhaseListing {
    /// Its name.
    pub phase: String,
    /// The names of its systems.
    pub systems: Vec<String>,
}

/// The whole schedule, or the one that a scenario needs.
pub fn schedule_of(
    extensions: &Extensions,
    scenario: Option<&Scenario>,
) -> Result<ScheduleListing, LabError> {
    let arena = Arena::new(
        extensions,
        Plan { only: scenario.map(|scenario| &scenario.program().uses), timed: false },
    )?;
    Ok(listing(&arena.schedule))
}

pub(super) fn listing(schedule: &Schedule) -> ScheduleListing {
    let phase = |phase: &Phase| {
        let members = schedule.graph().systems_in_set(phase.intern()).ok();
        let systems = schedule
            .systems()
            .into_iter()
            .flatten()
            .filter(|(key, _)| members.is_some_and(|members| members.contains(key)));
        PhaseListing {
            phase: format!("{phase:?}"),
            systems: systems.map(|(_, system)| system.name().shortname().to_string()).collect(),
        }
    };
    ScheduleListing { phases: Phase::ALL.iter().map(phase).collect() }
}
