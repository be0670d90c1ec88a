//! The first decisions of best play, with what each move is worth.

use serde::Serialize;
use skirmish_engine::control::Start;

use crate::graph::{Course, Flow, Graph, Halt, StateId};
use crate::play::{RoundValues, Solution};
use crate::{Lab, MoveValue};

/// A situation in which a battle's first decision can come.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Opening {
    /// The chance that it does.
    pub probability: f64,
    /// The round.
    pub round: u32,
    /// Who must choose.
    pub who: String,
    /// Its team.
    pub team: String,
    /// What sets it apart from the others, such as `Orc health 12`.
    pub situation: Vec<String>,
    /// Each legal move.
    pub moves: Vec<MoveValue>,
}

/// A solution as far as its first decisions.
struct UpToDecisions<'a>(&'a Solution);

impl Course for UpToDecisions<'_> {
    fn graph(&self) -> &Graph {
        &self.0.graph
    }

    fn choice(&self, state: StateId, _: u32) -> Option<usize> {
        self.0.graph.decider(state).is_none().then_some(0)
    }
}

/// Each first situation, the most likely first.
pub(super) fn openings(lab: &Lab<'_>, solution: &Solution) -> Result<Vec<Opening>, Halt> {
    let (graph, mut values, mut all) = (&solution.graph, RoundValues::default(), Vec::new());
    let mut arena = lab.arena(&graph.scenario, false)?;
    arena.add(&graph.scenario, &Start::default());
    // These come round by round, so a round's values are worked out once.
    for ((state, round), probability) in Flow::through(&mut UpToDecisions(solution))?.stayed {
        arena.restore(0, &graph.battle(state, round), None);
        let (prompt, team) = (arena.prompt(0), graph.decider(state).unwrap_or_default());
        let worth = solution.appraise(state, round, &mut values);
        all.push(Opening {
            probability,
            round,
            who: prompt.who().unwrap_or_default().into(),
            team: graph.scenario.program().script.teams[team].to_string(),
            situation: arena.describe(0),
            moves: MoveValue::all(&prompt, &worth, solution.choice(state, round)),
        });
    }
    let mut shared = all.first().map_or(Vec::new(), |first| first.situation.clone());
    all.iter().for_each(|opening| shared.retain(|fact| opening.situation.contains(fact)));
    all.iter_mut().for_each(|opening| opening.situation.retain(|fact| !shared.contains(fact)));
    all.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    Ok(all)
}
