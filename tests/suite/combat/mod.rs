//! The rules of combat, each in the smallest situation that shows it.

mod abilities;
mod effects;
mod fights;
mod growth;
pub(crate) mod harness;
mod items;
mod log;
mod selectors;
mod shortcuts;
mod statuses;
mod tools;
mod triggers;
mod turns;
