//! Evaluates formulas and selectors against a battle. It draws dice, and changes nothing else.

mod cards;
mod explain;
mod formula;
mod lookup;
mod map;
mod mode;
mod select;
mod stats;
mod text;

pub(crate) use formula::{Eval, class_of};
pub(crate) use mode::{Access, Mode};
pub(crate) use select::Picked;
pub(crate) use text::Words;
