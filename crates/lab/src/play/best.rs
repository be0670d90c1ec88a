//! `best`: the exactly best move in every state, by value iteration over the graph of exact odds.
//!
//! A fight has a last round, so its values are worked out backwards from there. Once a round has the same
//! values as the next, so have all before it: the round then makes no difference, and the work is done.
//!
//! Values are worked out as if every team saw everything. That is exact as long as each team has one best move in all
//! the states that it cannot tell apart, and otherwise the scenario is refused. The exception is where two teams declare
//! at once, which is solved as a [matrix game](super::simultaneous).

use std::collections::BTreeMap;
use std::ops::Range;

use skirmish_engine::Policy;
use skirmish_rules::Scenario;
use skirmish_rules::program::TurnOrder;

use super::order::Order;
use super::simultaneous::MatrixGames;
use super::sweep::{Step, Sweep};
use super::values::{Change, Layout, Values};
use crate::graph::{Builder, Course, Epoch, Graph, Halt, Pick, START, StateId};
use crate::{Lab, LabError};

/// Values that change by no more than this from round to round have settled.
const SETTLED: f64 = 1e-15;
/// So have those that keep changing by this little, as choosing among tied moves can make them.
const RESTLESS: f64 = 4e-12;
const RESTLESS_ROUNDS: u32 = 8;
/// Where play can be endless, the actions that are left never settle. They get this many transitions to try.
const WORK_FOR_TIES: usize = 100_000_000;
/// For each state allowed, how many transitions may be gone through, and how many choices may differ by round.
const WORK_A_STATE: usize = 1_000;
const LATE_CHOICES_A_STATE: usize = 10;

const UNREACHED: u32 = u32::MAX;
const OPEN_HAND: &str = "; or show the hand to all, with `open_hand: true` in its class";

/// States whose values are worked out together: those of one fight, or of one round where the graph sets
/// rounds apart.
struct Stretch {
    /// The stretch's part of the order.
    states: Range<usize>,
    /// The rounds that they can be in.
    first_round: u32,
    last_round: u32,
    /// Up to this round, values are those of the first.
    settled: u32,
}

/// Best play in one scenario.
pub(crate) struct Solution {
    pub(crate) graph: Graph,
    order: Order,
    games: MatrixGames,
    /// By state, the first round that it can be in.
    earliest: Vec<u32>,
    stretches: BTreeMap<Epoch, Stretch>,
    /// By state, its row among the values. Those that are worked out together lie together.
    rows: Vec<u32>,
    /// The values of each state in the first round of its stretch.
    values: Values,
    /// A state, a round, and its best move from that round on, sorted. No round is before `first_late`.
    late_choices: Vec<(StateId, u32, u32)>,
    first_late: u32,
}

/// The values of one round in which that makes a difference.
#[derive(Default)]
pub(crate) struct RoundValues(Option<(Epoch, Values)>);

impl Solution {
    /// Solves a scenario for the teams whose policy is the driver.
    pub(crate) fn new(
        lab: &Lab<'_>,
        scenario: &Scenario,
        policies: &[Policy],
        max_states: usize,
    ) -> Result<Self, LabError> {
        let program = scenario.program();
        // States that have a counter in them are each in one round as it is.
        let by_round = program.uses.rounds || program.uses.actions;
        Builder::run(lab, scenario, policies, (max_states, by_round), |mut builder| {
            let earliest = explore_all(&mut builder)?;
            let (allowance, graph) = (builder.allowance_for_sweeps(), builder.graph);
            let deciders = policies.iter().map(|it| *it == Policy::Driver);
            let games = if deciders.clone().filter(|it| *it).count() > 1 {
                MatrixGames::of(&graph, &earliest)
            } else {
                MatrixGames::default()
            };
            let layout = Layout::new(deciders, program.script.goal, program.script.fights.len());
            let (order, mut rows) = (Order::of(&graph), vec![0; graph.len()]);
            order.states.iter().zip(0..).for_each(|((state, _), row)| rows[*state as usize] = row);
            let values = Values::of_ends(&graph, &rows, layout);
            let (stretches, late_choices, first_late) = (BTreeMap::new(), Vec::new(), u32::MAX);
            let mut solution =
                Self { graph, order, games, earliest, stretches, rows, values, late_choices, first_late };
            solution.solve(lab, allowance)?;
            Ok(solution)
        })
    }

    /// What tells a state's stretch from the others.
    fn stretch_of(&self, state: StateId) -> Epoch {
        let earliest = self.earliest[state as usize];
        self.graph.epoch(state, if self.graph.by_round { earliest } else { earliest.min(1) })
    }

    fn solve(&mut self, lab: &Lab<'_>, allowance: usize) -> Result<(), Halt> {
        let mut order = std::mem::take(&mut self.order.states);
        order.retain(|(state, _)| self.graph.end(*state).is_none());
        order.sort_by_cached_key(|(state, _)| std::cmp::Reverse(self.stretch_of(*state)));
        let mut start = 0;
        while let Some(&(first, _)) = order.get(start) {
            let name @ (_, _, first_round) = self.stretch_of(first);
            let end = start + order[start..].partition_point(|(state, _)| self.stretch_of(*state) == name);
            let recurs = first_round > 0 && !self.graph.by_round;
            let last_round = self.graph.progress(first).max_rounds.filter(|_| recurs).unwrap_or(first_round);
            let settled =
                self.solve_stretch(lab, &order[start..end], [first_round, last_round], allowance)?;
            self.stretches.insert(name, Stretch { states: start..end, first_round, last_round, settled });
            start = end;
        }
        self.order.states = order;
        self.late_choices.sort_unstable();
        Ok(())
    }

    /// Returns the round up to which its values are those that it is left with.
    fn solve_stretch(
        &mut self,
        lab: &Lab<'_>,
        order: &[(StateId, u32)],
        [first_round, last_round]: [u32; 2],
        allowance: usize,
    ) -> Result<u32, Halt> {
        let Self { graph, games, earliest, rows, values, late_choices, first_late, .. } = self;
        let (work_before, mut change_before, mut restless) = (values.work, f64::MAX, 0);
        let work_out = |values: &mut Values, sweep: &Sweep<'_>, round: u32| {
            values.work_out(sweep);
            let can_arise = |step: &Step| earliest[step.state as usize] <= round;
            values
                .respect_secrets(sweep, can_arise)
                .then_some(())
                .ok_or_else(|| secrets_matter(&graph.scenario))
        };
        work_out(values, &Sweep::new(graph, games, rows, order, last_round), last_round)?;
        let all = || order.iter().map(|(state, _)| rows[*state as usize]);
        values.step_back(all());
        if first_round == last_round {
            return Ok(last_round);
        }
        let (sweep, mut settled) = (Sweep::new(graph, games, rows, order, first_round), 0);
        let decisions = Vec::from_iter(
            sweep
                .steps
                .iter()
                .filter(|step| step.decider.is_some())
                .map(|step| (step.state, step.row as usize)),
        );
        for round in (first_round..last_round).rev() {
            let later = Vec::from_iter(decisions.iter().map(|(_, row)| values.choices[*row]));
            work_out(values, &sweep, round)?;
            for (&(state, _), later) in
                decisions.iter().zip(later).filter(|((_, row), later)| values.choices[*row] != *later)
            {
                late_choices.push((state, round + 1, later));
                *first_late = (round + 1).min(*first_late);
            }
            let Change { aims, actions } = values.step_back(sweep.entries.iter().copied());
            restless += u32::from(aims <= RESTLESS && aims >= change_before);
            change_before = aims;
            let ties_are_settled = actions <= 1e3 * RESTLESS || values.work - work_before > WORK_FOR_TIES;
            if (aims <= SETTLED || restless >= RESTLESS_ROUNDS) && ties_are_settled {
                settled = round;
                break;
            } else if lab.stopped() {
                return Err(Halt::Stopped);
            } else if values.work / WORK_A_STATE > allowance
                || late_choices.len() / LATE_CHOICES_A_STATE + values.mixes() > allowance
            {
                let cause = "this scenario's best play differs in too many rounds for the limit on states";
                return Err(Halt::TooLarge(cause.into()));
            }
        }
        values.step_back(all());
        Ok(settled)
    }

    /// Whether any decision is left to chance.
    pub(crate) fn has_mixes(&self) -> bool {
        self.values.mixes() > 0
    }

    /// If a state begins a matrix game, each state in which the second team can begin to declare, with its probability.
    pub(crate) fn replies(&self, state: StateId, round: u32) -> Vec<(StateId, f64)> {
        let Some(game) = self.games.by_start.get(&state) else { return Vec::new() };
        let mut replies = Vec::from_iter(game.replies.iter().map(|reply| (*reply, 1.0)));
        for declaration in game.declarations.iter().filter(|declaration| declaration.side == 0) {
            for (place, rows) in declaration.lines.iter().enumerate() {
                let share = self.choice(declaration.state, round).share(place);
                replies[rows.clone()].iter_mut().for_each(|(_, probability)| *probability *= share);
            }
        }
        replies
    }

    /// The best move, or mix of moves.
    pub(crate) fn choice(&self, state: StateId, round: u32) -> Pick<'_> {
        let late = (round >= self.first_late).then(|| {
            let begun = self.late_choices.partition_point(|late| (late.0, late.1) <= (state, round));
            self.late_choices[..begun].last().filter(|late| late.0 == state)
        });
        self.values.pick(
            late.flatten().map_or(self.values.choices[self.rows[state as usize] as usize], |late| late.2),
        )
    }

    /// What each move of a decision is worth to the team that has it, if best play follows.
    pub(crate) fn appraise(&self, state: StateId, round: u32, kept: &mut RoundValues) -> Vec<f64> {
        let (stretch, epoch) = (&self.stretches[&self.stretch_of(state)], self.graph.epoch(state, round));
        let values = if round <= stretch.settled {
            &self.values
        } else {
            kept.0.take_if(|(known, _)| *known != epoch);
            &kept.0.get_or_insert_with(|| (epoch, self.values_in(stretch, round))).1
        };
        values.of_decision(&Sweep::new(&self.graph, &self.games, &self.rows, &[(state, 0)], round))
    }

    /// Works a stretch out again, back to one of its rounds.
    fn values_in(&self, stretch: &Stretch, wanted: u32) -> Values {
        let (order, mut values) = (&self.order.states[stretch.states.clone()], self.values.clone());
        let sweep = |round| Sweep::new(&self.graph, &self.games, &self.rows, order, round);
        values.work_out(&sweep(stretch.last_round));
        let usual = sweep(stretch.first_round);
        for _ in wanted.max(stretch.first_round)..stretch.last_round {
            values.step_back(usual.entries.iter().copied());
            values.work_out(&usual);
        }
        values
    }
}

impl Course for &Solution {
    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn choice(&self, state: StateId, round: u32) -> Option<Pick<'_>> {
        Some(Solution::choice(self, state, round))
    }

    fn depth(&self, state: StateId) -> u32 {
        self.order.depths[state as usize]
    }
}

/// The refusal of a scenario in which the best move depends on what a team cannot see.
fn secrets_matter(scenario: &Scenario) -> Halt {
    let program = scenario.program();
    let (secret, remedy) = match (program.uses.cards, &program.rules.turn_order) {
        (false, _) => ("what another team has declared", ""),
        (true, TurnOrder::Declared(_)) => {
            ("another team's hidden hand, or on what that team has declared", OPEN_HAND)
        }
        (true, _) => ("another team's hidden hand", OPEN_HAND),
    };
    let message = format!("`best` has no exact answer, since the best move depends on {secret}");
    LabError::new(message, format!("play `search`, which guesses at what it cannot see{remedy}")).into()
}

/// Explores every state that any moves can lead to, and returns the first round that each can be in.
fn explore_all(builder: &mut Builder<'_>) -> Result<Vec<u32>, Halt> {
    let (mut earliest, mut waiting) = (vec![0], BTreeMap::<Epoch, _>::from([((0, 0, 0), vec![START])]));
    while let Some(((step, fights, round), mut wave)) = waiting.pop_first() {
        wave.sort_unstable();
        wave.dedup();
        wave.retain(|state| builder.graph.moves(*state, round).len() == 0);
        builder.explore(&wave, round)?;
        let graph = &builder.graph;
        earliest.resize(graph.len(), UNREACHED);
        for state in wave {
            for edge in graph.moves(state, round).flatten() {
                let arrives = edge.round_after(round);
                if arrives < earliest[edge.to as usize] {
                    earliest[edge.to as usize] = arrives;
                    if graph.end(edge.to).is_none() {
                        waiting.entry(graph.epoch(edge.to, arrives)).or_default().push(edge.to);
                    }
                }
            }
            // It may come again in the last round.
            let last = graph.progress(state).max_rounds.filter(|_| round > 0 && !graph.by_round);
            if let Some(last) = last.filter(|last| graph.moves(state, *last).len() == 0) {
                waiting.entry((step, fights, last)).or_default().push(state);
            }
        }
    }
    Ok(earliest)
}
