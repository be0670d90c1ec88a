//! The cells of a workbook's sheet, as the text that each shows.

use std::collections::BTreeMap;

use calamine::{Data, Dimensions};
use unicode_normalization::UnicodeNormalization;

use super::Unreadable;
use crate::sheet::cells::{MAX_CELLS, TOO_MANY_CELLS, is_unseen};
use crate::source::MAX_FILE_BYTES;

/// As in a spreadsheet.
const MAX_PLACE: Place = (1_048_576, 16_384);

/// A row and a column, from 0.
pub(super) type Place = (u32, u32);

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) text: Box<str>,
    pub(super) is_number: bool,
    /// Whether the cell is a formula that was saved without a result, as scripts save them.
    pub(super) lacks_result: bool,
}

/// The cells that are not empty.
#[derive(Default)]
pub(in crate::sheet) struct Grid {
    entries: BTreeMap<Place, Entry>,
    /// The size of its text, and the last column of each row.
    bytes: u64,
    widths: BTreeMap<u32, u32>,
}

impl Grid {
    /// Row by row.
    pub(super) fn entries(&self) -> impl Iterator<Item = (&Place, &Entry)> {
        self.entries.iter()
    }

    pub(super) fn most_in_a_row(&self) -> usize {
        let row = |row: &u32| self.entries.range((*row, 0)..=(*row, u32::MAX)).count();
        self.widths.keys().map(row).max().unwrap_or(0)
    }

    /// Sets a cell. A number whose format is a percentage is read as it is shown: `15%`, and not 0.15.
    pub(super) fn set(&mut self, place: Place, value: &Data, is_percentage: bool) -> Result<(), Unreadable> {
        let text = match value {
            Data::Empty => return Ok(()),
            Data::Float(number) if is_percentage => shown(number * 100.0) + "%",
            Data::Float(number) => shown(*number),
            // What a spreadsheet makes of `8-12`. Its serial number must not pass for the cell's.
            Data::DateTime(moment) => {
                let (year, month, day, hour, minute, ..) = moment.to_ymd_hms_milli();
                match moment.is_duration() || moment.as_f64() < 1.0 {
                    true => format!("{hour}:{minute:02}"),
                    false => format!("{year}-{month:02}-{day:02}"),
                }
            }
            Data::DateTimeIso(moment) => moment.split('T').next().unwrap_or(moment).into(),
            Data::Bool(value) => value.to_string().to_uppercase(),
            Data::Error(calamine::CellErrorType::Other(_) | calamine::CellErrorType::GettingData) => {
                "#ERROR!".into()
            }
            other => other.to_string().replace("\r\n", "\n").replace('\r', "\n").nfc().collect(),
        };
        let (text, is_number) =
            (text.trim_matches(is_unseen), matches!(value, Data::Float(_) | Data::Int(_)));
        match text.is_empty() {
            true => Ok(()),
            false => self.insert(place, Entry { text: text.into(), is_number, lacks_result: false }),
        }
    }

    /// Notes that a cell has a formula and no result.
    pub(super) fn set_unworked(&mut self, place: Place) -> Result<(), Unreadable> {
        self.insert(place, Entry { text: "=…".into(), is_number: false, lacks_result: true })
    }

    /// Gives the value of merged cells to each of their rows. Text that is merged sideways is a title or a note, so
    /// only a number goes to each column too.
    pub(super) fn merge(&mut self, Dimensions { start, end }: Dimensions) -> Result<(), Unreadable> {
        let is_title = |entry: &&Entry| !entry.is_number && end.1 > start.1;
        let Some(entry) = self.entries.get(&start).filter(|entry| !is_title(entry)).cloned() else {
            return Ok(());
        };
        let mut places = (start.0..=end.0).flat_map(|row| (start.1..=end.1).map(move |column| (row, column)));
        places.try_for_each(|place| self.insert(place, entry.clone()))
    }

    fn insert(&mut self, place @ (row, column): Place, entry: Entry) -> Result<(), Unreadable> {
        let width = self.widths.entry(row).or_default();
        self.bytes += entry.text.len() as u64 + u64::from(column.saturating_sub(*width));
        *width = column.max(*width);
        self.entries.insert(place, entry);
        let cause = if row >= MAX_PLACE.0 || column >= MAX_PLACE.1 {
            "it has a cell beyond the last row or column"
        } else if self.entries.len() > MAX_CELLS {
            TOO_MANY_CELLS
        } else if self.bytes > MAX_FILE_BYTES {
            "as text, this sheet is past the limit of 64 MiB"
        } else {
            return Ok(());
        };
        Err(Unreadable(format!("is too large: {cause}"), "split it into several".into()))
    }
}

/// A number to the 15 digits that a spreadsheet shows, so that `=0.1+0.2` is 0.3, as in its CSV.
fn shown(number: f64) -> String {
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}
