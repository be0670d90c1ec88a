//! The phases of a pass, and the one place where they are put in order.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{
    LogLevel, ScheduleBuildSettings, ScheduleConfigs, ScheduleLabel, SingleThreadedExecutor,
};
use bevy_ecs::system::{Adapt, IntoAdapterSystem, RunSystemError, ScheduleSystem, SystemIn};
use skirmish_rules::program::Uses;

use crate::battles::Surroundings;
use crate::character::Changes;
use crate::systems::*;
use crate::{Extensions, SetupError, Tally, extend};

/// The label of the schedule that moves every battle on by one pass.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SkirmishSchedule;

/// The phases of a pass, in order. In each, the engine's systems run first, and then a program's own
/// in the order of their registration.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Fights and rounds begin and end, and a turn or a queued action begins.
    BeginTurn,
    /// The character's tactics, or its player, choose an action.
    Choose,
    /// Its cost is paid and its cooldown starts.
    Cast,
    /// Effects and triggers run, up to the next hit or custom effect.
    Resolve,
    /// The hit is on its way. The engine does nothing here: it is the place to change the hit's amount.
    Outgoing,
    /// The victim's `mitigation` is applied to the amount.
    Mitigate,
    /// The hit lands.
    Apply,
    /// Whoever has no health left is defeated.
    Defeat,
    /// The triggers that follow a hit or a defeat are queued.
    React,
    /// Summons are spawned, experience is gained and levels go up.
    Experience,
    /// Durations and cooldowns count down, and the turn ends.
    EndTurn,
}

impl Phase {
    /// Every phase, in order.
    pub const ALL: &[Self] = &[
        Self::BeginTurn,
        Self::Choose,
        Self::Cast,
        Self::Resolve,
        Self::Outgoing,
        Self::Mitigate,
        Self::Apply,
        Self::Defeat,
        Self::React,
        Self::Experience,
        Self::EndTurn,
    ];
}

/// How to build a schedule.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plan<'a> {
    /// What the one program that it will run uses. The systems that it cannot need are left out.
    pub only: Option<&'a Uses>,
    /// Whether each system is timed.
    pub timed: bool,
}

/// The time that one system has taken.
#[derive(Clone, Debug, Default)]
pub struct Clock(Arc<[AtomicU64; 2]>);

impl Clock {
    /// The time and the number of runs since this was last called.
    pub fn take(&self) -> (Duration, u64) {
        (Duration::from_nanos(self.0[0].swap(0, Ordering::Relaxed)), self.0[1].swap(0, Ordering::Relaxed))
    }
}

impl<S: System<In = (), Out = ()>> Adapt<S> for Clock {
    type In = ();
    type Out = ();

    fn adapt(
        &mut self,
        (): (),
        run: impl FnOnce(SystemIn<'_, S>) -> Result<(), RunSystemError>,
    ) -> Result<(), RunSystemError> {
        let start = Instant::now();
        let result = run(());
        self.0[0].fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
        self.0[1].fetch_add(1, Ordering::Relaxed);
        result
    }
}

/// Makes a system ready to be added to a schedule, with a clock if it is to be timed.
pub(crate) type Maker = Arc<dyn Fn(Option<Clock>) -> ScheduleConfigs<ScheduleSystem> + Send + Sync>;

pub(crate) fn maker<M: 'static>(system: impl IntoSystem<(), (), M> + Clone + Send + Sync + 'static) -> Maker {
    Arc::new(move |clock| {
        let system = IntoSystem::into_system(system.clone());
        match clock {
            Some(clock) => {
                Box::new(IntoSystem::into_system(IntoAdapterSystem::new(clock, system))) as ScheduleSystem
            }
            None => Box::new(system),
        }
        .into_configs()
    })
}

/// A system's place in the whole order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Place(usize);

fn engine_systems(phase: Phase, only: Option<&Uses>) -> Vec<Maker> {
    let needs = |needed: fn(&Uses) -> bool| only.is_none_or(needed);
    match phase {
        Phase::BeginTurn => vec![maker(begin_turn::begin_turns)],
        Phase::Choose if only.is_some_and(|uses| uses.crowds) => {
            vec![maker(choose::choose_actions), maker(fetch_ahead::fetch_ahead)]
        }
        Phase::Choose => vec![maker(choose::choose_actions)],
        Phase::Cast => vec![maker(cast::cast_actions)],
        Phase::Resolve => vec![maker(resolve::resolve_effects)],
        Phase::Mitigate if needs(|uses| uses.mitigation) => vec![maker(combat::mitigate_hits)],
        Phase::Apply => vec![maker(combat::apply_hits)],
        Phase::Defeat => vec![maker(defeat::defeat_the_fallen)],
        Phase::React if needs(react::is_needed) => vec![maker(react::fire_reactions)],
        Phase::Experience if needs(|uses| uses.summons) => {
            vec![maker(summon::muster_summons), maker(experience::gain_levels)]
        }
        Phase::Experience => vec![maker(experience::gain_levels)],
        Phase::EndTurn => vec![maker(end_turn::end_turns)],
        Phase::Outgoing | Phase::Mitigate | Phase::React => Vec::new(),
    }
}

/// Prepares `world` for battles and builds their schedule. If it is timed, there is a clock for each
/// system, in the order in which they run.
pub fn build_schedule(
    world: &mut World,
    extensions: &Extensions,
    plan: Plan<'_>,
) -> Result<(Schedule, Vec<Clock>), SetupError> {
    extensions.check()?;
    world.insert_resource(extensions.clone());
    world.insert_resource(Surroundings {
        tally: Tally::default(),
        one_scenario: plan.only.is_some(),
        changes: (plan.only.is_none() || extensions.has_systems()).then(Changes::default),
    });
    world.init_resource::<Messages<Defeat>>();
    let mut schedule = Schedule::new(SkirmishSchedule);
    // A host game turns the multi-threaded executor on for everyone, and it only slows a chain down.
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.set_build_settings(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..ScheduleBuildSettings::new()
    });
    let mut systems =
        Vec::from_iter(extensions.has_systems().then(|| (Phase::BeginTurn, maker(extend::forget_last_pass))));
    for &phase in Phase::ALL {
        let own: Vec<Maker> = extensions.systems_in(phase).collect();
        let follow_up = (!own.is_empty()).then(|| maker(extend::queue_requests));
        systems.extend(
            engine_systems(phase, plan.only)
                .into_iter()
                .chain(own)
                .chain(follow_up)
                .map(|system| (phase, system)),
        );
    }
    for pair in Phase::ALL.windows(2) {
        schedule.configure_sets(pair[1].after(pair[0]));
    }
    let clocks: Vec<Clock> = systems.iter().filter(|_| plan.timed).map(|_| Clock::default()).collect();
    for (index, (phase, make)) in systems.into_iter().enumerate() {
        schedule.add_systems(
            make(clocks.get(index).cloned()).in_set(phase).in_set(Place(index + 1)).after(Place(index)),
        );
    }
    schedule
        .initialize(world)
        .map_err(|error| SetupError::Schedule(error.to_string(schedule.graph(), world)))?;
    Ok((schedule, clocks))
}
