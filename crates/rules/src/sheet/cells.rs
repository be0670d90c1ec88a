//! Lines of cells that know their place, whatever kind of file they come from.

use crate::Span;
use crate::diagnostic::Problem;

const MAX_ROWS: usize = 200_000;
pub(super) const MAX_CELLS: usize = 5_000_000;
pub(super) const TOO_MANY_CELLS: &str = "this sheet is past the limit of 5,000,000 cells";

/// A cell of a [`Sheet`](super::Sheet).
#[derive(Clone, Debug)]
pub struct Cell {
    pub(super) text: Box<str>,
    pub(super) column: usize,
    /// The place of its text, inside any quotes.
    pub(crate) span: Span,
    /// Whether a workbook holds it as a number, so that its point is certainly a decimal one.
    pub(super) is_number: bool,
}

impl Cell {
    /// What the cell says, without the space around that.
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
    /// The cells that are not empty.
    pub(super) cells: Vec<Cell>,
    /// How many there are with the empty ones. In a workbook, all lines have the same.
    pub(super) width: usize,
    pub(super) after_gap: bool,
}

/// Gathers a sheet's lines, within its limits.
#[derive(Default)]
pub(super) struct Lines {
    pub(super) done: Vec<Line>,
    /// The cells of the line that is being read.
    cells: Vec<Cell>,
    count: usize,
    after_gap: bool,
}

impl Lines {
    pub(super) fn push(&mut self, cell: Cell) -> Result<(), Problem> {
        self.count += 1;
        if self.count > MAX_CELLS {
            return Err(Problem::error(cell.span, TOO_MANY_CELLS, "split it into several"));
        }
        self.cells.push(cell);
        Ok(())
    }

    pub(super) fn end_line(&mut self, width: usize) -> Result<(), Problem> {
        let cells = std::mem::take(&mut self.cells);
        match cells.first() {
            None => self.after_gap = true,
            // The fence of a sheet that was copied from a page in Markdown.
            Some(first) if cells.len() == 1 && first.text.starts_with("```") => {}
            // The header is a line too.
            Some(first) if self.done.len() > MAX_ROWS => {
                let message = "this sheet is past the limit of 200,000 rows";
                return Err(Problem::error(first.span, message, "split it into several"));
            }
            Some(_) => self.done.push(Line { cells, width, after_gap: std::mem::take(&mut self.after_gap) }),
        }
        Ok(())
    }
}

/// Whether a character around a cell's text is no part of it.
pub(super) fn is_unseen(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}
