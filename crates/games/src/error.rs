//! What can go wrong with a line, and with a game.

use std::io;

use skirmish_rules::Diagnostic;

/// Why a game has ended early.
#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    /// The input or the rules are at fault.
    #[error(transparent)]
    Input(Box<Diagnostic>),
    /// The output could not be written.
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl PlayError {
    pub(crate) fn plain(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Input(Box::new(Diagnostic::plain(message, help)))
    }
}

/// What is wrong with a line.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub(crate) diagnostic: Box<Diagnostic>,
    /// Whether the game cannot go on, even at a terminal.
    pub(crate) fatal: bool,
    /// The mistake's line, if that is not the one last read.
    pub(crate) line: Option<u64>,
}

impl Mistake {
    pub(crate) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { diagnostic: Box::new(Diagnostic::plain(message, help)), fatal: false, line: None }
    }

    pub(crate) fn fatal(self) -> Self {
        Self { fatal: true, ..self }
    }

    pub(crate) fn on_line(self, line: u64) -> Self {
        Self { line: self.line.or(Some(line)), ..self }
    }
}

/// Some of the user's text in backticks, cut short if it would swamp a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}
