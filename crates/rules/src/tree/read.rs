//! Text to tree. Says what went wrong in the words of the slip that usually causes it.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashSet;
use unicode_ident::{is_xid_continue, is_xid_start};
use unicode_normalization::UnicodeNormalization;

use super::{Node, Number, Pair, Value, is_raw_word_part};
use crate::Span;
use crate::diagnostic::Problem;
use crate::source::{Sources, escape_length, unescaped};

/// Room for the deepest effects that the format allows, each a record in a list.
const MAX_DEPTH: usize = 160;
const CURLY_QUOTES: [char; 7] = ['“', '”', '„', '‘', '’', '«', '»'];
const STRAIGHTEN: &str = "use straight quotes, \"like these\"; a word processor may have curled them";
const QUOTE_IT: &str = "names and formulas go in double quotes, as in \"Iron Sword\" or \"2d6 + 1\"";

/// Reads the one value that stands at `span`.
pub(crate) fn read(sources: &Sources, span: Span) -> Result<Node, Problem> {
    let text = &sources.get(span).text[..span.end as usize];
    let mut reader = Reader {
        text,
        at: span.start as usize,
        source: span.source,
        depth: 0,
        some_at: None,
        last_text: 0..0,
    };
    reader.headers()?;
    if reader.peek().is_none() {
        return Err(Problem::error(
            span,
            "there is nothing here but space and comments",
            "`skirmish new DIR` writes a starting point",
        ));
    }
    let node = reader.value()?;
    reader.skip()?;
    match reader.peek() {
        None => Ok(node),
        Some(':' | '=') => Err(Problem::error(
            node.span,
            "these fields have nothing around them",
            "a file is one record: `Scenario(field: value, …)` or `Ruleset(field: value, …)`",
        )),
        Some(_) => Err(reader.stray("the end of the file", "look for a `)` too many above this place")),
    }
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    source: u32,
    depth: usize,
    /// The depth of the `Some(..)` being read, whose bracket is not counted.
    some_at: Option<usize>,
    /// The latest quoted text, which is to blame if it lacks its own closing quote.
    last_text: Range<usize>,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn eat(&mut self, c: char) -> bool {
        let found = self.peek() == Some(c);
        self.at += usize::from(found);
        found
    }

    fn eat_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span { source: self.source, start: start as u32, end: end as u32 }
    }

    fn stray(&self, wanted: &str, help: &str) -> Problem {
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
    fn skip(&mut self) -> Result<(), Problem> {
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
            Some('{') => Value::Map(self.map()?),
            Some('(') => self.parenthesised(None)?,
            Some('"') => self.string()?,
            Some('r') if starts_raw_string(rest) => self.raw_string()?,
            Some('\'') => self.character()?,
            Some('b') if rest.starts_with("b\"") || starts_raw_string(&rest[1..]) => self.bytes()?,
            Some(_) if starts_number(rest) => self.number_or_range()?,
            Some(c) if is_xid_start(c) || c == '_' => match self.named()? {
                Value::Tuple(Some(name), mut inner) if &*name == "Some" && inner.len() == 1 => {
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

    fn word(&mut self) -> &'a str {
        let raw = self.rest().starts_with("r#");
        self.at += if raw { 2 } else { 0 };
        self.eat_while(if raw { is_raw_word_part } else { is_xid_continue })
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
        Ok(Value::Record(name, fields))
    }

    fn map(&mut self) -> Result<Vec<Pair>, Problem> {
        self.pairs('}', Self::value)
    }

    fn pairs(
        &mut self,
        close: char,
        key: impl Fn(&mut Self) -> Result<Node, Problem>,
    ) -> Result<Vec<Pair>, Problem> {
        let pairs = self.sequence(close, |reader| {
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
                return Err(Problem::error(
                    reader.span(value.span.start as usize, reader.at + 2),
                    "a comma inside a number",
                    help,
                ));
            }
            Ok((key, value))
        })?;
        let mut seen = FxHashSet::default();
        match pairs
            .iter()
            .map(|pair| &pair.0)
            .find(|key| !seen.insert(key.text().map_or_else(|| key.to_string().into(), Cow::from)))
        {
            Some(key) => {
                let name = key.text().map_or_else(|| key.to_string(), Into::into);
                Err(Problem::error(key.span, format!("`{name}` is given twice"), "remove one, or rename it"))
            }
            None => Ok(pairs),
        }
    }

    /// Whether the comma here is followed by another key.
    fn key_follows(&self) -> bool {
        let mut ahead = Reader { at: self.at + 1, last_text: 0..0, ..*self };
        ahead.value().and_then(|_| ahead.skip()).is_ok() && ahead.eat(':')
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
        (self.at, self.depth) = (self.at + 1, self.depth + 1);
        let mut items = Vec::new();
        loop {
            self.skip()?;
            if self.eat(close) {
                self.depth -= 1;
                items.shrink_to_fit();
                return Ok(items);
            }
            if matches!(self.peek(), None | Some(')' | ']' | '}')) {
                return Err(self.unclosed(open, close));
            }
            items.push(item(self)?);
            let end = self.at;
            self.skip()?;
            if !self.eat(',') && !matches!(self.peek(), None | Some(')' | ']' | '}')) {
                self.check_last_text(end)?;
                return Err(self.missing_comma(end, close));
            }
        }
    }

    fn unclosed(&self, open: Span, close: char) -> Problem {
        if self.peek().is_none() {
            return Problem::error(open, "this bracket is never closed", format!("add its `{close}`"));
        }
        let line = self.text[..open.start as usize].matches('\n').count() + 1;
        self.stray(&format!("`{close}`"), &format!("the bracket opened on line {line} must be closed first"))
    }

    /// Refuses a text that ends at `end` with the quote that was meant to open the next one.
    fn check_last_text(&self, end: usize) -> Result<(), Problem> {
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
    fn never_closed(&self, start: usize) -> Problem {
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

    /// Has `ron` read the literal that ends here.
    fn literal<T: serde::de::DeserializeOwned>(&self, start: usize, help: &str) -> Result<T, Problem> {
        ron::from_str(&self.text[start..self.at]).map_err(|error| {
            Problem::error(self.span(start, self.at), format!("cannot read this text: {}", error.code), help)
        })
    }

    fn quoted(&mut self, quote: char) -> Result<(), Problem> {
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

    fn string(&mut self) -> Result<Value, Problem> {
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

    fn raw_quoted(&mut self) -> Result<(), Problem> {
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

    fn raw_string(&mut self) -> Result<Value, Problem> {
        let start = self.at;
        self.raw_quoted()?;
        self.literal(start, "a raw text looks like r#\"text\"#").map(Value::Text)
    }

    /// `b"…"`, as the list of its bytes.
    fn bytes(&mut self) -> Result<Value, Problem> {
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

    fn character(&mut self) -> Result<Value, Problem> {
        let start = self.at;
        let value = self.single_quoted().and_then(|()| self.literal(start, ""));
        value
            .map(Value::Char)
            .map_err(|problem| Problem::error(problem.span, "text in single quotes", QUOTE_IT))
    }

    /// A range is the record that serde makes of one: `1..5` is `(start: 1, end: 5)`.
    fn number_or_range(&mut self) -> Result<Value, Problem> {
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
        Ok(Value::Record(None, fields))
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

fn starts_raw_string(text: &str) -> bool {
    text.strip_prefix('r').is_some_and(|rest| rest.trim_start_matches('#').starts_with('"'))
}

fn starts_number(text: &str) -> bool {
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
