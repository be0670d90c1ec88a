//! A character is an entity with these components.
//!
//! Only the engine's systems change them, so that every change is logged and can be replayed. Other
//! code reads them, and asks for changes through a [`Context`](crate::Context).

mod access;
mod belongings;
mod vitals;

use std::sync::Arc;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use skirmish_rules::program::CharacterId;

pub(crate) use access::{Changes, CharacterData, CharacterView, Characters, Handle, Read};
pub use belongings::{Abilities, Inventory, Statuses};
pub(crate) use belongings::{Carried, Known, Status};
pub(crate) use vitals::Gauge;
pub use vitals::{Experience, Health, Mana, Pools, Stats};

use crate::Prompt;
use crate::state::{Battle, Next, Presence, Rulebook, Seat};

/// Who a character is. Despawning its entity takes it out of its battle, as if it had fled.
#[derive(Component, Clone, Debug)]
#[component(immutable, on_remove = leave_battle)]
pub struct Character {
    battle: Entity,
    id: CharacterId,
    name: Arc<str>,
    team: Arc<str>,
}

impl Character {
    /// The entity of its battle.
    pub fn battle(&self) -> Entity {
        self.battle
    }

    /// Its id within that battle.
    pub fn id(&self) -> CharacterId {
        self.id
    }

    /// Its name, which no other character of the battle has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of its team.
    pub fn team(&self) -> &str {
        &self.team
    }
}

/// A character's class.
#[derive(Component, Clone, Debug)]
#[component(immutable)]
pub struct Class(Arc<str>);

impl Class {
    /// Its name in the ruleset.
    pub fn name(&self) -> &str {
        &self.0
    }
}

/// Relates a character to its battle.
#[derive(Component, Debug)]
#[relationship(relationship_target = Combatants)]
pub struct InBattle(Entity);

/// The characters of a battle. They are despawned with it.
#[derive(Component, Debug)]
#[relationship_target(relationship = InBattle, linked_spawn)]
pub struct Combatants(Vec<Entity>);

/// The components of a character who has yet to enter: it has its kit, but no stats or pools worked out.
pub(crate) fn bundle(
    rulebook: &Rulebook,
    battle: Entity,
    id: CharacterId,
    seat: &Seat,
) -> impl Bundle + use<> {
    let (program, names) = (rulebook.scenario.program(), &rulebook.names);
    let (rules, profile) = (&program.rules, &program.script.profiles[seat.profile]);
    let (name, team) = (seat.name(program, id), program.script.teams[seat.team].clone());
    (
        (
            Character { battle, id, name, team },
            InBattle(battle),
            Class(program.class_name(profile.class).clone()),
        ),
        (Health::default(), Mana::default(), Pools::new(names), Stats::new(names), Experience::default()),
        (
            Abilities::new(rules, names, profile),
            Inventory::new(rules, names, profile),
            Statuses::new(rules, names, profile, id),
        ),
    )
}

fn leave_battle(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    let Some(&Character { battle, id, .. }) = world.get::<Character>(entity) else { return };
    let level =
        world.get::<Rulebook>(battle).map_or(0, |rulebook| rulebook.names.program().rules.level_reading());
    let Some(state) = world.get_mut::<Battle>(battle) else { return };
    let roster = &mut state.into_inner().roster;
    if !roster.holds(id, entity) {
        return;
    }
    roster.set_presence(id, Presence::Gone);
    // As in a restored battle, which has nothing of it but its profile.
    let (others, stats) = roster.readings_mut(id).split_at_mut(level + 1);
    others.fill(0.0);
    stats.fill(f64::NAN);
    // The choices on offer may involve the one who left, so they are worked out again.
    if let Some(mut next) = world.get_mut::<Next>(battle).filter(|next| **next == Next::Prompt) {
        *next = Next::Choose;
    }
    if let Some(mut prompt) = world.get_mut::<Prompt>(battle) {
        prompt.clear();
    }
}
