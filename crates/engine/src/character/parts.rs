//! The one list of the components that every character has and that a battle changes.
//!
//! Both ways of reaching them, copying, the key of a state and watching a host's changes follow from it.

use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use serde::{Deserialize, Serialize};
use skirmish_formula::Fixed;
use skirmish_rules::Scenario;
use skirmish_rules::program::{CharacterId, Id, ProfileId, Program, Square};

use super::abilities::{Abilities, Copies, Known};
use super::experience::Experience;
use super::identity::{Character, Class};
use super::inventory::{Carried, Inventory};
use super::pools::{Health, Mana, Pool, Pools};
use super::position::Position;
use super::stats::{Numbers, Stats};
use super::statuses::{ActiveStatus, Statuses};
use crate::copy::CopyFrom;

/// A component of the list below.
pub(crate) trait Part: Component<Mutability = Mutable> + Sized {
    fn column<'c>(columns: &'c Columns<'_>) -> &'c [Self];
    fn column_mut<'c>(columns: &'c mut Columns<'_>) -> &'c mut [Self];
    fn read<'q>(queries: &'q ReadQueries<'_, '_>, entity: Entity) -> Option<&'q Self>;
    fn get<'q>(queries: &'q Queries<'_, '_>, entity: Entity) -> Option<&'q Self>;
    fn get_mut<'q>(queries: &'q mut Queries<'_, '_>, entity: Entity) -> Option<&'q mut Self>;
}

/// Finds the components of one battle's characters. One who is gone has none.
pub(crate) trait Store {
    fn get<T: Part>(&self, who: CharacterId) -> Option<&T>;
    fn class(&self, who: CharacterId) -> Option<&Class>;
    fn entity(&self, who: CharacterId) -> Option<Entity>;
}

pub(crate) trait StoreMut: Store {
    fn get_mut<T: Part>(&mut self, who: CharacterId) -> Option<&mut T>;
}

macro_rules! parts {
    ($($field:ident: $part:ident . $member:tt as $state:ty,)*) => {
        /// The characters of a `World`'s one battle, in the order of their ids.
        #[derive(Default)]
        pub(crate) struct Columns<'w> {
            pub(super) entities: &'w [Entity],
            pub(super) classes: &'w [Class],
            $($field: &'w mut [$part]),*
        }

        #[derive(QueryData)]
        #[query_data(mutable, contiguous(mutable))]
        pub(crate) struct ColumnData {
            entity: Entity,
            class: &'static Class,
            $($field: &'static mut $part),*
        }

        impl<'w> Columns<'w> {
            pub(crate) fn reborrow(&mut self) -> Columns<'_> {
                Columns { entities: self.entities, classes: self.classes, $($field: self.$field),* }
            }

            /// The characters must share a table, as they do in a fused arena.
            pub(crate) fn of(query: Query<'w, '_, ColumnData>) -> Self {
                let table = query.contiguous_iter_inner().into_iter().flatten().next();
                table.map_or_else(Self::default, |table| Self {
                    entities: table.entity,
                    classes: table.class,
                    $($field: ContiguousMut::bypass_change_detection_split(table.$field).0),*
                })
            }
        }

        /// Any characters of any `World`, with change detection.
        #[derive(SystemParam)]
        pub(crate) struct Queries<'w, 's> {
            pub(super) class: Query<'w, 's, &'static Class>,
            $($field: Query<'w, 's, &'static mut $part>),*
        }

        /// Reads every component of a character for a program's own systems, and leaves those systems free to query the components too.
        #[derive(SystemParam)]
        pub(crate) struct ReadQueries<'w, 's> {
            pub(super) class: Query<'w, 's, &'static Class>,
            $($field: Query<'w, 's, &'static $part>),*
        }

        /// The state of one character.
        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        pub(crate) struct Copied {
            $($field: $state),*
        }

        impl Copied {
            /// What a copy of this character would be written as.
            pub(crate) fn lend(characters: &impl Store, who: CharacterId) -> Option<impl Serialize> {
                Some(($(&characters.get::<$part>(who)?.$member),*))
            }

            pub(crate) fn take(&mut self, characters: &impl Store, who: CharacterId) {
                $(if let Some(part) = characters.get::<$part>(who) {
                    self.$field.copy_from(&part.$member);
                })*
            }

            pub(crate) fn put(&self, characters: &mut impl StoreMut, who: CharacterId) {
                $(if let Some(part) = characters.get_mut::<$part>(who) {
                    part.$member.copy_from(&self.$field);
                })*
            }
        }

        /// All of them, for reading.
        pub(crate) type Parts<'a> = (&'a Class, $(&'a $part),*);
        /// Whoever has all that a fighter needs.
        pub(crate) type Whole = (With<Character>, With<Class>, $(With<$part>),*);
        pub(crate) type AnyChanged = Or<(Changed<Class>, $(Changed<$part>),*)>;

        $(impl Part for $part {
            fn column<'c>(columns: &'c Columns<'_>) -> &'c [Self] {
                columns.$field
            }

            fn column_mut<'c>(columns: &'c mut Columns<'_>) -> &'c mut [Self] {
                columns.$field
            }

            fn read<'q>(queries: &'q ReadQueries<'_, '_>, entity: Entity) -> Option<&'q Self> {
                queries.$field.get(entity).ok()
            }

            fn get<'q>(queries: &'q Queries<'_, '_>, entity: Entity) -> Option<&'q Self> {
                queries.$field.get(entity).ok()
            }

            fn get_mut<'q>(queries: &'q mut Queries<'_, '_>, entity: Entity) -> Option<&'q mut Self> {
                queries.$field.get_mut(entity).ok().map(Mut::into_inner)
            }
        })*
    };
}

// Each with the field that holds its state. Any other field is the scenario, for looking up names.
parts! {
    health: Health.0 as Pool,
    mana: Mana.0 as Pool,
    pools: Pools.list as Vec<Pool>,
    stats: Stats.numbers as Numbers,
    experience: Experience.0 as (u32, Fixed),
    abilities: Abilities.list as Vec<Known>,
    inventory: Inventory.list as Vec<Carried>,
    statuses: Statuses.list as Vec<ActiveStatus>,
    position: Position.0 as Option<Square>,
}

impl Copied {
    pub(crate) fn pools(&self) -> impl Iterator<Item = Pool> {
        [self.health, self.mana].into_iter().chain(self.pools.iter().copied())
    }

    pub(crate) fn pools_mut(&mut self) -> impl Iterator<Item = &mut Pool> {
        [&mut self.health, &mut self.mana].into_iter().chain(&mut self.pools)
    }

    pub(crate) fn abilities_mut(&mut self) -> &mut [Known] {
        &mut self.abilities
    }
}

/// The components of a character who has yet to enter: it has its belongings, but no level, stats or pools.
pub(crate) fn fresh(
    program: &Program,
    names: &Scenario,
    id: CharacterId,
    of: ProfileId,
) -> impl Bundle + use<> {
    let (rules, profile) = (&program.rules, &program.script.profiles[of]);
    let mut abilities = Abilities::new(names, Vec::new());
    profile.abilities.iter().for_each(|ability| abilities.learn(rules, *ability));
    profile.deck.iter().for_each(|&(card, copies)| *abilities.cards_mut(card) = Copies::unplayed(copies));
    // All stats are worked out as it enters, so it makes no difference which these put out of date.
    let (mut inventory, mut statuses) = (Inventory::new(names, Vec::new()), Statuses::new(names, Vec::new()));
    for start in &profile.items {
        _ = inventory.add(rules, Carried { item: start.item, count: start.count, equipped: start.equipped });
    }
    for start in &profile.statuses {
        _ = statuses
            .add(rules, ActiveStatus::new(start.status, id, start.turns, start.stacks, &start.params));
    }
    (
        Class::new(program, profile.class),
        (Health::default(), Mana::default(), Pools::new(names), Stats::new(names, of), Experience::default()),
        (abilities, inventory, statuses, Position::default()),
    )
}

/// Whether a character's components belong to this scenario and to a battle of so many. A host may have
/// copied them from another.
pub(crate) fn fits(entity: EntityRef<'_>, names: &Scenario, characters: usize) -> bool {
    let program = names.program();
    let parts = entity.get_components::<(&Class, &Pools, &Stats, &Abilities, &Inventory, &Statuses)>();
    parts.is_ok_and(|(class, pools, stats, abilities, inventory, statuses)| {
        let all_names = [&pools.names, &stats.names, &abilities.names, &inventory.names, &statuses.names];
        all_names.iter().all(|other| std::ptr::eq(other.program(), program))
            && program.class(class.name()) == Some(class.id)
            && statuses.list.iter().all(|active| active.source.index() < characters)
    })
}

/// Has a character look names up in a scenario that has all those of its present one, and more.
pub(crate) fn rename(entity: &mut EntityWorldMut<'_>, names: &Scenario) {
    let parts = entity
        .get_components_mut::<(&mut Pools, &mut Stats, &mut Abilities, &mut Inventory, &mut Statuses)>();
    let Ok((mut pools, mut stats, mut abilities, mut inventory, mut statuses)) = parts else { return };
    pools.bypass_change_detection().names = names.clone();
    stats.bypass_change_detection().names = names.clone();
    abilities.bypass_change_detection().names = names.clone();
    inventory.bypass_change_detection().names = names.clone();
    statuses.bypass_change_detection().names = names.clone();
}
