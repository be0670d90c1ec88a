//! A ruleset and a scenario as the engine runs them: tables, indices and instructions.
//!
//! Nothing here is looked up by name during a battle, and nothing here changes during one.

mod code;
mod content;
mod crowd;
mod formula;
mod ids;
mod lookup;
mod message;
mod script;

pub use code::*;
pub use content::*;
pub use formula::*;
pub use ids::*;
pub use lookup::*;
pub use message::*;
pub use script::*;

use crate::compile::Symbols;
use crate::diagnostic::Problem;
use crate::draft::Draft;

/// The most characters in a battle, summons included.
pub const MAX_CHARACTERS: usize = 1_000_000;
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
    /// The moments that an item's trigger waits for.
    pub item_moments: Moments,
    /// The moments that a status's trigger waits for.
    pub status_moments: Moments,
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
    /// Whether a formula that shapes the battle or its metrics reads `round`.
    pub round: bool,
    /// Whether one reads `rounds`.
    pub rounds: bool,
    /// Whether one reads `actions`.
    pub actions: bool,
}
