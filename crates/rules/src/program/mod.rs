//! A ruleset and a scenario as the engine runs them: tables, indices and instructions.
//!
//! Nothing here is looked up by name during a battle, and nothing here changes during one.

mod code;
mod content;
mod crowd;
mod formula;
mod ids;
mod inputs;
mod lookup;
mod map;
mod message;
mod players;
mod reach;
mod script;
mod terms;
mod trigger;
mod words;

pub use code::*;
pub use content::*;
pub use formula::*;
pub use ids::*;
pub use inputs::*;
pub use lookup::*;
pub use map::*;
pub use message::*;
pub use players::*;
pub use reach::*;
pub use script::*;
pub use terms::*;
pub use trigger::*;
pub use words::*;

pub use crate::choices::*;

use crate::compile::Symbols;
use crate::diagnostic::Problem;
use crate::draft::Draft;

/// The most characters in a battle, summons included.
pub const MAX_CHARACTERS: usize = 1_000_000;
/// The most of them that may start in reserve.
pub const MAX_RESERVES: usize = 1_000;
/// The most copies of one card that a character can have.
pub const MAX_COPIES: u16 = 10_000;
/// The highest level.
pub const MAX_LEVEL: u32 = 100_000;

/// A compiled scenario.
#[derive(Clone)]
pub struct Program {
    /// The game's rules.
    pub rules: Rules,
    /// Who is there, and what happens.
    pub script: Script,
    /// The instructions of every list of effects.
    pub code: Vec<Op>,
    /// What each of those depends on.
    pub inputs: Vec<Inputs>,
    /// Which mechanisms it uses, so that the others cost nothing.
    pub uses: Uses,
    /// The seed that the file gives.
    pub seed: u64,
    pub(crate) symbols: Symbols,
    pub(crate) warnings: Vec<Problem>,
    pub(crate) draft: Draft,
}

/// Which mechanisms a program uses.
#[derive(Clone, Debug, Default)]
pub struct Uses {
    /// The moments that any trigger waits for.
    pub moments: Moments,
    /// Whether any trigger fires for the defeated.
    pub while_defeated: bool,
    /// Whether any class takes several actions a turn.
    pub many_actions: bool,
    /// Whether a character can find itself with nothing to do.
    pub dead_ends: bool,
    /// Whether any tactic passes.
    pub passing: bool,
    /// Whether anybody has cards.
    pub cards: bool,
    /// Whether anybody starts in reserve.
    pub reserves: bool,
    /// Whether anything changes the order of a team, as `Switch` and `Shift` do.
    pub formation: bool,
    /// Whether there is any map.
    pub map: bool,
    /// Whether any status has `ends_with`.
    pub ends_with: bool,
    /// Whether any class has a `mitigation`.
    pub mitigation: bool,
    /// Whether anything summons.
    pub summons: bool,
    /// Whether any ability has a cooldown.
    pub cooldowns: bool,
    /// Whether there is any status.
    pub statuses: bool,
    /// Whether any status has tactics.
    pub status_tactics: bool,
    /// Whether a formula that shapes the battle or its metrics reads `rounds`.
    pub rounds: bool,
    /// Whether one reads `actions`.
    pub actions: bool,
}
