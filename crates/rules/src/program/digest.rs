//! What the engine asks of a feature at every action, in a form that takes no looking up.

use skirmish_formula::Fixed;

use super::{Body, GrantId, PoolId, StatSet};

/// The most used parts of a grant's feature.
#[derive(Clone, Copy, Debug, Default)]
pub struct Digest {
    /// What using it takes, if that is plain numbers.
    pub terms: Option<Terms>,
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

/// What a tactic uses, as far as that is known at load.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Means {
    /// The basic attack.
    Attack,
    /// The only grant of an ability with its name.
    Ability(GrantId, Terms),
    /// The only grant of an item with its name.
    Item(GrantId, Terms),
    /// Something that must be found by its name, or whose terms are formulas.
    Named,
}
