//! How a fight or a battle ended.

use serde::{Deserialize, Serialize};
use skirmish_rules::program::TeamId;

/// How a fight or a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Ending {
    /// One team stands.
    Win(TeamId),
    /// None does.
    Draw,
    /// A fight ran out of rounds.
    Timeout,
    /// Several teams stand.
    Undecided,
}
