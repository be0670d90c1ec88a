//! Pushes probability through a graph from its start, round by round. States from different rounds can so
//! be one, and timeouts still come out exactly.

use std::collections::BTreeMap;
use std::mem::take;

use indexmap::IndexMap;
use skirmish_engine::End;

use super::{Builder, Edge, Epoch, Graph, Halt, START, StateId};
use crate::{LabError, luck};

/// A wave with this little probability is not followed further: it is below the precision of a float near 1.
const NEGLIGIBLE: f64 = 1e-18;
/// Nor is a state with this little, once it has been followed before.
const NEGLIGIBLE_AGAIN: f64 = 1e-22;
/// A round that takes this many waves more than there are states goes round in circles.
const MOST_LAPS: usize = 100_000;

/// What is chosen in a state.
#[derive(Clone, Copy)]
pub(crate) enum Pick<'a> {
    /// The move at this place.
    Pure(usize),
    /// Each move with its probability.
    Mixed(&'a [f64]),
}

impl Pick<'_> {
    /// The place of the move that is made with this luck.
    pub(crate) fn draw(self, seed: u64) -> usize {
        match self {
            Self::Pure(choice) => choice,
            Self::Mixed(shares) => luck::draw(shares, seed),
        }
    }

    /// The probability of the move at a place.
    pub(crate) fn share(self, place: usize) -> f64 {
        match self {
            Self::Pure(chosen) => (place == chosen).into(),
            Self::Mixed(shares) => shares[place],
        }
    }
}

/// A graph, with what is chosen in it.
pub(crate) trait Course {
    fn graph(&self) -> &Graph;

    /// Makes sure that these states have been explored for this round.
    fn prepare(&mut self, _states: &[StateId], _round: u32) -> Result<(), Halt> {
        Ok(())
    }

    /// The move that is made. Without one, the probability stays there.
    fn choice(&self, state: StateId, round: u32) -> Option<Pick<'_>>;

    /// Within a round, states of a lower depth go first. Each has its turn just once if that is after all
    /// that lead to it.
    fn depth(&self, _state: StateId) -> u32 {
        0
    }
}

/// Without decisions, only what has some probability need be explored.
impl Course for Builder<'_> {
    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn prepare(&mut self, states: &[StateId], round: u32) -> Result<(), Halt> {
        self.explore(states, round)
    }

    fn choice(&self, _: StateId, _: u32) -> Option<Pick<'_>> {
        Some(Pick::Pure(0))
    }
}

/// Where the probability has gone.
#[derive(Default)]
pub(crate) struct Flow {
    pub(crate) mean_actions: f64,
    pub(crate) mean_rounds: f64,
    /// For the fights of each name, how often they take each number of rounds, on average.
    pub(crate) lengths: Vec<BTreeMap<u32, f64>>,
    /// What has stayed in states without a choice, by state and round.
    pub(crate) stayed: IndexMap<(StateId, u32), f64>,
    /// What waits in each state, in an even and in an odd round: nearly every transition stays in its round
    /// or starts the next.
    masses: Vec<[f64; 2]>,
    was_followed: Vec<bool>,
    /// How often each move is made in a battle, on average.
    made: Vec<f64>,
    /// The states that have some, by when their turn comes, and those that have yet to be put there.
    waves: BTreeMap<(Epoch, u32), Vec<StateId>>,
    reached: Vec<(StateId, u32)>,
    /// What the other transitions have sent on.
    sent_ahead: BTreeMap<Epoch, IndexMap<StateId, f64>>,
}

impl Flow {
    pub(crate) fn through(course: &mut impl Course) -> Result<Self, Halt> {
        let fights = course.graph().scenario.program().script.fight_rows.len();
        let mut flow = Self { lengths: vec![BTreeMap::new(); fights], ..Self::default() };
        flow.sent_ahead.insert((0, 0, 0), IndexMap::from([(START, 1.0)]));
        let mut laps = ((0, 0, 0), 0);
        while let Some((epoch @ (_, _, round), wave)) = flow.next_wave(course) {
            let side = round as usize % 2;
            if wave.iter().map(|state| flow.masses[*state as usize][side]).sum::<f64>() < NEGLIGIBLE {
                wave.iter().for_each(|state| flow.masses[*state as usize][side] = 0.0);
                continue;
            }
            laps = (epoch, if laps.0 == epoch { laps.1 + 1 } else { 0 });
            if laps.1 > course.graph().len() + MOST_LAPS {
                let help = "give the action that is repeated a cost, or a condition that comes to an end";
                return Err(LabError::new("a turn of this scenario can go on for ever", help).into());
            }
            course.prepare(&wave, round)?;
            flow.make_room(course.graph());
            wave.into_iter().for_each(|state| flow.follow(course, state, round));
        }
        for (number, made) in flow.made.iter().enumerate().filter(|(_, made)| **made > 0.0) {
            let mean = |count: fn(&Edge) -> f64| -> f64 {
                course.graph().edges_of(number).iter().map(|edge| edge.probability * count(edge)).sum()
            };
            flow.mean_actions += made * mean(|edge| edge.actions.into());
            flow.mean_rounds += made * mean(|edge| edge.rounds.into());
        }
        Ok(flow)
    }

    /// Each end of a battle, with its probability.
    pub(crate) fn ends<'g>(&self, graph: &'g Graph) -> impl Iterator<Item = (&'g End, f64)> {
        let reached =
            self.masses.iter().map(|[even, odd]| even + odd).zip(0..).filter(|(mass, _)| *mass > 0.0);
        reached.filter_map(|(mass, state)| Some((graph.end(state)?, mass)))
    }

    /// How often a battle goes on from a state, on average.
    pub(crate) fn visits(&self, graph: &Graph, state: StateId) -> f64 {
        let [early, last] = graph.states[state as usize].moves.clone();
        let numbers = last.clone().filter(|_| last != early).chain(early.clone());
        numbers.filter_map(|number| self.made.get(number as usize)).sum()
    }

    fn make_room(&mut self, graph: &Graph) {
        self.masses.resize(graph.len(), [0.0; 2]);
        self.was_followed.resize(graph.len(), false);
        self.made.resize(graph.moves.len() - 1, 0.0);
    }

    fn next_wave(&mut self, course: &impl Course) -> Option<(Epoch, Vec<StateId>)> {
        loop {
            self.queue_reached(course);
            let first = self.waves.first_key_value().map(|((epoch, _), _)| *epoch);
            let due =
                self.sent_ahead.first_entry().filter(|due| first.is_none_or(|first| *due.key() <= first));
            let Some(((_, _, round), masses)) = due.map(|due| due.remove_entry()) else {
                return self.waves.pop_first().map(|((epoch, _), wave)| (epoch, wave));
            };
            self.make_room(course.graph());
            masses.into_iter().for_each(|(state, mass)| self.arrive(state, round, mass));
        }
    }

    fn queue_reached(&mut self, course: &impl Course) {
        let going_on = self.reached.drain(..).filter(|(state, _)| course.graph().end(*state).is_none());
        let turn = |(state, round)| ((course.graph().epoch(state, round), course.depth(state)), state);
        for alike in Vec::from_iter(going_on.map(turn)).chunk_by(|a, b| a.0 == b.0) {
            self.waves.entry(alike[0].0).or_default().extend(alike.iter().map(|(_, state)| state));
        }
    }

    #[inline(always)]
    fn arrive(&mut self, state: StateId, round: u32, mass: f64) {
        let waiting = &mut self.masses[state as usize][round as usize % 2];
        if *waiting == 0.0 && mass > 0.0 {
            self.reached.push((state, round));
        }
        *waiting += mass;
    }

    /// Sends on what waits in a state.
    #[inline]
    fn follow(&mut self, course: &impl Course, state: StateId, round: u32) {
        let mass = take(&mut self.masses[state as usize][round as usize % 2]);
        if std::mem::replace(&mut self.was_followed[state as usize], true) && mass < NEGLIGIBLE_AGAIN {
            return;
        }
        let (graph, numbers) = (course.graph(), course.graph().move_numbers(state, round));
        match course.choice(state, round).filter(|_| !numbers.is_empty()) {
            None => *self.stayed.entry((state, round)).or_default() += mass,
            Some(Pick::Pure(place)) => self.make(graph, numbers.start + place, (state, round), mass),
            Some(Pick::Mixed(shares)) => {
                for (share, number) in shares.iter().zip(numbers).filter(|(share, _)| **share > 0.0) {
                    self.make(graph, number, (state, round), mass * share);
                }
            }
        }
    }

    /// Sends probability along the transitions of one move.
    #[inline(always)]
    fn make(&mut self, graph: &Graph, number: usize, from @ (_, round): (StateId, u32), mass: f64) {
        self.made[number] += mass;
        for edge in graph.edges_of(number) {
            if edge.rounds <= 1 && edge.elsewhere().is_none() {
                self.arrive(edge.to, round + u32::from(edge.rounds), mass * edge.probability);
            } else {
                self.send_ahead(graph, edge, from, mass * edge.probability);
            }
        }
    }

    #[inline(never)]
    fn send_ahead(&mut self, graph: &Graph, edge: &Edge, (from, round): (StateId, u32), mass: f64) {
        let to @ (_, closed, next_round) = graph.epoch(edge.to, edge.round_after(round));
        let taken = [round + u32::from(edge.rounds) - next_round].into_iter().chain(std::iter::repeat(0));
        // A transition stops after any other action, so the fights that it closes follow one another in the queue.
        let (script, from) = (&graph.scenario.program().script, graph.progress(from));
        let fights = script.fights_from(from.step - u32::from(from.max_rounds.is_some()));
        for (fight, rounds) in fights.take((closed - from.fights) as usize).zip(taken) {
            *self.lengths[script.fights[fight].row].entry(rounds).or_default() += mass;
        }
        if graph.end(edge.to).is_some() {
            self.masses[edge.to as usize][0] += mass;
        } else {
            *self.sent_ahead.entry(to).or_default().entry(edge.to).or_default() += mass;
        }
    }
}
