//! Adds states to a graph as they are needed, on several threads, and gives up on one that grows too large.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use skirmish_engine::{Policy, Snapshot};
use skirmish_rules::Scenario;

use super::census::{Estimate, estimate_cuts, estimate_states};
use super::explorer::{Counts, Findings, Job, explore};
use super::stepper::{Bounds, Obstacle, PATHS_A_REPLAY, Stepper};
use super::{Graph, Kind, State, StateId, States};
use crate::arenas::opening;
use crate::jobs::in_parallel;
use crate::{Lab, LabError};

/// The most states that `odds` and `best` go through, unless they are told otherwise.
pub const DEFAULT_MAX_STATES: usize = 5_000_000;

/// How many states are explored between looks at the limits.
const CHUNK: usize = 2_048;
/// At this much work it is worth sampling battles to see whether an end is in sight, and if that is in
/// doubt, again at four times as much.
const CENSUS_AT_STATES: usize = 100_000;

/// For each state allowed, how many bytes, transitions and replays are.
const BYTES_A_STATE: usize = 600;
const EDGES_A_STATE: usize = 20;
const REPLAYS_A_STATE: usize = 200;
/// Transitions are numbered with 32 bits.
const MAX_EDGES: usize = 4_000_000_000;
/// A folded turn may have more transitions than a cut one. This many of those do not count towards the limit, and
/// after that turns keep their cuts.
const MAX_SURPLUS: usize = 16_000_000;

/// Why the building of a graph has stopped.
pub(crate) enum Halt {
    /// A rule reads the round, so it must start again with states for each.
    ReadsRound,
    /// The graph would be past a limit.
    TooLarge(String),
    /// The lab has been stopped.
    Stopped,
    Error(LabError),
}

impl Halt {
    /// As an error about a scenario with these policies.
    pub(crate) fn into_error(self, policies: &[Policy]) -> LabError {
        let instead = match policies.contains(&Policy::Driver) {
            true => "`search` plays a scenario of any size, in `sim` and `run`",
            false => "`sim` samples a scenario of any size",
        };
        match self {
            Self::ReadsRound => unreachable!("a graph is then built again"),
            Self::TooLarge(cause) => {
                LabError::new(cause, format!("{instead}; or raise the limit with `--max-states`"))
            }
            Self::Stopped => LabError::new("it was stopped before it was done", ""),
            Self::Error(error) => error,
        }
    }
}

impl From<LabError> for Halt {
    fn from(error: LabError) -> Self {
        Self::Error(error)
    }
}

pub(crate) struct Builder<'a> {
    pub(crate) graph: Graph,
    lab: Lab<'a>,
    policies: &'a [Policy],
    max_states: usize,
    steppers: Vec<Stepper>,
    /// The work so far.
    bytes: usize,
    explored: usize,
    replays: usize,
    waves: usize,
    counts: Counts,
    /// The calculations and the steps from cuts that have been counted in, since each thread goes through them for
    /// itself.
    calculations: FxHashSet<u64>,
    cuts: FxHashSet<u64>,
    /// At how many states the next census is due.
    census_at: usize,
}

impl<'a> Builder<'a> {
    /// Does `work` with a graph that has only its starting state. Unless that is to be `by_round` from the
    /// start, the work is done again should a rule turn out to read the round.
    pub(crate) fn run<T>(
        lab: &Lab<'a>,
        scenario: &Scenario,
        policies: &'a [Policy],
        (max_states, by_round): (usize, bool),
        work: impl Fn(Self) -> Result<T, Halt>,
    ) -> Result<T, LabError> {
        let opening = opening(&mut lab.arena(scenario, false)?, scenario);
        let (extensions, states) = (lab.extensions.clone(), States::default());
        let mut graph = Graph {
            scenario: scenario.clone(),
            extensions,
            by_round,
            states,
            moves: vec![0],
            edges: Vec::new(),
            views: BTreeMap::new(),
        };
        let (mut key, progress) = (Vec::new(), opening.progress(scenario.program()));
        graph.key(&opening, &mut key)?;
        graph.states.insert(key.into(), State::new(progress, Kind::Chance));
        let builder = Self {
            graph,
            lab: *lab,
            policies,
            max_states: max_states.min(StateId::MAX as usize / 4),
            steppers: Vec::new(),
            bytes: 0,
            explored: 0,
            replays: 0,
            waves: 0,
            counts: Counts::default(),
            calculations: FxHashSet::default(),
            cuts: FxHashSet::default(),
            census_at: CENSUS_AT_STATES,
        };
        match work(builder) {
            Err(Halt::ReadsRound) => Self::run(lab, scenario, policies, (max_states, true), work),
            result => result.map_err(|halt| halt.into_error(policies)),
        }
    }

    /// The states that other limits go by: those of the default limit at least, so that a low limit refuses
    /// only for its states.
    fn allowance(&self) -> usize {
        self.max_states.max(DEFAULT_MAX_STATES)
    }

    /// The allowance for going through transitions again and again, with room for those that folding has added.
    pub(crate) fn allowance_for_sweeps(&self) -> usize {
        let edges = self.graph.edges.len();
        let growth = edges.max(1) as f64 / (edges - self.counts.surplus).max(1) as f64;
        (self.allowance() as f64 * growth) as usize
    }

    /// Finds the transitions in this round of those of `states` that have none yet.
    pub(crate) fn explore(&mut self, states: &[StateId], round: u32) -> Result<(), Halt> {
        self.waves += 1;
        let is_unexplored = |state: &StateId| self.graph.moves(*state, round).len() == 0;
        let unexplored: Vec<StateId> = states.iter().copied().filter(is_unexplored).collect();
        let mut rest = &unexplored[..];
        loop {
            // Wide states go a few at a time, so that too much work is noticed soon.
            let size = if self.explored < 16 { 16 } else { 256 * CHUNK * self.explored / self.replays };
            let (chunk, later) = rest.split_at(size.clamp(16, CHUNK).min(rest.len()));
            self.explore_chunk(chunk, round)?;
            self.check_limits()?;
            if later.is_empty() {
                return Ok(());
            }
            rest = later;
        }
    }

    fn explore_chunk(&mut self, states: &[StateId], round: u32) -> Result<(), Halt> {
        let threads = self.lab.threads.min(states.len().div_ceil(32));
        while self.steppers.len() < threads {
            self.steppers.push(Stepper::new(&self.lab, &self.graph.scenario, self.policies)?);
        }
        let (max_states, max_paths) = (self.max_states, 10.0 * self.allowance() as f64);
        let bounds = Bounds { graph: &self.graph, max_states, max_paths };
        let job = Job { bounds, states, round, next: 0.into(), folds: self.counts.surplus < MAX_SURPLUS };
        let (mut all, mut obstacles) = (Vec::new(), Vec::new());
        for outcome in in_parallel(&mut self.steppers[..threads], |stepper| explore(stepper, &job)) {
            outcome.map_or_else(|obstacle| obstacles.push(obstacle), |findings| all.push(findings));
        }
        match obstacles.into_iter().min_by_key(|(place, _)| *place).map(|(_, obstacle)| obstacle) {
            None => self.add(states, round, &all),
            Some(Obstacle::ReadsRound) => return Err(Halt::ReadsRound),
            Some(Obstacle::Error(error)) => return Err(error.into()),
            Some(Obstacle::TooManyStates) => return Err(self.too_many_states()),
            Some(Obstacle::TooManyPaths) => {
                return Err(Halt::TooLarge(format!(
                    "one step of this scenario can go too many ways for the limit of {max_states} states"
                )));
            }
        }
        Ok(())
    }

    /// New states are numbered in the order of their sources, whichever thread has found them.
    fn add(&mut self, sources: &[StateId], round: u32, all: &[Findings]) {
        let (known, graph) = (self.graph.len(), &mut self.graph);
        let mut ids: Vec<Vec<Option<StateId>>> = all.iter().map(|it| vec![None; it.fresh.len()]).collect();
        let of_thread = |thread: usize| all[thread].explored.iter().map(move |explored| (explored, thread));
        let mut explored: Vec<_> = (0..all.len()).flat_map(of_thread).collect();
        explored.sort_by_cached_key(|((place, _), _)| *place);
        for ((place, moves), thread) in explored {
            let (findings, first_move, first_edge) = (&all[thread], graph.moves.len() - 1, graph.edges.len());
            for edges in &findings.moves[moves.clone()] {
                for mut edge in findings.edges[edges.clone()].iter().copied() {
                    if let Some(fresh) = (edge.to as usize).checked_sub(known) {
                        edge.to = *ids[thread][fresh].get_or_insert_with(|| {
                            let (key, state) = findings.fresh.get_index(fresh).expect("it is a fresh state");
                            let entry = graph.states.entry(key.clone());
                            let id = entry.index() as StateId;
                            entry.or_insert_with(|| {
                                self.bytes += key.len() - Snapshot::amounts_in(key).end;
                                state.clone()
                            });
                            id
                        });
                    }
                    graph.edges.push(edge);
                }
                graph.moves.push(graph.edges.len() as u32);
            }
            let (state, moves) =
                (&mut graph.states[sources[*place] as usize], first_move..graph.moves.len() - 1);
            let (variant, moves) = (state.variant(round), moves.start as u32..moves.end as u32);
            // What begins no round is the same in the last.
            if variant == 0 && graph.edges[first_edge..].iter().all(|edge| edge.rounds == 0) {
                state.moves[1] = moves.clone();
            }
            state.moves[variant] = moves;
        }
        graph.views.extend(all.iter().flat_map(|findings| findings.views.iter().copied()));
        let efforts = all.iter().flat_map(|findings| &findings.work.calculations);
        let new = efforts.filter(|effort| effort.once_for.is_none_or(|key| self.calculations.insert(key)));
        self.replays += new.map(|effort| effort.paths).sum::<usize>() / PATHS_A_REPLAY;
        for Findings { counts, work, .. } in all {
            let new = work.cuts.iter().filter(|(step, _)| self.cuts.insert(*step));
            self.replays += counts.replays + new.map(|(_, replays)| replays).sum::<usize>();
            self.counts += *counts;
        }
        self.explored += sources.len();
        (self.lab.progress)((graph.len() - known) as u64);
    }

    fn too_many_states(&self) -> Halt {
        Halt::TooLarge(format!("this scenario has more states than the limit of {}", self.max_states))
    }

    fn check_limits(&mut self) -> Result<(), Halt> {
        let (limit, allowance, states) = (self.max_states, self.allowance(), self.graph.len());
        if self.lab.stopped() {
            return Err(Halt::Stopped);
        } else if states > limit {
            return Err(self.too_many_states());
        }
        // How many states like those so far there is room for.
        let room = |used: usize, of: usize, allowed: usize| allowed as f64 * of as f64 / used.max(1) as f64;
        let (edges, explored) = (self.graph.edges.len() - self.counts.surplus, self.explored);
        let replayed = explored.max(self.counts.states + self.cuts.len());
        let by_size = room(self.bytes, states, allowance.saturating_mul(BYTES_A_STATE));
        let by_edges = room(edges, explored, allowance.saturating_mul(EDGES_A_STATE).min(MAX_EDGES));
        let by_replays = room(self.replays, replayed, allowance.saturating_mul(REPLAYS_A_STATE));
        if by_size < states as f64 || by_edges < explored as f64 || by_replays < replayed as f64 {
            return Err(Halt::TooLarge(format!(
                "this scenario's states are too large, or branch too widely, for the limit of {limit} states"
            )));
        }
        let work =
            [states, replayed, self.waves / 2, self.bytes / BYTES_A_STATE, self.replays / EDGES_A_STATE];
        if work.into_iter().all(|work| work <= self.census_at) {
            return Ok(());
        }
        // The first states may branch far more widely than those that follow.
        let room = by_size.min(4.0 * by_edges).min(4.0 * by_replays).min(limit as f64);
        let census = |samples| estimate_states(&self.lab, &self.graph, self.policies, samples);
        let (mut samples, mut before) = (3 * self.census_at, 0.0);
        let between_turns = census(samples)?;
        let mut estimate = between_turns.states;
        if (room / 50.0..=1.2 * room).contains(&estimate) {
            self.check_cuts(between_turns, by_size.min(limit as f64))?;
        }
        // Sampling is far cheaper than exploring, so it goes on while a doubtful estimate still grows.
        while (room / 10.0..=1.2 * room).contains(&estimate)
            && estimate > 1.2 * before
            && (samples as f64) < room / 2.0
            && !self.lab.stopped()
        {
            (samples, before) = (4 * samples, estimate);
            estimate = census(samples)?.states;
        }
        self.census_at = if estimate < room / 10.0 { usize::MAX } else { self.census_at * 4 };
        if estimate > 1.2 * room {
            return Err(self.too_many_by_sampling(estimate, room));
        }
        Ok(())
    }

    /// Refuses a scenario whose states between turns may fit in the `room`, but not with those within turns.
    fn check_cuts(&self, between_turns: Estimate, room: f64) -> Result<(), Halt> {
        let Counts { states, cut, folded, surplus, .. } = self.counts;
        // The share of turns that are likely to be explored before folding stops.
        let reached = MAX_SURPLUS as f64 / (surplus.max(1) as f64 / states as f64 * between_turns.states);
        let unfolded = 1.0 - reached.min(1.0) * folded as f64 / cut.max(1) as f64;
        // The turns that cannot be folded are those with the most cuts, so they count twice.
        let kept = (2.0 * unfolded).min(1.0);
        if cut == 0 || kept == 0.0 {
            return Ok(());
        }
        let enough = (1.2 * room - between_turns.states) / kept;
        let cuts = estimate_cuts(&self.lab, &self.graph, self.policies, between_turns, enough)?;
        if cuts > enough {
            return Err(self.too_many_by_sampling(between_turns.states + kept * cuts, room));
        }
        Ok(())
    }

    fn too_many_by_sampling(&self, estimate: f64, room: f64) -> Halt {
        let limit = self.max_states;
        let what = if room < limit as f64 { "large or widely branching states" } else { "states" };
        Halt::TooLarge(format!(
            "sampling shows that this scenario has at least {estimate:.0e} {what}, past the limit of {limit}"
        ))
    }
}
