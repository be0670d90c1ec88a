//! Finds the transitions of some states on one thread, and the new states that they lead to.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use skirmish_engine::Intent;
use skirmish_rules::program::TurnOrder;

use super::step::{Outcome, Step};
use super::stepper::{Bounds, Obstacle, Source, Stepper, Work};
use super::{Edge, StateId, States};
use crate::LabError;

/// Some states to explore, which threads take one by one.
pub(super) struct Job<'a> {
    pub(super) bounds: Bounds<'a>,
    pub(super) states: &'a [StateId],
    pub(super) round: u32,
    pub(super) next: AtomicUsize,
    /// Whether turns are to be folded where they can be.
    pub(super) folds: bool,
}

/// Counts of the moves that have been explored.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    /// The replays of their first steps, whether or not those were known, and how many states they are from.
    /// Steps from cuts are in the [`Work`] instead.
    pub(super) replays: usize,
    pub(super) states: usize,
    /// How many of those steps have cuts, and how many of these have been folded.
    pub(super) cut: usize,
    pub(super) folded: usize,
    /// How many more transitions folded moves have than their first steps.
    pub(super) surplus: usize,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, more: Self) {
        self.replays += more.replays;
        self.states += more.states;
        self.cut += more.cut;
        self.folded += more.folded;
        self.surplus += more.surplus;
    }
}

/// What one thread has found.
#[derive(Default)]
pub(super) struct Findings {
    /// Places among the job's states, each with its moves.
    pub(super) explored: Vec<(usize, Range<usize>)>,
    pub(super) moves: Vec<Range<usize>>,
    /// A destination past the known states is one of `fresh`.
    pub(super) edges: Vec<Edge>,
    pub(super) fresh: States,
    /// The [views](super::Graph::views) of the explored states.
    pub(super) views: Vec<(StateId, u64)>,
    pub(super) counts: Counts,
    pub(super) work: Work,
}

/// Explores states until there are none left, or up to the place of one that cannot be.
pub(super) fn explore(stepper: &mut Stepper, job: &Job<'_>) -> Result<Findings, (usize, Obstacle)> {
    let mut explorer = Explorer { stepper, job, findings: Findings::default() };
    loop {
        let (place, first) = (job.next.fetch_add(1, Ordering::Relaxed), explorer.findings.moves.len());
        let Some(&state) = job.states.get(place) else { break };
        explorer.expand(state).map_err(|obstacle| {
            job.next.fetch_max(job.states.len(), Ordering::Relaxed);
            (place, obstacle)
        })?;
        explorer.findings.explored.push((place, first..explorer.findings.moves.len()));
    }
    Ok(Findings { work: explorer.stepper.take_work(), ..explorer.findings })
}

struct Explorer<'a> {
    stepper: &'a mut Stepper,
    job: &'a Job<'a>,
    findings: Findings,
}

impl Explorer<'_> {
    fn expand(&mut self, id: StateId) -> Result<(), Obstacle> {
        let bounds = &self.job.bounds;
        let (key, state) = bounds.graph.states.get_index(id as usize).expect("it is one of its states");
        let from = self.stepper.begin(bounds.graph, key, state, self.job.round);
        let moves = self.moves(id, &from)?;
        self.findings.counts.states += usize::from(!from.is_cut);
        for answer in moves.iter().copied().map(Some).chain(moves.is_empty().then_some(None)) {
            let step = self.stepper.step(&from, answer, bounds)?;
            let has_cuts = step.outcomes.iter().any(|outcome| self.stepper.is_cut(outcome));
            let whole = if has_cuts && self.job.folds {
                self.stepper.fold(&from, answer, &step, bounds)?
            } else {
                None
            };
            let (taken, counts) = (whole.as_ref().unwrap_or(&step), &mut self.findings.counts);
            counts.surplus += taken.outcomes.len().saturating_sub(step.outcomes.len());
            if !from.is_cut {
                counts.replays += step.replays;
                counts.cut += usize::from(has_cuts);
                counts.folded += usize::from(whole.is_some());
            }
            let first = self.findings.edges.len();
            for outcome in &taken.outcomes {
                let to = self.destination(&from, taken, outcome)?;
                self.findings.edges.push(outcome.advance.edge(outcome.probability, to));
            }
            self.findings.moves.push(first..self.findings.edges.len());
        }
        Ok(())
    }

    /// The legal moves of a state, if it is a decision. If that hides anything from its team, its view is noted.
    fn moves(&mut self, state: StateId, from: &Source) -> Result<Vec<Intent>, LabError> {
        let graph = self.job.bounds.graph;
        let (Some(team), program) = (graph.decider(state), graph.scenario.program()) else {
            return Ok(Vec::new());
        };
        let (battle, arena) = (self.stepper.battle(from, graph), &mut self.stepper.arena);
        arena.restore(0, battle, None);
        let moves =
            arena.moves(0).map_err(|fault| LabError::from(fault).during("in a battle that can happen"))?;
        if moves.len() > 1
            && (program.uses.cards || matches!(program.rules.turn_order, TurnOrder::Declared(_)))
        {
            let (mut view, mut key) = (battle.clone(), Vec::new());
            if view.conceal(program, team) {
                graph.key(&view, &mut key)?;
                let hasher = BuildHasherDefault::<DefaultHasher>::default();
                self.findings.views.push((state, hasher.hash_one((&key, &moves))));
            }
        }
        Ok(moves)
    }

    /// The state that an outcome leads to, which is added if it is new.
    #[inline]
    fn destination(&mut self, from: &Source, step: &Step, outcome: &Outcome) -> Result<StateId, Obstacle> {
        let (Bounds { graph, max_states, .. }, fresh) = (&self.job.bounds, &mut self.findings.fresh);
        let (known, key) = (&graph.states, self.stepper.key_after(from, step, outcome));
        Ok(match known.get_index_of(key).or_else(|| Some(known.len() + fresh.get_index_of(key)?)) {
            Some(state) => state,
            None if known.len() + fresh.len() > *max_states => return Err(Obstacle::TooManyStates),
            None => known.len() + fresh.insert_full(key.into(), self.stepper.state_after(from, outcome)).0,
        } as StateId)
    }
}
