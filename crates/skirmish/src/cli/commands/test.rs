//! `skirmish test`

use std::path::PathBuf;

use clap::Args;
use skirmish_lab::{LabError, TestRun};

use super::check::ron_files;
use crate::Scenario;
use crate::cli::args::{self, Seed, Settings};
use crate::cli::destination::{self, Content, Destination};
use crate::cli::failure::{self, Ended, Verdict};
use crate::cli::players::{Casting, default_battles};
use crate::cli::session::{Format, Session, Threads, Work};

/// Run the `Expect` actions and `expect` lists of scenarios; exit 1 if one fails
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish test my-game\n  skirmish test my-game -n 100000 --junit results.xml"
)]
pub(crate) struct Test {
    /// Files, folders to search for .ron files, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How many battles of each scenario that has chance in it [default: 10000, or 200 with a search]
    #[arg(short = 'n', long, value_name = "N", value_parser = args::battles)]
    battles: Option<u64>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    casting: Casting,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also write them as JUnit XML; with -, print that instead
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl Test {
    pub(super) fn run(&self, session: &Session) -> Ended {
        let (files, loader) = (ron_files(&self.paths)?, self.settings.loader(&session.engine));
        let loaded: Vec<_> = files.iter().map(|file| loader.file(file, None)).collect();
        let read =
            loaded.iter().map(|it| it.as_ref().map_or_else(|error| error.files().into(), Scenario::files));
        let inputs: Vec<PathBuf> = read.flatten().chain(files.iter().cloned()).collect();
        let (junit, mut run) =
            (Destination::claim(Content::Junit, self.junit.as_deref(), &inputs)?, TestRun::default());
        session.in_lab(self.threads, Work::whole("battles"), |lab| {
            for (file, scenario) in files.iter().zip(loaded) {
                let test = |scenario: Scenario| {
                    // A folder holds rulesets too, and those have no teams.
                    let has_teams = !scenario.program().script.teams.is_empty();
                    let scenario = if has_teams { self.casting.apply(&scenario)? } else { scenario };
                    let battles = self.battles.unwrap_or(default_battles(&[&scenario], 10_000));
                    self.casting.limit.on(lab).test(&scenario, self.seed.of(&scenario), battles)
                };
                run.add(file.display().to_string(), scenario.map_err(LabError::from).and_then(test));
            }
        });
        run.files.iter().for_each(|file| failure::report(&file.errors));
        let verdict = if run.errors > 0 { Verdict::BadInput } else { Verdict::passed(run.failed == 0) };
        let junit = junit.as_ref().map(|destination| (destination, skirmish_report::junit(&run)));
        destination::deliver_text(junit, &self.format.render(&run), verdict)
    }
}
