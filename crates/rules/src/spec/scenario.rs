//! A scenario, with its ruleset inline.

use serde::Deserialize;

use super::{
    BattleMap, Borne, Carried, Effects, Formula, Known, Literal, Map, Name, NameOr, Pair, Raw, Ruleset,
    Spanned, Tactic,
};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Scenario {
    #[serde(rename = "version")]
    _version: Option<u64>,
    // The loader has laid these over the ruleset's.
    #[serde(rename = "constants")]
    _constants: Map<Formula>,
    pub(crate) rules: Spanned<Ruleset>,
    pub(crate) seed: u64,
    pub(crate) map: Option<Spanned<BattleMap>>,
    pub(crate) characters: Vec<Character>,
    pub(crate) actions: Option<Vec<Spanned<Action>>>,
    pub(crate) metrics: Map<Formula>,
    pub(crate) expect: Vec<Spanned<Expectation>>,
    pub(crate) play: Map<Name>,
    pub(crate) maximize: Option<Name>,
    pub(crate) minimize: Option<Name>,
    /// Only the scenario in a saved battle has any.
    pub(crate) acted: Vec<Acted>,
    /// Whether it comes from a battle that was saved in format version 1, whose rules are read as they were then.
    pub(crate) first_edition: bool,
}

/// An action that a host has submitted. It is compiled for the characters and names that it brought, and never run.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Acted {
    pub(crate) action: Spanned<Action>,
    /// The number of the map that the battle was on.
    pub(crate) map: Option<usize>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Character {
    pub(crate) name: Name,
    pub(crate) class: Name,
    pub(crate) team: Option<Name>,
    pub(crate) at: Option<Pair>,
    pub(crate) level: Option<Formula>,
    pub(crate) xp: Option<Formula>,
    pub(crate) count: Option<Formula>,
    #[serde(default)]
    pub(crate) reserve: bool,
    #[serde(default)]
    pub(crate) bare: bool,
    pub(crate) grown: Option<Map<Formula>>,
    #[serde(default)]
    pub(crate) start: Map<Formula>,
    #[serde(default)]
    pub(crate) deck: Map<Formula>,
    #[serde(default)]
    pub(crate) tags: Vec<Name>,
    #[serde(default)]
    pub(crate) stats: Map<Formula>,
    #[serde(default)]
    pub(crate) abilities: Vec<Spanned<NameOr<Known>>>,
    #[serde(default)]
    pub(crate) items: Vec<Spanned<NameOr<Carried>>>,
    #[serde(default)]
    pub(crate) equipped: Vec<Name>,
    #[serde(default)]
    pub(crate) statuses: Vec<Spanned<NameOr<Borne>>>,
    #[serde(default)]
    pub(crate) without: Vec<Name>,
    pub(crate) tactics: Option<Vec<Spanned<Tactic>>>,
    #[serde(default)]
    pub(crate) components: Map<Raw>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) enum Action {
    Attack {
        who: Name,
        target: Option<Name>,
    },
    Cast {
        who: Name,
        ability: Spanned<Literal>,
        target: Option<Name>,
    },
    Learn {
        who: Name,
        ability: Name,
        name: Option<Name>,
        with: Option<Map<Formula>>,
    },
    Forget {
        who: Name,
        ability: Name,
    },
    Give {
        who: Name,
        item: Name,
        count: Option<Formula>,
        name: Option<Name>,
        with: Option<Map<Formula>>,
    },
    Use {
        who: Name,
        item: Name,
        target: Option<Name>,
    },
    Equip {
        who: Name,
        item: Name,
    },
    Unequip {
        who: Name,
        item: Name,
    },
    Damage {
        who: Name,
        amount: Formula,
        kind: Option<Name>,
    },
    Heal {
        who: Name,
        amount: Formula,
    },
    GainXp {
        who: Name,
        amount: Formula,
    },
    LevelUp {
        who: Name,
    },
    Show {
        who: Name,
    },
    Inventory {
        who: Name,
    },
    Spawn {
        characters: Vec<Character>,
    },
    Do {
        who: Name,
        effects: Effects,
    },
    Fight {
        name: Option<Name>,
        max_rounds: Option<Spanned<u64>>,
        until: Option<Formula>,
        win: Option<Map<Formula>>,
        stop_unless: Option<Name>,
        map: Option<Spanned<BattleMap>>,
        at: Option<Map<Pair>>,
    },
    Expect {
        that: Formula,
    },
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) enum Expectation {
    WinRate { team: Name, min: Option<f64>, max: Option<f64> },
    Mean { of: Name, min: Option<f64>, max: Option<f64> },
    Matchups { classes: Option<Vec<Name>>, level: Option<Spanned<u64>>, min: Option<f64>, max: Option<f64> },
}
