//! What each state of a graph is worth under best play, worked out backwards a round at a time.

use skirmish_engine::Ending;
use skirmish_rules::program::{Goal, Id, Score, TeamId};

use super::order::groups;
use crate::graph::{Edge, Graph, StateId};

/// Moves that are this close tie.
const TIE: f64 = 1e-12;
/// The most times that a cycle within a turn is gone through, and a change that is too small to go on for.
const MOST_LAPS: usize = 10_000;
const SETTLED_CYCLE: f64 = 1e-16;

// A state's worth is a row of numbers, which starts with these means. Then comes the chance of winning of
// each team that decides.
const ANY_WIN: usize = 0;
const ACTIONS: usize = 1;
/// The goal's mean if there is one, with a sign that makes more better. That team is then the only one.
const GOAL: usize = 3;

/// What a row holds.
#[derive(Clone)]
pub(super) struct Layout {
    /// By team, the column of its chance.
    columns: Vec<Option<usize>>,
    goal: Option<Goal>,
    width: usize,
}

impl Layout {
    pub(super) fn new(decides: impl Iterator<Item = bool>, goal: Option<Goal>) -> Self {
        let mut free = ACTIONS + 1..;
        let columns = decides.map(|decides| decides.then(|| free.next()).flatten()).collect();
        Self { columns, goal, width: free.start + usize::from(goal.is_some()) }
    }

    fn sign(&self) -> f64 {
        if self.goal.is_some_and(|goal| goal.minimize) { -1.0 } else { 1.0 }
    }

    fn column(&self, team: TeamId) -> usize {
        self.columns[team.index()].expect("a team that decides has a column")
    }

    /// What a team is after, as users read it.
    pub(super) fn value(&self, row: &[f64], team: TeamId) -> f64 {
        if self.goal.is_some() { self.sign() * row[GOAL] + 0.0 } else { row[self.column(team)].min(1.0) }
    }

    /// The best of these rows: by the team's aim, then the others' lowest chance, then the fewest actions,
    /// then their order. `left` is scratch space.
    fn choose(&self, rows: &[f64], team: TeamId, left: &mut Vec<usize>) -> usize {
        let own = self.column(team);
        let aim = if self.goal.is_some() { GOAL } else { own };
        left.clear();
        left.extend(0..rows.len() / self.width);
        let mut keep_best = |merit: &dyn Fn(&[f64]) -> f64| {
            let merit = |index: usize| merit(&rows[index * self.width..]);
            if left.len() > 1 {
                let best = left.iter().map(|index| merit(*index)).fold(f64::MIN, f64::max);
                left.retain(|index| best - merit(*index) <= TIE * best.abs().max(1.0));
            }
        };
        keep_best(&|row| row[aim]);
        keep_best(&|row| row[own] - row[ANY_WIN]);
        keep_best(&|row| -row[ACTIONS]);
        left[0]
    }
}

/// How much rows have changed, in what teams are after and in the actions that are left.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    pub(super) aims: f64,
    pub(super) actions: f64,
}

impl Change {
    /// Makes `old` the `new` row.
    #[inline]
    fn replace(&mut self, old: &mut [f64], new: &[f64]) {
        for (column, (old, new)) in old.iter_mut().zip(new).enumerate() {
            let largest = if column == ACTIONS { &mut self.actions } else { &mut self.aims };
            *largest = largest.max((*old - new).abs() / new.abs().max(1.0));
            *old = *new;
        }
    }
}

/// A row for each state in one round, and in the next.
#[derive(Clone)]
pub(super) struct Values {
    pub(super) layout: Layout,
    now: Vec<f64>,
    later: Vec<f64>,
    /// By state, its best move in that round.
    pub(super) choices: Vec<u32>,
    /// How many transitions have been gone through.
    pub(super) work: usize,
    /// Scratch space.
    rows: Vec<f64>,
    left: Vec<usize>,
}

impl Values {
    /// Those of the ends of battles. All others are yet to be worked out.
    pub(super) fn of_ends(graph: &Graph, layout: Layout) -> Self {
        let mut now = vec![0.0; graph.len() * layout.width];
        for (row, end) in
            now.chunks_mut(layout.width).zip(0..).filter_map(|(row, id)| Some((row, graph.end(id)?)))
        {
            if let Ending::Win(team) = end.ending {
                [Some(ANY_WIN), layout.columns[team.index()]]
                    .into_iter()
                    .flatten()
                    .for_each(|it| row[it] = 1.0);
            }
            if let Some(Goal { of: Score::Metric(metric), .. }) = layout.goal {
                row[GOAL] = layout.sign() * end.metrics[metric].get();
            }
        }
        let choices = vec![0; graph.len()];
        Self { layout, later: now.clone(), now, choices, work: 0, rows: Vec::new(), left: Vec::new() }
    }

    /// The row of each of a state's moves, end to end.
    pub(super) fn of_moves(&self, graph: &Graph, state: StateId, round: u32, rows: &mut Vec<f64>) -> usize {
        let (width, moves) = (self.layout.width, graph.moves(state, round));
        rows.clear();
        rows.resize(moves.len() * width, 0.0);
        // Only a turn's first action is counted as one, but a move that does nothing must not come free.
        let fewest = f64::from(graph.decider(state).is_some());
        rows.chunks_mut(width).zip(moves).map(|(row, edges)| self.add_up(edges, fewest, row)).sum()
    }

    #[inline]
    fn add_up(&self, edges: &[Edge], fewest_actions: f64, row: &mut [f64]) -> usize {
        let (mut actions, mut rounds) = (0.0, 0.0);
        for edge in edges {
            let values = if edge.rounds == 0 { &self.now } else { &self.later };
            let after = &values[edge.to as usize * row.len()..];
            row.iter_mut().zip(after).for_each(|(total, value)| *total += edge.probability * value);
            actions += edge.probability * f64::from(edge.actions);
            rounds += edge.probability * f64::from(edge.rounds);
        }
        row[ACTIONS] += f64::max(actions, fewest_actions);
        match self.layout.goal.map(|goal| goal.of) {
            Some(Score::Rounds) => row[GOAL] += self.layout.sign() * rounds,
            Some(Score::Actions) => row[GOAL] += self.layout.sign() * actions,
            Some(Score::Metric(_)) | None => {}
        }
        edges.len()
    }

    /// What a team is after, in each of those rows.
    pub(super) fn for_team(&self, rows: &[f64], team: TeamId) -> Vec<f64> {
        rows.chunks(self.layout.width).map(|row| self.layout.value(row, team)).collect()
    }

    /// Works out one group of an [`Order`](super::order::Order) for this round, given all that it leads to.
    #[inline]
    pub(super) fn work_out(&mut self, graph: &Graph, group: &[(StateId, u32)], round: u32) {
        if let [(state, 0)] = *group {
            return self.back_up(graph, state, round, &mut Change::default());
        }
        // The rules allow no turn to go on for ever, so going round in circles starts as the worst that can happen.
        let width = self.layout.width;
        for (state, _) in group {
            let row = &mut self.now[*state as usize * width..][..width];
            row.fill(0.0);
            (row[ANY_WIN], row[ACTIONS]) = (1.0, 1e12);
            self.layout.goal.into_iter().for_each(|_| row[GOAL] = -1e13);
        }
        for _ in 0..MOST_LAPS {
            let mut change = Change::default();
            group.iter().for_each(|(state, _)| self.back_up(graph, *state, round, &mut change));
            if change.aims.max(change.actions) <= SETTLED_CYCLE {
                break;
            }
        }
    }

    #[inline]
    fn back_up(&mut self, graph: &Graph, state: StateId, round: u32, change: &mut Change) {
        let (width, mut rows) = (self.layout.width, std::mem::take(&mut self.rows));
        self.work += self.of_moves(graph, state, round, &mut rows);
        let choice = graph.decider(state).map_or(0, |team| self.layout.choose(&rows, team, &mut self.left));
        change.replace(&mut self.now[state as usize * width..][..width], &rows[choice * width..]);
        (self.choices[state as usize], self.rows) = (choice as u32, rows);
    }

    /// Steps back a round: what has been worked out for these groups is now what comes later.
    pub(super) fn step_back(
        &mut self,
        order: &[(StateId, u32)],
        is_there: impl Fn(StateId) -> bool,
    ) -> Change {
        let (width, mut change) = (self.layout.width, Change::default());
        for (state, _) in groups(order).filter(|group| is_there(group[0].0)).flatten() {
            let row = *state as usize * width..(*state as usize + 1) * width;
            change.replace(&mut self.later[row.clone()], &self.now[row]);
        }
        change
    }
}
