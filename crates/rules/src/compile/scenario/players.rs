//! Compiles a scenario's `play`, `maximize` and `minimize`.

use super::compiler::ScenarioCompiler;
use crate::program::{Goal, Id, Score, Strategy};
use crate::spec;

impl ScenarioCompiler<'_> {
    pub(in crate::compile) fn players(&mut self, scenario: &spec::Scenario) {
        let errors = self.problems.len();
        for (team, how) in scenario.play.iter() {
            match (self.team_named(team), how.parse::<Strategy>()) {
                (_, Err(error)) => self.error(how.span, error.message, error.help),
                (Some(team), Ok(player)) => {
                    let script = &mut self.program.script;
                    script.players.resize(script.teams.len(), Strategy::Tactics);
                    script.players[team.index()] = player;
                }
                (None, _) => {}
            }
        }
        let (of, minimize) = match (&scenario.maximize, &scenario.minimize) {
            (None, None) => return,
            (Some(_), Some(other)) => {
                let help = "join the two in one formula, as in `maximize: \"Hero.health - rounds\"`";
                return self.error(other.span, "a team cannot both `maximize` and `minimize`", help);
            }
            (Some(of), None) => (of, false),
            (None, Some(of)) => (of, true),
        };
        let looking = self.program.script.players.iter().filter(|player| player.looks_ahead()).count();
        // A goal in the file waits for whoever will play well. One that is given for this command must be used.
        let is_idle = looking == 0 && of.span.source != self.program.draft.tree.span.source;
        if (is_idle || looking > 1) && errors == self.problems.len() {
            let help =
                "have just one team play `trained`, `search` or `best`, as with `--play heroes=search`";
            self.error(
                of.span,
                format!("this goal is for one team that looks ahead, and {looking} do"),
                help,
            );
        }
        // Lengths add up on the way. As metrics they would set the states of each round apart.
        let of = match (self.program.symbols.metrics.contains_key(of.as_str()), of.trim()) {
            (false, "rounds") => Score::Rounds,
            (false, "actions") => Score::Actions,
            _ => Score::Metric(self.named_or_new_metric(of)),
        };
        self.program.script.goal = Some(Goal { of, minimize });
    }
}
