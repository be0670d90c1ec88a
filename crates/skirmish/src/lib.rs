//! A headless, deterministic engine and balance lab for turn-based RPG combat.
//!
//! Rules and scenarios are RON files. An [`Engine`] loads them and starts a [`Battle`], which is
//! stepped a turn at a time and yields typed [`Event`]s:
//!
//! ```
//! use skirmish::{BattleSetup, CharacterBuilder, Engine, Outcome, ScenarioBuilder, Status};
//!
//! let engine = Engine::new();
//! let scenario = engine.build(
//!     &ScenarioBuilder::new("heroes")
//!         .character(CharacterBuilder::new("Aragorn", "Warrior"))
//!         .character(CharacterBuilder::new("Orc", "Rogue")),
//! )?;
//! let mut battle = engine.start(BattleSetup::new(&scenario).seed(7))?;
//! assert_eq!(battle.run()?, Status::Over(Outcome::Win("Aragorn".into())));
//! assert!(battle.take_events().iter().any(|event| event.text == "Orc is defeated!"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - To add a class in Rust, see [`Engine::component`] and [`Engine::system`].
//! - To sample battles or work out their odds, see the module `lab` (feature `lab`, which `cli` includes).
//! - To give your own program every command of `skirmish`, see the module `cli` (feature `cli`, on by default).
//! - To run battles in a Bevy `App`, see the module `app` (feature `bevy_app`), and for its assets, `asset` (feature `bevy_asset`).

#[cfg(feature = "bevy_app")]
pub mod app;
#[cfg(feature = "bevy_asset")]
pub mod asset;
mod battle;
mod built_in;
#[cfg(feature = "cli")]
pub mod cli;
mod engine;
#[cfg(feature = "front_end")]
#[doc(hidden)]
pub mod front_end;
#[cfg(feature = "lab")]
pub mod lab;
#[cfg(feature = "language")]
#[doc(hidden)]
pub mod language;
mod preview;
mod setup;
#[cfg(any(feature = "cli", feature = "front_end"))]
#[cfg_attr(not(feature = "front_end"), expect(unreachable_pub, reason = "`front_end` exports them"))]
mod templates;

pub use battle::Battle;
pub use bevy_ecs;
pub use engine::Engine;
pub use preview::{Forecast, LookAheadError, Preview};
pub use setup::{BattleSetup, StartError};
pub use skirmish_engine::control::{ChoiceError, Status};
pub use skirmish_engine::{
    Abilities, ActionError, BattleParam, BattleView, Character, CharacterId, Choice, Class, Combatants,
    Context, Coverage, CustomEffects, Decisions, Defeat, Defeats, Event, EventKind, Experience, Health, Hit,
    Hits, InBattle, Inventory, Mana, MapView, Move, Occurrence, Outcome, Phase, Pools, Position, Prompt,
    Refusal, RestoreError, SaveError, SavedBattle, SetupError, Stats, Statuses, TerrainView, Tooltip,
    TooltipKind, Triggers, TurnEnds, TurnStarts, Vitals, on,
};
pub use skirmish_rules::program::{Grid, Moment, Pile};
pub use skirmish_rules::{
    Action, CharacterBuilder, CharacterSheet, CharacterSheetError, Diagnostic, LoadError, Location, Scenario,
    ScenarioBuilder, Severity, SheetAbility, SheetItem, SheetStatus,
};

/// The manual's Rust examples are doctests.
#[cfg(all(doctest, feature = "cli", feature = "bevy_app"))]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/extending.md")]
#[doc = include_str!("../../../docs/embedding.md")]
struct Manual;
