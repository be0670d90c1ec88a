//! The page of `tune --expect`.

use maud::html;
use skirmish_lab::{Fit, Goal};

use super::bars::{self, Bar};
use super::chart::Color;
use super::frame::{command, left_out, section, sentence, table};
use super::page::{Document, Page, Provenance};
use crate::fit::{self, DIAL_HEADINGS};
use crate::verdict;
use crate::words::set_arguments;

const MAX_TARGETS: usize = 50;
const MISSED: Color = Color::Series(1);

impl Page for Fit {
    fn html(&self, provenance: &Provenance) -> String {
        let mut shown: Vec<&Goal> = self.targets.iter().collect();
        if shown.len() > MAX_TARGETS {
            shown.sort_by_key(|goal| goal.judgement.passed);
            shown.truncate(MAX_TARGETS);
        }
        let (rates, means): (Vec<&Goal>, _) = shown.into_iter().partition(|goal| goal.judgement.is_rate);
        let rates: Vec<Bar> = rates.iter().flat_map(|goal| now_and_before(self, goal)).collect();
        let notes = fit::notes(self);
        let body = html! {
            (section(if self.reached { "The values" } else { "The nearest values" }, "", html! {
                (table(&DIAL_HEADINGS, self.dials.iter().map(|dial| fit::dial_cells(dial).into())))
                dl.commands { dt { "To try them" } dd { (command(&set_arguments(&self.set))) } }
            }))
            (section("The targets", "The green box is what is expected, and the thin bar what it was. Orange is a miss.", html! {
                @if !rates.is_empty() { (bars::rates("Rate", &rates)) }
                @for goal in &means { (bars::amounts("Mean", &now_and_before(self, goal))) }
                (left_out(self.targets.len(), MAX_TARGETS, "targets, those that hold"))
            }))
            (section("Notes", "", html! {
                @for note in notes.iter().take(MAX_TARGETS) { p { (sentence(note)) } }
                (left_out(notes.len(), MAX_TARGETS, "notes"))
            }))
        };
        Document::new("Tuning", fit::headline(self), body).render(provenance)
    }
}

fn now_and_before(fit: &Fit, goal: &Goal) -> [Bar; 2] {
    let (judgement, now) = (&goal.judgement, goal.now());
    let (digits, interval) =
        (verdict::judgement_digits(judgement), Some(now.interval).filter(|[low, high]| low != high));
    let now = Bar {
        caption: format!("{} ({})", fit::expected(goal), verdict::standing(judgement)),
        interval,
        detail: interval.map(|interval| digits.span(interval)).unwrap_or_default(),
        allowed: Some([judgement.min.unwrap_or(f64::NEG_INFINITY), judgement.max.unwrap_or(f64::INFINITY)]),
        color: if judgement.passed { Color::default() } else { MISSED },
        ..Bar::new(&fit::label(fit, goal), now.value, digits.show(now.value))
    };
    let before = Bar::new("was", goal.before.value, digits.show(goal.before.value));
    [now, Bar { part: true, color: Color::Muted, ..before }]
}
