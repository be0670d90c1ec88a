//! `schedule`: the phases and systems, read from the real `Schedule`.

use bevy_ecs::schedule::{Schedule, SystemSet};
use serde::Serialize;
use skirmish_engine::{Arena, Extensions, Phase, Plan, ScheduleKind};
use skirmish_rules::Scenario;

use crate::LabError;

/// A schedule, in the order in which it runs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ScheduleListing {
    /// The schedule's phases.
    pub phases: Vec<PhaseListing>,
}

/// One phase.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PhaseListing {
    /// The phase's name.
    pub phase: String,
    /// The names of its systems.
    pub systems: Vec<String>,
}

/// A whole schedule, or the part of it that a scenario needs.
pub fn schedule_of(
    extensions: &Extensions,
    scenario: Option<&Scenario>,
    kind: ScheduleKind,
) -> Result<ScheduleListing, LabError> {
    let only = scenario.map(Scenario::program);
    Ok(listing(&Arena::new(extensions, Plan { kind, only, timed: false })?.schedule, kind))
}

pub(super) fn listing(schedule: &Schedule, kind: ScheduleKind) -> ScheduleListing {
    let systems = || {
        schedule
            .systems()
            .into_iter()
            .flatten()
            .map(|(key, system)| (key, system.name().shortname().to_string()))
    };
    if kind == ScheduleKind::Fused {
        let all = PhaseListing { phase: "All".into(), systems: systems().map(|(_, name)| name).collect() };
        return ScheduleListing { phases: vec![all] };
    }
    let phase = |phase: &Phase| {
        let members = schedule.graph().systems_in_set(phase.intern()).ok();
        let own = systems().filter(|(key, _)| members.is_some_and(|members| members.contains(key)));
        PhaseListing { phase: format!("{phase:?}"), systems: own.map(|(_, name)| name).collect() }
    };
    ScheduleListing { phases: Phase::ALL.iter().map(phase).collect() }
}
