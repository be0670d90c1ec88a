//! Self-contained pages.
//!
//! All markup goes through `maud` and all charts through `plotters`, both of which escape text. Every
//! list on a page has a limit, and a page says what its limits left out.

mod advice;
mod bars;
mod battles;
mod bench;
mod chart;
mod comparison;
mod falls;
mod fit;
mod frame;
mod heat;
mod map;
mod matchups;
mod outcomes;
mod page;
mod ranking;
mod replay;
mod run;
mod sweep;

pub use battles::battles_to_watch;
pub use outcomes::OddsWithSample;
pub use page::{Page, Provenance, Replays, Sides};
pub use replay::Replay;
