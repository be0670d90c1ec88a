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

pub use expectations::junit;
pub use play::{menu, standings};
pub use schedule::{graphviz, mermaid};
pub use sim::sim_details;
