//! Errors and warnings, with their place, cause and remedy.

use std::borrow::Cow;
use std::fmt;
use std::path::PathBuf;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;

use crate::Span;

/// Whether a [`Diagnostic`] stops the file from being used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// The file does not load.
    Error,
    /// The file loads all the same.
    Warning,
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The file's path as given, or a description of another kind of source.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column, in characters from 1.
    pub column: usize,
    /// The offending text, up to the end of its first line.
    pub text: String,
    #[serde(skip)]
    pub(crate) before: String,
    #[serde(skip)]
    pub(crate) after: String,
}

impl Location {
    /// The location's line, or in a very long one, the part around it.
    #[doc(hidden)]
    pub fn excerpt(&self) -> String {
        [&*self.before, &self.text, &self.after].concat()
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// One error or warning. It prints like a compiler's; with `{:#}`, in colour.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// The cause.
    pub message: String,
    /// The remedy.
    pub help: String,
    /// The place, unless it concerns no place in a text.
    #[serde(flatten)]
    pub location: Option<Location>,
}

impl Diagnostic {
    #[doc(hidden)]
    pub fn plain(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), help: help.into(), location: None }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(printable(&self.message)));
        if let Some(at) = &self.location {
            let [before, text, after] = [&at.before, &at.text, &at.after]
                .map(|part| printable(&part.replace('\t', "    ")).into_owned());
            let mark = AnnotationKind::Primary.span(before.len()..before.len() + text.len());
            group = group
                .element(Origin::path(printable(&at.file)).line(at.line).char_column(at.column))
                .element(
                    Snippet::source(format!("{before}{text}{after} ")).line_start(at.line).annotation(mark),
                );
        }
        if !self.help.is_empty() {
            group = group.element(Level::HELP.message(printable(&self.help)));
        }
        let renderer = if f.alternate() { Renderer::styled() } else { Renderer::plain() };
        let text = renderer.render(&[group]);
        // The excerpt may start mid-line, so the place is given apart; the renderer then heads the
        // excerpt with one more line, for a second file that there is not.
        let kept = text.lines().enumerate().filter(|(index, _)| self.location.is_none() || *index != 3);
        f.write_str(&kept.map(|(_, line)| line.trim_end()).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Diagnostic {}

/// Why a scenario or ruleset could not be loaded: every error that was found.
#[derive(Clone, PartialEq, Eq)]
pub struct LoadError {
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) files: Vec<PathBuf>,
}

impl LoadError {
    /// The errors, in the order of their places. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The files that were read before loading stopped.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    pub(crate) fn plain(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { diagnostics: vec![Diagnostic::plain(message, help)], files: Vec::new() }
    }

    pub(crate) fn unreadable(name: &str, error: &std::io::Error) -> Self {
        Self::plain(
            format!("cannot read `{name}`: {error}"),
            "check that the path names a file that you may read",
        )
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n\n" })?;
            diagnostic.fmt(f)?;
        }
        Ok(())
    }
}

/// As [`Display`](fmt::Display), since this is what `?` in `main` and `unwrap` show.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for LoadError {}

/// A diagnostic whose place is not yet turned into a line and a column.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub(crate) severity: Severity,
    pub(crate) span: Span,
    pub(crate) message: String,
    pub(crate) help: String,
}

impl Problem {
    pub(crate) fn error(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { severity: Severity::Error, span, message: clipped(message.into()), help: clipped(help.into()) }
    }

    pub(crate) fn warning(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message, help) }
    }
}

/// Leaves out the middle of a text that quotes an enormous name.
fn clipped(text: String) -> String {
    const KEPT: usize = 500;
    if text.len() <= 2 * KEPT {
        return text;
    }
    let (head, tail) = (text.floor_char_boundary(KEPT), text.ceil_char_boundary(text.len() - KEPT));
    format!("{}…{}", &text[..head], &text[tail..])
}

/// Whether a terminal would obey this character, rather than show it.
fn is_obeyed(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with the characters that a terminal would obey written as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    escaped(text, is_obeyed, |c| c.escape_default().to_string())
}

/// A JSON text with the characters that a terminal would obey written as escapes. Its writer has escaped only those below the space.
pub fn printable_json(json: &str) -> Cow<'_, str> {
    escaped(json, |c| c > '~' && is_obeyed(c), |c| format!("\\u{:04x}", u32::from(c)))
}

fn escaped(text: &str, wanted: impl Fn(char) -> bool, escape: fn(char) -> String) -> Cow<'_, str> {
    if !text.contains(&wanted) {
        return text.into();
    }
    let mut shown = String::new();
    text.chars().for_each(|c| if wanted(c) { shown += &escape(c) } else { shown.push(c) });
    shown.into()
}
