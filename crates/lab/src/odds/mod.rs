//! `odds`: exact probabilities, by enumerating the engine's own chance.

mod choices;
mod opening;
mod run;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;
use skirmish_engine::{Ending, Policy};
use skirmish_rules::Scenario;
use skirmish_rules::program::{FightId, Id, Strategy};

use crate::graph::{Builder, Course, Flow, Graph, Halt};
use crate::play::{Lineup, Solution, policies};
use crate::{Choices, Lab, LabError, Players, RunReport};
pub use opening::Opening;

/// The result of `odds`.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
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
    /// Each fight. Those of one name are added up.
    pub fights: Vec<FightOdds>,
    /// How far it gets, if it is a run with fights.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<RunReport>,
    /// The named choices that can come up.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub choices: Choices,
    /// The scenario's metrics.
    pub metrics: IndexMap<String, MetricOdds>,
    /// The chance that some `Expect` action does not hold.
    pub expect_failure_rate: f64,
    /// Who plays, unless nothing is said of that.
    #[serde(flatten)]
    pub lineup: Option<Lineup>,
    /// Then also each situation in which `best` can make its first move, the most likely first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<Vec<Opening>>,
}

/// A team's chance.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct TeamOdds {
    /// Of winning.
    pub win_rate: f64,
    /// The scenario's metrics, over the battles that it wins.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub metrics: IndexMap<String, Mean>,
}

/// A metric's mean over some battles.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Mean {
    /// The mean, unless there are none.
    pub mean: Option<f64>,
}

/// What a metric comes to.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct MetricOdds {
    /// The metric's mean.
    pub mean: f64,
    /// Each value that it can have, from the lowest, with its chance.
    pub distribution: Vec<(f64, f64)>,
}

/// One fight of the scenario.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct FightOdds {
    /// The fight's name.
    pub name: String,
    /// The chance of reaching it.
    pub reached: f64,
    /// In a run, how often it is fought, on average.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fought: Option<f64>,
    /// Each team's chance of winning it, once it is reached.
    pub teams: IndexMap<String, TeamOdds>,
    /// Each number of rounds that it can take, with its chance once it is reached.
    pub rounds: Vec<(u32, f64)>,
}

impl Lab<'_> {
    /// The exact odds, unless there are more than `max_states` states.
    pub fn odds(&self, scenario: &Scenario, max_states: usize) -> Result<Odds, LabError> {
        // A part of the odds is no answer, so they are not stopped half-way.
        Lab { max_states, stop: &|| false, ..*self }.odds_unless_stopped(scenario)
    }

    /// The exact odds, within this lab's limit on states. If the lab is stopped, that is an error.
    pub fn odds_unless_stopped(&self, scenario: &Scenario) -> Result<Odds, LabError> {
        if scenario.program().script.has_search() {
            return Err(LabError::new(
                "a search samples, so its odds cannot be worked out exactly",
                "play `best` for exact odds, or use `sim`",
            ));
        }
        self.check_determinism(scenario, 0)?;
        let scenario = &self.practised(scenario)?;
        let lineup = Lineup::of(scenario.program());
        let lab = *self;
        if let Some(odds) = lab.players(scenario)?.exact_odds(|solution| opening::openings(&lab, solution))? {
            return Ok(Odds { lineup, ..odds });
        }
        let odds = lab.odds_without_decisions(scenario, &scenario.program().script.players)?;
        Ok(Odds { opening: lineup.as_ref().map(|_| Vec::new()), lineup, ..odds })
    }

    /// The exact odds with these players for the teams, of whom none looks ahead.
    pub(crate) fn odds_without_decisions(
        &self,
        scenario: &Scenario,
        players: &[Strategy],
    ) -> Result<Odds, LabError> {
        Builder::run(self, scenario, &policies(players), (self.max_states, false), |mut builder| {
            odds_of(&mut builder)
        })
    }
}

impl Players {
    /// The odds of their battles, if they have been solved for and nobody searches.
    pub(crate) fn odds(&self) -> Result<Option<Odds>, LabError> {
        self.exact_odds(|_| Ok(Vec::new()))
    }

    fn exact_odds(
        &self,
        opening: impl Fn(&Solution) -> Result<Vec<Opening>, Halt>,
    ) -> Result<Option<Odds>, LabError> {
        let odds = |mut solution: &Solution| {
            let odds = odds_of(&mut solution)?;
            Ok(Odds { opening: Some(opening(solution)?), ..odds })
        };
        self.solution().map(odds).transpose().map_err(|halt: Halt| halt.into_error(&[Policy::Driver]))
    }
}

fn odds_of(course: &mut impl Course) -> Result<Odds, Halt> {
    let flow = Flow::through(course)?;
    let odds = summarise(&flow, course.graph());
    Ok(Odds { choices: choices::choices(course, &flow)?, ..odds })
}

fn summarise(flow: &Flow, graph: &Graph) -> Odds {
    let script = &graph.scenario.program().script;
    let teams: IndexMap<_, _> =
        script.teams.iter().map(|team| (team.to_string(), TeamOdds::default())).collect();
    let fight = |(fight, lengths): (&FightId, &BTreeMap<u32, f64>)| {
        let reached = lengths.values().sum::<f64>() + 0.0;
        let possible = lengths.iter().filter(|(_, mass)| **mass > 0.0);
        let rounds = possible.map(|(rounds, mass)| (*rounds, mass / reached)).collect();
        let (name, fought) = (script.fights[*fight].name.to_string(), script.runner.map(|_| reached));
        FightOdds { name, reached: reached.min(1.0), fought, teams: teams.clone(), rounds }
    };
    let mut odds = Odds {
        fights: script.fight_rows.iter().zip(&flow.lengths).map(fight).collect(),
        teams,
        mean_actions: flow.mean_actions,
        mean_rounds: flow.mean_rounds,
        states: graph.len(),
        ..Odds::default()
    };
    // Dividing by the total undoes rounding, so that a certainty is exactly 1.
    let total: f64 = flow.ends(graph).map(|(_, mass)| mass).sum();
    let mut values = vec![BTreeMap::<_, f64>::new(); script.metrics.len()];
    let mut when_won = vec![vec![0.0; script.metrics.len()]; script.teams.len()];
    for (end, mass) in flow.ends(graph) {
        *match end.ending {
            Ending::Win(team) => &mut odds.teams[team.index()].win_rate,
            Ending::Draw => &mut odds.draw_rate,
            Ending::Timeout => &mut odds.timeout_rate,
            Ending::Undecided => &mut odds.undecided_rate,
        } += mass;
        odds.expect_failure_rate += if end.failed { mass } else { 0.0 };
        for (metric, value) in end.metrics.iter().enumerate() {
            *values[metric].entry(*value).or_default() += mass;
            if let Ending::Win(team) = end.ending {
                when_won[team.index()][metric] += mass * value.get();
            }
        }
        for (place, ending) in end.fights.iter().enumerate() {
            let fight = &mut odds.fights[end.route.get(place).map_or(place, |it| script.fights[*it].row)];
            let times = fight.fought.unwrap_or(fight.reached);
            if let Ending::Win(team) = ending
                && times > 0.0
            {
                let rate = &mut fight.teams[team.index()].win_rate;
                *rate = (*rate + mass / times).min(1.0);
            }
        }
    }
    let names = || script.metrics.iter().map(|metric| metric.name.clone());
    for (team, sums) in odds.teams.values_mut().zip(when_won) {
        let mean = |sum: f64| Mean { mean: (team.win_rate > 0.0).then(|| sum / team.win_rate) };
        team.metrics = names().zip(sums.into_iter().map(mean)).collect();
        team.win_rate /= total;
    }
    let metric = |masses: BTreeMap<skirmish_formula::Fixed, f64>| {
        let distribution: Vec<_> =
            masses.into_iter().map(|(value, mass)| (value.get(), mass / total)).collect();
        MetricOdds {
            mean: distribution.iter().map(|(value, chance)| value * chance).sum::<f64>() + 0.0,
            distribution,
        }
    };
    odds.metrics = names().zip(values.into_iter().map(metric)).collect();
    let rates = [
        &mut odds.draw_rate,
        &mut odds.timeout_rate,
        &mut odds.undecided_rate,
        &mut odds.expect_failure_rate,
    ];
    rates.into_iter().for_each(|rate| *rate /= total);
    if let Some(run) = script.runner.map(|runner| run::run_odds(flow, graph, runner, total)) {
        odds.fights.iter_mut().zip(run.reached).for_each(|(fight, reached)| fight.reached = reached.min(1.0));
        for teams in odds.fights.iter_mut().map(|fight| &mut fight.teams).chain([&mut odds.teams]) {
            let mut has_come = run.has_come.iter();
            teams.retain(|_, _| has_come.next() == Some(&true));
        }
        odds.run = Some(run.report).filter(|_| !odds.fights.is_empty());
    }
    odds
}
