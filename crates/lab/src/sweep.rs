//! `sweep`: measures a scenario at each of some values of one or two settings.

use std::str::FromStr;

use serde::Serialize;
use skirmish_formula::Fixed;
use skirmish_rules::Scenario;

use crate::{Lab, LabError, Method, Reading, Watched};

const MAX_POINTS: usize = 100_000;
const TOO_MANY: &str = "this sweep is past the limit of 100,000 points; take larger steps";

/// A setting and its values: `PATH=1..10`, `PATH=0..1:0.25` or `PATH=a,b,c`.
#[derive(Clone, Debug, Serialize)]
pub struct Axis {
    /// The path, as for `--set`.
    pub path: String,
    /// Its values, as they would be written there.
    pub values: Vec<String>,
}

/// The two ends of `LOW..HIGH`, and whether both are written as whole numbers.
pub(crate) fn parse_range(text: &str) -> Result<(Fixed, Fixed, bool), String> {
    let (low, high) = text.split_once("..").ok_or("expected a range, such as 1..10")?;
    let high = high.trim_start_matches('=');
    match (parse_number(low)?, parse_number(high)?) {
        (from, to) if from > to => Err(format!("the range must go upwards: {to}..{from}")),
        (from, to) => Ok((from, to, [low, high].iter().all(|end| end.trim().parse::<i64>().is_ok()))),
    }
}

fn parse_number(text: &str) -> Result<Fixed, String> {
    text.trim()
        .parse()
        .ok()
        .and_then(|number| Fixed::new(number).ok())
        .ok_or_else(|| format!("`{text}` is not a number up to 1e12"))
}

/// The path of `PATH=…`, which may have quoted parts, and the rest.
pub(crate) fn split_path(text: &str) -> Result<(&str, &str), String> {
    let mut quoted = false;
    let separates = |c| {
        quoted ^= c == '"';
        c == '=' && !quoted
    };
    text.split_once(separates)
        .ok_or_else(|| "expected PATH=VALUES, such as characters.Orc.level=1..10".into())
}

impl FromStr for Axis {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (path, values) = split_path(text)?;
        if !values.contains("..") {
            return Ok(Self {
                path: path.into(),
                values: values.split(',').map(|value| value.trim().into()).collect(),
            });
        }
        let (range, step) =
            values.split_once(':').map_or((values, None), |(range, step)| (range, Some(step)));
        let (low, high, whole) = parse_range(range)?;
        let (low, high) = (low.millionths(), high.millionths());
        let step = match step {
            Some(step) => parse_number(step)?.millionths(),
            None if whole => 1_000_000,
            None => ((high - low) / 10).max(1),
        };
        match (high - low).checked_div(step).filter(|_| step > 0) {
            None => Err("the step must be above 0".into()),
            Some(steps) if steps >= MAX_POINTS as i64 => Err(TOO_MANY.into()),
            Some(steps) => Ok(Self {
                path: path.into(),
                values: (0..=steps)
                    .map(|index| Fixed::from_millionths(low + index * step).to_string())
                    .collect(),
            }),
        }
    }
}

/// The result of `sweep`.
#[derive(Clone, Debug, Serialize)]
pub struct Sweep {
    /// How each point was measured.
    #[serde(flatten)]
    pub method: Method,
    /// Whether it was stopped before its last point.
    pub partial: bool,
    /// The number that its text and charts show.
    pub watched: Watched,
    /// A value of that number to mark.
    pub target: Option<f64>,
    /// The one or two settings.
    pub axes: Vec<Axis>,
    /// The points, with the last axis changing fastest.
    pub points: Vec<SweepPoint>,
}

impl Sweep {
    /// The index of the point nearest the target, if there is one; the first among equals.
    pub fn closest(&self) -> Option<usize> {
        let target = self.target?;
        let distance = |index: &usize| (self.points[*index].reading.of(&self.watched).value - target).abs();
        (0..self.points.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

/// One point of a sweep.
#[derive(Clone, Debug, Serialize)]
pub struct SweepPoint {
    /// Its value on each axis.
    pub values: Vec<String>,
    /// What was measured there.
    #[serde(flatten)]
    pub reading: Reading,
}

impl Lab<'_> {
    /// Measures `scenario` at every combination of the axes' values.
    pub fn sweep(
        &self,
        scenario: &Scenario,
        axes: &[Axis],
        method: Method,
        watched: Watched,
        target: Option<f64>,
    ) -> Result<Sweep, LabError> {
        let count = axes.iter().fold(1_usize, |count, axis| count.saturating_mul(axis.values.len()));
        if count > MAX_POINTS {
            return Err(LabError::new(
                format!("{count} points are past the limit of 100,000 points in a sweep"),
                "take larger steps, as in `PATH=0..1000:50`",
            ));
        }
        if let [first, second] = axes
            && first.path == second.path
        {
            return Err(LabError::new(
                format!("`{}` is varied twice", first.path),
                "vary it once, or vary another path",
            ));
        }
        let mut sweep =
            Sweep { method, partial: false, watched, target, axes: axes.into(), points: Vec::new() };
        for point in 0..count {
            let mut stride = count;
            let value = |axis: &Axis| {
                stride /= axis.values.len();
                axis.values[point / stride % axis.values.len()].clone()
            };
            let values: Vec<String> = axes.iter().map(value).collect();
            let settings: Vec<String> =
                axes.iter().zip(&values).map(|(axis, value)| format!("{}={value}", axis.path)).collect();
            let Some(reading) = self.measure(scenario, &settings, method, &sweep.watched)? else {
                return Ok(Sweep { partial: true, ..sweep });
            };
            sweep.points.push(SweepPoint { values, reading });
        }
        Ok(sweep)
    }
}
