//! What the battles of a run must remember, since their queue can go more than one way.

use educe::Educe;
use serde::{Deserialize, Serialize};
use skirmish_rules::program::{FightId, TeamId, Word};

/// An option that a named choice has offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Offered {
    /// The name of the choice.
    pub choice: Word,
    /// The name of the option.
    pub option: Word,
    /// The team that had the choice.
    pub team: TeamId,
    /// Whether the option was picked.
    pub is_picked: bool,
}

#[derive(Educe, Debug, Default, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
#[serde(deny_unknown_fields)]
pub(crate) struct Run {
    /// The fights that have begun.
    pub(crate) route: Vec<FightId>,
    /// The options that must not come up again yet, each after the memory of its `OneOf`, sorted.
    pub(crate) used_options: Vec<(u32, Word)>,
    /// The offers of the turn or queued action that is under way or has just ended, sorted. Exact odds read them from
    /// the state at its end. Were they kept for longer, situations that differ only in their past would never merge.
    #[serde(default)]
    pub(crate) recent_offers: Vec<Offered>,
}
