//! CSV and TSV to lines of cells.
//!
//! The `csv` crate does not tell where a cell stands, does not see a quote after a space, and makes the best of
//! stray quotes, which can swallow whole rows. So the cells are found here.

use std::ops::Range;

use super::cells::{Cell, Line, Lines, is_unseen};
use super::number::Decimals;
use crate::Span;
use crate::diagnostic::Problem;

/// The least likely in a cell's text comes last, and wins a tie.
const SEPARATORS: [char; 3] = [',', ';', '\t'];
const QUOTING: &str = "put quotes around the whole cell, and write a quote inside it as `\"\"`";

/// A cell as it is written.
struct Field {
    /// Where the field starts, and where its text is, inside any quotes.
    start: usize,
    inside: Range<usize>,
    is_quoted: bool,
    ends_line: bool,
    /// What is wrong with its quotes.
    fault: Option<&'static str>,
}

impl Field {
    /// The place of its text without the space around that.
    fn trimmed(&self, text: &str) -> Range<usize> {
        let from_start = text[self.inside.clone()].trim_start_matches(is_unseen);
        let start = self.inside.end - from_start.len();
        start..start + from_start.trim_end_matches(is_unseen).len()
    }
}

/// The fields of `text` from `start` on.
fn fields(text: &str, start: usize, separator: char) -> impl Iterator<Item = Field> {
    let mut next = Some(start);
    std::iter::from_fn(move || {
        let start = next?;
        let opening = text[start..].trim_start_matches(|c| is_unseen(c) && c != separator && c != '\n');
        let open = opening.starts_with('"').then(|| text.len() - opening.len() + 1);
        let close = open.and_then(|open| closing_quote(text, open));
        let rest = close.map_or(start, |close| close + 1);
        let end = text[rest..].find(['\n', separator]).map_or(text.len(), |length| rest + length);
        next = (end < text.len()).then_some(end + 1);
        let fault = match (open, close) {
            (Some(_), None) => Some("this cell's quote is never closed"),
            (_, Some(_)) if !text[rest..end].chars().all(is_unseen) => {
                Some("this cell goes on after its closing quote")
            }
            _ => None,
        };
        Some(Field {
            start,
            inside: open.zip(close).map_or(start..end, |(open, close)| open..close),
            is_quoted: close.is_some(),
            ends_line: end == text.len() || text[end..].starts_with('\n'),
            fault,
        })
    })
}

/// The place of the first quote from `at` on that is not doubled.
fn closing_quote(text: &str, mut at: usize) -> Option<usize> {
    loop {
        at += text[at..].find('"')?;
        if !text[at..].starts_with("\"\"") {
            return Some(at);
        }
        at += 2;
    }
}

/// The separator, and where the cells start. It is the one that Excel's `sep=` line names, or else the
/// one that splits the most lines: a decimal comma or a list splits rows, but not the header.
fn separator(text: &str) -> (char, usize) {
    if let [b's', b'e', b'p', b'=', named @ 1..0x80, b'\n', ..] = *text.as_bytes() {
        return (named.into(), "sep=;\n".len());
    }
    let lines_split = |separator: &char| {
        let (mut lines, mut split, mut is_split) = (0, 0, false);
        for field in fields(text, 0, *separator) {
            if field.ends_line {
                lines += usize::from(is_split || !field.inside.is_empty());
                split += usize::from(is_split);
            }
            is_split = !field.ends_line;
            if lines == 100 {
                break;
            }
        }
        split
    };
    let best = SEPARATORS.into_iter().max_by_key(lines_split).filter(|best| lines_split(best) > 0);
    (best.unwrap_or(','), 0)
}

/// The lines of `text`, which stands at `whole`, and what separates their cells.
pub(super) fn split(text: &str, whole: Span) -> Result<(Vec<Line>, char), Problem> {
    let span =
        |start: usize, length: usize| Span { start: start as u32, end: (start + length) as u32, ..whole };
    if let Some(zero) = text.find('\0') {
        let help = "it may be UTF-16 without a byte-order mark; save the sheet as CSV in UTF-8";
        return Err(Problem::error(span(zero, 1), "this is not text: it has a zero byte", help));
    }
    let ((separator, start), mut lines, mut column) = (separator(text), Lines::default(), 0);
    for field in fields(text, start, separator) {
        if let Some(fault) = field.fault {
            return Err(Problem::error(span(field.start, 0), fault, QUOTING));
        }
        let place = field.trimmed(text);
        let written = &text[place.clone()];
        if !written.is_empty() {
            let text = if field.is_quoted { written.replace("\"\"", "\"").into() } else { written.into() };
            let span = span(place.start, written.len());
            lines.push(Cell { text, column, span, is_number: false })?;
        }
        column += 1;
        if field.ends_line {
            lines.end_line(std::mem::take(&mut column))?;
        }
    }
    Ok((lines.done, separator))
}

/// Where every cell of a sheet stands, the empty ones too, and how the sheet is written.
pub(crate) struct CellPlaces {
    pub(crate) all: Vec<CellPlace>,
    pub(crate) separator: char,
    pub(crate) has_decimal_commas: bool,
}

#[derive(Clone)]
pub(crate) struct CellPlace {
    pub(crate) line: usize,
    pub(crate) column: usize,
    /// Inside any quotes, and without the space around it.
    pub(crate) text: Range<usize>,
    pub(crate) is_quoted: bool,
}

impl CellPlaces {
    /// `text` has been [`split`] without an error.
    pub(crate) fn of(text: &str) -> Self {
        let ((separator, start), mut line, mut column) = (separator(text), 0, 0);
        let place = |field: Field| {
            let place = CellPlace { line, column, text: field.trimmed(text), is_quoted: field.is_quoted };
            (line, column) = if field.ends_line { (line + 1, 0) } else { (line, column + 1) };
            place
        };
        let all = Vec::from_iter(fields(text, start, separator).map(place));
        let has_decimal_commas =
            match Decimals::of(all.iter().map(|cell| &text[cell.text.clone()]), separator) {
                Decimals::Unknown => separator == ';',
                known => known == Decimals::Comma,
            };
        Self { all, separator, has_decimal_commas }
    }
}
