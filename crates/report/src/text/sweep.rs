//! `sweep` and `tune`

use skirmish_formula::number::plain;
use skirmish_lab::{Estimate, Method, Sweep, SweepPoint, Tuning, Watched};

use super::paragraphs;
use crate::sheet::{Field, csv, marked_csv};
use crate::table::Align::{Bar, Left, Right};
use crate::table::{Cell, Table, heading, wrap};
use crate::verdict::{self, amount, interval};
use crate::words::count;
use crate::{Look, Report};

fn method(method: Method, most: &str) -> String {
    match method {
        Method::Sampled { seed, battles } => {
            format!("Each is {most}{} with seed {seed}.", count(battles, "battle"))
        }
        Method::Exact { .. } => "Each is exact.".into(),
    }
}

/// The watched number at each value of one setting, with a mark at `marked`.
fn curve(path: &str, watched: &Watched, points: &[(String, Estimate)], marked: Option<usize>) -> Table {
    let (Watched::Team(name) | Watched::Metric(name)) = watched;
    let is_rate = matches!(watched, Watched::Team(_));
    let (title, sampled) = (
        if is_rate { format!("{name} wins") } else { name.clone() },
        points.iter().any(|point| interval(watched, &point.1).is_some()),
    );
    let mut table = Table::new([
        (path, Left),
        (&*title, Right),
        (if sampled { "95% interval" } else { "" }, Right),
        ("", Bar),
        ("", Left),
    ]);
    let (low, high) = points.iter().fold((0.0_f64, f64::from(is_rate)), |(low, high), point| {
        (low.min(point.1.value), high.max(point.1.value))
    });
    for (index, (value, result)) in points.iter().enumerate() {
        let (share, mark) = (
            if high > low { (result.value - low) / (high - low) } else { 0.0 },
            if marked == Some(index) { "<- closest" } else { "" },
        );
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

fn estimate_fields(estimate: Option<&Estimate>) -> [Field; 3] {
    [estimate.map(|e| e.value), estimate.map(|e| e.interval[0]), estimate.map(|e| e.interval[1])]
        .map(Field::from)
}

impl Report for Sweep {
    fn text(&self, look: Look) -> String {
        let result = |point: &SweepPoint| point.reading.of(&self.watched);
        let closest = self.closest();
        let mut notes = method(self.method, "");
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
        let first = self.points.first().map(|point| &point.reading);
        let (teams, metrics) = (
            Vec::from_iter(first.iter().flat_map(|first| first.teams.keys())),
            Vec::from_iter(first.iter().flat_map(|first| first.metrics.keys())),
        );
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
            .chain(["draw_rate", "timeout_rate", "mean_rounds"]);
        let row = |SweepPoint { values, reading }: &SweepPoint| {
            let values = values.iter().map(|value| {
                value
                    .parse()
                    .ok()
                    .filter(|number: &f64| number.is_finite())
                    .map_or(Field::from(value.as_str()), Field::Number)
            });
            let estimates = teams
                .iter()
                .map(|team| reading.teams.get(*team))
                .chain(metrics.iter().map(|metric| reading.metrics.get(*metric)));
            values
                .chain(estimates.flat_map(estimate_fields))
                .chain([reading.draw_rate, reading.timeout_rate, reading.mean_rounds].map(Field::from))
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
            wrap(&method(self.method, "up to "), 0, look),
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
