//! `skirmish test`

use std::path::PathBuf;

use clap::Args;
use skirmish_lab::{LabError, Rows, TestRun, Varied};
use skirmish_rules::FileKind;

use super::check::ron_files;
use crate::Scenario;
use crate::cli::args::{self, Seed, Settings};
use crate::cli::destination::{self, Content, Destination};
use crate::cli::failure::{self, Ended, Failure, Verdict};
use crate::cli::players::{Casting, default_battles};
use crate::cli::session::{Format, Session, Threads, Work};

/// Run the `Expect` actions and `expect` lists of scenarios; exit 1 if one fails
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish test my-game\n  skirmish test my-game -n 100000 --junit results.xml\n  \
    skirmish test battle.ron --rows levels.csv"
)]
pub(crate) struct Test {
    /// Files, folders to search for .ron files, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How many battles of each scenario that has chance in it [default: 10000, or 200 with a search]
    #[arg(short = 'n', long, value_name = "N", value_parser = args::battles)]
    battles: Option<u64>,
    /// Test each scenario once for each row of this sheet, which is as for sweep
    #[arg(long, value_name = "FILE.csv")]
    rows: Option<PathBuf>,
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
        let inputs: Vec<PathBuf> = read.flatten().chain(files.iter().chain(&self.rows).cloned()).collect();
        let (junit, mut run) =
            (Destination::claim(Content::Junit, self.junit.as_deref(), &inputs)?, TestRun::default());
        let rows = self.rows.as_deref().map(Rows::read).transpose()?;
        // A folder holds rulesets too.
        let is_scenario = |loaded: &&Scenario| loaded.program().kind() == FileKind::Scenario;
        if let Some(rows) = &rows {
            if loaded.iter().all(|loaded| loaded.as_ref().is_ok_and(|it| !is_scenario(&it))) {
                return Err(Failure::new(
                    "there is no scenario for the rows to change",
                    "name one, or leave out `--rows`",
                ));
            }
            for scenario in loaded.iter().flatten().filter(is_scenario) {
                rows.check_paths(scenario, &self.settings.settings, Varied::Swept(&[]))?;
                // A bad row costs no battles.
                rows.apply(scenario).try_for_each(|row| row.map(drop))?;
            }
        }
        session.in_lab(self.threads, Work::whole("battles"), |lab| {
            let test = |scenario: Scenario| {
                let has_teams = !scenario.program().script.teams.is_empty();
                let scenario = if has_teams { self.casting.apply(&scenario)? } else { scenario };
                let battles = self.battles.unwrap_or(default_battles(&[&scenario], 10_000));
                self.casting.limit.on(lab).test(&scenario, self.seed.of(&scenario), battles)
            };
            for (file, loaded) in files.iter().map(|file| file.display()).zip(loaded) {
                match rows.as_ref().zip(loaded.as_ref().ok().filter(is_scenario)) {
                    Some((rows, scenario)) => {
                        for (row, scenario) in rows.apply(scenario).flatten() {
                            run.add(format!("{file}, {}", row.name), test(scenario));
                        }
                    }
                    None => run.add(file.to_string(), loaded.map_err(LabError::from).and_then(test)),
                }
            }
        });
        run.files.iter().for_each(|file| failure::report(&file.errors));
        let verdict = if run.errors > 0 { Verdict::BadInput } else { Verdict::passed(run.failed == 0) };
        let junit = junit.as_ref().map(|destination| (destination, skirmish_report::junit(&run)));
        destination::deliver_text(junit, &self.format.render(&run), verdict)
    }
}
