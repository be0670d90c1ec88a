//! A place in a text, and passing over space and comments.

use std::ops::Range;

use crate::Span;
use crate::diagnostic::Problem;

pub(super) const CURLY_QUOTES: [char; 7] = ['“', '”', '„', '‘', '’', '«', '»'];
pub(super) const STRAIGHTEN: &str =
    "use straight quotes, \"like these\"; a word processor may have curled them";

pub(super) struct Reader<'a> {
    pub(super) text: &'a str,
    pub(super) at: usize,
    pub(super) source: u32,
    pub(super) depth: usize,
    /// The depth of the `Some(..)` being read, whose bracket is not counted.
    pub(super) some_at: Option<usize>,
    /// The latest quoted text, which is to blame if it lacks its own closing quote.
    pub(super) last_text: Range<usize>,
    /// All the brackets that are open, those of `Some(..)` included.
    pub(super) open_brackets: usize,
    /// The mistakes so far, in the order in which they were found.
    pub(super) problems: Vec<Problem>,
    /// How often the reader has recovered, whether or not it noted a mistake.
    pub(super) recoveries: usize,
    /// Where reading last went on after a mistake. A second mistake at that place follows from the first.
    pub(super) resumed_at: Option<usize>,
    /// The opening quote of a text that has just turned out to lack its closing quote.
    pub(super) unclosed_text: Option<usize>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(text: &'a str, at: usize, source: u32) -> Self {
        Self {
            text,
            at,
            source,
            depth: 0,
            some_at: None,
            last_text: 0..0,
            open_brackets: 0,
            problems: Vec::new(),
            recoveries: 0,
            resumed_at: None,
            unclosed_text: None,
        }
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub(super) fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub(super) fn eat(&mut self, c: char) -> bool {
        let found = self.peek() == Some(c);
        self.at += usize::from(found);
        found
    }

    pub(super) fn eat_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    pub(super) fn span(&self, start: usize, end: usize) -> Span {
        Span { source: self.source, start: start as u32, end: end as u32 }
    }

    pub(super) fn stray(&self, wanted: &str, help: &str) -> Problem {
        let (found, width) =
            self.peek().map_or(("the end of the file".into(), 0), |c| (format!("`{c}`"), c.len_utf8()));
        let help = match self.peek() {
            Some(c) if CURLY_QUOTES.contains(&c) => STRAIGHTEN,
            Some('#') => "comments start with `//`",
            Some('=') => "a field is written `name: value`",
            Some(';') => "separate values with commas",
            Some('，' | '：' | '（' | '）' | '、') => {
                "this is full-width punctuation; type the plain kind"
            }
            Some('\u{1b}') => "this is a terminal's colour code; save the text without colours",
            Some('\0') => "this looks like UTF-16 without a byte-order mark; save the file as UTF-8",
            _ => help,
        };
        Problem::error(self.span(self.at, self.at + width), format!("expected {wanted}, found {found}"), help)
    }

    /// Passes over space and comments.
    pub(super) fn skip(&mut self) -> Result<(), Problem> {
        loop {
            self.eat_while(|c| {
                c.is_whitespace() || matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
            });
            if self.rest().starts_with("//") {
                self.at += self.rest().find('\n').unwrap_or(self.rest().len());
            } else if self.rest().starts_with("/*") {
                self.block_comment()?;
            } else {
                return Ok(());
            }
        }
    }

    fn block_comment(&mut self) -> Result<(), Problem> {
        let (start, mut open) = (self.at, 0_usize);
        loop {
            match self.text.as_bytes()[self.at..] {
                [b'/', b'*', ..] => (open, self.at) = (open + 1, self.at + 2),
                [b'*', b'/', ..] => (open, self.at) = (open - 1, self.at + 2),
                [_, ..] => self.at += 1,
                [] => {
                    return Err(Problem::error(
                        self.span(start, start + 2),
                        "this comment is never closed",
                        "end it with `*/`",
                    ));
                }
            }
            if open == 0 {
                return Ok(());
            }
        }
    }
}
