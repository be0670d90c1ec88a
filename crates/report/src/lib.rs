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
mod look;
mod ranking;
mod report;
mod sheet;
mod table;
mod text;
mod verdict;
pub mod words;

pub use board::Board;
pub use look::Look;
pub use report::{Report, json};
pub use text::{graphviz, junit, menu, mermaid, sim_details, standings};
