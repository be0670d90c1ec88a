//! Makes splices in a file as it was saved.
//!
//! The places of a splice are in the text as the loader sees it: decoded, without a byte-order mark, with `\n` for
//! every line end and with accents composed. The file keeps its own way of each.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::LoadError;
use crate::source::decode;

/// A part of a text, and what takes its place.
pub(super) struct Splice {
    pub(super) range: Range<usize>,
    pub(super) text: String,
}

pub(super) fn spliced(bytes: &[u8], splices: Vec<Splice>) -> Result<Vec<u8>, LoadError> {
    let text = spliced_text(&decode("", bytes)?, splices);
    let (encoding, mark) = Encoding::for_bom(bytes).unzip();
    let mut new = bytes[..mark.unwrap_or(0)].to_vec();
    match encoding {
        Some(encoding) if encoding == UTF_16LE => new.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        Some(encoding) if encoding == UTF_16BE => new.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
        _ => new.extend(text.bytes()),
    }
    Ok(new)
}

/// Splices at one place are made in their order, and those that only add come first.
pub(super) fn spliced_text(saved: &str, mut splices: Vec<Splice>) -> String {
    let line_end = match saved.find(['\r', '\n']).map(|at| &saved[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) => &rest[..1],
        None => "\n",
    };
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let mut cursor =
        Cursor { saved, at: saved.len() - saved.trim_start_matches('\u{feff}').len(), loaded: 0 };
    let (mut new, mut done) = (String::with_capacity(saved.len()), 0);
    for Splice { range, text } in splices {
        new += &saved[done..cursor.seek(range.start).max(done)];
        new += &text.replace('\n', line_end);
        done = cursor.seek(range.end).max(done);
    }
    new + &saved[done..]
}

/// A place in the saved text, which only moves forwards.
struct Cursor<'a> {
    saved: &'a str,
    at: usize,
    /// The offset in the loaded text that matches `at` in the saved one.
    loaded: usize,
}

impl Cursor<'_> {
    /// The place in the saved text for one in the loaded text.
    fn seek(&mut self, loaded: usize) -> usize {
        let composed_length = |text: &str| text.nfc().map(char::len_utf8).sum::<usize>();
        while self.loaded < loaded && self.at < self.saved.len() {
            let rest = &self.saved[self.at..];
            // An accent never joins across an ASCII character, so each such piece is composed by itself.
            let piece = &rest
                [..rest.bytes().skip(1).position(|byte| byte.is_ascii()).map_or(rest.len(), |at| at + 1)];
            let length = match piece {
                "\r" if rest.starts_with("\r\n") => 0,
                _ if piece.len() == 1 || is_nfc(piece) => piece.len(),
                _ => composed_length(piece),
            };
            let wanted = loaded - self.loaded;
            if length > wanted {
                let ends = Vec::from_iter(piece.char_indices().map(|(at, _)| at));
                return self.at
                    + ends[ends.partition_point(|end| composed_length(&piece[..*end]) <= wanted) - 1];
            }
            (self.at, self.loaded) = (self.at + piece.len(), self.loaded + length);
        }
        self.at
    }
}
