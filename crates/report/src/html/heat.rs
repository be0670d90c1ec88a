//! A heat map, as a table: each cell has its number as well as its colour.

use maud::{Markup, html};

use super::frame::name;
use crate::words::fixed;

pub(super) struct Cell {
    pub(super) value: f64,
    pub(super) text: String,
    /// Smaller lines under that. An interval of rates is shortened to fit, as `48.1–53.2%`.
    pub(super) details: Vec<String>,
    pub(super) marked: bool,
}

/// The title of the rows or the columns, and the name of each.
pub(super) struct Side<'a>(pub(super) &'a str, pub(super) Vec<&'a str>);

pub(super) struct HeatMap<'a> {
    pub(super) rows: Side<'a>,
    pub(super) columns: Side<'a>,
    /// Row by row. A cell that was not measured is `None`.
    pub(super) cells: Vec<Vec<Option<Cell>>>,
    /// The value that has no colour. Those above it are blue, and those below it orange.
    pub(super) middle: f64,
    /// The lowest and the highest value of the key.
    pub(super) range: [f64; 2],
}

impl HeatMap<'_> {
    pub(super) fn render(&self, amount: impl Fn(f64) -> String) -> Markup {
        let [low, high] = self.range;
        let reach = (high - self.middle).max(self.middle - low).max(f64::MIN_POSITIVE);
        let shade = |value: f64| {
            let (side, strength) =
                (if value < self.middle { "below" } else { "above" }, (value - self.middle).abs());
            format!("--color:var(--{side});--heat:{}", fixed((strength / reach).min(1.0), 2))
        };
        let mut key = vec![low, (low + self.middle) / 2.0, self.middle, (self.middle + high) / 2.0, high];
        key.dedup();
        html! {
            .axis-title.upright { "Rows: " (name(self.rows.0)) " · Columns: " (name(self.columns.0)) }
            .scrolls tabindex="0" {
                table.heat {
                    thead { tr { td {} @for column in &self.columns.1 { th scope="col" { (name(column)) } } } }
                    tbody {
                        @for (row, cells) in self.rows.1.iter().zip(&self.cells) {
                            tr {
                                th scope="row" { (name(row)) }
                                @for cell in cells {
                                    @if let Some(cell) = cell {
                                        td.shaded.marked[cell.marked] style=(shade(cell.value)) {
                                            (cell.text) @for detail in &cell.details { " " small { (detail.replace("% to ", "–")) } }
                                        }
                                    } @else {
                                        td { "–" }
                                    }
                                }
                            }
                        }
                    }
                }
            }
            .heat-key { @for value in key { span.shaded style=(shade(value)) { (amount(value)) } } }
        }
    }
}
