//! Events and results as text, JSON, CSV and HTML.
//!
//! Each of the `results` is worded once, as a `document`, which `text` and `html` lay out.
//!
//! Whatever users wrote stays text in all of them: control characters are escaped for the terminal,
//! formulas are defused for spreadsheets, and markup is escaped for pages.

mod board;
mod document;
pub mod html;
pub mod log;
mod look;
mod play;
mod report;
mod results;
mod sheet;
mod text;
pub mod words;

pub use board::Board;
pub use document::Document;
pub use look::Look;
pub use play::{Glossary, menu, standings};
pub use report::{Report, json};
pub use results::{graphviz, junit, mermaid, practice_notes, sim_details};
