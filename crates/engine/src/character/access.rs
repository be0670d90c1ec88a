//! Reaching any character's components from a system.
//!
//! A formula can read anything about anyone, so a system that evaluates one needs all of these. A
//! character that the host has despawned reads as empty.

use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::entity::Entities;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use skirmish_rules::program::{Id, PoolId};

use super::vitals::BUILT_IN_POOLS;
use super::{
    Abilities, Carried, Experience, Gauge, Health, Inventory, Known, Mana, Pools, Stats, Status, Statuses,
};

/// A character's entity, and the row of its table in which it was spawned and most likely still is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Handle {
    pub(crate) entity: Entity,
    row: u32,
}

impl Handle {
    pub(crate) const PLACEHOLDER: Self = Self { entity: Entity::PLACEHOLDER, row: 0 };

    pub(crate) fn of(entity: &EntityWorldMut<'_>) -> Self {
        Self { entity: entity.id(), row: entity.location().table_row.index_u32() }
    }
}

/// One of the components that every character has and that a battle changes.
pub(crate) trait Part: Sized + 'static {
    fn column<'t, 'w>(table: &'t Table<'w>) -> &'t ContiguousMut<'w, Self>;
    fn column_mut<'t, 'w>(table: &'t mut Table<'w>) -> &'t mut ContiguousMut<'w, Self>;
    fn viewed<'v>(view: &'v CharacterView<'_, '_>, entity: Entity) -> Option<&'v Self>;
}

macro_rules! parts {
    ($($field:ident: $part:ident),*) => {
        /// Every [`Part`].
        pub(crate) type CharacterData = (Entity, $(&'static mut $part),*);

        /// The parts of the characters who have the same set of components.
        pub(crate) struct Table<'w> {
            entities: &'w [Entity],
            $($field: ContiguousMut<'w, $part>),*
        }

        impl<'w> Table<'w> {
            fn all(query: Query<'w, '_, CharacterData>) -> impl Iterator<Item = Self> {
                let tables = query.contiguous_iter_inner().expect("a character's parts are stored in tables");
                tables.map(|(entities, $($field),*)| Self { entities, $($field),* })
            }
        }

        /// Access for users' systems, which leaves them free to query the same components.
        #[derive(SystemParam)]
        pub(crate) struct CharacterView<'w, 's> {
            $($field: Query<'w, 's, &'static $part>),*
        }

        $(impl Part for $part {
            #[inline(always)]
            fn column<'t, 'w>(table: &'t Table<'w>) -> &'t ContiguousMut<'w, Self> {
                &table.$field
            }

            #[inline(always)]
            fn column_mut<'t, 'w>(table: &'t mut Table<'w>) -> &'t mut ContiguousMut<'w, Self> {
                &mut table.$field
            }

            fn viewed<'v>(view: &'v CharacterView<'_, '_>, entity: Entity) -> Option<&'v Self> {
                view.$field.get(entity).ok()
            }
        })*
    };
}

parts! {
    health: Health, mana: Mana, pools: Pools, stats: Stats, experience: Experience,
    abilities: Abilities, inventory: Inventory, statuses: Statuses
}

/// Reading, through either kind of access.
pub(crate) trait Read {
    fn get<T: Part>(&self, who: Handle) -> Option<&T>;

    #[inline(always)]
    fn gauge(&self, who: Handle, pool: PoolId) -> Gauge {
        match pool {
            PoolId::HEALTH => self.get::<Health>(who).map(|health| health.0),
            PoolId::MANA => self.get::<Mana>(who).map(|mana| mana.0),
            _ => self.get::<Pools>(who).map(|pools| pools.gauges[pool.index() - BUILT_IN_POOLS]),
        }
        .unwrap_or_default()
    }

    #[inline]
    fn experience(&self, who: Handle) -> Experience {
        self.get(who).copied().unwrap_or_default()
    }

    #[inline(always)]
    fn abilities(&self, who: Handle) -> &[Known] {
        self.get::<Abilities>(who).map_or(&[], |abilities| &abilities.list)
    }

    #[inline(always)]
    fn items(&self, who: Handle) -> &[Carried] {
        self.get::<Inventory>(who).map_or(&[], |inventory| &inventory.list)
    }

    #[inline(always)]
    fn statuses(&self, who: Handle) -> &[Status] {
        self.get::<Statuses>(who).map_or(&[], |statuses| &statuses.list)
    }
}

impl Read for CharacterView<'_, '_> {
    fn get<T: Part>(&self, who: Handle) -> Option<&T> {
        T::viewed(self, who.entity)
    }
}

/// Access for the engine's own systems. It indexes the tables' columns itself, since `Query::get`
/// costs several times as much and an action makes dozens of look-ups.
pub(crate) struct Characters<'w> {
    /// There are others only where characters differ in their components.
    first: Option<Table<'w>>,
    others: Vec<Table<'w>>,
    entities: &'w Entities,
}

impl<'w> Characters<'w> {
    pub(crate) fn new(query: Query<'w, '_, CharacterData>, entities: &'w Entities) -> Self {
        let mut tables = Table::all(query);
        Self { first: tables.next(), others: tables.collect(), entities }
    }

    /// A character's row, and its table among the others, unless that is the first.
    #[cold]
    fn search(&self, entity: Entity) -> Option<(Option<usize>, usize)> {
        let row = self.entities.get_spawned(entity).ok()?.table_row.index();
        let mut tables = self.first.iter().chain(&self.others);
        Some((tables.position(|table| table.entities.get(row) == Some(&entity))?.checked_sub(1), row))
    }

    #[inline(always)]
    fn is_in_place(&self, who: Handle) -> bool {
        self.first.as_ref().is_some_and(|table| table.entities.get(who.row as usize) == Some(&who.entity))
    }

    #[cold]
    fn search_for<T: Part>(&self, entity: Entity) -> Option<&T> {
        let (other, row) = self.search(entity)?;
        T::column(other.map_or(self.first.as_ref(), |other| self.others.get(other))?).get(row)
    }

    #[inline(always)]
    fn cell<T: Part>(&mut self, who: Handle) -> Option<(&mut ContiguousMut<'w, T>, usize)> {
        let (other, row) =
            if self.is_in_place(who) { (None, who.row as usize) } else { self.search(who.entity)? };
        let table = match other {
            None => self.first.as_mut()?,
            Some(other) => &mut self.others[other],
        };
        Some((T::column_mut(table), row))
    }

    /// A part of a character, which is marked as changed.
    #[inline(always)]
    pub(crate) fn get_mut<T: Part>(&mut self, who: Handle) -> Option<&mut T> {
        let (column, row) = self.cell::<T>(who)?;
        column.changed_ticks_slice_mut()[row] = column.this_run_tick();
        column.bypass_change_detection().get_mut(row)
    }

    /// Marks a part of a character as changed if it has, which is too hard to predict for a branch.
    #[inline(always)]
    pub(crate) fn mark_if<T: Part>(&mut self, who: Handle, changed: bool) {
        if let Some((column, row)) = self.cell::<T>(who) {
            let now = column.this_run_tick();
            let tick = &mut column.changed_ticks_slice_mut()[row];
            *tick = std::hint::select_unpredictable(changed, now, *tick);
        }
    }

    /// A part of a character, for a change that nobody outside the engine can see.
    #[inline(always)]
    pub(crate) fn get_unmarked<T: Part>(&mut self, who: Handle) -> Option<&mut T> {
        let (column, row) = self.cell::<T>(who)?;
        column.bypass_change_detection().get_mut(row)
    }

    #[inline(always)]
    pub(crate) fn gauge_mut(&mut self, who: Handle, pool: PoolId) -> Option<&mut Gauge> {
        Some(match pool {
            PoolId::HEALTH => &mut self.get_mut::<Health>(who)?.0,
            PoolId::MANA => &mut self.get_mut::<Mana>(who)?.0,
            _ => &mut self.get_mut::<Pools>(who)?.gauges[pool.index() - BUILT_IN_POOLS],
        })
    }
}

impl Read for Characters<'_> {
    #[inline(always)]
    fn get<T: Part>(&self, who: Handle) -> Option<&T> {
        match &self.first {
            Some(table) if self.is_in_place(who) => T::column(table).get(who.row as usize),
            _ => self.search_for(who.entity),
        }
    }
}
