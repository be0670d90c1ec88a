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
    pub(crate) always: Map<Vec<Name>>,
    pub(crate) never: Map<Vec<Name>>,
    pub(crate) maximize: Option<Name>,
    pub(crate) minimize: Option<Name>,
    /// Only the scenario in a saved battle has any.
    pub(crate) acted: Vec<Acted>,
    /// Whether the scenario comes from a battle that was saved in format version 1, whose rules are read as they were then.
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
    If {
        when: Formula,
        then: Option<Actions>,
        otherwise: Option<Actions>,
    },
    Repeat {
        times: Formula,
        actions: Actions,
    },
    OneOf {
        options: Vec<Spanned<ActionOption>>,
        name: Option<Name>,
        repeats: Option<bool>,
    },
    Choose {
        who: Name,
        name: Option<Name>,
        options: Vec<Spanned<ActionOption>>,
        offer: Option<Formula>,
    },
    Reward {
        who: Name,
        name: Option<Name>,
        from: Name,
        offer: Option<Formula>,
        skip: Option<bool>,
        prefer: Option<Formula>,
        weight: Option<Formula>,
    },
    Dismiss {
        who: Name,
    },
}

pub(crate) type Actions = Vec<Spanned<Action>>;

/// An option of a `OneOf`, or of the action `Choose`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct ActionOption {
    pub(crate) name: Option<Name>,
    pub(crate) text: Option<Name>,
    pub(crate) requires: Option<Formula>,
    pub(crate) prefer: Option<Formula>,
    pub(crate) weight: Option<Formula>,
    pub(crate) actions: Actions,
}

/// The fields of an [`Action::Reward`].
pub(crate) struct Reward<'a> {
    pub(crate) who: &'a Name,
    pub(crate) name: Option<&'a Name>,
    pub(crate) from: &'a Name,
    pub(crate) offer: Option<&'a Formula>,
    pub(crate) skip: bool,
    pub(crate) prefer: Option<&'a Formula>,
    pub(crate) weight: Option<&'a Formula>,
}

impl Action {
    /// Whether the action has a say in which actions come after it.
    pub(crate) fn shapes_queue(&self) -> bool {
        matches!(self, Self::If { .. } | Self::Repeat { .. } | Self::OneOf { .. } | Self::Choose { .. })
    }

    /// The lists of actions that it holds.
    pub(crate) fn lists(&self) -> Vec<&Actions> {
        match self {
            Self::If { then, otherwise, .. } => then.iter().chain(otherwise).collect(),
            Self::Repeat { actions, .. } => vec![actions],
            Self::OneOf { options, .. } | Self::Choose { options, .. } => {
                options.iter().map(|option| &option.value.actions).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Whether any action of a list, at any depth, is `wanted`.
pub(crate) fn any_action(actions: &[Spanned<Action>], wanted: fn(&Action) -> bool) -> bool {
    actions.iter().any(|action| {
        wanted(&action.value) || action.value.lists().into_iter().any(|list| any_action(list, wanted))
    })
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) enum Expectation {
    WinRate { team: Name, min: Option<f64>, max: Option<f64> },
    Mean { of: Name, min: Option<f64>, max: Option<f64> },
    Matchups { classes: Option<Vec<Name>>, level: Option<Spanned<u64>>, min: Option<f64>, max: Option<f64> },
}
