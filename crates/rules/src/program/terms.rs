//! When an action is possible, on whom, and at what cost.

use std::sync::Arc;

use super::{Area, Formula, PoolId, Reach, Selector};

/// What something takes from which pools.
pub type Cost = Vec<(PoolId, Formula)>;

/// When an action is possible, and on whom.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    /// What must hold of whoever takes it.
    pub requires: Option<Formula>,
    /// What the action takes.
    pub cost: Cost,
    /// Whom it can be aimed at.
    pub targets: Selector,
    /// The action's range and its area, if it has either.
    pub reach: Option<Arc<Reach>>,
}

impl Terms {
    /// The action's area, if that is aimed at a square.
    #[inline]
    pub fn square_area(&self) -> Option<&Area> {
        self.reach.as_ref()?.area.as_ref().filter(|area| area.aims_at_square)
    }
}
