//! The text of files, and places in it.

use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::diagnostic::{Diagnostic, LoadError, Location, Problem};

const MAX_FILE_BYTES: u64 = 64 << 20;

/// A range of bytes in one of a program's source texts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub(crate) source: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// The start of the first text.
    pub const START: Self = Self { source: 0, start: 0, end: 0 };
}

/// Where a text came from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin {
    File(PathBuf),
    BuiltIn,
    Setting,
    Text,
}

#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) origin: Origin,
    pub(crate) text: String,
}

/// Every text that went into a program.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<Arc<Source>>);

impl Sources {
    /// Adds a text and returns its whole span. Line ends and accents get one spelling here, so that
    /// nothing later has to know how the file was saved.
    pub(crate) fn add(&mut self, name: &str, origin: Origin, text: &str) -> Span {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let text = if is_nfc(&text) { text } else { text.nfc().collect() };
        let span = Span { source: self.0.len() as u32, start: 0, end: text.len() as u32 };
        self.0.push(Arc::new(Source { name: name.into(), origin, text }));
        span
    }

    pub(crate) fn get(&self, span: Span) -> &Source {
        &self.0[span.source as usize]
    }

    pub(crate) fn text(&self, span: Span) -> &str {
        &self.get(span).text[span.start as usize..span.end as usize]
    }

    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let path = |source: &Arc<Source>| {
            if let Origin::File(path) = &source.origin { Some(path.clone()) } else { None }
        };
        self.0.iter().filter_map(path).collect()
    }

    /// The place of `part` of a string's value, given the place of the string, escapes and all.
    pub(crate) fn within(&self, string: Span, part: &std::ops::Range<usize>) -> Span {
        let written = self.text(string);
        let raw = written.starts_with("r\"") || written.starts_with("r#");
        let opening =
            if raw || written.starts_with('"') { written.find('"').map_or(0, |quote| quote + 1) } else { 0 };
        let locate = |offset: usize| {
            let (mut at, mut decoded) = (opening, 0);
            while decoded < offset
                && let Some(c) = written[at..].chars().next()
            {
                let (width, value) = match c {
                    '\\' if !raw && opening > 0 => escape_lengths(&written[at..]),
                    _ => (c.len_utf8(), c.len_utf8()),
                };
                (at, decoded) = (written.floor_char_boundary(at + width), decoded + value);
            }
            string.start + at as u32
        };
        Span { start: locate(part.start), end: locate(part.end), ..string }
    }

    pub(crate) fn locate(&self, span: Span) -> Location {
        /// A generated file may be one enormous line; show only the neighbourhood.
        const CONTEXT: usize = 200;
        let Source { name, text, .. } = self.get(span);
        let start = span.start as usize;
        let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
        let from = text.ceil_char_boundary(line_start.max(start.saturating_sub(CONTEXT)));
        let near = &text[start..text.floor_char_boundary(start + CONTEXT)];
        let to = start + near.find('\n').unwrap_or(near.len());
        Location {
            file: name.clone(),
            line: text.as_bytes()[..start].iter().filter(|byte| **byte == b'\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            text: text[start..(span.end as usize).clamp(start, to)].into(),
            before: text[from..start].into(),
            after: text[(span.end as usize).clamp(start, to)..to].into(),
        }
    }

    pub(crate) fn diagnose(&self, mut problems: Vec<Problem>) -> Vec<Diagnostic> {
        const SHOWN: usize = 50;
        problems.sort_by(|a, b| (a.severity, a.span, &a.message).cmp(&(b.severity, b.span, &b.message)));
        problems.dedup_by(|a, b| (a.span, &a.message) == (b.span, &b.message));
        problems.truncate(SHOWN);
        let locate = |Problem { severity, span, message, help }| Diagnostic {
            severity,
            message,
            help,
            location: Some(self.locate(span)),
        };
        problems.into_iter().map(locate).collect()
    }

    pub(crate) fn error(&self, problems: Vec<Problem>) -> LoadError {
        LoadError { diagnostics: self.diagnose(problems), files: self.files() }
    }
}

/// The bytes that the escape at the start of `text` takes as written, and once read.
fn escape_lengths(text: &str) -> (usize, usize) {
    if let Some((digits, _)) = text.strip_prefix("\\u{").and_then(|rest| rest.split_once('}')) {
        let value = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
        return (digits.len() + 4, value.map_or(1, char::len_utf8));
    }
    if text.starts_with("\\x") { (4, 1) } else { (2, 1) }
}

/// Reads a whole text, up to the limit on a file's size. `name` is what errors call it.
pub fn read_text(name: &str, input: impl Read) -> Result<String, LoadError> {
    let mut bytes = Vec::new();
    input
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| LoadError::unreadable(name, &error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let help = "use `count` for many alike characters, and `extends` to split rules";
        return Err(LoadError::plain(format!("`{name}` is past the limit of 64 MiB for a file"), help));
    }
    decode(bytes).map_err(|readable| {
        let mut sources = Sources::default();
        let whole = sources.add(name, Origin::Text, &readable);
        let end = Span { start: whole.end, ..whole };
        sources.error(vec![Problem::error(
            end,
            "this is not UTF-8 text",
            "save the file again with the encoding UTF-8",
        )])
    })
}

/// The text of UTF-8, or of UTF-16 with a byte-order mark. The error is the text before the first bad byte.
pub fn decode(bytes: Vec<u8>) -> Result<String, String> {
    let unit = match bytes[..] {
        [0xFF, 0xFE, ..] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] => u16::from_be_bytes,
        _ => {
            return String::from_utf8(bytes).map_err(|error| {
                String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]).into()
            });
        }
    };
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::new();
    for c in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match c {
            Ok(c) => text.push(c),
            Err(_) => return Err(text),
        }
    }
    if odd.is_empty() { Ok(text) } else { Err(text) }
}
