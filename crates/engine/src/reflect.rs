//! `Reflect` for the public components, and the fields that an inspector edits.
//!
//! An inspector writes straight into a field, past any setter. So the components that the rules read are opaque, and
//! [`CharacterFields`] has their values as plain fields. An edit there is brought within bounds, and then made.

use bevy_ecs::prelude::*;
use bevy_ecs::reflect::ReflectComponent;
use bevy_reflect::{Reflect, TypeRegistry, impl_reflect_opaque};
use skirmish_formula::Fixed;
use skirmish_rules::program::{Id, MAX_LEVEL, PoolId, Program, Square};

use crate::character::{AnyChanged, AnyStore, Carried, Parts, Read, Whole, fits};
use crate::state::{BattleState, Members, Rulebook};

macro_rules! reflect {
    ($($component:ident),*) => {
        $(
            use crate::$component;
            impl_reflect_opaque!((in skirmish) $component(Clone, Debug, Component));
        )*

        /// Adds the public components of characters and battles to a registry.
        pub fn register_types(registry: &mut TypeRegistry) {
            $(registry.register::<$component>();)*
            registry.register::<CharacterFields>();
        }
    };
}

reflect!(
    Character, Class, Health, Mana, Pools, Stats, Experience, Abilities, Inventory, Statuses, Position,
    Prompt
);

/// A character's state as plain fields, for an inspector to show and edit. The plugin keeps it on every character.
///
/// An edit takes effect at the next update, within the bounds of what it changes. Names, a pool's `max` and the lengths
/// of the lists are only shown.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Debug)]
#[type_path = "skirmish"]
#[non_exhaustive]
pub struct CharacterFields {
    /// The character's name.
    pub name: String,
    /// The character's class.
    pub class: String,
    /// The character's level. Changing it adds no growth.
    pub level: u32,
    /// The experience that counts towards the next level.
    pub xp: f64,
    /// Health, mana and then the ruleset's own pools.
    pub pools: Vec<PoolField>,
    /// The stats that are stored. A change is added to the stat's base, before modifiers.
    pub stats: Vec<NumberField>,
    /// The turns until each ability is ready.
    pub cooldowns: Vec<CountField>,
    /// How many it has of each item. At 0 the item is gone.
    pub items: Vec<CountField>,
    /// The stacks of each status. At 0 the status is gone.
    pub statuses: Vec<CountField>,
    /// The character's square. It can be moved to any that is open and free.
    pub position: Option<[u32; 2]>,
}

/// A pool among the [`CharacterFields`].
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[type_path = "skirmish"]
#[non_exhaustive]
pub struct PoolField {
    /// The pool's name.
    pub name: String,
    /// What the pool holds.
    pub current: f64,
    /// The most that it can hold, which follows its stat.
    pub max: f64,
}

/// A number among the [`CharacterFields`].
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[type_path = "skirmish"]
#[non_exhaustive]
pub struct NumberField {
    /// The number's name.
    pub name: String,
    /// The number's value.
    pub value: f64,
}

/// A whole number among the [`CharacterFields`].
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[type_path = "skirmish"]
#[non_exhaustive]
pub struct CountField {
    /// The name of what it counts.
    pub name: String,
    /// The count.
    pub count: u32,
}

/// The fields as they were last shown, from which an edit differs.
#[derive(Component)]
pub struct Shown(CharacterFields);

/// The rules of a character's battle, if its components belong to that.
fn rules_of(world: &World, character: Entity) -> Option<skirmish_rules::Scenario> {
    let battle = world.get::<Character>(character)?.battle;
    let (Rulebook { names, .. }, Members(members)) = (world.get(battle)?, world.get(battle)?);
    fits(world.entity(character), names, members.len()).then(|| names.clone())
}

fn fields_of(world: &World, entity: Entity) -> Option<CharacterFields> {
    let (scenario, entity) = (rules_of(world, entity)?, world.entity(entity));
    let (class, health, mana, pools, stats, experience, abilities, inventory, statuses, position) =
        entity.get_components::<Parts>().ok()?;
    let rules = &scenario.program().rules;
    let pools = rules.pools.iter().zip([&health.0, &mana.0].into_iter().chain(pools.list()));
    let stat = |stat: skirmish_rules::program::StatId| {
        Some(NumberField { name: rules.stats[stat].to_string(), value: stats.stored(stat.index())? })
    };
    let count = |(name, count): (&str, u32)| CountField { name: name.into(), count };
    Some(CharacterFields {
        name: entity.get::<Character>()?.name().into(),
        class: class.name().into(),
        level: experience.level(),
        xp: experience.xp(),
        pools: pools
            .map(|(rules, pool)| PoolField {
                name: rules.name.to_string(),
                current: pool.current().get(),
                max: pool.max().get(),
            })
            .collect(),
        stats: rules.stats.ids().filter_map(stat).collect(),
        cooldowns: abilities
            .list()
            .iter()
            .map(|known| count((rules.label(known.ability), known.ready_in)))
            .collect(),
        items: inventory.iter().map(count).collect(),
        statuses: statuses.iter().map(count).collect(),
        position: position.get(),
    })
}

/// Brings the fields of the characters that have changed up to date.
pub fn show_fields(
    world: &mut World,
    changed: &mut QueryState<Entity, (Whole, Or<(AnyChanged, Changed<CharacterFields>, Added<Character>)>)>,
) {
    for entity in Vec::from_iter(changed.iter(world)) {
        let Some(fields) = fields_of(world, entity) else { continue };
        let mut entity = world.entity_mut(entity);
        if entity.get() != Some(&fields) {
            entity.insert(fields.clone());
        }
        entity.insert(Shown(fields));
    }
}

/// Makes the edits that an inspector has made to the fields.
pub fn apply_edits(
    world: &mut World,
    edited: &mut QueryState<(Entity, &CharacterFields, &Shown), (Whole, Changed<CharacterFields>)>,
) {
    let edits = edited.iter(world).filter(|(_, fields, Shown(shown))| *fields != shown);
    for (entity, fields, shown) in
        Vec::from_iter(edits.map(|(entity, fields, Shown(shown))| (entity, fields.clone(), shown.clone())))
    {
        let Some(scenario) = rules_of(world, entity) else { continue };
        let square = fields.position.filter(|_| fields.position != shown.position);
        let square = square.and_then(|square| free_square(world, entity, scenario.program(), square));
        let mut entity = world.entity_mut(entity);
        edit_numbers(&mut entity, scenario.program(), &fields, &shown);
        edit_counts(&mut entity, scenario.program(), &fields, &shown);
        if square.is_some() && shown.position.is_some() {
            entity.insert(Position(square));
        }
    }
}

fn free_square(world: &World, character: Entity, program: &Program, xy: [u32; 2]) -> Option<Square> {
    let battle = world.get::<Character>(character)?.battle;
    let (BattleState { flow, roster, .. }, Members(members)) = (world.get(battle)?, world.get(battle)?);
    let (map, characters) = (flow.map(program)?, AnyStore::World(world, members));
    let is_free = |square: &Square| roster.standing().all(|who| characters.square(map, who) != Some(*square));
    map.square(xy.map(u32::cast_signed)).filter(|square| map.is_open(*square) && is_free(square))
}

/// A number as it can be stored. NaN has no such value.
fn within_bounds(number: f64) -> Option<Fixed> {
    Fixed::new(number.clamp(-Fixed::MAX.get(), Fixed::MAX.get())).ok()
}

fn edit_numbers(
    entity: &mut EntityWorldMut<'_>,
    program: &Program,
    fields: &CharacterFields,
    shown: &CharacterFields,
) {
    if (fields.level, fields.xp) != (shown.level, shown.xp) {
        let xp = within_bounds(fields.xp.max(0.0)).unwrap_or_default();
        entity.insert(Experience::new(fields.level.clamp(1, MAX_LEVEL), xp));
    }
    for ((pool, before), id) in fields.pools.iter().zip(&shown.pools).zip(program.rules.pools.ids()) {
        let Some(wanted) = within_bounds(pool.current).filter(|_| pool.current != before.current) else {
            continue;
        };
        let set = |pool: &mut crate::character::Pool| _ = pool.shift(wanted - pool.current());
        match id {
            PoolId::HEALTH => entity.modify_component(|Health(pool)| set(pool)),
            PoolId::MANA => entity.modify_component(|Mana(pool)| set(pool)),
            _ => entity.modify_component(|pools: &mut Pools| pools.pool_mut(id).map(set)).flatten(),
        };
    }
    for (stat, before) in
        fields.stats.iter().zip(&shown.stats).filter(|(stat, before)| stat.value != before.value)
    {
        if let Some((id, gain)) = program.stat(&before.name).zip(within_bounds(stat.value - before.value)) {
            entity.modify_component(|stats: &mut Stats| {
                let grown = within_bounds(stats.grown(id).get() + gain.get()).unwrap_or_default();
                stats.grow(id, grown - stats.grown(id));
            });
        }
    }
}

/// The places and the new counts of the entries that have been edited, the last first, so that removing one moves no other.
fn edited<'a>(
    fields: &'a [CountField],
    shown: &'a [CountField],
) -> impl Iterator<Item = (usize, &'a str, u32)> {
    let pairs = fields.iter().zip(shown).enumerate().rev();
    pairs
        .filter(|(_, (field, before))| field.count != before.count)
        .map(|(place, (field, before))| (place, &*before.name, field.count))
}

fn edit_counts(
    entity: &mut EntityWorldMut<'_>,
    program: &Program,
    fields: &CharacterFields,
    shown: &CharacterFields,
) {
    let rules = &program.rules;
    for (place, name, count) in edited(&fields.cooldowns, &shown.cooldowns) {
        entity.modify_component(|abilities: &mut Abilities| {
            if let Some(known) =
                abilities.entries().get_mut(place).filter(|it| **rules.label(it.ability) == *name)
            {
                // Only a ruleset with cooldowns counts them down.
                known.ready_in = if program.uses.cooldowns { count } else { 0 };
            }
        });
    }
    for (place, name, count) in edited(&fields.items, &shown.items) {
        entity.modify_component(|inventory: &mut Inventory| {
            if inventory.list().get(place).is_some_and(|Carried { item, .. }| **rules.label(*item) == *name) {
                inventory.set_count(place, count);
            }
        });
    }
    for (place, name, count) in edited(&fields.statuses, &shown.statuses) {
        entity.modify_component(|statuses: &mut Statuses| {
            if let Some(active) =
                statuses.list().get(place).filter(|it| **rules.label(it.status.into()) == *name)
            {
                // The review of a changed character works out all its stats.
                _ = statuses.set_stacks(rules, place, count.min(rules.features[active.status].max_stacks));
            }
        });
    }
}
