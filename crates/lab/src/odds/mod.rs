//! `odds`: exact probabilities, by enumerating the engine's own chance.
//!
//! A state is a snapshot between two passes. Its transitions are found once, by replaying the pass
//! with every answer that its dice can give (`graph`). Probability is then pushed through the states
//! round by round, so that states from different rounds can be one and timeouts still come out exactly.

mod arrivals;
mod census;
mod graph;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;
use skirmish_engine::Ending;
use skirmish_rules::Scenario;
use skirmish_rules::program::Id;

use crate::{Lab, LabError};
use arrivals::Arrivals;
use graph::{Graph, StateId};

/// The most states that `odds` goes through, unless it is told otherwise.
pub const DEFAULT_MAX_STATES: usize = 5_000_000;
/// Probability this small is not followed further: it is below the precision of a float near 1.
const NEGLIGIBLE: f64 = 1e-18;

/// The result of `odds`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Odds {
    /// Each team's chance of winning.
    pub teams: IndexMap<String, TeamOdds>,
    /// The chance that nobody is left.
    pub draw_rate: f64,
    /// The chance of running out of rounds.
    pub timeout_rate: f64,
    /// The chance of ending with several teams standing.
    pub undecided_rate: f64,
    /// The mean number of actions.
    pub mean_actions: f64,
    /// The mean number of rounds, in all fights together.
    pub mean_rounds: f64,
    /// How many states there were.
    pub states: usize,
    /// Each fight.
    pub fights: Vec<FightOdds>,
    /// The scenario's metrics.
    pub metrics: IndexMap<String, Mean>,
    /// The chance that some `Expect` action does not hold.
    pub expect_failure_rate: f64,
}

/// A team's chance.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct TeamOdds {
    /// Of winning.
    pub win_rate: f64,
}

/// A metric's mean.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Mean {
    /// The mean.
    pub mean: f64,
}

/// One fight of the scenario.
#[derive(Clone, Debug, Default, Serialize)]
pub struct FightOdds {
    /// Its name.
    pub name: String,
    /// The chance of reaching it.
    pub reached: f64,
    /// Each team's chance of winning it, once it is reached.
    pub teams: IndexMap<String, TeamOdds>,
    /// Each number of rounds that it can take, with its chance once it is reached.
    pub rounds: Vec<(u32, f64)>,
}

/// A stretch of a battle: the actions begun, the fights closed, and the round. It only ever grows.
type Epoch = (u32, u32, u32);

/// Probability by state, in the order of arrival, so that sums are taken in a fixed order.
type Mass = IndexMap<StateId, f64, rustc_hash::FxBuildHasher>;

impl Lab<'_> {
    /// The exact odds, unless there are more than `max_states` states.
    pub fn odds(&self, scenario: &Scenario, max_states: usize) -> Result<Odds, LabError> {
        self.check_determinism(scenario, 0)?;
        let script = &scenario.program().script;
        let (mut graph, start) = Graph::new(self, scenario, max_states)?;
        let mut odds = Odds::default();
        let (mut ended, mut lengths) =
            (Mass::default(), vec![BTreeMap::<u32, f64>::new(); script.fights.len()]);
        let mut waiting = BTreeMap::<Epoch, Mass>::from([((0, 0, 0), Mass::from_iter([(start, 1.0)]))]);
        let mut arrivals = Arrivals::default();
        while let Some(((_, fights, round), wave)) = waiting.pop_first() {
            if wave.values().sum::<f64>() < NEGLIGIBLE {
                continue;
            }
            graph.explore(wave.keys().copied(), round)?;
            let mut arrive = |state, round, mass: f64| {
                let to = graph.progress(state);
                let destination = if graph.ending(state).is_some() {
                    &mut ended
                } else {
                    waiting.entry((to.step, to.fights, round)).or_default()
                };
                *destination.entry(state).or_default() += mass;
            };
            arrivals.make_room(graph.len());
            for (state, mass) in wave {
                for edge in graph.edges(state, round) {
                    let mass = mass * edge.probability;
                    odds.mean_actions += mass * f64::from(edge.actions);
                    odds.mean_rounds += mass * f64::from(edge.rounds);
                    let Some(next_round) = edge.elsewhere else {
                        if !arrivals.add(edge.to, edge.rounds, mass) {
                            arrive(edge.to, round + edge.rounds, mass);
                        }
                        continue;
                    };
                    let taken = [round + edge.rounds - next_round].into_iter().chain(std::iter::repeat(0));
                    for (fight, rounds) in (fights..graph.progress(edge.to).fights).zip(taken) {
                        *lengths[fight as usize].entry(rounds).or_default() += mass;
                    }
                    arrive(edge.to, next_round, mass);
                }
            }
            arrivals.drain(|state, rounds, mass| arrive(state, round + rounds, mass));
        }
        odds.states = graph.len();
        summarise(&mut odds, scenario, &graph, &ended, lengths);
        Ok(odds)
    }
}

fn summarise(
    odds: &mut Odds,
    scenario: &Scenario,
    graph: &Graph<'_>,
    ended: &Mass,
    lengths: Vec<BTreeMap<u32, f64>>,
) {
    let script = &scenario.program().script;
    odds.teams = script.teams.iter().map(|team| (team.to_string(), TeamOdds::default())).collect();
    odds.metrics = script.metrics.iter().map(|metric| (metric.name.clone(), Mean::default())).collect();
    for (fight, lengths) in script.fights.iter().zip(lengths) {
        let reached = lengths.values().sum::<f64>() + 0.0;
        let rounds = lengths
            .into_iter()
            .filter(|(_, mass)| *mass > 0.0)
            .map(|(rounds, mass)| (rounds, mass / reached))
            .collect();
        odds.fights.push(FightOdds {
            name: fight.name.to_string(),
            reached: reached.min(1.0),
            teams: odds.teams.clone(),
            rounds,
        });
    }
    // Dividing by the total undoes rounding, so that a certainty is exactly 1.
    let total: f64 = ended.values().sum();
    for (end, mass) in ended.iter().filter_map(|(state, mass)| Some((graph.ending(*state)?, *mass))) {
        *match end.ending {
            Ending::Win(team) => &mut odds.teams[team.index()].win_rate,
            Ending::Draw => &mut odds.draw_rate,
            Ending::Timeout => &mut odds.timeout_rate,
            Ending::Undecided => &mut odds.undecided_rate,
        } += mass;
        odds.metrics
            .values_mut()
            .zip(&end.metrics)
            .for_each(|(metric, value)| metric.mean += mass * value.get());
        odds.expect_failure_rate += if end.failed { mass } else { 0.0 };
        for (fight, ending) in
            odds.fights.iter_mut().zip(&end.fights).filter(|(fight, _)| fight.reached > 0.0)
        {
            if let Ending::Win(team) = ending {
                let rate = &mut fight.teams[team.index()].win_rate;
                *rate = (*rate + mass / fight.reached).min(1.0);
            }
        }
    }
    let rates = [
        &mut odds.draw_rate,
        &mut odds.timeout_rate,
        &mut odds.undecided_rate,
        &mut odds.expect_failure_rate,
    ];
    let all = odds
        .teams
        .values_mut()
        .map(|team| &mut team.win_rate)
        .chain(odds.metrics.values_mut().map(|metric| &mut metric.mean))
        .chain(rates);
    all.for_each(|value| *value /= total);
}
