//! What one battle teaches: the gradient of an advantage actor-critic, with λ-returns (Schulman and others, 2016).

use super::network::{
    Network, Pass, Row, Term, WIDTH, activated, add_scaled, dot, slope, sum_for_move, sum_of,
};

/// The λ of the returns that the policy and the value learn from. At 1 a return is the battle's outcome, and at 0 the
/// value of the next decision.
const POLICY_LAMBDA: f32 = 0.8;
const VALUE_LAMBDA: f32 = 0.9;
/// A move whose gradient is smaller than this is not worth the time.
const NEGLIGIBLE: f32 = 2e-3;

/// Sums for some of a network's rows.
#[derive(Default)]
pub(super) struct SparseRows {
    rows: Vec<Row>,
    is_touched: Vec<bool>,
    touched: Vec<u32>,
}

impl SparseRows {
    #[inline]
    pub(super) fn add(&mut self, (row, factor): Term, amounts: &Row) {
        let place = row as usize;
        if self.is_touched.get(place) != Some(&true) {
            self.touch(row);
        }
        add_scaled(&mut self.rows[place], factor, amounts);
    }

    fn touch(&mut self, row: u32) {
        let length = self.rows.len().max(row as usize + 1);
        self.rows.resize(length, [0.0; WIDTH]);
        self.is_touched.resize(length, false);
        self.is_touched[row as usize] = true;
        self.touched.push(row);
    }

    /// Hands out each sum, and starts again from none.
    pub(super) fn drain(&mut self, mut take: impl FnMut(u32, &Row)) {
        for row in self.touched.drain(..) {
            take(row, &self.rows[row as usize]);
            (self.rows[row as usize], self.is_touched[row as usize]) = ([0.0; WIDTH], false);
        }
    }
}

/// The direction in which a network's weights should move.
#[derive(Default)]
pub(super) struct Gradient {
    pub(super) policy: SparseRows,
    pub(super) value: SparseRows,
    /// How many decisions it is from, and the sum of the squares of their advantages.
    pub(super) decisions: u32,
    pub(super) squares: f32,
}

/// One decision of a battle in practice.
#[derive(Default)]
pub(super) struct Sample {
    /// The scores of the moves have been turned into the shares by which a move was drawn.
    pub(super) pass: Pass,
    pub(super) moves: Vec<[u32; 4]>,
    pub(super) chosen: usize,
}

/// What counts for how much, at one point of practice.
#[derive(Clone, Copy)]
pub(super) struct Weighting {
    /// Of the margin, against the result.
    pub(super) margin: f32,
    /// Of the entropy bonus, which keeps the policy trying other moves.
    pub(super) entropy: f32,
    /// The usual size of an advantage.
    pub(super) advantage: f32,
}

impl Gradient {
    /// Learns from the decisions of a battle, and its `outcome`: the result and the margin.
    pub(super) fn learn(
        &mut self,
        network: &Network,
        samples: &[Sample],
        outcome: [f32; 2],
        weighting: Weighting,
    ) {
        let (mut policy_return, mut deltas) = (outcome, Vec::new());
        let mut value_return = outcome;
        for sample in samples.iter().rev() {
            let state = sample.pass.terms_of(0);
            let sum = sum_of(&network.value, state);
            let hidden = activated(&sum);
            let values = [0, 1].map(|output| dot(&hidden, &network.value[output]));
            let errors = [0, 1].map(|output| policy_return[output] - values[output]);
            let mut delta = [0.0; WIDTH];
            for output in 0..2 {
                let error = value_return[output] - values[output];
                self.value.add((output as u32, error), &hidden);
                add_scaled(&mut delta, error, &slope(&sum, &network.value[output]));
                value_return[output] = values[output] + VALUE_LAMBDA * error;
                policy_return[output] = values[output] + POLICY_LAMBDA * errors[output];
            }
            state.iter().for_each(|term| self.value.add(*term, &delta));
            let advantage = errors[0] + weighting.margin * errors[1];
            (self.decisions, self.squares) = (self.decisions + 1, self.squares + advantage * advantage);
            self.reinforce(network, sample, advantage / weighting.advantage, weighting.entropy, &mut deltas);
        }
    }

    /// Makes the chosen move likelier by its advantage. `deltas` is room for the gradient of each part.
    fn reinforce(
        &mut self,
        network: &Network,
        Sample { pass, moves, chosen }: &Sample,
        advantage: f32,
        bonus: f32,
        deltas: &mut Vec<Option<Row>>,
    ) {
        deltas.clear();
        deltas.resize(pass.parts.len(), None);
        let entropy: f32 =
            pass.scores.iter().filter(|share| **share > 1e-4).map(|share| -share * libm::logf(*share)).sum();
        for (place, (&share, &own)) in pass.scores.iter().zip(moves).enumerate() {
            let spread = if share > 1e-4 { -share * (libm::logf(share) + entropy) } else { 0.0 };
            let push = advantage * (f32::from(place == *chosen) - share) + bonus * spread;
            if push.abs() < NEGLIGIBLE {
                continue;
            }
            let sum = sum_for_move(&pass.parts, own);
            self.policy.add((0, push), &activated(&sum));
            let slope = slope(&sum, &network.policy[0]);
            for part in [0].into_iter().chain(own) {
                add_scaled(deltas[part as usize].get_or_insert([0.0; WIDTH]), push, &slope);
            }
        }
        for (part, delta) in deltas.iter().enumerate() {
            if let Some(delta) = delta {
                pass.terms_of(part).iter().for_each(|term| self.policy.add(*term, delta));
            }
        }
    }
}
