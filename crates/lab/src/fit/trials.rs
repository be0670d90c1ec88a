//! Measures the targets at points. A scenario is run again only if a number that affects it has changed.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use skirmish_rules::program::Measure;
use skirmish_rules::{Scenario, Setting};

use crate::{Estimate, Judgement, Lab, LabError, Method, Span, TestFile, apply};

/// The battles that show whether a number affects a scenario at all.
const PROBE_BATTLES: u64 = 256;

/// A scenario whose `expect` list is to hold.
#[derive(Clone, Debug)]
pub struct Case {
    /// The scenario's file, or its row.
    pub name: String,
    /// The scenario.
    pub scenario: Scenario,
}

/// For each number, its steps from the low end of its range.
pub(super) type Point = Vec<i64>;

/// What a number is to a scenario.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Bearing {
    /// The scenario has no such path.
    Absent,
    /// It has, and the battles came out the same from one end of the range to the other.
    Idle,
    Affects,
}

/// A scenario, its settings, and its battles.
type Trial = (usize, Vec<Setting>, u64);

pub(super) struct Trials<'a> {
    lab: &'a Lab<'a>,
    cases: &'a [Case],
    pub(super) spans: &'a [Span],
    method: Method,
    /// By scenario, then by number.
    bearings: Vec<Vec<Bearing>>,
    known: FxHashMap<Trial, Vec<f64>>,
}

fn has_duels(case: &Case) -> bool {
    let expectations = &case.scenario.program().script.expectations;
    expectations.iter().any(|expectation| matches!(expectation.measure, Measure::Matchups(..)))
}

impl<'a> Trials<'a> {
    pub(super) fn new(
        lab: &'a Lab<'a>,
        cases: &'a [Case],
        spans: &'a [Span],
        method: Method,
    ) -> Result<Self, LabError> {
        if let Some(case) = cases.iter().find(|case| has_duels(case))
            && matches!(method, Method::Exact { .. })
        {
            let message = format!("the `Matchups` of `{}` cannot be worked out exactly", case.name);
            return Err(LabError::new(message, "leave out `--exact`"));
        }
        let mut bearings = vec![Vec::new(); cases.len()];
        for span in spans {
            let found: Vec<_> =
                cases.iter().map(|case| case.scenario.program().written_at(&span.path)).collect();
            if let (Some(Err(error)), true) = (found.first(), found.iter().all(Result::is_err)) {
                return Err(error.clone().into());
            }
            let bearing =
                |found: &Result<_, _>| if found.is_ok() { Bearing::Affects } else { Bearing::Absent };
            bearings.iter_mut().zip(&found).for_each(|(own, found)| own.push(bearing(found)));
        }
        let mut trials = Self { lab, cases, spans, method, bearings, known: FxHashMap::default() };
        trials.find_idle()?;
        Ok(trials)
    }

    /// Turns each number from end to end: with the others as they are, and with them all low and all high,
    /// since one may matter only with another. Exact odds might show what a sample does not, so they go without this.
    fn find_idle(&mut self) -> Result<(), LabError> {
        let Method::Sampled { seed, .. } = self.method else { return Ok(()) };
        let pairs =
            (0..self.cases.len()).flat_map(|case| (0..self.spans.len()).map(move |dial| (case, dial)));
        let pairs: Vec<_> =
            pairs.filter(|(case, dial)| self.bearings[*case][*dial] == Bearing::Affects).collect();
        let ends: [Point; 2] = [0, 1].map(|end| self.spans.iter().map(|span| end * span.last()).collect());
        let idle = self.lab.each(&pairs, |lab, &(case, dial)| {
            let (span, method) = (&self.spans[dial], Method::Sampled { seed, battles: PROBE_BATTLES });
            let is_idle = |others: Vec<Setting>| {
                let at = |steps| {
                    let settings = [&others[..], &[span.setting(steps)]].concat();
                    lab.measure(&self.cases[case].scenario, &settings, method, None)
                };
                Ok(at(0)? == at(span.last())?)
            };
            // The rules may fail in a corner that the search will never go to.
            let in_corners =
                || ends.iter().all(|end| is_idle(self.settings(case, end, Bearing::Idle)).unwrap_or(false));
            Ok(!has_duels(&self.cases[case])
                && is_idle(Vec::new()).map_err(|error| self.blame(case, error))?
                && in_corners())
        })?;
        for ((case, dial), _) in pairs.into_iter().zip(idle).filter(|(_, idle)| *idle) {
            self.bearings[case][dial] = Bearing::Idle;
        }
        Ok(())
    }

    pub(super) fn has_effect(&self, dial: usize) -> bool {
        self.bearings.iter().any(|bearings| bearings[dial] == Bearing::Affects)
    }

    /// The scenarios that have no such path.
    pub(super) fn lacking(&self, dial: usize) -> impl Iterator<Item = &Case> {
        self.cases
            .iter()
            .zip(&self.bearings)
            .filter(move |(_, it)| it[dial] == Bearing::Absent)
            .map(|it| it.0)
    }

    /// The commands that write a point into the files: one for each scenario's file, unless one of them has none.
    pub(super) fn commands(&self, point: &Point) -> Option<String> {
        let cases = self
            .cases
            .iter()
            .enumerate()
            .map(|(index, case)| (case, self.settings(index, point, Bearing::Idle)));
        let changed = cases.filter(|(_, settings)| !settings.is_empty());
        let commands: IndexSet<String> = changed
            .map(|(case, settings)| apply::command(&case.scenario, &settings))
            .collect::<Option<_>>()?;
        Some(Vec::from_iter(commands).join(" && ")).filter(|commands| !commands.is_empty())
    }

    /// A point's settings for one scenario: those with at least this bearing on it.
    fn settings(&self, case: usize, point: &Point, least: Bearing) -> Vec<Setting> {
        let dials = self.spans.iter().zip(point).zip(&self.bearings[case]);
        dials
            .filter(|(_, bearing)| **bearing >= least)
            .map(|((span, steps), _)| span.setting(*steps))
            .collect()
    }

    fn blame(&self, case: usize, error: LabError) -> LabError {
        if self.cases.len() > 1 { error.during(&format!("in {}", self.cases[case].name)) } else { error }
    }

    fn run(
        &self,
        lab: &Lab<'_>,
        case: usize,
        settings: &[Setting],
        method: Method,
    ) -> Result<Vec<Judgement>, LabError> {
        let judge = || {
            let (own, mut file) = (&self.cases[case].scenario, TestFile::default());
            // Duels bring in classes that the scenario need not name.
            let scenario = if has_duels(&self.cases[case]) {
                own.program().changed(settings)
            } else {
                own.variant(settings)
            }?;
            let (seed, battles) =
                if let Method::Sampled { seed, battles } = method { (seed, battles) } else { (0, 0) };
            let alike = battles > 0 && lab.has_no_chance(&scenario, seed)?;
            let method = if alike { Method::Sampled { seed, battles: 1 } } else { method };
            let reading = lab.measure(&scenario, &[], method, None)?;
            let reading =
                reading.ok_or_else(|| LabError::new("tuning was stopped", "run it again to its end"))?;
            let settle = |it: Judgement| match it.actual.filter(|_| alike) {
                Some(actual) => {
                    Judgement::of(it.what, Estimate::exact(actual.value), it.min, it.max, it.is_rate)
                }
                None => it,
            };
            lab.judge_list(
                &scenario,
                reading.judgements().into_iter().map(settle).collect(),
                seed,
                battles,
                &mut file,
            )?;
            Ok(file.expectations)
        };
        judge().map_err(|error: LabError| self.blame(case, error.with(settings)))
    }

    /// Every target with its scenario: at a point with all its settings, or as the scenarios are.
    pub(super) fn judge(
        &self,
        point: Option<&Point>,
        method: Method,
    ) -> Result<Vec<(&'a Case, Judgement)>, LabError> {
        let judged = self.lab.each(&Vec::from_iter(0..self.cases.len()), |lab, &case| {
            let settings = point.map(|point| self.settings(case, point, Bearing::Idle)).unwrap_or_default();
            self.run(lab, case, &settings, method)
        })?;
        let cases = self.cases.iter().zip(judged);
        Ok(cases.flat_map(|(case, judged)| judged.into_iter().map(move |it| (case, it))).collect())
    }

    /// The value of every target at each point, from one in `share` of the battles.
    pub(super) fn values(&mut self, points: &[Point], share: u64) -> Result<Vec<Vec<f64>>, LabError> {
        let (method, battles) = match self.method {
            Method::Sampled { seed, battles } => {
                let fewer = (battles / share).max(battles.min(PROBE_BATTLES));
                (Method::Sampled { seed, battles: fewer }, fewer)
            }
            exact => (exact, 0),
        };
        let trials = |point: &Point| -> Vec<Trial> {
            (0..self.cases.len())
                .map(|case| (case, self.settings(case, point, Bearing::Affects), battles))
                .collect()
        };
        let wanted: Vec<Vec<Trial>> = points.iter().map(trials).collect();
        let new: IndexSet<&Trial> =
            wanted.iter().flatten().filter(|trial| !self.known.contains_key(trial)).collect();
        let new = Vec::from_iter(new);
        let judged =
            self.lab.each(&new, |lab, (case, settings, _)| self.run(lab, *case, settings, method))?;
        for (trial, judged) in new.into_iter().zip(judged) {
            self.known.insert(trial.clone(), judged.iter().filter_map(|it| Some(it.actual?.value)).collect());
        }
        Ok(wanted
            .iter()
            .map(|trials| trials.iter().flat_map(|trial| self.known[trial].clone()).collect())
            .collect())
    }
}
