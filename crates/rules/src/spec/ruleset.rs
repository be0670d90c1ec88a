//! A ruleset, once everything that it extends is merged into it.

use serde::Deserialize;

use super::{
    Area, Effects, Formula, Map, Modifier, Name, NameOr, Range, Raw, Selector, Spanned, Table, Tactic,
    Terrain, Trigger,
};
use crate::choices::{Recipient, Reset, Turn};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Ruleset {
    // The loader has dealt with these three; they are here to be suggested for a misspelt field.
    #[serde(rename = "version")]
    _version: Option<u64>,
    #[serde(rename = "extends")]
    _extends: Option<String>,
    #[serde(rename = "import")]
    _import: Vec<Import>,
    pub(crate) tags: Vec<Name>,
    pub(crate) constants: Map<Formula>,
    pub(crate) formulas: Map<Formula>,
    pub(crate) tables: Map<Table>,
    pub(crate) stats: Map<Formula>,
    pub(crate) pools: Map<Pool>,
    pub(crate) growth: Map<Formula>,
    pub(crate) experience: Experience,
    pub(crate) attack: Effects,
    pub(crate) basic_attack: BasicAttack,
    pub(crate) mitigation: Option<Formula>,
    pub(crate) turn: Turn,
    pub(crate) turn_order: TurnOrder,
    pub(crate) movement: Option<Formula>,
    pub(crate) allies_pass: bool,
    pub(crate) terrain: Map<Terrain>,
    pub(crate) defeated_can_act: bool,
    pub(crate) triggers: Vec<Spanned<Trigger>>,
    pub(crate) tactics: Vec<Spanned<Tactic>>,
    pub(crate) classes: Map<Class>,
    pub(crate) abilities: Map<Ability>,
    pub(crate) statuses: Map<Status>,
    pub(crate) items: Map<Item>,
    pub(crate) messages: Map<Name>,
}

impl Ruleset {
    /// Every trigger, wherever it is written.
    pub(crate) fn all_triggers(&self) -> impl Iterator<Item = &Spanned<Trigger>> {
        let of_classes = self.classes.iter().map(|(_, class)| &class.triggers);
        let of_abilities = self.abilities.iter().map(|(_, ability)| &ability.triggers);
        let of_items = self.items.iter().map(|(_, item)| &item.triggers);
        let of_statuses = self.statuses.iter().map(|(_, status)| &status.triggers);
        of_classes.chain(of_abilities).chain(of_items).chain(of_statuses).flatten().chain(&self.triggers)
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct BasicAttack {
    pub(crate) requires: Option<Formula>,
    pub(crate) cost: Option<Map<Formula>>,
    pub(crate) targets: Option<Spanned<Selector>>,
    pub(crate) range: Option<Spanned<Range>>,
    pub(crate) area: Option<Spanned<Area>>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Import {
    pub(crate) file: Name,
    #[serde(default)]
    pub(crate) sheet: Option<Name>,
    pub(crate) into: Name,
    #[serde(default)]
    pub(crate) extends: Option<Name>,
    #[serde(default)]
    pub(crate) columns: Map<Name>,
    #[serde(default)]
    pub(crate) ignore: Vec<Name>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Pool {
    pub(crate) max: Option<Formula>,
    pub(crate) min: Option<Formula>,
    pub(crate) start: Option<Formula>,
    pub(crate) keep_ratio: bool,
    pub(crate) reset: Option<Reset>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Experience {
    pub(crate) needed: Option<Formula>,
    pub(crate) carry_over: Option<bool>,
    pub(crate) reward: Option<Formula>,
    pub(crate) goes_to: Recipient,
    pub(crate) max_level: Option<Spanned<u64>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) enum TurnOrder {
    #[default]
    Listed,
    Initiative {
        by: Formula,
    },
    EachRound {
        by: Formula,
    },
    Declared {
        by: Formula,
        params: Option<Map<Formula>>,
    },
    Timeline {
        delay: Formula,
        params: Option<Map<Formula>>,
    },
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Class {
    #[serde(rename = "extends")]
    _extends: Option<String>,
    pub(crate) text: Option<Name>,
    pub(crate) tags: Vec<Name>,
    pub(crate) stats: Map<Formula>,
    pub(crate) growth: Map<Formula>,
    pub(crate) attack: Option<Effects>,
    pub(crate) basic_attack: BasicAttack,
    pub(crate) mitigation: Option<Formula>,
    pub(crate) turn: Option<Turn>,
    pub(crate) movement: Option<Formula>,
    pub(crate) triggers: Vec<Spanned<Trigger>>,
    pub(crate) tactics: Vec<Spanned<Tactic>>,
    pub(crate) abilities: Vec<Spanned<NameOr<Known>>>,
    pub(crate) deck: Map<Formula>,
    pub(crate) open_hand: bool,
    pub(crate) holds_on: Option<Formula>,
    pub(crate) items: Vec<Spanned<NameOr<Carried>>>,
    pub(crate) equipped: Vec<Name>,
    pub(crate) statuses: Vec<Spanned<NameOr<Borne>>>,
    pub(crate) components: Map<Raw>,
    pub(crate) messages: Map<Name>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Ability {
    #[serde(rename = "extends")]
    _extends: Option<String>,
    pub(crate) text: Option<Name>,
    pub(crate) tags: Vec<Name>,
    pub(crate) params: Map<Formula>,
    pub(crate) slot: Option<Name>,
    pub(crate) requires: Option<Formula>,
    pub(crate) cost: Map<Formula>,
    pub(crate) kind: Option<Name>,
    pub(crate) cooldown: Option<Formula>,
    pub(crate) uses: Option<Formula>,
    pub(crate) exhausts: bool,
    pub(crate) upgrade: Option<Name>,
    pub(crate) targets: Option<Spanned<Selector>>,
    pub(crate) range: Option<Spanned<Range>>,
    pub(crate) area: Option<Spanned<Area>>,
    pub(crate) effects: Effects,
    pub(crate) triggers: Vec<Spanned<Trigger>>,
    pub(crate) messages: Map<Name>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Item {
    #[serde(rename = "extends")]
    _extends: Option<String>,
    pub(crate) text: Option<Name>,
    pub(crate) tags: Vec<Name>,
    pub(crate) params: Map<Formula>,
    pub(crate) value: Option<Formula>,
    pub(crate) slot: Option<Name>,
    pub(crate) requires: Option<Formula>,
    pub(crate) modifiers: Vec<Modifier>,
    pub(crate) triggers: Vec<Spanned<Trigger>>,
    pub(crate) cost: Map<Formula>,
    pub(crate) targets: Option<Spanned<Selector>>,
    pub(crate) range: Option<Spanned<Range>>,
    pub(crate) area: Option<Spanned<Area>>,
    pub(crate) effects: Effects,
    pub(crate) consumed: Option<bool>,
    pub(crate) messages: Map<Name>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Status {
    #[serde(rename = "extends")]
    _extends: Option<String>,
    pub(crate) text: Option<Name>,
    pub(crate) tags: Vec<Name>,
    pub(crate) params: Map<Formula>,
    pub(crate) max_stacks: Option<Spanned<u64>>,
    pub(crate) per_source: bool,
    pub(crate) ends_with: Option<Name>,
    pub(crate) skips_turn: bool,
    pub(crate) modifiers: Vec<Modifier>,
    pub(crate) triggers: Vec<Spanned<Trigger>>,
    pub(crate) tactics: Vec<Spanned<Tactic>>,
    pub(crate) messages: Map<Name>,
}

/// An ability that a class or character starts with.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Known {
    pub(crate) ability: Name,
    pub(crate) name: Option<Name>,
    pub(crate) with: Option<Map<Formula>>,
}

/// An item that a class or character starts with.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Carried {
    pub(crate) item: Name,
    pub(crate) count: Option<u32>,
    pub(crate) name: Option<Name>,
    pub(crate) with: Option<Map<Formula>>,
}

/// A status that a class or character starts with.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Borne {
    pub(crate) status: Name,
    pub(crate) turns: Option<Spanned<u64>>,
    pub(crate) stacks: Option<Spanned<u64>>,
    pub(crate) with: Option<Map<Formula>>,
}

impl From<Name> for Known {
    fn from(ability: Name) -> Self {
        Self { ability, name: None, with: None }
    }
}

impl From<Name> for Carried {
    fn from(item: Name) -> Self {
        Self { item, count: None, name: None, with: None }
    }
}

impl From<Name> for Borne {
    fn from(status: Name) -> Self {
        Self { status, turns: None, stacks: None, with: None }
    }
}
