//! Battles as entities of any `World` that [`build_schedule`](crate::build_schedule) has prepared.

pub mod control;
pub mod host;
mod perform;
mod spawn;

pub use perform::{PerformError, perform};
pub use spawn::{Arrivals, introduce};
pub(crate) use spawn::{despawn_beyond, muster, muster_summons};
