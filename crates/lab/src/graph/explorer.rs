//! Finds a state's transitions, by replaying each of its moves with every answer that the dice can give.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;
use skirmish_engine::control::Start;
use skirmish_engine::{Arena, Effort, Intent, Path, Policy, Snapshot};
use skirmish_rules::Scenario;
use skirmish_rules::program::TurnOrder;

use super::{Edge, Graph, Kind, State, StateId, States};
use crate::{Lab, LabError};

/// Why a state could not be explored.
pub(super) enum Obstacle {
    /// A rule has read the round, which the graph's states leave out.
    ReadsRound,
    TooManyStates,
    TooManyPaths,
    Error(LabError),
}

impl<E: Into<LabError>> From<E> for Obstacle {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

/// Some states to explore, which threads take one by one.
pub(super) struct Job<'a> {
    pub(super) graph: &'a Graph,
    pub(super) states: &'a [StateId],
    pub(super) round: u32,
    pub(super) next: AtomicUsize,
    pub(super) max_states: usize,
    /// The most paths of one move.
    pub(super) max_paths: f64,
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
    /// The [views](Graph::views) of the explored states.
    pub(super) views: Vec<(StateId, u64)>,
    pub(super) replays: usize,
    pub(super) efforts: Vec<Effort>,
}

pub(super) struct Explorer {
    arena: Arena,
    /// Scratch space: a path's key, and where each kind of transition is among the edges.
    key: Vec<u8>,
    places: FxHashMap<(StateId, u16, u8), usize>,
}

impl Explorer {
    pub(super) fn new(lab: &Lab<'_>, scenario: &Scenario, policies: &[Policy]) -> Result<Self, LabError> {
        let mut arena = lab.arena(scenario, false)?;
        arena.add(scenario, &Start::default());
        arena.set_policies(0, policies);
        arena.use_tape();
        Ok(Self { arena, key: Vec::new(), places: FxHashMap::default() })
    }

    /// Explores states until there are none left, or up to the place of one that cannot be.
    pub(super) fn explore(&mut self, job: &Job<'_>) -> Result<Findings, (usize, Obstacle)> {
        let mut findings = Findings::default();
        loop {
            let (place, first) = (job.next.fetch_add(1, Ordering::Relaxed), findings.moves.len());
            let Some(&state) = job.states.get(place) else { break };
            self.expand(state, job, &mut findings).map_err(|obstacle| {
                job.next.fetch_max(job.states.len(), Ordering::Relaxed);
                (place, obstacle)
            })?;
            findings.explored.push((place, first..findings.moves.len()));
        }
        findings.efforts = self.arena.take_efforts();
        Ok(findings)
    }

    /// The legal moves of a state, if it is a decision. If that hides anything from its team, its view is noted.
    fn moves(
        &mut self,
        state: StateId,
        battle: &Snapshot,
        job: &Job<'_>,
        findings: &mut Findings,
    ) -> Result<Vec<Intent>, LabError> {
        let (Some(team), program) = (job.graph.decider(state), job.graph.scenario.program()) else {
            return Ok(Vec::new());
        };
        self.arena.restore(0, battle, None);
        let moves = self
            .arena
            .moves(0)
            .map_err(|fault| LabError::from(fault).during("in a battle that can happen"))?;
        if moves.len() > 1
            && (program.uses.cards || matches!(program.rules.turn_order, TurnOrder::Declared(_)))
        {
            let mut view = battle.clone();
            if view.conceal(program, team) {
                job.graph.key(&view, &mut self.key)?;
                let hasher = BuildHasherDefault::<DefaultHasher>::default();
                findings.views.push((state, hasher.hash_one((&self.key, &moves))));
            }
        }
        Ok(moves)
    }

    fn expand(&mut self, state: StateId, job: &Job<'_>, findings: &mut Findings) -> Result<(), Obstacle> {
        let battle = job.graph.battle(state, job.round);
        let from = battle.progress(job.graph.scenario.program());
        let moves = self.moves(state, &battle, job, findings)?;
        for answer in moves.iter().copied().map(Some).chain(moves.is_empty().then_some(None)) {
            let (first, places) = (findings.edges.len(), &mut self.places);
            places.clear();
            self.arena.each_path(&battle, answer, &mut self.key, |mut path| {
                let (to, progress) = (findings.destination(&mut path, job)?, path.progress);
                // One turn begins far fewer actions and rounds than these hold.
                let (actions, rounds) =
                    ((progress.actions - from.actions) as u16, (progress.rounds - from.rounds) as u8);
                let place = *places.entry((to, actions, rounds)).or_insert_with(|| {
                    let entry =
                        if progress.fights == from.fights { Edge::SAME_FIGHT } else { progress.round as u8 };
                    findings.edges.push(Edge { probability: 0.0, to, actions, rounds, entry });
                    findings.edges.len() - 1
                });
                findings.edges[place].probability += path.probability;
                findings.replays += 1;
                Ok::<_, Obstacle>(())
            })?;
            findings.moves.push(first..findings.edges.len());
        }
        Ok(())
    }
}

impl Findings {
    /// The state that a path has led to, which is added if it is new.
    #[inline]
    fn destination(&mut self, path: &mut Path<'_>, job: &Job<'_>) -> Result<StateId, Obstacle> {
        if path.has_read_round && !job.graph.by_round {
            return Err(Obstacle::ReadsRound);
        } else if path.width > job.max_paths {
            return Err(Obstacle::TooManyPaths);
        } else if let Some(fault) = path.fault() {
            return Err(LabError(vec![fault.clone()]).during("in a battle that can happen").into());
        }
        job.graph.add_round(path.progress.round, path.key);
        let (known, key) = (&job.graph.states, &path.key[..]);
        Ok(match known.get_index_of(key).or_else(|| Some(known.len() + self.fresh.get_index_of(key)?)) {
            Some(state) => state,
            None if known.len() + self.fresh.len() > job.max_states => return Err(Obstacle::TooManyStates),
            None => {
                let state = State { progress: path.progress, kind: kind(path), moves: Default::default() };
                known.len() + self.fresh.insert_full(key.into(), state).0
            }
        } as StateId)
    }
}

/// What kind of state a path has led to.
fn kind(path: &Path<'_>) -> Kind {
    match path.decision() {
        Some(decision) => Kind::Decision(decision.team, decision.question),
        None => path.end().map_or(Kind::Chance, |end| Kind::End(Box::new(end))),
    }
}
