//! The work of one round of value iteration, laid out in the order in which it is done. It is done many times
//! over, and reading it from the graph each time would take ten times as long.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use skirmish_rules::program::TeamId;

use super::simultaneous::{MatrixGame, MatrixGames};
use crate::graph::{Graph, StateId};

/// One state.
pub(super) struct Step {
    pub(super) state: StateId,
    pub(super) row: u32,
    pub(super) decider: Option<TeamId>,
    /// How many steps from this one on form a cycle, if it is the first of one.
    pub(super) cycle: u32,
    moves: Range<u32>,
}

/// One move.
pub(super) struct Branch {
    /// The actions and rounds that it begins, on average.
    pub(super) actions: f64,
    pub(super) rounds: f64,
    outcomes: Range<u32>,
}

#[derive(Default)]
pub(super) struct Sweep<'a> {
    pub(super) steps: Vec<Step>,
    moves: Vec<Branch>,
    /// A probability, and the row that it leads to.
    outcomes: Vec<(f64, u32)>,
    /// The rows of the states that are reached by beginning a round.
    pub(super) entries: Vec<u32>,
    /// The matrix games, each with the step of its first declaration, in order.
    pub(super) games: Vec<(usize, &'a MatrixGame)>,
    /// The step of each declaration in those games.
    pub(super) declarations: FxHashMap<StateId, usize>,
    /// The steps whose team cannot tell them apart, for each such set.
    pub(super) information_sets: Vec<Vec<usize>>,
}

impl<'a> Sweep<'a> {
    /// The sweep over these states of an [`Order`](super::order::Order), as far as they can be in this round. `rows` has the
    /// row of each state of the graph; its row for the next round comes as many later as there are states.
    pub(super) fn new(
        graph: &Graph,
        games: &'a MatrixGames,
        rows: &[u32],
        order: &[(StateId, u32)],
        round: u32,
    ) -> Self {
        let (mut sweep, mut by_view) = (Self::default(), BTreeMap::<u64, Vec<usize>>::new());
        for &(state, cycle) in order.iter().filter(|(state, _)| graph.moves(*state, round).len() > 0) {
            let (decider, first_move) = (graph.decider(state), sweep.moves.len() as u32);
            for edges in graph.moves(state, round) {
                let (first, mut actions, mut rounds) = (sweep.outcomes.len() as u32, 0.0, 0.0);
                for edge in edges {
                    let (row, is_later) = (rows[edge.to as usize], edge.rounds > 0);
                    sweep.outcomes.push((edge.probability, row + u32::from(is_later) * rows.len() as u32));
                    sweep.entries.extend(is_later.then_some(row));
                    actions += edge.probability * f64::from(edge.actions);
                    rounds += edge.probability * f64::from(edge.rounds);
                }
                sweep.moves.push(Branch { actions, rounds, outcomes: first..sweep.outcomes.len() as u32 });
            }
            let moves = first_move..sweep.moves.len() as u32;
            if let Some(view) = graph.views.get(&state) {
                by_view.entry(*view).or_default().push(sweep.steps.len());
            }
            if games.states.contains(&state) {
                sweep.declarations.insert(state, sweep.steps.len());
                sweep.games.extend(games.by_start.get(&state).map(|game| (sweep.steps.len(), game)));
            }
            sweep.steps.push(Step { state, row: rows[state as usize], decider, cycle, moves });
        }
        sweep.information_sets = by_view.into_values().filter(|steps| steps.len() > 1).collect();
        sweep.entries.sort_unstable();
        sweep.entries.dedup();
        sweep
    }

    /// Each move of a step, with its outcomes.
    #[inline(always)]
    pub(super) fn moves(&self, step: &Step) -> impl ExactSizeIterator<Item = (&Branch, &[(f64, u32)])> {
        let moves = self.moves[step.moves.start as usize..step.moves.end as usize].iter();
        moves.map(|it| (it, &self.outcomes[it.outcomes.start as usize..it.outcomes.end as usize]))
    }
}
