//! The page of `compare`.

use maud::{Markup, html};
use skirmish_lab::{Change, Comparison, Difference, Quantity};
use skirmish_rules::Edit;

use super::bars::{self, Bar};
use super::chart::Color;
use super::frame::{left_out, name, section, sentence, table, wrapping};
use super::page::{Document, Page, Provenance, Sides};
use crate::verdict::{self, is_rate, signed};
use crate::words::{count, rounded};

/// Of rates, and of means.
const MAX_DIFFERENCES: usize = 30;
const MAX_EDITS: usize = 12;

impl Page for Comparison {
    fn html(&self, provenance: &Provenance) -> String {
        let (mut rates, mut means): (Vec<_>, Vec<_>) =
            self.differences.iter().partition(|difference| is_rate(difference));
        let notes = [(&rates, "rates"), (&means, "means")]
            .map(|(all, things)| left_out(all.len(), MAX_DIFFERENCES, things));
        for differences in [&mut rates, &mut means] {
            if differences.len() > MAX_DIFFERENCES {
                differences
                    .sort_by_key(|difference| !matches!(difference.change, Change::Higher | Change::Lower));
                differences.truncate(MAX_DIFFERENCES);
            }
        }
        let lead = format!(
            "The second less the first, over {} of each, {}. Whiskers are 95% intervals; a grey bar is no clear difference.",
            count(self.battles, "battle"),
            verdict::seeds(self)
        );
        let body = html! {
            (section("How the endings differ", &lead, html! { (around_zero("Percentage points", &rates)) (notes[0]) }))
            (section("How the means differ", "Each has its own scale.", html! {
                @for mean in &means { (around_zero("Difference", &[mean])) }
                (notes[1])
            }))
            (section("Side by side", "", table(
                &["Quantity", "First", "Second", "Difference", "95% interval", "The second is"],
                rates.iter().chain(&means).map(|difference| row(difference)),
            )))
        };
        let subject = html! { @if let Some(sides) = &provenance.sides { (change(sides)) } };
        Document { subject, ..Document::new("Comparison", verdict::comparison(self), body) }
            .render(provenance)
    }
}

fn change(Sides { files: [first, second], edits }: &Sides) -> Markup {
    let lead = match first == second {
        true => "From the first to the second.".into(),
        false => format!("From the first, {}, to the second, {}.", name(first), name(second)),
    };
    let value = |value: &Option<String>| match value {
        Some(value) => html! { code { (sentence(value)) } },
        None => html! { em { "not set" } },
    };
    let content = html! {
        @if edits.is_empty() { p { "No value differs." } }
        @for Edit { path, values, .. } in edits.iter().take(MAX_EDITS) {
            p.edit { strong { (wrapping(&sentence(path))) } " " span { (value(&values[0])) " → " (value(&values[1])) } }
        }
        (left_out(edits.len(), MAX_EDITS, "values that differ"))
    };
    section("The change", &lead, content)
}

fn label(difference: &Difference) -> String {
    match difference.quantity {
        Quantity::WinRate => format!("{} wins", name(&difference.name)),
        _ => name(&difference.name),
    }
}

fn interval(difference: &Difference) -> String {
    difference.interval.map(|end| signed(difference, end)).join(" to ")
}

/// Differences in one unit, on one axis.
fn around_zero(title: &str, differences: &[&Difference]) -> Markup {
    let bar = |difference: &&Difference| {
        let unit = if is_rate(difference) { 100.0 } else { 1.0 };
        let bar = Bar::new(
            &label(difference),
            difference.difference * unit,
            signed(difference, difference.difference),
        );
        let color = match difference.change {
            Change::Identical => return Bar { detail: "identical".into(), ..bar },
            Change::Higher => Color::Series(0),
            Change::Lower => Color::Series(1),
            _ => Color::Muted,
        };
        Bar {
            interval: Some(difference.interval.map(|end| end * unit)),
            detail: interval(difference),
            color,
            ..bar
        }
    };
    let bars: Vec<_> = differences.iter().map(bar).collect();
    let (reach, tick) =
        (bars::reach(&bars), |at: f64| format!("{}{}", if at > 0.0 { "+" } else { "" }, rounded(at)));
    bars::on_axis(title, [-reach, reach], tick, &bars)
}

fn row(difference: &Difference) -> Vec<String> {
    let [first, second] = verdict::sides(difference);
    let change = match difference.change {
        Change::Identical => "identical",
        Change::Higher => "higher",
        Change::Lower => "lower",
        _ => "not clearly different",
    };
    vec![
        label(difference),
        first,
        second,
        signed(difference, difference.difference),
        interval(difference),
        change.into(),
    ]
}
