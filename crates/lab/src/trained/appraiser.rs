//! A trained player's estimate of how a battle will end, by which a search cuts its playouts short.

use std::sync::Arc;

use skirmish_engine::{Arena, Intent, Model, Observation, Preference};
use skirmish_rules::program::TeamId;
use skirmish_rules::{Program, Scenario};

use super::TrainedPlayer;
use super::network::{Lookup, Network, Pass, Term, activated, dot, sum_of};
use crate::outcome::Outcome;

/// Reads the value network of one team in one scenario.
pub(crate) struct Appraiser {
    network: Arc<Network>,
    variant: Vec<Term>,
    /// Whether the result is a chance of winning.
    is_rate: bool,
    lookup: Lookup,
    pass: Pass,
    seen: Observation,
    outcome: Option<Outcome>,
}

impl Appraiser {
    /// The appraiser of a team's trained player, if the team has one that is better than its tactics.
    pub(crate) fn of(scenario: &Scenario, team: TeamId) -> Option<Self> {
        let (program, player) = (scenario.program(), TrainedPlayer::of(scenario.program(), team)?);
        let network =
            player.0.networks.first().filter(|it| !it.value.is_empty() && !player.practice().tactics_play)?;
        let (variant, is_rate) = (player.0.differences.terms(program), program.script.goal.is_none());
        let (lookup, pass, seen, outcome) = Default::default();
        Some(Self { network: network.clone(), variant, is_rate, lookup, pass, seen, outcome })
    }

    /// The likely outcome from the decision that an arena's first slot has stopped at, unless that has just one move.
    pub(crate) fn appraise(&mut self, arena: &mut Arena, moves: &[Intent]) -> Option<Outcome> {
        let mut seen = std::mem::take(&mut self.seen);
        arena.move_of_model(0, moves, self, &mut seen);
        self.seen = seen;
        self.outcome.take()
    }
}

impl Model for Appraiser {
    fn choose(&mut self, program: &Program, seen: &Observation) -> Preference<'_> {
        self.pass.run((&self.network, &mut self.lookup), &self.variant, program, seen);
        let Network { value: rows, scales, .. } = &*self.network;
        let hidden = activated(&sum_of(rows, self.pass.terms_of(0)));
        let [value, margin] =
            [0, 1].map(|it| scales[it].0 + scales[it].1 * f64::from(dot(&hidden, &rows[it])));
        let value = if self.is_rate { value.clamp(0.0, 1.0) } else { value };
        self.outcome = Some(Outcome { value, margin, actions: 0.0 });
        Preference::Pure(seen.usual)
    }

    fn shares(&self) -> Vec<f32> {
        unreachable!("a playout has no log")
    }
}
