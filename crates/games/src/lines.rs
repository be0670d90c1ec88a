//! Bytes to clean lines, however they were typed or saved. It never waits for more than the line that it
//! returns, so that a game can answer before the next is written.

use std::io::{BufRead, ErrorKind};

use encoding_rs::{Decoder, DecoderResult, UTF_8};
use unicode_normalization::UnicodeNormalization;

use crate::error::Mistake;

pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;
/// Stands for bytes that are no text. UTF-16 without its mark passes for UTF-8 that is full of it.
const NOT_TEXT: char = '\0';

pub(crate) struct Lines<'a> {
    input: &'a mut dyn BufRead,
    /// Reads UTF-8, or UTF-16 after a byte-order mark.
    decoder: Decoder,
    /// The latest piece of the input, and how many of its bytes have been used.
    decoded: String,
    used: usize,
    /// The number of the line last read, from 1.
    pub(crate) number: u64,
    after_return: bool,
    /// Whether the rest of an overlong line is still to be skipped.
    overlong: bool,
    /// A terminal would wait for more after its end of input.
    ended: bool,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(input: &'a mut dyn BufRead) -> Self {
        Self {
            input,
            decoder: UTF_8.new_decoder(),
            decoded: String::with_capacity(1024),
            used: 0,
            number: 0,
            after_return: false,
            overlong: false,
            ended: false,
        }
    }

    /// The next line that is not blank, [`clean`]ed.
    pub(crate) fn next(&mut self) -> Result<Option<String>, Mistake> {
        while let Some(text) = self.raw_line()? {
            if text.contains(NOT_TEXT) {
                return Err(not_text());
            }
            let line = clean(&text);
            if !line.is_empty() {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// The text up to the next LF, CR or CRLF.
    fn raw_line(&mut self) -> Result<Option<String>, Mistake> {
        let mut line = String::new();
        self.number += 1;
        while let Some(c) = self.character()? {
            let after_return = std::mem::replace(&mut self.after_return, c == '\r');
            match c {
                '\n' if after_return => {}
                '\n' | '\r' if self.overlong => self.overlong = false,
                '\n' | '\r' => return Ok(Some(line)),
                _ if self.overlong => {}
                _ if line.len() >= MAX_LINE_BYTES => {
                    self.overlong = true;
                    return Err(Mistake::new("this line is past the limit of 1 MiB", "break it up"));
                }
                _ => line.push(c),
            }
        }
        self.number -= u64::from(line.is_empty());
        Ok(Some(line).filter(|line| !line.is_empty()))
    }

    fn character(&mut self) -> Result<Option<char>, Mistake> {
        while self.used == self.decoded.len() && !self.ended {
            let bytes = match self.input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                bytes => bytes.map_err(|error| {
                    let help = "give it a file, a pipe or a terminal";
                    Mistake::new(format!("cannot read the input: {error}"), help).fatal()
                })?,
            };
            self.decoded.clear();
            (self.used, self.ended) = (0, bytes.is_empty());
            let (result, read) =
                self.decoder.decode_to_string_without_replacement(bytes, &mut self.decoded, self.ended);
            self.input.consume(read);
            if let DecoderResult::Malformed(..) = result {
                self.decoded.push(NOT_TEXT);
            }
        }
        Ok(self.decoded[self.used..].chars().next().inspect(|c| self.used += c.len_utf8()))
    }
}

fn not_text() -> Mistake {
    Mistake::new("this is not UTF-8 text", "save the input again with the encoding UTF-8")
}

/// `text` with one spelling for its accents, and nothing unseen at its ends: spaces, a byte-order
/// mark, a zero-width space or the end-of-file mark of DOS.
pub(crate) fn clean(text: &str) -> String {
    let unseen = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}');
    text.trim_matches(unseen).nfc().collect()
}
