//! The rules of combat, each in the smallest situation that shows it.

mod abilities;
mod actions;
mod card_events;
mod cards;
mod choices;
mod effects;
mod fights;
mod growth;
pub(crate) mod harness;
mod items;
mod log;
mod reactions;
mod reserves;
mod runs;
mod selectors;
mod shortcuts;
mod statuses;
mod texts;
mod tools;
mod triggers;
mod turns;
