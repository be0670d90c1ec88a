//! Text to tree. Says what went wrong in the words of the slip that usually causes it.
//!
//! This file finds the brackets and commas, and `literals` what stands between them. After a mistake, `recovery` finds
//! the place to go on from, so that one reading reports every mistake. The entry that had the mistake is left out.

mod literals;
mod reader;
mod recovery;
mod tokens;

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use unicode_ident::{is_xid_continue, is_xid_start};

use super::{Node, Pair, Value};
use crate::diagnostic::Problem;
use crate::source::Sources;
use crate::{Span, stack};
use literals::{QUOTE_IT, starts_number, starts_raw_string};
use reader::Reader;
use recovery::Resume;
pub(crate) use tokens::{Token, tokens};

/// Room for the deepest effects that the format allows, each a record in a list.
const MAX_DEPTH: usize = 160;

/// Reads the one value that stands at `span`, or gives the first mistake in it.
pub(crate) fn read(sources: &Sources, span: Span) -> Result<Node, Problem> {
    let (node, problems) = read_past_mistakes(sources, span);
    problems.into_iter().next().map_or(Ok(node), Err)
}

/// Reads as much as can be read of the value at `span`, and gives every mistake in it.
pub(crate) fn read_past_mistakes(sources: &Sources, span: Span) -> (Node, Vec<Problem>) {
    let text = &sources.get(span).text[..span.end as usize];
    let mut reader = Reader::new(text, span.start as usize, span.source);
    let node = stack::with_room(|| reader.root(span)).unwrap_or_else(|problem| {
        reader.note(problem);
        Node::new(span, Value::Record(None, Default::default()))
    });
    if let Err(problem) = reader.end(&node)
        && reader.problems.is_empty()
    {
        reader.note(problem);
    }
    (node, reader.problems)
}

/// The offset of the first character from `at` on that is neither space nor a comment, in a text that has been read.
pub(crate) fn after_comments(text: &str, at: usize) -> usize {
    let mut reader = Reader::new(text, at, 0);
    reader.skip().map_or(at, |()| reader.at)
}

impl Reader<'_> {
    fn root(&mut self, whole: Span) -> Result<Node, Problem> {
        self.headers()?;
        if self.peek().is_none() {
            let help = "`skirmish new DIR` writes a starting point";
            return Err(Problem::error(whole, "there is nothing here but space and comments", help));
        }
        self.value()
    }

    /// Refuses anything that follows the root value.
    fn end(&mut self, root: &Node) -> Result<(), Problem> {
        self.skip()?;
        match self.peek() {
            None => Ok(()),
            Some(':' | '=') => Err(Problem::error(
                root.span,
                "these fields have nothing around them",
                "a file is one record: `Scenario(field: value, …)` or `Ruleset(field: value, …)`",
            )),
            Some(_) => Err(self.stray("the end of the file", "look for a `)` too many above this place")),
        }
    }

    /// Passes over `#![enable(..)]`: all that those switch on is accepted anyway.
    fn headers(&mut self) -> Result<(), Problem> {
        self.skip()?;
        while self.peek() == Some('#') {
            let start = self.at;
            self.at += 1;
            if self.skip().is_err() || !self.eat('!') {
                self.at = start;
                break;
            }
            self.skip()?;
            while !self.eat(']') {
                match self.peek() {
                    None => return Err(self.stray("`]`", "a header looks like `#![enable(implicit_some)]`")),
                    Some('"') => self.quoted('"')?,
                    Some(_) if starts_raw_string(self.rest()) => self.raw_quoted()?,
                    Some(c) => self.at += c.len_utf8(),
                }
                self.skip()?;
            }
            self.skip()?;
        }
        Ok(())
    }

    fn value(&mut self) -> Result<Node, Problem> {
        self.skip()?;
        let start = self.at;
        let rest = self.rest();
        let value = match self.peek() {
            Some('[') => Value::List(self.sequence(']', Self::value)?),
            Some('{') => Value::Map(self.map()?.into()),
            Some('(') => self.parenthesised(None)?,
            Some('"') => self.string()?,
            Some('r') if starts_raw_string(rest) => self.raw_string()?,
            Some('\'') => self.character()?,
            Some('b') if rest.starts_with("b\"") || starts_raw_string(&rest[1..]) => self.bytes()?,
            Some(_) if starts_number(rest) => self.number_or_range()?,
            Some(c) if is_xid_start(c) || c == '_' => match self.named()? {
                // `Some` makes a difference only around `None`.
                Value::Tuple(Some(name), mut inner)
                    if &*name == "Some" && inner.len() == 1 && !inner[0].is_none() =>
                {
                    return Ok(inner.remove(0));
                }
                other => other,
            },
            _ => {
                return Err(
                    self.stray("a value", "a value is a number, \"text\", a [list], a {map} or (fields)")
                );
            }
        };
        Ok(Node::new(self.span(start, self.at), value))
    }

    fn named(&mut self) -> Result<Value, Problem> {
        let start = self.at;
        let word = self.word();
        let end = self.at;
        self.skip()?;
        if self.peek() == Some('(') && word == "Some" && self.depth > 0 && self.some_at != Some(self.depth) {
            let outer = self.some_at.replace(self.depth);
            self.depth -= 1;
            let some = self.parenthesised(Some(word.into()));
            (self.some_at, self.depth) = (outer, self.depth + 1);
            return some;
        }
        if self.peek() == Some('(') {
            return self.parenthesised(Some(word.into()));
        }
        if self.peek() == Some('{') {
            let help = format!("fields go in parentheses: `{word}(field: value)`");
            return Err(self.stray("`(`", &help));
        }
        self.at = end;
        // This is how `ron` writes a variant named `None`, which is a value like any other.
        if &self.text[start..end] == "r#None" {
            return Ok(Value::Record(Some(word.into()), Default::default()));
        }
        Ok(self.text[start..end].parse().map_or_else(|_| Value::Word(word.into()), Value::Bool))
    }

    fn parenthesised(&mut self, name: Option<Box<str>>) -> Result<Value, Problem> {
        let open = self.at;
        self.at += 1;
        self.skip()?;
        let empty = self.peek() == Some(')');
        let word = self.word();
        self.skip()?;
        let has_fields = empty || (!word.is_empty() && matches!(self.peek(), Some(':' | '=')));
        self.at = open;
        if !has_fields {
            return Ok(Value::Tuple(name, self.sequence(')', Self::value)?));
        }
        let fields = self.pairs(')', |reader| {
            let start = reader.at;
            match reader.word() {
                "" => Err(reader.stray(
                    "the name of a field",
                    "fields are written `name: value`, without quotes around the name",
                )),
                word => Ok(Node::new(reader.span(start, reader.at), Value::Word(word.into()))),
            }
        })?;
        Ok(Value::Record(name, fields.into()))
    }

    fn map(&mut self) -> Result<Vec<Pair>, Problem> {
        self.pairs('}', Self::value)
    }

    fn pairs(
        &mut self,
        close: char,
        key: impl Fn(&mut Self) -> Result<Node, Problem>,
    ) -> Result<Vec<Pair>, Problem> {
        let mut pairs = self.sequence(close, |reader| {
            let key = key(reader)?;
            reader.skip()?;
            if !reader.eat(':') {
                reader.check_last_text(key.span.end as usize)?;
                return Err(reader.stray("`:`", "write `key: value`; a key with spaces goes in quotes"));
            }
            let value = reader.value()?;
            if matches!((&value.value, reader.rest().as_bytes()), (Value::Number(_), [b',', b'0'..=b'9', ..]))
                && key.text().is_some()
                && !reader.key_follows()
            {
                let help = "write a point for decimals and nothing between thousands: `1.5`, `1000`";
                reader.at += 2;
                return Err(Problem::error(
                    reader.span(value.span.start as usize, reader.at),
                    "a comma inside a number",
                    help,
                ));
            }
            Ok((key, value))
        })?;
        let mut seen = FxHashSet::default();
        let is_new = Vec::from_iter(
            pairs
                .iter()
                .map(|(key, _)| seen.insert(key.text().map_or_else(|| key.to_string().into(), Cow::from))),
        );
        let mut is_new = is_new.into_iter();
        pairs.retain(|(key, _)| {
            let is_kept = is_new.next() == Some(true);
            if !is_kept {
                let name = key.text().map_or_else(|| key.to_string(), Into::into);
                self.note(Problem::error(
                    key.span,
                    format!("`{name}` is given twice"),
                    "remove one, or rename it",
                ));
            }
            is_kept
        });
        Ok(pairs)
    }

    /// Whether the comma here is followed by another key.
    fn key_follows(&self) -> bool {
        let mut ahead = tokens(self.text, self.at + 1).map(|(token, _)| token);
        ahead.find(|token| *token != Token::Word) == Some(Token::Colon)
    }

    fn sequence<T>(
        &mut self,
        close: char,
        item: impl Fn(&mut Self) -> Result<T, Problem>,
    ) -> Result<Vec<T>, Problem> {
        let open = self.span(self.at, self.at + 1);
        if self.depth == MAX_DEPTH {
            let help = "effects may nest 64 deep; move inner ones into an ability and `Perform` it";
            return Err(Problem::error(open, "brackets are nested past the limit of 160 levels", help));
        }
        (self.at, self.depth, self.open_brackets) = (self.at + 1, self.depth + 1, self.open_brackets + 1);
        let mut items = Vec::new();
        loop {
            let skipped = self.skip();
            let start = self.at;
            let resume = match skipped {
                Err(problem) => self.recover(problem, start),
                Ok(()) if self.eat(close) => Resume::AfterBrackets,
                Ok(()) if self.is_at_close() => self.recover_at_close(self.unclosed(open, close)),
                Ok(()) => match item(self).map(|it| items.push(it)).and_then(|()| self.comma(close)) {
                    Ok(()) => Resume::InBrackets,
                    Err(problem) => self.recover(problem, start),
                },
            };
            if resume == Resume::AfterBrackets {
                (self.depth, self.open_brackets) = (self.depth - 1, self.open_brackets - 1);
                items.shrink_to_fit();
                return Ok(items);
            }
        }
    }

    fn is_at_close(&self) -> bool {
        matches!(self.peek(), None | Some(')' | ']' | '}'))
    }

    /// Passes over the comma after an entry. The last entry needs none.
    fn comma(&mut self, close: char) -> Result<(), Problem> {
        let end = self.at;
        self.skip()?;
        if self.eat(',') || self.is_at_close() || self.resumed_at == Some(end) {
            return Ok(());
        }
        self.check_last_text(end)?;
        Err(self.missing_comma(end, close))
    }

    fn unclosed(&self, open: Span, close: char) -> Problem {
        if self.peek().is_none() {
            return Problem::error(open, "this bracket is never closed", format!("add its `{close}`"));
        }
        let line = self.text[..open.start as usize].matches('\n').count() + 1;
        self.stray(&format!("`{close}`"), &format!("the bracket opened on line {line} must be closed first"))
    }

    fn missing_comma(&self, end: usize, close: char) -> Problem {
        let wanted = format!("`,` or `{close}`");
        let same_line = !self.text[end..self.at].contains('\n');
        let after_word = self.text[..end].ends_with(is_xid_continue);
        let field_follows = self.rest().trim_start_matches(is_xid_continue).starts_with(':');
        match self.peek() {
            Some(':') => self.stray(
                &wanted,
                "fields are written `(field: value)`, without quotes, and maps `{\"name\": value}`",
            ),
            Some('%') => self.stray(&wanted, "write 30% as `0.3`"),
            Some('+' | '-' | '*' | '/' | '<' | '>' | '.') => self.stray(&wanted, QUOTE_IT),
            Some(c) if same_line && after_word && !field_follows && is_xid_continue(c) => {
                self.stray(&wanted, QUOTE_IT)
            }
            Some(c) if end == self.at && is_xid_continue(c) => {
                self.stray(&wanted, "a quote inside a text is written `\\\"`; in a formula, `'` serves too")
            }
            Some(c) if is_xid_continue(c) || "\"([{".contains(c) => {
                Problem::error(self.span(end, end), "a comma is missing here", "separate values with `,`")
            }
            _ => self.stray(&wanted, "separate values with `,`"),
        }
    }
}

/// Reads any RON into a tree, and prints the tree. Tests hold the result to what `ron` makes of the text.
pub fn reprinted(text: &str) -> Result<String, crate::LoadError> {
    let mut sources = Sources::default();
    let whole = sources.add("", crate::source::Origin::Text, text);
    read(&sources, whole).map(|tree| tree.to_string()).map_err(|problem| sources.error(vec![problem]))
}
