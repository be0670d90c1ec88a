//! The states of a scenario and the transitions between them, found as they are needed.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use skirmish_engine::control::Start;
use skirmish_engine::{Arena, Ending, Extensions, Progress, Snapshot};
use skirmish_formula::Fixed;
use skirmish_rules::Scenario;

use super::census::estimate_states;
use crate::workers::{in_parallel, opening};
use crate::{Lab, LabError};

/// How many states are explored between looks at the limits.
const CHUNK: usize = 2_048;
/// At this much work it is worth sampling battles to see whether an end is in sight, and if that is in
/// doubt, again at four times as much.
const CENSUS_AT_STATES: usize = 100_000;

/// For each state allowed, how many bytes and replays are.
const BYTES_A_STATE: usize = 600;
const REPLAYS_A_STATE: usize = 200;
/// About this many paths through a calculation take as long as one replay.
const PATHS_A_REPLAY: usize = 8;

pub(super) type StateId = u32;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) to: StateId,
    pub(super) probability: f64,
    pub(super) actions: u32,
    pub(super) rounds: u32,
    /// The round that it leads to, if that is in another fight.
    pub(super) elsewhere: Option<u32>,
}

/// A state in which the battle is over.
#[derive(Clone)]
pub(super) struct End {
    pub(super) ending: Ending,
    pub(super) fights: Vec<Ending>,
    pub(super) metrics: Vec<Fixed>,
    pub(super) failed: bool,
}

#[derive(Clone)]
struct State {
    /// Its progress when it was first reached.
    progress: Progress,
    end: Option<Box<End>>,
    /// Its transitions in any round but the last, and in the last.
    edges: [Option<Range<u32>>; 2],
}

impl State {
    fn variant(&self, round: u32) -> usize {
        usize::from(self.progress.max_rounds.is_some_and(|most| round >= most))
    }
}

type States = IndexMap<Box<[u8]>, State, FxBuildHasher>;

pub(super) struct Graph<'a> {
    lab: Lab<'a>,
    scenario: &'a Scenario,
    max_states: usize,
    states: States,
    edges: Vec<Edge>,
    explorers: Vec<Explorer>,
    bytes: usize,
    replays: usize,
    waves: usize,
    /// At how many states the next census is due.
    census_at: usize,
}

fn too_large(cause: String) -> LabError {
    LabError::new(cause, "`sim` samples a scenario of any size; or raise the limit with `--max-states`")
}

impl<'a> Graph<'a> {
    /// A graph that has only its starting state.
    pub(super) fn new(
        lab: &Lab<'a>,
        scenario: &'a Scenario,
        max_states: usize,
    ) -> Result<(Self, StateId), LabError> {
        let mut first = Explorer::new(lab, scenario)?;
        let (opening, mut bytes) = (opening(&mut first.arena, scenario), Vec::new());
        opening.key(scenario.program(), lab.extensions, &mut bytes)?;
        let progress = opening.progress(scenario.program());
        first.slots.push(None);
        let states = States::from_iter([(bytes.into(), State { progress, end: None, edges: [None, None] })]);
        let max_states = max_states.min(StateId::MAX as usize / 4);
        Ok((
            Self {
                lab: *lab,
                scenario,
                max_states,
                states,
                edges: Vec::new(),
                explorers: vec![first],
                bytes: 0,
                replays: 0,
                waves: 0,
                census_at: CENSUS_AT_STATES,
            },
            0,
        ))
    }

    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    pub(super) fn progress(&self, state: StateId) -> &Progress {
        &self.states[state as usize].progress
    }

    pub(super) fn ending(&self, state: StateId) -> Option<&End> {
        self.states[state as usize].end.as_deref()
    }

    /// The transitions of a state that has been explored for this round.
    pub(super) fn edges(&self, state: StateId, round: u32) -> &[Edge] {
        let state = &self.states[state as usize];
        state.edges[state.variant(round)]
            .as_ref()
            .map_or(&[], |range| &self.edges[range.start as usize..range.end as usize])
    }

    /// Finds the transitions in this round of those of `states` that have none yet.
    pub(super) fn explore(
        &mut self,
        states: impl Iterator<Item = StateId>,
        round: u32,
    ) -> Result<(), LabError> {
        self.waves += 1;
        let unexplored = |id: &StateId| {
            self.states[*id as usize].edges[self.states[*id as usize].variant(round)].is_none()
        };
        let unexplored: Vec<StateId> = states.filter(unexplored).collect();
        // The first few go alone, in case each is already too much.
        let (few, rest) =
            unexplored.split_at(unexplored.len().min(if unexplored.len() > CHUNK { 16 } else { 0 }));
        for chunk in [few].into_iter().chain(rest.chunks(CHUNK)) {
            self.explore_chunk(chunk, round)?;
            self.check_limits()?;
        }
        Ok(())
    }

    fn explore_chunk(&mut self, chunk: &[StateId], round: u32) -> Result<(), LabError> {
        let threads = self.lab.threads.clamp(1, chunk.len().div_ceil(16).max(1));
        while self.explorers.len() < threads {
            self.explorers.push(Explorer::new(&self.lab, self.scenario)?);
        }
        let job = Job {
            scenario: self.scenario,
            extensions: self.lab.extensions,
            states: &self.states,
            chunk,
            round,
            next: 0.into(),
            max_states: self.max_states,
        };
        let outcomes = in_parallel(&mut self.explorers[..threads], |explorer| explorer.explore(&job));
        let mut outcomes = outcomes.into_iter().collect::<Result<Vec<_>, _>>()?;
        // New states are numbered in the order of their sources, whichever thread found them.
        let mut found: Vec<_> = outcomes
            .iter_mut()
            .enumerate()
            .flat_map(|(index, outcome)| outcome.found.drain(..).map(move |found| (found, index)))
            .collect();
        found.sort_unstable_by_key(|((place, _), _)| *place);
        let known = self.len();
        for ((place, edges), explorer) in found {
            let start = self.edges.len() as u32;
            for mut edge in edges {
                if let Some((bytes, state)) = (edge.to as usize)
                    .checked_sub(known)
                    .and_then(|index| outcomes[explorer].fresh.get_index(index))
                {
                    edge.to = self.states.get_index_of(bytes).unwrap_or_else(|| {
                        self.bytes += bytes.len();
                        self.states.insert_full(bytes.clone(), state.clone()).0
                    }) as StateId;
                }
                self.edges.push(edge);
            }
            let state = &mut self.states[chunk[place] as usize];
            state.edges[state.variant(round)] = Some(start..self.edges.len() as u32);
        }
        self.replays += outcomes.iter().map(|outcome| outcome.replays).sum::<usize>();
        (self.lab.progress)((self.len() - known) as u64);
        Ok(())
    }

    fn check_limits(&mut self) -> Result<(), LabError> {
        let limit = self.max_states;
        if self.len() > limit {
            return Err(too_large(format!("this scenario has more states than the limit of {limit}")));
        }
        // The allowance is that of the default limit at least, so that a low limit refuses only for its states.
        let allowance = limit.max(super::DEFAULT_MAX_STATES);
        if self.bytes / BYTES_A_STATE > allowance
            || self.replays / REPLAYS_A_STATE > allowance
            || self.edges.len() / 20 > allowance.min(200_000_000)
        {
            return Err(too_large(format!(
                "this scenario's states are too large, or branch too widely, for the limit of {limit} states"
            )));
        }
        if self.len().max(self.waves / 2).max(self.bytes / BYTES_A_STATE) > self.census_at {
            let estimate = estimate_states(&self.lab, self.scenario, 3 * self.census_at)?;

            let room = allowance.saturating_mul(BYTES_A_STATE) / (self.bytes / self.len()).max(1);
            let is_in_sight = estimate < limit.min(room) as f64 / 10.0;
            self.census_at = if is_in_sight { usize::MAX } else { self.census_at * 4 };
            if estimate > 1.2 * limit.min(room) as f64 {
                let what = if room < limit { "large states" } else { "states" };
                return Err(too_large(format!(
                    "sampling shows that this scenario has at least {estimate:.0e} {what}, past the limit of {limit}"
                )));
            }
        }
        Ok(())
    }
}

struct Job<'a> {
    extensions: &'a Extensions,
    scenario: &'a Scenario,
    states: &'a States,
    chunk: &'a [StateId],
    round: u32,
    next: AtomicUsize,
    max_states: usize,
}

/// What one thread has found.
#[derive(Default)]
struct Outcome {
    /// For places in the chunk, their transitions. A destination past the known states is one of `fresh`.
    found: Vec<(usize, Vec<Edge>)>,
    fresh: States,
    replays: usize,
}

/// A state that a slot is going through every path of.
struct Visit {
    place: usize,
    state: Snapshot,
    from: Progress,
    edges: Vec<Edge>,
    /// Where each kind of transition is among those.
    index: FxHashMap<(StateId, u32, u32), usize>,
}

struct Explorer {
    arena: Arena,
    slots: Vec<Option<Visit>>,
    batch: usize,
    /// Scratch space: where a path has led, and its key.
    reached: Snapshot,
    bytes: Vec<u8>,
}

impl Explorer {
    fn new(lab: &Lab<'_>, scenario: &Scenario) -> Result<Self, LabError> {
        let (arena, batch) = (lab.arena(scenario, false)?, lab.slots_for(scenario).min(32));
        Ok(Self { arena, slots: Vec::new(), batch, reached: Snapshot::default(), bytes: Vec::new() })
    }

    fn explore(&mut self, job: &Job<'_>) -> Result<Outcome, LabError> {
        let mut outcome = Outcome::default();
        let mut running = (0..self.batch).take_while(|slot| self.take_next(*slot, job)).count();
        while running > 0 {
            self.arena.pass();
            for slot in 0..self.slots.len() {
                let Some(mut visit) = self.slots[slot].take() else { continue };
                self.record(slot, &mut visit, job, &mut outcome)?;
                if self.arena.tape(slot).advance() {
                    self.start(slot, visit);
                    continue;
                }
                outcome.found.push((visit.place, visit.edges));
                if !self.take_next(slot, job) {
                    self.arena.park(slot);
                    running -= 1;
                }
            }
        }
        Ok(outcome)
    }

    fn take_next(&mut self, slot: usize, job: &Job<'_>) -> bool {
        let place = job.next.fetch_add(1, Ordering::Relaxed);
        let Some(state) = job.chunk.get(place) else { return false };
        if slot == self.slots.len() {
            self.arena.add(job.scenario, &Start::default());
            self.slots.push(None);
        }
        self.arena.tape(slot).reset();
        let (key, state) = job.states.get_index(*state as usize).expect("a chunk holds known states");
        let from = Progress { round: job.round, ..state.progress };
        let state = Snapshot::from_key(key, job.extensions, &from);
        self.start(slot, Visit { place, state, from, edges: Vec::new(), index: FxHashMap::default() });
        true
    }

    fn start(&mut self, slot: usize, visit: Visit) {
        self.arena.restore(slot, &visit.state, None);
        self.slots[slot] = Some(visit);
    }

    /// Notes where the path just taken in a slot has led.
    fn record(
        &mut self,
        slot: usize,
        visit: &mut Visit,
        job: &Job<'_>,
        outcome: &mut Outcome,
    ) -> Result<(), LabError> {
        let tape = self.arena.tape(slot);
        outcome.replays += 1 + tape.take_steps() / PATHS_A_REPLAY;
        let probability = tape.probability();
        if tape.width() > 10.0 * job.max_states.max(super::DEFAULT_MAX_STATES) as f64 {
            return Err(too_large(format!(
                "one step of this scenario can go too many ways for the limit of {} states",
                job.max_states
            )));
        }
        self.arena.copy(slot, &mut self.reached);
        self.reached.key(job.scenario.program(), job.extensions, &mut self.bytes)?;
        let progress = self.reached.progress(job.scenario.program());
        let result = self
            .arena
            .result(slot)
            .map_err(|fault| LabError::from(fault).during("in a battle that can happen"))?;
        let to = match job
            .states
            .get_index_of(&self.bytes[..])
            .or_else(|| Some(job.states.len() + outcome.fresh.get_index_of(&self.bytes[..])?))
        {
            Some(known) => known,
            None if job.states.len() + outcome.fresh.len() > job.max_states => {
                return Err(too_large(format!(
                    "this scenario has more states than the limit of {}",
                    job.max_states
                )));
            }
            None => {
                let end = result.map(|end| {
                    Box::new(End {
                        ending: end.ending,
                        fights: end.fights.into(),
                        metrics: end.metrics.into(),
                        failed: !end.failed.is_empty(),
                    })
                });
                job.states.len()
                    + outcome
                        .fresh
                        .insert_full(self.bytes[..].into(), State { progress, end, edges: [None, None] })
                        .0
            }
        } as StateId;
        let (actions, rounds) =
            ((progress.actions - visit.from.actions) as u32, (progress.rounds - visit.from.rounds) as u32);
        let index = *visit.index.entry((to, actions, rounds)).or_insert_with(|| {
            let elsewhere = (progress.fights != visit.from.fights).then_some(progress.round);
            visit.edges.push(Edge { to, probability: 0.0, actions, rounds, elsewhere });
            visit.edges.len() - 1
        });
        visit.edges[index].probability += probability;
        Ok(())
    }
}
