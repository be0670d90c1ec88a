//! The states of a scenario and the transitions between them: what exact odds and best play are read from.
//!
//! A state is a snapshot between two turns or at a decision, or within a turn whose chance has too many paths
//! to go through whole. A move is replayed with every answer that its dice can give, once for all the states that
//! agree on what it touches (`stepper`). That gives a state's transitions (`explorer`), for as many states as are
//! asked for (`builder`). A state does not say which round it is in unless a rule reads that, so probability is
//! pushed through the graph round by round (`flow`).

mod builder;
mod census;
mod explorer;
mod flow;
mod memo;
mod step;
mod stepper;

use std::collections::BTreeMap;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use skirmish_engine::{End, Extensions, Progress, Question, SaveError, Snapshot};
use skirmish_rules::Scenario;
use skirmish_rules::program::TeamId;

pub use builder::DEFAULT_MAX_STATES;
pub(crate) use builder::{Builder, Halt};
pub(crate) use flow::{Course, Flow, Pick};

pub(crate) type StateId = u32;

/// The state that every battle starts in.
pub(crate) const START: StateId = 0;

/// A stretch of a battle: the actions of the queue begun, the fights closed, and the round. It only ever grows.
pub(crate) type Epoch = (u32, u32, u32);

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) probability: f64,
    pub(crate) to: StateId,
    /// How many actions and rounds it begins.
    pub(crate) actions: u16,
    pub(crate) rounds: u8,
    /// The round that it leads to if that is in another fight, and otherwise `SAME_FIGHT`.
    entry: u8,
}

impl Edge {
    const SAME_FIGHT: u8 = u8::MAX;

    /// The round that it leads to, if that is in another fight.
    #[inline]
    pub(crate) fn elsewhere(&self) -> Option<u32> {
        (self.entry != Self::SAME_FIGHT).then_some(self.entry.into())
    }

    /// The round that it leads to from this one.
    #[inline]
    pub(crate) fn round_after(&self, round: u32) -> u32 {
        self.elsewhere().unwrap_or(round + u32::from(self.rounds))
    }
}

#[derive(Clone)]
enum Kind {
    /// The battle goes on by itself, as if by one move.
    Chance,
    /// The battle goes on by itself too, from the middle of a turn that the engine has cut to merge its paths.
    Cut,
    Decision(TeamId, Question),
    End(Box<End>),
}

#[derive(Clone)]
struct State {
    /// The state's progress when it was first reached.
    progress: Progress,
    kind: Kind,
    /// The state's moves in any round but the last, and in the last. They are empty until they have been explored.
    moves: [Range<u32>; 2],
}

impl State {
    fn new(progress: Progress, kind: Kind) -> Self {
        Self { progress, kind, moves: Default::default() }
    }

    #[inline]
    fn variant(&self, round: u32) -> usize {
        usize::from(self.progress.max_rounds.is_some_and(|most| round >= most))
    }
}

/// States by their keys, in the order of their ids.
type States = IndexMap<Box<[u8]>, State, FxBuildHasher>;

pub(crate) struct Graph {
    pub(crate) scenario: Scenario,
    pub(crate) extensions: Extensions,
    /// Whether each round has states of its own.
    pub(crate) by_round: bool,
    states: States,
    /// Where the edges of each move start, and where those of the last one end.
    moves: Vec<u32>,
    edges: Vec<Edge>,
    /// For each decision that hides something from its team, a hash of what the team sees. It cannot tell states
    /// with the same view apart.
    pub(crate) views: BTreeMap<StateId, u64>,
}

impl Graph {
    pub(crate) fn len(&self) -> usize {
        self.states.len()
    }

    pub(crate) fn progress(&self, state: StateId) -> &Progress {
        &self.states[state as usize].progress
    }

    pub(crate) fn epoch(&self, state: StateId, round: u32) -> Epoch {
        (self.progress(state).step, self.progress(state).fights, round)
    }

    pub(crate) fn end(&self, state: StateId) -> Option<&End> {
        if let Kind::End(end) = &self.states[state as usize].kind { Some(end) } else { None }
    }

    /// Whether a state lies between two turns or queued actions.
    pub(crate) fn is_between_turns(&self, state: StateId) -> bool {
        matches!(self.states[state as usize].kind, Kind::Chance)
    }

    /// The team that has the choice of moves in a state.
    #[inline]
    pub(crate) fn decider(&self, state: StateId) -> Option<TeamId> {
        if let Kind::Decision(team, _) = self.states[state as usize].kind { Some(team) } else { None }
    }

    /// The team that declares an action in a state, under `Declared`.
    pub(crate) fn declarer(&self, state: StateId) -> Option<TeamId> {
        if let Kind::Decision(team, Question::Declaration) = self.states[state as usize].kind {
            Some(team)
        } else {
            None
        }
    }

    /// The transitions of each of a state's moves in this round, if it has been explored for that.
    #[inline]
    pub(crate) fn moves(&self, state: StateId, round: u32) -> impl ExactSizeIterator<Item = &[Edge]> {
        self.move_numbers(state, round).map(|number| self.edges_of(number))
    }

    /// The places of those moves among all of the graph's.
    #[inline]
    fn move_numbers(&self, state: StateId, round: u32) -> Range<usize> {
        let state = &self.states[state as usize];
        let Range { start, end } = state.moves[state.variant(round)];
        start as usize..end as usize
    }

    #[inline]
    fn edges_of(&self, number: usize) -> &[Edge] {
        &self.edges[self.moves[number] as usize..self.moves[number + 1] as usize]
    }

    /// Replaces `key` with that of the state that a battle is in.
    #[inline]
    fn key(&self, battle: &Snapshot, key: &mut Vec<u8>) -> Result<(), SaveError> {
        battle.key(self.scenario.program(), &self.extensions, key)?;
        self.add_round(battle.progress(self.scenario.program()).round, key);
        Ok(())
    }

    /// Makes the key of a battle that of its state.
    #[inline]
    fn add_round(&self, round: u32, key: &mut Vec<u8>) {
        if self.by_round {
            key.extend(round.to_le_bytes());
        }
    }

    /// The state that a battle is in, if it has been found. `key` is scratch space.
    pub(crate) fn find(&self, battle: &Snapshot, key: &mut Vec<u8>) -> Result<Option<StateId>, SaveError> {
        self.key(battle, key)?;
        Ok(self.states.get_index_of(&key[..]).map(|index| index as StateId))
    }

    /// A battle that is in this state, in this round.
    pub(crate) fn battle(&self, state: StateId, round: u32) -> Snapshot {
        let (key, state) = self.states.get_index(state as usize).expect("it is one of its states");
        Snapshot::from_key(key, &self.extensions, &Progress { round, ..state.progress })
    }
}
