//! Excel's workbooks.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Style, Xlsx};

use super::{Grid, Unreadable, Workbook};

pub(super) struct Book<'a>(Xlsx<Cursor<&'a [u8]>>);

impl<'a> Book<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, Unreadable> {
        Ok(Self(Xlsx::new(Cursor::new(bytes))?))
    }
}

impl Workbook for Book<'_> {
    fn sheets(&self) -> Vec<(String, bool)> {
        let sheets = self.0.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        sheets.map(|sheet| (sheet.name.clone(), sheet.visible == SheetVisible::Visible)).collect()
    }

    fn grid(&mut self, sheet: &str) -> Result<Grid, Unreadable> {
        let mut grid = Grid::default();
        // calamine gives a cell with its style or with its formula, so the sheet is read twice.
        let mut cells = self.0.worksheet_cells_reader(sheet)?;
        while let Some((cell, style)) = cells.next_cell_with_style_id()? {
            let is_percentage = cells.styles().get(style).is_some_and(is_percentage);
            grid.set(cell.get_position(), &cell.get_value().clone().into(), is_percentage)?;
        }
        drop(cells);
        let mut cells = self.0.worksheet_cells_reader(sheet)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata()? {
            if cell.formula.is_some() && cell.value == DataRef::Empty {
                grid.set_unworked(cell.pos)?;
            }
        }
        drop(cells);
        self.0.merge_cells_by_sheet_name(sheet)?.into_iter().try_for_each(|cells| grid.merge(cells))?;
        Ok(grid)
    }
}

/// Whether a style shows a hundred times the number. A `%` in quotes or after `\`, `_` or `*` is only a sign.
fn is_percentage(style: &Style) -> bool {
    let code = style.number_format.as_ref().map_or("", |format| &format.format_code);
    let is_bare = |part: &str| part.match_indices('%').any(|(at, _)| !part[..at].ends_with(['\\', '_', '*']));
    code.split('"').step_by(2).any(is_bare)
}
