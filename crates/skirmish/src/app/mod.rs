//! Battles inside a Bevy `App`, beside its own entities.
//!
//! Add [`SkirmishPlugin`] and spawn a [`BattleSetup`](crate::BattleSetup). That entity becomes the battle, and each of its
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

mod drive;
mod messages;
#[cfg(feature = "lab")]
mod search;

use bevy_app::{App, Plugin, Update};
use bevy_ecs::prelude::*;
use skirmish_engine::{Arrivals, Plan, build_schedule, control};

use crate::{Battle, BattleView, CharacterSheet, Defeat, Engine, SaveError, SavedBattle};

pub use messages::{BattleEvent, BattleFailure, BattleStatus, Failure, Paused, SubmitAction, SubmitChoice};
#[cfg(feature = "bevy_reflect")]
pub use skirmish_engine::{CharacterFields, CountField, NumberField, PoolField};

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
        let systems = (drive::start_battles, drive::step_battles).chain();
        #[cfg(feature = "bevy_reflect")]
        let systems = (skirmish_engine::apply_edits, systems, skirmish_engine::show_fields).chain();
        app.add_schedule(schedule).add_systems(Update, systems.in_set(SkirmishSystems));
    }
}

/// The plugin's systems. Write choices before it, and read events after it, to lose no frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SkirmishSystems;

/// Saves a battle. Restore it by spawning [`BattleSetup::restore`](crate::BattleSetup::restore), or by inserting that on
/// a battle, whose characters then keep their entities.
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
    control::add_player_entity(world, character)
}

/// Tooltips, the map, walks and areas, for a battle screen. It is `None` if the entity is no battle.
pub fn view_battle(world: &World, battle: Entity) -> Option<BattleView<'_>> {
    skirmish_engine::view(world, battle)
}
