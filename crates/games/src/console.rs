//! A game's three streams, and what becomes of a bad line.

use std::io::{BufRead, Write};

use skirmish_engine::Event;
use skirmish_rules::{Diagnostic, Severity};

use crate::PlayError;
use crate::error::Mistake;
use crate::fields::harmless;
use crate::lines::Lines;

/// Which streams are a terminal.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terminal {
    /// If the input is, a game gives a hint and goes on after a bad line.
    pub input: bool,
    /// If the output is, the screen is really cleared.
    pub output: bool,
}

/// Where a game reads and writes.
pub struct Console<'a> {
    lines: Lines<'a>,
    output: &'a mut dyn Write,
    notes: &'a mut dyn Write,
    pub(crate) terminal: Terminal,
}

impl<'a> Console<'a> {
    /// `output` gets exactly the game's lines, and is flushed after each answer. `notes` gets hints,
    /// warnings, and the errors after which the game goes on.
    pub fn new(
        input: &'a mut dyn BufRead,
        output: &'a mut dyn Write,
        notes: &'a mut dyn Write,
        terminal: Terminal,
    ) -> Self {
        Self { lines: Lines::new(input), output, notes, terminal }
    }

    /// What `read` makes of the next line that it accepts, or `None` at the end of the input.
    pub(crate) fn ask<T>(
        &mut self,
        mut read: impl FnMut(&str) -> Result<T, Mistake>,
    ) -> Result<Option<T>, PlayError> {
        loop {
            match self.lines.next().and_then(|line| line.as_deref().map(&mut read).transpose()) {
                Ok(answer) => return Ok(answer),
                Err(mistake) => self.complain(mistake)?,
            }
        }
    }

    /// Reads a line that must come. `what` names the line for the error.
    pub(crate) fn require<T>(
        &mut self,
        what: &str,
        read: impl FnMut(&str) -> Result<T, Mistake>,
    ) -> Result<T, PlayError> {
        let answer = self.ask(read)?;
        answer.ok_or_else(|| {
            let message = format!("the input ends here, without {what}");
            self.stop(Mistake::new(message, "add it on the next line"))
        })
    }

    /// The number of the line last read.
    pub(crate) fn line(&self) -> u64 {
        self.lines.number
    }

    /// At a terminal, reports a mistake. Anywhere else it ends the game.
    pub(crate) fn complain(&mut self, mistake: Mistake) -> Result<(), PlayError> {
        if mistake.fatal || !self.terminal.input {
            return Err(self.stop(mistake));
        }
        let diagnostic = self.numbered(mistake);
        self.note(&diagnostic.to_string());
        Ok(())
    }

    pub(crate) fn stop(&self, mistake: Mistake) -> PlayError {
        PlayError::Input(self.numbered(mistake))
    }

    pub(crate) fn warn(&mut self, mistake: Mistake) {
        let mut diagnostic = self.numbered(mistake);
        diagnostic.severity = Severity::Warning;
        self.note(&diagnostic.to_string());
    }

    fn numbered(&self, Mistake { mut diagnostic, line, .. }: Mistake) -> Box<Diagnostic> {
        diagnostic.message = format!("line {}: {}", line.unwrap_or(self.line().max(1)), diagnostic.message);
        diagnostic
    }

    /// Tells someone at a terminal what to type.
    pub(crate) fn hint(&mut self, hint: &str) {
        if self.terminal.input {
            hint.lines().for_each(|line| self.note(&harmless(line)));
        }
    }

    fn note(&mut self, text: &str) {
        // There is nowhere left to report a failure to print this.
        let _ = writeln!(self.notes, "{text}");
    }

    /// Prints the lines that the ruleset has for these events.
    pub(crate) fn show(&mut self, events: &[Event]) -> Result<(), PlayError> {
        let texts = events.iter().map(|event| &event.text).filter(|text| !text.is_empty());
        for line in texts.flat_map(|text| text.split('\n')) {
            writeln!(self.output, "{}", harmless(line))?;
        }
        Ok(self.output.flush()?)
    }

    pub(crate) fn say(&mut self, line: &str) -> Result<(), PlayError> {
        writeln!(self.output, "{}", harmless(line))?;
        Ok(self.output.flush()?)
    }

    pub(crate) fn clear(&mut self) -> Result<(), PlayError> {
        // The scrollback goes last, since some terminals clear the screen by scrolling it into there.
        let clear = if self.terminal.output { "\x1b[H\x1b[2J\x1b[3J" } else { "\x0c" };
        Ok(self.output.write_all(clear.as_bytes())?)
    }
}
