//! Who plays: the teams that follow no list, but look ahead.
//!
//! Their battles stop at each decision. A [`Decider`] answers it, from the solution of `best` or by a `search`.
//! To both, a move is opaque.

mod best;
mod decider;
mod lineup;
mod matrix;
mod move_value;
mod order;
mod players;
mod playout;
mod race;
mod regret;
mod search;
mod session;
mod simultaneous;
mod sweep;
mod tree;
mod values;

pub(crate) use best::{RoundValues, Solution};
pub(crate) use decider::{Decider, MoveCount, MoveCounts, Occasion};
pub use lineup::Lineup;
pub(crate) use matrix::Matrix;
pub use move_value::MoveValue;
pub use players::Players;
pub(crate) use players::policies;
pub use playout::SearchResult;
pub use search::Search;
pub use session::{Match, Menu, Suggestion};
