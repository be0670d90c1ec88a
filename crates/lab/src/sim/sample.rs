//! The totals of some battles, with what the scenario asks of them. A shard stores one, which makes this
//! part of a file format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use skirmish_rules::Scenario;
use skirmish_rules::program::{Id, Measure};

use super::counts::{Counts, keep_lowest};
use super::naming::named;
use super::options::{FIND, SimOptions};
use super::totals::{CharacterTotals, Distribution, Lengths, Merge, Totals, battles_in};
use crate::runs::blank_choices;
use crate::statistics::Estimate;
use crate::workers::Workers;
use crate::{Layout, Lineup, Watched};

/// What the scenario asks, as far as a report needs to know.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Questions {
    pub(crate) seed: u64,
    pub(crate) find: Option<String>,
    pub(crate) fights: Vec<String>,
    pub(crate) checks: Vec<String>,
    pub(crate) expectations: Vec<Bounds>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) lineup: Option<Lineup>,
    /// The team whose run it is, if it is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) runner: Option<String>,
}

/// An entry of `expect` that a sample can answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub(crate) of: Subject,
    pub(crate) min: Option<f64>,
    pub(crate) max: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Subject {
    WinRate(String),
    Mean(String),
}

impl Bounds {
    /// A scenario's `expect` list, apart from `Matchups`.
    pub(crate) fn all_in(scenario: &Scenario) -> Vec<Self> {
        let script = &scenario.program().script;
        let bounds = script.expectations.iter().filter_map(|expectation| {
            let of = match expectation.measure {
                Measure::WinRate(team) => Subject::WinRate(script.teams[team].to_string()),
                Measure::Mean(metric) => Subject::Mean(script.metrics[metric].name.clone()),
                Measure::Matchups(..) => return None,
            };
            Some(Self { of, min: expectation.min, max: expectation.max })
        });
        bounds.collect()
    }

    /// The number that it is about.
    pub(crate) fn watched(&self) -> Watched {
        match &self.of {
            Subject::WinRate(team) => Watched::Team(team.clone()),
            Subject::Mean(metric) => Watched::Metric(metric.clone()),
        }
    }
}

/// The totals of some battles of one scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub(crate) questions: Questions,
    pub(crate) partial: bool,
    /// Whether the scenario is known to have no chance in it, so that its means are exact.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) exact: bool,
    /// The `--precision` that was asked for, which a shard cannot have.
    #[serde(skip)]
    pub(crate) precision: Option<f64>,
    pub(crate) totals: Totals,
    pub(crate) found: (Vec<u64>, u64),
    pub(crate) closest: Option<(u64, u64)>,
    /// The team of each of the scenario's own characters; none for crowds that share a name and differ in it.
    #[serde(default)]
    pub(crate) teams: BTreeMap<String, Option<String>>,
    /// The scenario's maps, each with the indices of the fights that are on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) maps: Vec<(Layout, Vec<usize>)>,
}

impl Sample {
    pub(crate) fn empty(scenario: &Scenario, options: &SimOptions) -> Self {
        let script = &scenario.program().script;
        let questions = Questions {
            seed: options.seed,
            find: options.find.clone(),
            fights: script.fight_rows.iter().map(|fight| script.fights[*fight].name.to_string()).collect(),
            checks: script.checks.iter().map(|check| check.text.clone()).collect(),
            expectations: Bounds::all_in(scenario),
            lineup: Lineup::of(scenario.program()),
            runner: script.runner.map(|team| script.teams[team].to_string()),
        };
        // The totals keep the scenario's order, whichever worker reports first.
        let totals = Totals {
            wins: script.teams.iter().map(|team| (team.to_string(), Lengths::new())).collect(),
            metrics: script
                .metrics
                .iter()
                .filter(|metric| metric.name != FIND)
                .map(|metric| (metric.name.clone(), Distribution::default()))
                .collect(),
            characters: script.rows.iter().map(|row| (row.clone(), CharacterTotals::default())).collect(),
            choices: blank_choices(scenario.program()),
            ..Totals::default()
        };
        let mut teams = BTreeMap::new();
        let mut rows: Vec<_> = script.cast.iter().map(|member| (member.row as usize, member.team)).collect();
        rows.dedup();
        for (row, team) in rows {
            let team = script.teams[team].to_string();
            let known = teams.entry(script.rows[row].clone()).or_insert(Some(team.clone()));
            known.take_if(|known| *known != team);
        }
        let mut maps =
            Vec::from_iter(script.maps.iter().map(|map| (Layout::new(map, scenario.program()), Vec::new())));
        for (index, fight) in script.fight_rows.iter().enumerate() {
            if let Some(map) = script.fights[*fight].map {
                maps[map.index()].1.push(index);
            }
        }
        Self { questions, totals, teams, maps, precision: options.precision, ..Self::default() }
    }

    /// How many battles it covers.
    pub fn battles(&self) -> u64 {
        self.lengths().map(battles_in).fold(0, u64::saturating_add)
    }

    pub(crate) fn lengths(&self) -> impl Iterator<Item = &Lengths> {
        self.totals.wins.values().chain([&self.totals.draws, &self.totals.timeouts, &self.totals.undecided])
    }

    pub(crate) fn win_rates(&self) -> impl Iterator<Item = (&String, Estimate)> {
        let battles = self.battles();
        self.totals.wins.iter().map(move |(team, wins)| (team, Estimate::rate(battles_in(wins), battles)))
    }

    pub(super) fn is_precise(&self, reach: f64) -> bool {
        self.battles() > 0
            && self
                .win_rates()
                .all(|(_, rate)| rate.interval.iter().all(|end| (end - rate.value).abs() <= reach))
    }

    /// Whether the sample has battles, and they look as alike as they would without chance.
    pub(super) fn is_uniform(&self) -> bool {
        self.lengths().flatten().count() == 1 && self.totals.metrics.values().all(|it| !it.moments.varies())
    }

    pub(crate) fn mean_of(&self, metric: &Distribution) -> Estimate {
        if self.exact { Estimate::exact(metric.moments.mean()) } else { metric.moments.estimate() }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.totals.merge(&other.totals);
        other.found.0.iter().for_each(|number| keep_lowest(&mut self.found.0, *number));
        self.found.1.merge(&other.found.1);
        self.closest = [self.closest, other.closest].into_iter().flatten().min();
        self.partial |= other.partial;
        self.exact |= other.exact;
    }

    /// Takes over all that the workers have counted.
    pub(crate) fn absorb(&mut self, workers: &mut Workers<'_, Counts>, scenario: &Scenario) {
        for worker in &mut workers.all {
            let (counts, tally) = (std::mem::take(&mut worker.collected), worker.take_tally(scenario));
            let found = if self.questions.find.is_some() { counts.found.clone() } else { Default::default() };
            self.merge(&Self {
                found,
                closest: counts.closest,
                totals: named(scenario.program(), counts, &tally),
                ..Self::default()
            });
        }
    }
}
