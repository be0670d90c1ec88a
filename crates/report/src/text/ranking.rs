//! `rank`

use skirmish_formula::number::plain;
use skirmish_lab::{Estimate, Ranked, Ranking};

use super::sweep::estimate_fields;
use crate::look::Look;
use crate::ranking::{self, gain, noun, price_unit, scaled};
use crate::report::Report;
use crate::sheet::{Field, marked_csv};
use crate::table::Align::{Bar, Left, Right};
use crate::table::{Cell, Table, heading, paragraphs, wrap};
use crate::verdict;
use crate::words::grouped;

const MAX_ROWS: usize = 40;

fn mark(candidate: &Ranked, tied: bool) -> Cell {
    Vec::from_iter(ranking::marks(candidate, tied)).join(", ").into()
}

/// A gain, its interval, and a bar for how far it goes in the direction that comes first, up to the `first`.
fn gain_cells(ranking: &Ranking, estimate: &Estimate, first: f64) -> [Cell; 3] {
    let (value, interval) = gain(ranking, estimate);
    let share = if first * ranking.direction() > 0.0 { estimate.value / first } else { 0.0 };
    [value.into(), interval.unwrap_or_default().into(), Cell::Share(share)]
}

fn by_gain(ranking: &Ranking) -> Table {
    let heading = |text, shown: bool| (if shown { text } else { "" }, Right);
    let mut table = Table::new([
        (noun(ranking), Left),
        heading("Price", ranking.candidates.iter().any(|candidate| candidate.price.is_some())),
        ("Result", Right),
        ("Gain", Right),
        heading("95% interval", !ranking.exact),
        ("", Bar),
        heading("Battles", !ranking.exact),
        ("", Left),
    ]);
    for candidate in &ranking.candidates {
        let Ranked { name, price, result, battles, .. } = candidate;
        let start =
            [name.clone(), price.map(plain).unwrap_or_default(), verdict::measured(&ranking.watched, result)];
        let gain = gain_cells(ranking, &candidate.gain, ranking.candidates[0].gain.value);
        let battles = if ranking.exact { String::new() } else { grouped(*battles) };
        table.row(
            start
                .map(Cell::from)
                .into_iter()
                .chain(gain)
                .chain([battles.into(), mark(candidate, candidate.tied)]),
        );
    }
    table
}

fn by_price(ranking: &Ranking) -> Table {
    let (items, unit) = (ranking.for_price(), price_unit(ranking));
    let per = format!("Per {}", plain(unit));
    let mut table = Table::new([
        ("For its price", Left),
        ("Price", Right),
        ("Worth", Right),
        (&*per, Right),
        (if ranking.exact { "" } else { "95% interval" }, Right),
        ("", Bar),
        ("", Left),
    ]);
    for (item, worth) in &items {
        let start =
            [item.name.clone(), item.price.map(plain).unwrap_or_default(), gain(ranking, &worth.total).0];
        let gain = gain_cells(ranking, &scaled(&worth.per_price, unit), items[0].1.per_price.value * unit);
        table.row(start.map(Cell::from).into_iter().chain(gain).chain([mark(item, worth.tied)]));
    }
    table
}

impl Report for Ranking {
    fn text(&self, look: Look) -> String {
        let tables =
            [by_gain(self), by_price(self)].map(|table| table.render_first(MAX_ROWS, "--format csv", look));
        let notes = ranking::notes(self).iter().map(|note| wrap(note, 2, look)).collect();
        paragraphs([heading(&ranking::headline(self), look)].into_iter().chain(tables).chain([notes]))
    }

    fn csv(&self) -> String {
        let header = "name result result_low result_high gain gain_low gain_high battles tied price \
            per_price per_price_low per_price_high place_for_price tied_for_price set";
        let row = |candidate: &Ranked| {
            let (worth, flag) = (candidate.worth.as_ref(), |flag: bool| Field::Text(flag.to_string()));
            let mut row = vec![Field::from(candidate.name.as_str())];
            row.extend(
                [&candidate.result, &candidate.gain].into_iter().flat_map(|it| estimate_fields(Some(it))),
            );
            row.extend([
                Field::Number(candidate.battles as f64),
                flag(candidate.tied),
                candidate.price.into(),
            ]);
            row.extend(estimate_fields(worth.map(|worth| &worth.per_price)));
            row.push(worth.map(|worth| worth.place as f64).into());
            row.push(worth.map_or(Field::Empty, |worth| flag(worth.tied)));
            row.push(Field::Text(candidate.set.join("; ")));
            row
        };
        marked_csv(self.partial, header.split(' '), self.candidates.iter().map(row))
    }
}
