//! The one door through which all chance comes.
//!
//! Sampling draws from the battle's own stream. For exact odds a [`Tape`] takes its place, and answers
//! each question in turn with every answer that it can have.

mod calculations;
mod dice;
mod tape;

pub use calculations::Effort;
pub(crate) use calculations::{Reached, Way};
pub use dice::mix;
pub(crate) use dice::{AnyDice, Chance, Dice};
pub(crate) use tape::Tape;
