//! What `sim` answers.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use crate::{Choices, Judgement, Layout, Lineup, Mean, RunReport};

/// The result of `sim`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sim {
    /// How many battles were run.
    pub battles: u64,
    /// Their seed.
    pub seed: u64,
    /// Whether the sample was stopped before it had all its battles.
    pub partial: bool,
    /// What came of `--precision`, if it was given.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub precision: Option<Precision>,
    /// The actions of all battles together.
    pub actions: u64,
    /// How many battles left nobody standing.
    pub draws: u64,
    /// How many ran out of rounds.
    pub timeouts: u64,
    /// How many ended with several teams standing.
    pub undecided: u64,
    /// Each team's wins.
    pub teams: IndexMap<String, TeamReport>,
    /// The actions of a battle, on average.
    pub mean_actions: f64,
    /// The rounds of a battle, all its fights together.
    pub rounds: Rounds,
    /// Each character, crowd or kind of summon that took part.
    pub characters: IndexMap<String, CharacterReport>,
    /// Each fight. Those of one name are added up.
    pub fights: Vec<FightReport>,
    /// How far it gets, if it is a run with fights.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<RunReport>,
    /// The named choices that have come up.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub choices: Choices,
    /// The scenario's metrics.
    pub metrics: IndexMap<String, MetricReport>,
    /// Rules that took part and were never used.
    pub never_fired: NeverFired,
    /// The scenario's `Expect` actions.
    pub checks: Vec<CheckReport>,
    /// The sample's `expect` list, apart from `Matchups`.
    pub expectations: Vec<Judgement>,
    /// Battles that are worth a look.
    pub replays: Replays,
    /// The answer to `--find`.
    #[doc(hidden)]
    pub found: Option<Found>,
    /// Who plays, unless nothing is said of that.
    #[serde(flatten)]
    pub lineup: Option<Lineup>,
}

/// A precision that was asked for.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Precision {
    /// How far a win rate's interval may reach from it, in percentage points.
    pub points: f64,
    /// Whether every interval was within that before the battles ran out.
    pub reached: bool,
}

/// A team's wins.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TeamReport {
    /// How many.
    pub wins: u64,
    /// Their share of all battles.
    pub win_rate: f64,
    /// The team's 95% Wilson interval.
    pub interval: [f64; 2],
    /// The scenario's metrics, over the battles that it wins.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub metrics: IndexMap<String, Mean>,
}

/// A distribution of rounds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Rounds {
    /// The mean.
    pub mean: f64,
    /// The 5th percentile.
    pub p5: u64,
    /// The median.
    pub p50: u64,
    /// The 95th percentile.
    pub p95: u64,
    /// Each number of rounds, and how often it came up.
    pub histogram: Vec<(u64, u64)>,
}

/// What one character does, on average, in a battle that it takes part in.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CharacterReport {
    /// The character's team. A summon has none of its own, since it joins whoever calls it.
    pub team: Option<String>,
    /// The team that it is summoned for, if that is always the same.
    #[doc(hidden)]
    #[serde(skip)]
    pub summoned_for: Option<String>,
    /// How many of it take part in a battle, on average.
    pub appearances: f64,
    /// The health that it takes from others.
    pub damage_dealt: f64,
    /// The health that it loses to hits.
    pub damage_taken: f64,
    /// What the character's hits have left over.
    pub overkill: f64,
    /// The health that it restores.
    pub healing: f64,
    /// The turns that it begins.
    pub turns: f64,
    /// The turns in which the character does nothing but pass.
    #[serde(skip_serializing_if = "is_zero")]
    pub passes: f64,
    /// How often a trigger of its fires that has a cost.
    #[serde(skip_serializing_if = "is_zero")]
    pub reactions: f64,
    /// How often it comes in from the reserve.
    #[serde(skip_serializing_if = "is_zero")]
    pub switches: f64,
    /// How often it is down at the end.
    pub death_rate: f64,
    /// The character's totals by attack, ability, item or status, the most damage first.
    pub abilities: IndexMap<String, AbilityReport>,
    /// The share of its turns that it begins with each status.
    pub status_uptime: BTreeMap<String, f64>,
}

/// What one character does with one attack, ability, item or status.
#[derive(Clone, Debug, Serialize)]
#[expect(missing_docs, reason = "as for the whole character")]
#[non_exhaustive]
pub struct AbilityReport {
    pub uses: f64,
    /// How often it comes into the hand, as a card.
    #[serde(skip_serializing_if = "is_zero")]
    pub drawn: f64,
    pub hits: f64,
    pub damage: f64,
    pub overkill: f64,
    pub healing: f64,
}

/// One fight of the scenario.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FightReport {
    /// The fight's name.
    pub name: String,
    /// The share of battles that reach it.
    pub reached: f64,
    /// In a run, how often it is fought, on average.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fought: Option<f64>,
    /// How long it takes.
    pub rounds: Rounds,
    /// The teams in it.
    pub teams: IndexMap<String, FightTeam>,
    /// Where on its map characters fall, in reading order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub falls: Vec<Falls>,
    /// The map that the fight is on.
    #[doc(hidden)]
    #[serde(skip)]
    pub layout: Option<Arc<Layout>>,
}

/// The members of one team who fall on one square.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Falls {
    /// The team.
    pub team: String,
    /// The square's x and y.
    pub at: [u32; 2],
    /// How many, on average, of the times that the fight is reached.
    pub mean: f64,
}

/// A team in a fight.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FightTeam {
    /// How often it wins, of the times that the fight is reached.
    pub win_rate: f64,
    /// The share of its health that it has left afterwards.
    pub health_left: f64,
    /// The share of its mana, if it has any.
    pub mana_left: Option<f64>,
}

/// The distribution of a metric. Percentiles have three significant digits.
#[derive(Clone, Debug, Serialize)]
#[expect(missing_docs, reason = "named as usual; the interval is the mean's")]
#[non_exhaustive]
pub struct MetricReport {
    pub mean: f64,
    pub interval: [f64; 2],
    pub min: f64,
    pub p5: f64,
    pub p50: f64,
    pub p95: f64,
    pub max: f64,
}

/// Rules that were never used.
#[derive(Clone, Debug, Serialize)]
#[expect(missing_docs, reason = "named as in RON")]
#[non_exhaustive]
pub struct NeverFired {
    pub tactics: Vec<UnusedTactic>,
    pub triggers: Vec<UnusedTrigger>,
}

/// A tactic that was never chosen.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct UnusedTactic {
    /// Where the tactic stands, as a path for `--set`.
    pub path: String,
    /// The tactic's ability or item, or `attack`.
    #[serde(rename = "use")]
    pub action: String,
}

/// A trigger that never fired.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct UnusedTrigger {
    /// Where the trigger stands, as a path for `--set`.
    pub path: String,
    /// The trigger's moment.
    pub on: String,
}

/// An `Expect` action.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckReport {
    /// The check's formula.
    pub that: String,
    /// In how many battles it did not hold.
    pub failures: u64,
    /// The first of those.
    pub first_failure: Option<u64>,
}

/// The numbers of battles for `run --battle`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Replays {
    /// One with the most common ending, of about the median length.
    pub typical: Option<u64>,
    /// The one whose winner had the least health left.
    pub closest: Option<u64>,
    /// A battle that the least successful winner won.
    pub upset: Option<u64>,
}

/// The battles at whose end a formula held.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Found {
    /// The formula.
    pub formula: String,
    /// How many there were.
    pub count: u64,
    /// The first few.
    pub battles: Vec<u64>,
}

fn is_zero(mean: &f64) -> bool {
    *mean == 0.0
}
