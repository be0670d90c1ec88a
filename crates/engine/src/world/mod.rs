//! Battles as entities of any `World` that [`build_schedule`](crate::build_schedule) has prepared.

pub mod control;
pub mod host;
mod prompt;
mod spawn;

pub use prompt::{Choice, Move, Prompt};
pub(crate) use spawn::{despawn_beyond, muster, muster_summons};
