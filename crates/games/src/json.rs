//! JSON arrays of objects, a character at a time. A parser of whole documents would say nothing until
//! the array closed, and could not go on after a mistake.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;

use crate::error::{Mistake, quoted};
use crate::lines::{MAX_LINE_BYTES, clean};

/// A whole part of an array.
pub(crate) enum Piece {
    Open,
    Object(Object),
    Close,
}

/// Finds where each object ends, and leaves its inside to `serde_json`.
#[derive(Default)]
pub(crate) struct Scanner {
    /// The unfinished object.
    text: String,
    first_line: u64,
    last_line: u64,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Scanner {
    /// Takes the next piece off `rest`, the unread part of line `line`.
    pub(crate) fn next(&mut self, rest: &mut &str, line: u64) -> Result<Option<Piece>, Mistake> {
        while let Some(c) = rest.chars().next() {
            let from_here = *rest;
            *rest = &rest[c.len_utf8()..];
            match c {
                _ if self.depth > 0 || c == '{' => {
                    if let Some(object) = self.push(c, line)? {
                        return Ok(Some(Piece::Object(object)));
                    }
                }
                '[' => return Ok(Some(Piece::Open)),
                ']' => return Ok(Some(Piece::Close)),
                _ if c == ',' || c.is_whitespace() => {}
                _ => {
                    let message = format!("expected `[`, `{{` or `]`, found {}", quoted(from_here));
                    return Err(Mistake::new(message, "the input is two JSON arrays of objects"));
                }
            }
        }
        if self.in_string {
            return Err(Mistake::new("a string is not closed on this line", "add the missing `\"`"));
        }
        Ok(None)
    }

    fn push(&mut self, c: char, line: u64) -> Result<Option<Object>, Mistake> {
        if self.depth == 0 {
            (self.first_line, self.last_line) = (line, line);
        }
        // Line ends are put back, so that an error's line can be worked out.
        let line_ends = ((line - self.last_line) as usize).min(MAX_LINE_BYTES);
        self.text.extend(std::iter::repeat_n('\n', line_ends).chain([c]));
        self.last_line = line;
        if self.text.len() > MAX_LINE_BYTES {
            let mistake = Mistake::new("this object is past the limit of 1 MiB", "look for a missing `}`");
            return Err(mistake.on_line(self.first_line));
        }
        match c {
            _ if self.escaped => self.escaped = false,
            '\\' if self.in_string => self.escaped = true,
            '"' => self.in_string = !self.in_string,
            _ if self.in_string => {}
            '{' | '[' => self.depth += 1,
            '}' | ']' => self.depth -= 1,
            _ => {}
        }
        (self.depth == 0).then(|| Object::parse(&std::mem::take(&mut self.text), self.first_line)).transpose()
    }

    /// The line on which an unfinished object begins.
    pub(crate) fn open_object(&self) -> Option<u64> {
        (self.depth > 0).then_some(self.first_line)
    }
}

/// An object whose keys, in any letter case, are taken out one by one.
pub(crate) struct Object {
    entries: Vec<(String, Value)>,
    taken: Vec<&'static str>,
    /// The line on which it begins.
    pub(crate) line: u64,
}

impl Object {
    fn parse(text: &str, line: u64) -> Result<Self, Mistake> {
        /// Unlike a map, this keeps both of two equal keys.
        struct Entries;
        impl<'de> Visitor<'de> for Entries {
            type Value = Vec<(String, Value)>;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }
            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect()
            }
        }
        let mut entries =
            serde_json::Deserializer::from_str(text).deserialize_map(Entries).map_err(|error| {
                let cause = error.to_string();
                let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
                Mistake::new(
                    format!("this is not JSON: {cause}"),
                    "write objects as `{\"key\": \"text\", \"other\": 1}`",
                )
                .on_line(line + error.line().saturating_sub(1) as u64)
            })?;
        entries.retain(|(_, value)| !value.is_null());
        Ok(Self { entries, taken: Vec::new(), line })
    }

    /// The text or number under `key`, as text.
    pub(crate) fn take(&mut self, key: &'static str) -> Result<String, Mistake> {
        self.taken.push(key);
        let found: Vec<_> =
            self.entries.extract_if(.., |(name, _)| name.trim().eq_ignore_ascii_case(key)).collect();
        match &found[..] {
            [(_, Value::String(text))] => Ok(clean(text)),
            [(_, Value::Number(number))] => Ok(number.to_string()),
            [(_, other)] => Err(Mistake::new(
                format!("`{key}` cannot be {}", quoted(&other.to_string())),
                "expected text or a number",
            )),
            [] => Err(Mistake::new(
                format!("this object has no `{key}`"),
                format!("expected the key `\"{key}\"`"),
            )),
            _ => Err(Mistake::new(format!("this object has `{key}` twice"), "remove one")),
        }
    }

    /// Refuses any key that has not been taken.
    pub(crate) fn finish(&self) -> Result<(), Mistake> {
        self.entries.first().map_or(Ok(()), |(key, _)| {
            let help = format!("expected only `{}`", self.taken.join("`, `"));
            Err(Mistake::new(format!("unknown key {}", quoted(key)), help))
        })
    }
}
