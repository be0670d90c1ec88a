//! Reaching any character's components from a system.
//!
//! A formula can read anything about anyone, so a system that evaluates one needs all of these. A
//! character that the host has despawned reads as empty.

use std::iter::once;

use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::entity::Entities;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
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
    fn column<'t>(table: &'t Table<'_>) -> &'t [Self];
    fn column_mut<'t>(table: &'t mut Table<'_>) -> &'t mut [Self];
    fn mark(query: &mut Query<'_, '_, CharacterData>, entity: Entity);
    fn viewed<'v>(view: &'v CharacterView<'_, '_>, entity: Entity) -> Option<&'v Self>;
}

macro_rules! parts {
    ($($field:ident: $part:ident),*) => {
        /// Every [`Part`].
        #[derive(QueryData)]
        #[query_data(mutable, contiguous(mutable))]
        pub(crate) struct CharacterData {
            entity: Entity,
            $(pub(crate) $field: &'static mut $part),*
        }

        /// The parts of the characters who have the same set of components.
        #[derive(Default)]
        pub(crate) struct Table<'w> {
            entities: &'w [Entity],
            $($field: &'w mut [$part]),*
        }

        /// Every [`Part`] of one character.
        pub(crate) struct PartsMut<'t> {
            $(pub(crate) $field: &'t mut $part),*
        }

        impl Changes {
            #[cold]
            fn note_all(&mut self, entity: Entity) {
                $(self.note::<$part>(entity);)*
            }
        }

        impl<'w> Table<'w> {
            #[inline(always)]
            fn row_mut(&mut self, row: usize) -> PartsMut<'_> {
                PartsMut { $($field: &mut self.$field[row]),* }
            }

            fn all(query: Query<'w, '_, CharacterData>) -> impl Iterator<Item = Self> {
                let tables = query.contiguous_iter_inner().expect("a character's parts are stored in tables");
                tables.map(|table| Self {
                    entities: table.entity,
                    $($field: ContiguousMut::bypass_change_detection_split(table.$field).0),*
                })
            }
        }

        /// Access for users' systems, which leaves them free to query the same components.
        #[derive(SystemParam)]
        pub(crate) struct CharacterView<'w, 's> {
            $($field: Query<'w, 's, &'static $part>),*
        }

        $(impl Part for $part {
            #[inline(always)]
            fn column<'t>(table: &'t Table<'_>) -> &'t [Self] {
                table.$field
            }

            #[inline(always)]
            fn column_mut<'t>(table: &'t mut Table<'_>) -> &'t mut [Self] {
                table.$field
            }

            fn mark(query: &mut Query<'_, '_, CharacterData>, entity: Entity) {
                if let Ok(mut parts) = query.get_mut(entity) {
                    parts.$field.set_changed();
                }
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

/// The parts that a system has changed, for Bevy's change detection. It exists only where somebody
/// may be looking.
#[derive(Default)]
pub(crate) struct Changes(Vec<(Entity, fn(&mut Query<'_, '_, CharacterData>, Entity))>);

impl Changes {
    pub(crate) fn mark(&mut self, query: &mut Query<'_, '_, CharacterData>) {
        self.0.drain(..).for_each(|(entity, mark)| mark(query, entity));
    }

    #[cold]
    fn note<T: Part>(&mut self, entity: Entity) {
        self.0.push((entity, T::mark));
    }
}

/// Access for the engine's own systems. It indexes the tables' columns itself, since `Query::get`
/// costs several times as much and an action makes dozens of look-ups.
pub(crate) struct Characters<'w> {
    /// There are others only where characters differ in their components.
    first: Table<'w>,
    others: Vec<Table<'w>>,
    entities: &'w Entities,
    changes: Option<&'w mut Changes>,
}

impl<'w> Characters<'w> {
    #[inline(always)]
    pub(crate) fn new(
        query: Query<'w, '_, CharacterData>,
        entities: &'w Entities,
        changes: Option<&'w mut Changes>,
    ) -> Self {
        let mut characters = Self { first: Table::default(), others: Vec::new(), entities, changes };
        characters.add_tables(query);
        characters
    }

    #[inline(never)]
    fn add_tables(&mut self, query: Query<'w, '_, CharacterData>) {
        for table in Table::all(query) {
            if self.first.entities.is_empty() {
                self.first = table;
            } else {
                self.others.push(table);
            }
        }
    }

    #[inline(always)]
    fn is_in_place(&self, who: Handle) -> bool {
        self.first.entities.get(who.row as usize) == Some(&who.entity)
    }

    /// Where a character is that has been moved: among which of the other tables, unless in the first, and in which row.
    #[cold]
    fn search(&self, entity: Entity) -> Option<(Option<usize>, usize)> {
        let row = self.entities.get_spawned(entity).ok()?.table_row.index();
        let table = once(&self.first)
            .chain(&self.others)
            .position(|table| table.entities.get(row) == Some(&entity))?;
        Some((table.checked_sub(1), row))
    }

    /// A character's table and row.
    #[inline(always)]
    fn find(&self, who: Handle) -> Option<(&Table<'w>, usize)> {
        if self.is_in_place(who) {
            return Some((&self.first, who.row as usize));
        }
        self.search(who.entity)
            .map(|(other, row)| (other.map_or(&self.first, |other| &self.others[other]), row))
    }

    #[inline(always)]
    fn find_mut(&mut self, who: Handle) -> Option<(&mut Table<'w>, usize)> {
        if self.is_in_place(who) {
            return Some((&mut self.first, who.row as usize));
        }
        self.search(who.entity)
            .map(|(other, row)| (other.map_or(&mut self.first, |other| &mut self.others[other]), row))
    }

    /// A part of a character, if it has not moved and nobody has to be told of a change to it.
    #[inline(always)]
    pub(crate) fn at_hand<T: Part>(&mut self, who: Handle) -> Option<&mut T> {
        let is_at_hand = self.changes.is_none() && self.is_in_place(who);
        T::column_mut(&mut self.first).get_mut(who.row as usize).filter(|_| is_at_hand)
    }

    /// All parts of a character, which are marked as changed.
    #[inline(always)]
    pub(crate) fn parts_mut(&mut self, who: Handle) -> Option<PartsMut<'_>> {
        if let Some(changes) = &mut self.changes {
            changes.note_all(who.entity);
        }
        self.find_mut(who).map(|(table, row)| table.row_mut(row))
    }

    /// Reads the health of whoever is `rows` after a character, for the sake of the cache.
    #[inline(always)]
    pub(crate) fn touch_health(&self, who: Handle, rows: usize) -> u64 {
        let row = who.row as usize + rows;
        let found = self.first.entities.get(row).zip(self.first.health.get(row));
        found.map_or(0, |(entity, health)| entity.to_bits() ^ health.0.current.millionths() as u64)
    }

    /// A part of a character, which is marked as changed.
    #[inline(always)]
    pub(crate) fn get_mut<T: Part>(&mut self, who: Handle) -> Option<&mut T> {
        self.get_marked_if(who, |_| true)
    }

    /// A part of a character, which is marked as changed if the change `shows` outside the engine.
    #[inline(always)]
    pub(crate) fn get_marked_if<T: Part>(
        &mut self,
        who: Handle,
        shows: impl FnOnce(&T) -> bool,
    ) -> Option<&mut T> {
        if self.changes.is_some() {
            std::hint::cold_path();
            if self.get(who).is_some_and(shows)
                && let Some(changes) = &mut self.changes
            {
                changes.note::<T>(who.entity);
            }
        }
        self.get_unmarked(who)
    }

    /// A part of a character, for a change that may not show outside the engine.
    #[inline(always)]
    pub(crate) fn get_unmarked<T: Part>(&mut self, who: Handle) -> Option<&mut T> {
        self.find_mut(who).map(|(table, row)| &mut T::column_mut(table)[row])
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
        self.find(who).map(|(table, row)| &T::column(table)[row])
    }
}
