//! `tune --expect`: moves several numbers until every entry of some `expect` lists holds.
//!
//! `trials` measures the targets at a point, `aim` says how bad a miss is, and `search` finds the point,
//! from where `start` says that the numbers are now. If some target is missed, `conflicts` says why.

mod aim;
mod conflicts;
mod result;
mod search;
mod start;
mod trials;

pub use result::{Dial, Fit, Goal};
pub use trials::Case;

use skirmish_rules::Scenario;

use crate::overrides::overrides;
use crate::paths::varied_once;
use crate::trained::has_trainee;
use crate::{Judgement, Lab, LabError, Method, Span, luck};
use search::Search;
use trials::Trials;

const MAX_DIALS: usize = 100;
const PRACTICE_POINTS: u64 = 31;

impl Lab<'_> {
    /// Searches on one seed throughout, and confirms the answer on the next.
    pub fn fit(&self, mut cases: Vec<Case>, spans: &[Span], method: Method) -> Result<Fit, LabError> {
        if spans.len() > MAX_DIALS {
            let message = format!("{} numbers are past the limit of {MAX_DIALS} in one `tune`", spans.len());
            return Err(LabError::new(message, "tune one group of encounters at a time"));
        }
        cases.retain(|case| !case.scenario.program().script.expectations.is_empty());
        if cases.is_empty() {
            let help =
                "give a scenario a list such as `expect: [WinRate(team: \"party\", min: 0.6, max: 0.7)]`";
            return Err(LabError::new("there is no `expect` list to tune for", help));
        }
        varied_once(&cases[0].scenario, spans.iter().map(Span::path))?;
        let squad = self.practise_across(
            cases.iter().flat_map(|case| scattered(&case.scenario, spans)),
            method.is_sampled(),
        )?;
        let practice = squad.practice(&cases[0].scenario);
        cases.iter_mut().for_each(|case| case.scenario = squad.assign(&case.scenario));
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
            set: spans.iter().zip(&point).map(|(span, steps)| span.setting(*steps).into()).collect(),
            apply: search.trials.commands(&point).filter(|_| reached),
            confirmation_seed: if let Method::Sampled { seed, .. } = fresh { Some(seed) } else { None },
            dials: spans.iter().enumerate().map(dial).collect(),
            targets,
            practice,
        })
    }
}

/// What a trained player practises on, if the scenario has one: the scenario as it is, and at random points.
fn scattered(scenario: &Scenario, spans: &[Span]) -> Vec<Scenario> {
    if !has_trainee(scenario) {
        return Vec::new();
    }
    let own = Vec::from_iter(spans.iter().filter(|span| scenario.program().written_at(span.path()).is_ok()));
    let variant = |point: u64| {
        let steps = |span: &Span, dial| (luck::seed([point, dial]) % (span.last() as u64 + 1)) as i64;
        scenario
            .variant(&Vec::from_iter(own.iter().zip(0..).map(|(span, dial)| span.setting(steps(span, dial)))))
            .ok()
    };
    [scenario.clone()].into_iter().chain((0..PRACTICE_POINTS).filter_map(variant)).collect()
}
