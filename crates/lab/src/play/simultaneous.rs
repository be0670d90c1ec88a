//! Finds where two teams that play `best` declare their actions at once.
//!
//! In the graph the first team declares, character by character, and then the second. Neither sees the other's moves,
//! so that is a matrix game: each way for the first team to declare is a row, and each way for the second a column.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use skirmish_rules::program::TeamId;

use crate::graph::{Edge, Graph, StateId};

/// One character's declaration in a [`MatrixGame`].
pub(super) struct Declaration {
    pub(super) state: StateId,
    /// 0 for the team of the rows, and 1 for that of the columns.
    pub(super) side: usize,
    /// For each of its moves, the rows or the columns in which its team makes that.
    pub(super) lines: Vec<Range<usize>>,
}

pub(super) struct MatrixGame {
    pub(super) teams: [TeamId; 2],
    /// A round in which its states have been explored.
    round: u32,
    /// Each comes after those that follow it, so the first of the round is last.
    pub(super) declarations: Vec<Declaration>,
    /// Row by row, the last declaration's state and its move.
    pub(super) cells: Vec<(StateId, usize)>,
    /// For each row, the second team's first declaration.
    pub(super) replies: Vec<StateId>,
}

/// The matrix games of a graph, by their first states.
#[derive(Default)]
pub(super) struct MatrixGames {
    pub(super) by_start: FxHashMap<StateId, MatrixGame>,
    /// The states of all their declarations.
    pub(super) states: FxHashSet<StateId>,
}

impl MatrixGames {
    /// `earliest` has the first round that each state can be in.
    pub(super) fn of(graph: &Graph, earliest: &[u32]) -> Self {
        let mut games = Self::default();
        // States are numbered as they are found, so a game's first state comes before its others.
        for state in 0..graph.len() as StateId {
            let Some(team) = graph.declarer(state).filter(|_| !games.states.contains(&state)) else {
                continue;
            };
            let (round, cells, replies) = (earliest[state as usize], Vec::new(), Vec::new());
            let mut game = MatrixGame { teams: [team; 2], round, declarations: Vec::new(), cells, replies };
            if game.add_rows(graph, state).is_some() {
                games.states.extend(game.declarations.iter().map(|declaration| declaration.state));
                games.by_start.insert(state, game);
            }
        }
        games
    }
}

impl MatrixGame {
    pub(super) fn columns(&self) -> usize {
        self.cells.len() / self.replies.len()
    }

    /// For each move of a declaration, the next declaration if there is one. Chance between the two makes no matrix.
    fn successors(&self, graph: &Graph, state: StateId) -> Option<Vec<Option<(StateId, TeamId)>>> {
        let successor = |edges: &[Edge]| {
            let next = edges.iter().find_map(|edge| Some((edge.to, graph.declarer(edge.to)?)));
            (next.is_none() || edges.len() == 1).then_some(next)
        };
        graph.moves(state, self.round).map(successor).collect()
    }

    /// Adds the rows that start with a declaration of the first team, unless they make no matrix.
    fn add_rows(&mut self, graph: &Graph, state: StateId) -> Option<()> {
        let mut lines = Vec::new();
        for successor in self.successors(graph, state)? {
            let ((next, team), first) = (successor?, self.replies.len());
            if team == self.teams[0] {
                self.add_rows(graph, next)?;
            } else {
                let start = self.cells.len();
                self.teams[1] = team;
                self.add_columns(graph, next, start)?;
                // Every row must have as many cells.
                (start == first * (self.cells.len() - start)).then(|| self.replies.push(next))?;
            }
            lines.push(first..self.replies.len());
        }
        self.declarations.push(Declaration { state, side: 0, lines });
        Some(())
    }

    /// Adds the cells that start with a declaration of the second team, in the row whose cells begin at `start`.
    fn add_columns(&mut self, graph: &Graph, state: StateId, start: usize) -> Option<()> {
        let mut lines = Vec::new();
        for (place, successor) in self.successors(graph, state)?.into_iter().enumerate() {
            let first = self.cells.len() - start;
            match successor {
                None => self.cells.push((state, place)),
                Some((next, team)) if team == self.teams[1] => self.add_columns(graph, next, start)?,
                Some(_) => return None,
            }
            lines.push(first..self.cells.len() - start);
        }
        self.declarations.push(Declaration { state, side: 1, lines });
        Some(())
    }
}
