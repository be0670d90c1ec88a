//! The bounds of the numbers in a request. The command line holds its flags to the same ones.

use skirmish_rules::program::MAX_LEVEL;

use super::refusal;
use crate::lab::LabError;

/// The most battles of one request.
pub(super) const MAX_BATTLES: u64 = 1_000_000_000_000;

/// Which numbers a field takes.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    allows: fn(f64) -> bool,
    pub(super) expected: &'static str,
}

const fn limit(expected: &'static str, allows: fn(f64) -> bool) -> Limit {
    Limit { allows, expected }
}

fn is_count(number: f64, most: f64) -> bool {
    number.fract() == 0.0 && (1.0..=most).contains(&number)
}

pub(super) const COUNT: Limit =
    limit("expected a whole number from 1 to 1e12", |it| is_count(it, MAX_BATTLES as f64));
pub(super) const LEVEL: Limit =
    limit("expected a level from 1 to 100,000", |it| is_count(it, MAX_LEVEL.into()));
pub(super) const REPEATS: Limit =
    limit("expected a whole number from 1 to 1,000", |it| is_count(it, 1_000.0));
pub(super) const BATCH: Limit =
    limit("expected a whole number from 1 to 65,536", |it| is_count(it, 65_536.0));
pub(super) const THREADS: Limit =
    limit("expected a whole number from 1 to 4,096", |it| is_count(it, 4_096.0));
pub(super) const POSITIVE: Limit = limit("expected a number above 0, such as 0.5", |it| it > 0.0);
pub(super) const BUDGET: Limit = limit("expected a number from 0", |it| it >= 0.0);
pub(super) const TARGET: Limit = limit("expected a number, such as 0.5 or 50%", |_| true);
pub(super) const TOLERANCE: Limit = limit("expected a number from 0, such as 0.01 or 1%", |it| it >= 0.0);

impl Limit {
    pub(super) fn allows(self, number: f64) -> bool {
        number.is_finite() && (self.allows)(number)
    }

    /// Refuses a field that has a value outside the limit.
    pub(super) fn check(self, field: &str, values: impl IntoIterator<Item = f64>) -> Result<(), LabError> {
        let outside = values.into_iter().find(|value| !self.allows(*value));
        outside.map_or(Ok(()), |value| Err(refusal(format!("`{field}` cannot be {value}"), self.expected)))
    }
}

/// A number of battles or states, or else the `usual` one.
pub(super) fn count_or(field: &str, given: Option<u64>, usual: u64) -> Result<u64, LabError> {
    COUNT.check(field, given.map(|count| count as f64)).map(|()| given.unwrap_or(usual))
}
