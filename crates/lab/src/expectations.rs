//! `test`: a scenario's `Expect` actions and its `expect` list.

use std::convert::Infallible;

use serde::Serialize;
use skirmish_engine::EventKind;
use skirmish_rules::program::{Measure, Strategy};
use skirmish_rules::{Diagnostic, Scenario};

use crate::{CheckReport, Judgement, Lab, LabError, Players, Practice, SimOptions};

/// `test` writes the logs of this many battles, or fewer with a search, unless they come to so many events first.
const LOGGED_BATTLES: u64 = 100;
const LOGGED_SEARCHED: u64 = 10;
const LOGGED_EVENTS: u64 = 100_000;

/// The expectations of one file.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct TestFile {
    /// The file's path.
    pub file: String,
    /// How many battles were run.
    pub battles: u64,
    /// The file's expectations.
    pub expectations: Vec<Judgement>,
    /// What kept it from being tested.
    pub errors: Vec<Diagnostic>,
    /// How the practice of each trained player has turned out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub practice: Vec<Practice>,
}

/// The result of `test`.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct TestRun {
    /// How many expectations held.
    pub passed: usize,
    /// How many did not.
    pub failed: usize,
    /// How many of either kind were too close to call.
    pub inconclusive: usize,
    /// How many files could not be tested.
    pub errors: usize,
    /// Each file.
    pub files: Vec<TestFile>,
}

impl TestRun {
    /// Adds a file's result.
    pub fn add(&mut self, file: String, result: Result<TestFile, LabError>) {
        let file = TestFile {
            file,
            ..result.unwrap_or_else(|error| TestFile { errors: error.0, ..TestFile::default() })
        };
        self.errors += usize::from(!file.errors.is_empty());
        for judgement in &file.expectations {
            *(if judgement.passed { &mut self.passed } else { &mut self.failed }) += 1;
            self.inconclusive += usize::from(!judgement.conclusive);
        }
        self.files.push(file);
    }
}

impl Lab<'_> {
    /// Tests a scenario on `battles` battles, or on one if it has no chance in it or expects nothing of them.
    pub fn test(&self, scenario: &Scenario, seed: u64, battles: u64) -> Result<TestFile, LabError> {
        let scenario = &self.practised(scenario)?;
        let players = self.players_of(scenario)?;
        let (program, exact) = (scenario.program(), self.draws_no_dice(&players, scenario, seed)?);
        let sampled = |measure: &Measure| !matches!(measure, Measure::Matchups(..));
        let asks = !program.script.checks.is_empty()
            || program.script.expectations.iter().any(|expectation| sampled(&expectation.measure));
        let sample = self.sim_with(
            &players,
            scenario,
            &SimOptions { seed, battles: if asks && !exact { battles } else { 1 }, ..SimOptions::default() },
        )?;
        self.write_logs(&players, scenario, seed, sample.battles())?;
        let mut file = TestFile {
            battles: sample.battles(),
            practice: Practice::all_in(program),
            ..TestFile::default()
        };
        let mut replays_left = 20;
        for (check, report) in program.script.checks.iter().zip(sample.report().checks) {
            let at = program.place(check.that.span);
            replays_left -= i32::from(report.failures > 0);
            let details = self.details(
                (&players, scenario),
                seed,
                &report,
                (replays_left >= 0).then_some(&at),
                file.battles,
            )?;
            file.expectations.push(Judgement {
                what: report.that,
                passed: report.failures == 0,
                conclusive: true,
                at: Some(at),
                details,
                ..Judgement::default()
            });
        }
        self.judge_list(scenario, sample.judgements(exact), seed, battles, &mut file)?;
        Ok(file)
    }

    /// Adds the `expect` list to `file`, in order: the entries that are `judged` already, and `Matchups`,
    /// for which each class fights about `battles` duels.
    pub(crate) fn judge_list(
        &self,
        scenario: &Scenario,
        judged: Vec<Judgement>,
        seed: u64,
        battles: u64,
        file: &mut TestFile,
    ) -> Result<(), LabError> {
        let (program, mut judged) = (scenario.program(), judged.into_iter());
        for expectation in &program.script.expectations {
            let judgements: Vec<Judgement> = match &expectation.measure {
                Measure::Matchups(classes, level) => {
                    let names: Vec<String> =
                        classes.iter().map(|class| program.class_name(*class).to_string()).collect();
                    let (duels, _) = self.duels(
                        scenario,
                        &names,
                        (*level, Strategy::Tactics),
                        seed,
                        battles.div_ceil(2 * (names.len() as u64 - 1)),
                    )?;
                    file.battles += duels.battles * duels.classes.len().pow(2) as u64;
                    let judge = |(class, record): (String, crate::ClassRecord)| {
                        Judgement::of(
                            format!("duels won by {class} at level {level}"),
                            record.overall,
                            expectation.min,
                            expectation.max,
                            true,
                        )
                    };
                    duels.classes.into_iter().map(judge).collect()
                }
                _ => judged.next().into_iter().collect(),
            };
            file.expectations.extend(
                judgements
                    .into_iter()
                    .map(|judgement| Judgement { at: Some(program.place(expectation.span)), ..judgement }),
            );
        }
        Ok(())
    }

    /// A sample writes no log, so it cannot find a message that has no answer. This does, in the first battles.
    fn write_logs(
        &self,
        players: &Players,
        scenario: &Scenario,
        seed: u64,
        battles: u64,
    ) -> Result<(), LabError> {
        let mut events = 0;
        for number in 0..battles.min(if scenario.program().script.has_search() {
            LOGGED_SEARCHED
        } else {
            LOGGED_BATTLES
        }) {
            let _: Result<(), Infallible> =
                players.replay(self.extensions, scenario, seed, number, |_| {
                    events += 1;
                    Ok(())
                })?;
            if events >= LOGGED_EVENTS {
                break;
            }
        }
        Ok(())
    }

    /// How often an `Expect` action failed and, if its place is given, its working the first time.
    fn details(
        &self,
        (players, scenario): (&Players, &Scenario),
        seed: u64,
        report: &CheckReport,
        place: Option<&String>,
        battles: u64,
    ) -> Result<Vec<String>, LabError> {
        let Some(first) = report.first_failure else { return Ok(Vec::new()) };
        let mut details =
            Vec::from_iter((battles > 1).then(|| {
                format!("fails in {} of {battles} battles, first in battle {first}", report.failures)
            }));
        if let Some(place) = place {
            let _: Result<(), Infallible> =
                players.replay(self.extensions, scenario, seed, first, |event| {
                    if matches!(&event.kind, EventKind::Expect { at, .. } if at == place) {
                        details.extend(event.explanation);
                    }
                    Ok(())
                })?;
        }
        Ok(details)
    }
}
