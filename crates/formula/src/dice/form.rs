//! What is done with the dice of a roll, apart from any numbers.

use crate::Comparison;

/// How many numbers go with a [`Form`], and the place of each.
pub(crate) const NUMBERS: usize = 5;
pub(super) const COUNT: usize = 0;
pub(super) const SIDES: usize = 1;
pub(super) const REROLL_AT: usize = 2;
pub(super) const CHOSEN: usize = 3;
pub(super) const SUCCESS_AT: usize = 4;

/// The `ro<=` and `kh` of `4d6ro<=2kh3`. Its fields apply in their order; by default, the dice are just added up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Form {
    /// Whether the faces are -1, 0 and 1.
    pub(super) fudge: bool,
    pub(super) reroll: Option<(Reroll, Comparison)>,
    pub(super) explodes: bool,
    pub(super) keep: Option<Keep>,
    /// Which dice are counted, in place of being added up.
    pub(super) successes: Option<Comparison>,
}

/// How often a die that matches is thrown again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Reroll {
    Once,
    Until,
}

/// Which dice count, given how many are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Keep {
    Highest,
    Lowest,
    AllButHighest,
    AllButLowest,
}

impl Form {
    /// Whether ordinary dice are just added up.
    #[inline]
    pub(crate) fn is_plain(self) -> bool {
        self == Self::default()
    }

    /// Whether the dice are counted.
    pub(crate) fn counts(self) -> bool {
        self.successes.is_some()
    }

    /// How many of `count` dice are kept.
    pub(super) fn kept(self, count: u32, chosen: u32) -> u32 {
        match self.keep {
            None => count,
            Some(Keep::Highest | Keep::Lowest) => chosen.min(count),
            Some(Keep::AllButHighest | Keep::AllButLowest) => count.saturating_sub(chosen),
        }
    }

    #[inline]
    pub(super) fn keeps_lowest(self) -> bool {
        matches!(self.keep, Some(Keep::Lowest | Keep::AllButHighest))
    }
}
