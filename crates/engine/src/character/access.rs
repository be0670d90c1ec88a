//! Reaching any character's components from a system.
//!
//! A formula can read anything about anyone, so a system that evaluates one needs all of these. Each
//! component has its own query, so that a look-up pays only for what it reads. A character that the
//! host has despawned reads as empty.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use skirmish_rules::program::{Id, PoolId};

use super::vitals::BUILT_IN_POOLS;
use super::{
    Abilities, Carried, Experience, Gauge, Health, Inventory, Known, Mana, Pools, Stats, Status, Statuses,
};

/// Access for the engine's own systems.
#[derive(SystemParam)]
pub(crate) struct Characters<'w, 's> {
    pub(crate) health: Query<'w, 's, &'static mut Health>,
    mana: Query<'w, 's, &'static mut Mana>,
    pools: Query<'w, 's, &'static mut Pools>,
    pub(crate) stats: Query<'w, 's, &'static mut Stats>,
    pub(crate) experience: Query<'w, 's, &'static mut Experience>,
    pub(crate) abilities: Query<'w, 's, &'static mut Abilities>,
    pub(crate) inventory: Query<'w, 's, &'static mut Inventory>,
    pub(crate) statuses: Query<'w, 's, &'static mut Statuses>,
}

/// Access for users' systems, which leaves them free to query the same components.
#[derive(SystemParam)]
pub(crate) struct CharacterView<'w, 's> {
    health: Query<'w, 's, &'static Health>,
    mana: Query<'w, 's, &'static Mana>,
    pools: Query<'w, 's, &'static Pools>,
    stats: Query<'w, 's, &'static Stats>,
    experience: Query<'w, 's, &'static Experience>,
    abilities: Query<'w, 's, &'static Abilities>,
    inventory: Query<'w, 's, &'static Inventory>,
    statuses: Query<'w, 's, &'static Statuses>,
}

/// Reading, through either kind of access.
pub(crate) trait Read {
    fn gauge(&self, entity: Entity, pool: PoolId) -> Gauge;
    fn stats(&self, entity: Entity) -> Option<&Stats>;
    fn experience(&self, entity: Entity) -> Experience;
    fn abilities(&self, entity: Entity) -> &[Known];
    fn items(&self, entity: Entity) -> &[Carried];
    fn statuses(&self, entity: Entity) -> &[Status];
}

macro_rules! read_through {
    ($($access:ident),*) => {$(
        impl Read for $access<'_, '_> {
            #[inline]
            fn gauge(&self, entity: Entity, pool: PoolId) -> Gauge {
                match pool {
                    PoolId::HEALTH => self.health.get(entity).ok().map(|health| health.0),
                    PoolId::MANA => self.mana.get(entity).ok().map(|mana| mana.0),
                    _ => self.pools.get(entity).ok().map(|pools| pools.gauges[pool.index() - BUILT_IN_POOLS]),
                }
                .unwrap_or_default()
            }

            #[inline]
            fn stats(&self, entity: Entity) -> Option<&Stats> {
                self.stats.get(entity).ok()
            }

            #[inline]
            fn experience(&self, entity: Entity) -> Experience {
                self.experience.get(entity).copied().unwrap_or_default()
            }

            #[inline]
            fn abilities(&self, entity: Entity) -> &[Known] {
                self.abilities.get(entity).map_or(&[], |abilities| &abilities.list)
            }

            #[inline]
            fn items(&self, entity: Entity) -> &[Carried] {
                self.inventory.get(entity).map_or(&[], |inventory| &inventory.list)
            }

            #[inline]
            fn statuses(&self, entity: Entity) -> &[Status] {
                self.statuses.get(entity).map_or(&[], |statuses| &statuses.list)
            }
        }
    )*};
}

read_through!(Characters, CharacterView);

impl Characters<'_, '_> {
    #[inline]
    pub(crate) fn gauge_mut(&mut self, entity: Entity, pool: PoolId) -> Option<&mut Gauge> {
        Some(match pool {
            PoolId::HEALTH => &mut self.health.get_mut(entity).ok()?.into_inner().0,
            PoolId::MANA => &mut self.mana.get_mut(entity).ok()?.into_inner().0,
            _ => &mut self.pools.get_mut(entity).ok()?.into_inner().gauges[pool.index() - BUILT_IN_POOLS],
        })
    }
}
