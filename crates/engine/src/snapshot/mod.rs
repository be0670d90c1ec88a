//! Copies of a battle's state, in two forms.
//!
//! A snapshot is compact bytes, taken between any two passes and good only within one process. It
//! resets slots, and is the key under which exact odds merge equal states. A [`SavedBattle`] is RON
//! that names everything, taken between steps and good for ever.

mod compact;
mod pack;
mod saved;

pub use compact::Position;
pub(crate) use compact::Snapshots;
pub use saved::{RestoreError, SaveError, SavedBattle, restore, save};
