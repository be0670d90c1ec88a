//! The rules, as plain functions over a [`Combat`](crate::combat::Combat).
//!
//! A *step* does one phase's work for one battle, and returns the [`Next`](crate::state::Next) step that
//! the battle needs. Both schedules are made of these:
//!
//! | Phase | Step |
//! | --- | --- |
//! | `BeginTurn` | [`turn::begin`] |
//! | `Choose` | [`decide::choose`] |
//! | `Cast` | [`cast::cast`] |
//! | `Resolve` | [`resolve::resolve`] |
//! | `Mitigate`, `Apply`, `React` | [`hit::mitigate`], [`hit::land`], [`hit::react`] |
//! | `Defeat` | [`defeat::defeat`] |
//! | `Experience` | [`level::advance`] |
//! | `EndTurn` | [`turn::end`] |
//!
//! The other modules each hold all the rules about one thing. A rule never calls a step: what must follow
//! from it goes on the agenda. Only `interject`, which is outside the schedules, does.

mod answers;
mod arrivals;
mod belongings;
mod calculate;
mod card_loops;
mod cards;
pub(crate) mod cast;
mod choices;
pub(crate) mod consult;
mod costs;
pub(crate) mod decide;
pub(crate) mod defeat;
mod effects;
mod fight;
mod forks;
pub(crate) mod hit;
mod intercept;
pub(crate) mod interject;
pub(crate) mod level;
pub(crate) mod moves;
pub(crate) mod observation;
mod order;
mod placements;
mod placing;
mod plans;
mod pools;
pub(crate) mod reach;
mod reserves;
pub(crate) mod resolve;
mod script;
mod standing;
pub(crate) mod stats;
mod statuses;
pub(crate) mod summons;
mod tactics;
mod triggers;
pub(crate) mod turn;
pub(crate) mod walk;
mod ways;
