//! The chance that players use, which is apart from the battle's dice.

use crate::graph::Pick;

/// A seed from several numbers, by the finaliser of SplitMix64. It is written out, because a battle must stay what it is.
pub(super) fn seed(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(0x5EA2_C400_0000_0001, |hash: u64, part| {
        let mixed = (hash ^ part).wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    })
}

impl Pick<'_> {
    /// The place of the move that is made with this luck.
    pub(crate) fn draw(self, seed: u64) -> usize {
        match self {
            Self::Pure(choice) => choice,
            Self::Mixed(shares) => draw(shares, seed),
        }
    }
}

/// The place of one of some weights, each with a chance in proportion. At least one must be above 0.
pub(super) fn draw(weights: &[f64], seed: u64) -> usize {
    let mut left = (seed >> 11) as f64 / (1u64 << 53) as f64 * weights.iter().sum::<f64>();
    let last = weights.iter().rposition(|weight| *weight > 0.0).unwrap_or(0);
    let drawn = weights.iter().position(|weight| {
        left -= weight;
        left < 0.0
    });
    drawn.unwrap_or(last)
}
