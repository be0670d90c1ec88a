//! How far an action reaches, what it covers, and how far a character walks.

use super::{Formula, PoolId, Side};

/// What an action has to do with the map.
#[derive(Clone, Debug)]
pub struct Reach {
    /// How far away its target may be. Without one, anywhere.
    pub range: Option<Range>,
    /// Whom it affects, if that is not just its target.
    pub area: Option<Area>,
}

/// The distances at which a target may be.
#[derive(Clone, Debug)]
pub struct Range {
    /// The least, if not 0.
    pub min: Option<Formula>,
    /// The most.
    pub max: Formula,
}

/// The squares that an action affects.
#[derive(Clone, Debug)]
pub struct Area {
    /// Its shape.
    pub shape: Shape,
    /// Its radius or length.
    pub size: Formula,
    /// Whom it affects of those who are in it.
    pub hits: Side,
}

/// The shape of an [`Area`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "named as in RON")]
pub enum Shape {
    BurstAroundTarget,
    BurstAroundOwner,
    Line,
    Cone,
}

/// What a character can spend on steps in a turn.
#[derive(Clone, Debug)]
pub enum Movement {
    /// So much.
    Formula(Formula),
    /// What is in this pool, which steps then take.
    Pool(PoolId),
}
