//! The page of `matchups`.

use maud::{Markup, html};
use skirmish_lab::{ClassRecord, Margin, Matchups};

use super::bars::{self, Bar};
use super::frame::{figures, left_out, name, section, spread};
use super::heat::{Cell, HeatMap, Side};
use super::page::{Document, Page, Provenance};
use crate::verdict;
use crate::words::{fixed, grouped, percent};

const MAX_CLASSES: usize = 30;
const MAX_ROUTS: usize = 30;
/// From here on a win rate rounds to 100%, and no longer tells pairs apart.
const ROUT: f64 = 0.995;

impl Page for Matchups {
    fn html(&self, provenance: &Provenance) -> String {
        let mut ranked: Vec<_> = self.classes.iter().collect();
        let health =
            |record: &ClassRecord| record.margins.values().map(|margin| margin.health_left).sum::<f64>();
        ranked.sort_by(|(_, a), (_, b)| {
            b.overall.value.total_cmp(&a.overall.value).then(health(b).total_cmp(&health(a)))
        });
        let shown: Vec<_> = spread(ranked.len(), MAX_CLASSES).into_iter().map(|rank| ranked[rank]).collect();
        let names: Vec<&str> = shown.iter().map(|(class, _)| class.as_str()).collect();
        let cells = shown.iter().map(|(_, record)| names.iter().map(|other| cell(record, other)).collect());
        let map = HeatMap {
            cells: cells.collect(),
            rows: Side("the class", names.clone()),
            columns: Side("its opponent", names.clone()),
            middle: 0.5,
            range: [0.0, 1.0],
        };
        let overall: Vec<_> = shown
            .iter()
            .map(|(class, record)| Bar::rate(class, record.overall.value, Some(record.overall.interval)))
            .collect();
        let note = left_out(ranked.len(), MAX_CLASSES, "classes, evenly by rank; --format csv has them all");
        let body = html! {
            (figures(&[
                ("Duels a pair, from each side", grouped(self.battles)),
                ("Level", self.level.to_string()),
                ("Won by the first listed", percent(self.first_win_rate, 1)),
                ("Won by neither", percent(self.no_winner_rate, 1)),
            ]))
            (section("Class against class", "How often the row beats the column, with the 95% interval. Where it all but always does, also how much of its health it keeps.", html! {
                (map.render(|rate| percent(rate, 0))) (note)
            }))
            (section("Against all others", "Whiskers are 95% intervals.", html! {
                (bars::rates("Share of duels won", &overall)) (note)
            }))
            (routs(self))
        };
        Document::new("Matchups", verdict::matchups(self), body).render(provenance)
    }
}

fn kept(margin: &Margin, decimals: u8) -> String {
    format!("keeps {}", percent(margin.health_left, decimals))
}

fn cell(record: &ClassRecord, other: &str) -> Option<Cell> {
    let (rate, margin) = (record.against.get(other)?, record.margins.get(other)?);
    let interval = Bar::rate(other, rate.value, Some(rate.interval)).detail;
    let health = (rate.value >= ROUT).then(|| kept(margin, 0));
    let details = [interval].into_iter().chain(health).collect();
    Some(Cell { value: rate.value, text: percent(rate.value, 0), details, marked: false })
}

/// The pairs in which one class all but always wins, the most one-sided first.
fn routs(matchups: &Matchups) -> Markup {
    let pairs = matchups.classes.iter().flat_map(|(class, record)| {
        let won = record.margins.iter().filter(|(other, _)| record.against[*other].value >= ROUT);
        won.map(move |(other, margin)| (class, other, margin))
    });
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_by(|(.., a), (.., b)| {
        b.health_left.total_cmp(&a.health_left).then(a.rounds.total_cmp(&b.rounds))
    });
    let bars = spread(pairs.len(), MAX_ROUTS).into_iter().map(|rank| {
        let (class, other, margin) = pairs[rank];
        let (caption, detail) =
            (format!("over {}", name(other)), format!("in {} rounds", fixed(margin.rounds, 1)));
        Bar { caption, detail, text: kept(margin, 1), ..Bar::rate(class, margin.health_left, None) }
    });
    html! {
        @if !pairs.is_empty() {
            (section("One-sided pairs", "One class wins 99.5% of these duels or more. The health that it keeps, on average, shows how easily.", html! {
                (bars::rates("Health that it keeps", &bars.collect::<Vec<_>>()))
                (left_out(pairs.len(), MAX_ROUTS, "pairs, evenly by rank; --format json has them all"))
            }))
        }
    }
}
