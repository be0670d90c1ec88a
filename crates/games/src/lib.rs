//! The line games: each line of input becomes an action of the engine.
//!
//! Four of the games are rulesets. Their numbers, formulas and output are all in RON, and their
//! modules here only read lines. [`log_line`] is a memory game on the engine's turn queue.

mod adventurers;
mod console;
mod defenders;
mod error;
mod fields;
mod heroes;
mod inventory;
mod json;
mod lines;
mod log_line;
mod referee;

use skirmish_engine::Extensions;
use skirmish_rules::Scenario;

pub use console::{Console, Terminal};
pub use error::PlayError;
pub use log_line::{Language, log_line};

/// A game that is played under a ruleset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "named as on the command line")]
pub enum Game {
    Heroes,
    Defenders,
    Adventurers,
    Inventory,
}

impl Game {
    /// The name of its built-in ruleset.
    pub fn ruleset(self) -> &'static str {
        match self {
            Self::Heroes => "heroes",
            Self::Defenders => "defenders",
            Self::Adventurers => "adventurers",
            Self::Inventory => "inventory",
        }
    }

    /// Plays it under `rules`, to the end of the input.
    pub fn play(
        self,
        rules: &Scenario,
        extensions: &Extensions,
        console: &mut Console<'_>,
    ) -> Result<(), PlayError> {
        let mut referee = referee::Referee::new(rules, extensions)?;
        match self {
            Self::Heroes => heroes::play(&mut referee, console),
            Self::Defenders => defenders::play(&mut referee, console),
            Self::Adventurers => adventurers::play(&mut referee, console),
            Self::Inventory => inventory::play(&mut referee, console),
        }
    }
}
