//! What a character means to do, and what can stand in its way.

use serde::{Deserialize, Serialize};
use skirmish_rules::program::{CharacterId, GrantId, PoolId, Rules, Square, Word};

/// What a character can spend a turn on. A player sees it by name, as a [`Move`](crate::Move).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum MoveId {
    #[default]
    Attack,
    Cast(GrantId),
    Use(GrantId),
    Pass,
    /// Nothing but the walk to its intent's square. It does not end the turn.
    Walk,
    /// Between turns: a reserve takes the place of a fallen character.
    Replace,
    /// The option with this index, of the choice that is asked.
    Choose(u32),
    /// The intent's target, for a selector.
    Pick,
    /// One of its cards of this ability, for an effect that moves cards.
    Card(GrantId),
    /// An `optional` trigger fires.
    Accept,
    /// An `optional` trigger does not fire, or nothing is taken of what is offered.
    Decline,
}

impl MoveId {
    /// The ability or item.
    pub(crate) fn grant(self) -> Option<GrantId> {
        match self {
            Self::Cast(grant) | Self::Use(grant) => Some(grant),
            _ => None,
        }
    }

    /// Whether the move is an answer to a choice, rather than to the question what a character does.
    pub(crate) fn answers_choice(self) -> bool {
        matches!(self, Self::Choose(_) | Self::Card(_) | Self::Pick | Self::Accept | Self::Decline)
    }

    /// The locals that its formulas start with.
    pub(crate) fn locals(self, rules: &Rules) -> &[f64] {
        self.grant().map_or(&[], |grant| &rules.grants[grant].locals)
    }

    /// What the move is called in the log.
    pub(crate) fn label(self, rules: &Rules) -> &str {
        match self {
            Self::Attack => "attack",
            Self::Cast(grant) | Self::Use(grant) => rules.label(grant),
            Self::Pass => "pass",
            Self::Walk => "walk",
            Self::Replace => "replace",
            Self::Choose(_) | Self::Card(_) => "choose",
            Self::Pick => "pick",
            Self::Accept => "accept",
            Self::Decline => "decline",
        }
    }
}

/// How a character gets to where it acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Approach {
    Stay,
    WalkTo(Square),
    /// The character walks the cheapest way that takes it in range, if it must.
    Cheapest,
    /// The character walks to a square in range that is at least this far from every enemy, or else as far as can be.
    Keeping(u32),
}

/// A legal move: an action, its target and the walk before it.
///
/// An action without a target leaves that to chance. Only then can the square be left open too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Intent {
    pub(crate) action: MoveId,
    pub(crate) target: Option<CharacterId>,
    pub(crate) approach: Approach,
    /// The square that its area is aimed at. The actor then stands in for the target until the action begins.
    #[serde(default)]
    pub(crate) aim: Option<Square>,
}

impl Intent {
    pub(crate) const PASS: Self = Self::new(MoveId::Pass, None);

    pub(crate) const fn new(action: MoveId, target: Option<CharacterId>) -> Self {
        Self { action, target, approach: Approach::Stay, aim: None }
    }

    pub(crate) fn walk(to: Square) -> Self {
        Self::new(MoveId::Walk, None).after_walk(Some(to))
    }

    pub(crate) fn after_walk(self, to: Option<Square>) -> Self {
        Self { approach: to.map_or(Approach::Stay, Approach::WalkTo), ..self }
    }

    /// Where it walks to first.
    pub(crate) fn square(self) -> Option<Square> {
        if let Approach::WalkTo(square) = self.approach { Some(square) } else { None }
    }

    /// Whether it is a walk and nothing else.
    pub fn is_walk(self) -> bool {
        self.action == MoveId::Walk
    }
}

/// Why an action was not carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
// As wide as the fields of an `Intent`, so that a `Result` of the two is copied in whole words.
#[repr(u32)]
#[expect(missing_docs, reason = "each variant's message says what it is")]
pub enum Refusal {
    #[error("the ability is not known")]
    NoAbility,
    #[error("the item is not there")]
    NoItem,
    #[error("its cost cannot be paid")]
    CannotPay,
    #[error("it is on cooldown")]
    OnCooldown,
    #[error("what it requires does not hold")]
    NotAllowed,
    #[error("it has no target")]
    NoTarget,
    #[error("a status keeps the character from acting")]
    CannotAct,
    #[error("the character is defeated")]
    IsDefeated,
    #[error("the target is defeated")]
    TargetDefeated,
    #[error("it has no uses left")]
    NoUses,
    #[error("it is not in the hand")]
    NotInHand,
    #[error("the character, or its target, is in reserve")]
    InReserve,
    #[error("no target is in range")]
    OutOfRange,
}

/// A refusal, and what it concerns.
#[derive(Clone, Copy)]
pub(crate) struct Obstacle(pub(crate) Refusal, pub(crate) About);

#[derive(Clone, Copy)]
pub(crate) enum About {
    Nothing,
    Grant(GrantId),
    Move(MoveId),
    /// A move, and the pool that cannot pay for it.
    Cost(MoveId, PoolId),
    Name(Word),
    /// A place among a character's abilities.
    Index(i64),
    Character(CharacterId),
}
