//! Self-contained pages.
//!
//! All markup goes through `maud` and all charts through `plotters`, both of which escape text. Every
//! list on a page has a limit, and a page says what its limits left out.

mod advice;
mod bars;
mod battles;
mod bench;
mod chart;
mod comparison;
mod falls;
mod fit;
mod frame;
mod heat;
mod map;
mod matchups;
mod outcomes;
mod ranking;
mod replay;
mod sweep;

use skirmish_lab::{Odds, Sim};

pub use battles::{Replays, battles_to_watch};
pub use comparison::Sides;
pub use replay::Replay;

/// What made a page.
#[derive(Clone, Debug, Default)]
pub struct Provenance {
    /// The files that were read.
    pub files: Vec<String>,
    /// The seed, unless the result depends on none.
    pub seed: Option<u64>,
    /// The version of the program.
    pub version: String,
    /// The command, quoted for a shell.
    pub command: String,
    /// The command that replays one of its battles, once ` --battle K` is added.
    pub replay: Option<String>,
    /// For a `sim`, its [`battles_to_watch`].
    pub replays: Replays,
    /// For a comparison, what was compared.
    pub sides: Option<Sides>,
}

/// A result that can be shown as a page.
pub trait Page {
    /// The whole page.
    fn html(&self, provenance: &Provenance) -> String;
}

/// Exact odds, with a sample of the same scenario for the breakdowns that are not worked out exactly.
#[derive(Clone, Copy, Debug)]
pub struct OddsWithSample<'a>(pub &'a Odds, pub &'a Sim);
