//! Text to lines of cells. `csv` reads them; this finds where each stands, which `csv` does not tell.

use crate::Span;
use crate::diagnostic::Problem;

const MAX_ROWS: usize = 200_000;
const MAX_CELLS: usize = 5_000_000;
/// The least likely in a cell's text comes last, and wins a tie.
const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];

/// A cell of a [`Sheet`](super::Sheet).
#[derive(Clone, Debug)]
pub struct Cell {
    pub(super) text: Box<str>,
    pub(super) column: usize,
    /// The place of its text, inside any quotes.
    pub(crate) span: Span,
}

impl Cell {
    /// What it says, without the space around that.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The index of its heading.
    pub fn column(&self) -> usize {
        self.column
    }
}

/// A line that is not empty.
pub(super) struct Line {
    /// Those that are not empty.
    pub(super) cells: Vec<Cell>,
    /// How many there are with the empty ones.
    pub(super) width: usize,
    pub(super) after_gap: bool,
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes())
}

/// The separator, and where the cells start. It is the one that Excel's `sep=` line names, or else the
/// one that splits the most lines: a decimal comma or a list splits rows, but not the header.
fn separator(text: &str) -> (u8, usize) {
    if let [b's', b'e', b'p', b'=', named @ 1..0x80, b'\n', ..] = *text.as_bytes() {
        return (named, "sep=;\n".len());
    }
    let lines_split = |separator: &u8| {
        let records = reader(text, *separator).into_byte_records().take(100).flatten();
        records.filter(|record| record.len() > 1).count()
    };
    let best = SEPARATORS.into_iter().max_by_key(lines_split).filter(|best| lines_split(best) > 0);
    (best.unwrap_or(b','), 0)
}

/// The lines of `text`, which stands at `whole`, and what separates their cells.
pub(super) fn split(text: &str, whole: Span) -> Result<(Vec<Line>, u8), Problem> {
    let span =
        |start: usize, length: usize| Span { start: start as u32, end: (start + length) as u32, ..whole };
    if let Some(zero) = text.find('\0') {
        let help = "it may be UTF-16 without a byte-order mark; save the sheet as CSV in UTF-8";
        return Err(Problem::error(span(zero, 1), "this is not text: it has a zero byte", help));
    }
    let (separator, mut at) = separator(text);
    let (mut reader, mut record) = (reader(&text[at..], separator), csv::StringRecord::new());
    let (mut lines, mut filled, mut after_gap) = (Vec::new(), 0, false);
    let unreadable = |error: csv::Error| Problem::error(whole, error.to_string(), "save the sheet as CSV");
    while reader.read_record(&mut record).map_err(unreadable)? {
        let blank_lines = text[at..].bytes().take_while(|byte| *byte == b'\n').count();
        (at, after_gap) = (at + blank_lines, after_gap || blank_lines > 0);
        let mut cells = Vec::new();
        for (column, field) in record.iter().enumerate() {
            let (inside, length) = extent(&text[at..], field, separator)
                .map_err(|(cause, help)| Problem::error(span(at, 0), cause, help))?;
            let written = &text[at + inside.start..at + inside.end];
            let start = at + inside.end - written.trim_start_matches(is_unseen).len();
            let field = field.trim_matches(is_unseen);
            if !field.is_empty() {
                let span = span(start, written.trim_matches(is_unseen).len());
                cells.push(Cell { text: field.into(), column, span });
            }
            at = text.len().min(at + length + 1);
            if filled + cells.len() > MAX_CELLS {
                let message = "this sheet is past the limit of 5,000,000 cells";
                return Err(Problem::error(span(start, 0), message, "split it into several"));
            }
        }
        filled += cells.len();
        match cells.first() {
            None => after_gap = true,
            // The fence of a sheet that was copied from a page in Markdown.
            Some(first) if cells.len() == 1 && first.text.starts_with("```") => {}
            // The header is a line too.
            Some(first) if lines.len() > MAX_ROWS => {
                let message = "this sheet is past the limit of 200,000 rows";
                return Err(Problem::error(first.span, message, "split it into several"));
            }
            Some(_) => {
                lines.push(Line { cells, width: record.len(), after_gap: std::mem::take(&mut after_gap) })
            }
        }
    }
    Ok((lines, separator))
}

fn is_unseen(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

/// Where the text of `field` is in `rest`, which starts with it, and how many bytes it takes there.
/// `csv` makes the best of stray quotes, which can swallow whole rows, so those are refused here.
fn extent(
    rest: &str,
    field: &str,
    separator: u8,
) -> Result<(std::ops::Range<usize>, usize), (&'static str, &'static str)> {
    const QUOTING: &str = "put quotes around the whole cell, and write a quote inside it as `\"\"`";
    if !rest.starts_with('"') {
        return match field.trim_start().starts_with('"') {
            true => {
                Err(("there is a space before this cell's quote", "put the quote right after the separator"))
            }
            false => Ok((0..field.len(), field.len())),
        };
    }
    let mut close = 1;
    loop {
        close += rest[close..].find('"').ok_or(("this cell's quote is never closed", QUOTING))?;
        if !rest[close..].starts_with("\"\"") {
            break;
        }
        close += 2;
    }
    let after = rest[close + 1..].split(['\n', separator.into()]).next().unwrap_or("");
    match after.trim_matches(is_unseen) {
        "" => Ok((1..close, close + 1 + after.len())),
        _ => Err(("this cell goes on after its closing quote", QUOTING)),
    }
}
