//! The pages of `sweep` and `tune`.

use maud::{Markup, html};
use skirmish_formula::number::plain;
use skirmish_lab::{Estimate, Method, Sweep, Tuning, Watched};

use super::chart::{Axis, Chart, Color, Mark, Ticks};
use super::frame::{Document, figures, left_out, name, section, spread, table};
use super::heat::{Cell, HeatMap, Side};
use super::{Page, Provenance};
use crate::verdict::{self, amount, interval};
use crate::words::{count, fixed, percent, rounded};

const MAX_CURVE_POINTS: usize = 500;
const MAX_DOTS: usize = 40;
const MAX_TABLE_ROWS: usize = 101;
const MAX_HEAT_ROWS: usize = 41;
const MAX_HEAT_COLUMNS: usize = 21;
const TARGET: Color = Color::Series(1);

impl Page for Sweep {
    fn html(&self, provenance: &Provenance) -> String {
        let picture = match &self.axes[..] {
            [axis] => sweep_curve(self, axis),
            [rows, columns] => sweep_map(self, rows, columns),
            _ => html! {},
        };
        let mut header: Vec<&str> = self.axes.iter().map(|axis| axis.path.as_str()).collect();
        header.extend([quantity(&self.watched), "95% interval", "Draws", "Timeouts", "Rounds"]);
        let rows = spread(self.points.len(), MAX_TABLE_ROWS).into_iter().map(|index| {
            let (values, reading) = (&self.points[index].values, &self.points[index].reading);
            let rest = [
                percent(reading.draw_rate, 1),
                percent(reading.timeout_rate, 1),
                fixed(reading.mean_rounds, 1),
            ];
            [&values[..], &cells(&self.watched, &reading.of(&self.watched)), &rest].concat()
        });
        let body = html! {
            (section(&title(&self.watched), &measured(self.method), picture))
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
        let chosen = points.iter().filter(|(value, _)| *value == self.value);
        chart
            .marks
            .extend(chosen.map(|(value, result)| (Color::Series(2), Mark::Ring((*value, result.value)))));
        chart.legend.push((Color::Series(2), format!("Closest: {}", plain(self.value))));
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
            _ => ("It gives".into(), measured(self.method)),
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

fn measured(method: Method) -> String {
    match method {
        Method::Sampled { battles, .. } => {
            format!("{} at each point, all on the same seed.", count(battles, "battle"))
        }
        Method::Exact { .. } => "Each point is exact.".into(),
    }
}

/// A value and its interval, for a table.
fn cells(watched: &Watched, estimate: &Estimate) -> [String; 2] {
    [amount(watched, estimate.value), interval(watched, estimate).unwrap_or("–".into())]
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

fn sweep_curve(sweep: &Sweep, axis: &skirmish_lab::Axis) -> Markup {
    let shown = spread(sweep.points.len(), MAX_CURVE_POINTS);
    let number = |index: &usize| axis.values[*index].parse::<f64>().ok().filter(|number| number.is_finite());
    // Values that are not numbers, such as classes, stand side by side.
    let (x, places) = match shown.iter().map(number).collect::<Option<Vec<_>>>() {
        Some(numbers) => (number_axis(&axis.path, &numbers), numbers),
        None => {
            let names = shown.iter().map(|index| (*index as f64, axis.values[*index].clone())).collect();
            let x = Axis::over(&axis.path, Ticks::Named(names), [-0.5, sweep.points.len() as f64 - 0.5]);
            (x, shown.iter().map(|index| *index as f64).collect())
        }
    };
    let estimates = shown.iter().map(|index| sweep.points[*index].reading.of(&sweep.watched));
    let mut points: Vec<_> = places.into_iter().zip(estimates).collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    html! {
        (curve(x, &points, &sweep.watched, sweep.target).render())
        (left_out(sweep.points.len(), MAX_CURVE_POINTS, "points, evenly"))
    }
}

fn sweep_map(sweep: &Sweep, rows: &skirmish_lab::Axis, columns: &skirmish_lab::Axis) -> Markup {
    let watched = &sweep.watched;
    let (down, across) =
        (spread(rows.values.len(), MAX_HEAT_ROWS), spread(columns.values.len(), MAX_HEAT_COLUMNS));
    let cell = |index: usize| {
        let estimate = sweep.points.get(index)?.reading.of(watched);
        let text = if matches!(watched, Watched::Team(_)) {
            percent(estimate.value, 0)
        } else {
            rounded(estimate.value)
        };
        let detail = interval(watched, &estimate).unwrap_or_else(|| amount(watched, estimate.value));
        Some(Cell { value: estimate.value, text, detail, marked: false })
    };
    let row = |row: &usize| across.iter().map(|column| cell(row * columns.values.len() + column)).collect();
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
            p.lead { "Outlined cells are the nearest to the target, " (amount(watched, target)) ", wherever it is crossed." }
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
            cells[row][column].iter_mut().for_each(|cell| cell.marked = marked);
        }
    }
}
