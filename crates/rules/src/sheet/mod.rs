//! Sheets, as spreadsheets save them: a header, and rows of cells that know their place.

mod cells;
mod header;
mod number;
mod separated;
mod workbook;

use std::path::Path;

pub use cells::Cell;
pub(crate) use header::Corner;
pub use header::folded;

use crate::diagnostic::{LoadError, Problem};
use crate::file_system::FileSystem;
use crate::source::{Origin, Sources, decode, read_bytes};
use number::Decimals;
pub(crate) use number::Percent;
pub(crate) use separated::{CellPlace, CellPlaces};

/// A sheet in CSV or TSV or from a workbook, without its title and its empty rows and columns.
#[derive(Clone, Debug)]
pub struct Sheet {
    sources: Sources,
    header: Vec<Cell>,
    rows: Vec<Vec<Cell>>,
    decimals: Decimals,
}

impl Sheet {
    /// Reads the sheet in a file. `game.xlsx#Levels` is the sheet `Levels` of that workbook. It has at least one row.
    pub fn read(file_system: &FileSystem, path: &Path) -> Result<Self, LoadError> {
        let name = path.file_name().and_then(|name| name.to_str()).filter(|_| !file_system.has(path));
        let (path, wanted) = match name.and_then(|name| name.rsplit_once('#')) {
            Some((file, sheet)) => (path.with_file_name(file), Some(sheet)),
            None => (path.into(), None),
        };
        let (name, mut sources) = (path.display().to_string(), Sources::default());
        let contents = Contents::read(&name, file_system.open(&path)?, wanted)?;
        Self::parse(&mut sources, &path, contents, Corner::Headed)
            .map_err(|problem| sources.error(vec![problem]))
    }

    /// Adds the contents of the file at `path` to `sources`, and finds their header and rows.
    pub(crate) fn parse(
        sources: &mut Sources,
        path: &Path,
        contents: Contents,
        corner: Corner,
    ) -> Result<Self, Problem> {
        let (name, origin) = (path.display().to_string(), Origin::File(path.into()));
        let (lines, whole, separator) = match contents.0 {
            Format::Text(text) => {
                let whole = sources.add(&name, origin, &text);
                let (lines, separator) = separated::split(sources.text(whole), whole)?;
                (lines, whole, separator)
            }
            Format::Workbook(sheet, grid) => {
                let (lines, whole) = workbook::lines(sources, &format!("{name}#{sheet}"), origin, &grid)?;
                // A number that is kept as text there may be from any country, as one between semicolons is.
                (lines, whole, ';')
            }
        };
        let (header, rows) = header::divide(lines, whole, corner)?;
        let typed = rows.iter().flatten().filter(|cell| !cell.is_number);
        let decimals = Decimals::of(typed.map(Cell::text), separator);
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
        let path = self.header[cell.column].text();
        // The bounds of an expectation are rates, from 0 to 1.
        let percent = match path.starts_with("expect.") {
            true => Percent::Share,
            false => Percent::in_field(path.rsplit('.').next().unwrap_or(path)),
        };
        let number = self.quantity(cell, percent).map_err(|problem| self.sources.error(vec![problem]))?;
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

    /// The heading that is spelt so, or else the first that differs only as headings may.
    pub(crate) fn column_called(&self, name: &str) -> Option<usize> {
        let (headings, form) = (|| self.header.iter().map(Cell::text), folded(name));
        headings()
            .position(|heading| heading == name)
            .or_else(|| headings().position(|it| folded(it) == form))
    }

    /// The number in a cell, spelt as Rust reads it, or `None` if it is other text.
    pub(crate) fn number(&self, cell: &Cell) -> Result<Option<String>, Problem> {
        self.read_with(cell, number::read)
    }

    /// The number in a cell whose other text is a formula, so that a range or a percentage must not pass for one.
    pub(crate) fn quantity(&self, cell: &Cell, percent: Percent) -> Result<Option<String>, Problem> {
        self.read_with(cell, |text, decimals| number::quantity(text, decimals, percent))
    }

    fn read_with(
        &self,
        cell: &Cell,
        read: impl Fn(&str, Decimals) -> number::Reading,
    ) -> Result<Option<String>, Problem> {
        read(cell.text(), if cell.is_number { Decimals::Point } else { self.decimals })
            .map_err(|(cause, help)| Problem::error(cell.span, format!("`{}` {cause}", cell.text()), help))
    }
}

/// What a sheet's file holds.
pub(crate) struct Contents(Format);

enum Format {
    Text(String),
    /// The name and the cells of one sheet.
    Workbook(String, workbook::Grid),
}

impl Contents {
    /// `name` is what errors call the file, and `wanted` the sheet, if it is a workbook.
    pub(crate) fn read(
        name: &str,
        input: impl std::io::Read,
        wanted: Option<&str>,
    ) -> Result<Self, LoadError> {
        let bytes = read_bytes(name, input)?;
        if workbook::is_workbook(&bytes) {
            return workbook::read(name, &bytes, wanted)
                .map(|(sheet, grid)| Self(Format::Workbook(sheet, grid)));
        }
        match wanted {
            Some(sheet) => Err(LoadError::plain(
                format!("`{name}` is no workbook, so it has no sheet `{sheet}`"),
                "leave out the name of the sheet, or name an .xlsx or .ods file",
            )),
            None => decode(name, &bytes).map(|text| Self(Format::Text(text))),
        }
    }
}
