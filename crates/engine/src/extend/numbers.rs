//! The numbers that a program's components offer to formulas.
//!
//! To the rules each is a stat, so reading one costs what reading any stat does, and other stats and the size of
//! a pool can depend on it. Like every stored stat it is worked out anew when what it follows from has changed:
//! after each system that can write the component, and after a host has.

use std::any::{Any, TypeId, type_name};
use std::sync::Arc;

use bevy_ecs::prelude::*;
use skirmish_formula::Fixed;

use crate::character::Stats;

/// All that a program offers.
#[derive(Resource)]
pub(crate) struct Numbers(pub(super) Vec<Number>);

/// One number of one component.
#[derive(Clone)]
pub(super) struct Number {
    pub(super) name: String,
    pub(super) component: (TypeId, &'static str),
    /// Its value, if what it is given is its component.
    pub(super) read: Arc<dyn Fn(&dyn Any) -> Option<f64> + Send + Sync>,
    component_of: fn(EntityRef<'_>) -> Option<&dyn Any>,
}

impl Number {
    pub(super) fn new<T: Component>(name: &str, read: fn(&T) -> f64) -> Self {
        Self {
            name: name.into(),
            component: (TypeId::of::<T>(), type_name::<T>()),
            read: Arc::new(move |component| component.downcast_ref().map(read)),
            component_of: |entity| Some(entity.get::<T>()?),
        }
    }
}

/// Brings a character's numbers up to date outside the schedule, and says whether any has changed. `elsewhere` are its
/// components that are not on its entity. Without the component, a number is 0.
pub(crate) fn follow(entity: &mut EntityWorldMut<'_>, elsewhere: &[&dyn Any]) -> bool {
    let (character, Numbers(numbers)) = (entity.as_readonly(), entity.world().resource());
    let lag = |number: &Number| {
        let mut components = (number.component_of)(character).into_iter().chain(elsewhere.iter().copied());
        let value = components.find_map(&*number.read).and_then(|value| Fixed::new(value).ok());
        character.get::<Stats>()?.lag(&number.name, value.unwrap_or_default())
    };
    let lags = Vec::from_iter(numbers.iter().filter_map(lag));
    for &(stat, lag) in &lags {
        entity.modify_component(|stats: &mut Stats| stats.grow(stat, lag));
    }
    !lags.is_empty()
}
