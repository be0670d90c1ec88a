//! What each state of a graph is worth under best play, worked out backwards a round at a time.

use indexmap::IndexMap;
use skirmish_engine::Ending;
use skirmish_rules::program::{Goal, Id, Score, TeamId};

use super::matrix::Matrix;
use super::simultaneous::MatrixGame;
use super::sweep::{Step, Sweep};
use crate::graph::{Graph, Pick};

/// Moves that are this close tie.
const TIE: f64 = 1e-12;
/// The most times that a cycle within a turn is gone through, and a change that is too small to go on for.
const MOST_LAPS: usize = 10_000;
const SETTLED_CYCLE: f64 = 1e-16;
/// A choice from this number on stands for a mix, whose shares are rounded to multiples of the grain so that it settles.
const FIRST_MIX: u32 = 1 << 31;
const GRAIN: f64 = 1.0 / (1u64 << 48) as f64;

// A state's worth is a row of numbers, which starts with these means. Then comes the chance of winning of
// each team that decides, then the goal, and with several fights, how many of them each of those teams wins.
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
    /// With several fights, how far after a team's chance its fights are.
    progress: Option<usize>,
    width: usize,
}

impl Layout {
    pub(super) fn new(decides: impl Iterator<Item = bool>, goal: Option<Goal>, fights: usize) -> Self {
        let mut free = ACTIONS + 1..;
        let columns = decides.map(|decides| decides.then(|| free.next()).flatten()).collect();
        let (teams, width) = (free.start - ACTIONS - 1, free.start + usize::from(goal.is_some()));
        let progress = (fights > 1).then_some(width - ACTIONS - 1);
        Self { columns, goal, progress, width: width + progress.map_or(0, |_| teams) }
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

    /// The column of what a team is after.
    fn aim(&self, team: TeamId) -> usize {
        if self.goal.is_some() { GOAL } else { self.column(team) }
    }

    /// The best of the rows whose places are `left`: by the team's aim, then the most fights won, then the other
    /// teams' lowest chance, then the fewest actions, then their order.
    #[inline(always)]
    fn choose(&self, rows: &[f64], width: usize, team: TeamId, left: &mut Vec<usize>) -> usize {
        let (own, aim) = (self.column(team), self.aim(team));
        keep_best(left, |index| rows[index * width + aim]);
        if let Some(progress) = self.progress {
            keep_best(left, |index| rows[index * width + own + progress]);
        }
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
    /// By row, its state's best move in that round, as [`pick`](Self::pick) reads it.
    pub(super) choices: Vec<u32>,
    /// Each mix so far, by the grains of its shares.
    mixes: IndexMap<Vec<u64>, Vec<f64>>,
    /// How many transitions have been gone through.
    pub(super) work: usize,
    /// Scratch space: the row of each move of a state, and those that are still in the running.
    moves: Vec<f64>,
    left: Vec<usize>,
}

impl Values {
    /// The values of the states in which a battle has ended, given each state's row. All others are yet to be worked out.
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
            for (ending, progress) in end.fights.iter().zip(layout.progress.iter().cycle()) {
                if let Ending::Win(team) = ending
                    && let Some(column) = layout.columns[team.index()]
                {
                    row[column + progress] += 1.0;
                }
            }
            if let Some(Goal { of: Score::Metric(metric), .. }) = layout.goal {
                row[GOAL] = layout.sign() * end.metrics[metric].get();
            }
        }
        table.extend_from_within(..);
        let (choices, mixes) = (vec![0; graph.len()], IndexMap::new());
        Self { layout, table, choices, mixes, work: 0, moves: Vec::new(), left: Vec::new() }
    }

    /// What one of its choices stands for.
    pub(super) fn pick(&self, choice: u32) -> Pick<'_> {
        choice
            .checked_sub(FIRST_MIX)
            .map_or(Pick::Pure(choice as usize), |mix| Pick::Mixed(&self.mixes[mix as usize]))
    }

    /// How many different mixes have been chosen.
    pub(super) fn mixes(&self) -> usize {
        self.mixes.len()
    }

    /// What each move of a sweep's one decision is worth to the team that has it.
    pub(super) fn of_decision(&self, sweep: &Sweep<'_>) -> Vec<f64> {
        let (step, mut rows) = (&sweep.steps[0], Vec::new());
        self.of_moves(sweep, step, self.layout.width, &mut rows);
        rows.chunks(self.layout.width).filter_map(|row| Some(self.layout.value(row, step.decider?))).collect()
    }

    /// Makes `rows` the row of each of a step's moves, and returns how many transitions they have.
    #[inline(always)]
    fn of_moves(&self, sweep: &Sweep<'_>, step: &Step, width: usize, rows: &mut Vec<f64>) -> usize {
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

    /// Works out a round. Outside matrix games, each team is taken to see everything.
    pub(super) fn work_out(&mut self, sweep: &Sweep<'_>) {
        let (mut done, mut games) = (0, sweep.games.iter().peekable());
        while let Some(step) = sweep.steps.get(done) {
            let count = (step.cycle as usize).clamp(1, sweep.steps.len() - done);
            match games.next_if(|(start, _)| *start == done) {
                Some((_, game)) => self.play_out(sweep, game),
                None if step.cycle == 0 => self.back_up(sweep, step),
                None => self.go_round(sweep, &sweep.steps[done..done + count]),
            }
            done += count;
        }
    }

    /// Gives the declarations of a matrix game the minimax mixes for wins minus losses, and the values that follow.
    fn play_out(&mut self, sweep: &Sweep<'_>, game: &MatrixGame) {
        let (width, step_of) = (self.layout.width, |state| &sweep.steps[sweep.declarations[&state]]);
        let ([first, second], mut rows) = (game.teams.map(|team| self.layout.column(team)), Vec::new());
        let (mut payoffs, mut actions) = (Vec::new(), Vec::new());
        for &(state, place) in &game.cells {
            if place == 0 {
                self.work += self.of_moves(sweep, step_of(state), width, &mut rows);
            }
            payoffs.push(rows[place * width + first] - rows[place * width + second]);
            actions.push(rows[place * width + ACTIONS]);
        }
        let mixes = Matrix { payoffs, columns: game.columns() }.solve(|cell| actions[cell]);
        for declaration in &game.declarations {
            let (step, mix) = (step_of(declaration.state), &mixes[declaration.side]);
            let choice = self
                .choice_for(declaration.lines.iter().map(|lines| mix[lines.clone()].iter().sum()).collect());
            self.of_moves(sweep, step, width, &mut rows);
            for column in 0..width {
                let shared = rows
                    .chunks(width)
                    .enumerate()
                    .map(|(place, row)| self.pick(choice).share(place) * row[column]);
                self.table[step.row as usize * width + column] = shared.sum();
            }
            self.choices[step.row as usize] = choice;
        }
    }

    /// The choice that makes each move in proportion to its weight, or without any weight the first.
    fn choice_for(&mut self, weights: Vec<f64>) -> u32 {
        let mut made = (0..weights.len()).filter(|place| weights[*place] > 0.0);
        let (first, total) = (made.next().unwrap_or(0), weights.iter().sum::<f64>());
        if made.next().is_none() {
            return first as u32;
        }
        let grains = Vec::from_iter(weights.iter().map(|weight| (weight / total / GRAIN).round() as u64));
        let shares = grains.iter().map(|grains| *grains as f64 * GRAIN).collect();
        FIRST_MIX + self.mixes.insert_full(grains, shares).0 as u32
    }

    /// Has a team make the same move in the states that it cannot tell apart. False if no one move is best in them
    /// all, so that what is hidden matters. Otherwise the values hold for a team that does not see it.
    pub(super) fn respect_secrets(&mut self, sweep: &Sweep<'_>, can_arise: impl Fn(&Step) -> bool) -> bool {
        let (width, mut rows) = (self.layout.width, Vec::new());
        for set in &sweep.information_sets {
            let steps = || set.iter().map(|step| &sweep.steps[*step]).filter(|step| can_arise(step));
            let Some((first, team)) = steps().next().and_then(|first| Some((first, first.decider?))) else {
                continue;
            };
            if steps().all(|step| self.choices[step.row as usize] == self.choices[first.row as usize]) {
                continue;
            } else if steps().any(|step| sweep.declarations.contains_key(&step.state)) {
                return false;
            }
            let (aim, count) = (self.layout.aim(team), sweep.moves(first).len());
            let (mut always_best, mut totals) = (Vec::from_iter(0..count), vec![0.0; count * width]);
            for step in steps() {
                self.work += self.of_moves(sweep, step, width, &mut rows);
                let mut best = Vec::from_iter(0..count);
                keep_best(&mut best, |place| rows[place * width + aim]);
                always_best.retain(|place| best.contains(place));
                totals.iter_mut().zip(&rows).for_each(|(total, value)| *total += value);
            }
            if always_best.is_empty() {
                return false;
            }
            let choice = self.layout.choose(&totals, width, team, &mut always_best);
            steps().for_each(|step| self.choices[step.row as usize] = choice as u32);
        }
        true
    }

    /// Works out a cycle. The rules allow no turn to go on for ever, so going round in circles starts as the
    /// worst that can happen.
    fn go_round(&mut self, sweep: &Sweep<'_>, cycle: &[Step]) {
        let (width, mut before) = (self.layout.width, Vec::new());
        let place = |step: &Step| step.row as usize * width..(step.row as usize + 1) * width;
        for step in cycle {
            let row = &mut self.table[place(step)];
            row.fill(0.0);
            (row[ANY_WIN], row[ACTIONS]) = (1.0, 1e12);
            if self.layout.goal.is_some() {
                row[GOAL] = -1e13;
            }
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

    fn back_up(&mut self, sweep: &Sweep<'_>, step: &Step) {
        // With one team or two, the compiler knows the width.
        match self.layout.width {
            3 => self.back_up_with(3, sweep, step),
            4 => self.back_up_with(4, sweep, step),
            width => self.back_up_with(width, sweep, step),
        }
    }

    #[inline(always)]
    fn back_up_with(&mut self, width: usize, sweep: &Sweep<'_>, step: &Step) {
        let mut rows = std::mem::take(&mut self.moves);
        self.work += self.of_moves(sweep, step, width, &mut rows);
        let choice = step.decider.map_or(0, |team| {
            self.left.clear();
            self.left.extend(0..rows.len() / width);
            self.layout.choose(&rows, width, team, &mut self.left)
        });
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
