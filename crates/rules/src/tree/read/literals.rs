//! Words, texts and numbers. This finds where each ends, and `ron` says what it stands for.

use std::ops::Range;

use unicode_ident::is_xid_continue;
use unicode_normalization::UnicodeNormalization;

use super::reader::{CURLY_QUOTES, Reader, STRAIGHTEN};
use crate::diagnostic::Problem;
use crate::source::{escape_length, unescaped};
use crate::tree::node::{Node, Number, Value, is_raw_word_part};

pub(super) const QUOTE_IT: &str =
    "names and formulas go in double quotes, as in \"Iron Sword\" or \"2d6 + 1\"";

impl<'a> Reader<'a> {
    pub(super) fn word(&mut self) -> &'a str {
        let raw = self.rest().starts_with("r#");
        self.at += if raw { 2 } else { 0 };
        self.eat_while(if raw { is_raw_word_part } else { is_xid_continue })
    }

    /// Refuses a text that ends at `end` with the quote that was meant to open the next one.
    pub(super) fn check_last_text(&mut self, end: usize) -> Result<(), Problem> {
        let Range { start, end: closed } = self.last_text;
        if closed != end || end != self.at || !self.rest().starts_with(is_xid_continue) {
            return Ok(());
        }
        let text = &self.text[start..end];
        if text.contains(['\n', ':'])
            || (text.ends_with(", \"") && !text.contains('('))
            || text.contains(CURLY_QUOTES)
        {
            return Err(self.never_closed(start));
        }
        Ok(())
    }

    /// The error for the text that opens at `start`.
    fn never_closed(&mut self, start: usize) -> Problem {
        self.unclosed_text = Some(start);
        let line = self.text[start..self.at].lines().next().unwrap_or("");
        match line.char_indices().find(|(_, c)| matches!(c, '”' | '“' | '»')) {
            Some((index, c)) => Problem::error(
                self.span(start + index, start + index + c.len_utf8()),
                format!("`{c}` does not close a text"),
                STRAIGHTEN,
            ),
            None => Problem::error(
                self.span(start, start + 1),
                "this text is never closed",
                "end it with `\"`; a quote inside a text is written `\\\"`",
            ),
        }
    }

    /// Has `ron` read the literal that ends here.
    fn literal<T: serde::de::DeserializeOwned>(&self, start: usize, help: &str) -> Result<T, Problem> {
        ron::from_str(&self.text[start..self.at]).map_err(|error| {
            Problem::error(self.span(start, self.at), format!("cannot read this text: {}", error.code), help)
        })
    }

    pub(super) fn quoted(&mut self, quote: char) -> Result<(), Problem> {
        let start = self.at;
        self.at += 1;
        loop {
            self.eat_while(|c| c != quote && c != '\\');
            if self.eat(quote) {
                return Ok(());
            }
            if !self.eat('\\') {
                return Err(self.never_closed(start));
            }
            self.at += self.peek().map_or(0, char::len_utf8);
        }
    }

    pub(super) fn string(&mut self) -> Result<Value, Problem> {
        let start = self.at;
        self.quoted('"')?;
        self.last_text = start..self.at;
        let mut rest = &self.text[start + 1..self.at - 1];
        if !rest.contains('\\') {
            return Ok(Value::Text(rest.into()));
        }
        // `ron` gets one escape at a time, so that a bad one can be marked.
        let mut text = String::new();
        while let Some(offset) = rest.find('\\') {
            text.push_str(&rest[..offset]);
            rest = &rest[offset..];
            let (at, length) = (self.at - 1 - rest.len(), escape_length(rest));
            let escape = &rest[..length];
            text += &unescaped(escape).ok_or_else(|| {
                let help = "write `\\\\` for a backslash, `/` in a path, and `\\u{e9}` for a character by its number";
                Problem::error(self.span(at, at + length), format!("unknown escape `{escape}`"), help)
            })?;
            rest = &rest[length..];
        }
        Ok(Value::Text((text + rest).nfc().collect::<String>().into()))
    }

    pub(super) fn raw_quoted(&mut self) -> Result<(), Problem> {
        let start = self.at;
        self.at += 1;
        let closing = format!("\"{}", self.eat_while(|c| c == '#'));
        let unclosed = Problem::error(
            self.span(start, self.at),
            "this text is never closed",
            format!("end it with {closing}"),
        );
        self.at += 1 + self.rest()[1..].find(&closing).ok_or(unclosed)? + closing.len();
        Ok(())
    }

    pub(super) fn raw_string(&mut self) -> Result<Value, Problem> {
        let start = self.at;
        self.raw_quoted()?;
        self.literal(start, "a raw text looks like r#\"text\"#").map(Value::Text)
    }

    /// `b"…"`, as the list of its bytes.
    pub(super) fn bytes(&mut self) -> Result<Value, Problem> {
        let start = self.at;
        self.at += 1;
        if self.peek() == Some('"') { self.quoted('"') } else { self.raw_quoted() }?;
        let bytes: ron::Value = self.literal(start, "bytes look like b\"\\x01\"")?;
        let bytes = if let ron::Value::Bytes(bytes) = bytes { bytes } else { Vec::new() };
        let byte =
            |byte: u8| Node::new(self.span(start, self.at), Value::Number(Number::Natural(byte.into())));
        Ok(Value::List(bytes.into_iter().map(byte).collect()))
    }

    fn single_quoted(&mut self) -> Result<(), Problem> {
        if !self.rest().starts_with("'''") {
            return self.quoted('\'');
        }
        self.at += 3;
        Ok(())
    }

    pub(super) fn character(&mut self) -> Result<Value, Problem> {
        let start = self.at;
        let value = self.single_quoted().and_then(|()| self.literal(start, ""));
        value
            .map(Value::Char)
            .map_err(|problem| Problem::error(problem.span, "text in single quotes", QUOTE_IT))
    }

    /// A range is the record that serde makes of one: `1..5` is `(start: 1, end: 5)`.
    pub(super) fn number_or_range(&mut self) -> Result<Value, Problem> {
        let mut fields = Vec::new();
        let field = |name: &str, number: Node| (Node::new(number.span, Value::Word(name.into())), number);
        if !self.rest().starts_with("..") {
            let number = self.number()?;
            if !self.rest().starts_with("..") {
                return Ok(number.value);
            }
            fields.push(field("start", number));
        }
        self.at += 2;
        if self.eat('=') || starts_number(self.rest()) {
            fields.push(field("end", self.number()?));
        }
        Ok(Value::Record(None, fields.into()))
    }

    fn number(&mut self) -> Result<Node, Problem> {
        let start = self.at;
        if self.rest().starts_with("b'") {
            self.at += 1;
            self.single_quoted()?;
        } else {
            while !self.rest().starts_with("..")
                && let Some(c) = self.peek().filter(|c| is_raw_word_part(*c))
            {
                self.at += c.len_utf8();
            }
        }
        let (written, span) = (&self.text[start..self.at], self.span(start, self.at));
        let value = match Number::read(written) {
            // A name may be spelt so too, and only the field's type can tell.
            Some(_) if matches!(written, "inf" | "NaN") => Value::Word(written.into()),
            Some(number) => Value::Number(number),
            None => return Err(Problem::error(span, format!("`{written}` is not a number"), QUOTE_IT)),
        };
        Ok(Node::new(span, value))
    }
}

pub(super) fn starts_raw_string(text: &str) -> bool {
    text.strip_prefix('r').is_some_and(|rest| rest.trim_start_matches('#').starts_with('"'))
}

pub(super) fn starts_number(text: &str) -> bool {
    let is_named = |name| {
        let rest = text.strip_prefix(name);
        let rest = rest.map(|rest| rest.strip_prefix("f32").or(rest.strip_prefix("f64")).unwrap_or(rest));
        rest.is_some_and(|rest| !rest.starts_with(is_xid_continue))
    };
    text.starts_with(|c| matches!(c, '0'..='9' | '-' | '+' | '.'))
        || text.starts_with("b'")
        || is_named("inf")
        || is_named("NaN")
}
