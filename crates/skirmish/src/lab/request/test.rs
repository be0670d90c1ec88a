//! `test`

use std::path::PathBuf;
use std::slice::from_ref;

use serde::{Deserialize, Serialize};
use skirmish_lab::{Rows, Varied};
use skirmish_rules::FileKind;

#[cfg(feature = "cli")]
use super::flags;
use super::limits::COUNT;
use super::parts::{USUAL_BATTLES, battles};
use super::{Job, Players, Request, require};
use crate::lab::{Answer, Lab, LabError, Stage, TestRun, Unit, Verdict};
use crate::{LoadError, Scenario};

/// Runs the `Expect` actions and `expect` lists of scenarios.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TestRequest {
    /// Files, folders to search for .ron files, or - for standard input
    #[cfg_attr(feature = "cli", arg(required = true, value_name = "PATH"))]
    pub paths: Vec<PathBuf>,
    /// How many battles of each scenario that has chance in it [default: 10000, or 200 with a search]
    #[cfg_attr(feature = "cli", arg(short = 'n', long, value_name = "N", value_parser = flags::count))]
    pub battles: Option<u64>,
    /// Test each scenario once for each row of this sheet, which is as for sweep
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE.csv"))]
    pub rows: Option<PathBuf>,
    /// Change a value, such as classes.Warrior.stats.strength=17 or characters.Orc.level=3; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH=VALUE"))]
    pub set: Vec<String>,
    /// Who plays
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub players: Players,
    /// The seed, in place of the scenario's
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub seed: Option<u64>,
}

/// A folder holds rulesets too.
fn is_scenario(loaded: &Scenario) -> bool {
    loaded.program().kind() == FileKind::Scenario
}

impl TestRequest {
    /// The request's sheet, with each row tried on each scenario, so that a bad one costs no battles.
    fn checked_rows(
        &self,
        lab: &Lab,
        loaded: &[Result<Scenario, LoadError>],
    ) -> Result<Option<Rows>, LabError> {
        let Some(rows) = lab.rows(self.rows.as_deref())? else { return Ok(None) };
        let has_scenario = loaded.iter().any(|loaded| loaded.as_ref().map_or(true, is_scenario));
        require(
            has_scenario,
            "there is no scenario for the rows to change",
            "name one, or leave out `--rows`",
        )?;
        for scenario in loaded.iter().flatten().filter(|it| is_scenario(it)) {
            rows.check_paths(scenario, &self.set, Varied::Swept(&[]))?;
            rows.apply(scenario).try_for_each(|row| row.map(drop))?;
        }
        Ok(Some(rows))
    }
}

impl Request for TestRequest {
    type Result = TestRun;

    fn prepare<'a>(&'a self, lab: &'a Lab) -> Result<Job<'a, TestRun>, LabError> {
        require(!self.paths.is_empty(), "there is nothing to test", "give `paths` a file or a folder")?;
        COUNT.check("battles", self.battles.map(|battles| battles as f64))?;
        let (loader, lab) = (lab.loader(&self.set), self.players.limit(lab)?);
        let files = loader.file_system.ron_files(&self.paths)?;
        let loaded = Vec::from_iter(files.iter().map(|file| loader.file(file, None)));
        let read =
            loaded.iter().map(|it| it.as_ref().map_or_else(|error| error.files().into(), Scenario::files));
        let inputs = read.flatten().chain(files.iter().chain(&self.rows).cloned()).collect();
        Ok(Job::new(inputs, move || {
            let (rows, mut run) = (self.checked_rows(&lab, &loaded)?, TestRun::default());
            lab.stage(Stage::whole(Unit::Battles), |inner| {
                let test = |scenario: Scenario| {
                    let has_teams = !scenario.program().script.teams.is_empty();
                    let scenario = if has_teams { self.players.apply(&lab, &scenario)? } else { scenario };
                    let battles = battles(self.battles, from_ref(&scenario), USUAL_BATTLES)?;
                    inner.test(&scenario, lab.seed_for(self.seed, &scenario), battles)
                };
                for (file, loaded) in files.iter().map(|file| file.display()).zip(loaded) {
                    match rows.as_ref().zip(loaded.as_ref().ok().filter(|it| is_scenario(it))) {
                        Some((rows, scenario)) => {
                            for (row, scenario) in rows.apply(scenario).flatten() {
                                run.add(format!("{file}, {}", row.name), test(scenario));
                            }
                        }
                        None => run.add(file.to_string(), loaded.map_err(LabError::from).and_then(test)),
                    }
                }
                Ok(())
            })?;
            let verdict = if run.errors > 0 { Verdict::BadInput } else { Verdict::passed(run.failed == 0) };
            Ok(Answer::new(run, verdict))
        }))
    }
}
