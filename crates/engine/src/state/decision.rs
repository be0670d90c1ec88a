//! A decision is the one way in which a battle asks what a character does.
//!
//! It is a task on the agenda, so it can come up anywhere. A [`Policy`] answers it with one of its legal moves.

use serde::{Deserialize, Serialize};
use skirmish_rules::program::{CharacterId, ChoiceId};

use super::intent::Intent;

/// Who answers a team's decisions. Whichever it is, a status's tactics come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// A program's own `Decisions` systems, and then the character's tactics.
    Tactics,
    /// Chance, evenly among the legal moves.
    Random,
    /// The team's [`Model`](super::Model), which is a trained player. Without one, the tactics.
    Model,
    /// Whoever drives the battle, which stops and waits: a person, a search or `best`.
    Driver,
}

/// What a decision asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Question {
    /// What does the character do now, in its turn?
    Action,
    /// Under `Declared`, what will it do when its turn comes?
    Declaration,
    /// The character has fallen. Which reserve takes its place?
    Replacement,
    /// Which of the things that a rule offers does the character pick? This can come up in the middle of an action.
    Choice(ChoiceId),
}

impl Question {
    /// The choice that it asks, if it is one.
    pub fn choice(self) -> Option<ChoiceId> {
        if let Self::Choice(choice) = self { Some(choice) } else { None }
    }
}

/// How far a decision has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Answer {
    /// Nobody has been asked yet.
    Unasked,
    /// No status has imposed a move, so the policy is asked next.
    Free,
    /// The battle has stopped for the policy.
    Awaited,
    /// The policy has answered, and the next step makes this move.
    Given(Intent),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Decision {
    pub(crate) who: CharacterId,
    pub(crate) question: Question,
    pub(crate) answer: Answer,
}

impl Decision {
    pub(crate) fn new(who: CharacterId, question: Question) -> Self {
        Self { who, question, answer: Answer::Unasked }
    }

    pub(crate) fn ids_mut(&mut self) -> impl Iterator<Item = &mut CharacterId> {
        let target = if let Answer::Given(intent) = &mut self.answer { intent.target.as_mut() } else { None };
        [&mut self.who].into_iter().chain(target)
    }
}

/// What a [`Question::Choice`] is among. Chance may have had a part in that, so it is kept until the answer comes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Offer {
    pub(crate) choice: ChoiceId,
    pub(crate) moves: Vec<Intent>,
    /// How many more characters a selector picks after this one.
    pub(crate) more: u32,
}
