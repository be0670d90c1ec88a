//! The win rate or metric that a question is about.

use serde::Serialize;
use skirmish_formula::did_you_mean;
use skirmish_rules::Scenario;
use skirmish_rules::program::Variable;

use crate::{Estimate, Judgement, LabError, Lineup, Odds};

/// The metrics that can be watched without being declared.
const LENGTHS: [&str; 2] = ["rounds", "actions"];

/// The one number that a question is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Watched {
    /// A team's win rate.
    Team(String),
    /// A metric's mean.
    Metric(String),
}

impl Watched {
    /// The team or metric of this scenario that is named, or else its first team.
    pub fn of(scenario: &Scenario, team: Option<&str>, metric: Option<&str>) -> Result<Self, LabError> {
        let script = &scenario.program().script;
        let (teams, metrics) = (
            script.teams.iter().map(|team| &**team),
            script.metrics.iter().map(|metric| metric.name.as_str()),
        );
        let find = |noun, name: &str, known: Vec<&str>| match known.contains(&name) {
            true => Ok(name.to_owned()),
            false => {
                Err(LabError::new(format!("the scenario has no {noun} `{name}`"), did_you_mean(name, known)))
            }
        };
        match metric {
            Some(metric) => find("metric", metric, metrics.chain(LENGTHS).collect()).map(Self::Metric),
            None => {
                find("team", team.or(teams.clone().next()).unwrap_or(""), teams.collect()).map(Self::Team)
            }
        }
    }

    /// The name of a team of this scenario: the one that is named, or else its first.
    pub fn team_of(scenario: &Scenario, team: Option<&str>) -> Result<String, LabError> {
        let (Self::Team(name) | Self::Metric(name)) = Self::of(scenario, team, None)?;
        Ok(name)
    }

    /// Whether the number is a rate from 0 to 1.
    pub fn is_rate(&self) -> bool {
        matches!(self, Self::Team(_))
    }

    /// How far from a target a value may be by default: for a rate 2.5 points, or less near 0% and 100%; for a
    /// mean a twentieth.
    pub(crate) fn tolerance(&self, target: f64) -> f64 {
        match self {
            Self::Team(_) => (target.min(1.0 - target) / 4.0).min(0.025),
            Self::Metric(_) => target.abs() / 20.0,
        }
    }

    /// Whether the team that looks ahead in this scenario plays for the least of it.
    pub fn is_minimized(&self, scenario: &Scenario) -> bool {
        let goal = Lineup::of(scenario.program()).and_then(|lineup| lineup.minimize);
        goal.is_some_and(|goal| *self == Self::Metric(goal))
    }

    /// A value of it, held to some bounds.
    pub(crate) fn judge(&self, actual: Estimate, min: Option<f64>, max: Option<f64>) -> Judgement {
        match self {
            Self::Team(team) => Judgement::of(format!("win rate of {team}"), actual, min, max, true),
            Self::Metric(metric) => Judgement::of(format!("mean of {metric}"), actual, min, max, false),
        }
    }

    /// The scenario, with this among the metrics of a sample if it is no win rate.
    pub(crate) fn for_sampling(&self, scenario: &Scenario) -> Scenario {
        let counter = |length| if length == "rounds" { Variable::Rounds } else { Variable::Actions };
        let length = self.undeclared_length(scenario);
        length.map_or_else(|| scenario.clone(), |it| scenario.program().with_counter(it, counter(it)))
    }

    /// The number's value in the odds of a scenario that has it.
    pub(crate) fn in_odds(&self, scenario: &Scenario, odds: &Odds) -> Estimate {
        Estimate::exact(match (self, self.undeclared_length(scenario)) {
            (_, Some("rounds")) => odds.mean_rounds,
            (_, Some(_)) => odds.mean_actions,
            (Self::Team(team), _) => odds.teams.get(team).map_or(0.0, |team| team.win_rate),
            (Self::Metric(metric), _) => odds.metrics[metric].mean,
        })
    }

    /// Refuses a scenario from which a setting has taken the metric. A team that is not there wins nothing.
    pub(crate) fn check(&self, scenario: &Scenario) -> Result<(), LabError> {
        let Self::Metric(metric) = self else { return Ok(()) };
        Self::of(scenario, None, Some(metric)).map(drop)
    }

    /// `rounds` or `actions`, if it is one of those and the scenario has no metric of that name.
    pub(crate) fn undeclared_length(&self, scenario: &Scenario) -> Option<&str> {
        let Self::Metric(name) = self else { return None };
        let declared = scenario.program().script.metrics.iter().any(|metric| metric.name == *name);
        (LENGTHS.contains(&name.as_str()) && !declared).then_some(name)
    }
}
