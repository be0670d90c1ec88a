//! What came of a battle for one team, as the players that learn from battles see it.

use skirmish_engine::{Ending, Finished};
use skirmish_rules::program::{Program, Score, TeamId};

/// What came of a battle, or on average of several.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outcome {
    /// 1 for a win and otherwise 0; or the team's goal, with a sign that makes more better.
    pub(crate) value: f64,
    /// How far it has come: the earlier fights that it won less those that it lost, plus its lead in health.
    pub(crate) margin: f64,
    pub(crate) actions: f64,
}

impl Outcome {
    pub(crate) fn of(program: &Program, end: &Finished<'_>, team: TeamId) -> Self {
        let actions = end.actions as f64;
        if let Some(goal) = program.script.goal {
            let value = match goal.of {
                Score::Metric(metric) => end.metrics[metric].get(),
                Score::Rounds => end.rounds as f64,
                Score::Actions => actions,
            };
            return Self { value: if goal.minimize { -value } else { value }, margin: 0.0, actions };
        }
        let others =
            program.script.teams.ids().filter(|other| *other != team).map(|other| end.health_left(other));
        let others = others.fold([0; 2], |[left, most], more| [left + more[0], most + more[1]]);
        let share = |[left, most]: [i128; 2]| left as f64 / most.max(1) as f64;
        // A fight counts for as much as all the health there is to lose, so getting further always beats dying early.
        let earlier = end.fights.iter().rev().skip(1).map(|ending| score(*ending, team));
        let margin = earlier.sum::<f64>() + share(end.health_left(team)) - share(others);
        Self { value: (end.ending == Ending::Win(team)).into(), margin, actions }
    }
}

/// The name of the metric or counter that a program's goal is about, if it has one.
pub(crate) fn goal_name(program: &Program) -> Option<String> {
    Some(match program.script.goal?.of {
        Score::Metric(metric) => program.script.metrics[metric].name.clone(),
        Score::Rounds => "rounds".into(),
        Score::Actions => "actions".into(),
    })
}

/// 1 for a team's win, -1 for another team's, and otherwise 0.
pub(crate) fn score(ending: Ending, team: TeamId) -> f64 {
    match ending {
        Ending::Win(winner) if winner == team => 1.0,
        Ending::Win(_) => -1.0,
        _ => 0.0,
    }
}
