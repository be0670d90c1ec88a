//! A trained player at play: it makes the move that its network scores highest, or mixes its moves.

use std::sync::Arc;

use skirmish_engine::{Model, Observation, Preference};
use skirmish_rules::Program;

use super::network::{Lookup, Network, Pass, Term, to_shares};

/// A mix has whole weights, which add up to about this. A move with less than `LEAST_WEIGHT` is left out.
const TOTAL_WEIGHT: f32 = 1_000.0;
const LEAST_WEIGHT: u32 = 20;

/// Turns the scores of moves into an answer.
#[derive(Clone, Default)]
pub(super) struct Picker {
    shares: Vec<f32>,
    places: Vec<usize>,
    weights: Vec<u32>,
}

impl Picker {
    pub(super) fn pick(&mut self, scores: &[f32], mixes: bool) -> Preference<'_> {
        let best =
            (1..scores.len()).fold(0, |best, place| if scores[place] > scores[best] { place } else { best });
        if !mixes {
            return Preference::Pure(best);
        }
        scores.clone_into(&mut self.shares);
        to_shares(&mut self.shares);
        let weight = |place: &usize| (TOTAL_WEIGHT * self.shares[*place]) as u32;
        self.places.clear();
        self.places.extend((0..scores.len()).filter(|place| *place == best || weight(place) >= LEAST_WEIGHT));
        self.weights.clear();
        self.weights.extend(self.places.iter().map(|place| weight(place).max(1)));
        Preference::Mixed(&self.places, &self.weights)
    }
}

/// A network that plays the battles of one scenario.
#[derive(Clone)]
pub(super) struct TrainedPolicy {
    network: Arc<Network>,
    /// The inputs that tell this variant of the scenario from the others that it has practised on.
    variant: Vec<Term>,
    mixes: bool,
    lookup: Lookup,
    pass: Pass,
    picker: Picker,
}

impl TrainedPolicy {
    pub(super) fn new(network: Arc<Network>, variant: Vec<Term>, mixes: bool) -> Self {
        let (lookup, pass, picker) = Default::default();
        Self { network, variant, mixes, lookup, pass, picker }
    }
}

impl Model for TrainedPolicy {
    fn choose(&mut self, program: &Program, seen: &Observation) -> Preference<'_> {
        self.pass.run((&self.network, &mut self.lookup), &self.variant, program, seen);
        self.picker.pick(&self.pass.scores, self.mixes)
    }

    fn shares(&self) -> Vec<f32> {
        let mut shares = self.pass.scores.clone();
        to_shares(&mut shares);
        shares
    }
}
