//! The Adam optimiser (Kingma and Ba, 2015), for just the rows that a step has touched.

use super::gradient::SparseRows;
use super::knob;
use super::network::{Row, WIDTH};

/// One row's running means of its gradient and of that one's square, and how many steps have touched it.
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
        let (keep, keep_square) = (knob("b1", 0.7), knob("b2", 0.995));
        let floor = knob("eps", 1e-4) * decisions as f32;
        let outrate = knob("outrate", 0.3);
        self.gradient.drain(|row, gradient| {
            let rate = if row < 2 { rate * outrate } else { rate };
            let (weights, moments) = (&mut rows[row as usize], &mut self.moments[row as usize]);
            moments.weight = keep_square * moments.weight + (1.0 - keep_square);
            let correction = 1.0 / moments.weight;
            for unit in 0..WIDTH {
                // The tiny terms keep a mean that dies away from the subnormal numbers, which are very slow.
                let mean = keep * moments.mean[unit] + (1.0 - keep) * gradient[unit] + 1e-20;
                let square = keep_square * moments.square[unit]
                    + (1.0 - keep_square) * gradient[unit] * gradient[unit]
                    + 1e-20;
                weights[unit] += rate * mean / ((square * correction).sqrt() + floor);
                (moments.mean[unit], moments.square[unit]) = (mean, square);
            }
        });
    }
}
