//! The steps that several phases share, as methods of [`Scene`](crate::scene::Scene): one noun a file.

mod actions;
mod belongings;
mod effect;
mod log;
mod pools;
mod stats;
mod statuses;
mod triggers;
mod turn_order;

pub(crate) use actions::Obstacle;
pub(crate) use effect::Effect;
pub(crate) use log::Entry;
