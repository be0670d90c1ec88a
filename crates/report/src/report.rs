//! The forms that every result has: a document, CSV and JSON.

use crate::document::Document;
use crate::html::provenance::Provenance;
use crate::look::Look;

/// A result that can be shown to a person or opened in a spreadsheet.
pub trait Report: serde::Serialize {
    /// All that is said of the result. The `provenance` adds what only a page shows, such as replays.
    fn document(&self, provenance: &Provenance) -> Document;
    /// The result's main table.
    fn csv(&self) -> String;
    /// The result's document, for a terminal or a plain file.
    fn text(&self, look: Look) -> String {
        self.document(&Provenance::default()).text(look)
    }
}

/// A value as one JSON document, with a line end.
pub fn json(value: &impl serde::Serialize) -> String {
    let text = serde_json::to_string_pretty(value).expect("results have only text keys");
    format!("{}\n", skirmish_rules::printable_json(&text))
}
