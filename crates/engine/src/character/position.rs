//! Where a character is on the map.

use bevy_ecs::prelude::*;
use skirmish_rules::program::Square;

/// Where a character is on the map. The defeated keep their place, but are in nobody's way.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position(pub(crate) Option<Square>);

impl Position {
    /// The character's `x` and `y`, from 0 at the top left. There are none without a map, or for one in reserve.
    pub fn get(&self) -> Option<[u32; 2]> {
        self.0.map(Square::xy)
    }
}
