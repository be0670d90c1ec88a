//! Finds a state's transitions, by replaying each of its moves with every answer that the dice can give.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;
use skirmish_engine::control::Start;
use skirmish_engine::{Arena, Chooser, Effort, Progress, Snapshot};
use skirmish_rules::{Diagnostic, Scenario};

use super::{Edge, End, Graph, Kind, State, StateId, States};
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
    pub(super) replays: usize,
    pub(super) efforts: Vec<Effort>,
}

pub(super) struct Explorer {
    arena: Arena,
    /// Scratch space: where a path has led, its key, and where each kind of transition is among the edges.
    reached: Snapshot,
    key: Vec<u8>,
    places: FxHashMap<(StateId, u16, u8), usize>,
}

impl Explorer {
    pub(super) fn new(lab: &Lab<'_>, scenario: &Scenario, choosers: &[Chooser]) -> Result<Self, LabError> {
        let mut arena = lab.arena(scenario, false)?;
        arena.add(scenario, &Start::default());
        arena.set_choosers(0, choosers);
        Ok(Self { arena, reached: Snapshot::default(), key: Vec::new(), places: FxHashMap::default() })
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
        findings.efforts = self.arena.tape(0).take_efforts();
        Ok(findings)
    }

    fn expand(&mut self, state: StateId, job: &Job<'_>, findings: &mut Findings) -> Result<(), Obstacle> {
        let battle = job.graph.battle(state, job.round);
        let from = battle.progress(job.graph.scenario.program());
        let moves = job.graph.decider(state).and_then(|_| {
            self.arena.restore(0, &battle, None);
            Some(self.arena.decision(0)?.moves)
        });
        for choice in 0..moves.unwrap_or(1) {
            let first = findings.edges.len();
            self.places.clear();
            self.arena.tape(0).reset();
            loop {
                self.arena.restore(0, &battle, None);
                if moves.is_some() {
                    self.arena.decide(0, choice);
                }
                self.arena.finish_turn(0);
                findings.replays += 1;
                let tape = self.arena.tape(0);
                if tape.take_round_was_read() && !job.graph.by_round {
                    return Err(Obstacle::ReadsRound);
                } else if tape.width() > job.max_paths {
                    return Err(Obstacle::TooManyPaths);
                }
                let (probability, has_more) = (tape.probability(), tape.advance());
                if let Some(probability) = probability {
                    self.record(probability, &from, job, findings)?;
                }
                if !has_more {
                    break;
                }
            }
            findings.moves.push(first..findings.edges.len());
        }
        Ok(())
    }

    /// Notes where the path just taken has led.
    fn record(
        &mut self,
        probability: f64,
        from: &Progress,
        job: &Job<'_>,
        findings: &mut Findings,
    ) -> Result<(), Obstacle> {
        if self.arena.is_done(0) {
            self.arena.result(0).map_err(can_happen)?;
        }
        self.arena.copy(0, &mut self.reached);
        let (known, program) = (job.graph.len(), job.graph.scenario.program());
        self.reached.forget_dead_locals(program);
        let progress = self.reached.progress(program);
        let found = job.graph.find(&self.reached, &mut self.key)?.map(|state| state as usize);
        let to = match found.or_else(|| Some(known + findings.fresh.get_index_of(&self.key[..])?)) {
            Some(state) => state,
            None if known + findings.fresh.len() > job.max_states => return Err(Obstacle::TooManyStates),
            None => {
                let state = State { progress, kind: self.kind()?, moves: Default::default() };
                known + findings.fresh.insert_full(self.key[..].into(), state).0
            }
        } as StateId;
        // One turn has far fewer actions and rounds than these hold.
        let (actions, rounds) =
            ((progress.actions - from.actions) as u16, (progress.rounds - from.rounds) as u8);
        let place = *self.places.entry((to, actions, rounds)).or_insert_with(|| {
            let entry = if progress.fights == from.fights { Edge::SAME_FIGHT } else { progress.round as u8 };
            findings.edges.push(Edge { probability: 0.0, to, actions, rounds, entry });
            findings.edges.len() - 1
        });
        findings.edges[place].probability += probability;
        Ok(())
    }

    /// What kind of state the battle is in.
    fn kind(&mut self) -> Result<Kind, LabError> {
        if let Some(decision) = self.arena.decision(0) {
            if decision.has_secrets && decision.moves > 1 {
                return Err(LabError::new(
                    "`best` would have to guess what another team has declared, which takes mixed strategies",
                    "under `Declared`, play `search`; `best` can declare only against `tactics` or `random`",
                ));
            }
            return Ok(Kind::Decision(decision.team));
        }
        Ok(self.arena.result(0).map_err(can_happen)?.map_or(Kind::Chance, |end| {
            let (fights, metrics) = (end.fights.into(), end.metrics.into());
            Kind::End(Box::new(End { ending: end.ending, fights, metrics, failed: !end.failed.is_empty() }))
        }))
    }
}

fn can_happen(fault: Box<Diagnostic>) -> LabError {
    LabError::from(fault).during("in a battle that can happen")
}
