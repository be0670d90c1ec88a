//! The text of files, and places in it.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use encoding_rs::{DecoderResult, UTF_8};
use indexmap::IndexSet;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::Span;
use crate::diagnostic::{Diagnostic, LoadError, Location, Problem, Severity};
use crate::file_system::FileSystem;

pub(crate) const MAX_FILE_BYTES: u64 = 64 << 20;
/// The bytes from one of a text's milestones to the next.
const STRIDE: usize = 256;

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
    /// Whether the source is a workbook's sheet with tabs between the cells, whose columns are counted in cells.
    pub(crate) is_grid: bool,
    /// The line and column at every [`STRIDE`] bytes, so that a place costs the same anywhere in a file.
    milestones: OnceLock<Vec<(u32, u32)>>,
}

impl Source {
    pub(crate) fn line_and_column(&self, offset: usize) -> (u32, u32) {
        let advance = |start, bytes: &[u8]| {
            bytes.iter().fold(start, |(line, column), byte| match byte {
                b'\n' => (line + 1, 1),
                b'\t' if self.is_grid => (line, column + 1),
                _ if self.is_grid => (line, column),
                // The later bytes of a character.
                0x80..0xC0 => (line, column),
                _ => (line, column + 1),
            })
        };
        let bytes = self.text.as_bytes();
        let milestones = self.milestones.get_or_init(|| {
            let mut milestones = vec![(1, 1)];
            for chunk in bytes.chunks(STRIDE) {
                milestones.push(advance(milestones[milestones.len() - 1], chunk));
            }
            milestones
        });
        advance(milestones[offset / STRIDE], &bytes[offset - offset % STRIDE..offset])
    }
}

/// Every text that went into a program.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources {
    texts: Vec<Arc<Source>>,
    /// Where the files that these texts name are read, while they are being loaded.
    pub(crate) file_system: FileSystem,
}

impl Sources {
    /// Adds a text and returns its whole span. Line ends and accents get one spelling here, so that
    /// nothing later has to know how the file was saved.
    pub(crate) fn add(&mut self, name: &str, origin: Origin, text: &str) -> Span {
        let text = text.trim_start_matches('\u{feff}');
        let text =
            if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() };
        let text = if text.is_ascii() || is_nfc(&text) { text } else { text.nfc().collect() };
        self.push(Source { name: name.into(), origin, text, is_grid: false, milestones: OnceLock::new() })
    }

    /// Adds the text of a workbook's sheet, as it is.
    pub(crate) fn add_grid(&mut self, name: &str, origin: Origin, text: String) -> Span {
        self.push(Source { name: name.into(), origin, text, is_grid: true, milestones: OnceLock::new() })
    }

    fn push(&mut self, source: Source) -> Span {
        let span = Span { source: self.texts.len() as u32, start: 0, end: source.text.len() as u32 };
        self.texts.push(Arc::new(source));
        span
    }

    pub(crate) fn get(&self, span: Span) -> &Source {
        &self.texts[span.source as usize]
    }

    pub(crate) fn text(&self, span: Span) -> &str {
        &self.get(span).text[span.start as usize..span.end as usize]
    }

    /// Notes a file that is wanted and cannot be read, so that `--watch` sees when it can.
    pub(crate) fn await_file(&mut self, path: &Path) {
        self.add("", Origin::File(path.into()), "");
    }

    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let path = |source: &Arc<Source>| {
            if let Origin::File(path) = &source.origin { Some(path.clone()) } else { None }
        };
        self.texts.iter().filter_map(path).collect::<IndexSet<_>>().into_iter().collect()
    }

    /// The place of `part` of a string's value, given the place of the string, escapes and all.
    pub(crate) fn within(&self, string: Span, part: &std::ops::Range<usize>) -> Span {
        let written = self.text(string);
        let raw = written.starts_with("r\"") || written.starts_with("r#");
        let opening =
            if raw || written.starts_with('"') { written.find('"').map_or(0, |quote| quote + 1) } else { 0 };
        let locate = |offset: usize| {
            let (mut at, mut decoded) = (opening, 0);
            while (decoded < offset || (!raw && written[at..].starts_with("\\\n")))
                && let Some(c) = written[at..].chars().next()
            {
                let (width, value) = match c {
                    '\\' if !raw && opening > 0 => {
                        let escape = &written[at..at + escape_length(&written[at..])];
                        (escape.len(), unescaped(escape).map_or(1, |value| value.len()))
                    }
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
        let source @ Source { name, text, .. } = self.get(span);
        let start = span.start as usize;
        let (line, column) = source.line_and_column(start);
        let from = text.ceil_char_boundary(start.saturating_sub(CONTEXT));
        let from = from + text[from..start].rfind('\n').map_or(0, |end| end + 1);
        let near = &text[start..text.floor_char_boundary(start + CONTEXT)];
        let to = start + near.find('\n').unwrap_or(near.len());
        Location {
            file: name.clone(),
            line: line as usize,
            column: column as usize,
            text: text[start..(span.end as usize).clamp(start, to)].into(),
            before: text[from..start].into(),
            after: text[(span.end as usize).clamp(start, to)..to].into(),
        }
    }

    pub(crate) fn diagnose(&self, mut problems: Vec<Problem>) -> Vec<Diagnostic> {
        const SHOWN: usize = 50;
        problems.sort_by(|a, b| (a.severity, a.span, &a.message).cmp(&(b.severity, b.span, &b.message)));
        problems.dedup_by(|a, b| (a.span, &a.message) == (b.span, &b.message));
        let rest = problems.get(SHOWN).map(|next| {
            let noun = if next.severity == Severity::Error { "errors" } else { "warnings" };
            let message = format!("there are more {noun} than the {SHOWN} shown");
            Diagnostic {
                severity: next.severity,
                ..Diagnostic::plain(message, "mend these, and check again")
            }
        });
        let locate = |Problem { severity, span, message, help }| Diagnostic {
            severity,
            message,
            help,
            location: Some(self.locate(span)),
        };
        problems.into_iter().take(SHOWN).map(locate).chain(rest).collect()
    }

    pub(crate) fn error(&self, problems: Vec<Problem>) -> LoadError {
        LoadError { diagnostics: self.diagnose(problems), files: self.files() }
    }
}

/// The bytes that the escape at the start of `text` takes as written.
pub(crate) fn escape_length(text: &str) -> usize {
    let length = match text.as_bytes() {
        [_, b'u', b'{', ..] => text.bytes().take(10).position(|byte| byte == b'}').map_or(3, |end| end + 1),
        // One for each byte of a character: `\xc3\xa9`.
        [_, b'x', ..] => {
            let first = text.get(2..4).and_then(|digits| u8::from_str_radix(digits, 16).ok());
            let bytes = first.map_or(1, |first| first.leading_ones().clamp(1, 4) as usize);
            4 * text.as_bytes().chunks(4).take(bytes).take_while(|next| next.starts_with(b"\\x")).count()
        }
        // A line that is continued, with the next one's indentation.
        [_, b'\n', ..] => text.len() - text[1..].trim_start_matches([' ', '\t', '\n']).len(),
        _ => 2,
    };
    text.ceil_char_boundary(length)
}

/// What one escape stands for.
pub(crate) fn unescaped(escape: &str) -> Option<String> {
    ron::from_str(&format!("\"{escape}\"")).ok()
}

/// Reads a whole text, up to the limit on a file's size. `name` is what errors call it.
pub fn read_text(name: &str, input: impl Read) -> Result<String, LoadError> {
    decode(name, &read_bytes(name, input)?)
}

pub(crate) fn read_bytes(name: &str, input: impl Read) -> Result<Vec<u8>, LoadError> {
    let mut bytes = Vec::new();
    input
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| LoadError::unreadable(name, &error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let help = "use `count` for many alike characters, and `extends` to split rules";
        return Err(LoadError::plain(format!("`{name}` is past the limit of 64 MiB for a file"), help));
    }
    Ok(bytes)
}

/// The text of UTF-8, or of UTF-16 with a byte-order mark.
pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<String, LoadError> {
    let mut decoder = UTF_8.new_decoder();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.unwrap_or_default());
    if decoder.decode_to_string_without_replacement(bytes, &mut text, true).0 == DecoderResult::InputEmpty {
        return Ok(text);
    }
    let mut sources = Sources::default();
    let readable = sources.add(name, Origin::Text, &text);
    let end = Span { start: readable.end, ..readable };
    let help = "save the file again with the encoding UTF-8";
    Err(sources.error(vec![Problem::error(end, "this is not UTF-8 text", help)]))
}
