//! What `rank` answers.

use serde::Serialize;

use crate::{Estimate, Practice, Watched};

/// The kinds of [`Field`](super::Field).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "named as there")]
pub enum FieldKind {
    Vary,
    Items,
    Gear,
    Stats,
    Without,
    Options,
}

impl FieldKind {
    /// Whether a candidate's gain is over the scenario as it is. A stat's is over a step down, and an option's over
    /// never taking it.
    pub fn has_one_baseline(self) -> bool {
        !matches!(self, Self::Stats | Self::Options)
    }
}

/// The result of `rank`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ranking {
    /// What was ranked.
    pub kind: FieldKind,
    /// For whom.
    pub character: Option<String>,
    /// The team of the character who is ranked for.
    pub team: Option<String>,
    /// The most that a set of gear may cost.
    pub budget: Option<f64>,
    /// Whether there were too many sets, so that only those near the best that a search found were ranked.
    pub local: bool,
    /// The number that matters.
    pub watched: Watched,
    /// Whether less of it is better.
    pub lowest: bool,
    /// Whether the figures are exact: from `odds`, or from a scenario without chance.
    pub exact: bool,
    /// The seed of the race. The leaders are measured on the next, and the winners on the one after.
    pub seed: Option<u64>,
    /// All the battles that were run.
    pub battles: u64,
    /// Whether the ranking was stopped early.
    pub partial: bool,
    /// The scenario as it is, in the battles of the first candidate, unless it was stopped before any.
    pub baseline: Option<Estimate>,
    /// The first of the `candidates`.
    pub best: Option<Ranked>,
    /// The one of the `candidates` that is best for its price.
    pub best_for_price: Option<Ranked>,
    /// The candidates, best first; for `without`, the greatest loss first.
    pub candidates: Vec<Ranked>,
    /// What could not be ranked.
    pub left_out: Vec<LeftOut>,
    /// The `skirmish set` command that writes `best`, if that is a change to make and the scenario is in a file.
    pub apply: Option<String>,
    /// How the practice of each trained player has turned out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub practice: Vec<Practice>,
}

pub(super) fn direction(kind: FieldKind, lowest: bool) -> f64 {
    if lowest == (kind == FieldKind::Without) { 1.0 } else { -1.0 }
}

impl Ranking {
    /// 1 if the highest gain comes first, and -1 if the lowest does.
    pub fn direction(&self) -> f64 {
        direction(self.kind, self.lowest)
    }

    /// The items that have a price, the best for it first.
    pub fn for_price(&self) -> Vec<(&Ranked, &Worth)> {
        let mut priced: Vec<_> =
            self.candidates.iter().filter_map(|it| Some((it, it.worth.as_ref()?))).collect();
        priced.sort_by_key(|(_, worth)| worth.place);
        priced
    }
}

/// One candidate.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ranked {
    /// What the candidate is called.
    pub name: String,
    /// The `--set` arguments that give it.
    pub set: Vec<String>,
    /// The watched number with it.
    pub result: Estimate,
    /// The scenario as it is, in the same battles as `result`; for a stat, the result of its step down.
    pub baseline: Estimate,
    /// The result less that baseline, battle by battle; for a stat, the change for each point.
    pub gain: Estimate,
    /// The battles behind these figures.
    pub battles: u64,
    /// Whether those battles were run after it had won, so that its figures had no part in choosing it.
    pub confirmed: bool,
    /// Whether the candidate is among several that cannot be told from the best.
    pub tied: bool,
    /// The `value` of an item, or of a set of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub price: Option<f64>,
    /// What an item gives for that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worth: Option<Worth>,
    /// For a stat, the two changes to it that were compared. `set` and `result` are those of the second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<[f64; 2]>,
    /// For an item that can be used but never is, why not. Its gain is then only that of carrying it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unused: Option<String>,
}

/// What an item gives for its price.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Worth {
    /// The item's gain over an empty slot, which is its `gain` unless it displaces another.
    pub total: Estimate,
    /// The candidate's worth for each unit of its price.
    pub per_price: Estimate,
    /// The item's place by that, from 1.
    pub place: usize,
    /// Whether the item is among several that cannot be told from the best for its price.
    pub tied: bool,
}

/// Something that is no candidate.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// An item or a stat.
    pub name: String,
    /// Why.
    pub reason: String,
}

impl LeftOut {
    pub(super) fn new(name: &str, reason: impl Into<String>) -> Self {
        Self { name: name.into(), reason: reason.into() }
    }
}
