//! Compiles formulas and messages, and audits what they have mentioned.

pub(super) mod audit;
pub(super) mod card_formulas;
pub(super) mod compiler;
pub(super) mod formula;
pub(super) mod functions;
pub(super) mod inputs;
pub(super) mod lookup;
pub(super) mod map_formulas;
pub(super) mod messages;
pub(super) mod names;
pub(super) mod place;
pub(super) mod rolled;
pub(super) mod table_audit;
pub(super) mod tables;
