//! `train`, and what other results say of a trained player's practice.

use skirmish_lab::{Estimate, Practice, Training, Watched};

use super::curve::{chart, heading};
use super::phrases::{self, digits};
use crate::document::{Block, Color, Document, Mark, Place, Table};
use crate::html::provenance::Provenance;
use crate::report::Report;
use crate::sheet::{csv, row};
use crate::words::{count, grouped, when};

impl Report for Training {
    fn document(&self, _: &Provenance) -> Document {
        let (practice, watched) = (&self.practice, watched(&self.practice));
        let headline = format!("{}{}.", verdict(practice), phrases::partial(self.partial));
        let mut document = Document::new("Training", headline);
        let points = Vec::from_iter(self.curve.iter().map(|it| (it.battles as f64, it.result)));
        let mut curve = chart("Battles of practice", &points, &watched, None, None);
        let level = [f64::NEG_INFINITY, f64::INFINITY].map(|x| (x, practice.tactics.value));
        let by_tactics = format!("By its tactics: {}", digits(&watched).show(practice.tactics.value));
        curve.draw(Mark::Level, Color::BAD, level).key(by_tactics);
        let table = Table::of(&self.curve)
            .number("Battles of practice", |it| grouped(it.battles))
            .estimate(&heading(&watched), |it| (digits(&watched), it.result));
        let lead = "Each test is on the same battles, which it has not practised on. A curve that still rises calls for more practice.";
        let charts = (!points.is_empty()).then_some(Block::Chart(curve));
        document.section(Place::Body, "Learning curve", lead).extend(charts).add(table);
        document.notes([format!(
            "Seed {}. The headline is from a check on {}, apart from those of practice and of the tests.",
            self.seed,
            count(practice.check_battles, "battle")
        )]);
        document
    }

    fn csv(&self) -> String {
        let rows = self.curve.iter().map(|point| row![point.battles as f64, point.result]);
        csv(self.partial, ["battles", "result", "low", "high"], rows)
    }
}

fn watched(practice: &Practice) -> Watched {
    practice.goal.clone().map_or(Watched::Team(practice.team.clone()), Watched::Metric)
}

/// `After 9,000 battles of practice, A wins 81% (80% to 82%), and 50% (49% to 51%) by its tactics`
fn verdict(practice: &Practice) -> String {
    let Practice { team, battles, trained, tactics, .. } = practice;
    if practice.check_battles == 0 {
        return format!("{team} has had no practice, so its tactics play");
    }
    let [trained, tactics] =
        [trained, tactics].map(|it: &Estimate| digits(&watched(practice)).phrase(*it, ""));
    let result = match &practice.goal {
        Some(goal) => format!("{team} has a mean {goal} of {trained}"),
        None => format!("{team} wins {trained}"),
    };
    format!(
        "After {} of practice{}, {result}, and {tactics} by its tactics{}",
        count(*battles, "battle"),
        when(practice.variants > 1, format!(" across {} variants", grouped(practice.variants as u64))),
        when(practice.tactics_play, ". That is not clearly better, so its tactics play"),
    )
}

/// A sentence or two on how each trained player's practice has turned out.
pub fn practice_notes<'a>(all: impl IntoIterator<Item = &'a Practice>) -> impl Iterator<Item = String> {
    all.into_iter().filter(|it| !(it.for_search && it.tactics_play)).map(|practice| match practice {
        Practice { team, for_search: true, battles, .. } => {
            format!("{team} searches on top of a trained player, which has had {} of practice.", count(*battles, "battle"))
        }
        Practice { team, saved: true, battles, tactics_play, .. } => format!(
            "{team} has a saved player, with {} of practice{}.",
            count(*battles, "battle"),
            when(*tactics_play, ". It was not clearly better than the tactics then, so the tactics play"),
        ),
        Practice { practices: practices @ 2.., tactics_play: false, .. } => format!(
            "{}. The battles are shared among {practices} independent practices, and the intervals allow for their luck.",
            verdict(practice)
        ),
        _ => verdict(practice) + ".",
    })
}
