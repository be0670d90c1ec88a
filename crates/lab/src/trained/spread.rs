//! The luck of practice. Two practices on the same scenario give players that differ a little, which no number of
//! battles averages out. So the battles of a measurement are shared among several, and how far their results spread
//! beyond the luck of those battles widens its interval, as in a model of random effects.

use std::ops::Range;

use crate::Estimate;

/// The independent practices of a question about several variants.
pub(super) const PRACTICES: usize = 4;
/// Student's t for their 3 degrees of freedom over the normal distribution's z, both at 97.5%.
const T_OVER_Z: f64 = 3.182_446 / crate::statistics::Z;

/// Some battles in so many blocks that follow one another: one for each practice.
pub(crate) fn blocks(battles: Range<u64>, practices: usize) -> impl Iterator<Item = Range<u64>> {
    let count = u128::from(battles.end - battles.start);
    let boundary =
        move |block: usize| battles.start + (count * block as u128).div_ceil(practices as u128) as u64;
    (0..practices).map(move |block| boundary(block)..boundary(block + 1))
}

/// The sum and the count of one number, for each practice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spread([(f64, u64); PRACTICES]);

impl Spread {
    /// Adds the mean of some battles of one practice.
    pub(crate) fn add(&mut self, practice: usize, mean: f64, battles: u64) {
        let (sum, count) = &mut self.0[practice];
        (*sum, *count) = (*sum + mean * battles as f64, *count + battles);
    }

    /// Adds the values of battles that so many practices have shared in [`blocks`].
    pub(crate) fn add_all(&mut self, values: impl ExactSizeIterator<Item = f64>, practices: usize) {
        if practices == 1 {
            return;
        }
        let places = blocks(0..values.len() as u64, practices).enumerate();
        let places = places.flat_map(|(practice, block)| block.map(move |_| practice));
        places.zip(values).for_each(|(practice, value)| self.add(practice, value, 1));
    }

    /// An estimate whose interval is of `z` standard errors, with room for the luck of practice too.
    pub(crate) fn widen(&self, estimate: Estimate, z: f64) -> Estimate {
        if self.0.iter().any(|(_, count)| *count == 0) {
            return estimate;
        }
        let (means, count) = (self.0.map(|(sum, count)| sum / count as f64), PRACTICES as f64);
        let mean = means.iter().sum::<f64>() / count;
        let variance =
            means.iter().map(|each| (each - mean) * (each - mean)).sum::<f64>() / (count - 1.0) / count;
        let ([low, high], square) = (estimate.interval, |size: f64| size * size);
        let reach = (high - low) / 2.0;
        let of_practice = (variance - square(reach / z)).max(0.0);
        let more = (square(reach) + square(T_OVER_Z * z) * of_practice).sqrt() - reach;
        Estimate { interval: [low - more, high + more], ..estimate }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statistics::Z;

    fn widened(values: [f64; 8], reach: f64) -> [f64; 2] {
        let mut spread = Spread::default();
        spread.add_all(values.into_iter(), PRACTICES);
        spread.widen(Estimate { value: 4.0, interval: [4.0 - reach, 4.0 + reach] }, Z).interval
    }

    #[test]
    fn without_luck_in_the_battles_the_interval_is_students() {
        // The means 1, 3, 5 and 7 have a variance of 20 / 3.
        let [low, high] = widened([1.0, 1.0, 3.0, 3.0, 5.0, 5.0, 7.0, 7.0], 0.0);
        let reach = 3.182 * (20.0_f64 / 3.0 / 4.0).sqrt();
        assert!((low - (4.0 - reach)).abs() < 1e-3 && (high - (4.0 + reach)).abs() < 1e-3);
    }

    #[test]
    fn practices_that_agree_leave_an_interval_as_it_is() {
        assert_eq!(widened([1.0, 7.0, 3.0, 5.0, 5.0, 3.0, 7.0, 1.0], 1.5), [2.5, 5.5]);
    }
}
