//! Measures a scenario's win rates and metrics, by sampling or exactly, for `sweep` and `tune`.

use indexmap::IndexMap;
use serde::Serialize;
use skirmish_rules::{Scenario, Setting};

use crate::sim::Bounds;
use crate::statistics::share;
use crate::{Estimate, Judgement, Lab, LabError, SimOptions, Watched};

/// How to measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "method", rename_all = "snake_case")]
pub enum Method {
    /// By `sim`.
    Sampled {
        /// The seed, which is the same for every measurement so that they differ only by what was changed.
        seed: u64,
        /// The battles of each.
        battles: u64,
    },
    /// By `odds`.
    Exact {
        /// The limit on states.
        max_states: usize,
    },
}

/// What was measured.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// Each team's win rate.
    pub teams: IndexMap<String, Estimate>,
    /// Each metric's mean.
    pub metrics: IndexMap<String, Estimate>,
    /// The share of draws.
    pub draw_rate: f64,
    /// The share of timeouts.
    pub timeout_rate: f64,
    /// The mean number of rounds.
    pub mean_rounds: f64,
    /// The scenario's `expect` list, apart from `Matchups`.
    #[serde(skip)]
    bounds: Vec<Bounds>,
}

impl Reading {
    /// The watched number, held to all that `expect` says of it, if that is anything.
    pub(crate) fn judgement(&self, watched: &Watched) -> Option<Judgement> {
        let own = || self.bounds.iter().filter(|bounds| bounds.watched() == *watched);
        let min = own().filter_map(|bounds| bounds.min).reduce(f64::max);
        let max = own().filter_map(|bounds| bounds.max).reduce(f64::min);
        own().next().map(|_| watched.judge(self.of(watched), min, max))
    }

    /// Each entry of `expect`, apart from `Matchups`.
    pub(crate) fn judgements(&self) -> Vec<Judgement> {
        let judge = |bounds: &Bounds| {
            let watched = bounds.watched();
            watched.judge(self.of(&watched), bounds.min, bounds.max)
        };
        self.bounds.iter().map(judge).collect()
    }

    /// The number that is watched. A team that is not there wins nothing.
    pub fn of(&self, watched: &Watched) -> Estimate {
        match watched {
            Watched::Team(team) => self.teams.get(team),
            Watched::Metric(metric) => self.metrics.get(metric),
        }
        .map_or(Estimate::exact(0.0), |estimate| *estimate)
    }
}

impl Lab<'_> {
    /// Measures `scenario` with some settings. `None` means that the lab was stopped first.
    pub(crate) fn measure(
        &self,
        scenario: &Scenario,
        settings: &[Setting],
        method: Method,
        watched: Option<&Watched>,
    ) -> Result<Option<Reading>, LabError> {
        let changed = || {
            let scenario = scenario.variant(settings)?;
            watched.map_or(Ok(()), |it| it.check(&scenario)).map(|()| scenario)
        };
        let measure = || match (changed()?, method) {
            (scenario, Method::Sampled { seed, battles }) => {
                let seed = if settings.iter().any(Setting::is_seed) { scenario.seed() } else { seed };
                let players = self.players_of(&scenario)?;
                let scenario = watched.map(|it| it.for_sampling(&scenario)).unwrap_or(scenario);
                let sample = self.sim_with(
                    &players,
                    &scenario,
                    &SimOptions { seed, battles, ..SimOptions::default() },
                )?;
                let report = sample.report();
                Ok((!report.partial).then(|| Reading {
                    teams: sample.win_rates().map(|(team, rate)| (team.clone(), rate)).collect(),
                    metrics: report
                        .metrics
                        .into_iter()
                        .map(|(name, metric)| {
                            (name, Estimate { value: metric.mean, interval: metric.interval })
                        })
                        .collect(),
                    draw_rate: share(report.draws, battles),
                    timeout_rate: share(report.timeouts, battles),
                    mean_rounds: report.rounds.mean,
                    bounds: Bounds::all_in(&scenario),
                }))
            }
            (_, Method::Exact { .. }) if self.stopped() => Ok(None),
            (scenario, Method::Exact { max_states }) => {
                let odds = self.odds(&scenario, max_states)?;
                let length = watched.and_then(|it| {
                    Some((it.undeclared_length(&scenario)?.into(), it.in_odds(&scenario, &odds)))
                });
                Ok(Some(Reading {
                    teams: odds
                        .teams
                        .into_iter()
                        .map(|(team, odds)| (team, Estimate::exact(odds.win_rate)))
                        .collect(),
                    metrics: odds
                        .metrics
                        .into_iter()
                        .map(|(name, metric)| (name, Estimate::exact(metric.mean)))
                        .chain(length)
                        .collect(),
                    draw_rate: odds.draw_rate,
                    timeout_rate: odds.timeout_rate,
                    mean_rounds: odds.mean_rounds,
                    bounds: Bounds::all_in(&scenario),
                }))
            }
        };
        measure().map_err(|error: LabError| error.with(settings))
    }
}
