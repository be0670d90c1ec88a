//! Self-contained pages.
//!
//! All markup goes through `maud`, which escapes text. Every list on a page has a limit, and a page says
//! what its limits left out.

pub(crate) mod battles;
mod chart;
pub(crate) mod falls;
pub(crate) mod frame;
mod heat;
mod map;
mod page;
pub(crate) mod provenance;
mod replay;
mod table;

pub use battles::battles_to_watch;
pub use page::Page;
pub use provenance::{Provenance, Replays, Sides};
pub use replay::Replay;

pub use crate::results::OddsWithSample;
