//! How bad it is to miss a target by so much.

use crate::judgement::{Judgement, against_bounds};

/// Keeps the log-odds of 0% and 100% finite.
const CUSHION: f64 = 0.005;
/// With one bound, the aim is this far inside it: for a rate at most, and for a mean as a share of the bound.
const RATE_MARGIN: f64 = 0.025;
const MEAN_MARGIN: f64 = 0.05;

/// One target, on a scale on which it changes about evenly: log-odds for a rate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    is_rate: bool,
    bounds: [Option<f64>; 2],
    middle: f64,
    /// From there to each bound. Without a bound, it is infinite.
    room: [f64; 2],
}

/// What a miss costs: its square, and `weight` times the square of what goes beyond `ease`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cost {
    pub(super) ease: f64,
    pub(super) weight: f64,
    /// The cost of moving a number through its whole range.
    pub(super) change: f64,
}

impl Cost {
    /// For the middle of each range. The changes only decide among points that come about equally near.
    pub(super) const CENTRED: Self = Self { ease: 0.6, weight: 10.0, change: 0.5 };
    /// For anywhere within each range.
    pub(super) const WITHIN: Self = Self { ease: 0.9, weight: 1_000.0, change: 0.01 };
}

impl Aim {
    pub(super) fn new(judgement: &Judgement) -> Self {
        let Judgement { is_rate, min, max, .. } = *judgement;
        let size = |bound: f64| if bound == 0.0 { 1.0 } else { bound.abs() };
        let margin = |bound: f64, end: f64| match is_rate {
            true => ((end - bound).abs() / 2.0).min(RATE_MARGIN),
            false => MEAN_MARGIN * size(bound),
        };
        let middle = match (min, max) {
            (Some(min), Some(max)) => (min + max) / 2.0,
            (Some(min), None) => min + margin(min, 1.0),
            (None, max) => max.map_or(0.0, |max| max - margin(max, 0.0)),
        };
        let mut aim = Self { is_rate, bounds: [min, max], middle: 0.0, room: [0.0; 2] };
        aim.middle = aim.level(middle);
        // A range of no width would outweigh all the others.
        let least = if is_rate { 0.02 } else { 0.001 * size(middle) };
        aim.room = aim
            .bounds
            .map(|bound| bound.map_or(f64::INFINITY, |it| (aim.level(it) - aim.middle).abs().max(least)));
        aim
    }

    /// A value on its scale.
    pub(super) fn level(&self, value: f64) -> f64 {
        let rate = value.clamp(0.0, 1.0);
        if self.is_rate { libm::log((rate + CUSHION) / (1.0 - rate + CUSHION)) } else { value }
    }

    pub(super) fn holds(&self, value: f64) -> bool {
        against_bounds(value, self.bounds).is_eq()
    }

    fn room_at(&self, level: f64) -> f64 {
        self.room[usize::from(level > self.middle)]
    }

    /// How far off a level is: 0 in the middle, and 1 or -1 at a bound.
    pub(super) fn miss(&self, level: f64) -> f64 {
        (level - self.middle) / self.room_at(level)
    }

    pub(super) fn cost(&self, level: f64, cost: Cost) -> f64 {
        let miss = self.miss(level).abs();
        miss * miss + cost.weight * (miss - cost.ease).max(0.0).powi(2)
    }

    /// How fast that grows with the level.
    pub(super) fn slope(&self, level: f64, cost: Cost) -> f64 {
        let miss = self.miss(level);
        2.0 * (miss + cost.weight * (miss.abs() - cost.ease).max(0.0).copysign(miss)) / self.room_at(level)
    }

    /// The most that that in turn can grow by.
    pub(super) fn curvature(&self, cost: Cost) -> f64 {
        2.0 * (1.0 + cost.weight) / self.room[0].min(self.room[1]).powi(2)
    }
}
