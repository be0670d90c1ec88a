//! `skirmish completions`

use clap::{Args, Command};
use clap_complete::Shell;

use crate::cli::failure::Ended;

use crate::cli::output;
use crate::lab::{Lab, Verdict};

/// Print a script that completes commands and flags in a shell
#[derive(Args)]
#[command(
    after_help = "Examples:\n  source <(skirmish completions bash)\n  skirmish completions fish > ~/.config/fish/completions/skirmish.fish"
)]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(super) fn run(&self, lab: &Lab, mut cli: Command) -> Ended {
        // Into memory first, since the generator panics if its writer fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, lab.invocation.command([]), &mut script);
        output::print(&String::from_utf8_lossy(&script))?;
        Ok(Verdict::Done)
    }
}
