//! `sweep`

use indexmap::IndexSet;
use skirmish_formula::number::sort_key;
use skirmish_lab::{Axis, Estimate, Judgement, Sweep, SweepPoint};

use super::curve::{self, CLOSEST};
use super::phrases::{self, NOTHING_KNOWN, bounds, digits, judgement_digits, listing, standing, subject};
use super::training::practice_notes;
use crate::document::{
    Bar, Block, Cell, Color, Document, Grid, Mark, Medium, Place, Side, Table, left_out, spread,
};
use crate::html::provenance::Provenance;
use crate::report::Report;
use crate::sheet::{csv, row};
use crate::words::{Digits, count, fixed, percent, when};

const MAX_CURVE_POINTS: usize = 500;
const MAX_BARS: usize = 50;
const MAX_TABLE_ROWS: usize = 101;
const MAX_GRID: [usize; 2] = [41, 21];
const MAX_NAMED_MISSES: usize = 8;
const TARGET: &str = "The dashed line is the target.";

/// A sweep as it is shown, with the values of a setting in order of size if they are numbers.
struct View<'a> {
    sweep: &'a Sweep,
    /// The index of each value of each axis, in that order.
    orders: Vec<Vec<usize>>,
    points: Vec<&'a SweepPoint>,
    /// Which of those `points` is closest to the target.
    closest: Option<usize>,
}

impl Report for Sweep {
    fn document(&self, _: &Provenance) -> Document {
        let (view, (title, _)) = (View::new(self), phrases::axis(&self.watched));
        let mut document = Document::new("Sweep", view.headline());
        if let Some((point, target)) = view.closest.map(|index| view.points[index]).zip(self.target) {
            let setting = |axis: usize| {
                self.axes.get(axis).map_or(("", String::new()), |it| (name(it), point.values[axis].clone()))
            };
            let [gives, target] = [view.result(point).value, target].map(|it| digits(&self.watched).show(it));
            document.figures([setting(0), setting(1), ("The closest gives", gives), ("Target", target)]);
        }
        let is_grid = self.axes.len() > 1;
        let by = format!("By {}", if self.axes[0].is_rows() { "row" } else { &self.axes[0].path });
        match &self.axes[0] {
            _ if is_grid => document.section(Place::Body, &title, "").add(view.grid()),
            axis if axis.is_rows() || numbers(axis).is_some() => {
                document.section(Place::Page, &by, "").extend(view.curve())
            }
            _ => document.section(Place::Page, &by, &when(self.target.is_some(), TARGET)).add(view.bars()),
        };
        document.section(if is_grid { Place::Page } else { Place::Body }, "The points", "").add(view.table());
        document.notes(
            [curve::method(self.method, "", self.varies_seed())]
                .into_iter()
                .chain(practice_notes(&self.practice)),
        );
        document
    }

    fn csv(&self) -> String {
        // A row may bring teams and metrics of its own.
        let teams = IndexSet::<_>::from_iter(self.points.iter().flat_map(|it| it.reading.teams.keys()));
        let metrics = IndexSet::<_>::from_iter(self.points.iter().flat_map(|it| it.reading.metrics.keys()));
        let judged = self.points.iter().any(|point| point.expected.is_some());
        let named =
            teams.iter().map(|team| (team, "win_rate")).chain(metrics.iter().map(|metric| (metric, "mean")));
        let named =
            named.flat_map(|(name, measure)| [measure, "low", "high"].map(|part| format!("{name} {part}")));
        let named = Vec::from_iter(self.axes.iter().map(|axis| axis.path.clone()).chain(named));
        let expected = ["expected_min", "expected_max", "passed"].into_iter().filter(|_| judged);
        let header = named.iter().map(String::as_str).chain(["draw_rate", "timeout_rate", "mean_rounds"]);
        let row = |SweepPoint { values, reading, expected, .. }: &SweepPoint| {
            // A row's name is text, even if it is `007`.
            let value =
                |(value, axis): (&String, &Axis)| number(axis, value).map_or(row![*value], |it| row![it]);
            let mut row = Vec::from_iter(values.iter().zip(&self.axes).flat_map(value));
            row.extend(teams.iter().flat_map(|team| row![reading.teams.get(*team).copied()]));
            row.extend(metrics.iter().flat_map(|metric| row![reading.metrics.get(*metric).copied()]));
            row.extend(row![reading.draw_rate, reading.timeout_rate, reading.mean_rounds]);
            let expected =
                expected.as_ref().map_or(row!["", "", ""], |it| row![it.min, it.max, it.passed.to_string()]);
            row.into_iter().chain(expected.into_iter().filter(|_| judged)).collect()
        };
        csv(self.partial, header.chain(expected), self.points.iter().map(row))
    }
}

fn name(axis: &Axis) -> &str {
    if axis.is_rows() { "Row" } else { &axis.path }
}

fn number(axis: &Axis, value: &str) -> Option<f64> {
    value.parse().ok().filter(|number: &f64| number.is_finite() && !axis.is_rows())
}

/// The values of an axis, if all are numbers.
fn numbers(axis: &Axis) -> Option<Vec<f64>> {
    axis.values.iter().map(|value| number(axis, value)).collect()
}

fn miss(point: &SweepPoint) -> Option<&Judgement> {
    point.expected.as_ref().filter(|it| !it.passed)
}

impl<'a> View<'a> {
    fn new(sweep: &'a Sweep) -> Self {
        let order = |axis: &Axis| {
            let mut order = Vec::from_iter(0..axis.values.len());
            if let Some(numbers) = numbers(axis) {
                order.sort_by_cached_key(|it| sort_key(numbers[*it]));
            }
            order
        };
        let (orders, mut indices) = (Vec::from_iter(sweep.axes.iter().map(order)), vec![0]);
        for order in &orders {
            indices = indices
                .iter()
                .flat_map(|before| order.iter().map(move |it| before * order.len() + it))
                .collect();
        }
        indices.retain(|index| *index < sweep.points.len());
        let closest = sweep.closest().and_then(|closest| indices.iter().position(|index| *index == closest));
        Self { sweep, orders, closest, points: indices.iter().map(|index| &sweep.points[*index]).collect() }
    }

    fn result(&self, point: &SweepPoint) -> Estimate {
        point.reading.of(&self.sweep.watched)
    }

    /// If something is expected of a point, its digits tell it from the bounds.
    fn digits(&self, point: &SweepPoint) -> Digits {
        point.expected.as_ref().map_or(digits(&self.sweep.watched), judgement_digits)
    }

    /// `Cave with constants.size=3`
    fn setting(&self, point: &SweepPoint) -> String {
        let each = self.sweep.axes.iter().zip(&point.values);
        Vec::from_iter(each.map(|(axis, value)| when(!axis.is_rows(), format!("{}=", axis.path)) + value))
            .join(" with ")
    }

    fn headline(&self) -> String {
        let (Self { sweep, points, .. }, digits) = (self, digits(&self.sweep.watched));
        if points.is_empty() {
            return NOTHING_KNOWN.into();
        }
        let ends = [f64::min, f64::max]
            .map(|end| points.iter().map(|it| self.result(it).value).reduce(end).unwrap_or(0.0));
        let [low, high] = ends.map(|end| digits.telling(ends).show(end));
        let course =
            if low == high { format!("stays at {low}") } else { format!("ranges from {low} to {high}") };
        let noun = if matches!(&sweep.axes[..], [axis] if axis.is_rows()) { "row" } else { "point" };
        let aim =
            match (sweep.target.map(|target| digits.show(target)), self.closest.map(|index| points[index])) {
                (Some(target), Some(point)) => {
                    let gives = digits.phrase(self.result(point), "");
                    format!(
                        " Closest to the target of {target} is {}, which gives {gives}.",
                        self.setting(point)
                    )
                }
                (Some(target), None) => format!(" No {noun} is close to the target of {target}."),
                (None, _) => String::new(),
            };
        let misses = points
            .iter()
            .filter_map(|it| miss(it).map(|miss| format!("{} ({})", self.setting(it), standing(miss))));
        // The names of a grid's cells are long, and most cells are meant to miss.
        let named = if sweep.axes.len() > 1 { 2 } else { 6 };
        let (mut verdict, judged) =
            (listing(" Not as expected:", misses, named), || points.iter().flat_map(|it| &it.expected));
        if verdict.is_empty() && judged().next().is_some() {
            let close = judged().filter(|it| !it.conclusive).count();
            let doubt = when(close > 0, format!(", though for {close} it is too close to call"));
            verdict = format!(" None is outside what is expected{doubt}.");
        }
        let (over, partial) = (count(points.len() as u64, noun), phrases::partial(sweep.partial));
        format!("Over {over}, {} {course}{partial}.{aim}{verdict}", subject(&sweep.watched))
    }

    /// The columns that name each point and give its result. A page has at most `most` of its rows.
    fn rows(&self, most: usize) -> Table<(usize, &'a SweepPoint)> {
        let mut table = Table::of(self.points.iter().copied().enumerate());
        for (index, axis) in self.sweep.axes.iter().enumerate() {
            table = table.name(name(axis), |(_, point)| &point.values[index]);
        }
        let table = table
            .estimate(&curve::heading(&self.sweep.watched), |(_, it)| (self.digits(it), self.result(it)));
        table
            .paged(spread(self.points.len(), most, self.closest), "points, evenly; --format csv has them all")
    }

    fn bar(&self, (index, point): (usize, &SweepPoint)) -> Bar {
        let (title, scale) = phrases::axis(&self.sweep.watched);
        let color = if self.closest == Some(index) { Color::GOOD } else { Color::default() };
        Bar { color, target: self.sweep.target, ..Bar::of(&title, scale, self.result(point)) }
    }

    /// For values that are not numbers, such as classes: nothing lies between two of them.
    fn bars(&self) -> Block {
        let table = self.rows(MAX_BARS).bars(|row| self.bar(row));
        table.name("", |(index, _)| when(self.closest == Some(index), "closest")).into()
    }

    fn table(&self) -> Block {
        let mut table = self
            .rows(MAX_TABLE_ROWS)
            .number("Expected", |(_, it)| {
                it.expected.as_ref().map_or(String::new(), |wanted| bounds(wanted, self.digits(it)))
            })
            .number("Draws", |(_, it)| percent(it.reading.draw_rate, 1))
            .only(Medium::Page)
            .number("Timeouts", |(_, it)| percent(it.reading.timeout_rate, 1))
            .only(Medium::Page)
            .number("Rounds", |(_, it)| fixed(it.reading.mean_rounds, 1));
        if !self.sweep.axes[0].is_rows() {
            table = table.only(Medium::Page);
        }
        let marks = |(index, point)| {
            let closest = (self.closest == Some(index)).then(|| CLOSEST.into());
            Vec::from_iter(miss(point).map(standing).into_iter().chain(closest)).join(" ")
        };
        table.bars(|row| self.bar(row)).only(Medium::Text).name("", marks).into()
    }

    /// A line through the numbers of a setting, or through the rows of a sheet against the band that each is expected in.
    fn curve(&self) -> impl Iterator<Item = Block> {
        let (Sweep { axes, watched, target, .. }, all) = (self.sweep, &self.points);
        let place = |index: usize| number(&axes[0], &all[index].values[0]).unwrap_or(index as f64 + 1.0);
        let (at, shown) = (
            |index| (place(index), self.result(all[index]).value),
            spread(all.len(), MAX_CURVE_POINTS, self.closest),
        );
        let points = Vec::from_iter(shown.iter().map(|index| (place(*index), self.result(all[*index]))));
        let closest = self.closest.map(|index| (all[index].values[0].as_str(), at(index)));
        let mut chart = curve::chart(name(&axes[0]), &points, watched, *target, closest);
        if all.iter().any(|point| point.expected.is_some()) {
            // Each row has a step of its own, since nothing is expected between two.
            let step = |index: &usize| {
                let band = all[*index].expected.as_ref().map_or([f64::NEG_INFINITY; 2], phrases::allowed);
                [-0.5, 0.5].map(|side| (place(*index) + side, band))
            };
            chart.band(Color::GOOD, shown.iter().flat_map(step)).key("Expected");
            chart.marks.rotate_right(1);
            chart.x.holds = vec![0.5, all.len() as f64 + 0.5];
        }
        let misses = shown.iter().filter_map(|index| Some((*index, miss(all[*index])?)));
        chart.draw(Mark::Rings, Color::BAD, misses.clone().map(|(index, _)| at(index)));
        for (index, miss) in misses.take(MAX_NAMED_MISSES) {
            chart.key(format!("{}: {}", all[index].values[0], standing(miss)));
        }
        [Block::Chart(chart)].into_iter().chain(left_out(all.len(), MAX_CURVE_POINTS, "points, evenly"))
    }

    fn grid(&self) -> Block {
        let (Self { sweep, orders, .. }, closest) = (self, self.sweep.closest());
        let width = orders[1].len();
        let [rows, columns] = [0, 1].map(|side| {
            let (axis, order) = (&sweep.axes[side], &orders[side]);
            let wanted = closest
                .and_then(|index| order.iter().position(|it| *it == [index / width, index % width][side]));
            Side {
                title: if axis.is_rows() { "the rows".into() } else { axis.path.clone() },
                names: order.iter().map(|index| axis.values[*index].clone()).collect(),
                // Seeds are numbers, and yet no seed lies between two others.
                is_scale: numbers(axis).is_some() && axis.path != "seed",
                paged: spread(order.len(), MAX_GRID[side], wanted),
            }
        });
        let cell = |index: usize| {
            let (point, closest) = (sweep.points.get(index)?, closest == Some(index));
            let (estimate, remark) = (self.result(point), miss(point).map(standing).unwrap_or_default());
            Some(Cell {
                text: self.digits(point).value(estimate),
                missed: miss(point).is_some(),
                estimate,
                remark,
                closest,
            })
        };
        let cells =
            orders[0].iter().map(|row| orders[1].iter().map(|column| cell(row * width + column)).collect());
        Block::Grid(Grid {
            rows,
            columns,
            cells: cells.collect(),
            is_rate: sweep.watched.is_rate(),
            target: sweep.target,
        })
    }
}
