//! Compiles a scenario: its characters, its maps, its queue of actions and its players.

pub(super) mod cast;
pub(super) mod compiler;
pub(super) mod forks;
pub(super) mod maps;
pub(super) mod players;
pub(super) mod queue;
pub(super) mod script;
