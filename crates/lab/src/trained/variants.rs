//! The scenarios that one practice is across, and who plays in them.

use std::sync::Arc;

use indexmap::IndexSet;
use skirmish_engine::Policy;
use skirmish_rules::program::{Id, Strategy, TeamId, TurnOrder};
use skirmish_rules::{Program, Scenario};

use super::differences::Differences;
use super::network::Term;
use crate::outcome::Outcome;
use crate::statistics::Moments;
use crate::{Estimate, LabError};

/// A search with fewer playouts than this is meant to be quick, and does not practise.
const FEWEST_PLAYOUTS: u32 = 100;

/// The teams that are to practise and have no player yet, each with its strategy.
pub(super) fn trainees(program: &Program) -> impl Iterator<Item = (TeamId, Strategy)> {
    let teams = program.script.teams.ids().zip(program.script.players.iter().copied());
    teams.filter(|(team, strategy)| {
        matches!(strategy, Strategy::Trained(_) | Strategy::Search(FEWEST_PLAYOUTS..))
            && program.assigned_player(*team).is_none()
    })
}

/// One scenario to practise on.
pub(super) struct Variant {
    pub(super) scenario: Scenario,
    /// Each team's policy, with tactics for the trainees. Those also stand in for `best` and for a quick search.
    pub(super) policies: Vec<Policy>,
    /// Each trainee's team, if it has one here.
    pub(super) teams: Vec<Option<TeamId>>,
    pub(super) terms: Vec<Term>,
}

impl Variant {
    pub(super) fn trainee_of(&self, team: TeamId) -> usize {
        self.teams.iter().position(|own| *own == Some(team)).expect("a battle stops only for a trainee")
    }
}

pub(super) struct Variants {
    /// There is at least one, and each has a trainee.
    pub(super) all: Vec<Variant>,
    /// The name of each team that practises in any of them.
    pub(super) teams: IndexSet<Arc<str>>,
    pub(super) differences: Differences,
    /// Whether the trainees must mix their moves, since they declare them at the same time as one another.
    pub(super) mixes: bool,
}

impl Variants {
    pub(super) fn new(scenarios: &[Scenario]) -> Self {
        let programs = || scenarios.iter().map(Scenario::program);
        let names = programs().flat_map(|it| trainees(it).map(|(team, _)| it.script.teams[team].clone()));
        let (teams, differences) = (IndexSet::<Arc<str>>::from_iter(names), Differences::among(scenarios));
        let variant = |scenario: &Scenario| {
            let program = scenario.program();
            let is_trainee = |team: &TeamId| trainees(program).any(|(own, _)| own == *team);
            let policy = |team: TeamId| match program.script.players[team.index()] {
                Strategy::Random => Policy::Random,
                Strategy::Trained(_) | Strategy::Search(_) if !is_trainee(&team) => Policy::Model,
                _ => Policy::Tactics,
            };
            Variant {
                scenario: scenario.clone(),
                policies: program.script.teams.ids().map(policy).collect(),
                teams: teams.iter().map(|name| program.team(name).filter(is_trainee)).collect(),
                terms: differences.terms(program),
            }
        };
        let mixes = programs()
            .any(|it| matches!(it.rules.turn_order, TurnOrder::Declared(_)) && trainees(it).count() > 1);
        Self { all: scenarios.iter().map(variant).collect(), teams, differences, mixes }
    }

    /// The strategy of each trainee in each variant.
    pub(super) fn strategies(&self) -> impl Iterator<Item = Strategy> {
        self.all.iter().flat_map(|variant| trainees(variant.scenario.program())).map(|(_, strategy)| strategy)
    }

    pub(super) fn first(&self) -> &Program {
        self.all[0].scenario.program()
    }

    /// Passes over a battle with a fault if there are several variants. The question may never come to that one, and
    /// otherwise reports the fault together with its settings.
    pub(super) fn tolerate<T: Default>(&self, played: Result<T, LabError>) -> Result<T, LabError> {
        played.or_else(|error| if self.all.len() > 1 { Ok(T::default()) } else { Err(error) })
    }

    /// The win rate in some battles, or the mean of the goal.
    pub(super) fn result(&self, outcomes: &[Outcome]) -> Estimate {
        let Some(goal) = self.first().script.goal else {
            let wins = outcomes.iter().filter(|outcome| outcome.value == 1.0).count();
            return Estimate::rate(wins as u64, outcomes.len() as u64);
        };
        let (mut moments, sign) = (Moments::default(), if goal.minimize { -1e6 } else { 1e6 });
        outcomes.iter().for_each(|outcome| moments.add((sign * outcome.value).round() as i64));
        moments.estimate()
    }
}
