//! Who plays, as reports tell it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use skirmish_rules::program::Program;

use crate::Practice;
use crate::outcome::goal_name;

/// Who plays in a scenario, for its reports.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lineup {
    /// How each team is played.
    pub play: IndexMap<String, String>,
    /// What the team that looks ahead plays for, if not for winning.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub maximize: Option<String>,
    /// What the team that looks ahead plays for, if less of it is better.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub minimize: Option<String>,
    /// How the practice of each trained player has turned out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub practice: Vec<Practice>,
}

impl Lineup {
    /// A program's lineup, unless the program says nothing of who plays.
    pub(crate) fn of(program: &Program) -> Option<Self> {
        let script = &program.script;
        let goal = script.goal.filter(|_| script.players.iter().any(|player| player.looks_ahead()));
        (!script.players.is_empty()).then(|| Self {
            play: script
                .teams
                .iter()
                .zip(&script.players)
                .map(|(a, b)| (a.to_string(), b.to_string()))
                .collect(),
            maximize: goal.filter(|goal| !goal.minimize).and_then(|_| goal_name(program)),
            minimize: goal.filter(|goal| goal.minimize).and_then(|_| goal_name(program)),
            practice: Practice::all_in(program),
        })
    }
}
