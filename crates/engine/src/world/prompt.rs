//! The choices that a player's character is offered, by name.

use std::sync::Arc;

use bevy_ecs::prelude::*;

use crate::combat::Combat;
use crate::eval::Mode;
use crate::rules::moves;
use crate::state::{Intent, MoveId};

/// What a character can spend its turn on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Move {
    /// Its basic attack.
    Attack,
    /// The ability with this name.
    Cast(Arc<str>),
    /// The item with this name.
    Use(Arc<str>),
    /// It ends its turn.
    Pass,
    /// It walks to its choice's square, and then chooses again.
    Walk,
    /// It has fallen, and the reserve that is the target takes its place.
    Replace,
}

impl Move {
    /// What a tactic's `use` calls it.
    pub fn name(&self) -> &str {
        match self {
            Self::Attack => "attack",
            Self::Cast(name) | Self::Use(name) => name,
            Self::Pass => "pass",
            Self::Walk => "walk",
            Self::Replace => "replace",
        }
    }
}

/// A move and its target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    pub action: Move,
    /// The name of its target, or `None` for passing and for a move that covers an area.
    pub target: Option<Arc<str>>,
    /// The `x` and `y` of the square that it walks to, before anything else.
    pub square: Option<[u32; 2]>,
}

impl Choice {
    /// The basic attack on `target`.
    pub fn attack(target: &str) -> Self {
        Self { action: Move::Attack, target: Some(target.into()), square: None }
    }

    /// An ability, on a target unless it covers an area.
    pub fn cast(ability: &str, target: Option<&str>) -> Self {
        Self { action: Move::Cast(ability.into()), target: target.map(Into::into), square: None }
    }

    /// An item, on a target unless it covers an area.
    pub fn use_item(item: &str, target: Option<&str>) -> Self {
        Self { action: Move::Use(item.into()), target: target.map(Into::into), square: None }
    }

    /// Ending the turn.
    pub fn pass() -> Self {
        Self { action: Move::Pass, target: None, square: None }
    }

    /// A walk to a square.
    pub fn walk(x: u32, y: u32) -> Self {
        Self { action: Move::Walk, target: None, square: Some([x, y]) }
    }

    /// The reserve that takes the place of one who has fallen.
    pub fn replace(reserve: &str) -> Self {
        Self { action: Move::Replace, target: Some(reserve.into()), square: None }
    }
}

/// On a battle's handle: the choices that it is waiting for a player to make one of.
#[derive(Component, Clone, Debug, Default)]
pub struct Prompt {
    who: Option<Arc<str>>,
    choices: Vec<Choice>,
    pub(crate) intents: Vec<Intent>,
}

impl Prompt {
    /// The name of the character who must choose, or `None` while nobody must.
    pub fn who(&self) -> Option<&str> {
        self.who.as_deref()
    }

    /// Every legal choice: attacks, then abilities, then items, then walks, then passing. It is empty only while nobody must choose.
    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    /// The decision that a battle has stopped at.
    pub(crate) fn of(combat: &mut Combat<impl Mode>) -> Self {
        let intents = moves::legal(combat, combat.state.flow.decider());
        Self::offering(combat, intents)
    }

    /// The same, with its legal moves known.
    pub(crate) fn offering(combat: &Combat<impl Mode>, intents: Vec<Intent>) -> Self {
        let (rules, who) = (&combat.program.rules, combat.state.flow.decider());
        let named = |&Intent { action, target, from }: &Intent| Choice {
            square: from.map(|square| square.xy()),
            action: match action {
                MoveId::Attack => Move::Attack,
                MoveId::Cast(ability) => Move::Cast(rules.label(ability).clone()),
                MoveId::Use(item) => Move::Use(rules.label(item).clone()),
                MoveId::Pass => Move::Pass,
                MoveId::Walk => Move::Walk,
                MoveId::Replace => Move::Replace,
            },
            target: target
                .filter(|_| action == MoveId::Replace || !combat.terms(who, action).targets.is_area())
                .map(|target| combat.name(target)),
        };
        Self { who: Some(combat.name(who)), choices: intents.iter().map(named).collect(), intents }
    }
}
