//! What is reported of practice.

use serde::{Deserialize, Serialize};
use skirmish_rules::Program;

use super::TrainedPlayer;
use crate::Estimate;

/// How one team's practice has turned out. Each result is a win rate, or the mean of the team's goal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Practice {
    /// The team.
    pub team: String,
    /// The metric that it plays for, if not for winning.
    pub goal: Option<String>,
    /// How many times it has practised, independently.
    pub practices: usize,
    /// Across how many variants of the scenario.
    pub variants: usize,
    /// How many battles it has practised on, in all.
    pub battles: u64,
    /// On how many other battles it was then checked against its tactics.
    pub check_battles: u64,
    /// The trained player's result in those.
    pub trained: Estimate,
    /// The result of the tactics in those.
    pub tactics: Estimate,
    /// Whether the tactics play in its place, since it was not clearly better.
    pub tactics_play: bool,
    /// Whether the player comes from a file, so that these figures may be of other rules.
    #[serde(default)]
    pub saved: bool,
    /// Whether the team searches, and has the player only finish its playouts.
    #[serde(default)]
    pub for_search: bool,
}

impl Practice {
    /// The practice of each team of a program that has a trained player.
    pub fn all_in(program: &Program) -> Vec<Self> {
        let players = program.script.teams.ids().filter_map(|team| TrainedPlayer::of(program, team));
        players.map(|player| player.practice().clone()).collect()
    }
}

/// One point of a learning curve.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct CurvePoint {
    /// The battles of practice so far.
    pub battles: u64,
    /// The player's result in a test at that point.
    pub result: Estimate,
}

/// The result of `train`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Training {
    /// How the practice has turned out.
    #[serde(flatten)]
    pub practice: Practice,
    /// The seed of its practice.
    pub seed: u64,
    /// Whether the practice was stopped early.
    pub partial: bool,
    /// The practice's results along the way.
    pub curve: Vec<CurvePoint>,
    /// The player.
    #[serde(skip)]
    pub player: TrainedPlayer,
}
