//! What is done with the dice of a roll, apart from any numbers.

use std::sync::Arc;

use crate::Comparison;

/// How many numbers go with a [`Form`], and the place of each.
pub(crate) const NUMBERS: usize = 7;
pub(super) const COUNT: usize = 0;
pub(super) const SIDES: usize = 1;
pub(super) const REROLL_AT: usize = 2;
pub(super) const CHOSEN: usize = 3;
pub(super) const SUCCESS_AT: usize = 4;
pub(super) const EXPLODE_AT: usize = 5;
pub(super) const MINIMUM: usize = 6;

/// The `ro<=` and `kh` of `4d6ro<=2kh3`. Its fields apply in their order; by default, the dice are just added up.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Form {
    pub(super) faces: Faces,
    pub(super) reroll: Option<(Reroll, Comparison)>,
    pub(super) explosion: Option<Explosion>,
    /// Whether a low die counts as some least value.
    pub(super) has_minimum: bool,
    pub(super) keep: Option<Keep>,
    /// Which dice are counted, in place of being added up.
    pub(super) successes: Option<Comparison>,
}

/// What the faces of a die show.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Faces {
    /// From 1 to the number of its sides.
    #[default]
    Numbered,
    /// -1, 0 and 1.
    Fudge,
    /// The listed faces, in ascending order.
    Listed(Arc<[i32]>),
}

impl Faces {
    /// The number on a face.
    #[inline]
    pub(super) fn shown(&self, face: i64) -> i64 {
        if let Self::Listed(list) = self { list[face as usize].into() } else { face }
    }
}

/// The faces on which a die is thrown again, and the throws added up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Explosion {
    Highest,
    Matching(Comparison),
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
    pub(crate) fn is_plain(&self) -> bool {
        self.keep.is_none() && self.has_plain_dice()
    }

    /// Whether each die that is kept is an ordinary one, thrown once and added as it falls.
    #[inline]
    pub(super) fn has_plain_dice(&self) -> bool {
        use Faces::Numbered;
        matches!(
            self,
            Self {
                faces: Numbered,
                reroll: None,
                explosion: None,
                has_minimum: false,
                keep: _,
                successes: None
            }
        )
    }

    /// Whether the roll's `!` has a threshold after it.
    pub(crate) fn explodes_at_threshold(&self) -> bool {
        matches!(self.explosion, Some(Explosion::Matching(_)))
    }

    /// Whether the dice are counted.
    pub(crate) fn counts(&self) -> bool {
        self.successes.is_some()
    }

    /// How many of `count` dice are kept.
    pub(super) fn kept(&self, count: u32, chosen: u32) -> u32 {
        match self.keep {
            None => count,
            Some(Keep::Highest | Keep::Lowest) => chosen.min(count),
            Some(Keep::AllButHighest | Keep::AllButLowest) => count.saturating_sub(chosen),
        }
    }

    #[inline]
    pub(super) fn keeps_lowest(&self) -> bool {
        matches!(self.keep, Some(Keep::Lowest | Keep::AllButHighest))
    }
}
