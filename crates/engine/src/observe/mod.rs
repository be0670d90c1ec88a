//! What is kept of what happens: nothing, totals, or a log. None of it shapes the battle.

mod event;
mod log;
mod observer;
mod tally;

pub use event::{Defeat, Event, EventKind, Outcome, Vitals};
pub(crate) use log::Log;
pub(crate) use observer::{Observer, Recording, Unobserved};
pub use tally::{FightTally, OriginTally, RowTally, Tally};

pub use crate::state::Refusal;
