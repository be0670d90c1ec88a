//! Battles inside a Bevy `App`, beside its own entities.
//!
//! Add [`SkirmishPlugin`] and spawn a [`BattleSetup`]. That entity becomes the battle, and each of its
//! characters becomes an entity with [`Character`](crate::Character), [`Health`](crate::Health) and the
//! rest. Each update moves every battle on by one turn or queued action.
//!
//! ```
//! use bevy_app::App;
//! use skirmish::app::{BattleStatus, SkirmishPlugin};
//! use skirmish::{BattleSetup, CharacterBuilder, Engine, Outcome, ScenarioBuilder, Status};
//!
//! let engine = Engine::new();
//! let builder = ScenarioBuilder::new("heroes")
//!     .character(CharacterBuilder::new("A", "Warrior"))
//!     .character(CharacterBuilder::new("B", "Mage"));
//! let scenario = engine.build(&builder)?;
//!
//! let mut app = App::new();
//! app.add_plugins(SkirmishPlugin::new(engine));
//! let battle = app.world_mut().spawn(BattleSetup::new(&scenario)).id();
//! (0..20).for_each(|_| app.update());
//! assert_eq!(app.world().get::<BattleStatus>(battle).unwrap().get(), &Status::Over(Outcome::Win("A".into())));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use bevy_app::{App, Plugin, Update};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use skirmish_engine::host::Watch;
use skirmish_engine::{Arrivals, Plan, SkirmishSchedule, build_schedule, control, introduce};

use crate::{
    Action, ActionError, Battle, BattleSetup, CharacterSheet, Choice, ChoiceError, Defeat, Diagnostic,
    Engine, Outcome, SaveError, SavedBattle, StartError, Status,
};

/// Runs battles in `Update`, within [`SkirmishSystems`].
///
/// # Panics
///
/// When it is added, if the engine has a [`SetupError`](crate::SetupError).
#[derive(Debug)]
pub struct SkirmishPlugin(Engine);

impl SkirmishPlugin {
    /// A plugin with this engine's components, effects and systems.
    pub fn new(engine: Engine) -> Self {
        Self(engine)
    }
}

impl Plugin for SkirmishPlugin {
    fn build(&self, app: &mut App) {
        app.add_message::<Defeat>()
            .add_message::<BattleEvent>()
            .add_message::<BattleFailure>()
            .add_message::<SubmitChoice>()
            .add_message::<SubmitAction>()
            .init_resource::<Arrivals>();
        #[cfg(feature = "bevy_reflect")]
        skirmish_engine::register_types(
            &mut app.world_mut().get_resource_or_init::<AppTypeRegistry>().write(),
        );
        let (schedule, _) = build_schedule(app.world_mut(), &self.0.extensions, Plan::default())
            .unwrap_or_else(|error| panic!("{error}"));
        app.add_schedule(schedule)
            .add_systems(Update, (start_battles, step_battles).chain().in_set(SkirmishSystems));
    }
}

/// The plugin's systems. Write choices before it, and read events after it, to lose no frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SkirmishSystems;

/// On a battle's entity: where it stands. After a [`Failure::Rule`] it is over, undecided.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct BattleStatus(Status);

impl BattleStatus {
    /// Running, waiting for an answer to its [`Prompt`](crate::Prompt), or over.
    pub fn get(&self) -> &Status {
        &self.0
    }
}

/// Keeps a battle from beginning its next step, for instance while an animation plays.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Paused;

/// Something has happened in a battle. It is a message, and it also reaches global observers and the battle's.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct BattleEvent {
    /// The battle.
    #[event_target]
    pub battle: Entity,
    /// The character that it is about, if any.
    pub character: Option<Entity>,
    /// What it was.
    pub event: crate::Event,
}

/// Write this to answer a battle's [`Prompt`](crate::Prompt).
#[derive(Message, Clone, Debug)]
pub struct SubmitChoice {
    battle: Entity,
    choice: Choice,
}

impl SubmitChoice {
    /// A choice for whoever this battle is waiting for.
    pub fn new(battle: Entity, choice: Choice) -> Self {
        Self { battle, choice }
    }
}

/// Write this to have an action [carried out](Battle::act) in the middle of a battle, even a [`Paused`] one.
#[derive(Message, Clone, Debug)]
pub struct SubmitAction {
    battle: Entity,
    action: Action,
}

impl SubmitAction {
    /// Any action of a queue but a `Fight`.
    pub fn new(battle: Entity, action: Action) -> Self {
        Self { battle, action }
    }
}

/// Something has gone wrong with a battle. It is a message, and it also reaches global observers and the battle's.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct BattleFailure {
    /// The battle.
    #[event_target]
    pub battle: Entity,
    /// What it was.
    pub failure: Failure,
}

/// What can go wrong with a battle.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// It could not be started, and its entity has been despawned.
    #[error(transparent)]
    Start(StartError),
    /// A choice was refused, and changed nothing.
    #[error(transparent)]
    Choice(ChoiceError),
    /// An action was not carried out, and changed nothing.
    #[error(transparent)]
    Action(ActionError),
    /// A rule had no answer, which has ended the battle.
    #[error(transparent)]
    Rule(Box<Diagnostic>),
}

/// Saves a battle. Restore it by spawning [`BattleSetup::restore`].
pub fn save_battle(world: &World, battle: Entity) -> Result<SavedBattle, SaveError> {
    skirmish_engine::save(world, battle)
}

/// What a character takes into another battle, as it stands.
pub fn character_sheet(world: &World, character: Entity) -> Result<CharacterSheet, SaveError> {
    skirmish_engine::sheet(world, character)
}

/// A copy of a battle in a `World` of its own: to [preview](Battle::preview) a choice, to ask for a suggestion, or
/// to play on in. It can be sent to another thread.
pub fn fork_battle(world: &World, battle: Entity) -> Result<Battle, SaveError> {
    Battle::copy_of(world, battle)
}

/// Has a battle stop and ask from now on whenever this character must choose, as for a reinforcement. False if
/// the entity is no character.
#[must_use]
pub fn add_player(world: &mut World, character: Entity) -> bool {
    let found = world.get::<crate::Character>(character).map(|it| (it.battle(), it.id()));
    found.map(|(battle, who)| control::add_player(world, battle, who)).is_some()
}

fn fail(world: &mut World, battle: Entity, failure: Failure) {
    let failure = BattleFailure { battle, failure };
    world.write_message(failure.clone());
    world.trigger(failure);
}

/// Runs passes until none of these battles has anything left to do.
fn settle(world: &mut World, battles: &[(Entity, bool)]) {
    introduce(world);
    while battles.iter().any(|(battle, _)| control::is_active(world, *battle)) {
        world.run_schedule(SkirmishSchedule);
        introduce(world);
    }
}

fn start_battles(world: &mut World, setups: &mut QueryState<Entity, With<BattleSetup>>) {
    for battle in setups.iter(world).collect::<Vec<_>>() {
        let setup = world.get_entity_mut(battle).ok().and_then(|mut battle| battle.take::<BattleSetup>());
        let Some(setup) = setup else { continue };
        match setup.start_in(world, battle) {
            Ok(()) => _ = world.entity_mut(battle).insert(BattleStatus(Status::Running)),
            Err(error) => {
                fail(world, battle, Failure::Start(error));
                world.try_despawn(battle).ok();
            }
        }
    }
}

fn submit_actions(world: &mut World) {
    for SubmitAction { battle, action } in
        world.resource_mut::<Messages<SubmitAction>>().drain().collect::<Vec<_>>()
    {
        match skirmish_engine::act(world, battle, &action) {
            Ok(()) => settle(world, &[(battle, false)]),
            Err(error) => fail(world, battle, Failure::Action(error)),
        }
    }
}

fn submit_choices(world: &mut World) {
    for SubmitChoice { battle, choice } in
        world.resource_mut::<Messages<SubmitChoice>>().drain().collect::<Vec<_>>()
    {
        if let Err(error) = control::submit(world, battle, &choice) {
            fail(world, battle, Failure::Choice(error));
        }
    }
}

fn step_battles(
    world: &mut World,
    battles: &mut QueryState<(Entity, &BattleStatus, Has<Paused>)>,
    mut watch: Local<Watch>,
    mut defeats: Local<MessageCursor<Defeat>>,
) {
    let going_on = battles.iter(world).filter(|(_, status, _)| !matches!(status.0, Status::Over(_)));
    let battles: Vec<(Entity, bool)> = going_on.map(|(battle, _, paused)| (battle, paused)).collect();
    // What the game has changed comes first, so that a choice is judged by how things stand.
    let resting: Vec<_> = battles
        .iter()
        .filter(|(battle, paused)| !paused && control::is_resting(world, *battle))
        .copied()
        .collect();
    battles.iter().for_each(|(battle, _)| watch.review(world, *battle));
    settle(world, &battles);
    submit_actions(world);
    submit_choices(world);
    resting.iter().for_each(|(battle, _)| control::resume(world, *battle));
    settle(world, &battles);
    for (battle, _) in battles {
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
    Vec::from_iter(defeats.read(world.resource()).copied())
        .into_iter()
        .for_each(|defeat| world.trigger(defeat));
    world.flush();
}
