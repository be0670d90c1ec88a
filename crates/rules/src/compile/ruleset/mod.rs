//! Compiles the records of a ruleset: its stats, classes, abilities, items and statuses.

pub(super) mod classes;
pub(super) mod compiler;
pub(super) mod features;
pub(super) mod profiles;
pub(super) mod stats;
