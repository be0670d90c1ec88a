//! How far a run gets, exactly.

use skirmish_rules::program::{Id, TeamId};

use crate::RunReport;
use crate::graph::{Flow, Graph};
use crate::runs::{Journey, JourneyEnd};

pub(super) struct RunOdds {
    pub(super) report: RunReport,
    /// The chance of reaching a fight of each name at least once.
    pub(super) reached: Vec<f64>,
    /// Whether each team ever takes part.
    pub(super) has_come: Vec<bool>,
}

/// `total` is the probability of all ends together.
pub(super) fn run_odds(flow: &Flow, graph: &Graph, runner: TeamId, total: f64) -> RunOdds {
    let script = &graph.scenario.program().script;
    let ended_by =
        script.fight_rows.iter().map(|fight| (script.fights[*fight].name.to_string(), 0.0)).collect();
    let mut report = RunReport { team: script.teams[runner].to_string(), ended_by, ..RunReport::default() };
    let (mut reached, mut has_come) = (vec![0.0; script.fight_rows.len()], vec![false; script.teams.len()]);
    for (end, mass) in flow.ends(graph) {
        let (journey, chance) =
            (Journey::of(script, runner, &end.route, &end.fights, end.ending), mass / total);
        report.fights_won.resize(report.fights_won.len().max(journey.fights_won + 1), 0.0);
        report.fights_won[journey.fights_won] += chance;
        match journey.end {
            JourneyEnd::Won => {}
            JourneyEnd::InFight(row) => report.ended_by[row] += chance,
            JourneyEnd::Elsewhere => report.ended_elsewhere += chance,
        }
        journey.reached.into_iter().for_each(|row| reached[row] += chance);
        end.teams.iter().for_each(|team| has_come[team.index()] = true);
    }
    RunOdds { report, reached, has_come }
}
