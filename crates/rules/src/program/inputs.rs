//! What each instruction depends on, and which pools a turn has depended on. Exact odds use them to merge
//! equal situations, and to work out the chances of a calculation or a turn just once.

use skirmish_formula::Code;

use super::{CharacterId, Id, PoolId, Variable};

/// Some of a list's locals. Those past the first 63 count as one, which is never [cleared](Self::clear).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slots(pub(crate) u64);

impl Slots {
    const THE_REST: u32 = 63;

    pub(crate) fn only(slot: u32) -> Self {
        Self(1 << slot.min(Self::THE_REST))
    }

    /// Sets these locals to 0.
    #[inline]
    pub fn clear(self, locals: &mut [f64]) {
        let mut left = self.0 & !(1 << Self::THE_REST);
        while left != 0 {
            locals[left.trailing_zeros() as usize] = 0.0;
            left &= left - 1;
        }
    }
}

/// Some pools of some characters. A character's pools other than health and mana count as one, and every set has
/// the pools of the characters past the first 21.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PoolSet(u64);

impl PoolSet {
    /// Every pool of every character.
    pub const ALL: Self = Self(u64::MAX);

    #[inline]
    fn bit(who: CharacterId, pool: PoolId) -> u64 {
        if who.index() < 21 { 1 << (3 * who.index() + pool.index().min(2)) } else { 0 }
    }

    /// The set with one more pool.
    #[inline]
    pub fn with(self, who: CharacterId, pool: PoolId) -> Self {
        Self(self.0 | Self::bit(who, pool))
    }

    /// The pools that are in either set.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether the set has a character's pool.
    #[inline]
    pub fn has(self, who: CharacterId, pool: PoolId) -> bool {
        Self::bit(who, pool) & !self.0 == 0
    }
}

/// What the formulas of one instruction depend on.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// Which they read of the locals that change on the way: `Let` names and `dealt`.
    pub(crate) reads: Slots,
    /// Which of those nothing reads any more, once the list has come to this instruction.
    pub dead: Slots,
    /// Whether they may roll dice.
    pub rolls: bool,
    /// Their largest parts that read the battle, and neither dice nor locals.
    pub givens: Vec<Code<Variable>>,
    /// Whether they read more of the battle than those.
    pub is_opaque: bool,
}

impl Variable {
    /// Whether the variable is known to hold no formula, and so neither dice nor locals.
    pub(crate) fn is_plain(&self) -> bool {
        match self {
            Self::Sum(_, each) => each.constant().is_some(),
            Self::Of(..) | Self::Same(..) | Self::Allied(..) => true,
            Self::Kind(_) | Self::HasKind(_) | Self::Using(_) | Self::Card(..) => true,
            Self::Round | Self::Rounds | Self::Actions => true,
            _ => false,
        }
    }
}
