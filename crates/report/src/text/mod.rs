//! Each kind of result as text and as CSV.

mod advice;
pub(crate) mod bench;
mod catalogue;
mod comparison;
mod expectations;
mod fit;
mod matchups;
mod odds;
mod play;
mod ranking;
mod schedule;
mod sim;
mod sweep;

use crate::words::first_few;

pub use expectations::junit;
pub use play::{menu, standings};
pub use schedule::{graphviz, mermaid};
pub use sim::sim_details;

/// Parts of a text, with a blank line between those that are not empty.
fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}
