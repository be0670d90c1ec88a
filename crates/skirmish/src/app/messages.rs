//! The components and messages by which a game and its battles talk.

use bevy_ecs::prelude::*;

use crate::{Action, ActionError, Choice, ChoiceError, Diagnostic, StartError, Status};

/// On a battle's entity: where it stands. After a [`Failure::Rule`] it is over, undecided.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct BattleStatus(pub(super) Status);

impl BattleStatus {
    /// Running, waiting for an answer to its [`Prompt`](crate::Prompt), or over.
    pub fn get(&self) -> &Status {
        &self.0
    }
}

/// Keeps a battle from beginning its next step, for instance while an animation plays. A choice is accepted
/// meanwhile, and carried out once the pause ends.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Paused;

/// Something has happened in a battle. It is a message, and it also reaches global observers and the battle's.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct BattleEvent {
    /// The battle.
    #[event_target]
    pub battle: Entity,
    /// The character that it is about, if any.
    pub character: Option<Entity>,
    /// What the event was.
    pub event: crate::Event,
}

/// Write this to answer a battle's [`Prompt`](crate::Prompt).
#[derive(Message, Clone, Debug)]
pub struct SubmitChoice {
    pub(super) battle: Entity,
    pub(super) choice: Choice,
}

impl SubmitChoice {
    /// A choice for whoever this battle is waiting for.
    pub fn new(battle: Entity, choice: Choice) -> Self {
        Self { battle, choice }
    }
}

/// Write this to have an action [carried out](crate::Battle::act) in the middle of a battle, even a [`Paused`] one.
#[derive(Message, Clone, Debug)]
pub struct SubmitAction {
    pub(super) battle: Entity,
    pub(super) action: Action,
}

impl SubmitAction {
    /// Any action of a queue but a `Fight`.
    pub fn new(battle: Entity, action: Action) -> Self {
        Self { battle, action }
    }
}

/// Something has gone wrong with a battle. It is a message, and it also reaches global observers and the battle's.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct BattleFailure {
    /// The battle.
    #[event_target]
    pub battle: Entity,
    /// What the failure was.
    pub failure: Failure,
}

/// What can go wrong with a battle.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The battle could not be started. An entity that was a battle already is as it was, and any other has been despawned.
    #[error(transparent)]
    Start(StartError),
    /// A choice was refused, and changed nothing.
    #[error(transparent)]
    Choice(ChoiceError),
    /// An action was not carried out, and changed nothing.
    #[error(transparent)]
    Action(ActionError),
    /// A rule had no answer, or a class's system has panicked, which has ended the battle.
    #[error(transparent)]
    Rule(Box<Diagnostic>),
}
