//! OpenDocument's workbooks.
//!
//! calamine gives their values, but not which are percentages or merged. Without that, `15%` would be 0.15 and a
//! merged cell empty, so those two are looked up in the file's XML.

use std::io::{BufReader, Cursor, Read};

use calamine::{Dimensions, Ods, Reader, SheetVisible};
use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashSet;

use super::grid::Place;
use super::{Grid, Unreadable, Workbook};

/// calamine holds every cell of the rectangle around each sheet's values, the empty ones too.
const MAX_AREA: u64 = 20_000_000;

pub(super) struct Book<'a> {
    values: Ods<Cursor<&'a [u8]>>,
    /// In the order of the sheets.
    layouts: Vec<Layout>,
}

#[derive(Default)]
struct Layout {
    percentages: FxHashSet<Place>,
    merged: Vec<Dimensions>,
    /// The rows and the columns up to the last value.
    size: Place,
}

impl Layout {
    fn area(&self) -> u64 {
        u64::from(self.size.0) * u64::from(self.size.1)
    }
}

impl<'a> Book<'a> {
    /// `content` is the `content.xml` in `bytes`.
    pub(super) fn open(bytes: &'a [u8], content: impl Read) -> Result<Self, Unreadable> {
        Ok(Self { layouts: layouts(content)?, values: Ods::new(Cursor::new(bytes))? })
    }
}

impl Workbook for Book<'_> {
    fn sheets(&self) -> Vec<(String, bool)> {
        let sheets = self.values.sheets_metadata().iter();
        sheets.map(|sheet| (sheet.name.clone(), sheet.visible == SheetVisible::Visible)).collect()
    }

    fn grid(&mut self, sheet: &str) -> Result<Grid, Unreadable> {
        let (range, mut grid) = (self.values.worksheet_range(sheet)?, Grid::default());
        let layout = self.values.sheets_metadata().iter().zip(&self.layouts).find(|(it, _)| it.name == sheet);
        let (Some((_, layout)), Some((top, left))) = (layout, range.start()) else { return Ok(grid) };
        for (row, column, value) in range.used_cells() {
            let place = (top + row as u32, left + column as u32);
            grid.set(place, value, layout.percentages.contains(&place))?;
        }
        layout.merged.iter().try_for_each(|cells| grid.merge(*cells))?;
        Ok(grid)
    }
}

fn layouts(content: impl Read) -> Result<Vec<Layout>, Unreadable> {
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    let (mut layouts, mut layout, mut area_before) = (Vec::new(), Layout::default(), 0);
    // One element may stand for several rows, or for several cells side by side.
    let (mut rows, mut columns) = (0..0, 0..0);
    let following = |last: u32, count: u32| last..last.saturating_add(count);
    xml.config_mut().expand_empty_elements = true;
    loop {
        buffer.clear();
        let element = match xml.read_event_into(&mut buffer)? {
            Event::Eof => return Ok(layouts),
            Event::End(end) if end.name().as_ref() == "table:table" => {
                area_before += layout.area();
                layouts.push(std::mem::take(&mut layout));
                rows = 0..0;
                continue;
            }
            Event::Start(element) => element,
            _ => continue,
        };
        let count = |name| Ok::<u32, Unreadable>(attribute(&element, name)?.map_or(Ok(1), |it| it.parse())?);
        match element.name().as_ref() {
            "table:table-row" => {
                (rows, columns) = (following(rows.end, count("table:number-rows-repeated")?), 0..0)
            }
            "table:table-cell" | "table:covered-table-cell" => {
                columns = following(columns.end, count("table:number-columns-repeated")?);
                let Some(kind) = attribute(&element, "office:value-type")? else { continue };
                layout.size = (rows.end, layout.size.1.max(columns.end));
                if area_before + layout.area() > MAX_AREA {
                    let cause = "is past the limit of 20,000,000 cells, with the empty ones before each sheet's last value";
                    return Err(Unreadable(
                        cause.into(),
                        "delete stray cells far from the others, or save it as .xlsx".into(),
                    ));
                }
                let places = rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column)));
                let more = [count("table:number-rows-spanned")?, count("table:number-columns-spanned")?]
                    .map(|it| it.saturating_sub(1));
                if more != [0, 0] {
                    let end =
                        |(row, column): Place| (row.saturating_add(more[0]), column.saturating_add(more[1]));
                    layout.merged.extend(places.clone().map(|start| Dimensions { start, end: end(start) }));
                }
                if kind == "percentage" {
                    layout.percentages.extend(places);
                }
            }
            _ => {}
        }
    }
}

fn attribute(element: &BytesStart<'_>, name: &str) -> Result<Option<String>, Unreadable> {
    Ok(element.try_get_attribute(name)?.map(|attribute| attribute.value.into_owned()))
}
