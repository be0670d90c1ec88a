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
use bevy_ecs::prelude::*;
use skirmish_engine::host::Watch;
use skirmish_engine::{Plan, SkirmishSchedule, build_schedule, control};

use crate::{
    BattleSetup, Choice, ChoiceError, Defeat, Diagnostic, Engine, Outcome, SaveError, SavedBattle,
    StartError, Status,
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
            .add_message::<SubmitChoice>();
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

/// Something has happened in a battle.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct BattleEvent {
    /// The battle.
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

/// Something has gone wrong with a battle.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct BattleFailure {
    /// The battle.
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
    /// A rule had no answer, which has ended the battle.
    #[error(transparent)]
    Rule(Box<Diagnostic>),
}

/// Saves a battle. Restore it by spawning [`BattleSetup::restore`].
pub fn save_battle(world: &World, battle: Entity) -> Result<SavedBattle, SaveError> {
    skirmish_engine::save(world, battle)
}

fn start_battles(world: &mut World, setups: &mut QueryState<Entity, With<BattleSetup>>) {
    for battle in setups.iter(world).collect::<Vec<_>>() {
        let Some(setup) = world.entity_mut(battle).take::<BattleSetup>() else { continue };
        match setup.start_in(world, battle) {
            Ok(()) => _ = world.entity_mut(battle).insert(BattleStatus(Status::Running)),
            Err(error) => {
                world.despawn(battle);
                world.write_message(BattleFailure { battle, failure: Failure::Start(error) });
            }
        }
    }
}

fn submit_choices(world: &mut World) {
    for SubmitChoice { battle, choice } in
        world.resource_mut::<Messages<SubmitChoice>>().drain().collect::<Vec<_>>()
    {
        if let Err(error) = control::submit(world, battle, &choice) {
            world.write_message(BattleFailure { battle, failure: Failure::Choice(error) });
        }
    }
}

fn step_battles(
    world: &mut World,
    battles: &mut QueryState<(Entity, &BattleStatus, Has<Paused>)>,
    mut watch: Local<Watch>,
) {
    let going_on = battles.iter(world).filter(|(_, status, _)| !matches!(status.0, Status::Over(_)));
    let battles: Vec<(Entity, bool)> = going_on.map(|(battle, _, paused)| (battle, paused)).collect();
    let settle = |world: &mut World, battles: &[(Entity, bool)]| {
        while battles.iter().any(|(battle, _)| control::is_active(world, *battle)) {
            world.run_schedule(SkirmishSchedule);
        }
    };
    // What the game has changed comes first, so that a choice is judged by how things stand.
    let resting: Vec<_> = battles
        .iter()
        .filter(|(battle, paused)| !paused && control::is_resting(world, *battle))
        .copied()
        .collect();
    battles.iter().for_each(|(battle, _)| watch.review(world, *battle));
    settle(world, &battles);
    submit_choices(world);
    resting.iter().for_each(|(battle, _)| control::resume(world, *battle));
    settle(world, &battles);
    for (battle, _) in battles {
        let events = control::take_events(world, battle);
        world.write_message_batch(events.into_iter().map(|(character, event)| BattleEvent {
            battle,
            character,
            event,
        }));
        let status = control::status(world, battle).unwrap_or_else(|error| {
            world.write_message(BattleFailure { battle, failure: Failure::Rule(error) });
            Status::Over(Outcome::Undecided)
        });
        if let Some(mut shown) = world.get_mut::<BattleStatus>(battle) {
            shown.set_if_neq(BattleStatus(status));
        }
    }
}
