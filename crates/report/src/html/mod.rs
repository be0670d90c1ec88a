//! Self-contained pages.

use skirmish_engine::Event;
use skirmish_lab::{Bench, Comparison, Matchups, Odds, Sim, Sweep, Tuning};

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
}

/// A result that can be shown as a page.
pub trait Page {
    /// The whole page.
    fn html(&self, provenance: &Provenance) -> String;
}

/// Exact odds, with a sample of the same scenario for the breakdowns that are not worked out exactly.
#[derive(Clone, Copy, Debug)]
pub struct OddsWithSample<'a>(pub &'a Odds, pub &'a Sim);

/// One battle's events, which must come with explanations, gathered for a replay.
#[derive(Debug, Default)]
pub struct Replay {}

impl Replay {
    /// Takes the next event.
    pub fn push(&mut self, _: &Event) {}
}

macro_rules! pages {
    ($($result:ty),*) => {$(
        impl Page for $result {
            fn html(&self, _: &Provenance) -> String {
                String::new()
            }
        }
    )*};
}

pages!(Replay, Sim, OddsWithSample<'_>, Sweep, Tuning, Matchups, Comparison, Bench);
