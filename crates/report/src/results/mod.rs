//! The wording of each kind of result, as a document, and its CSV.

mod advice;
mod bench;
mod breakdown;
mod catalogue;
mod comparison;
mod curve;
mod expectations;
mod histogram;
mod matchups;
mod metagame;
mod odds;
mod phrases;
mod ranking;
mod runs;
mod schedule;
mod sim;
mod sweep;
mod training;
mod tuning;

pub use expectations::junit;
pub use odds::OddsWithSample;
pub use schedule::{graphviz, mermaid};
pub use sim::sim_details;
pub use training::practice_notes;
