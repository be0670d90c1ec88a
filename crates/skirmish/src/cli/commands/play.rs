//! `skirmish play`

use crate::Engine;
use crate::cli::failure::{Ended, Failure};

/// Play a line game on standard input
#[derive(clap::Args)]
pub(crate) struct Play {}

impl Play {
    pub(super) fn run(&self, _: &Engine) -> Ended {
        Err(Failure::new("there are no line games yet", ""))
    }
}
