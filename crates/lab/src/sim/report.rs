//! What a sample says.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use super::sample::{
    AbilityTotals, CharacterTotals, Distribution, FightTotals, RuleTotals, Sample, Subject, battles_in,
};
use crate::statistics::{percentile, share};
use crate::{Casting, Judgement, Layout, Mean, Watched};

/// The result of `sim`.
#[derive(Clone, Debug, Serialize)]
pub struct Sim {
    /// How many battles were run.
    pub battles: u64,
    /// Their seed.
    pub seed: u64,
    /// Whether it was stopped before all that were asked for.
    pub partial: bool,
    /// What came of `--precision`, if it was given.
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
    /// Each fight.
    pub fights: Vec<FightReport>,
    /// The scenario's metrics.
    pub metrics: IndexMap<String, MetricReport>,
    /// Rules that took part and were never used.
    pub never_fired: NeverFired,
    /// The scenario's `Expect` actions.
    pub checks: Vec<CheckReport>,
    /// Its `expect` list, apart from `Matchups`.
    pub expectations: Vec<Judgement>,
    /// Battles that are worth a look.
    pub replays: Replays,
    /// The answer to `--find`.
    pub found: Option<Found>,
    /// Who plays, unless nothing is said of that.
    #[serde(flatten)]
    pub casting: Option<Casting>,
}

/// A precision that was asked for.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Precision {
    /// How far a win rate's interval may reach from it, in percentage points.
    pub points: f64,
    /// Whether every interval was within that before the battles ran out.
    pub reached: bool,
}

/// A team's wins.
#[derive(Clone, Debug, Serialize)]
pub struct TeamReport {
    /// How many.
    pub wins: u64,
    /// Their share of all battles.
    pub win_rate: f64,
    /// Its 95% Wilson interval.
    pub interval: [f64; 2],
    /// The scenario's metrics, over the battles that it wins.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub metrics: IndexMap<String, Mean>,
}

/// A distribution of rounds.
#[derive(Clone, Debug, Serialize)]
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
pub struct CharacterReport {
    /// Its team. A summon has none of its own, since it joins whoever calls it.
    pub team: Option<String>,
    /// The team that it is summoned for, if that is always the same.
    #[serde(skip)]
    pub summoned_for: Option<String>,
    /// How many of it take part in a battle, on average.
    pub appearances: f64,
    /// The health that it takes from others.
    pub damage_dealt: f64,
    /// The health that it loses to hits.
    pub damage_taken: f64,
    /// What its hits have left over.
    pub overkill: f64,
    /// The health that it restores.
    pub healing: f64,
    /// The turns that it begins.
    pub turns: f64,
    /// Those of them in which it does nothing but pass.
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
    /// The same by attack, ability, item or status, the most damage first.
    pub abilities: IndexMap<String, AbilityReport>,
    /// The share of its turns that it begins with each status.
    pub status_uptime: BTreeMap<String, f64>,
}

/// What one character does with one attack, ability, item or status.
#[derive(Clone, Debug, Serialize)]
#[expect(missing_docs, reason = "as for the whole character")]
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
pub struct FightReport {
    /// Its name.
    pub name: String,
    /// The share of battles that reach it.
    pub reached: f64,
    /// How long it takes.
    pub rounds: Rounds,
    /// The teams in it.
    pub teams: IndexMap<String, FightTeam>,
    /// Where on its map characters fall, in reading order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub falls: Vec<Falls>,
    /// That map.
    #[serde(skip)]
    pub layout: Option<Arc<Layout>>,
}

/// The members of one team who fall on one square.
#[derive(Clone, Debug, Serialize)]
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
pub struct NeverFired {
    pub tactics: Vec<UnusedTactic>,
    pub triggers: Vec<UnusedTrigger>,
}

/// A tactic that was never chosen.
#[derive(Clone, Debug, Serialize)]
pub struct UnusedTactic {
    /// Where it stands, as a path for `--set`.
    pub path: String,
    /// Its ability or item, or `attack`.
    #[serde(rename = "use")]
    pub action: String,
}

/// A trigger that never fired.
#[derive(Clone, Debug, Serialize)]
pub struct UnusedTrigger {
    /// Where it stands, as a path for `--set`.
    pub path: String,
    /// Its moment.
    pub on: String,
}

/// An `Expect` action.
#[derive(Clone, Debug, Serialize)]
pub struct CheckReport {
    /// Its formula.
    pub that: String,
    /// In how many battles it did not hold.
    pub failures: u64,
    /// The first of those.
    pub first_failure: Option<u64>,
}

/// The numbers of battles for `run --battle`.
#[derive(Clone, Debug, Serialize)]
pub struct Replays {
    /// One with the most common ending, of about the median length.
    pub typical: Option<u64>,
    /// The one whose winner had the least health left.
    pub closest: Option<u64>,
    /// One that the least successful winner won.
    pub upset: Option<u64>,
}

/// The battles at whose end a formula held.
#[derive(Clone, Debug, Serialize)]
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

impl Rounds {
    fn new(histogram: BTreeMap<u64, u64>, mean: Option<f64>) -> Self {
        let [p5, p50, p95] = [5, 50, 95].map(|percent| percentile(&histogram, percent));
        let total = |weight: fn(u64) -> f64| {
            histogram.iter().map(|(rounds, count)| weight(*rounds) * *count as f64).sum::<f64>()
        };
        let mean = mean.unwrap_or_else(|| total(|rounds| rounds as f64) / total(|_| 1.0).max(1.0) + 0.0);
        Self { mean, p5, p50, p95, histogram: histogram.into_iter().collect() }
    }
}

impl Sample {
    /// What it says.
    pub fn report(&self) -> Sim {
        let (totals, battles) = (&self.totals, self.battles());
        let mut lengths = BTreeMap::new();
        for (rounds, these) in self.lengths().flatten() {
            let count: &mut u64 = lengths.entry(rounds.unsigned_abs()).or_default();
            *count = count.saturating_add(these.count);
        }
        let rounds = Rounds::new(lengths, Some(share(totals.rounds, battles)));
        let team = |(name, rate): (&String, crate::Estimate)| {
            let wins = battles_in(&totals.wins[name]);
            let mean = |metric: &String| {
                let sum = totals.when_won.get(name).and_then(|sums| sums.get(metric));
                (metric.clone(), Mean { mean: sum.map(|sum| share(*sum, wins) / 1e6) })
            };
            let metrics = totals.metrics.keys().map(mean).collect();
            (name.clone(), TeamReport { wins, win_rate: rate.value, interval: rate.interval, metrics })
        };
        let check = |(that, index): (&String, u32)| {
            let failed = totals.failed.get(&index);
            CheckReport {
                that: that.clone(),
                failures: failed.map_or(0, |failed| failed.count),
                first_failure: failed.map(|failed| failed.first),
            }
        };
        let mut layouts = BTreeMap::new();
        for (layout, fights) in &self.maps {
            let layout = Arc::new(layout.clone());
            layouts.extend(fights.iter().map(|fight| (*fight, layout.clone())));
        }
        let took_part = totals.characters.iter().filter(|(_, character)| character.appearances > 0);
        Sim {
            battles,
            seed: self.questions.seed,
            partial: self.partial,
            precision: self
                .precision
                .map(|points| Precision { points, reached: self.is_precise(points / 100.0) }),
            actions: totals.actions,
            draws: battles_in(&totals.draws),
            timeouts: battles_in(&totals.timeouts),
            undecided: battles_in(&totals.undecided),
            teams: self.win_rates().map(team).collect(),
            mean_actions: share(totals.actions, battles),
            characters: took_part
                .map(|(name, totals)| {
                    (name.clone(), character(totals, self.teams.get(name).cloned().flatten(), battles))
                })
                .collect(),
            fights: self
                .questions
                .fights
                .iter()
                .zip(totals.fights.values())
                .enumerate()
                .map(|(index, (name, totals))| self.fight(name, totals, layouts.remove(&index)))
                .collect(),
            metrics: totals
                .metrics
                .iter()
                .map(|(name, totals)| (name.clone(), metric(totals, self.mean_of(totals))))
                .collect(),
            never_fired: NeverFired {
                tactics: unused(&totals.tactics)
                    .map(|(path, action)| UnusedTactic { path, action })
                    .collect(),
                triggers: unused(&totals.triggers).map(|(path, on)| UnusedTrigger { path, on }).collect(),
            },
            checks: self.questions.checks.iter().zip(0..).map(check).collect(),
            expectations: self.judgements(false),
            replays: self.replays(rounds.p50),
            found: self.questions.find.clone().map(|formula| Found {
                formula,
                count: self.found.1,
                battles: self.found.0.clone(),
            }),
            casting: self.questions.casting.clone(),
            rounds,
        }
    }

    /// The `expect` list, judged. If the scenario has no chance in it, the sample is `exact`.
    pub(crate) fn judgements(&self, exact: bool) -> Vec<Judgement> {
        let judge = |bounds: &super::sample::Bounds| {
            let (watched, mut estimate) = match &bounds.of {
                Subject::WinRate(team) => {
                    (Watched::Team(team.clone()), self.win_rates().find(|(name, _)| *name == team)?.1)
                }
                Subject::Mean(metric) => {
                    (Watched::Metric(metric.clone()), self.mean_of(self.totals.metrics.get(metric)?))
                }
            };
            if exact {
                estimate = crate::Estimate::exact(estimate.value);
            }
            let judgement = watched.judge(estimate, bounds.min, bounds.max);
            Some(Judgement { conclusive: judgement.conclusive && self.battles() > 0, ..judgement })
        };
        self.questions.expectations.iter().filter_map(judge).collect()
    }

    fn fight(&self, name: &str, totals: &FightTotals, layout: Option<Arc<Layout>>) -> FightReport {
        let reached = totals.rounds.values().fold(0_u64, |total, count| total.saturating_add(*count));
        let teams = self.totals.wins.keys().filter_map(|name| {
            let team = totals.teams.get(name).filter(|team| team.max_health > 0 || team.wins > 0)?;
            let mana_left = (team.max_mana > 0).then(|| share(team.mana, team.max_mana));
            Some((
                name.clone(),
                FightTeam {
                    win_rate: share(team.wins, reached),
                    health_left: share(team.health, team.max_health),
                    mana_left,
                },
            ))
        });
        let rounds = Rounds::new(
            totals.rounds.iter().map(|(rounds, count)| (u64::from(*rounds), *count)).collect(),
            None,
        );
        let squares =
            totals.falls.iter().flat_map(|(y, row)| row.iter().map(move |(x, teams)| ([*x, *y], teams)));
        let falls = squares.flat_map(|(at, teams)| {
            teams.iter().map(move |(team, falls)| Falls {
                team: team.clone(),
                at,
                mean: share(*falls, reached),
            })
        });
        FightReport {
            name: name.into(),
            reached: share(reached, self.battles()),
            rounds,
            teams: teams.collect(),
            falls: falls.collect(),
            layout,
        }
    }

    fn replays(&self, median: u64) -> Replays {
        let commonest = self.lengths().max_by_key(|lengths| battles_in(lengths)).into_iter().flatten();
        let winners = || self.totals.wins.values().filter(|wins| !wins.is_empty());
        let underdog = winners().min_by_key(|wins| battles_in(wins)).filter(|_| winners().count() > 1);
        Replays {
            typical: commonest
                .min_by_key(|(rounds, _)| rounds.unsigned_abs().abs_diff(median))
                .map(|(_, battles)| battles.first),
            closest: self.closest.map(|(_, number)| number),
            upset: underdog.and_then(|wins| wins.values().map(|battles| battles.first).min()),
        }
    }
}

/// The path and label of each rule that was never used.
fn unused(rules: &BTreeMap<String, RuleTotals>) -> impl Iterator<Item = (String, String)> {
    rules.iter().filter(|(_, rule)| rule.uses == 0).map(|(path, rule)| (path.clone(), rule.label.clone()))
}

fn character(totals: &CharacterTotals, team: Option<String>, battles: u64) -> CharacterReport {
    let (each, amount) = (
        |count: u64| share(count, totals.appearances),
        |millionths: i128| share(millionths, totals.appearances) / 1e6,
    );
    let all = |part: fn(&AbilityTotals) -> i128| {
        amount(totals.abilities.values().map(part).fold(0, i128::saturating_add))
    };
    let mut abilities: Vec<_> = totals.abilities.iter().collect();
    abilities.sort_by_key(|(_, used)| std::cmp::Reverse((used.damage, used.healing)));
    let ability = |used: &AbilityTotals| AbilityReport {
        uses: each(used.uses),
        drawn: each(used.drawn),
        hits: each(used.hits),
        damage: amount(used.damage),
        overkill: amount(used.overkill),
        healing: amount(used.healing),
    };
    CharacterReport {
        team,
        summoned_for: totals.summoned.keys().next().filter(|_| totals.summoned.len() == 1).cloned(),
        appearances: share(totals.appearances, battles),
        damage_dealt: all(|used| used.damage),
        damage_taken: amount(totals.taken),
        overkill: all(|used| used.overkill),
        healing: all(|used| used.healing),
        turns: each(totals.turns),
        passes: each(totals.passes),
        reactions: each(totals.reactions),
        switches: each(totals.switches),
        death_rate: each(totals.deaths),
        abilities: abilities.into_iter().map(|(name, used)| (name.clone(), ability(used))).collect(),
        status_uptime: totals
            .statuses
            .iter()
            .map(|(name, turns)| (name.clone(), share(*turns, totals.turns)))
            .collect(),
    }
}

fn metric(totals: &Distribution, mean: crate::Estimate) -> MetricReport {
    let [min, max] = totals.moments.range();
    let [p5, p50, p95] =
        [5, 50, 95].map(|percent| (percentile(&totals.histogram, percent) as f64 / 1e6).max(min).min(max));
    MetricReport { mean: mean.value, interval: mean.interval, min, p5, p50, p95, max }
}
