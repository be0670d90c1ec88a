//! Intervals, and totals from which they follow whatever the order of adding.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The 97.5th percentile of the normal distribution.
pub(crate) const Z: f64 = 1.959_963_984_540_054;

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
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The value.
    pub value: f64,
    /// The estimate's interval.
    pub interval: [f64; 2],
}

impl Estimate {
    pub(crate) fn exact(value: f64) -> Self {
        Self { value, interval: [value; 2] }
    }

    /// The value and its interval, multiplied by a factor above 0.
    pub fn scaled(self, factor: f64) -> Self {
        Self { value: self.value * factor, interval: self.interval.map(|end| end * factor) }
    }

    /// This estimate with an interval that stays within `limit` of 0.
    pub(crate) fn within(self, limit: f64) -> Self {
        Self { interval: self.interval.map(|end| end.clamp(-limit, limit)), ..self }
    }

    /// This estimate with an interval that stays from 0 to 1.
    pub(crate) fn as_rate(self) -> Self {
        Self { interval: self.interval.map(|end| end.clamp(0.0, 1.0)), ..self }
    }

    /// How far `value` lies outside the interval.
    pub(crate) fn gap_to(&self, value: f64) -> f64 {
        (self.interval[0] - value).max(value - self.interval[1]).max(0.0)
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

    /// Whether any two values differ.
    pub(crate) fn varies(&self) -> bool {
        self.range.is_some_and(|[low, high]| low != high)
    }

    pub(crate) fn mean(&self) -> f64 {
        if self.varies() { self.sum as f64 / self.count as f64 / 1e6 } else { self.range()[0] }
    }

    fn sum_of_squares(&self) -> f64 {
        self.squares[0] as f64 * (1_u128 << 64) as f64 + self.squares[1] as f64
    }

    /// The mean, with the normal approximation's interval.
    ///
    /// If the values never varied, one that does may just be rare. The interval then allows for as many
    /// of those as Wilson's does, each off by the value's own size, or by 1 if that is more.
    pub(crate) fn estimate(&self) -> Estimate {
        let (value, n) = (self.mean(), self.count as f64);
        if !self.varies() {
            let reach = value.abs().max(1.0) * wilson(0, self.count)[1];
            return Estimate { value, interval: [value - reach, value + reach] };
        }
        let mean = self.sum as f64 / n;
        let reach = Z * ((self.sum_of_squares() - mean * self.sum as f64).max(0.0) / (n - 1.0) / n).sqrt();
        Estimate { value, interval: [(mean - reach) / 1e6, (mean + reach) / 1e6] }
    }

    /// The rate of values that are each 0 or 1.
    pub(crate) fn rate(&self) -> Estimate {
        Estimate::rate((self.sum / 1_000_000) as u64, self.count)
    }

    /// As [`Paired::estimate`], for values that are differences. `step` is for when all of them are 0.
    pub(crate) fn paired(&self, z: f64, step: f64) -> Estimate {
        let largest = self.range().into_iter().fold(0.0, |largest: f64, end| largest.max(end.abs()));
        let (sum, squares) = (self.sum as f64 / 1e6, self.sum_of_squares() / 1e12);
        Estimate {
            value: self.mean(),
            ..Paired { count: self.count, sum, squares, largest }.estimate(z, step)
        }
    }

    /// How far an unusual value might be from the others: across all that were seen, or their own size, or 1.
    pub(crate) fn step(&self) -> f64 {
        let [low, high] = self.range();
        if self.varies() { high - low } else { low.abs().max(1.0) }
    }
}

/// The sums of differences between paired battles. They are floats, so the order of adding must be fixed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Paired {
    count: u64,
    sum: f64,
    squares: f64,
    largest: f64,
}

impl Paired {
    pub(crate) fn add(&mut self, difference: f64) {
        self.count += 1;
        self.sum += difference;
        self.squares += difference * difference;
        self.largest = self.largest.max(difference.abs());
    }

    pub(crate) fn mean(&self) -> f64 {
        self.sum / self.count.max(1) as f64
    }

    /// These sums, as if a difference of `size` were known to be possible.
    pub(crate) fn allowing(self, size: f64) -> Self {
        Self { largest: self.largest.max(size), ..self }
    }

    /// The mean, with an interval of `z` standard errors.
    ///
    /// Most pairs may be alike, and the normal approximation then says far too little. So, as Agresti and
    /// Coull do for a rate, this adds `z²` imagined pairs, half of which differ upwards and half downwards:
    /// by the largest difference seen, or if there was none, by `step`.
    pub(crate) fn estimate(&self, z: f64, step: f64) -> Estimate {
        let (step, n) = (if self.largest > 0.0 { self.largest } else { step }, self.count as f64 + z * z);
        let centre = self.sum / n;
        let variance = (self.squares + z * z * step * step) / n - centre * centre;
        let reach = z * (variance.max(0.0) / n).sqrt();
        Estimate { value: self.mean(), interval: [centre - reach, centre + reach] }
    }
}

/// The standard errors at which so many intervals all hold 95% of the time, by Bonferroni's bound.
pub(crate) fn z_for(intervals: u64) -> f64 {
    let (mut low, mut high) = (0.0, 10.0);
    for _ in 0..50 {
        let z = (low + high) / 2.0;
        let outside = libm::erfc(z / std::f64::consts::SQRT_2);
        *(if outside * intervals as f64 > 0.05 { &mut low } else { &mut high }) = z;
    }
    high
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

    /// The exact chance that the interval holds the truth, if each pair differs up or down with these chances.
    fn coverage(pairs: u64, up: f64, down: f64) -> f64 {
        let binomial = |n: u64, p: f64| {
            let next = move |(k, chance): &(u64, f64)| {
                (*k < n).then(|| (k + 1, chance * (n - k) as f64 / (k + 1) as f64 * p / (1.0 - p)))
            };
            std::iter::successors(Some((0, (1.0 - p).powi(n as i32))), next)
                .filter(|(_, chance)| *chance > 1e-7)
        };
        let mut covered = 0.0;
        for (ups, chance) in binomial(pairs, up) {
            for (downs, given) in binomial(pairs - ups, down / (1.0 - up)) {
                let mut moments = Moments::default();
                (0..pairs).for_each(|pair| {
                    moments.add(1_000_000 * if pair < ups { 1 } else { -i64::from(pair < ups + downs) });
                });
                covered += chance * given * f64::from(moments.paired(Z, 1.0).gap_to(up - down) == 0.0);
            }
        }
        covered
    }

    #[test]
    fn a_paired_interval_covers_the_truth_however_few_pairs_differ() {
        let rare = (1..=60).map(|step| (1_000, f64::from(step) * 0.000_25, 0.0));
        let others =
            [(1_000, 0.002, 0.001), (200, 0.01, 0.0), (100, 0.3, 0.2), (20, 0.1, 0.1), (30, 0.5, 0.0)];
        for (pairs, up, down) in rare.chain(others) {
            let coverage = coverage(pairs, up, down);
            assert!(coverage >= 0.93, "{coverage} for {up} and {down} in {pairs}");
        }
        assert!(coverage(100, 0.3, 0.2) < 0.965, "it is no wider than it must be");
    }

    #[test]
    fn more_intervals_take_the_tabulated_standard_errors() {
        for (intervals, z) in [(1, 1.959_964), (5, 2.575_829), (50, 3.290_527)] {
            assert!((z_for(intervals) - z).abs() < 1e-6);
        }
    }

    #[test]
    fn percentiles_are_nearest_ranks() {
        let histogram: BTreeMap<u32, u64> = (1..=20).map(|value| (value, 1)).collect();
        assert_eq!([5, 50, 95].map(|percent| percentile(&histogram, percent)), [1, 10, 19]);
        assert_eq!([999, 1234, -1235, 0].map(bucket), [999, 1230, -1240, 0]);
    }
}
