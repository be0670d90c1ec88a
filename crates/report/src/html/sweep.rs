//! The pages of `sweep` and `tune`.

use maud::{Markup, html};
use skirmish_formula::number::plain;
use skirmish_lab::{Estimate, Method, Sweep, SweepPoint, Tuning, Watched};

use super::bars::{self, Bar};
use super::chart::{Axis, Chart, Color, Mark, Point, Ticks};
use super::frame::{figures, left_out, name, section, spread, table};
use super::heat::{Cell, HeatMap, Side};
use super::page::{Document, Page, Provenance};
use crate::verdict::{self, amount, interval};
use crate::words::{count, fixed, percent, rounded};

const MAX_CURVE_POINTS: usize = 500;
const MAX_BARS: usize = 50;
const MAX_DOTS: usize = 40;
const MAX_TABLE_ROWS: usize = 101;
const MAX_HEAT_ROWS: usize = 41;
const MAX_HEAT_COLUMNS: usize = 21;
const MAX_NAMED_MISSES: usize = 8;
const EXPECTED: Color = Color::Series(2);
const MISSED: Color = Color::Series(1);
const TARGET: Color = Color::Series(1);
const CLOSEST: Color = Color::Series(2);

impl Page for Sweep {
    fn html(&self, provenance: &Provenance) -> String {
        let picture = match &self.axes[..] {
            [axis] if axis.is_rows() => difficulty_curve(self),
            [axis] => {
                let number = |value: &String| value.parse::<f64>().ok().filter(|number| number.is_finite());
                match axis.values.iter().map(number).collect::<Option<Vec<_>>>() {
                    Some(numbers) => sweep_curve(self, &axis.path, &numbers),
                    None => sweep_bars(self, &axis.path),
                }
            }
            [rows, columns] => sweep_map(self, rows, columns),
            _ => html! {},
        };
        let mut header: Vec<&str> =
            self.axes.iter().map(|axis| if axis.is_rows() { "Row" } else { &axis.path }).collect();
        header.extend([quantity(&self.watched), "95% interval", "Draws", "Timeouts", "Rounds"]);
        let judged = self.points.iter().any(|point| point.expected.is_some());
        header.extend(judged.then_some("Expected"));
        let nearest = self.closest();
        let rows = spread_around(self.points.len(), MAX_TABLE_ROWS, nearest).into_iter().map(|index| {
            let (values, reading) = (&self.points[index].values, &self.points[index].reading);
            let rest = [
                percent(reading.draw_rate, 1),
                percent(reading.timeout_rate, 1),
                fixed(reading.mean_rounds, 1),
            ];
            let mut row = [&values[..], &cells(&self.watched, &reading.of(&self.watched)), &rest].concat();
            row[values.len()] = verdict::at_point(&self.watched, &self.points[index]);
            row.extend(judged.then(|| {
                self.points[index].expected.as_ref().map_or("–".into(), |it| {
                    format!(
                        "{} ({})",
                        verdict::bounds(it, verdict::judgement_digits(it)),
                        verdict::standing(it)
                    )
                })
            }));
            if nearest == Some(index) {
                row[values.len() - 1] += " (closest)";
            }
            row
        });
        let body = html! {
            (closest(self))
            (section(&title(&self.watched), &measured(self.method, self.varies_seed()), picture))
            (section("The points", "", html! {
                (table(&header, rows))
                (left_out(self.points.len(), MAX_TABLE_ROWS, "points, evenly; --format csv has them all"))
            }))
        };
        Document::new("Sweep", verdict::sweep(self), body).render(provenance)
    }
}

impl Page for Tuning {
    fn html(&self, provenance: &Provenance) -> String {
        let points: Vec<_> = self.trials.iter().map(|trial| (trial.value, trial.result)).collect();
        let x = number_axis(&self.path, &points.iter().map(|(value, _)| *value).collect::<Vec<_>>());
        let mut chart = curve(x, &points, &self.watched, Some(self.target));
        if let Some((value, result)) = points.iter().find(|(value, _)| *value == self.value) {
            mark_closest(&mut chart, &plain(*value), (*value, result.value));
        }
        let rows = points
            .iter()
            .map(|(value, result)| [&[plain(*value)][..], &cells(&self.watched, result)].concat());
        let (gives, lead) = match (self.method, self.confirmation_seed) {
            (Method::Sampled { battles, .. }, Some(seed)) => (
                format!("It gives, on seed {seed}"),
                format!(
                    "Up to {} for each value tried. The band is the 95% interval.",
                    count(battles, "battle")
                ),
            ),
            _ => ("It gives".into(), measured(self.method, false)),
        };
        let body = html! {
            (figures(&[
                ("Closest value", plain(self.value)),
                (&gives, amount(&self.watched, self.confirmed.value)),
                ("Target", amount(&self.watched, self.target)),
            ]))
            (section(&title(&self.watched), &lead, chart.render()))
            (section("The values tried", "", table(&[&self.path, quantity(&self.watched), "95% interval"], rows)))
        };
        Document::new("Tuning", verdict::tuning(self), body).render(provenance)
    }
}

fn quantity(watched: &Watched) -> &'static str {
    if matches!(watched, Watched::Team(_)) { "Win rate" } else { "Mean" }
}

fn title(watched: &Watched) -> String {
    let (Watched::Team(subject) | Watched::Metric(subject)) = watched;
    format!("{} of {}", quantity(watched), name(subject))
}

fn measured(method: Method, varies_seed: bool) -> String {
    match method {
        Method::Sampled { battles, .. } => {
            let seed = if varies_seed { "each on its own seed" } else { "all on the same seed" };
            format!("{} at each point, {seed}.", count(battles, "battle"))
        }
        Method::Exact { .. } => "Each point is exact.".into(),
    }
}

/// A value and its interval, for a table.
fn cells(watched: &Watched, estimate: &Estimate) -> [String; 2] {
    [verdict::measured(watched, estimate), interval(watched, estimate).unwrap_or("–".into())]
}

fn number_axis(title: &str, values: &[f64]) -> Axis {
    let whole = values.iter().all(|value| value.fract() == 0.0);
    Axis::over(title, if whole { Ticks::Whole } else { Ticks::Numbers }, values.iter().copied())
}

fn curve(x: Axis, points: &[(f64, Estimate)], watched: &Watched, target: Option<f64>) -> Chart {
    let y = match watched {
        Watched::Team(_) => {
            Axis::over(quantity(watched), Ticks::Percent, [0.0, 1.0].into_iter().chain(target))
        }
        Watched::Metric(_) => {
            let ends = points.iter().flat_map(|(_, estimate)| estimate.interval);
            Axis::over(quantity(watched), Ticks::Numbers, ends.chain(target)).padded()
        }
    };
    let line: Vec<_> = points.iter().map(|(x, estimate)| (*x, estimate.value)).collect();
    let (mut marks, mut legend, color) = (Vec::new(), Vec::new(), Color::default());
    if points.iter().any(|(_, estimate)| estimate.interval[0] < estimate.interval[1]) {
        marks.push((color, Mark::Band(points.iter().map(|(x, estimate)| (*x, estimate.interval)).collect())));
        legend.push((color, "Measured, with its 95% interval".into()));
    }
    if let Some(target) = target {
        marks.push((TARGET, Mark::Level(target)));
        legend.push((TARGET, format!("Target: {}", amount(watched, target))));
    }
    marks.extend((line.len() <= MAX_DOTS).then(|| (color, Mark::Dots(line.clone()))));
    marks.push((color, Mark::Line(line)));
    Chart { x, y, marks, legend }
}

/// The setting nearest the target, and what it gives.
fn closest(sweep: &Sweep) -> Markup {
    let Some((point, target)) = sweep.closest().map(|index| &sweep.points[index]).zip(sweep.target) else {
        return html! {};
    };
    figures(&[
        (
            if point.values.len() == 1 { "Closest value" } else { "Closest values" },
            name(&point.values.join(", ")),
        ),
        ("It gives", amount(&sweep.watched, point.reading.of(&sweep.watched).value)),
        ("Target", amount(&sweep.watched, target)),
    ])
}

/// At most `limit` indices below `total`, evenly spread, but with `wanted` in place of the one nearest to it.
fn spread_around(total: usize, limit: usize, wanted: Option<usize>) -> Vec<usize> {
    let mut shown = spread(total, limit);
    if let Some(wanted) = wanted
        && let Some(nearest) = shown.iter_mut().min_by_key(|index| index.abs_diff(wanted))
    {
        *nearest = wanted;
    }
    shown
}

fn mark_closest(chart: &mut Chart, value: &str, at: Point) {
    chart.marks.push((CLOSEST, Mark::Ring(at)));
    chart.legend.push((CLOSEST, format!("Closest: {value}")));
}

fn sweep_curve(sweep: &Sweep, path: &str, numbers: &[f64]) -> Markup {
    let point = |index: usize| (numbers[index], sweep.points[index].reading.of(&sweep.watched));
    let shown = spread_around(sweep.points.len(), MAX_CURVE_POINTS, sweep.closest());
    let mut points: Vec<_> = shown.into_iter().map(point).collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let x = number_axis(path, &points.iter().map(|(value, _)| *value).collect::<Vec<_>>());
    let mut chart = curve(x, &points, &sweep.watched, sweep.target);
    if let Some(index) = sweep.closest() {
        let (place, estimate) = point(index);
        mark_closest(&mut chart, &sweep.points[index].values[0], (place, estimate.value));
    }
    html! { (chart.render()) (left_out(sweep.points.len(), MAX_CURVE_POINTS, "points, evenly")) }
}

/// The rows of a sheet in their order, against the band that each is expected in.
fn difficulty_curve(sweep: &Sweep) -> Markup {
    let shown = spread_around(sweep.points.len(), MAX_CURVE_POINTS, sweep.closest());
    let rows = || shown.iter().map(|index| (*index as f64 + 1.0, &sweep.points[*index]));
    let x = Axis::over("Row of the sheet", Ticks::Whole, [0.5, sweep.points.len() as f64 + 0.5]);
    let points: Vec<_> = rows().map(|(place, point)| (place, point.reading.of(&sweep.watched))).collect();
    let mut chart = curve(x, &points, &sweep.watched, sweep.target);
    let judged = || rows().filter_map(|(place, point)| Some((place, point, point.expected.as_ref()?)));
    if let Watched::Metric(_) = sweep.watched {
        let bounds = judged().flat_map(|(.., it)| [it.min, it.max]).chain([sweep.target]).flatten();
        let ends = points.iter().flat_map(|(_, estimate)| estimate.interval).chain(bounds);
        chart.y = Axis::over(quantity(&sweep.watched), Ticks::Numbers, ends).padded();
    }
    let [bottom, top] = chart.y.ends();
    // Each row has a step of its own, since nothing is expected between two.
    let step = |(place, point): (f64, &SweepPoint)| {
        let band = point
            .expected
            .as_ref()
            .map_or([bottom; 2], |it| [it.min.unwrap_or(bottom), it.max.unwrap_or(top)]);
        [(place - 0.5, band), (place + 0.5, band)]
    };
    if judged().next().is_some() {
        chart.marks.insert(0, (EXPECTED, Mark::Band(rows().flat_map(step).collect())));
        chart.legend.push((EXPECTED, "Expected".into()));
    }
    for (index, (place, point, judgement)) in judged().filter(|(.., it)| !it.passed).enumerate() {
        chart.marks.push((MISSED, Mark::Ring((place, point.reading.of(&sweep.watched).value))));
        let label = format!("{}: {}", point.values[0], verdict::standing(judgement));
        chart.legend.extend((index < MAX_NAMED_MISSES).then_some((MISSED, label)));
    }
    if let Some(index) = sweep.closest() {
        let point = &sweep.points[index];
        mark_closest(
            &mut chart,
            &point.values[0],
            (index as f64 + 1.0, point.reading.of(&sweep.watched).value),
        );
    }
    html! { (chart.render()) (left_out(sweep.points.len(), MAX_CURVE_POINTS, "rows, evenly")) }
}

/// For values that are not numbers, such as classes: nothing lies between two of them.
fn sweep_bars(sweep: &Sweep, path: &str) -> Markup {
    let (watched, closest) = (&sweep.watched, sweep.closest());
    let bar = |index: usize| {
        let estimate = sweep.points[index].reading.of(watched);
        let (detail, is_closest) = (interval(watched, &estimate), closest == Some(index));
        Bar {
            caption: if is_closest { "closest".into() } else { String::new() },
            color: if is_closest { CLOSEST } else { Color::default() },
            interval: detail.is_some().then_some(estimate.interval),
            detail: detail.unwrap_or_default(),
            target: sweep.target,
            ..Bar::new(&sweep.points[index].values[0], estimate.value, verdict::measured(watched, &estimate))
        }
    };
    let bars: Vec<_> = spread_around(sweep.points.len(), MAX_BARS, closest).into_iter().map(bar).collect();
    html! {
        .chart-head {
            span.axis-title.upright { (name(path)) }
            @if let Some(target) = sweep.target { span.key style=(TARGET.style()) { "Target: " (amount(watched, target)) } }
        }
        @match watched {
            Watched::Team(_) => (bars::rates(quantity(watched), &bars)),
            Watched::Metric(_) => (bars::amounts(quantity(watched), &bars)),
        }
        (left_out(sweep.points.len(), MAX_BARS, "values, evenly"))
    }
}

fn sweep_map(sweep: &Sweep, rows: &skirmish_lab::Axis, columns: &skirmish_lab::Axis) -> Markup {
    let (watched, closest, width) = (&sweep.watched, sweep.closest(), columns.values.len());
    let down = spread_around(rows.values.len(), MAX_HEAT_ROWS, closest.map(|index| index / width));
    let across = spread_around(width, MAX_HEAT_COLUMNS, closest.map(|index| index % width));
    let cell = |index: usize| {
        let estimate = sweep.points.get(index)?.reading.of(watched);
        let text = if matches!(watched, Watched::Team(_)) {
            percent(estimate.value, 0)
        } else {
            rounded(estimate.value)
        };
        let is_closest = closest == Some(index);
        let details = interval(watched, &estimate).into_iter().chain(is_closest.then(|| "closest".into()));
        Some(Cell { value: estimate.value, text, details: details.collect(), marked: is_closest })
    };
    let row = |row: &usize| across.iter().map(|column| cell(row * width + column)).collect();
    let mut cells: Vec<Vec<_>> = down.iter().map(row).collect();
    if let Some(target) = sweep.target {
        mark_crossings(&mut cells, target);
    }
    let (range, middle) = match watched {
        Watched::Team(_) => ([0.0, 1.0], sweep.target.unwrap_or(0.5)),
        Watched::Metric(_) => {
            let values = || cells.iter().flatten().flatten().map(|cell| cell.value).chain(sweep.target);
            let range = [f64::min, f64::max].map(|end| values().reduce(end).unwrap_or(0.0));
            (range, sweep.target.unwrap_or(range[0]))
        }
    };
    let map = HeatMap { rows: side(rows, &down), columns: side(columns, &across), cells, middle, range };
    html! {
        (map.render(|value| amount(watched, value)))
        @if let Some(target) = sweep.target {
            p.lead { "Outlined are the closest cell and, wherever the target of " (amount(watched, target)) " is crossed, the nearer one." }
        }
        (left_out(rows.values.len(), MAX_HEAT_ROWS, "rows, evenly"))
        (left_out(columns.values.len(), MAX_HEAT_COLUMNS, "columns, evenly"))
    }
}

fn side<'a>(axis: &'a skirmish_lab::Axis, shown: &[usize]) -> Side<'a> {
    Side(&axis.path, shown.iter().map(|index| axis.values[*index].as_str()).collect())
}

/// Marks each cell that has the target between it and a neighbour, and is the nearer of the two.
fn mark_crossings(cells: &mut [Vec<Option<Cell>>], target: f64) {
    for row in 0..cells.len() {
        for column in 0..cells[row].len() {
            let excess =
                |(row, column): (usize, usize)| Some(cells.get(row)?.get(column)?.as_ref()?.value - target);
            let Some(own) = excess((row, column)) else { continue };
            let around = [
                (row.wrapping_sub(1), column),
                (row + 1, column),
                (row, column.wrapping_sub(1)),
                (row, column + 1),
            ];
            let marked = own == 0.0
                || around
                    .into_iter()
                    .filter_map(excess)
                    .any(|other| own * other < 0.0 && own.abs() <= other.abs());
            cells[row][column].iter_mut().for_each(|cell| cell.marked |= marked);
        }
    }
}
