//! `compare`

use maud::html;
use skirmish_lab::{Change, Comparison, Difference, Estimate, Quantity};
use skirmish_rules::Edit;

use super::phrases::{self, NOTHING_KNOWN, WHISKERS};
use super::training::practice_notes;
use crate::document::{Bar, Block, Color, Document, Place, Scale, Table, left_out};
use crate::html::frame::{sentence, wrapping};
use crate::html::provenance::{Provenance, Sides};
use crate::report::Report;
use crate::sheet::{csv, row};
use crate::words::{Digits, count, when};

const MAX_DIFFERENCES: usize = 60;
const MAX_EDITS: usize = 12;

impl Report for Comparison {
    fn document(&self, provenance: &Provenance) -> Document {
        let mut document = Document::new("Comparison", headline(self));
        if let Some(Sides { files: [first, second], edits }) = &provenance.sides {
            let [a, b] = [first, second].map(|file| when(first != second, format!(", {file}")));
            let lead = format!("From the first{a}{} to the second{b}.", when(first != second, ","));
            let section = document.section(Place::Header, "The change", &lead);
            section.extend(edits.is_empty().then(|| Block::Note("No value differs.".into())));
            section.extend(edits.iter().take(MAX_EDITS).map(edit));
            section.extend(left_out(edits.len(), MAX_EDITS, "values that differ"));
        }
        let seen = || {
            let rows = self
                .differences
                .iter()
                .filter(|it| it.quantity != Quantity::Rate || it.first + it.second > 0.0);
            Table::of(rows)
                .name("", label)
                .heaviest(MAX_DIFFERENCES, "differences, the least clear", |it| is_clear(it).into())
        };
        let lead = format!("The second less the first. {WHISKERS} A grey bar is no clear difference.");
        document
            .section(Place::Page, "How they differ", &lead)
            .add(seen().estimate("Difference", difference).bars(bar));
        let table = seen()
            .number("First", |it| side(it, it.first))
            .number("Second", |it| side(it, it.second))
            .estimate("Difference", difference)
            .name("", |it| if it.differing == 0 && !self.exact { "none seen" } else { change(it) });
        document.section(Place::Body, "Side by side", "").add(table);
        let Self { seed, second_seed, .. } = self;
        let seeds = match self.unused_seed {
            _ if seed != second_seed => {
                format!("the first with seed {seed} and the second with seed {second_seed}")
            }
            Some(unused) => format!("paired, with seed {seed} in place of the second one's own {unused}"),
            None => format!("paired, with seed {seed}"),
        };
        document
            .notes([format!(
                "{} of each, {seeds}. Rates differ in percentage points.",
                count(self.battles, "battle")
            )])
            .extend(practice_notes(&self.practice).map(Block::Note));
        document
    }

    fn csv(&self) -> String {
        let row = |it| row![label(it), it.first, it.second, difference(it).1, change(it)];
        let header = ["name", "first", "second", "difference", "low", "high", "change"];
        csv(self.partial, header, self.differences.iter().map(row))
    }
}

fn headline(comparison: &Comparison) -> String {
    let (all, battles) = (&comparison.differences, count(comparison.battles, "battle"));
    let clear = || all.iter().filter(|it| is_clear(it));
    let verdict = if comparison.battles == 0 {
        return NOTHING_KNOWN.into();
    } else if let Some(clearest) = clear().find(|it| it.quantity == Quantity::WinRate) {
        let (direction, (digits, by)) =
            (if clearest.change == Change::Higher { "more" } else { "less" }, difference(clearest));
        let range = if comparison.exact { "exactly".into() } else { digits.interval(by) };
        format!(
            "{} wins {direction} often in the second: {} points ({range})",
            clearest.name,
            digits.value(by)
        )
    } else if all.iter().all(|it| it.change == Change::Identical) {
        "There is no difference: every battle comes out the same".into()
    } else if all.iter().all(|it| it.differing == 0) {
        let most = Digits::of_difference(true).telling([0.0, all[0].interval[1]]).show(all[0].interval[1]);
        format!("No difference was seen in {battles}; a rate may still differ by up to {most} points")
    } else if clear().next().is_none() {
        format!("{battles} show no clear difference")
    } else {
        format!(
            "No win rate clearly differs; these do: {}",
            Vec::from_iter(clear().map(|it| &*it.name)).join(", ")
        )
    };
    format!("{verdict}{}.", phrases::partial(comparison.partial))
}

fn edit(Edit { path, values, inherited_from, .. }: &Edit) -> Block {
    let [from, to] = [0, 1].map(|side| {
        html! {
            @if let Some(it) = &values[side] { code { (sentence(it)) } } @else { em { "not set" } }
            @if let Some(list) = &inherited_from[side] { " " em { "from " (sentence(list)) } }
        }
    });
    Block::Picture(html! { p.edit { strong { (wrapping(&sentence(path))) } " " span { (from) " → " (to) } } })
}

fn label(row: &Difference) -> String {
    row.name.clone() + &when(row.quantity == Quantity::WinRate, " wins")
}

fn is_rate(row: &Difference) -> bool {
    matches!(row.quantity, Quantity::WinRate | Quantity::Rate)
}

fn is_clear(row: &Difference) -> bool {
    matches!(row.change, Change::Higher | Change::Lower)
}

fn change(row: &Difference) -> &'static str {
    match row.change {
        Change::Identical => "identical",
        Change::Higher => "higher",
        Change::Lower => "lower",
        _ => "unclear",
    }
}

/// The value of one side, with the digits that tell it from the other.
fn side(row: &Difference, value: f64) -> String {
    if is_rate(row) { Digits::of(true).finer(1) } else { Digits::of(false).telling([row.first, row.second]) }
        .show(value)
}

fn difference(row: &Difference) -> (Digits, Estimate) {
    (Digits::of_difference(is_rate(row)).signed(), Estimate { value: row.difference, interval: row.interval })
}

/// The rates share an axis, while each mean has its own.
fn bar(row: &Difference) -> Bar {
    let (axis, unit) = if is_rate(row) {
        ("Percentage points".into(), 100.0)
    } else {
        (format!("Difference in {}", row.name), 1.0)
    };
    let color =
        if is_clear(row) { Color::Series((row.change == Change::Lower).into()) } else { Color::Muted };
    Bar::of(&axis, Scale::Difference, difference(row).1.scaled(unit)).colored(color)
}
