//! Intervals, and totals from which they follow whatever the order of adding.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// The 95% Wilson interval for a rate.
pub fn wilson(successes: u64, trials: u64) -> [f64; 2] {
    let (k, n) = (successes as f64, trials as f64);
    let centre = (k + Z * Z / 2.0) / (n + Z * Z);
    let reach = Z * (k * (n - k) / n.max(1.0) + Z * Z / 4.0).sqrt() / (n + Z * Z);
    [
        if successes == 0 { 0.0 } else { centre - reach },
        if successes == trials { 1.0 } else { centre + reach },
    ]
}

/// `part / whole`, or 0 of nothing.
pub(crate) fn share(part: impl Into<i128>, whole: impl Into<i128>) -> f64 {
    let (part, whole) = (part.into(), whole.into());
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}

/// A value with its 95% interval. An exact one has an interval of no width.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The value.
    pub value: f64,
    /// Its interval.
    pub interval: [f64; 2],
}

impl Estimate {
    pub(crate) fn exact(value: f64) -> Self {
        Self { value, interval: [value; 2] }
    }

    pub(crate) fn rate(successes: u64, trials: u64) -> Self {
        Self { value: share(successes, trials), interval: wilson(successes, trials) }
    }
}

/// The sums behind a mean and its interval, of values in millionths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Moments {
    count: u64,
    sum: i128,
    /// The sum of the squares' high and low 64 bits, since the sum of whole squares would overflow.
    squares: [u128; 2],
    range: Option<[i64; 2]>,
}

impl Moments {
    pub(crate) fn add(&mut self, value: i64) {
        let square = u128::from(value.unsigned_abs()).pow(2);
        self.merge(&Self {
            count: 1,
            sum: value.into(),
            squares: [square >> 64, square & u128::from(u64::MAX)],
            range: Some([value; 2]),
        });
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.count = self.count.saturating_add(other.count);
        self.sum = self.sum.saturating_add(other.sum);
        self.squares = [0, 1].map(|half| self.squares[half].saturating_add(other.squares[half]));
        self.range =
            [self.range, other.range].into_iter().flatten().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    }

    pub(crate) fn range(&self) -> [f64; 2] {
        self.range.unwrap_or_default().map(|end| end as f64 / 1e6)
    }

    /// The mean, with the normal approximation's interval.
    pub(crate) fn estimate(&self) -> Estimate {
        let ([low, high], n) = (self.range(), self.count as f64);
        if low == high {
            return Estimate::exact(low);
        }
        let mean = self.sum as f64 / n;
        let squares = self.squares[0] as f64 * (1_u128 << 64) as f64 + self.squares[1] as f64;
        let reach = Z * ((squares - mean * self.sum as f64).max(0.0) / (n - 1.0) / n).sqrt();
        Estimate { value: mean / 1e6, interval: [(mean - reach) / 1e6, (mean + reach) / 1e6] }
    }
}

/// Rounds to three significant digits, so that a histogram stays small however many values it sees.
pub(crate) fn bucket(value: i64) -> i64 {
    let step = 10_i64.pow(value.unsigned_abs().checked_ilog10().unwrap_or(0).saturating_sub(2));
    (value + value.signum() * (step / 2)) / step * step
}

/// The smallest key at or below which lie `percent` in a hundred of the counts.
pub(crate) fn percentile<K: Copy + Default>(histogram: &BTreeMap<K, u64>, percent: u8) -> K {
    let total: u128 = histogram.values().map(|count| u128::from(*count)).sum();
    let mut below = 0;
    let reached = |count: &u64| {
        below += u128::from(*count);
        below * 100 >= total * u128::from(percent)
    };
    histogram
        .values()
        .position(reached)
        .and_then(|index| histogram.keys().nth(index).copied())
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_has_the_textbook_interval() {
        let mut moments = Moments::default();
        [2, 4, 4, 4, 5, 5, 7, 9].into_iter().for_each(|value| moments.add(value * 1_000_000));
        let Estimate { value, interval } = moments.estimate();
        // The squared deviations from 5 sum to 32.
        assert_eq!(value, 5.0);
        assert!((interval[1] - (5.0 + 1.96 * (32.0_f64 / 7.0 / 8.0).sqrt())).abs() < 1e-4);
    }

    #[test]
    fn percentiles_are_nearest_ranks() {
        let histogram: BTreeMap<u32, u64> = (1..=20).map(|value| (value, 1)).collect();
        assert_eq!([5, 50, 95].map(|percent| percentile(&histogram, percent)), [1, 10, 19]);
        assert_eq!([999, 1234, -1235, 0].map(bucket), [999, 1230, -1240, 0]);
    }
}
