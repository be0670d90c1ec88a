//! `skirmish matchups`

use std::path::PathBuf;

use clap::Args;
use skirmish_rules::program::{MAX_LEVEL, Strategy};

use crate::cli::args::{self, Seed, Settings};
use crate::cli::failure::{Ended, Verdict};
use crate::cli::players::{MaxStates, SEARCHED_BATTLES};
use crate::cli::session::{Outputs, Session, Threads, Work};

/// Have every class duel every class, from both sides
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish matchups my-rules.ron --level 5\n  skirmish matchups standard --classes Warrior,Mage,Rogue"
)]
pub(crate) struct Matchups {
    /// A built-in ruleset, a ruleset file, or a scenario whose rules are meant
    #[arg(default_value = "standard")]
    rules: PathBuf,
    /// The classes [default: all]
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    classes: Vec<String>,
    /// The level of both duellists
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_LEVEL)))]
    level: u32,
    /// How many battles for each pair, from each side [default: 2000, or 200 with a search]
    #[arg(short = 'n', long, value_name = "N", value_parser = args::battles)]
    battles: Option<u64>,
    /// Have both duellists play by tactics, random, search, search:PLAYOUTS or best
    #[arg(long, value_name = "HOW", default_value_t)]
    play: Strategy,
    #[command(flatten)]
    limit: MaxStates,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    outputs: Outputs,
}

impl Matchups {
    pub(super) fn run(&self, session: &Session) -> Ended {
        let rules = self.settings.loader(&session.engine).rules(&self.rules)?;
        let (seed, delivery) = (self.seed.of(&rules), self.outputs.claim(&[&rules])?);
        let usual = if matches!(self.play, Strategy::Search(_)) { SEARCHED_BATTLES } else { 2_000 };
        let (duellist, battles) = ((self.level, self.play), self.battles.unwrap_or(usual));
        let matchups = session.in_lab(self.threads, Work::whole("battles"), |lab| {
            self.limit.on(lab).matchups(&rules, &self.classes, duellist, seed, battles)
        })?;
        delivery.deliver(&matchups, &session.provenance(&[&rules], Some(seed)), Verdict::Done)
    }
}
