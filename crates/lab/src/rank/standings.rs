//! How the candidates have done.

use crate::Estimate;

/// The two orders that candidates compete in: by gain, and items also by worth for their price.
pub(super) const CONTESTS: [usize; 2] = [BY_GAIN, BY_PRICE];
pub(super) const BY_GAIN: usize = 0;
pub(super) const BY_PRICE: usize = 1;

/// How a candidate has done.
#[derive(Clone, Copy, Debug)]
pub(super) struct Standing {
    pub(super) result: Estimate,
    /// What the candidate's gain is measured against, in the same battles as its result.
    pub(super) baseline: Estimate,
    pub(super) battles: u64,
    /// Whether the candidate's figures come from battles that were run after it had won.
    pub(super) confirmed: bool,
    /// In each contest that it is in: its score, and whether it could still be the best.
    pub(super) scores: [Option<(Estimate, bool)>; 2],
}

/// How all have done. Without a baseline, it was stopped before anything was known.
#[derive(Default)]
pub(super) struct Standings {
    pub(super) baseline: Option<Estimate>,
    pub(super) candidates: Vec<Standing>,
    /// In each contest, whether the final chose among several, so that its winner may have been lucky.
    pub(super) chosen: [bool; 2],
    pub(super) exact: bool,
    pub(super) partial: bool,
}
