//! `skirmish compare`

use std::path::PathBuf;

use clap::Args;

use crate::cli::args::{self, Seed, Settings};
use crate::cli::failure::{Ended, Failure, Verdict};
use crate::cli::session::{Outputs, Session, Threads, Work};

/// Show what a change does: two scenarios, or one without and with --set, on the same seeds
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish compare old.ron new.ron\n  skirmish compare battle.ron --set classes.Mage.stats.max_health=90"
)]
pub(crate) struct Compare {
    /// The first scenario
    first: PathBuf,
    /// The second, to which --set applies [default: the first]
    second: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// How many battles of each
    #[arg(short = 'n', long, value_name = "N", value_parser = args::battles, default_value_t = 10_000)]
    battles: u64,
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
        let first = Settings::default().scenario(&session.engine, &self.first)?;
        let second = match &self.second {
            // Standard input can be read only once.
            None if self.first.as_os_str() == "-" => first.with_settings(&self.settings.settings)?,
            second => self.settings.scenario(&session.engine, second.as_ref().unwrap_or(&self.first))?,
        };
        let seed = self.seed.of(&first);
        let comparison = session.in_lab(self.threads, Work::battles(Some(2 * self.battles)), |lab| {
            lab.compare(&first, &second, seed, self.battles)
        })?;
        self.outputs.deliver(&comparison, &session.provenance(&[&first, &second], Some(seed)))?;
        Ok(Verdict::Done.unless_partial(comparison.partial))
    }
}
