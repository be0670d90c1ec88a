//! Two schedules over the same [steps](crate::rules).
//!
//! *Phased* has a system for each phase, and one pass moves every battle of a `World` on by one step of
//! each. A program's own systems go between them. *Fused* has one system, which borrows one battle's
//! components once and steps it until it ends or needs a decision.

mod around_systems;
mod build;
mod fused;
mod fused_passes;
mod phased;

pub use build::{Plan, ScheduleKind, SkirmishSchedule, build_schedule};
pub(crate) use fused::run_on_tape;
pub(crate) use fused_passes::{FusedSystems, Stop};
