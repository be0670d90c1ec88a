//! Finds a sheet's header below any title, and puts each cell under its heading.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::cells::{Cell, Line};
use crate::Span;
use crate::diagnostic::Problem;

/// The most lines that a title can have.
const TITLE_LINES: usize = 10;

/// Whether the first column needs a heading. That of a table, which holds the keys of its rows, does not.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Corner {
    Headed,
    MayBeBlank,
}

/// A heading without what people vary in one: `Max Health` is `max_health`, in full-width letters too.
pub fn folded(heading: &str) -> String {
    let counts = |c: &char| !c.is_whitespace() && !matches!(c, '_' | '-');
    heading.nfkc().filter(counts).flat_map(char::to_lowercase).collect()
}

/// How many lines are a title. Only what cannot be the header of the lines below it is taken for one.
fn title_length(lines: &[Line]) -> usize {
    let top = &lines[..lines.len().min(TITLE_LINES + 1)];
    let has_words = |line: &Line| !line.cells[0].text.starts_with(|c: char| c.is_ascii_digit());
    // Notes such as `Author: | Ada`, set off from a wider sheet. Two headings beside a blank corner are none.
    if let Some(wide) = top.iter().position(|line| line.cells.len() > 2)
        && top[wide].after_gap
        && has_words(&top[wide])
        && top[..wide]
            .iter()
            .all(|note| note.cells.len() == 1 || note.cells[0].column <= top[wide].cells[0].column)
    {
        return wide;
    }
    match top.iter().position(|line| line.cells.len() > 1) {
        // A lone heading beside a blank corner.
        Some(wide @ 1..)
            if top[wide - 1].cells[0].column > top[wide].cells[0].column && top[wide].cells.len() == 2 =>
        {
            wide - 1
        }
        // Over a row that starts with a number, the lone cell is a heading.
        Some(wide @ 1..) if top[wide].cells.iter().all(|cell| cell.text.parse::<f64>().is_ok()) => {
            if top[wide].cells[0].column == 0 { wide - 1 } else { wide }
        }
        Some(wide) => wide,
        // In a single column, only its spaces and the gap below it give a title away.
        None => {
            let gap = top.iter().skip(1).position(|line| line.after_gap).map_or(0, |index| index + 1);
            if top[0].cells[0].text.contains(' ') && gap + 1 < lines.len() { gap } else { 0 }
        }
    }
}

/// The header and the rows, with the columns numbered anew so that the empty ones are left out.
pub(super) fn divide(
    mut lines: Vec<Line>,
    whole: Span,
    corner: Corner,
) -> Result<(Vec<Cell>, Vec<Vec<Cell>>), Problem> {
    const SHAPE: &str = "a sheet has a line of headings, and a row under it for each entry";
    if lines.is_empty() {
        return Err(Problem::error(Span { end: whole.start, ..whole }, "this sheet is empty", SHAPE));
    }
    let mut rows = lines.split_off(title_length(&lines) + 1);
    let Line { cells: mut header, width, .. } = lines.pop().expect("the header is among the lines");
    let Some(leftmost) = rows.iter().map(|row| row.cells[0].column).min() else {
        return Err(Problem::error(header[0].span, "there are no rows under this header", SHAPE));
    };
    if corner == Corner::MayBeBlank && leftmost < header[0].column {
        let span = Span { end: header[0].span.start, ..header[0].span };
        header.insert(0, Cell { text: "".into(), column: leftmost, span, is_number: false });
    }
    let mut seen = FxHashSet::default();
    if let Some(twin) =
        header.iter().skip(usize::from(corner == Corner::MayBeBlank)).find(|head| !seen.insert(&head.text))
    {
        let message = format!("there are two columns `{}`", twin.text);
        return Err(Problem::error(twin.span, message, "remove one, or rename it"));
    }
    let headed = header[header.len() - 1].column + 1;
    let renumber = |(index, head): (usize, &mut Cell)| (std::mem::replace(&mut head.column, index), index);
    let columns: FxHashMap<usize, usize> = header.iter_mut().enumerate().map(renumber).collect();
    let widest = width.max(rows.iter().map(|row| row.width).min().unwrap_or(0));
    let usual = width.min(rows.iter().map(|row| row.width).max().unwrap_or(0));
    for row in &mut rows {
        // The cells after a lost one are under the wrong headings. Only separators beyond the last heading may be missing.
        let ends_filled = row.cells[row.cells.len() - 1].column + 1 == row.width;
        if row.width < headed || (row.width < usual && !ends_filled) {
            let message = format!("this row has {} of the header's {width} cells", row.width);
            let help = "put back the cell that is lost; an empty cell needs its separator too, even at the end of the row";
            return Err(Problem::error(row.cells[0].span, message, help));
        }
        for cell in &mut row.cells {
            cell.column = *columns.get(&cell.column).ok_or_else(|| {
                let help = "give its column a heading, or empty it; a cell with a comma in it needs quotes";
                Problem::error(cell.span, format!("`{}` is under no heading", cell.text), help)
            })?;
            check_value(cell)?;
        }
        // A stray separator moves cells under the wrong headings, even if the last are empty.
        if row.width > widest {
            let message = format!("this row has {} cells, and the header has {width}", row.width);
            let help =
                "a cell with a comma in it needs quotes, and a number has nothing between its thousands";
            return Err(Problem::error(row.cells[0].span, message, help));
        }
    }
    let last = &rows[rows.len() - 1].cells[0];
    if matches!(folded(&last.text).trim_end_matches(':'), "total" | "totals" | "grandtotal" | "sum") {
        let help = "remove it; if it is an entry like the others, move it up";
        return Err(Problem::error(last.span, "this last row looks like the sheet's totals", help));
    }
    Ok((header, rows.into_iter().map(|row| row.cells).collect()))
}

/// Refuses what a spreadsheet writes for a calculation that has failed, which could pass for a name.
fn check_value(cell: &Cell) -> Result<(), Problem> {
    const FAILURES: [&str; 8] =
        ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!"];
    if FAILURES.contains(&cell.text()) {
        let message = format!("`{}` is a spreadsheet's error, not a value", cell.text);
        return Err(Problem::error(
            cell.span,
            message,
            "mend the cell in the spreadsheet, and save it again",
        ));
    }
    Ok(())
}
