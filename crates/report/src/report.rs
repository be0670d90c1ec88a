//! The forms that every result has: text, CSV and JSON.

use crate::look::Look;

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
