//! The choices that a player's character is offered.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use skirmish_rules::program::{CharacterId, Op};

use crate::character::Read;
use crate::scene::Scene;
use crate::state::{Action, Intent, Parties};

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
}

/// A move and its target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    pub action: Move,
    /// The name of its target, or `None` for a move that covers an area.
    pub target: Option<Arc<str>>,
}

impl Choice {
    /// The basic attack on `target`.
    pub fn attack(target: &str) -> Self {
        Self { action: Move::Attack, target: Some(target.into()) }
    }

    /// An ability, on a target unless it covers an area.
    pub fn cast(ability: &str, target: Option<&str>) -> Self {
        Self { action: Move::Cast(ability.into()), target: target.map(Into::into) }
    }

    /// An item, on a target unless it covers an area.
    pub fn use_item(item: &str, target: Option<&str>) -> Self {
        Self { action: Move::Use(item.into()), target: target.map(Into::into) }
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

    /// Every legal choice: attacks, then abilities, then items. It is empty only while nobody must choose.
    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    pub(crate) fn clear(&mut self) {
        *self = Self::default();
    }
}

impl Scene<'_, '_> {
    #[inline(never)]
    pub(super) fn prompt(&mut self, who: CharacterId) -> Prompt {
        let program = self.program;
        let (rules, handle, working) = (&program.rules, self.handle(who), self.battle.journal.working.len());
        let abilities = self.characters.abilities(handle).iter().map(|known| Action::Cast(known.ability));
        let usable =
            |item: &_| !matches!(program.code[rules.feature(*item).body.start as usize], Op::Return(_));
        let items =
            self.characters.items(handle).iter().map(|carried| carried.item).filter(usable).map(Action::Use);
        let mut prompt = Prompt { who: Some(self.name(who)), ..Prompt::default() };
        for action in Vec::from_iter([Action::Attack].into_iter().chain(abilities).chain(items)) {
            if self.check(who, action).is_err() {
                continue;
            }
            let (targets, locals) = (self.targets_of(action), self.locals_of(action));
            let candidates = self.eval(Parties::only(who), locals).candidates(targets);
            for target in candidates.into_iter().take(if targets.is_area() { 1 } else { usize::MAX }) {
                let named = match action {
                    Action::Attack => Move::Attack,
                    Action::Cast(ability) => Move::Cast(rules.label(ability).clone()),
                    Action::Use(item) => Move::Use(rules.label(item).clone()),
                };
                prompt
                    .choices
                    .push(Choice { action: named, target: (!targets.is_area()).then(|| self.name(target)) });
                prompt.intents.push(Intent { action, target: Some(target) });
            }
        }
        self.battle.journal.working.truncate(working);
        prompt
    }
}
