//! A character's level and experience.

use bevy_ecs::prelude::*;
use skirmish_formula::Fixed;
use skirmish_rules::program::StatSet;

use super::stats::Stale;

/// A character's level, and its progress towards the next.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Experience(pub(super) (u32, Fixed));

impl Experience {
    pub(crate) fn new(level: u32, xp: Fixed) -> Self {
        Self((level, xp))
    }

    pub(crate) fn points(self) -> Fixed {
        self.0.1
    }

    pub(crate) fn set_points(&mut self, xp: Fixed) {
        self.0.1 = xp;
    }

    pub(crate) fn add_levels(&mut self, levels: u32) -> Stale {
        self.0.0 += levels;
        Stale(StatSet::ALL)
    }

    /// The character's level, from 1.
    pub fn level(&self) -> u32 {
        self.0.0
    }

    /// The experience that counts towards the next level.
    pub fn xp(&self) -> f64 {
        self.points().get()
    }
}
