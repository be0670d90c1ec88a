//! Effects as instructions.
//!
//! Nested lists become one flat run with jumps, so that a list which is waiting for a hit to land is
//! just an address and a few numbers: cheap to keep, copy and compare.

use serde::Deserialize;

use super::{FeatureId, Formula, GrantId, Message, Party, PoolId, ProfileId, Word};
use crate::{Payload, Span};

/// A place in [`Program::code`](super::Program::code).
pub type Address = u32;

/// A compiled list of effects.
#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    /// Its first instruction.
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
    /// Puts the selected characters aside; `slot` and the two after it remember the target until the loop ends.
    Select { slot: u32, selector: Box<Selector> },
    /// Makes the next of them the target, or restores the old one and goes on at `exit`.
    NextTarget { slot: u32, exit: Address },
    /// Does something to the party `to`, without a line in the log if `quiet`. Nothing follows the `last`.
    Do { deed: Deed, to: Party, quiet: bool, last: bool },
    /// The end of a list, with the place of that list.
    Return(Span),
}

impl Op {
    /// Whether it stands for an effect of its own, rather than for how a list goes on.
    #[inline]
    pub fn is_effect(&self) -> bool {
        !matches!(self, Self::Jump(_) | Self::Count { .. } | Self::NextTarget { .. } | Self::Return(_))
    }
}

/// An effect that changes the battle.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the fields are those of the effect in RON")]
#[repr(u8)]
pub enum Deed {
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
    /// An effect that the user's Rust code carries out.
    Custom(Payload),
    /// `SetAmount`
    SetAmount(Formula),
    /// `Say`
    Say(Message),
}

/// Whom a selector looks at, seen from the owner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Side {
    /// Everyone on another team.
    #[default]
    #[serde(alias = "Enemy")]
    Enemies,
    /// The owner's team, the owner included.
    #[serde(alias = "Ally")]
    Allies,
    /// Both.
    Everyone,
    /// Only the owner.
    Owner,
    /// Only the target.
    Target,
    /// Only the source.
    Source,
}

impl Side {
    /// Whether it is any number of characters, rather than one party.
    #[inline]
    pub fn is_group(self) -> bool {
        matches!(self, Self::Enemies | Self::Allies | Self::Everyone)
    }
}

/// Whether a selector wants the living or the defeated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum State {
    /// The living.
    #[default]
    Living,
    /// The defeated.
    Defeated,
    /// Both.
    Any,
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

/// How the one pick of a selector is found.
#[derive(Clone, Copy, Debug)]
pub enum Route {
    /// It is the owner, standing or not.
    Owner,
    /// It is the first living enemy.
    FirstEnemy,
    /// It is any living member of the side.
    Random,
    /// It is the living member of the side who passes the filters, and for whom a reading times `sign` is lowest.
    #[expect(missing_docs, reason = "the variant explains its fields")]
    ByReading { index: u32, sign: f64 },
    /// Formulas must be evaluated for the candidates.
    Search,
}

impl Selector {
    /// The shortest way to its pick, if it is to pick just one.
    #[inline]
    pub fn route(&self) -> Route {
        let by_reading = |by: &Formula, sign| match by.code.slot() {
            Some((bank, index)) if bank == Party::Target.bank() => Route::ByReading { index, sign },
            _ => Route::Search,
        };
        match (self.side, self.state, &self.pick) {
            (Side::Owner, State::Any, Pick::First) if self.filters.is_empty() => Route::Owner,
            (side, state, _) if !side.is_group() || state != State::Living => Route::Search,
            (.., Pick::Lowest(by)) => by_reading(by, 1.0),
            (.., Pick::Highest(by)) => by_reading(by, -1.0),
            _ if !self.filters.is_empty() => Route::Search,
            (Side::Enemies, _, Pick::First | Pick::All) => Route::FirstEnemy,
            (.., Pick::Random) => Route::Random,
            _ => Route::Search,
        }
    }

    /// Whether it can yield more than one character.
    #[inline]
    pub fn is_area(&self) -> bool {
        self.side.is_group() && (matches!(self.pick, Pick::All) || self.count.is_some())
    }
}
