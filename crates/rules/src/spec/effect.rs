//! Effects, and what they share with tactics and triggers.

use serde::Deserialize;

use super::{Formula, Map, Name, Raw, Spanned};
use crate::choices::{Audience, Limit, Moment, Party, Pile, Side, State};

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
    Recharge {
        ability: Option<Name>,
        uses: Option<Formula>,
        to: To,
        quiet: Flag,
    },
    EndTurn {},
    Switch {
        to: To,
        quiet: Flag,
    },
    Shift {
        by: Formula,
        to: To,
        quiet: Flag,
    },
    Walk {
        toward: To,
        away: To,
        steps: Option<Formula>,
        within: Option<Formula>,
        quiet: Flag,
    },
    Push {
        steps: Formula,
        to: To,
        quiet: Flag,
    },
    Draw {
        count: Option<Formula>,
        to: To,
        quiet: Flag,
    },
    Discard {
        count: Option<Formula>,
        card: Option<Name>,
        from: Option<Pile>,
        into: Option<Pile>,
        pick: Option<CardPick>,
        to: To,
        quiet: Flag,
    },
    ForCards {
        from: Option<Pile>,
        card: Option<Name>,
        count: Option<Formula>,
        pick: Option<CardPick>,
        effects: Effects,
    },
    MoveCard {
        into: Option<Pile>,
        quiet: Flag,
    },
    CopyCard {
        pile: Option<Pile>,
        quiet: Flag,
    },
    Upgrade {
        quiet: Flag,
    },
    SetParam {
        name: Name,
        value: Formula,
    },
    PlayCard {
        quiet: Flag,
    },
    AddCard {
        card: Name,
        pile: Option<Pile>,
        count: Option<Formula>,
        to: To,
        quiet: Flag,
    },
    Signal {
        name: Name,
        amount: Option<Formula>,
        to: To,
    },
    SetAmount {
        value: Formula,
    },
    Cancel {
        quiet: Flag,
    },
    Redirect {
        to: To,
        quiet: Flag,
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
    Choose {
        name: Option<Name>,
        options: Vec<Spanned<EffectOption>>,
        offer: Option<Formula>,
        quiet: Flag,
    },
}

/// One option of the effect `Choose`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct EffectOption {
    pub(crate) name: Option<Name>,
    pub(crate) text: Option<Name>,
    pub(crate) requires: Option<Formula>,
    pub(crate) prefer: Option<Formula>,
    pub(crate) weight: Option<Formula>,
    pub(crate) effects: Effects,
}

/// Whether any effect of a list, at any depth, is `wanted`.
pub(crate) fn any_effect(effects: &[Spanned<Effect>], wanted: fn(&Effect) -> bool) -> bool {
    effects.iter().any(|effect| match &effect.value {
        Effect::If { then, otherwise, .. } => {
            then.iter().chain(otherwise).any(|list| any_effect(list, wanted))
        }
        Effect::Repeat { effects, .. }
        | Effect::ForEach { effects, .. }
        | Effect::ForCards { effects, .. } => any_effect(effects, wanted),
        Effect::Choose { options, .. } => options.iter().any(|option| any_effect(&option.effects, wanted)),
        effect => wanted(effect),
    })
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) enum Selector {
    Target,
    Owner,
    Source,
    Subject,
    Enemy,
    Ally,
    Enemies,
    Allies,
    Everyone,
    First,
    Random,
    Nearest,
    Lowest {
        by: Formula,
    },
    Highest {
        by: Formula,
    },
    Chosen {
        prefer: Option<Formula>,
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
    Nearest,
    Lowest { by: Formula },
    Highest { by: Formula },
    Chosen { prefer: Option<Formula> },
}

/// Which cards an effect moves, if not all.
#[derive(Clone, Debug, Deserialize)]
pub(crate) enum CardPick {
    Random,
    Chosen { prefer: Option<Formula> },
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Trigger {
    pub(crate) on: Moment,
    #[serde(default)]
    pub(crate) of: Audience,
    pub(crate) when: Option<Formula>,
    #[serde(default)]
    pub(crate) cost: Map<Formula>,
    #[serde(default)]
    pub(crate) priority: i32,
    #[serde(default)]
    pub(crate) while_defeated: bool,
    #[serde(default)]
    pub(crate) optional: bool,
    pub(crate) limit: Option<Limit>,
    pub(crate) effects: Effects,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Tactic {
    #[serde(rename = "use")]
    pub(crate) action: Option<Name>,
    pub(crate) when: Option<Formula>,
    pub(crate) target: Option<Spanned<Selector>>,
    pub(crate) keep_distance: Option<Formula>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Modifier {
    pub(crate) stat: Name,
    pub(crate) add: Option<Formula>,
    pub(crate) percent: Option<Formula>,
    pub(crate) multiply: Option<Formula>,
}
