//! How a command ends: its verdict or its error, and the exit code for each.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::lab::Verdict;
use crate::{Diagnostic, LoadError, SetupError};

impl Verdict {
    /// This verdict, once its result has been printed. It stands even if the reader has gone.
    pub(super) fn after(self, printed: io::Result<()>) -> Ended {
        printed.map(|()| self).map_err(|error| Failure::Output(error, self))
    }
}

/// Why a command could not do its work.
#[derive(Debug)]
pub(super) enum Failure {
    Input(Vec<Diagnostic>),
    /// Standard output could not be written, with the verdict as far as it was known.
    Output(io::Error, Verdict),
}

pub(super) type Ended = Result<Verdict, Failure>;

impl Failure {
    pub(super) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Input(vec![Diagnostic::plain(message, help)])
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        Self::Input(error.diagnostics().to_vec())
    }
}

impl From<Box<Diagnostic>> for Failure {
    fn from(error: Box<Diagnostic>) -> Self {
        Self::Input(vec![*error])
    }
}

impl From<SetupError> for Failure {
    fn from(error: SetupError) -> Self {
        Self::new(error.to_string(), "")
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error, Verdict::Done)
    }
}

/// Writes errors or warnings to standard error, in colour on a terminal.
pub(super) fn report(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        // There is nowhere left to report a failure to print this.
        let _ = writeln!(anstream::stderr(), "{diagnostic:#}\n");
    }
}

/// Reports a failure, and gives the exit code.
pub(super) fn conclude(ended: Ended) -> ExitCode {
    ExitCode::from(match ended {
        Ok(Verdict::Done) => 0,
        Ok(Verdict::ExpectationFailed) => 1,
        Ok(Verdict::BadInput) => 2,
        Ok(Verdict::Interrupted) => super::interrupt::EXIT_CODE,
        // Whoever closed the pipe has all that they wanted.
        Err(Failure::Output(error, verdict)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return conclude(Ok(verdict));
        }
        Err(Failure::Output(error, _)) => {
            return conclude(Err(Failure::new(
                format!("cannot write the output: {error}"),
                "check that there is room for it",
            )));
        }
        Err(Failure::Input(diagnostics)) => {
            report(&diagnostics);
            2
        }
    })
}

impl From<skirmish_lab::LabError> for Failure {
    fn from(error: skirmish_lab::LabError) -> Self {
        Self::Input(error.diagnostics().to_vec())
    }
}
