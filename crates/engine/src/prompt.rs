//! The choices that a player's character is offered, by name.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use skirmish_rules::program::{CharacterId, Square};

use crate::combat::Combat;
use crate::eval::Access;
use crate::rules::{moves, reach};
use crate::state::{Approach, Decision, Intent, MoveId, Question};
use crate::texts;

/// What a character can spend its turn on, or answer a choice with.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// The character's basic attack.
    Attack,
    /// The ability with this name.
    Cast(Arc<str>),
    /// The item with this name.
    Use(Arc<str>),
    /// The character ends its turn.
    Pass,
    /// The character walks to its choice's square, and then chooses again.
    Walk,
    /// The character has fallen, and the reserve that is the target takes its place.
    Replace,
    /// The option or the card with this name.
    Choose(Arc<str>),
    /// The character that is the target, for a selector.
    Pick,
    /// An `optional` trigger fires.
    Accept,
    /// An `optional` trigger does not fire, or it takes nothing of what is offered.
    Decline,
}

impl Move {
    /// The name of its ability, item or option, or else `attack`, `pass`, `walk`, `replace`, `pick`, `accept` or `decline`.
    pub fn name(&self) -> &str {
        match self {
            Self::Attack => "attack",
            Self::Cast(name) | Self::Use(name) | Self::Choose(name) => name,
            Self::Pass => "pass",
            Self::Walk => "walk",
            Self::Replace => "replace",
            Self::Pick => "pick",
            Self::Accept => "accept",
            Self::Decline => "decline",
        }
    }
}

/// A move and its target.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    pub action: Move,
    /// The name of its target, or `None` for passing, and for a move that covers an area or strikes at random.
    pub target: Option<Arc<str>>,
    /// The `x` and `y` of the square that it walks to, before anything else.
    pub at: Option<[u32; 2]>,
    /// The `x` and `y` of the square that its area is aimed at, if it is aimed at one.
    pub aim: Option<[u32; 2]>,
}

impl Choice {
    /// A legal move of the decision that a character is being asked, by name.
    pub(crate) fn of(combat: &Combat<impl Access>, who: CharacterId, intent: Intent) -> Self {
        let label = |grant| combat.program.rules.label(grant).clone();
        let action = match intent.action {
            MoveId::Attack => Move::Attack,
            MoveId::Cast(ability) => Move::Cast(label(ability)),
            MoveId::Use(item) => Move::Use(label(item)),
            MoveId::Pass => Move::Pass,
            MoveId::Walk => Move::Walk,
            MoveId::Replace => Move::Replace,
            MoveId::Choose(index) => {
                let asked = combat.state.agenda.asked_choice().expect("an option answers a choice");
                Move::Choose(combat.program.choices[asked].options[index as usize].name.clone())
            }
            MoveId::Card(card) => Move::Choose(label(card)),
            MoveId::Pick => Move::Pick,
            MoveId::Accept => Move::Accept,
            MoveId::Decline => Move::Decline,
        };
        let is_named = matches!(action, Move::Replace | Move::Pick)
            || !(intent.aim.is_some() || combat.terms(who, intent.action).targets.is_area());
        let target = intent.target.filter(|_| is_named).map(|target| combat.name(target));
        Self { action, target, at: intent.square().map(Square::xy), aim: intent.aim.map(Square::xy) }
    }

    /// The basic attack on `target`.
    pub fn attack(target: &str) -> Self {
        Self { action: Move::Attack, target: Some(target.into()), at: None, aim: None }
    }

    /// An ability, on a target unless it covers an area or strikes at random.
    pub fn cast(ability: &str, target: Option<&str>) -> Self {
        Self { action: Move::Cast(ability.into()), target: target.map(Into::into), at: None, aim: None }
    }

    /// An item, on a target unless it covers an area or strikes at random.
    pub fn use_item(item: &str, target: Option<&str>) -> Self {
        Self { action: Move::Use(item.into()), target: target.map(Into::into), at: None, aim: None }
    }

    /// This action, with its area aimed at a square.
    #[must_use]
    pub fn aimed_at(self, x: u32, y: u32) -> Self {
        Self { target: None, aim: Some([x, y]), ..self }
    }

    /// Ending the turn.
    pub fn pass() -> Self {
        Self { action: Move::Pass, target: None, at: None, aim: None }
    }

    /// A walk to a square.
    pub fn walk(x: u32, y: u32) -> Self {
        Self { action: Move::Walk, target: None, at: Some([x, y]), aim: None }
    }

    /// The reserve that takes the place of a fallen character.
    pub fn replace(reserve: &str) -> Self {
        Self { action: Move::Replace, target: Some(reserve.into()), at: None, aim: None }
    }

    /// The option of a choice, or the card, that has this name.
    pub fn choose(option: &str) -> Self {
        Self { action: Move::Choose(option.into()), target: None, at: None, aim: None }
    }

    /// The character that a selector's `Chosen` picks.
    pub fn pick(character: &str) -> Self {
        Self { action: Move::Pick, target: Some(character.into()), at: None, aim: None }
    }

    /// Letting an `optional` trigger fire.
    pub fn accept() -> Self {
        Self { action: Move::Accept, target: None, at: None, aim: None }
    }

    /// Keeping an `optional` trigger from firing, or taking nothing of what is offered.
    pub fn decline() -> Self {
        Self { action: Move::Decline, target: None, at: None, aim: None }
    }
}

/// `Fireball on Orc`, or `walk to (3, 1)`.
impl std::fmt::Display for Choice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let walk = self.at.map(|[x, y]| format!("walk to ({x}, {y})"));
        let action = match (&self.action, &self.target) {
            (Move::Walk, _) => None,
            (Move::Attack, Some(target)) => Some(format!("attack {target}")),
            (Move::Replace, Some(reserve)) => Some(format!("bring in {reserve}")),
            (Move::Pick, Some(target)) => Some(format!("pick {target}")),
            (action, _) if let Some([x, y]) = self.aim => Some(format!("{} at ({x}, {y})", action.name())),
            (action, Some(target)) => Some(format!("{} on {target}", action.name())),
            (action, None) => Some(action.name().into()),
        };
        f.write_str(&Vec::from_iter(walk.into_iter().chain(action)).join(", then "))
    }
}

/// Why a choice was not accepted. The battle is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ChoiceError {
    /// No player is being asked.
    #[error("the battle is not waiting for a choice")]
    NotWaiting,
    /// The character lacks the ability or item, or cannot use it now.
    #[error("that move is not available; the prompt lists those that are")]
    UnavailableMove,
    /// The move is available, but not on that target.
    #[error("that is not a legal target for this move; the prompt lists those that are")]
    IllegalTarget,
}

/// On a battle's handle: the choices that it is waiting for a player to make one of.
#[derive(Component, Clone, Debug, Default)]
pub struct Prompt {
    who: Option<Arc<str>>,
    topic: Option<Arc<str>>,
    choices: Vec<Choice>,
    texts: Vec<Option<String>>,
    pub(crate) intents: Vec<Intent>,
    /// Each move that is aimed at a square, by its place among the choices, and every square in its range.
    aims: Vec<(usize, Vec<Square>)>,
}

impl Prompt {
    /// The name of the character who must choose, or `None` while nobody must.
    pub fn who(&self) -> Option<&str> {
        self.who.as_deref()
    }

    /// Every legal choice: attacks, then abilities, then items, then walks, then passing. It is empty only while nobody must choose.
    ///
    /// An area that is aimed at a square has one choice for each set of characters that it can cover. Any of its
    /// [`aims`](Self::aims) is accepted too.
    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    /// Every square that a move's area can be aimed at just now, in reading order.
    pub fn aims(&self, action: &Move) -> impl Iterator<Item = [u32; 2]> {
        let aims = self.aims.iter().find(|(place, _)| self.choices[*place].action == *action);
        aims.into_iter().flat_map(|(_, squares)| squares).map(|square| square.xy())
    }

    /// If a rule has stopped for the answer, the name of its choice, or else of its ability, item or status. It is `None`
    /// where the character is asked for an action, or for a reserve to replace it.
    pub fn topic(&self) -> Option<&str> {
        self.topic.as_deref()
    }

    /// The `text` of the ability, item or option behind one of its choices, as it is for the character just now.
    pub fn text(&self, choice: &Choice) -> Option<&str> {
        self.texts[self.choices.iter().position(|legal| legal == choice)?].as_deref()
    }

    /// What one of its choices stands for.
    pub(crate) fn intent(&self, choice: &Choice) -> Result<Intent, ChoiceError> {
        match self.choices.iter().position(|legal| legal == choice) {
            Some(index) => Ok(self.intents[index]),
            None if let Some(intent) = self.aimed_freely(choice) => Ok(intent),
            None if self.who.is_none() => Err(ChoiceError::NotWaiting),
            None if self.choices.iter().any(|legal| legal.action == choice.action) => {
                Err(ChoiceError::IllegalTarget)
            }
            None => Err(ChoiceError::UnavailableMove),
        }
    }

    fn aimed_freely(&self, choice: &Choice) -> Option<Intent> {
        let (place, squares) = self
            .aims
            .iter()
            .find(|(place, _)| Choice { aim: choice.aim, ..self.choices[*place].clone() } == *choice)?;
        let aim = squares.iter().find(|square| Some(square.xy()) == choice.aim)?;
        Some(Intent { aim: Some(*aim), ..self.intents[*place] })
    }

    /// The choices of a decision. A walk and the action at its end are two decisions, unless they are declared.
    pub(crate) fn of(combat: &mut Combat<impl Access>, decision: Decision) -> Self {
        let mut choices = IndexMap::<_, _, FxBuildHasher>::default();
        for intent in moves::legal(combat, decision) {
            let is_one_decision = intent.approach == Approach::Stay || intent.is_walk();
            if is_one_decision || decision.question == Question::Declaration {
                choices.entry(Choice::of(combat, decision.who, intent)).or_insert(intent);
            }
        }
        let (choices, intents): (_, Vec<_>) = choices.into_iter().unzip();
        let texts = intents.iter().map(|intent| texts::of_move(combat, decision, *intent)).collect();
        let topic = decision.question.choice().map(|choice| combat.program.choices[choice].name.clone());
        let mut aims = Vec::<(usize, _)>::new();
        for (place, intent) in intents.iter().enumerate() {
            let is_new = aims.iter().all(|(known, _)| intents[*known].action != intent.action);
            if intent.aim.is_some() && intent.approach == Approach::Stay && is_new {
                aims.push((place, reach::squares_in_range(combat, decision.who, intent.action)));
            }
        }
        Self { who: Some(combat.name(decision.who)), topic, choices, texts, intents, aims }
    }
}
