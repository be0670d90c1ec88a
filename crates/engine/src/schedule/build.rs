//! The one place where systems are put in order.

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{
    LogLevel, MultiThreadedExecutor, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor,
};
use skirmish_rules::Program;

use super::fused_passes::{FusedSystems, run_battle_and_systems};
use super::{fused, phased};
use crate::clock::{Clock, Maker, maker};
use crate::extend::{Extensions, SetupError};
use crate::observe::Defeat;
use crate::phase::Phase;
use crate::world::host;

/// The label of the schedule that moves every battle on by one pass.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SkirmishSchedule;

/// Which of the two schedules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ScheduleKind {
    /// A system for each phase. It runs any number of battles, keeps logs, and takes any of a program's own systems.
    #[default]
    Phased,
    /// One system for all phases. It is for a `World` with one battle that keeps no log, and nothing else.
    Fused,
}

impl ScheduleKind {
    /// The faster one that can run a program's battles with what has been added to the engine.
    pub fn fastest_for(extensions: &Extensions, program: &Program) -> Self {
        if extensions.needed_by(program).can_be_fused() { Self::Fused } else { Self::Phased }
    }
}

/// How to build a schedule.
#[derive(Clone, Copy, Default)]
pub struct Plan<'a> {
    /// Which one.
    pub kind: ScheduleKind,
    /// The one program that it will run. The systems that it cannot need are left out.
    pub only: Option<&'a Program>,
    /// Whether each system is timed.
    pub timed: bool,
}

/// A system's place in the whole order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Nth(usize);

/// Prepares `world` for battles and builds their schedule. If it is timed, there is a clock for each
/// system, in the order in which they run.
pub fn build_schedule(
    world: &mut World,
    extensions: &Extensions,
    plan: Plan<'_>,
) -> Result<(Schedule, Vec<Clock>), SetupError> {
    extensions.check()?;
    let extensions = &plan.only.map_or_else(|| extensions.clone(), |program| extensions.needed_by(program));
    let uses = plan.only.map(|program| &program.uses);
    let systems: Vec<(Option<Phase>, Vec<Maker>)> = match plan.kind {
        ScheduleKind::Phased => phased::systems(extensions, uses)
            .into_iter()
            .map(|(phase, system)| (Some(phase), system))
            .collect(),
        ScheduleKind::Fused if !extensions.can_be_fused() => {
            let cause = "a reader, `multi_threaded`, or a system with a `Query` or a `MessageReader` needs the phased one";
            return Err(SetupError::Schedule(cause.into()));
        }
        ScheduleKind::Fused if extensions.has_systems() => {
            world.insert_resource(FusedSystems::of(extensions));
            vec![(None, vec![maker(run_battle_and_systems)])]
        }
        ScheduleKind::Fused => fused::systems(uses).map(|system| (None, vec![system])).collect(),
    };
    if plan.kind == ScheduleKind::Fused {
        world.insert_resource(extensions.columns());
    }
    world.insert_resource(extensions.clone());
    world.insert_resource(extensions.numbers());
    world.init_resource::<Messages<Defeat>>();
    host::watch_despawns(world);
    let mut schedule = Schedule::new(SkirmishSchedule);
    // A host game turns the multi-threaded executor on for everyone, and it only slows a chain down.
    if extensions.is_multi_threaded() {
        schedule.set_executor(MultiThreadedExecutor::new());
    } else {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    schedule.set_build_settings(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..ScheduleBuildSettings::new()
    });
    for pair in Phase::ALL.windows(2) {
        schedule.configure_sets(pair[1].after(pair[0]));
    }
    let (mut clocks, mut place) = (Vec::new(), 0);
    for (phase, group) in systems {
        for (index, make) in group.into_iter().enumerate() {
            // Clocks are told apart by the order in which their systems run.
            place += usize::from(index == 0 || plan.timed);
            let clock = plan.timed.then(Clock::default);
            clocks.extend(clock.clone());
            let system = make(clock).in_set(Nth(place)).after(Nth(place - 1));
            schedule.add_systems(phase.into_iter().fold(system, |system, phase| system.in_set(phase)));
        }
    }
    schedule
        .initialize(world)
        .map_err(|error| SetupError::Schedule(error.to_string(schedule.graph(), world)))?;
    Ok((schedule, clocks))
}
