//! Effects as instructions.
//!
//! Nested lists become one flat run with jumps, so that a list which is waiting for a hit to land is
//! just an address and a few numbers: cheap to keep, copy and compare.

use serde::{Deserialize, Serialize};

use super::{
    ChoiceId, FeatureId, Formula, GrantId, Message, Party, Pile, PoolId, ProfileId, Side, State, Word,
};
use crate::{Payload, Span};

/// A place in [`Program::code`](super::Program::code).
pub type Address = u32;

/// A compiled list of effects.
#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    /// The list's first instruction.
    pub start: Address,
    /// How many locals it needs.
    pub locals: u32,
}

/// One instruction. A `slot` is an index among the running list's locals.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each variant explains its fields")]
#[repr(u8)]
pub enum Op {
    /// Stores `value` in `slot`.
    Set { slot: u32, value: Formula },
    /// Goes on at `otherwise` unless `when` holds.
    Branch { when: Formula, otherwise: Address },
    /// Goes on elsewhere.
    Jump(Address),
    /// Stores `times`, which must be a whole number, in `slot`.
    StartCount { slot: u32, times: Formula },
    /// Counts `slot` down, or goes on at `exit` if it has reached 0.
    Count { slot: u32, exit: Address },
    /// Puts the present target aside, and then the selected characters.
    Select(Box<Selector>),
    /// Puts the present card aside, and then the picked cards. [`NextTarget`](Self::NextTarget) goes through them.
    SelectCards(Box<CardLoop>),
    /// Makes the next selected character the target, or restores the old target and goes on at `exit`.
    NextTarget { exit: Address },
    /// Goes on at the start of the option that the owner picks, or at `exit` if none is offered.
    Choose { choice: ChoiceId, exit: Address },
    /// Fires the target's `Targeted` triggers. If they spare it, the list goes on at `spared`.
    Aim { spared: Address },
    /// Does something to the party `to`, without a line in the log if `quiet`. Nothing follows the `last`.
    Do { effect: Effect, to: Party, quiet: bool, last: bool },
    /// The end of a list, with the place of that list.
    Return(Span),
}

impl Op {
    /// Whether the instruction can be part of a calculation, which changes nothing but locals.
    #[inline(always)]
    pub fn calculates(&self) -> bool {
        match self {
            Self::Set { .. } | Self::Branch { .. } | Self::Jump(_) | Self::StartCount { .. } => true,
            Self::Do { effect, .. } => matches!(effect, Effect::Damage { .. } | Effect::Say(_)),
            _ => false,
        }
    }
}

/// An effect that changes the battle, whether RON or a program's own system asks for it.
///
/// The effects that a system queues wait in the battle's state, so they can be serialised. Their formulas are constants.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are those of the effect in RON")]
#[repr(u8)]
pub enum Effect {
    /// A hit. One of several adds to `dealt` instead of replacing it.
    Damage { amount: Formula, kind: Option<Word>, mitigated: bool, one_of_several: bool },
    /// `Heal`, `Restore`, or with `spend`, `Spend`.
    Change { pool: PoolId, amount: Formula, spend: bool },
    /// `Apply`
    Apply { status: FeatureId, turns: Option<Formula>, stacks: Option<Formula>, with: Vec<(usize, Formula)> },
    /// `Remove`, by a status's name or tag.
    Remove { status: Word, stacks: Option<Formula> },
    /// `GainXp`
    GainXp { amount: Formula },
    /// `Give`
    Give { item: GrantId, count: Option<Formula> },
    /// `Summon`
    Summon { profile: ProfileId },
    /// `Perform`; without an ability, the basic attack.
    Perform { ability: Option<FeatureId>, by: Party, with: Vec<(usize, Formula)> },
    /// `Recharge`, by an ability's name or tag.
    Recharge { ability: Option<Word>, uses: Option<Formula> },
    /// `EndTurn`
    EndTurn,
    /// `Switch`
    Switch,
    /// `Shift`
    Shift { by: Formula },
    /// `Walk`, to `within` so many steps of those that `others` gives, or without that, away from them.
    Walk {
        #[serde(skip, default = "Selector::target")]
        others: Box<Selector>,
        within: Option<Formula>,
        steps: Option<Formula>,
    },
    /// `Push`
    Push { steps: Formula },
    /// `Draw` or `Discard`
    MoveCards { count: Option<Formula>, route: CardRoute },
    /// `AddCard`
    AddCard { card: GrantId, pile: Pile, count: Option<Formula> },
    /// An effect on the card that the list is about.
    Card(CardEffect),
    /// `Signal`, whose amount ends up in the local `slot`.
    Signal { name: Word, amount: Option<Formula>, slot: u32 },
    /// `SetAmount`
    SetAmount(Formula),
    /// `Cancel`
    Cancel,
    /// `Redirect`
    Redirect,
    /// `Say`
    #[serde(skip)]
    Say(Message),
    /// An effect that the user's Rust code carries out.
    #[serde(skip)]
    Custom(Payload),
}

/// What can be done to one card.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum CardEffect {
    /// `MoveCard`
    Move(Pile),
    /// `CopyCard`
    Copy(Pile),
    /// `Upgrade`
    Upgrade,
    /// `PlayCard`
    Play,
    /// `SetParam`, with its index among the [`param_changes`](super::Rules::param_changes).
    SetParam(u32),
    /// `SetParam` on the card whose effects these are.
    SetOwnParam(u32),
}

/// What one `SetParam` does.
#[derive(Clone, Debug)]
pub struct ParamChange {
    /// By each card that has the param, the card that it becomes, unless that is past a limit.
    pub results: rustc_hash::FxHashMap<GrantId, Option<GrantId>>,
    /// Where the change is written.
    pub span: Span,
}

/// Which cards a `ForCards` picks.
#[derive(Clone, Debug)]
pub struct CardLoop {
    /// Where they are, and who picks. They go nowhere.
    pub route: CardRoute,
    /// How many, if not all.
    pub count: Option<Formula>,
    /// Whether the loop's effects upgrade its cards, so that a card without an upgrade is no candidate.
    pub upgrades: bool,
}

/// Which cards are moved, from where and to where.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "named as in RON")]
pub struct CardRoute {
    pub card: Option<Word>,
    pub from: Pile,
    pub into: Pile,
    /// Whether the discard pile takes the place of an empty `from`.
    pub reshuffles: bool,
    /// The choice by which their holder picks them, unless chance does.
    pub choice: Option<ChoiceId>,
    /// Whether they only stand in for a hidden hand, and so set off no trigger.
    pub is_guess: bool,
}

impl CardRoute {
    /// Any cards, at random, from one pile into another.
    pub const fn new(from: Pile, into: Pile) -> Self {
        Self { card: None, from, into, reshuffles: false, choice: None, is_guess: false }
    }
}

/// Which of its candidates a selector takes.
#[derive(Clone, Debug, Default)]
pub enum Pick {
    /// Every one.
    All,
    /// The first, in the order listed.
    #[default]
    First,
    /// The owner if it is one of them, else the first.
    OwnerFirst,
    /// Any, by chance.
    Random,
    /// The one with the lowest value; the first among equals.
    Lowest(Formula),
    /// The one with the highest value; the first among equals.
    Highest(Formula),
    /// Whichever the owner picks, in a decision.
    Chosen(ChoiceId),
}

/// A way of choosing characters. The default is the first living enemy.
#[derive(Clone, Debug, Default)]
pub struct Selector {
    /// Where the candidates come from.
    pub side: Side,
    /// Whether they must be living.
    pub state: State,
    /// What must hold of each, as `target`.
    pub filters: Vec<Formula>,
    /// Which to take.
    pub pick: Pick,
    /// How many to take, if not one.
    pub count: Option<Formula>,
}

impl Selector {
    /// The selector `Target`.
    pub fn target() -> Box<Self> {
        Box::new(Self { side: Side::Target, state: State::Any, ..Self::default() })
    }

    /// Whether the selector yields one character, whom chance picks.
    pub fn is_random(&self) -> bool {
        matches!(self.pick, Pick::Random) && self.side.is_group() && !self.is_area()
    }

    /// Whether the selector can yield more than one character.
    #[inline]
    pub fn is_area(&self) -> bool {
        self.side.is_group() && (matches!(self.pick, Pick::All) || self.count.is_some())
    }
}
