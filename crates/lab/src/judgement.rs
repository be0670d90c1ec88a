//! A measured value, held to its bounds.

use std::cmp::Ordering;

use serde::Serialize;
use skirmish_formula::number::less;

use crate::Estimate;

/// One expectation, and how it fared.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// What is measured, or an `Expect` action's formula.
    pub what: String,
    /// Whether the measured value is within its bounds.
    pub passed: bool,
    /// Whether the sample is large enough to be sure of that.
    pub conclusive: bool,
    /// Whether the value is a rate from 0 to 1.
    pub is_rate: bool,
    /// The least that it may be.
    pub min: Option<f64>,
    /// The most.
    pub max: Option<f64>,
    /// What it is; for an `Expect` action, nothing.
    pub actual: Option<Estimate>,
    /// Where it is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// For an `Expect` action that failed: how often, and its values the first time.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<String>,
}

/// Whether a value is below, within or above its bounds, give or take float error.
pub(crate) fn against_bounds(value: f64, [min, max]: [Option<f64>; 2]) -> Ordering {
    match value {
        _ if min.is_some_and(|min| less(value, min)) => Ordering::Less,
        _ if max.is_some_and(|max| less(max, value)) => Ordering::Greater,
        _ => Ordering::Equal,
    }
}

impl Judgement {
    pub(crate) fn of(
        what: String,
        actual: Estimate,
        min: Option<f64>,
        max: Option<f64>,
        is_rate: bool,
    ) -> Self {
        let [low, high] = actual.interval.map(|end| against_bounds(end, [min, max]));
        Self {
            what,
            passed: against_bounds(actual.value, [min, max]).is_eq(),
            conclusive: low == high,
            is_rate,
            min,
            max,
            actual: Some(actual),
            ..Self::default()
        }
    }
}
