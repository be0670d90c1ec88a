//! Error recovery: where the reader goes on after a mistake.
//!
//! A mistake should be reported once. So the reader skips the rest of the broken entry, and says nothing of a second
//! mistake at the very place where it resumed. Whether a bracket is missing, mistyped or stray cannot be seen where the
//! reader stumbles; the number of closing brackets in the rest of the text tells.

use std::cmp::Ordering;

use super::reader::Reader;
use super::tokens::{Token, end_of_unclosed_text, tokens};
use crate::diagnostic::Problem;

/// Each recovery may scan the rest of the text, so after this many the reader gives up.
const MAX_RECOVERIES: usize = 60;

/// Where reading goes on, as seen from the innermost brackets.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Resume {
    InBrackets,
    AfterBrackets,
}

impl Reader<'_> {
    pub(super) fn note(&mut self, problem: Problem) {
        if self.problems.len() < MAX_RECOVERIES {
            self.problems.push(problem);
        }
    }

    /// Notes a mistake in the entry that starts at `entry`, and moves to the next entry.
    pub(super) fn recover(&mut self, problem: Problem, entry: usize) -> Resume {
        let lacks_only_comma = problem.span.start == problem.span.end && self.peek().is_some();
        if !self.begin_recovery(problem) {
            return Resume::AfterBrackets;
        }
        // An entry of the wrong kind may belong to the brackets further out.
        let is_foreign = match self.peek() {
            Some(':') => true,
            Some('"' | '(') => self.at == entry,
            _ => false,
        };
        if let Some(quote) = self.unclosed_text.take() {
            self.at = end_of_unclosed_text(self.text, quote);
        } else if lacks_only_comma {
            return Resume::InBrackets;
        } else if is_foreign && self.closing_brackets().is_lt() {
            (self.at, self.resumed_at) = (entry, Some(entry));
            return Resume::AfterBrackets;
        }
        self.skip_entry();
        Resume::InBrackets
    }

    /// Notes that the innermost brackets end with the wrong bracket, or with the text.
    pub(super) fn recover_at_close(&mut self, problem: Problem) -> Resume {
        if !self.begin_recovery(problem) {
            return Resume::AfterBrackets;
        }
        let closing_brackets = self.closing_brackets();
        // With too few, this one is left for the brackets further out.
        self.at += usize::from(closing_brackets.is_ge() && self.peek().is_some());
        self.resumed_at = Some(self.at);
        if closing_brackets.is_gt() {
            self.eat(',');
            return Resume::InBrackets;
        }
        Resume::AfterBrackets
    }

    /// Notes a mistake unless it follows from the last one, and says whether there is more to read.
    fn begin_recovery(&mut self, problem: Problem) -> bool {
        let is_at_end = self.peek().is_none() && self.unclosed_text.is_none();
        if self.resumed_at != Some(self.at) {
            self.note(problem);
        }
        self.recoveries += 1;
        if is_at_end || self.recoveries >= MAX_RECOVERIES {
            (self.at, self.resumed_at) = (self.text.len(), Some(self.text.len()));
            return false;
        }
        true
    }

    /// How the closing brackets in the rest of the text compare with the brackets that are open.
    fn closing_brackets(&self) -> Ordering {
        let net = tokens(self.text, self.at).fold(0_isize, |net, (token, _)| match token {
            Token::Open(_) => net - 1,
            Token::Close => net + 1,
            _ => net,
        });
        net.cmp(&self.open_brackets.cast_signed())
    }

    /// Moves past the next comma of the innermost brackets, or up to their closing bracket.
    fn skip_entry(&mut self) {
        let mut nesting = 0_usize;
        let end = tokens(self.text, self.at).find_map(|(token, bytes)| {
            match token {
                Token::Comma if nesting == 0 => return Some(bytes.end),
                Token::Close if nesting == 0 => return Some(bytes.start),
                Token::Open(_) => nesting += 1,
                Token::Close => nesting -= 1,
                _ => {}
            }
            None
        });
        self.at = end.unwrap_or(self.text.len());
        self.resumed_at = Some(self.at);
    }
}
