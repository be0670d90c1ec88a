//! The players of a scenario's teams, made ready for its battles.

use std::sync::Arc;

use skirmish_engine::{Arena, Policy};
use skirmish_rules::Scenario;
use skirmish_rules::program::{Id, Strategy, TeamId};

use super::best::Solution;
use crate::trained::has_trainee;
use crate::{Lab, LabError};

/// The players of one scenario, ready for any number of its battles. By default all follow their tactics.
#[derive(Clone, Default)]
pub struct Players {
    /// By team, or empty if all follow their tactics.
    pub(super) players: Vec<Strategy>,
    pub(super) policies: Vec<Policy>,
    pub(super) best: Option<Arc<Solution>>,
    /// Whether their deciders count the moves that they are offered and make.
    pub(super) keep_count: bool,
}

/// The engine's policy for each team that is played so.
pub(crate) fn policies(players: &[Strategy]) -> Vec<Policy> {
    let policy = |player: &Strategy| match player {
        Strategy::Tactics => Policy::Tactics,
        Strategy::Random => Policy::Random,
        Strategy::Trained(_) => Policy::Model,
        _ => Policy::Driver,
    };
    players.iter().map(policy).collect()
}

impl Lab<'_> {
    /// The players that a [practised](Self::practised) scenario asks for. If one is `best`, this solves the scenario, taking any team that
    /// searches to play as well as can be. Those that a stopped lab gives are good for no battle.
    pub fn players(&self, scenario: &Scenario) -> Result<Players, LabError> {
        self.cast(scenario, scenario.program().script.players.clone())
    }

    /// Readies these players for a scenario's teams. Solving for `best` is not reported as progress.
    pub(crate) fn players_as(
        &self,
        scenario: &Scenario,
        players: Vec<Strategy>,
    ) -> Result<Players, LabError> {
        Lab { progress: &|_| {}, ..*self }.cast(scenario, players)
    }

    /// Readies the players that a scenario asks for, without reporting progress.
    pub(crate) fn players_of(&self, scenario: &Scenario) -> Result<Players, LabError> {
        self.players_as(scenario, scenario.program().script.players.clone())
    }

    pub(super) fn cast(&self, scenario: &Scenario, players: Vec<Strategy>) -> Result<Players, LabError> {
        if has_trainee(scenario) {
            let help = "give the scenario itself a team that plays `trained`, or try fewer variants";
            return Err(LabError::new("a trained player has had no practice for this variant", help));
        }
        let policies = policies(&players);
        let solve = || Solution::new(self, scenario, &policies, self.max_states).map(Arc::new);
        match players.contains(&Strategy::Best).then(solve).transpose() {
            Err(_) if self.stopped() => Ok(Players::default()),
            best => Ok(Players { players, policies, best: best?, keep_count: false }),
        }
    }
}

impl Players {
    /// These players, with a decider that counts the moves of a team that looks ahead or is trained.
    pub(crate) fn counting(mut self, team: TeamId) -> Self {
        if let Some(policy @ Policy::Model) = self.policies.get_mut(team.index()) {
            *policy = Policy::Driver;
        }
        Self { keep_count: true, ..self }
    }

    /// The solution that they all play by, if `best` is the only way in which any looks ahead.
    pub(crate) fn solution(&self) -> Option<&Solution> {
        self.best
            .as_deref()
            .filter(|_| !self.players.iter().any(|player| matches!(player, Strategy::Search(_))))
    }

    /// Whether any of them has chance of its own: a search, or `best` where it mixes its moves.
    pub(crate) fn have_luck(&self) -> bool {
        self.players.iter().any(|player| matches!(player, Strategy::Search(_)))
            || self.best.as_ref().is_some_and(|best| best.has_mixes())
    }

    /// Has a slot of an arena stop for their decisions.
    pub(crate) fn seat(&self, arena: &mut Arena, slot: usize) {
        arena.set_policies(slot, &self.policies);
    }
}
