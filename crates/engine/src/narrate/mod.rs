//! The event and the line of the log for each thing that can happen, so that a rule tells of one in a
//! single call. Each returns its event's id. Without a log they do nothing, and return 0.

mod actions;
mod changes;
mod course;
mod entry;
mod map;
mod reactions;

pub(crate) use actions::*;
pub(crate) use changes::*;
pub(crate) use course::*;
pub(crate) use entry::vitals;
pub(crate) use map::*;
pub(crate) use reactions::*;
