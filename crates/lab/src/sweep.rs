//! `sweep`: measures a scenario at each of some values of one or two settings, or at each row of a sheet.

use std::str::FromStr;

use serde::Serialize;
use skirmish_formula::Fixed;
use skirmish_formula::number::less;
use skirmish_rules::{Scenario, Setting};

use crate::paths::{split_path, varied_once};
use crate::{Estimate, Judgement, Lab, LabError, Method, Practice, Reading, Row, Rows, Watched};

const MAX_POINTS: usize = 100_000;
/// The share of the results' range within which a point is close to a target that lies among them.
const CLOSE_SHARE: f64 = 0.125;
/// Up to this many battles a point, each thread takes whole points, so that no thread waits for a point to compile.
const SMALL_POINT_BATTLES: u64 = 2_000;
/// The small points that are handed out at a time, for each thread.
const POINTS_A_THREAD: usize = 32;
const TOO_MANY: &str = "this range is past the limit of 100,000 points; take larger steps";

/// A setting and its values: `PATH=1..10`, `PATH=0..1:0.25` or `PATH=a,b,c`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Axis {
    /// The path, as for `--set`.
    pub path: String,
    /// The axis's values, as they would be written there.
    pub values: Vec<String>,
    /// For the rows of a sheet, whose path is `name` and whose values are their names: the settings of each.
    #[serde(skip)]
    rows: Option<Vec<Vec<Setting>>>,
}

impl Axis {
    /// The rows of a sheet. Each is tried on `scenario` now, so that a bad one costs no battles.
    pub fn of_rows(rows: &Rows, scenario: &Scenario) -> Result<Self, LabError> {
        let rows =
            rows.compiled(|set| scenario.variant(set)).map(|row| row.map(|(name, set, _)| (name, set)));
        let (values, rows) = rows.collect::<Result<_, _>>()?;
        Ok(Self { path: "name".into(), values, rows: Some(rows) })
    }

    /// Whether the axis is the rows of a sheet.
    pub fn is_rows(&self) -> bool {
        self.rows.is_some()
    }

    fn settings(&self, index: usize) -> Vec<Setting> {
        self.rows.as_ref().map_or_else(
            || vec![Setting::written(&self.path, &self.values[index])],
            |rows| rows[index].clone(),
        )
    }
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

/// The parts of a list, cut at each comma that is outside brackets and double quotes.
fn split_list(text: &str) -> Vec<&str> {
    let (mut brackets, mut is_quoted, mut is_escaped) = (0, false, false);
    let separates = |c| {
        match c {
            _ if is_escaped => is_escaped = false,
            '\\' if is_quoted => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '(' | '[' | '{' if !is_quoted => brackets += 1,
            ')' | ']' | '}' if !is_quoted => brackets -= 1,
            _ => {}
        }
        c == ',' && brackets <= 0 && !is_quoted
    };
    text.split(separates).collect()
}

fn parse_number(text: &str) -> Result<Fixed, String> {
    text.trim()
        .parse()
        .ok()
        .and_then(|number| Fixed::new(number).ok())
        .ok_or_else(|| format!("`{text}` is not a number up to 1e12"))
}

impl FromStr for Axis {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (path, values) = split_path(text)?;
        let listed = split_list(values);
        if !values.contains("..") || values.contains('"') {
            return Ok(Self {
                path: path.into(),
                values: listed.into_iter().map(|value| value.trim().into()).collect(),
                rows: None,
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
                rows: None,
            }),
        }
    }
}

/// Every combination of the axes' values and its settings, with the last axis changing fastest. `things` is
/// what they are called.
pub(crate) fn combinations(
    scenario: &Scenario,
    axes: &[Axis],
    things: &str,
) -> Result<impl Iterator<Item = (Vec<String>, Vec<Setting>)>, LabError> {
    let count = axes.iter().fold(1_usize, |count, axis| count.saturating_mul(axis.values.len()));
    if count > MAX_POINTS {
        return Err(LabError::new(
            format!("{count} combinations are past the limit of 100,000 {things}"),
            "take larger steps, as in `PATH=0..1000:50`",
        ));
    }
    varied_once(scenario, axes.iter().filter(|axis| !axis.is_rows()).map(|axis| axis.path.as_str()))?;
    Ok((0..count).map(move |point| {
        let mut stride = count;
        let (mut values, mut settings) = (Vec::new(), Vec::new());
        for axis in axes {
            stride /= axis.values.len();
            let index = point / stride % axis.values.len();
            values.push(axis.values[index].clone());
            settings.extend(axis.settings(index));
        }
        (values, settings)
    }))
}

/// The result of `sweep`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sweep {
    /// How each point was measured.
    #[serde(flatten)]
    pub method: Method,
    /// Whether the sweep was stopped before its last point.
    pub partial: bool,
    /// The number that its text and charts show.
    pub watched: Watched,
    /// A value of that number to mark.
    pub target: Option<f64>,
    /// The one or two settings.
    pub axes: Vec<Axis>,
    /// The points, with the last axis changing fastest.
    pub points: Vec<SweepPoint>,
    /// How the practice of each trained player has turned out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub practice: Vec<Practice>,
}

impl Sweep {
    /// Whether each point has a seed of its own, in place of the method's.
    pub fn varies_seed(&self) -> bool {
        self.axes.iter().any(|axis| axis.path == "seed")
    }

    /// The index of the point nearest the target, if any is close to it; the first among equals.
    ///
    /// A point is close if its interval comes within the tolerance of `tune`. Where results lie on both sides of
    /// the target, a share of their range is close enough too, since a sweep takes large steps.
    pub fn closest(&self) -> Option<usize> {
        let (target, results) = (self.target?, self.points.iter().map(|it| it.reading.of(&self.watched)));
        let values = results.clone().map(|result| result.value);
        let (low, high) = (values.clone().reduce(f64::min)?, values.reduce(f64::max)?);
        let step = if (low..=high).contains(&target) { (high - low) * CLOSE_SHARE } else { 0.0 };
        let distance = |(_, result): &(usize, Estimate)| (result.value - target).abs();
        let (index, nearest) = results.enumerate().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        (!less(self.watched.tolerance(target).max(step), nearest.gap_to(target))).then_some(index)
    }
}

/// One point of a sweep.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SweepPoint {
    /// The point's value on each axis.
    pub values: Vec<String>,
    /// The point's row, if it is one of a sheet.
    #[serde(flatten)]
    pub row: Option<Row>,
    /// What was measured there.
    #[serde(flatten)]
    pub reading: Reading,
    /// For a row, how the watched number stands to what `expect` says of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<Judgement>,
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
        let all = Vec::from_iter(combinations(scenario, axes, "points in a sweep")?);
        let squad = self.practise_with(scenario, all.iter().map(|(_, set)| &set[..]), method.is_sampled())?;
        let (practice, scenario, mut points) =
            (squad.practice(scenario), &squad.assign(scenario), all.into_iter().peekable());
        let mut sweep = Sweep {
            method,
            partial: false,
            watched,
            target,
            axes: axes.into(),
            points: Vec::new(),
            practice,
        };
        let is_small = matches!(method, Method::Sampled { battles: ..=SMALL_POINT_BATTLES, .. });
        let at_a_time = if is_small { POINTS_A_THREAD * self.threads } else { 1 };
        while points.peek().is_some() {
            let batch = Vec::from_iter(points.by_ref().take(at_a_time));
            let readings = self.each(&batch, |lab, (_, set)| match lab.stopped() {
                true => Ok(None),
                false => lab.measure(scenario, set, method, Some(&sweep.watched)),
            })?;
            for ((values, set), reading) in batch.into_iter().zip(readings) {
                let Some(reading) = reading else { return Ok(Sweep { partial: true, ..sweep }) };
                let row = axes[0].is_rows().then(|| Row::new(values[0].clone(), &set));
                let expected = reading.judgement(&sweep.watched).filter(|_| row.is_some());
                sweep.points.push(SweepPoint { values, row, reading, expected });
            }
        }
        Ok(sweep)
    }
}
