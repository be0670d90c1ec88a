//! The choices that a file spells as variants, and that a program keeps just as they are written.

use serde::{Deserialize, Serialize};

/// One of the four characters that a rule is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Party {
    /// Whose class, ability, item or status this is.
    Owner,
    /// The one acted on.
    Target,
    /// The character who caused what is happening.
    Source,
    /// The one whose moment a trigger answers.
    Subject,
}

impl Party {
    /// What formulas call them.
    pub(crate) const NAMES: [&str; 4] = ["owner", "target", "source", "subject"];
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
    /// Only the subject.
    Subject,
}

impl Side {
    /// Whether the side is any number of characters, rather than one party.
    #[inline]
    pub fn is_group(self) -> bool {
        self.party().is_none()
    }

    /// The one party that it is, if it is one.
    #[inline]
    pub fn party(self) -> Option<Party> {
        match self {
            Self::Owner => Some(Party::Owner),
            Self::Target => Some(Party::Target),
            Self::Source => Some(Party::Source),
            Self::Subject => Some(Party::Subject),
            Self::Enemies | Self::Allies | Self::Everyone => None,
        }
    }
}

/// Whether a selector wants the living, the defeated or the reserves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum State {
    /// Characters who stand.
    #[default]
    Living,
    /// The defeated.
    Defeated,
    /// Both.
    Any,
    /// Characters in reserve, whom no other state finds.
    Reserve,
}

/// What a trigger can wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "named as in RON")]
#[non_exhaustive]
pub enum Moment {
    FightStart,
    FightEnd,
    RoundStart,
    RoundEnd,
    TurnStart,
    TurnEnd,
    AfterAttack,
    AfterCast,
    Hitting,
    BeingHit,
    Dealt,
    Damaged,
    Healed,
    Defeated,
    Killed,
    LevelUp,
    Applied,
    Expired,
    Acting,
    Targeted,
    BeingHealed,
    Signal,
    Leaving,
    Entered,
    Moving,
    Moved,
    Drawn,
    Discarded,
    Exhausted,
}

impl Moment {
    /// How many there are.
    #[doc(hidden)]
    pub const COUNT: usize = Self::Exhausted as usize + 1;

    /// Whether the moment belongs to one card that has gone to another pile.
    #[doc(hidden)]
    #[inline]
    pub fn is_of_card(self) -> bool {
        matches!(self, Self::Drawn | Self::Discarded | Self::Exhausted)
    }
}

/// A set of moments, each a bit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments(u32);

impl Moments {
    /// Whether the set holds `moment`.
    #[inline]
    pub fn has(self, moment: Moment) -> bool {
        self.0 >> moment as u32 & 1 == 1
    }

    /// Whether the set holds any of `moments`.
    #[inline]
    pub fn has_any<const N: usize>(self, moments: [Moment; N]) -> bool {
        moments.iter().fold(false, |any, moment| any | self.has(*moment))
    }

    /// Adds a moment.
    pub fn add(&mut self, moment: Moment) {
        self.0 |= 1 << moment as u32;
    }

    /// The moments of either set.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Whose moment a trigger listens for, seen from its owner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Audience {
    /// Its own.
    #[default]
    Owner,
    /// The moment of anyone on the owner's team, the owner included.
    #[serde(alias = "Ally")]
    Allies,
    /// The moment of anyone on another team.
    #[serde(alias = "Enemy")]
    Enemies,
    /// Anyone's.
    Everyone,
}

/// How often a trigger may fire for one character.
#[derive(Clone, Copy, Debug, Deserialize)]
#[expect(missing_docs, reason = "named as in RON")]
pub enum Limit {
    PerTurn { times: u32 },
    PerFight { times: u32 },
}

impl Limit {
    /// How often.
    #[inline]
    pub fn times(self) -> u32 {
        let (Self::PerTurn { times } | Self::PerFight { times }) = self;
        times
    }
}

/// When a pool goes back to its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[expect(missing_docs, reason = "named as in RON")]
pub enum Reset {
    TurnStart,
    RoundStart,
    FightStart,
}

/// How much a character does in a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[expect(missing_docs, reason = "named as in RON")]
pub enum Turn {
    #[default]
    OneAction,
    ManyActions,
}

/// Who gets the experience for a defeat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Recipient {
    /// The character who struck last.
    #[default]
    Killer,
    /// The living members of the killer's team, in equal shares.
    Team,
}

/// Where a card can be during a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all(serialize = "snake_case"))]
#[non_exhaustive]
pub enum Pile {
    /// The draw pile.
    #[serde(alias = "draw")]
    Draw,
    /// The hand.
    #[serde(alias = "hand")]
    Hand,
    /// The discard pile.
    #[serde(alias = "discard")]
    Discard,
    /// Out of the fight.
    #[serde(alias = "exhausted")]
    Exhausted,
    /// On top of the draw pile, of which it is a part. The latest card that was put there is drawn next.
    #[serde(alias = "top")]
    Top,
    /// The lasting deck, which each of the following fights starts with.
    #[serde(alias = "deck")]
    Deck,
}

impl Pile {
    /// What the pile is called in formulas, messages and JSON.
    pub fn name(self) -> &'static str {
        ["draw", "hand", "discard", "exhausted", "top", "deck"][self as usize]
    }
}

/// Which squares are neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all(serialize = "snake_case"))]
#[non_exhaustive]
pub enum Grid {
    /// The four that share a side.
    #[default]
    #[serde(alias = "square")]
    Square,
    /// Eight neighbours: the four squares that share a side, and the four that share a corner.
    #[serde(alias = "diagonal")]
    Diagonal,
    /// Six. Every odd row is half a hex to the right.
    #[serde(alias = "hex")]
    Hex,
}
