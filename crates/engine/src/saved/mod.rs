//! A battle in mid-fight, as versioned RON.
//!
//! It is taken between steps or at a decision, and names things rather than numbering
//! them. So it does not depend on how this release compiles rules, unless it is in the middle of an action. It also holds its whole scenario,
//! so that a later change to a file or a built-in ruleset cannot keep it from opening.
//!
//! Each file has both directions side by side. The text may have been edited, so every number is checked.

mod agenda;
mod battle;
mod character;
mod format;
mod names;
mod progress;
mod sheet;
mod version_1;
mod versions;

pub use battle::{Restored, fork, restore, save};
pub use format::{RestoreError, SaveError, SavedBattle};
pub use sheet::sheet;
