//! Finds the point at which the targets' misses and the numbers' changes cost least.
//!
//! It is Gauss and Newton's method with a trust region. Differences on the same seeds give each target's
//! slope in each number; the best point if those held everywhere is tried; and the region shrinks
//! until that is an improvement. It starts with few battles, and takes more as it closes in.
//! Positions are shares of each number's range.

use super::aim::{Aim, Cost};
use super::trials::{Point, Trials};
use crate::{Judgement, LabError};

/// A part of a descent.
#[derive(Clone, Copy)]
struct Stage {
    /// The stage takes one in so many of the battles.
    share: u64,
    /// The trust region that it starts with.
    radius: f64,
    /// A saving in cost below this may be noise, and ends it.
    worthwhile: f64,
    /// How many times its cost a change has. Early on that must outweigh the noise, or the numbers
    /// would stay wherever the first long steps took them.
    reluctance: f64,
}

const STAGES: [Stage; 3] = [
    Stage { share: 16, radius: 0.5, worthwhile: 0.5, reluctance: 40.0 },
    Stage { share: 4, radius: 0.15, worthwhile: 0.1, reluctance: 8.0 },
    Stage { share: 1, radius: 0.1, worthwhile: 0.02, reluctance: 1.0 },
];
/// Slopes are measured over at least this much of a range, to each side.
const LEAST_REACH: f64 = 0.075;
/// Slopes never get more than this share of the battles.
const SLOPE_SHARE: u64 = 8;
const STEPS_PER_STAGE: usize = 12;
/// How often a step is shortened before it is given up.
const RETREATS: usize = 3;
/// A number with fewer steps than this is rounded before the finer ones are settled.
const COARSE: i64 = 50;
/// A look around covers a whole grid of up to this many points, or else scatters as many over it.
const SURVEY_POINTS: i64 = 64;
const SURVEY_PARTS: i64 = 8;
/// The multiplications that one solution of the model may take.
const SOLVER_WORK: usize = 4_000_000;

pub(super) struct Search<'a> {
    pub(super) trials: Trials<'a>,
    pub(super) aims: Vec<Aim>,
    /// Where the numbers are now, which may be outside their ranges.
    home: Vec<f64>,
    /// The steps in each range.
    pub(super) lasts: Vec<i64>,
}

/// The targets near one point, as straight lines.
pub(super) struct Model {
    position: Vec<f64>,
    pub(super) levels: Vec<f64>,
    /// By target: each number that moves it, and its slope in that.
    pub(super) slopes: Vec<Vec<(usize, f64)>>,
}

impl Model {
    /// The level that it gives each target at a position.
    fn at(&self, position: &[f64]) -> impl Iterator<Item = f64> {
        let change = |(dial, slope): &(usize, f64)| slope * (position[*dial] - self.position[*dial]);
        self.levels
            .iter()
            .zip(&self.slopes)
            .map(move |(level, slopes)| level + slopes.iter().map(change).sum::<f64>())
    }
}

impl<'a> Search<'a> {
    /// `written` has the values that each number has now. One that has none starts halfway.
    pub(super) fn new<'j>(
        trials: Trials<'a>,
        written: &[Vec<f64>],
        targets: impl Iterator<Item = &'j Judgement>,
    ) -> Self {
        let home = trials.spans.iter().zip(written).map(|(span, values)| {
            let [low, high] = [0, span.last()].map(|steps| span.value(steps).get());
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            if values.is_empty() || low == high { 0.5 } else { (mean - low) / (high - low) }
        });
        let (home, lasts) = (home.collect(), trials.spans.iter().map(|span| span.last()).collect());
        Self { trials, aims: targets.map(Aim::new).collect(), home, lasts }
    }

    /// A point at which all targets hold, or else the best compromise.
    pub(super) fn run(&mut self) -> Result<Point, LabError> {
        let mut best = self.descend(self.nearest(&self.home), &STAGES, Cost::CENTRED)?;
        if !self.holds(&best)? {
            // Where one side always wins there is no slope to follow, and a descent may end in a hollow.
            let elsewhere = self.survey(&best)?;
            if elsewhere != best {
                let other = self.descend(elsewhere, &STAGES, Cost::CENTRED)?;
                best = self.cheapest(vec![best, other], 1, Cost::CENTRED)?;
            }
        }
        if self.holds(&best)? {
            return Ok(best);
        }
        let mut strict = self.descend(best.clone(), &STAGES[1..], Cost::WITHIN)?;
        if !self.holds(&strict)? {
            let mut near = vec![strict.clone()];
            for dial in (0..strict.len()).filter(|dial| self.lasts[*dial] < COARSE) {
                near.extend([-1, 1].map(|step| self.moved(&strict, dial, strict[dial] + step)));
            }
            strict = self.cheapest(near, 1, Cost::WITHIN)?;
        }
        Ok(if self.holds(&strict)? { strict } else { best })
    }

    fn position(&self, point: &Point) -> Vec<f64> {
        point.iter().zip(&self.lasts).map(|(steps, last)| *steps as f64 / (*last).max(1) as f64).collect()
    }

    fn nearest(&self, position: &[f64]) -> Point {
        position
            .iter()
            .zip(&self.lasts)
            .map(|(at, last)| (at.clamp(0.0, 1.0) * *last as f64).round() as i64)
            .collect()
    }

    fn moved(&self, point: &Point, dial: usize, steps: i64) -> Point {
        let mut moved = point.clone();
        moved[dial] = steps.clamp(0, self.lasts[dial]);
        moved
    }

    fn holds(&mut self, point: &Point) -> Result<bool, LabError> {
        let values = self.trials.values(std::slice::from_ref(point), 1)?.remove(0);
        Ok(self.aims.iter().zip(values).all(|(aim, value)| aim.holds(value)))
    }

    /// The level of each target at each point.
    fn levels(&mut self, points: &[Point], share: u64) -> Result<Vec<Vec<f64>>, LabError> {
        let levels =
            |values: Vec<f64>| self.aims.iter().zip(values).map(|(aim, value)| aim.level(value)).collect();
        Ok(self.trials.values(points, share)?.into_iter().map(levels).collect())
    }

    fn cost(&self, position: &[f64], levels: impl IntoIterator<Item = f64>, cost: Cost) -> f64 {
        let misses: f64 = self.aims.iter().zip(levels).map(|(aim, level)| aim.cost(level, cost)).sum();
        misses
            + cost.change * position.iter().zip(&self.home).map(|(at, home)| (at - home).powi(2)).sum::<f64>()
    }

    fn costs(&mut self, points: &[Point], share: u64, cost: Cost) -> Result<Vec<f64>, LabError> {
        let levels = self.levels(points, share)?;
        Ok(points
            .iter()
            .zip(levels)
            .map(|(point, levels)| self.cost(&self.position(point), levels, cost))
            .collect())
    }

    /// The first among equals.
    fn cheapest(&mut self, points: Vec<Point>, share: u64, cost: Cost) -> Result<Point, LabError> {
        let costs = self.costs(&points, share, cost)?;
        Ok(points.into_iter().zip(costs).min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a point").0)
    }

    /// The model at `point`, with slopes over `reach` to each side.
    pub(super) fn model(&mut self, point: &Point, reach: f64, share: u64) -> Result<Model, LabError> {
        let sides = |dial: usize| {
            let steps = ((reach * self.lasts[dial] as f64).round() as i64).max(1);
            [-steps, steps].map(|steps| self.moved(point, dial, point[dial] + steps))
        };
        let around: Vec<Point> = (0..point.len()).flat_map(sides).collect();
        let (levels, mut slopes) =
            (self.levels(&around, share.max(SLOPE_SHARE))?, vec![Vec::new(); self.aims.len()]);
        for (dial, (sides, levels)) in around.chunks(2).zip(levels.chunks(2)).enumerate() {
            let width = (sides[1][dial] - sides[0][dial]) as f64 / self.lasts[dial].max(1) as f64;
            for (slopes, (low, high)) in slopes.iter_mut().zip(levels[0].iter().zip(&levels[1])) {
                slopes.extend((low != high).then(|| (dial, (high - low) / width)));
            }
        }
        let levels = self.levels(std::slice::from_ref(point), share)?.remove(0);
        Ok(Model { position: self.position(point), levels, slopes })
    }

    fn descend(&mut self, mut point: Point, stages: &[Stage], cost: Cost) -> Result<Point, LabError> {
        for &Stage { share, mut radius, worthwhile, reluctance } in stages {
            let cost = Cost { change: cost.change * reluctance, ..cost };
            for _ in 0..STEPS_PER_STAGE {
                let model = self.model(&point, (radius / 2.0).max(LEAST_REACH), share)?;
                let now = self.cost(&model.position, model.levels.iter().copied(), cost);
                let mut saving = 0.0;
                for _ in 0..=RETREATS {
                    let next = self.propose(&model, radius, cost);
                    let position = self.position(&next);
                    let promise = now - self.cost(&position, model.at(&position), cost);
                    let moves = position.iter().zip(&model.position).map(|(to, from)| (to - from).abs());
                    let length = moves.fold(0.0, f64::max);
                    saving = now - self.costs(std::slice::from_ref(&next), share, cost)?[0];
                    if saving > 0.0 {
                        (point, radius) = (next, (2.0 * length).clamp(0.05, 0.5));
                    } else {
                        radius = length / 2.0;
                    }
                    if saving > 0.0 || promise < worthwhile {
                        break;
                    }
                }
                if saving < worthwhile {
                    break;
                }
            }
        }
        Ok(point)
    }

    /// The point within `radius` that the model makes cheapest. Coarse numbers are rounded one at a time,
    /// so that the finer ones can make up for each.
    fn propose(&self, model: &Model, radius: f64, cost: Cost) -> Point {
        let limit = |(at, last): (&f64, &i64)| {
            let radius = if *last < COARSE { radius.max(1.0 / (*last).max(1) as f64) } else { radius };
            [(at - radius).max(0.0), (at + radius).min(f64::from(*last > 0))]
        };
        let mut limits: Vec<[f64; 2]> = model.position.iter().zip(&self.lasts).map(limit).collect();
        let mut best = self.solve(model, &limits, model.position.clone(), cost);
        let mut coarse: Vec<usize> = (0..best.len()).filter(|dial| self.lasts[*dial] < COARSE).collect();
        coarse.sort_by_key(|dial| self.lasts[*dial]);
        for dial in coarse {
            limits[dial] = [self.position(&self.nearest(&best))[dial]; 2];
            best = self.solve(model, &limits, best, cost);
        }
        self.nearest(&best)
    }

    /// Minimises the model's cost, which is convex, by accelerated projected gradients with restarts.
    fn solve(&self, model: &Model, limits: &[[f64; 2]], mut at: Vec<f64>, cost: Cost) -> Vec<f64> {
        // A bound on the curvature for each number apart, so that a steep one does not slow the others.
        let mut stiffness = vec![2.0 * cost.change; at.len()];
        for (aim, slopes) in self.aims.iter().zip(&model.slopes) {
            let total: f64 = slopes.iter().map(|(_, slope)| slope.abs()).sum();
            slopes
                .iter()
                .for_each(|(dial, slope)| stiffness[*dial] += aim.curvature(cost) * slope.abs() * total);
        }
        let work = at.len() + model.slopes.iter().map(Vec::len).sum::<usize>();
        let (mut ahead, mut gradient, mut run) = (at.clone(), at.clone(), 0.0);
        for _ in 0..(SOLVER_WORK / work).clamp(1_000, 50_000) {
            (0..at.len())
                .for_each(|dial| gradient[dial] = 2.0 * cost.change * (ahead[dial] - self.home[dial]));
            for ((aim, slopes), level) in self.aims.iter().zip(&model.slopes).zip(model.at(&ahead)) {
                let pull = aim.slope(level, cost);
                slopes.iter().for_each(|(dial, slope)| gradient[*dial] += pull * slope);
            }
            let (mut uphill, mut settled) = (0.0, true);
            for (dial, [low, high]) in limits.iter().enumerate() {
                let next = (ahead[dial] - gradient[dial] / stiffness[dial]).max(*low).min(*high);
                uphill += stiffness[dial] * (ahead[dial] - next) * (next - at[dial]);
                settled &= (next - at[dial]).abs() < 1e-13;
                (ahead[dial], at[dial]) = (next + run / (run + 3.0) * (next - at[dial]), next);
            }
            if settled {
                break;
            }
            run = if uphill > 0.0 { 0.0 } else { run + 1.0 };
        }
        at
    }

    /// The cheapest of some points all over the ranges, and then of those along each number's range in turn.
    fn survey(&mut self, from: &Point) -> Result<Point, LabError> {
        let (share, size) =
            (STAGES[0].share, self.lasts.iter().fold(1_i64, |size, last| size.saturating_mul(last + 1)));
        let in_grid = |mut index: i64| -> Point {
            let digit = |last: &i64| {
                let digit = index % (last + 1);
                index /= last + 1;
                digit
            };
            self.lasts.iter().map(digit).collect()
        };
        // Roberts' sequence, which fills any number of dimensions evenly.
        let root = (0..30).fold(2.0, |root, _| libm::pow(1.0 + root, 1.0 / (from.len() + 1) as f64));
        let scattered = |index: i64| {
            let along = |dial: usize| (0.5 + index as f64 * libm::pow(root, -1.0 - dial as f64)).fract();
            self.nearest(&(0..from.len()).map(along).collect::<Vec<_>>())
        };
        let mut points = vec![from.clone()];
        match size {
            ..=SURVEY_POINTS => points.extend((0..size).map(in_grid)),
            _ => points.extend((0..SURVEY_POINTS.min(8 * from.len() as i64)).map(scattered)),
        }
        let mut best = self.cheapest(points, share, Cost::CENTRED)?;
        for dial in 0..from.len() {
            let line = (0..=SURVEY_PARTS)
                .map(|part| self.moved(&best, dial, self.lasts[dial] * part / SURVEY_PARTS));
            best = self.cheapest([best.clone()].into_iter().chain(line).collect(), share, Cost::CENTRED)?;
        }
        Ok(best)
    }
}
