//! Effects, and what they share with tactics and triggers.

use serde::Deserialize;

use super::{Formula, Map, Name, Raw, Spanned};
use crate::program::{Moment, Party, Side, State};

pub(crate) type Effects = Vec<Spanned<Effect>>;
type To = Option<Spanned<Selector>>;
type Flag = Option<bool>;

#[derive(Clone, Debug, Deserialize)]
pub(crate) enum Effect {
    Damage {
        amount: Formula,
        kind: Option<Name>,
        mitigated: Flag,
        to: To,
        quiet: Flag,
    },
    Heal {
        amount: Formula,
        to: To,
        quiet: Flag,
    },
    Restore {
        pool: Name,
        amount: Formula,
        to: To,
        quiet: Flag,
    },
    Spend {
        pool: Name,
        amount: Formula,
        to: To,
        quiet: Flag,
    },
    Apply {
        status: Name,
        turns: Option<Formula>,
        stacks: Option<Formula>,
        with: Option<Map<Formula>>,
        to: To,
        quiet: Flag,
    },
    Remove {
        status: Name,
        stacks: Option<Formula>,
        to: To,
        quiet: Flag,
    },
    GainXp {
        amount: Formula,
        to: To,
        quiet: Flag,
    },
    Give {
        item: Name,
        count: Option<Formula>,
        name: Option<Name>,
        with: Option<Map<Formula>>,
        to: To,
        quiet: Flag,
    },
    Summon {
        class: Name,
        name: Option<Name>,
        level: Option<Spanned<u64>>,
        quiet: Flag,
    },
    Perform {
        ability: Option<Name>,
        by: Option<Party>,
        with: Option<Map<Formula>>,
        to: To,
        quiet: Flag,
    },
    Custom {
        name: Name,
        with: Option<Raw>,
        to: To,
    },
    SetAmount {
        value: Formula,
    },
    Say {
        text: Name,
    },
    Let {
        name: Name,
        value: Formula,
    },
    If {
        when: Formula,
        then: Option<Effects>,
        otherwise: Option<Effects>,
    },
    Repeat {
        times: Formula,
        effects: Effects,
    },
    ForEach {
        of: Spanned<Selector>,
        effects: Effects,
    },
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) enum Selector {
    Target,
    Owner,
    Source,
    Enemy,
    Ally,
    Enemies,
    Allies,
    Everyone,
    First,
    Random,
    Lowest {
        by: Formula,
    },
    Highest {
        by: Formula,
    },
    Select {
        side: Option<Side>,
        state: Option<State>,
        when: Option<Formula>,
        pick: Option<Pick>,
        count: Option<Formula>,
    },
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) enum Pick {
    All,
    First,
    Random,
    Lowest { by: Formula },
    Highest { by: Formula },
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Trigger {
    pub(crate) on: Moment,
    pub(crate) when: Option<Formula>,
    pub(crate) limit: Option<crate::program::Limit>,
    pub(crate) effects: Effects,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Tactic {
    #[serde(rename = "use")]
    pub(crate) action: Option<Name>,
    pub(crate) when: Option<Formula>,
    pub(crate) target: Option<Spanned<Selector>>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Modifier {
    pub(crate) stat: Name,
    pub(crate) add: Option<Formula>,
    pub(crate) percent: Option<Formula>,
    pub(crate) multiply: Option<Formula>,
}
