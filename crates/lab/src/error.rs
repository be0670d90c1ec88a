//! Why a question could not be answered.

use skirmish_engine::{SaveError, SetupError};
use skirmish_rules::{Diagnostic, LoadError, Setting};

/// One or more errors, each with its cause and remedy.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n"))]
pub struct LabError(pub(crate) Vec<Diagnostic>);

impl LabError {
    /// The errors. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    pub(crate) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self(vec![Diagnostic::plain(message, help)])
    }

    /// The file called `name` has a later format `version` than the `newest` that can be read.
    pub(crate) fn too_new(name: &str, version: u32, newest: u32) -> Self {
        let message =
            format!("`{name}` has format version {version}, and this program reads up to version {newest}");
        Self::new(message, "install a newer skirmish")
    }

    /// The error for battles that have come out differently on a second run, which only a program's own systems can cause.
    pub(crate) fn not_deterministic(message: impl Into<String>) -> Self {
        let help = "a system may use only its registered components, its own battle's characters and the dice of its `Context`";
        Self::new(message, help)
    }

    /// These errors, each with `circumstance` added to its cause.
    #[doc(hidden)]
    pub fn during(mut self, circumstance: &str) -> Self {
        self.0.iter_mut().for_each(|error| error.message = format!("{} ({circumstance})", error.message));
        self
    }

    /// These errors, said to have come up with some settings.
    pub(crate) fn with(self, settings: &[Setting]) -> Self {
        let settings = Vec::from_iter(settings.iter().map(Setting::as_ref));
        if settings.is_empty() { self } else { self.during(&format!("with {}", settings.join(" and "))) }
    }

    /// These errors, said to have come up in one battle.
    pub(crate) fn in_battle(self, seed: u64, number: u64) -> Self {
        self.during(&format!("in battle {number} of seed {seed}"))
    }
}

impl From<Box<Diagnostic>> for LabError {
    fn from(error: Box<Diagnostic>) -> Self {
        Self(vec![*error])
    }
}

impl From<LoadError> for LabError {
    fn from(error: LoadError) -> Self {
        Self(error.diagnostics().to_vec())
    }
}

impl From<SetupError> for LabError {
    fn from(error: SetupError) -> Self {
        Self::new(error.to_string(), "")
    }
}

impl From<SaveError> for LabError {
    fn from(error: SaveError) -> Self {
        Self::new(error.to_string(), "")
    }
}
