//! Who a character is, and which battle it is in.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use skirmish_rules::Program;
use skirmish_rules::program::{CharacterId, ClassId};

/// Stands for one character of one battle, for as long as the battle lasts. Once a summon has left, its id means
/// nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename = "CharacterId")]
pub struct CharacterHandle(pub(crate) u32);

/// Who a character is. Despawning its entity takes it out of its battle, as if it had fled.
#[derive(Component, Clone, Debug)]
#[component(immutable)]
pub struct Character {
    pub(crate) battle: Entity,
    /// The character's place in the roster, which for a summon can change.
    pub(crate) id: CharacterId,
    pub(crate) handle: CharacterHandle,
    pub(crate) name: Arc<str>,
    pub(crate) team: Arc<str>,
}

impl Character {
    /// The entity of its battle.
    pub fn battle(&self) -> Entity {
        self.battle
    }

    /// The character's id within that battle.
    pub fn id(&self) -> CharacterHandle {
        self.handle
    }

    /// The character's name, which no other character of the battle has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of its team.
    pub fn team(&self) -> &str {
        &self.team
    }
}

/// A character's class, which gives it its basic attack, mitigation, growth, triggers and messages.
#[derive(Component, Clone, Debug)]
#[component(immutable)]
pub struct Class {
    pub(crate) id: ClassId,
    name: Arc<str>,
}

impl Class {
    pub(crate) fn new(program: &Program, id: ClassId) -> Self {
        Self { id, name: program.class_name(id).clone() }
    }

    /// The class's name in the ruleset.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// Relates a character to its battle.
#[derive(Component, Debug)]
#[relationship(relationship_target = Combatants)]
pub struct InBattle(pub(crate) Entity);

/// The characters of a battle. They are despawned with it.
#[derive(Component, Debug)]
#[relationship_target(relationship = InBattle, linked_spawn)]
pub struct Combatants(Vec<Entity>);
