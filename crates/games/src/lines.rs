//! Bytes to clean lines, however they were typed or saved. It never reads past the line that it
//! returns, so that a game can answer before the next is written.

use std::io::{self, BufRead, Read};

use unicode_normalization::UnicodeNormalization;

use crate::error::Mistake;

pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Unknown,
    Utf8,
    Utf16 { big_endian: bool },
}

pub(crate) struct Lines<'a> {
    bytes: io::Bytes<&'a mut dyn BufRead>,
    encoding: Encoding,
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
        let (bytes, encoding) = (input.bytes(), Encoding::Unknown);
        Self { bytes, encoding, number: 0, after_return: false, overlong: false, ended: false }
    }

    /// The next line that is not blank, [`clean`]ed.
    pub(crate) fn next(&mut self) -> Result<Option<String>, Mistake> {
        while let Some(units) = self.raw_line()? {
            let text = match self.encoding {
                Encoding::Utf16 { .. } => String::from_utf16(&units).ok(),
                _ => String::from_utf8(units.iter().map(|unit| *unit as u8).collect()).ok(),
            };
            // UTF-16 without its mark passes for UTF-8 that is full of zeros.
            let line = clean(&text.filter(|text| !text.contains('\0')).ok_or_else(not_text)?);
            if !line.is_empty() {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// The code units up to the next LF, CR or CRLF.
    fn raw_line(&mut self) -> Result<Option<Vec<u16>>, Mistake> {
        let mut units = Vec::new();
        self.number += 1;
        while let Some(unit) = self.unit()? {
            let after_return = std::mem::replace(&mut self.after_return, unit == 0x0D);
            match unit {
                0x0A if after_return => {}
                0x0A | 0x0D if self.overlong => self.overlong = false,
                0x0A | 0x0D => return Ok(Some(units)),
                _ if self.overlong => {}
                _ if units.len() == MAX_LINE_BYTES => {
                    self.overlong = true;
                    return Err(Mistake::new("this line is past the limit of 1 MiB", "break it up"));
                }
                _ => units.push(unit),
            }
        }
        self.number -= u64::from(units.is_empty());
        Ok(Some(units).filter(|units| !units.is_empty()))
    }

    fn unit(&mut self) -> Result<Option<u16>, Mistake> {
        let Some(first) = self.byte()? else { return Ok(None) };
        match self.encoding {
            Encoding::Unknown if first >= 0xFE => {
                self.encoding = match (first, self.byte()?) {
                    (0xFF, Some(0xFE)) => Encoding::Utf16 { big_endian: false },
                    (0xFE, Some(0xFF)) => Encoding::Utf16 { big_endian: true },
                    _ => return Err(not_text().fatal()),
                };
                self.unit()
            }
            Encoding::Unknown | Encoding::Utf8 => {
                self.encoding = Encoding::Utf8;
                Ok(Some(first.into()))
            }
            Encoding::Utf16 { big_endian } => {
                let pair = [first, self.byte()?.ok_or_else(not_text)?];
                Ok(Some(if big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) }))
            }
        }
    }

    fn byte(&mut self) -> Result<Option<u8>, Mistake> {
        let byte = if self.ended { None } else { self.bytes.next() };
        self.ended = byte.is_none();
        byte.transpose().map_err(|error| {
            Mistake::new(format!("cannot read the input: {error}"), "give it a file, a pipe or a terminal")
                .fatal()
        })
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
