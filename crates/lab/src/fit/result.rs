//! What `tune --expect` answers.

use serde::Serialize;

use crate::{Estimate, Judgement, Method, Practice};

/// The result of `tune --expect`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fit {
    /// How each scenario was measured, at most.
    #[serde(flatten)]
    pub method: Method,
    /// Whether every target holds with these settings: on the fresh seed, or exactly.
    pub reached: bool,
    /// The `--set` arguments: the answer, or else the best compromise.
    pub set: Vec<String>,
    /// The `skirmish set` commands that write them, if every target holds and the scenarios are in files.
    pub apply: Option<String>,
    /// The fresh seed.
    pub confirmation_seed: Option<u64>,
    /// The numbers that were varied.
    pub dials: Vec<Dial>,
    /// Each entry of the `expect` lists; for `Matchups`, each class.
    pub targets: Vec<Goal>,
    /// How the practice of each trained player has turned out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub practice: Vec<Practice>,
}

/// One number that was varied.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Dial {
    /// The number's path.
    pub path: String,
    /// The number's range.
    pub range: [f64; 2],
    /// What the number was, if that was one plain number.
    pub from: Option<f64>,
    /// What the number should be.
    pub value: f64,
    /// The scenarios that have no such path, and so were left as they are.
    pub absent_from: Vec<String>,
    /// Whether the number was seen to change nothing.
    pub no_effect: bool,
    /// If so, the paths of values that take its place.
    pub overridden_by: Vec<String>,
}

/// One target.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Goal {
    /// The expectation's scenario.
    pub file: String,
    /// How the expectation fares with the settings.
    #[serde(flatten)]
    pub judgement: Judgement,
    /// What the expectation was without them.
    pub before: Estimate,
    /// If it does not hold, the indices of the targets that pull against it.
    pub against: Vec<usize>,
    /// If it does not hold, the paths of the numbers that it would take past the ends of their ranges.
    pub limited_by: Vec<String>,
}

impl Goal {
    /// What the expectation is with the settings.
    pub fn now(&self) -> Estimate {
        self.judgement.actual.expect("an entry of `expect` has a value")
    }
}
