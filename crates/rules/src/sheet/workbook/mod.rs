//! One sheet of an `.xlsx` or `.ods` workbook, as lines of cells.
//!
//! calamine reads the values. They are written out as a text with a line for each row and a tab after each cell,
//! so that an error can show its row, as it does in any other file.

mod grid;
mod ods;
mod xlsx;

use std::io::{self, Cursor, Read};

use skirmish_formula::did_you_mean;
use zip::ZipArchive;

use super::cells::{Cell, Line, Lines};
use crate::Span;
use crate::diagnostic::{LoadError, Problem};
use crate::source::{Origin, Sources};
pub(super) use grid::Grid;

/// XML takes some ten times the room of the same cells in CSV.
const MAX_UNPACKED_BYTES: u64 = 512 << 20;

/// Why a workbook cannot be read: the cause, which follows its name, and the remedy.
struct Unreadable(String, String);

impl<E: std::error::Error> From<E> for Unreadable {
    fn from(error: E) -> Self {
        let help = "open it in a spreadsheet, and save it again as .xlsx, .ods or CSV";
        Self(format!("cannot be read as a workbook: {error}"), help.into())
    }
}

/// A file that holds sheets.
trait Workbook {
    /// The name of each sheet, and whether it is shown.
    fn sheets(&self) -> Vec<(String, bool)>;
    fn grid(&mut self, sheet: &str) -> Result<Grid, Unreadable>;
}

/// Whether a file starts as a ZIP archive or as one of Office's older containers does.
pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0")
}

/// The name and the cells of the sheet that is `wanted`, or else of the only one that can be meant.
pub(super) fn read(name: &str, bytes: &[u8], wanted: Option<&str>) -> Result<(String, Grid), LoadError> {
    let chosen = open(bytes).and_then(|mut workbook| choose(&mut *workbook, wanted));
    chosen.map_err(|Unreadable(cause, help)| LoadError::plain(format!("`{name}` {cause}"), help))
}

fn open(bytes: &[u8]) -> Result<Box<dyn Workbook + '_>, Unreadable> {
    if !bytes.starts_with(b"PK") {
        let help = "save it as .xlsx or .ods, without a password";
        return Err(Unreadable("is an .xls workbook, or has a password".into(), help.into()));
    }
    let (mut archive, mut room) = (ZipArchive::new(Cursor::new(bytes))?, MAX_UNPACKED_BYTES);
    // The sizes that an archive states may be false, and calamine keeps all that it unpacks.
    for index in 0..archive.len() {
        let size = io::copy(&mut archive.by_index(index)?.take(room + 1), &mut io::sink())?;
        room = room.checked_sub(size).ok_or_else(|| {
            Unreadable(
                "is past the limit of 512 MiB, unpacked".into(),
                "put the sheet in a workbook of its own".into(),
            )
        })?;
    }
    Ok(match archive.by_name("content.xml") {
        Ok(content) => Box::new(ods::Book::open(bytes, content)?),
        Err(_) => Box::new(xlsx::Book::open(bytes)?),
    })
}

fn choose(workbook: &mut dyn Workbook, wanted: Option<&str>) -> Result<(String, Grid), Unreadable> {
    let sheets = workbook.sheets();
    let names = || sheets.iter().map(|(name, _)| name.as_str());
    if let Some(wanted) = wanted {
        let alike = || names().find(|name| super::folded(name) == super::folded(wanted));
        let Some(name) = names().find(|name| *name == wanted).or_else(alike) else {
            return Err(Unreadable(format!("has no sheet `{wanted}`"), did_you_mean(wanted, names())));
        };
        return Ok((name.into(), workbook.grid(name)?));
    }
    // A sheet of one column, beside a wider one, is taken for notes.
    let mut best: Option<(String, Grid)> = None;
    let mut is_tied = false;
    for (name, _) in sheets.iter().filter(|(_, is_shown)| *is_shown) {
        let grid = workbook.grid(name)?;
        let rank = |grid: &Grid| grid.most_in_a_row().min(2);
        match best.as_ref().map(|(_, best)| rank(&grid).cmp(&rank(best))) {
            None | Some(std::cmp::Ordering::Greater) => (best, is_tied) = (Some((name.clone(), grid)), false),
            Some(std::cmp::Ordering::Equal) => is_tied = rank(&grid) > 0,
            Some(std::cmp::Ordering::Less) => {}
        }
    }
    best.filter(|_| !is_tied).ok_or_else(|| {
        let first = names().next().unwrap_or("Sheet1");
        let all = Vec::from_iter(names().take(32).map(|name| format!("`{name}`"))).join(", ");
        let help = format!(
            "say which, with `sheet: {first:?}` beside its `file`, or for `--rows` with `FILE#{first}`"
        );
        Unreadable(format!("has several sheets: {all}"), help)
    })
}

/// Adds a grid's text to `sources` under `name`, and gives its lines and its whole span.
pub(super) fn lines(
    sources: &mut Sources,
    name: &str,
    origin: Origin,
    grid: &Grid,
) -> Result<(Vec<Line>, Span), Problem> {
    let (mut text, mut places, mut at) = (String::new(), Vec::new(), (0, 0));
    for (&(row, column), entry) in grid.entries() {
        if row > at.0 {
            text.extend((at.0..row).map(|_| '\n'));
            at.1 = 0;
        }
        text.extend((at.1..column).map(|_| '\t'));
        places.push(text.len() as u32);
        text += &entry.text.replace(['\n', '\t'], " ");
        at = (row, column);
    }
    let whole = sources.add_grid(name, origin, text);
    let width = grid.entries().map(|((_, column), _)| *column as usize + 1).max().unwrap_or(0);
    let (mut lines, mut last_row) = (Lines::default(), 0);
    for ((&(row, column), entry), start) in grid.entries().zip(places) {
        // Once for the row that has ended, and once more for any empty ones.
        (0..(row - last_row).min(2)).try_for_each(|_| lines.end_line(width))?;
        last_row = row;
        let span = Span { start, end: start + entry.text.len() as u32, ..whole };
        if entry.lacks_result {
            let help = "open the workbook in a spreadsheet and save it, which stores the results";
            return Err(Problem::error(span, "this formula has been saved without its result", help));
        }
        lines.push(Cell {
            text: entry.text.clone(),
            column: column as usize,
            span,
            is_number: entry.is_number,
        })?;
    }
    lines.end_line(width)?;
    Ok((lines.done, whole))
}
