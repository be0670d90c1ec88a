//! `sweep` and `tune`

use indexmap::IndexSet;
use skirmish_formula::number::plain;
use skirmish_lab::{Estimate, Method, Sweep, SweepPoint, Tuning, Watched};

use crate::look::Look;
use crate::report::Report;
use crate::sheet::{Field, csv, marked_csv};
use crate::table::Align::{Bar, Left, Right};
use crate::table::{Cell, Table, heading, paragraphs, wrap};
use crate::verdict::{self, amount, interval};
use crate::words::{count, fixed};

fn method(method: Method, most: &str, varies_seed: bool) -> String {
    match method {
        Method::Sampled { battles, .. } if varies_seed => {
            format!("Each is {most}{} with its own seed.", count(battles, "battle"))
        }
        Method::Sampled { seed, battles } => {
            format!("Each is {most}{} with seed {seed}.", count(battles, "battle"))
        }
        Method::Exact { .. } => "Each is exact.".into(),
    }
}

fn title(watched: &Watched) -> String {
    match watched {
        Watched::Team(team) => format!("{team} wins"),
        Watched::Metric(metric) => metric.clone(),
    }
}

/// The length of each result's bar.
fn shares(watched: &Watched, results: &[Estimate]) -> Vec<f64> {
    let ends = (0.0_f64, f64::from(matches!(watched, Watched::Team(_))));
    let (low, high) = results.iter().fold(ends, |(low, high), it| (low.min(it.value), high.max(it.value)));
    results.iter().map(|it| if high > low { (it.value - low) / (high - low) } else { 0.0 }).collect()
}

/// The watched number at each value of one setting, with a mark at `marked`.
fn curve(path: &str, watched: &Watched, points: &[(String, Estimate)], marked: Option<usize>) -> Table {
    let results: Vec<Estimate> = points.iter().map(|(_, result)| *result).collect();
    let (title, sampled) = (title(watched), results.iter().any(|result| interval(watched, result).is_some()));
    let mut table = Table::new([
        (path, Left),
        (&*title, Right),
        (if sampled { "95% interval" } else { "" }, Right),
        ("", Bar),
        ("", Left),
    ]);
    for (index, ((value, result), share)) in points.iter().zip(shares(watched, &results)).enumerate() {
        let mark = if marked == Some(index) { "<- closest" } else { "" };
        table.row([
            value.into(),
            verdict::measured(watched, result).into(),
            interval(watched, result).unwrap_or_default().into(),
            Cell::Share(share),
            mark.into(),
        ]);
    }
    table
}

/// The watched number in each row of a sheet, beside what is expected of it.
fn rows(sweep: &Sweep, closest: Option<usize>) -> Table {
    let (watched, points) = (&sweep.watched, &sweep.points);
    let results: Vec<Estimate> = points.iter().map(|point| point.reading.of(watched)).collect();
    let heading = |text, shown: bool| (if shown { text } else { "" }, Right);
    let mut table = Table::new([
        ("Row", Left),
        (&*title(watched), Right),
        heading("95% interval", results.iter().any(|result| interval(watched, result).is_some())),
        heading("Expected", points.iter().any(|point| point.expected.is_some())),
        ("Rounds", Right),
        ("", Bar),
        ("", Left),
    ]);
    for (index, ((point, result), share)) in
        points.iter().zip(&results).zip(shares(watched, &results)).enumerate()
    {
        let expected = point.expected.as_ref();
        let numbers = [
            point.values[0].clone(),
            verdict::at_point(watched, point),
            interval(watched, result).unwrap_or_default(),
            expected.map(|it| verdict::bounds(it, verdict::judgement_digits(it))).unwrap_or_default(),
            fixed(point.reading.mean_rounds, 1),
        ];
        let marks = expected.filter(|it| !it.passed).map(verdict::standing).into_iter();
        let marks: Vec<String> = marks.chain((closest == Some(index)).then(|| "<- closest".into())).collect();
        table.row(numbers.map(Cell::from).into_iter().chain([Cell::Share(share), marks.join(" ").into()]));
    }
    table
}

pub(super) fn estimate_fields(estimate: Option<&Estimate>) -> [Field; 3] {
    [estimate.map(|e| e.value), estimate.map(|e| e.interval[0]), estimate.map(|e| e.interval[1])]
        .map(Field::from)
}

impl Report for Sweep {
    fn text(&self, look: Look) -> String {
        let result = |point: &SweepPoint| point.reading.of(&self.watched);
        let closest = self.closest();
        let mut notes = method(self.method, "", self.varies_seed());
        let table = match &self.axes[..] {
            [down, across] => {
                notes = format!(
                    "Down: {}. Across: {}. {notes}{}",
                    down.path,
                    across.path,
                    if closest.is_some() { " * is closest to the target." } else { "" }
                );
                let mut table = Table::new(
                    [("", Left)].into_iter().chain(across.values.iter().map(|value| (value.as_str(), Right))),
                );
                for (row, points) in self.points.chunks(across.values.len()).enumerate() {
                    let mark =
                        |column| if closest == Some(row * across.values.len() + column) { "*" } else { "" };
                    let cells = points.iter().enumerate().map(|(column, point)| {
                        format!("{}{}", mark(column), amount(&self.watched, result(point).value)).into()
                    });
                    table.row([Cell::from(&down.values[row])].into_iter().chain(cells));
                }
                table
            }
            [axis] if axis.is_rows() => rows(self, closest),
            axes => curve(
                &axes[0].path,
                &self.watched,
                &self.points.iter().map(|point| (point.values.join(", "), result(point))).collect::<Vec<_>>(),
                closest,
            ),
        };
        paragraphs([heading(&verdict::sweep(self), look), table.render(look), wrap(&notes, 0, look)])
    }

    fn csv(&self) -> String {
        // A row may bring teams and metrics of its own.
        let (mut teams, mut metrics) = (IndexSet::new(), IndexSet::new());
        for SweepPoint { reading, .. } in &self.points {
            teams.extend(reading.teams.keys());
            metrics.extend(reading.metrics.keys());
        }
        let judged = self.points.iter().any(|point| point.expected.is_some());
        let named =
            teams.iter().map(|team| (team, "win_rate")).chain(metrics.iter().map(|metric| (metric, "mean")));
        let named: Vec<String> = named
            .flat_map(|(name, measure)| [measure, "low", "high"].map(|part| format!("{name} {part}")))
            .collect();
        let header = self
            .axes
            .iter()
            .map(|axis| axis.path.as_str())
            .chain(named.iter().map(String::as_str))
            .chain(["draw_rate", "timeout_rate", "mean_rounds"])
            .chain(["expected_min", "expected_max", "passed"].into_iter().filter(|_| judged));
        let row = |SweepPoint { values, reading, expected, .. }: &SweepPoint| {
            let expected = expected.as_ref().map_or([Field::Empty, Field::Empty, Field::Empty], |it| {
                [it.min.into(), it.max.into(), Field::Text(it.passed.to_string())]
            });
            // A row's name is text, even if it is `007`.
            let values = values.iter().zip(&self.axes).map(|(value, axis)| {
                value
                    .parse()
                    .ok()
                    .filter(|number: &f64| number.is_finite() && !axis.is_rows())
                    .map_or(Field::from(value.as_str()), Field::Number)
            });
            let estimates = teams
                .iter()
                .map(|team| reading.teams.get(*team))
                .chain(metrics.iter().map(|metric| reading.metrics.get(*metric)));
            values
                .chain(estimates.flat_map(estimate_fields))
                .chain([reading.draw_rate, reading.timeout_rate, reading.mean_rounds].map(Field::from))
                .chain(expected.into_iter().filter(|_| judged))
                .collect()
        };
        marked_csv(self.partial, header, self.points.iter().map(row))
    }
}

impl Report for Tuning {
    fn text(&self, look: Look) -> String {
        let points: Vec<_> = self.trials.iter().map(|trial| (plain(trial.value), trial.result)).collect();
        let table = curve(
            &self.path,
            &self.watched,
            &points,
            self.trials.iter().position(|trial| trial.value == self.value),
        );
        paragraphs([
            heading(&verdict::tuning(self), look),
            table.render(look),
            wrap(&method(self.method, "up to ", false), 0, look),
        ])
    }

    fn csv(&self) -> String {
        let trials = self.trials.iter().map(|trial| ("trial", trial.value, &trial.result));
        let jump = self.jump.iter().flatten().map(|side| ("jump", side.value, &side.result));
        let rows = trials.chain(jump).chain([(
            if self.reached { "answer" } else { "closest" },
            self.value,
            &self.confirmed,
        )]);
        let row = |(kind, value, result)| {
            [Field::from(kind), Field::Number(value)]
                .into_iter()
                .chain(estimate_fields(Some(result)))
                .collect()
        };
        csv(["kind", "value", "result", "low", "high"], rows.map(row))
    }
}
