//! What the engine asks of a feature at every action, in a form that takes no looking up.

use skirmish_formula::Fixed;

use super::{Body, GrantId, Id, PoolId, StatSet};

/// Every list of effects has at least this many locals, which are set with a few fixed stores.
pub const FEW_LOCALS: usize = 6;

/// A set of grants. It cannot hold any but the first 64.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GrantSet(pub u64);

impl GrantSet {
    /// The set without any.
    pub const EMPTY: Self = Self(0);

    /// The set of just this grant, or else the empty one.
    #[inline(always)]
    pub fn of(grant: GrantId) -> Self {
        Self(1_u64.unbounded_shl(grant.index() as u32))
    }

    /// Those in either.
    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Those that are not in `other`.
    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// The most used parts of a grant's feature.
#[derive(Clone, Copy, Debug, Default)]
pub struct Digest {
    /// What using it takes, if that is plain numbers.
    pub terms: Option<Terms>,
    /// The locals that its effects start with, if they are few.
    pub locals: Option<[f64; FEW_LOCALS]>,
    /// What using it does.
    pub body: Body,
    /// The stats that it has modifiers for.
    pub modifies: StatSet,
    /// Whether it covers an area.
    pub is_area: bool,
    /// Whether using it uses one up.
    pub consumed: bool,
}

/// The terms of a feature that has no requirement, and at most one price, which is not in health.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    /// The pool that pays.
    pub pool: PoolId,
    /// How much it pays, which may be nothing.
    pub price: Fixed,
    /// The least reading of the pool that covers the price.
    pub least: f64,
    /// For how many turns it is then unavailable.
    pub cooldown: u32,
}

/// What a character can spend a turn on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Action {
    /// The basic attack.
    #[default]
    Attack,
    /// An ability.
    Cast(GrantId),
    /// An item.
    Use(GrantId),
}

impl Action {
    /// The ability or item.
    #[inline]
    pub fn grant(self) -> Option<GrantId> {
        match self {
            Self::Attack => None,
            Self::Cast(grant) | Self::Use(grant) => Some(grant),
        }
    }
}

/// What a character must have for a tactic. If its `means` are known, it takes no more.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    /// What it must have ready.
    pub kit: GrantSet,
    /// The pool that pays.
    pub pool: PoolId,
    /// The least reading of the pool that covers the price.
    pub least: f64,
}

impl Needs {
    /// What everybody has.
    pub const NOTHING: Self = Self { kit: GrantSet::EMPTY, pool: PoolId::MANA, least: f64::NEG_INFINITY };
}
