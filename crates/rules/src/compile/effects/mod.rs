//! Compiles lists of effects, and what holds such lists: triggers, choices, tactics and the terms of an action.

pub(super) mod cards;
pub(super) mod choices;
pub(super) mod compiler;
pub(super) mod effect;
pub(super) mod grants;
pub(super) mod lists;
pub(super) mod param_changes;
pub(super) mod reach;
pub(super) mod selectors;
pub(super) mod tactics;
pub(super) mod terms;
pub(super) mod triggers;
