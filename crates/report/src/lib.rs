//! Events and results as text, JSON, CSV and HTML.
//!
//! Whatever users wrote stays text in all of them: control characters are escaped for the terminal,
//! formulas are defused for spreadsheets, and markup is escaped for pages.

mod advice;
mod board;
mod breakdown;
mod fit;
pub mod html;
pub mod log;
mod ranking;
mod sheet;
mod table;
mod text;
mod verdict;
pub mod words;

pub use board::Board;
pub use text::{graphviz, junit, menu, mermaid, sim_details, standings};

/// What the place that text goes to can show.
#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    /// Whether it shows colours.
    pub color: bool,
    /// Its width in columns, if it is a terminal.
    pub width: Option<usize>,
}

impl Look {
    /// `text` in a style, if there is colour. It must be printable already.
    fn paint(self, style: anstyle::Style, text: &str) -> String {
        if self.color && !text.is_empty() { format!("{style}{text}{style:#}") } else { text.into() }
    }
}

/// A result that can be shown to a person or opened in a spreadsheet.
pub trait Report: serde::Serialize {
    /// For a terminal or a plain file.
    fn text(&self, look: Look) -> String;
    /// Its main table.
    fn csv(&self) -> String;
}

/// A value as one JSON document, with a line end.
pub fn json(value: &impl serde::Serialize) -> String {
    let text = serde_json::to_string_pretty(value).expect("results have only text keys");
    format!("{}\n", skirmish_rules::printable_json(&text))
}
