//! The tokens of a text, found without regard to its grammar. They serve where a text may be broken: to get past a
//! mistake, and to tell what an editor's cursor is in.

use std::ops::Range;

use unicode_ident::is_xid_continue;

use super::literals::starts_raw_string;
use super::reader::Reader;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Open(char),
    Close,
    Comma,
    Colon,
    Text,
    /// A text that lacks its closing quote.
    UnclosedText,
    /// A name, a number or a stray character.
    Word,
}

/// The tokens from the offset `at` on, each with its bytes. Space and comments are passed over.
pub(crate) fn tokens(text: &str, at: usize) -> impl Iterator<Item = (Token, Range<usize>)> {
    let mut reader = Reader::new(text, at, 0);
    std::iter::from_fn(move || {
        reader.skip().ok()?;
        let start = reader.at;
        Some((reader.token()?, start..reader.at))
    })
}

/// Where the text that opens at `quote` most likely ends: before the brackets and commas at the end of its line.
pub(super) fn end_of_unclosed_text(text: &str, quote: usize) -> usize {
    let line = text[quote..].lines().next().unwrap_or("");
    let is_formula_bracket = |end: usize| line[..end].matches('(').count() > line[..end].matches(')').count();
    let mut end = line.trim_end_matches([',', ')', ']', '}', ' ', '\t']).len();
    while line[end..].starts_with(')') && is_formula_bracket(end) {
        end += 1;
    }
    quote + end
}

impl Reader<'_> {
    fn token(&mut self) -> Option<Token> {
        let (start, first) = (self.at, self.peek()?);
        if starts_raw_string(self.rest()) && self.raw_quoted().is_ok() {
            return Some(Token::Text);
        }
        self.at = start;
        if first == '"' {
            if self.quoted('"').is_ok() && !self.rest().starts_with(is_xid_continue) {
                return Some(Token::Text);
            }
            self.at = end_of_unclosed_text(self.text, start);
            return Some(Token::UnclosedText);
        }
        if self.eat_while(is_xid_continue).is_empty() {
            self.at += first.len_utf8();
        }
        Some(match first {
            '(' | '[' | '{' => Token::Open(first),
            ')' | ']' | '}' => Token::Close,
            ',' => Token::Comma,
            ':' => Token::Colon,
            _ => Token::Word,
        })
    }
}
