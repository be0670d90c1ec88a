//! The Adam optimiser (Kingma and Ba, 2015), for just the rows that a step has touched.

use super::gradient::SparseRows;
use super::network::{OUTPUTS, Row, WIDTH};

/// Adam's β₁, β₂ and ε. The last is for each decision of a step.
const MEAN_DECAY: f32 = 0.7;
const SQUARE_DECAY: f32 = 0.995;
const EPSILON: f32 = 1e-4;
/// The output layers change every score at once, so they move at this share of the rate.
const OUTPUT_RATE: f32 = 0.3;

/// One row's running means of its gradient and of the squared gradient, and how many steps have touched it.
#[derive(Clone, Default)]
struct Moments {
    mean: Row,
    square: Row,
    weight: f32,
}

#[derive(Default)]
pub(super) struct Adam {
    moments: Vec<Moments>,
    /// The gradient of the step in hand.
    pub(super) gradient: SparseRows,
}

impl Adam {
    /// Moves the weights along the gradient, which is a sum over so many `decisions`.
    pub(super) fn step(&mut self, rows: &mut [Row], rate: f32, decisions: u32) {
        self.moments.resize(rows.len(), Moments::default());
        let floor = EPSILON * decisions as f32;
        self.gradient.drain(|row, gradient| {
            let rate = if (row as usize) < OUTPUTS.len() { rate * OUTPUT_RATE } else { rate };
            let (weights, moments) = (&mut rows[row as usize], &mut self.moments[row as usize]);
            moments.weight = SQUARE_DECAY * moments.weight + (1.0 - SQUARE_DECAY);
            let correction = 1.0 / moments.weight;
            for unit in 0..WIDTH {
                // The tiny terms keep a mean that dies away from the subnormal numbers, which are very slow.
                let mean = MEAN_DECAY * moments.mean[unit] + (1.0 - MEAN_DECAY) * gradient[unit] + 1e-20;
                let square = SQUARE_DECAY * moments.square[unit]
                    + (1.0 - SQUARE_DECAY) * gradient[unit] * gradient[unit]
                    + 1e-20;
                weights[unit] += rate * mean / ((square * correction).sqrt() + floor);
                (moments.mean[unit], moments.square[unit]) = (mean, square);
            }
        });
    }
}
