//! The numbers that a program's components offer to formulas.
//!
//! To the rules each is a stat, so reading one costs what reading any stat does, and other stats and the size of
//! a pool can depend on it. Like every stored stat it is worked out anew when what it follows from has changed:
//! after each system that can write the component, and after a host has.

use std::any::{Any, TypeId, type_name};
use std::sync::Arc;

use bevy_ecs::prelude::*;
use skirmish_formula::Fixed;

use crate::character::{Character, Stats};
use crate::clock::{Maker, maker};
use crate::state::BattleState;

/// All that a program offers.
#[derive(Resource)]
pub(crate) struct Numbers(pub(super) Vec<Number>);

/// One number of one component.
#[derive(Clone)]
pub(super) struct Number {
    pub(super) name: String,
    pub(super) component: (TypeId, &'static str),
    /// A `fn(&T) -> f64`, and the way to use it on any entity.
    read: Arc<dyn Any + Send + Sync>,
    of_entity: fn(&Self, EntityRef<'_>) -> Option<f64>,
    /// The system that follows all the numbers of its component.
    pub(super) system: Maker,
}

impl Number {
    pub(super) fn new<T: Component>(name: &str, read: fn(&T) -> f64) -> Self {
        Self {
            name: name.into(),
            component: (TypeId::of::<T>(), type_name::<T>()),
            read: Arc::new(read),
            of_entity: |number, entity| number.of(entity.get::<T>()?),
            system: maker(follow_numbers::<T>),
        }
    }

    /// Its value, if it is one of this component's.
    fn of<T: 'static>(&self, component: &T) -> Option<f64> {
        self.read.downcast_ref::<fn(&T) -> f64>().map(|read| read(component))
    }
}

fn follow_numbers<T: Component>(
    numbers: Res<Numbers>,
    mut bearers: Query<(&Character, &T, &mut Stats), Changed<T>>,
    mut battles: Query<&mut BattleState>,
) {
    for (character, component, mut stats) in &mut bearers {
        let Ok(mut battle) = battles.get_mut(character.battle) else { continue };
        for number in &numbers.0 {
            match number.of(component).map(Fixed::new) {
                Some(Ok(value)) => {
                    if let Some((stat, lag)) = stats.lag(&number.name, value) {
                        stats.grow(stat, lag);
                        battle.pass.stale.push(character.id);
                    }
                }
                Some(Err(error)) => {
                    let message = format!("in the number `{}` of {}: {error}", number.name, character.name);
                    battle.guard.fail_plainly(message, error.help());
                }
                None => {}
            }
        }
    }
}

/// Does the same for one character outside the schedule, and says whether any has changed. Without the
/// component, a number is 0.
pub(crate) fn follow(entity: &mut EntityWorldMut<'_>) -> bool {
    let (character, Numbers(numbers)) = (entity.as_readonly(), entity.world().resource());
    let lag = |number: &Number| {
        let value = (number.of_entity)(number, character).and_then(|value| Fixed::new(value).ok());
        character.get::<Stats>()?.lag(&number.name, value.unwrap_or_default())
    };
    let lags = Vec::from_iter(numbers.iter().filter_map(lag));
    for &(stat, lag) in &lags {
        entity.modify_component(|stats: &mut Stats| stats.grow(stat, lag));
    }
    !lags.is_empty()
}
