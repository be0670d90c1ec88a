//! The engine's systems, in the order of their phases.

pub(crate) mod begin_turn;
mod calculate;
pub(crate) mod cast;
pub(crate) mod choose;
pub(crate) mod combat;
mod deeds;
pub(crate) mod defeat;
pub(crate) mod end_turn;
pub(crate) mod experience;
pub(crate) mod fetch_ahead;
mod fights;
mod loops;
mod prompt;
pub(crate) mod react;
pub(crate) mod resolve;
mod script;
pub(crate) mod summon;
mod tactics;
mod ways;

pub use defeat::Defeat;
pub use prompt::{Choice, Move, Prompt};
