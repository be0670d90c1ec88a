//! What each state of a graph is worth under best play, worked out backwards a round at a time.

use skirmish_engine::Ending;
use skirmish_rules::program::{Goal, Id, Score, TeamId};

use super::sweep::{Step, Sweep};
use crate::graph::Graph;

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
    fn value(&self, row: &[f64], team: TeamId) -> f64 {
        if self.goal.is_some() { self.sign() * row[GOAL] + 0.0 } else { row[self.column(team)].min(1.0) }
    }

    /// The best of these rows: by the team's aim, then the others' lowest chance, then the fewest actions,
    /// then their order. `left` is scratch space.
    #[inline(always)]
    fn choose(&self, rows: &[f64], width: usize, team: TeamId, left: &mut Vec<usize>) -> usize {
        let own = self.column(team);
        let aim = if self.goal.is_some() { GOAL } else { own };
        left.clear();
        left.extend(0..rows.len() / width);
        keep_best(left, |index| rows[index * width + aim]);
        keep_best(left, |index| rows[index * width + own] - rows[index * width + ANY_WIN]);
        keep_best(left, |index| -rows[index * width + ACTIONS]);
        left[0]
    }
}

#[inline(always)]
fn keep_best(left: &mut Vec<usize>, merit: impl Fn(usize) -> f64) {
    if left.len() > 1 {
        let best = left.iter().map(|index| merit(*index)).fold(f64::MIN, |a, b| if b > a { b } else { a });
        let least = best - TIE * best.abs().max(1.0);
        left.retain(|index| merit(*index) >= least);
    }
}

/// How much rows have changed, in what teams are after and in the actions that are left.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    pub(super) aims: f64,
    pub(super) actions: f64,
}

impl Change {
    /// Takes in the change from one row to another.
    fn add(&mut self, old: &[f64], new: &[f64]) {
        for (column, (old, new)) in old.iter().zip(new).enumerate() {
            let largest = if column == ACTIONS { &mut self.actions } else { &mut self.aims };
            *largest = largest.max((old - new).abs() / new.abs().max(1.0));
        }
    }
}

/// A row for each state in one round, and after those, for each in the next.
#[derive(Clone)]
pub(super) struct Values {
    layout: Layout,
    table: Vec<f64>,
    /// By row, its state's best move in that round.
    pub(super) choices: Vec<u32>,
    /// How many transitions have been gone through.
    pub(super) work: usize,
    /// Scratch space: the row of each move of a state, and those that are still in the running.
    moves: Vec<f64>,
    left: Vec<usize>,
}

impl Values {
    /// Those of the ends of battles, given each state's row. All others are yet to be worked out.
    pub(super) fn of_ends(graph: &Graph, rows: &[u32], layout: Layout) -> Self {
        let mut table = vec![0.0; graph.len() * layout.width];
        for (row, end) in rows.iter().zip(0..).filter_map(|(row, state)| Some((*row, graph.end(state)?))) {
            let row = &mut table[row as usize * layout.width..];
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
        table.extend_from_within(..);
        Self { layout, table, choices: vec![0; graph.len()], work: 0, moves: Vec::new(), left: Vec::new() }
    }

    /// What each move of a sweep's one decision is worth to the team that has it.
    pub(super) fn of_decision(&self, sweep: &Sweep) -> Vec<f64> {
        let (step, mut rows) = (&sweep.steps[0], Vec::new());
        self.of_moves(sweep, step, self.layout.width, &mut rows);
        rows.chunks(self.layout.width).filter_map(|row| Some(self.layout.value(row, step.decider?))).collect()
    }

    /// Makes `rows` the row of each of a step's moves, and returns how many transitions they have.
    #[inline(always)]
    fn of_moves(&self, sweep: &Sweep, step: &Step, width: usize, rows: &mut Vec<f64>) -> usize {
        let mut work = 0;
        rows.clear();
        for (branch, outcomes) in sweep.moves(step) {
            for column in 0..width {
                let weighted = |(chance, to): &(f64, u32)| chance * self.table[*to as usize * width + column];
                rows.push(outcomes.iter().map(weighted).sum());
            }
            let row = rows.rchunks_mut(width).next().expect("it has just been added");
            // Only a turn's first action is counted as one, but a move that does nothing must not come free.
            row[ACTIONS] += if step.decider.is_some() && branch.actions < 1.0 { 1.0 } else { branch.actions };
            match self.layout.goal.map(|goal| goal.of) {
                Some(Score::Rounds) => row[GOAL] += self.layout.sign() * branch.rounds,
                Some(Score::Actions) => row[GOAL] += self.layout.sign() * branch.actions,
                Some(Score::Metric(_)) | None => {}
            }
            work += outcomes.len();
        }
        work
    }

    /// Works out a round, and tells `changed` of each step whose best move that alters, with the one before.
    pub(super) fn work_out(&mut self, sweep: &Sweep, mut changed: impl FnMut(&Step, u32)) {
        let mut steps = &sweep.steps[..];
        while let Some(first) = steps.first() {
            let group =
                steps.split_off(..(first.cycle as usize).clamp(1, steps.len())).expect("it has so many");
            let choice = |values: &Self, step: &Step| values.choices[step.row as usize];
            if first.cycle == 0 {
                let before = choice(self, first);
                self.back_up(sweep, first);
                (choice(self, first) != before).then(|| changed(first, before));
                continue;
            }
            let before: Vec<u32> = group.iter().map(|step| choice(self, step)).collect();
            self.go_round(sweep, group);
            let altered = group.iter().zip(before).filter(|(step, before)| choice(self, step) != *before);
            altered.for_each(|(step, before)| changed(step, before));
        }
    }

    /// Works out a cycle. The rules allow no turn to go on for ever, so going round in circles starts as the
    /// worst that can happen.
    fn go_round(&mut self, sweep: &Sweep, cycle: &[Step]) {
        let (width, mut before) = (self.layout.width, Vec::new());
        let place = |step: &Step| step.row as usize * width..(step.row as usize + 1) * width;
        for step in cycle {
            let row = &mut self.table[place(step)];
            row.fill(0.0);
            (row[ANY_WIN], row[ACTIONS]) = (1.0, 1e12);
            self.layout.goal.into_iter().for_each(|_| row[GOAL] = -1e13);
        }
        for _ in 0..MOST_LAPS {
            let mut change = Change::default();
            for step in cycle {
                self.table[place(step)].clone_into(&mut before);
                self.back_up(sweep, step);
                change.add(&before, &self.table[place(step)]);
            }
            if change.aims.max(change.actions) <= SETTLED_CYCLE {
                break;
            }
        }
    }

    fn back_up(&mut self, sweep: &Sweep, step: &Step) {
        // With one team or two, the compiler knows the width.
        match self.layout.width {
            3 => self.back_up_with(3, sweep, step),
            4 => self.back_up_with(4, sweep, step),
            width => self.back_up_with(width, sweep, step),
        }
    }

    #[inline(always)]
    fn back_up_with(&mut self, width: usize, sweep: &Sweep, step: &Step) {
        let mut rows = std::mem::take(&mut self.moves);
        self.work += self.of_moves(sweep, step, width, &mut rows);
        let choice = step.decider.map_or(0, |team| self.layout.choose(&rows, width, team, &mut self.left));
        self.table[step.row as usize * width..][..width].copy_from_slice(&rows[choice * width..][..width]);
        (self.choices[step.row as usize], self.moves) = (choice as u32, rows);
    }

    /// Steps back a round: what these rows have now is what comes later.
    pub(super) fn step_back(&mut self, rows: impl IntoIterator<Item = u32>) -> Change {
        let (width, mut change) = (self.layout.width, Change::default());
        let (now, later) = self.table.split_at_mut(self.choices.len() * width);
        for row in rows.into_iter().map(|row| row as usize * width..(row as usize + 1) * width) {
            change.add(&later[row.clone()], &now[row.clone()]);
            later[row.clone()].copy_from_slice(&now[row]);
        }
        change
    }
}
