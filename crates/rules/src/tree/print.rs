//! Tree to text: on one line, or with `{:#}` laid out for reading.

use std::fmt::{self, Write};

use unicode_ident::{is_xid_continue, is_xid_start};
use unicode_normalization::is_nfc;

use super::node::{Node, Number, Value, is_raw_word_part};

const WIDTH: usize = 100;

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let indent = f.alternate().then_some(0);
        self.print(f, indent)
    }
}

/// Accepts so many bytes, to find out cheaply whether a value fits on a line.
struct Room(usize);

impl Write for Room {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = self.0.checked_sub(text.len()).ok_or(fmt::Error)?;
        Ok(())
    }
}

impl Node {
    fn print(&self, out: &mut dyn Write, indent: Option<usize>) -> fmt::Result {
        let (name, open, close) = match &self.value {
            Value::Bool(value) => return write!(out, "{value}"),
            Value::Number(Number::Natural(value)) => return write!(out, "{value}"),
            Value::Number(Number::Negative(value)) => return write!(out, "{value}"),
            Value::Number(Number::Fraction(value)) => return write!(out, "{value:?}"),
            Value::Number(Number::Wide(is_negative, size)) => {
                return write!(out, "{}{}", if *is_negative { "-" } else { "" }, Number::joined(*size));
            }
            Value::Char(c) => return out.write_str(&ron::to_string(c).map_err(|_| fmt::Error)?),
            Value::Text(text) => return write_text(out, text),
            Value::Word(word) => return write_word(out, word),
            Value::List(_) => (&None, '[', ']'),
            Value::Map(_) => (&None, '{', '}'),
            Value::Record(name, _) | Value::Tuple(name, _) => (name, '(', ')'),
        };
        let indent =
            indent.filter(|indent| self.print(&mut Room(WIDTH.saturating_sub(indent + 16)), None).is_err());
        let items = match &self.value {
            Value::List(items) | Value::Tuple(_, items) => &items[..],
            _ => &[],
        };
        let keyed = self.pairs().iter().map(|(key, value)| (Some(key), value));
        name.iter().try_for_each(|name| write_word(out, name))?;
        out.write_char(open)?;
        for (index, (key, value)) in keyed.chain(items.iter().map(|item| (None, item))).enumerate() {
            match indent {
                Some(indent) => write!(out, "\n{:1$}", "", indent + 4)?,
                None if index > 0 => out.write_str(", ")?,
                None => {}
            }
            if let Some(key) = key {
                write!(out, "{key}: ")?;
            }
            value.print(out, indent.map(|indent| indent + 4))?;
            out.write_str(if indent.is_some() { "," } else { "" })?;
        }
        if let Some(indent) = indent {
            write!(out, "\n{:indent$}", "")?;
        }
        out.write_char(close)
    }
}

fn write_word(out: &mut dyn Write, word: &str) -> fmt::Result {
    let plain = word.starts_with(|c| is_xid_start(c) || c == '_')
        && word.chars().all(is_xid_continue)
        && !matches!(word, "true" | "false");
    write!(out, "{}{word}", if !plain && word.chars().all(is_raw_word_part) { "r#" } else { "" })
}

/// Escapes only what must be, so that formulas with `'` stay readable.
fn write_text(out: &mut dyn Write, text: &str) -> fmt::Result {
    let escaped = crate::printable(&text.replace('\\', "\\\\").replace('"', "\\\"")).into_owned();
    // Read again, an accent after `\n` would join the `n`.
    if is_nfc(&escaped) { write!(out, "\"{escaped}\"") } else { write!(out, "\"{}\"", text.escape_default()) }
}
