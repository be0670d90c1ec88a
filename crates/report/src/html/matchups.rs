//! The page of `matchups`.

use maud::html;
use skirmish_lab::{Estimate, Matchups};

use super::bars::{self, Bar};
use super::frame::{Document, figures, left_out, section, spread};
use super::heat::{Cell, HeatMap, Side};
use super::{Page, Provenance};
use crate::verdict;
use crate::words::{grouped, percent};

const MAX_CLASSES: usize = 30;

impl Page for Matchups {
    fn html(&self, provenance: &Provenance) -> String {
        let mut ranked: Vec<_> = self.classes.iter().collect();
        ranked.sort_by(|a, b| b.1.overall.value.total_cmp(&a.1.overall.value));
        let shown: Vec<_> = spread(ranked.len(), MAX_CLASSES).into_iter().map(|rank| ranked[rank]).collect();
        let names: Vec<&str> = shown.iter().map(|(class, _)| class.as_str()).collect();
        let cell = |rate: &Estimate| Cell {
            value: rate.value,
            text: percent(rate.value, 0),
            detail: rate.interval.map(|end| percent(end, 1)).join(" to "),
            marked: false,
        };
        let cells = shown
            .iter()
            .map(|(_, record)| names.iter().map(|other| record.against.get(*other).map(cell)).collect());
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
            (section("Class against class", "How often the row beats the column. Point at a cell for its 95% interval.", html! {
                (map.render(|rate| percent(rate, 0))) (note)
            }))
            (section("Against all others", "Whiskers are 95% intervals.", html! {
                (bars::rates("Share of duels won", &overall)) (note)
            }))
        };
        Document::new("Matchups", verdict::matchups(self), body).render(provenance)
    }
}
