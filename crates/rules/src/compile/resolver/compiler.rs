//! The program that is being compiled, and the errors so far.

use skirmish_formula::number::grouped;

use crate::Span;
use crate::diagnostic::Problem;
use crate::program::Program;
use crate::spec::Spanned;

pub(in crate::compile) struct Resolver<'p> {
    pub(in crate::compile) program: &'p mut Program,
    pub(in crate::compile) problems: Vec<Problem>,
}

impl Resolver<'_> {
    pub(in crate::compile) fn error(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        // Far more than are shown; the rest would only take memory.
        if self.problems.len() < 10_000 {
            self.problems.push(Problem::error(span, message, help));
        }
    }

    /// Whether so many errors are known that looking for the nearest name is no longer worth its time.
    pub(in crate::compile) fn swamped(&self) -> bool {
        self.problems.len() > 200
    }

    /// A whole number that must be from 1 to `most`.
    pub(in crate::compile) fn bounded(
        &mut self,
        number: Option<&Spanned<u64>>,
        what: &str,
        most: u32,
    ) -> Option<u32> {
        let number = number?;
        if number.value == 0 {
            self.error(number.span, format!("`{what}` cannot be 0"), "give a whole number from 1");
        } else if number.value > most.into() {
            let most = grouped(most.into());
            self.error(
                number.span,
                format!("`{what}` is past the limit of {most}"),
                format!("give a whole number from 1 to {most}"),
            );
        } else {
            return Some(number.value as u32);
        }
        Some(1)
    }
}
