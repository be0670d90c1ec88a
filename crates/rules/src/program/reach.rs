//! What an action has to do with the map, and how far a character walks.

use super::{Area, Formula, PoolId, Range};

/// What an action has to do with the map.
#[derive(Clone, Debug)]
pub struct Reach {
    /// How far away its target may be. Without one, anywhere.
    pub range: Option<Range>,
    /// Whom it affects, if that is not just its target.
    pub area: Option<Area>,
}

/// What a character can spend on steps in a turn.
#[derive(Clone, Debug)]
pub enum Movement {
    /// So much.
    Formula(Formula),
    /// What is in this pool, which steps then take.
    Pool(PoolId),
}
