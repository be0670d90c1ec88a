//! The chance that players use, which is apart from the battle's dice.

use skirmish_engine::mix;

/// A seed from several numbers.
pub(crate) fn seed(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(0x5EA2_C400_0000_0001, |hash, part| mix(hash ^ part))
}

/// A number from 0 up to 1.
pub(crate) fn uniform(seed: u64) -> f64 {
    (seed >> 11) as f64 / (1u64 << 53) as f64
}

/// The place of one of some weights, each with a chance in proportion. At least one must be above 0.
pub(crate) fn draw<W: Copy + Into<f64>>(weights: &[W], seed: u64) -> usize {
    let weights = || weights.iter().map(|weight| (*weight).into());
    let mut left = uniform(seed) * weights().sum::<f64>();
    let drawn = weights().position(|weight| {
        left -= weight;
        left < 0.0
    });
    drawn.or_else(|| weights().rposition(|weight| weight > 0.0)).unwrap_or(0)
}
