//! `tune`: finds the value of a setting that brings a win rate or a metric closest to a target.

use std::collections::BTreeMap;
use std::str::FromStr;

use indexmap::IndexSet;
use serde::Serialize;
use skirmish_formula::Fixed;
use skirmish_formula::number::less;
use skirmish_rules::{Scenario, Setting};

use crate::overrides::overrides;
use crate::paths::split_path;
use crate::rows::SEED_IS_FIXED;
use crate::sweep::parse_range;
use crate::{Dial, Estimate, Lab, LabError, Method, Practice, Reading, Watched};

/// A fractional range is searched to about this share of its width.
const FINEST_SHARE: i64 = 1_000;
/// If the ends are on the same side of the target, the range is looked at in this many parts.
const SCAN_PARTS: i64 = 8;
/// A trained player practises at the ends of so many parts of the range.
const PRACTICE_PARTS: i64 = 15;
/// A trial starts with this share of the battles, which settles those that are far from the target.
const QUICK_SHARE: u64 = 16;

/// A setting and its range: `PATH=100..200` for whole numbers, `PATH=0.5..2.0` for fractions.
#[derive(Clone, Debug)]
pub struct Span {
    pub(crate) path: String,
    /// In millionths.
    low: i64,
    high: i64,
    step: i64,
}

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (path, range) = split_path(text)?;
        if path == "seed" {
            return Err(SEED_IS_FIXED.into());
        }
        let (low, high, whole) = parse_range(range)?;
        let (low, high) = (low.millionths(), high.millionths());
        let step = if whole { 1_000_000 } else { 10_i64.pow(((high - low) / FINEST_SHARE).max(1).ilog10()) };
        Ok(Self { path: path.into(), low, high, step })
    }
}

impl Span {
    /// The path, as for `--set`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// How many steps its high end is from its low one.
    pub(crate) fn last(&self) -> i64 {
        (self.high - self.low + self.step - 1) / self.step
    }

    /// The value so many steps from the low end.
    pub(crate) fn value(&self, steps: i64) -> Fixed {
        Fixed::from_millionths((self.low + steps * self.step).min(self.high))
    }

    pub(crate) fn setting(&self, steps: i64) -> Setting {
        Setting::written(&self.path, self.value(steps))
    }
}

/// What `tune` aims at.
#[derive(Clone, Debug)]
pub struct Target {
    /// The number that is tuned for.
    pub watched: Watched,
    /// What the number should be.
    pub value: f64,
    /// How far off it may be, where the range steps over the value.
    pub tolerance: Option<f64>,
}

impl Target {
    fn tolerance(&self) -> f64 {
        self.tolerance.unwrap_or(self.watched.tolerance(self.value))
    }
}

/// The result of `tune`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tuning {
    /// How each trial was measured, at most.
    #[serde(flatten)]
    pub method: Method,
    /// The setting.
    pub path: String,
    /// The number that it is tuned for.
    pub watched: Watched,
    /// What that should be.
    pub target: f64,
    /// How far off a value may be, where the range steps over the target.
    pub tolerance: f64,
    /// Whether a value was found that reaches the target.
    pub reached: bool,
    /// The two neighbouring values between which the result jumps over the target, if neither is near it.
    pub jump: Option<[Trial; 2]>,
    /// Whether every value that was tried gave the very same results.
    pub no_effect: bool,
    /// If so, the paths of values that take the setting's place.
    pub overridden_by: Vec<String>,
    /// The value that comes closest.
    pub value: f64,
    /// What that value gives: on fresh seeds, or exactly.
    pub confirmed: Estimate,
    /// The fresh seed.
    pub confirmation_seed: Option<u64>,
    /// Every value that was tried, in order of size.
    pub trials: Vec<Trial>,
    /// The `skirmish set` command that writes the value, if it reaches the target and the scenario is in a file.
    pub apply: Option<String>,
    /// How the practice of each trained player has turned out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub practice: Vec<Practice>,
}

impl Tuning {
    /// The setting and its answer, as `tune --expect` gives each of its own.
    pub fn dial(&self) -> Dial {
        Dial {
            path: self.path.clone(),
            range: [0, self.trials.len() - 1].map(|index| self.trials[index].value),
            from: None,
            value: self.value,
            absent_from: Vec::new(),
            no_effect: self.no_effect,
            overridden_by: self.overridden_by.clone(),
        }
    }
}

/// One value that was tried.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Trial {
    /// The value.
    pub value: f64,
    /// What the trial gave.
    pub result: Estimate,
}

struct Search<'a> {
    lab: &'a Lab<'a>,
    scenario: &'a Scenario,
    span: &'a Span,
    watched: &'a Watched,
    target: f64,
    method: Method,
    /// By the number of steps from the low end: the result, and whether it had all the battles.
    trials: BTreeMap<i64, (Estimate, bool)>,
    /// All that was measured, and how.
    readings: Vec<(Method, i64, Reading)>,
}

impl Search<'_> {
    fn trial(&self, steps: i64) -> Trial {
        Trial { value: self.span.value(steps).get(), result: self.trials[&steps].0 }
    }

    fn measure(&mut self, steps: i64, method: Method) -> Result<Estimate, LabError> {
        let setting = self.span.setting(steps);
        let reading = self.lab.measure(self.scenario, &[setting], method, Some(self.watched))?;
        let reading =
            reading.ok_or_else(|| LabError::new("tuning was stopped", "run it again to its end"))?;
        let result = reading.of(self.watched);
        self.readings.push((method, steps, reading));
        Ok(result)
    }

    /// Whether different values have been measured in the same way, and never gave different results.
    fn has_no_effect(&self) -> bool {
        let pairs = self.readings.iter().flat_map(|a| self.readings.iter().map(move |b| (a, b)));
        let mut comparable = pairs.filter(|(a, b)| a.0 == b.0 && a.1 != b.1).peekable();
        comparable.peek().is_some() && comparable.all(|(a, b)| a.2 == b.2)
    }

    /// How far above the target a value is. Unless `precisely`, only the sign is sure.
    fn excess(&mut self, steps: i64, precisely: bool) -> Result<f64, LabError> {
        let mut trial = self.trials.get(&steps).copied().filter(|(_, full)| *full || !precisely);
        if let (None, false, Method::Sampled { seed, battles: battles @ 1_600.. }) =
            (trial, precisely, self.method)
        {
            let quick = self.measure(steps, Method::Sampled { seed, battles: battles / QUICK_SHARE })?;
            trial = ((quick.value - self.target).abs() > quick.interval[1] - quick.interval[0])
                .then_some((quick, false));
        }
        let trial = trial.map_or_else(|| self.measure(steps, self.method).map(|full| (full, true)), Ok)?;
        self.trials.insert(steps, trial);
        Ok(trial.0.value - self.target)
    }

    /// Two values with the target between them.
    fn bracket(&mut self, last: i64) -> Result<Option<(i64, i64)>, LabError> {
        let (at_low, mut before) = (self.excess(0, false)?, 0);
        if at_low * self.excess(last, false)? <= 0.0 {
            return Ok(Some((0, last)));
        }
        for steps in (1..SCAN_PARTS).map(|part| last * part / SCAN_PARTS) {
            if at_low * self.excess(steps, false)? <= 0.0 {
                return Ok(Some((before, steps)));
            }
            before = steps;
        }
        Ok(None)
    }
}

impl Lab<'_> {
    /// Searches by bisection, on the same seeds throughout, and confirms the answer on others.
    pub fn tune(
        &self,
        scenario: &Scenario,
        span: &Span,
        method: Method,
        target: Target,
    ) -> Result<Tuning, LabError> {
        let (tolerance, Target { watched, value: target, .. }) = (target.tolerance(), target);
        let values =
            IndexSet::<i64>::from_iter((0..=PRACTICE_PARTS).map(|part| span.last() * part / PRACTICE_PARTS));
        let settings = Vec::from_iter(values.into_iter().map(|steps| span.setting(steps)));
        let squad = self.practise_with(scenario, settings.chunks(1), method.is_sampled())?;
        let (practice, scenario) = (squad.practice(scenario), &squad.assign(scenario));
        let (trials, readings) = Default::default();
        let mut search =
            Search { lab: self, scenario, span, watched: &watched, target, method, trials, readings };
        let bracket = search.bracket(span.last())?;
        let mut candidates: Vec<i64> = search.trials.keys().copied().collect();
        if let Some((mut low, mut high)) = bracket {
            let at_low = search.excess(low, false)?;
            while high - low > 1 && at_low != 0.0 {
                let middle = low + (high - low) / 2;
                *(if search.excess(middle, false)? * at_low > 0.0 { &mut low } else { &mut high }) = middle;
            }
            candidates = vec![low, high];
        }
        let mut misses = Vec::new();
        for steps in candidates.iter().copied() {
            misses.push((search.excess(steps, bracket.is_some())?.abs(), steps));
        }
        let best = misses.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, steps)| steps);
        let (confirmed, confirmation_seed) = match method {
            Method::Sampled { seed, battles } => (
                search.measure(best, Method::Sampled { seed: seed.wrapping_add(1), battles })?,
                Some(seed.wrapping_add(1)),
            ),
            Method::Exact { .. } => (search.trials[&best].0, None),
        };
        let misses_by = |result: &Estimate, allowed: f64| less(allowed, result.gap_to(target));
        let confirms = !misses_by(&confirmed, 0.0);
        let is_refuted = misses_by(&confirmed, tolerance);
        let is_off =
            |steps: &i64| (*steps == best && is_refuted) || misses_by(&search.trials[steps].0, tolerance);
        let jump = bracket
            .map(|_| [candidates[0], candidates[1]])
            .filter(|sides| !confirms && sides.iter().all(is_off))
            .map(|sides| sides.map(|steps| search.trial(steps)));
        let reached = confirms || (bracket.is_some() && jump.is_none() && !is_refuted);
        let (trials, no_effect) =
            (search.trials.keys().map(|steps| search.trial(*steps)).collect(), search.has_no_effect());
        Ok(Tuning {
            method,
            path: span.path.clone(),
            target,
            tolerance,
            reached,
            jump,
            no_effect,
            overridden_by: if no_effect { overrides(scenario, &span.path) } else { Vec::new() },
            value: span.value(best).get(),
            confirmed,
            confirmation_seed,
            trials,
            apply: crate::apply::command(scenario, &[span.setting(best)]).filter(|_| reached && !no_effect),
            watched,
            practice,
        })
    }
}
