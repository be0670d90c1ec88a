//! The questions that a [`Lab`] answers, as plain values. Each is a command, and its fields are that command's flags.
//!
//! A request first loads and checks all that it needs, which gives a [`Job`], and only then does any work. So the
//! command line can refuse an output that would replace an input while nothing has been lost. Every default is here.

mod advise;
mod bench;
mod check;
mod compare;
#[cfg(feature = "cli")]
mod flags;
mod limits;
mod list;
mod matchups;
mod measure;
mod odds;
mod parts;
mod rank;
mod run;
mod sim;
mod sweep;
mod test;
mod train;
mod tune;

use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Answer, Lab, LabError};
use crate::{Diagnostic, Scenario};
pub use advise::AdviseRequest;
pub use bench::{BenchRequest, ScheduleRequest};
pub use check::{CheckRequest, Findings};
pub use compare::CompareRequest;
pub use list::ListRequest;
pub use matchups::MatchupsRequest;
pub use measure::Measure;
pub use odds::OddsRequest;
pub use parts::{Input, Players};
pub use rank::RankRequest;
#[cfg(feature = "cli")]
pub(crate) use run::Rerun;
pub use run::RunRequest;
pub use sim::{MergeRequest, ShardRequest, SimRequest};
pub use sweep::SweepRequest;
pub use test::TestRequest;
pub use train::TrainRequest;
pub use tune::{TuneRequest, Tuned};

/// A question for [`Lab::ask`]. Only this crate's types are requests.
pub trait Request: Serialize + DeserializeOwned {
    /// What answers it.
    type Result: Serialize;

    /// `Job` cannot be named outside this crate, which seals the trait.
    #[doc(hidden)]
    fn prepare<'a>(&'a self, lab: &'a Lab) -> Result<Job<'a, Self::Result>, LabError>;
}

/// A request whose files have been read and checked.
pub struct Job<'a, T> {
    /// The files that the request reads.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line writes files"))]
    pub(crate) inputs: Vec<PathBuf>,
    work: Box<dyn FnOnce() -> Result<Answer<T>, LabError> + 'a>,
}

impl<'a, T> Job<'a, T> {
    fn new(inputs: Vec<PathBuf>, work: impl FnOnce() -> Result<Answer<T>, LabError> + 'a) -> Self {
        Self { inputs, work: Box::new(work) }
    }

    pub(crate) fn run(self) -> Result<Answer<T>, LabError> {
        (self.work)()
    }
}

/// The files of some scenarios, and some others.
fn inputs(scenarios: &[Scenario], others: &[PathBuf]) -> Vec<PathBuf> {
    scenarios.iter().flat_map(Scenario::files).chain(others.iter().cloned()).collect()
}

pub(crate) fn refusal(message: impl Into<String>, help: impl Into<String>) -> LabError {
    Box::new(Diagnostic::plain(message, help)).into()
}

/// Refuses a request unless something holds of it.
fn require(holds: bool, message: &str, help: &str) -> Result<(), LabError> {
    if holds { Ok(()) } else { Err(refusal(message, help)) }
}
