//! Who plays, as reports tell it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use skirmish_rules::program::{Goal, Program, Score};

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
}

impl Lineup {
    /// A program's lineup, unless the program says nothing of who plays.
    pub(crate) fn of(program: &Program) -> Option<Self> {
        let script = &program.script;
        let goal = script.goal.filter(|_| script.players.iter().any(|player| player.looks_ahead()));
        let name = |goal: Goal| match goal.of {
            Score::Metric(metric) => script.metrics[metric].name.clone(),
            Score::Rounds => "rounds".into(),
            Score::Actions => "actions".into(),
        };
        (!script.players.is_empty()).then(|| Self {
            play: script
                .teams
                .iter()
                .zip(&script.players)
                .map(|(a, b)| (a.to_string(), b.to_string()))
                .collect(),
            maximize: goal.filter(|goal| !goal.minimize).map(name),
            minimize: goal.filter(|goal| goal.minimize).map(name),
        })
    }
}
