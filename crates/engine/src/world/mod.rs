//! Battles as entities of any `World` that [`build_schedule`](crate::build_schedule) has prepared.

mod act;
pub mod control;
pub mod host;
mod spawn;

pub use act::{ActionError, act};
pub use spawn::{Arrivals, introduce};
pub(crate) use spawn::{despawn_beyond, identity, spawn, spawn_roster, spawn_summons, spawn_summons_of};
