//! `tune --expect`: moves several numbers until every entry of some `expect` lists holds.
//!
//! `trials` measures the targets at a point, `aim` says how bad a miss is, and `search` finds the point,
//! from where `start` says that the numbers are now. If some target is missed, `conflicts` says why.

mod aim;
mod conflicts;
mod search;
mod start;
mod trials;

use serde::Serialize;
use skirmish_rules::Scenario;

use crate::overrides::overrides;
use crate::sweep::varied_once;
use crate::{Estimate, Judgement, Lab, LabError, Method, Span};
use search::Search;
use trials::Trials;

const MAX_DIALS: usize = 100;

/// A scenario whose `expect` list is to hold.
#[derive(Clone, Debug)]
pub struct Case {
    /// Its file, or its row.
    pub name: String,
    /// The scenario.
    pub scenario: Scenario,
}

/// The result of `tune --expect`.
#[derive(Clone, Debug, Serialize)]
pub struct Fit {
    /// How each scenario was measured, at most.
    #[serde(flatten)]
    pub method: Method,
    /// Whether every target holds with these settings: on the fresh seed, or exactly.
    pub reached: bool,
    /// The `--set` arguments: the answer, or else the best compromise.
    pub set: Vec<String>,
    /// The fresh seed.
    pub confirmation_seed: Option<u64>,
    /// The numbers that were varied.
    pub dials: Vec<Dial>,
    /// Each entry of the `expect` lists; for `Matchups`, each class.
    pub targets: Vec<Goal>,
}

/// One number that was varied.
#[derive(Clone, Debug, Serialize)]
pub struct Dial {
    /// Its path.
    pub path: String,
    /// Its range.
    pub range: [f64; 2],
    /// What it was, if that was one plain number.
    pub from: Option<f64>,
    /// What it should be.
    pub value: f64,
    /// The scenarios that have no such path, and so were left as they are.
    pub absent_from: Vec<String>,
    /// Whether it was seen to change nothing.
    pub no_effect: bool,
    /// If so, the paths of values that take its place.
    pub overridden_by: Vec<String>,
}

/// One target.
#[derive(Clone, Debug, Serialize)]
pub struct Goal {
    /// Its scenario.
    pub file: String,
    /// How it fares with the settings.
    #[serde(flatten)]
    pub judgement: Judgement,
    /// What it was without them.
    pub before: Estimate,
    /// If it does not hold, the indices of the targets that pull against it.
    pub against: Vec<usize>,
    /// If it does not hold, the paths of the numbers that it would take past the ends of their ranges.
    pub limited_by: Vec<String>,
}

impl Goal {
    /// What it is with the settings.
    pub fn now(&self) -> Estimate {
        self.judgement.actual.expect("an entry of `expect` has a value")
    }
}

/// For each number, its steps from the low end of its range.
type Point = Vec<i64>;

impl Lab<'_> {
    /// Searches on one seed throughout, and confirms the answer on the next.
    pub fn fit(&self, mut cases: Vec<Case>, spans: &[Span], method: Method) -> Result<Fit, LabError> {
        if spans.len() > MAX_DIALS {
            let message = format!("{} numbers are past the limit of {MAX_DIALS} in one `tune`", spans.len());
            return Err(LabError::new(message, "tune one group of encounters at a time"));
        }
        varied_once(spans.iter().map(|span| span.path.as_str()))?;
        cases.retain(|case| !case.scenario.program().script.expectations.is_empty());
        if cases.is_empty() {
            let help =
                "give a scenario a list such as `expect: [WinRate(team: \"party\", min: 0.6, max: 0.7)]`";
            return Err(LabError::new("there is no `expect` list to tune for", help));
        }
        let trials = Trials::new(self, &cases, spans, method)?;
        let written: Vec<Vec<f64>> = spans.iter().map(|span| start::values(&cases, &span.path)).collect();
        let fresh = match method {
            Method::Sampled { seed, battles } => Method::Sampled { seed: seed.wrapping_add(1), battles },
            exact => exact,
        };
        let before = trials.judge(None, fresh)?;
        let mut search = Search::new(trials, &written, before.iter().map(|(_, judgement)| judgement));
        let point = search.run()?;
        let after = search.trials.judge(Some(&point), fresh)?;
        let goal = |((_, before), (file, judgement)): ((_, Judgement), (&Case, Judgement))| Goal {
            file: file.name.clone(),
            before: before.actual.expect("an entry of `expect` has a value"),
            judgement,
            against: Vec::new(),
            limited_by: Vec::new(),
        };
        let mut targets: Vec<Goal> = before.into_iter().zip(after).map(goal).collect();
        let reached = targets.iter().all(|goal| goal.judgement.passed);
        if !reached {
            conflicts::explain(&mut search, &point, &mut targets)?;
        }
        let dial = |(index, span): (usize, &Span)| {
            let (no_effect, values) = (!search.trials.has_effect(index), &written[index]);
            let overridden =
                cases.iter().filter(|_| no_effect).flat_map(|case| overrides(&case.scenario, &span.path));
            Dial {
                path: span.path.clone(),
                range: [0, span.last()].map(|steps| span.value(steps).get()),
                from: values.first().copied().filter(|first| values.iter().all(|value| value == first)),
                value: span.value(point[index]).get(),
                absent_from: search.trials.lacking(index).map(|case| case.name.clone()).collect(),
                no_effect,
                overridden_by: overridden.collect::<indexmap::IndexSet<_>>().into_iter().collect(),
            }
        };
        Ok(Fit {
            method,
            reached,
            set: spans.iter().zip(&point).map(|(span, steps)| span.setting(*steps)).collect(),
            confirmation_seed: if let Method::Sampled { seed, .. } = fresh { Some(seed) } else { None },
            dials: spans.iter().enumerate().map(dial).collect(),
            targets,
        })
    }
}
