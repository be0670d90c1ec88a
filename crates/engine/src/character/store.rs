//! The ways to find a character's components, and the readings that rules take of them.

use std::any::TypeId;
use std::cell::Cell;

use bevy_ecs::prelude::*;
use skirmish_rules::program::{BattleMap, CharacterId, Id, PoolId, PoolSet, Square};

use super::abilities::{Abilities, Known};
use super::experience::Experience;
use super::identity::Class;
use super::inventory::{Carried, Inventory};
use super::parts::{Columns, Part, Queries, ReadQueries, Store, StoreMut};
use super::pools::{Health, Mana, Pool, Pools};
use super::position::Position;
use super::statuses::{ActiveStatus, Statuses};

/// A character who is gone reads as empty.
pub(crate) trait Read: Store {
    #[inline(always)]
    fn pool(&self, who: CharacterId, pool: PoolId) -> Pool {
        let found = match pool {
            PoolId::HEALTH => self.get::<Health>(who).map(|health| &health.0),
            PoolId::MANA => self.get::<Mana>(who).map(|mana| &mana.0),
            _ => self.get::<Pools>(who).and_then(|pools| pools.pool(pool)),
        };
        found.copied().unwrap_or_default()
    }

    fn experience(&self, who: CharacterId) -> Experience {
        self.get(who).copied().unwrap_or_default()
    }

    /// Where a character is. A host may have copied its position from another map.
    fn square(&self, map: &BattleMap, who: CharacterId) -> Option<Square> {
        self.get::<Position>(who)?.0.filter(|square| map.is_open(*square))
    }

    fn abilities(&self, who: CharacterId) -> &[Known] {
        self.get::<Abilities>(who).map_or(&[], |abilities| &abilities.list)
    }

    fn items(&self, who: CharacterId) -> &[Carried] {
        self.get::<Inventory>(who).map_or(&[], |inventory| &inventory.list)
    }

    fn statuses(&self, who: CharacterId) -> &[ActiveStatus] {
        self.get::<Statuses>(who).map_or(&[], |statuses| &statuses.list)
    }
}

impl<S: Store> Read for S {}

pub(crate) trait Write: StoreMut {
    #[inline(always)]
    fn pool_mut(&mut self, who: CharacterId, pool: PoolId) -> Option<&mut Pool> {
        match pool {
            PoolId::HEALTH => self.get_mut::<Health>(who).map(|health| &mut health.0),
            PoolId::MANA => self.get_mut::<Mana>(who).map(|mana| &mut mana.0),
            _ => self.get_mut::<Pools>(who)?.pool_mut(pool),
        }
    }
}

impl<S: StoreMut> Write for S {}

impl Store for Columns<'_> {
    fn get<T: Part>(&self, who: CharacterId) -> Option<&T> {
        T::column(self).get(who.index())
    }

    fn class(&self, who: CharacterId) -> Option<&Class> {
        self.classes.get(who.index())
    }

    fn entity(&self, who: CharacterId) -> Option<Entity> {
        self.entities.get(who.index()).copied()
    }
}

impl StoreMut for Columns<'_> {
    fn get_mut<T: Part>(&mut self, who: CharacterId) -> Option<&mut T> {
        T::column_mut(self).get_mut(who.index())
    }
}

/// Columns that note each pool that is read or changed, so that exact odds know what a turn depends on.
pub(crate) struct Watched<'a>(pub(crate) Columns<'a>, pub(crate) &'a Cell<PoolSet>);

/// Adds the pool that a component holds, if it holds one, to those that have been touched.
fn note_pool<T: Part>(touched: &Cell<PoolSet>, who: CharacterId) {
    let pools = [TypeId::of::<Health>(), TypeId::of::<Mana>(), TypeId::of::<Pools>()];
    if let Some(pool) = pools.iter().position(|part| *part == TypeId::of::<T>()) {
        touched.update(|touched| touched.with(who, PoolId::new(pool)));
    }
}

impl Store for Watched<'_> {
    fn get<T: Part>(&self, who: CharacterId) -> Option<&T> {
        note_pool::<T>(self.1, who);
        self.0.get(who)
    }

    fn class(&self, who: CharacterId) -> Option<&Class> {
        self.0.class(who)
    }

    fn entity(&self, who: CharacterId) -> Option<Entity> {
        self.0.entity(who)
    }
}

impl StoreMut for Watched<'_> {
    fn get_mut<T: Part>(&mut self, who: CharacterId) -> Option<&mut T> {
        note_pool::<T>(self.1, who);
        self.0.get_mut(who)
    }
}

/// A battle's characters among any others: their entities by id, and queries to look those up in.
pub(crate) struct ByEntity<'a, Q> {
    pub(crate) entities: &'a [Option<Entity>],
    pub(crate) queries: Q,
}

impl Store for ByEntity<'_, &mut Queries<'_, '_>> {
    fn get<T: Part>(&self, who: CharacterId) -> Option<&T> {
        T::get(self.queries, self.entity(who)?)
    }

    fn class(&self, who: CharacterId) -> Option<&Class> {
        self.queries.class.get(self.entity(who)?).ok()
    }

    fn entity(&self, who: CharacterId) -> Option<Entity> {
        *self.entities.get(who.index())?
    }
}

impl StoreMut for ByEntity<'_, &mut Queries<'_, '_>> {
    fn get_mut<T: Part>(&mut self, who: CharacterId) -> Option<&mut T> {
        let entity = self.entity(who)?;
        T::get_mut(self.queries, entity)
    }
}

/// Any battle's characters, for reading. A program's own systems and a host's views are compiled against this one type.
#[derive(Clone, Copy)]
pub(crate) enum AnyStore<'a> {
    /// With the pools that have been touched, if those are watched.
    Columns(&'a Columns<'a>, Option<&'a Cell<PoolSet>>),
    /// With the entity of each character.
    Queries(&'a ReadQueries<'a, 'a>, &'a [Option<Entity>]),
    World(&'a World, &'a [Option<Entity>]),
}

impl Store for AnyStore<'_> {
    fn get<T: Part>(&self, who: CharacterId) -> Option<&T> {
        match *self {
            Self::Columns(columns, touched) => {
                if let Some(touched) = touched {
                    note_pool::<T>(touched, who);
                }
                columns.get(who)
            }
            Self::Queries(queries, _) => T::read(queries, self.entity(who)?),
            Self::World(world, _) => world.get(self.entity(who)?),
        }
    }

    fn class(&self, who: CharacterId) -> Option<&Class> {
        match *self {
            Self::Columns(columns, _) => columns.class(who),
            Self::Queries(queries, _) => queries.class.get(self.entity(who)?).ok(),
            Self::World(world, _) => world.get(self.entity(who)?),
        }
    }

    fn entity(&self, who: CharacterId) -> Option<Entity> {
        match *self {
            Self::Columns(columns, _) => columns.entity(who),
            Self::Queries(_, entities) | Self::World(_, entities) => *entities.get(who.index())?,
        }
    }
}

/// A store of the fused schedule.
pub(crate) trait Fused: StoreMut {
    fn lend(&self) -> AnyStore<'_>;
    /// How many characters have been spawned.
    fn spawned(&self) -> usize;
}

impl Fused for Columns<'_> {
    fn lend(&self) -> AnyStore<'_> {
        AnyStore::Columns(self, None)
    }

    fn spawned(&self) -> usize {
        self.entities.len()
    }
}

impl Fused for Watched<'_> {
    fn lend(&self) -> AnyStore<'_> {
        AnyStore::Columns(&self.0, Some(self.1))
    }

    fn spawned(&self) -> usize {
        self.0.spawned()
    }
}
