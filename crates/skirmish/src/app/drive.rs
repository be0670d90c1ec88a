//! The plugin's systems: they start battles, and move each on by one step an update.
//!
//! A game's observers run in the middle of these systems, and may change, pause, disable or despawn anything. So a
//! battle is looked up anew each time that it is needed.

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use skirmish_engine::host::{self, Watch};
use skirmish_engine::{SkirmishSchedule, control, introduce};

use super::messages::{
    BattleEvent, BattleFailure, BattleStatus, Failure, Paused, SubmitAction, SubmitChoice,
};
use crate::{BattleSetup, Defeat, Outcome, Status};

fn fail(world: &mut World, battle: Entity, failure: Failure) {
    let failure = BattleFailure { battle, failure };
    world.write_message(failure.clone());
    world.trigger(failure);
    world.flush();
}

pub(super) fn start_battles(world: &mut World, setups: &mut QueryState<Entity, With<BattleSetup>>) {
    for battle in setups.iter(world).collect::<Vec<_>>() {
        let setup = world.get_entity_mut(battle).ok().and_then(|mut battle| battle.take::<BattleSetup>());
        let Some(setup) = setup else { continue };
        let was_battle = world.get::<BattleStatus>(battle).is_some();
        match setup.start_in(world, battle) {
            Ok(()) => {
                _ = world
                    .get_entity_mut(battle)
                    .map(|mut battle| _ = battle.insert(BattleStatus(Status::Running)))
            }
            Err(error) => {
                fail(world, battle, Failure::Start(error));
                if !was_battle {
                    world.try_despawn(battle).ok();
                }
            }
        }
    }
}

/// What the plugin keeps from one update to the next.
pub(super) struct Driver {
    /// Like every query, this one does not find a battle that is disabled.
    enabled: QueryState<(Entity, &'static BattleStatus, Has<Paused>)>,
    watch: Watch,
    /// The battles that were going on as the update began.
    battles: Vec<Entity>,
    /// What has been submitted to disabled battles.
    held_actions: Vec<SubmitAction>,
    held_choices: Vec<SubmitChoice>,
    defeats: MessageCursor<Defeat>,
}

impl FromWorld for Driver {
    fn from_world(world: &mut World) -> Self {
        Self {
            enabled: world.query(),
            watch: Watch::from_world(world),
            battles: Vec::new(),
            held_actions: Vec::new(),
            held_choices: Vec::new(),
            defeats: MessageCursor::default(),
        }
    }
}

pub(super) fn step_battles(world: &mut World, mut driver: Local<Driver>) {
    let going_on = driver.enabled.iter(world).filter(|(_, status, _)| !matches!(status.0, Status::Over(_)));
    driver.battles = going_on.map(|(battle, ..)| battle).collect();
    let mut resting = driver.battles.clone();
    resting.retain(|battle| control::is_resting(world, *battle));
    // What the game has changed comes first, so that a choice is judged by how things stand.
    driver.review(world);
    driver.settle(world);
    driver.submit_actions(world);
    driver.submit_choices(world);
    for battle in resting {
        if driver.may_go_on(world, battle) {
            control::resume(world, battle);
        }
    }
    #[cfg(feature = "lab")]
    for battle in driver.battles.clone() {
        if driver.may_go_on(world, battle) {
            super::search::finish(world, battle);
        }
    }
    driver.settle(world);
    for battle in driver.battles.clone() {
        if driver.enabled.get(world, battle).is_ok() {
            #[cfg(feature = "lab")]
            super::search::begin(world, battle);
            report(world, battle);
        }
    }
    for defeat in Vec::from_iter(driver.defeats.read(world.resource()).copied()) {
        world.trigger(defeat);
    }
    world.flush();
}

/// Tells the game what has happened in a battle, and where it stands.
fn report(world: &mut World, battle: Entity) {
    for (character, event) in control::take_events(world, battle) {
        let event = BattleEvent { battle, character, event };
        world.write_message(event.clone());
        world.trigger(event);
    }
    let status = control::status(world, battle).unwrap_or_else(|error| {
        fail(world, battle, Failure::Rule(error));
        Status::Over(Outcome::Undecided)
    });
    if let Some(mut shown) = world.get_mut::<BattleStatus>(battle) {
        shown.set_if_neq(BattleStatus(status));
    }
}

impl Driver {
    fn may_go_on(&mut self, world: &World, battle: Entity) -> bool {
        self.enabled.get(world, battle).is_ok_and(|(.., is_paused)| !is_paused)
    }

    fn is_disabled(&mut self, world: &World, battle: Entity) -> bool {
        world.get::<BattleStatus>(battle).is_some() && self.enabled.get(world, battle).is_err()
    }

    /// Has the battles take note of what the game has done to their characters.
    fn review(&mut self, world: &mut World) {
        for &battle in &self.battles {
            if self.enabled.get(world, battle).is_ok() {
                self.watch.review(world, battle);
            }
        }
    }

    /// Runs passes until no enabled battle has anything left to do.
    fn settle(&mut self, world: &mut World) {
        loop {
            if introduce(world) {
                self.review(world);
            }
            let is_active = |battle: &Entity| {
                control::is_active(world, *battle) && self.enabled.get(world, *battle).is_ok()
            };
            let active = Vec::from_iter(self.battles.iter().copied().filter(is_active));
            if active.is_empty() {
                return;
            }
            world.run_schedule(SkirmishSchedule);
            active.into_iter().for_each(|battle| host::mark(world, battle));
        }
    }

    /// Reports a refusal, and then takes note of what its observers have done.
    fn refuse(&mut self, world: &mut World, battle: Entity, failure: Failure) {
        fail(world, battle, failure);
        self.review(world);
        self.settle(world);
    }

    fn submit_actions(&mut self, world: &mut World) {
        let mut all = std::mem::take(&mut self.held_actions);
        all.extend(world.resource_mut::<Messages<SubmitAction>>().drain());
        for submitted in all {
            if self.is_disabled(world, submitted.battle) {
                self.held_actions.push(submitted);
            } else if let Err(error) = skirmish_engine::act(world, submitted.battle, &submitted.action) {
                self.refuse(world, submitted.battle, Failure::Action(error));
            } else {
                self.settle(world);
            }
        }
    }

    fn submit_choices(&mut self, world: &mut World) {
        let mut all = std::mem::take(&mut self.held_choices);
        all.extend(world.resource_mut::<Messages<SubmitChoice>>().drain());
        for submitted in all {
            let battle = submitted.battle;
            if self.is_disabled(world, battle) {
                // A game may answer the same prompt in every frame.
                self.held_choices
                    .extend(self.held_choices.iter().all(|held| held.battle != battle).then_some(submitted));
            } else if let Err(error) = control::submit(world, battle, &submitted.choice) {
                self.refuse(world, battle, Failure::Choice(error));
            } else if !self.may_go_on(world, battle) {
                control::hold(world, battle);
            }
        }
    }
}
