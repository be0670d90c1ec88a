//! What a sample says.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::result::*;
use super::sample::{Bounds, Sample, Subject};
use super::totals::{
    AbilityTotals, CharacterTotals, Distribution, FightTotals, OptionTotals, RuleTotals, battles_in,
};
use crate::statistics::{percentile, share};
use crate::{Choices, Estimate, Judgement, Layout, Mean, OptionReport, RunReport};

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
    /// What the sample says.
    pub fn report(&self) -> Sim {
        let (totals, battles) = (&self.totals, self.battles());
        let mut lengths = BTreeMap::new();
        for (rounds, these) in self.lengths().flatten() {
            let count: &mut u64 = lengths.entry(rounds.unsigned_abs()).or_default();
            *count = count.saturating_add(these.count);
        }
        let rounds = Rounds::new(lengths, Some(share(totals.rounds, battles)));
        let team = |(name, rate): (&String, Estimate)| {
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
        let has_come = |team: &String| {
            let may_be_member =
                |name: &String| self.teams.get(name).is_some_and(|it| it.iter().all(|it| it == team));
            self.questions.runner.is_none()
                || battles == 0
                || took_part.clone().any(|(name, _)| may_be_member(name))
        };
        let teams = self.win_rates().filter(|(name, _)| has_come(name)).map(team).collect();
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
            teams,
            run: self.run(),
            choices: self.choices(),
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
            lineup: self.questions.lineup.clone(),
            rounds,
        }
    }

    /// The `expect` list, judged. If the scenario has no chance in it, the sample is `exact`.
    pub(crate) fn judgements(&self, exact: bool) -> Vec<Judgement> {
        let judge = |bounds: &Bounds| {
            let mut estimate = match &bounds.of {
                Subject::WinRate(team) => self.win_rates().find(|(name, _)| *name == team)?.1,
                Subject::Mean(metric) => self.mean_of(self.totals.metrics.get(metric)?),
            };
            if exact {
                estimate = Estimate::exact(estimate.value);
            }
            let judgement = bounds.watched().judge(estimate, bounds.min, bounds.max);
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
            reached: share(
                if self.questions.runner.is_some() { totals.runs } else { reached },
                self.battles(),
            ),
            fought: self.questions.runner.as_ref().map(|_| share(reached, self.battles())),
            rounds,
            teams: teams.collect(),
            falls: falls.collect(),
            layout,
        }
    }

    fn run(&self) -> Option<RunReport> {
        let (totals, battles) = (&self.totals, self.battles());
        // A queue has fewer fights than this, so only a damaged shard can count more.
        let most = *totals.fights_won.range(..1 << 20).next_back()?.0;
        let with = |fights| share(totals.fights_won.get(&fights).copied().unwrap_or(0), battles);
        let ended = totals.fights.values().map(|fight| share(fight.ended, battles));
        Some(RunReport {
            team: self.questions.runner.clone().filter(|_| !self.questions.fights.is_empty())?,
            fights_won: (0..=most).map(with).collect(),
            ended_by: self.questions.fights.iter().cloned().zip(ended).collect(),
            ended_elsewhere: share(totals.ended_elsewhere, battles),
        })
    }

    fn choices(&self) -> Choices {
        let option = |(name, it): (&String, &OptionTotals)| {
            let won = (it.runs > 0).then(|| Estimate::rate(it.wins.min(it.runs), it.runs));
            let report = OptionReport {
                offered: share(it.offered, self.battles()),
                picked: share(it.picked, self.battles()),
                pick_rate: (it.offered > 0).then(|| share(it.picked, it.offered)),
                win_rate: won.map(|won| won.value),
                interval: won.map(|won| won.interval),
            };
            (name.clone(), report)
        };
        let met = self.totals.choices.iter().filter(|(_, options)| options.values().any(|it| it.offered > 0));
        met.map(|(name, options)| (name.clone(), options.iter().map(option).collect())).collect()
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

fn metric(totals: &Distribution, mean: Estimate) -> MetricReport {
    let [min, max] = totals.moments.range();
    let [p5, p50, p95] =
        [5, 50, 95].map(|percent| (percentile(&totals.histogram, percent) as f64 / 1e6).max(min).min(max));
    MetricReport { mean: mean.value, interval: mean.interval, min, p5, p50, p95, max }
}
