//! `skirmish compare`

use std::path::PathBuf;

use clap::Args;
use skirmish_report::html::{Provenance, Sides};

use crate::cli::args::{self, Seed, Settings};
use crate::cli::failure::{Ended, Failure, Verdict};
use crate::cli::players::{Casting, default_battles};
use crate::cli::session::{Outputs, Session, Threads, Work};

/// Show what a change does: two scenarios, or one without and with --set, on the same seeds
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish compare old.ron new.ron\n  skirmish compare battle.ron --set classes.Mage.stats.max_health=90\n  \
    skirmish compare battle.ron --both teams.heroes.level=5 --set characters.Orc.count=3"
)]
pub(crate) struct Compare {
    /// The first scenario
    first: PathBuf,
    /// The second, to which --set applies [default: the first]
    second: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// Change a value in both; may be repeated
    #[arg(long, value_name = "PATH=VALUE")]
    both: Vec<String>,
    /// How many battles of each [default: 10000, or 200 with a search]
    #[arg(short = 'n', long, value_name = "N", value_parser = args::battles)]
    battles: Option<u64>,
    #[command(flatten)]
    casting: Casting,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    outputs: Outputs,
}

impl Compare {
    pub(super) fn run(&self, session: &Session) -> Ended {
        if self.second.is_none() && self.settings.settings.is_empty() {
            return Err(Failure::new(
                "there is nothing to compare this scenario with",
                "give a second one, or a change with `--set PATH=VALUE`",
            ));
        }
        let first = Settings { settings: self.both.clone() }.scenario(&session.engine, &self.first)?;
        let changed = Settings { settings: [&self.both[..], &self.settings.settings].concat() };
        let second = match &self.second {
            // Standard input can be read only once.
            None if self.first.as_os_str() == "-" => first.with_settings(&self.settings.settings)?,
            second => changed.scenario(&session.engine, second.as_ref().unwrap_or(&self.first))?,
        };
        let (first, second) = (self.casting.apply(&first)?, self.casting.apply(&second)?);
        let battles = self.battles.unwrap_or(default_battles(&[&first, &second], 10_000));
        let (seed, delivery) = (self.seed.of(&first), self.outputs.claim(&[&first, &second])?);
        let sets_seed =
            self.settings.settings.iter().any(|it| it.split('=').next().map(str::trim) == Some("seed"));
        let seeds = [self.seed.given(), if sets_seed { Some(second.seed()) } else { self.seed.given() }];
        let comparison = session.in_lab(self.threads, Work::battles(Some(2 * battles)), |lab| {
            self.casting.limit.on(lab).compare(&first, &second, seeds, battles)
        })?;
        let sides = delivery.page.is_some().then(|| Sides {
            files: [&first, &second].map(|scenario| scenario.program().name().into()),
            edits: first.program().edits(second.program()),
        });
        let provenance = Provenance { sides, ..session.provenance(&[&first, &second], Some(seed)) };
        delivery.deliver(&comparison, &provenance, Verdict::Done.unless_partial(comparison.partial))
    }
}
