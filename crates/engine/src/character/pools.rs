//! Health, mana and a ruleset's own pools.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use skirmish_formula::Fixed;
use skirmish_rules::Scenario;
use skirmish_rules::program::{Id, PoolId, PoolRules};

use crate::copy::CopyFrom;

/// A quantity that stays within its bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pool {
    /// A state's key holds this apart from the rest.
    #[serde(skip)]
    current: Fixed,
    min: Fixed,
    max: Fixed,
}

impl CopyFrom for Pool {}

impl Pool {
    /// A pool as it was saved, unless that is out of its bounds.
    pub(crate) fn restored(current: Fixed, min: Fixed, max: Fixed) -> Option<Self> {
        (min..=max).contains(&current).then_some(Self { current, min, max })
    }

    pub(crate) fn current(self) -> Fixed {
        self.current
    }

    /// For a pool that has been read from a key.
    pub(crate) fn set_current(&mut self, current: Fixed) {
        self.current = current;
    }

    pub(crate) fn max(self) -> Fixed {
        self.max
    }

    /// What the pool holds and its maximum, roughly.
    pub(crate) fn as_floats(self) -> (f32, f32) {
        (self.current.get() as f32, self.max.get() as f32)
    }

    /// Adds to it, and returns the real change.
    pub(crate) fn shift(&mut self, amount: Fixed) -> Fixed {
        let before = self.current;
        self.current = (before + amount).min(self.max).max(self.min);
        self.current - before
    }

    /// Takes as much of `amount`, which is not negative, as there is above 0, and returns that.
    pub(crate) fn take(&mut self, amount: Fixed) -> Fixed {
        let taken = amount.min(self.current);
        self.current = Fixed::from_millionths(self.current.millionths() - taken.millionths());
        taken
    }

    /// This pool with another maximum. Its content is cut down to fit and never raised, unless the pool keeps its ratio.
    pub(crate) fn resized(self, rules: &PoolRules, max: Fixed) -> Self {
        let (mut current, max) = (self.current, max.max(rules.min));
        if rules.keep_ratio && max != self.max && self.max > Fixed::ZERO && current > Fixed::ZERO {
            current = current.scaled(max, self.max).max(Fixed::from_millionths(1));
        }
        Self { current: current.clamp(rules.min, max), min: rules.min, max }
    }
}

/// A character's health. At 0 it is defeated.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Health(pub(crate) Pool);

/// A character's mana.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Mana(pub(crate) Pool);

macro_rules! pool_methods {
    ($($component:ident),*) => {$(
        impl $component {
            /// How much there is.
            pub fn current(&self) -> f64 {
                self.0.current.get()
            }

            /// How much there can be. It follows the pool's stat, such as `max_health`.
            pub fn max(&self) -> f64 {
                self.0.max.get()
            }

            /// How full it is, from 0 to 1.
            pub fn fraction(&self) -> f64 {
                if self.0.max > Fixed::ZERO { self.current() / self.max() } else { 0.0 }
            }

            /// Makes it hold `value`, or as near to that as its bounds allow. NaN changes nothing.
            pub fn set(&mut self, value: f64) {
                if let Ok(value) = Fixed::new(value.clamp(self.0.min.get(), self.max())) {
                    self.0.shift(value - self.0.current);
                }
            }
        }
    )*};
}

pool_methods!(Health, Mana);

/// A character's other pools: those that the ruleset declares.
#[derive(Component, Clone, Debug)]
pub struct Pools {
    pub(super) list: Vec<Pool>,
    pub(super) names: Scenario,
}

impl Pools {
    /// Health and mana have components of their own, and the first two ids.
    const BUILT_IN: usize = 2;

    pub(super) fn new(names: &Scenario) -> Self {
        let count = names.program().rules.pools.len() - Self::BUILT_IN;
        Self::of(names, vec![Pool::default(); count])
    }

    pub(crate) fn of(names: &Scenario, list: Vec<Pool>) -> Self {
        Self { list, names: names.clone() }
    }

    pub(crate) fn list(&self) -> &[Pool] {
        &self.list
    }

    pub(super) fn pool(&self, id: PoolId) -> Option<&Pool> {
        self.list.get(id.index().wrapping_sub(Self::BUILT_IN))
    }

    pub(crate) fn pool_mut(&mut self, id: PoolId) -> Option<&mut Pool> {
        self.list.get_mut(id.index().wrapping_sub(Self::BUILT_IN))
    }

    /// What is in the pool with this name.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.pool(self.names.program().pool(name)?).map(|pool| pool.current.get())
    }
}
