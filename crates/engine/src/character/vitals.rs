//! A character's numbers.

use bevy_ecs::prelude::*;
use skirmish_formula::Fixed;
use skirmish_rules::Scenario;
use skirmish_rules::program::Id;
use smallvec::SmallVec;

/// Health and mana have components of their own; a ruleset's other pools come after them.
pub(crate) const BUILT_IN_POOLS: usize = 2;

/// The state of one pool.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Gauge {
    pub(crate) current: Fixed,
    pub(crate) max: Fixed,
}

impl Gauge {
    /// Adds to it, within its bounds.
    #[inline(always)]
    pub(crate) fn shift(&mut self, amount: Fixed, min: Fixed) {
        self.current = (self.current + amount).min(self.max).max(min);
    }
}

/// A character's health. At 0 it is defeated.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Health(pub(crate) Gauge);

/// A character's mana.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Mana(pub(crate) Gauge);

macro_rules! gauge_readers {
    ($($component:ident),*) => {$(
        impl $component {
            /// How much there is.
            pub fn current(&self) -> f64 {
                self.0.current.get()
            }

            /// How much there can be.
            pub fn max(&self) -> f64 {
                self.0.max.get()
            }

            /// How full it is, from 0 to 1.
            pub fn fraction(&self) -> f64 {
                if self.0.max > Fixed::ZERO { self.current() / self.max() } else { 0.0 }
            }
        }
    )*};
}

gauge_readers!(Health, Mana);

/// A character's other pools: those that the ruleset declares.
#[derive(Component, Clone, Debug)]
pub struct Pools {
    pub(crate) gauges: SmallVec<[Gauge; 2]>,
    names: Scenario,
}

impl Pools {
    pub(crate) fn new(scenario: &Scenario) -> Self {
        Self {
            gauges: smallvec::smallvec![Gauge::default(); scenario.program().rules.pools.len() - BUILT_IN_POOLS],
            names: scenario.clone(),
        }
    }

    /// What is in the pool with this name.
    pub fn get(&self, name: &str) -> Option<f64> {
        let index = self.names.program().pool(name)?.index().checked_sub(BUILT_IN_POOLS)?;
        Some(self.gauges[index].current.get())
    }
}

/// A character's stats, with their growth and modifiers.
#[derive(Component, Clone, Debug)]
pub struct Stats {
    /// The value of each stat, or NaN for one that is worked out whenever it is read.
    pub(crate) values: Vec<f64>,
    /// What level-ups have added to each base; empty before the first.
    pub(crate) grown: Vec<Fixed>,
    names: Scenario,
}

impl Stats {
    pub(crate) fn new(scenario: &Scenario) -> Self {
        Self {
            values: vec![f64::NAN; scenario.program().rules.stats.len()],
            grown: Vec::new(),
            names: scenario.clone(),
        }
    }

    /// The stat with this name.
    ///
    /// A stat whose formula reads something that keeps changing, such as `health`, is not stored and
    /// gives `None`; [`Context::stat`](crate::Context::stat) works those out too.
    pub fn get(&self, name: &str) -> Option<f64> {
        Some(self.values[self.names.program().stat(name)?.index()]).filter(|value| !value.is_nan())
    }
}

/// A character's level, and its progress towards the next.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Experience {
    pub(crate) level: u32,
    pub(crate) xp: Fixed,
}

impl Experience {
    /// Its level, from 1.
    pub fn level(&self) -> u32 {
        self.level
    }

    /// The experience that counts towards the next level.
    pub fn xp(&self) -> f64 {
        self.xp.get()
    }
}
