//! Sheets, as spreadsheets save them: a header, and rows of cells that know their place.

mod cells;
mod header;
mod number;

use std::path::Path;

pub use cells::Cell;
pub(crate) use header::Corner;
pub use header::folded;

use crate::Span;
use crate::diagnostic::{LoadError, Problem};
use crate::source::{Origin, Sources, decode, read_bytes};
use number::Decimals;

/// A sheet in CSV or TSV, without its title and its empty rows and columns.
#[derive(Clone, Debug)]
pub struct Sheet {
    sources: Sources,
    header: Vec<Cell>,
    rows: Vec<Vec<Cell>>,
    decimals: Decimals,
}

impl Sheet {
    /// Reads the sheet in a file. It has at least one row.
    pub fn read(path: &Path) -> Result<Self, LoadError> {
        let name = path.display().to_string();
        let file = std::fs::File::open(path).map_err(|error| LoadError::unreadable(&name, &error))?;
        let text = sheet_text(&name, file)?;
        let mut sources = Sources::default();
        let whole = sources.add(&name, Origin::File(path.into()), &text);
        Self::parse(&sources, whole, Corner::Headed).map_err(|problem| sources.error(vec![problem]))
    }

    pub(crate) fn parse(sources: &Sources, whole: Span, corner: Corner) -> Result<Self, Problem> {
        let (lines, separator) = cells::split(sources.text(whole), whole)?;
        let (header, rows) = header::divide(lines, whole, corner)?;
        let decimals = Decimals::of(rows.iter().flatten().map(Cell::text), separator);
        Ok(Self { sources: sources.clone(), header, rows, decimals })
    }

    /// The heading of each column. No two are the same.
    pub fn header(&self) -> &[Cell] {
        &self.header
    }

    /// The cells of each row that are not empty; [`Cell::column`] is the index of their heading.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Cell]> {
        self.rows.iter().map(Vec::as_slice)
    }

    /// A cell as the value of a setting: its text, or if it is a number, that with a decimal point.
    /// A number that could be read in two ways is an error.
    pub fn value(&self, cell: &Cell) -> Result<String, LoadError> {
        let number = self.number(cell).map_err(|problem| self.sources.error(vec![problem]))?;
        Ok(number.unwrap_or_else(|| cell.text().into()))
    }

    /// An error at a cell, with its cause and remedy.
    pub fn error(&self, cell: &Cell, message: impl Into<String>, help: impl Into<String>) -> LoadError {
        self.sources.error(vec![Problem::error(cell.span, message, help)])
    }

    /// A cell as it stands in the file, inside any quotes.
    pub(crate) fn written(&self, cell: &Cell) -> &str {
        self.sources.text(cell.span)
    }

    /// The number in a cell, spelt as Rust reads it, or `None` if it is other text.
    pub(crate) fn number(&self, cell: &Cell) -> Result<Option<String>, Problem> {
        number::read(cell.text(), self.decimals)
            .map_err(|(cause, help)| Problem::error(cell.span, format!("`{}` {cause}", cell.text()), help))
    }
}

/// The text of a sheet. `name` is what errors call it.
pub(crate) fn sheet_text(name: &str, input: impl std::io::Read) -> Result<String, LoadError> {
    const WORKBOOKS: [&[u8]; 2] = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0"];
    let bytes = read_bytes(name, input)?;
    if WORKBOOKS.iter().any(|start| bytes.starts_with(start)) {
        let help = "in the spreadsheet, save or export the sheet as CSV in UTF-8";
        return Err(LoadError::plain(format!("`{name}` is a workbook, not text"), help));
    }
    decode(name, &bytes)
}
