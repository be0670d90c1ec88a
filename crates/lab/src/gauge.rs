//! Measures a scenario's win rates and metrics, by sampling or exactly, for `sweep` and `tune`.

use indexmap::IndexMap;
use serde::Serialize;
use skirmish_rules::{Scenario, Setting};

use crate::sim::Bounds;
use crate::statistics::{Z, share};
use crate::trained::{Spread, blocks, by_practice};
use crate::{Estimate, Judgement, Lab, LabError, MetricReport, Sample, SimOptions, Watched};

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

impl Method {
    pub(crate) fn is_sampled(self) -> bool {
        matches!(self, Self::Sampled { .. })
    }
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
    fn of_sample(sample: &Sample, scenario: &Scenario) -> Self {
        let report = sample.report();
        let estimate = |metric: MetricReport| Estimate { value: metric.mean, interval: metric.interval };
        Self {
            teams: sample.win_rates().map(|(team, rate)| (team.clone(), rate)).collect(),
            metrics: report.metrics.into_iter().map(|(name, metric)| (name, estimate(metric))).collect(),
            draw_rate: share(report.draws, report.battles),
            timeout_rate: share(report.timeouts, report.battles),
            mean_rounds: report.rounds.mean,
            bounds: Bounds::all_in(scenario),
        }
    }

    fn estimates(&mut self) -> impl Iterator<Item = &mut Estimate> {
        self.teams.values_mut().chain(self.metrics.values_mut())
    }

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
                let scenario = watched.map(|it| it.for_sampling(&scenario)).unwrap_or(scenario);
                self.sampled_reading(&scenario, seed, battles)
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

    /// The players of each practice get a share of the battles.
    fn sampled_reading(
        &self,
        scenario: &Scenario,
        seed: u64,
        battles: u64,
    ) -> Result<Option<Reading>, LabError> {
        let (practices, options) =
            (by_practice(scenario), SimOptions { seed, battles, ..SimOptions::default() });
        let sample = |(scenario, block)| self.sample(&self.players_of(scenario)?, scenario, &options, block);
        let samples = practices.iter().zip(blocks(0..battles, practices.len())).map(sample);
        let samples = samples.collect::<Result<Vec<_>, LabError>>()?;
        let mut whole = samples[0].clone();
        samples[1..].iter().for_each(|sample| whole.merge(sample));
        if whole.partial {
            return Ok(None);
        }
        let mut reading = Reading::of_sample(&whole, scenario);
        let mut spreads = vec![Spread::default(); reading.estimates().count()];
        for (practice, sample) in samples.iter().enumerate().filter(|_| samples.len() > 1) {
            let mut own = Reading::of_sample(sample, scenario);
            spreads
                .iter_mut()
                .zip(own.estimates())
                .for_each(|(it, own)| it.add(practice, own.value, sample.battles()));
        }
        reading
            .estimates()
            .zip(spreads)
            .for_each(|(estimate, spread)| *estimate = spread.widen(*estimate, Z));
        reading.teams.values_mut().for_each(|rate| *rate = rate.as_rate());
        Ok(Some(reading))
    }
}
