//! CSV that a spreadsheet opens without running any of it.

use skirmish_lab::Estimate;
use skirmish_rules::printable;

/// A value that fills one or several cells of a row.
pub(crate) trait Fields {
    /// How many cells stay empty where the value is missing.
    const WIDTH: usize = 1;
    fn fields(&self) -> Vec<String>;
}

/// The cells of one row, from values of any types that are [`Fields`].
macro_rules! row {
    ($($value:expr),* $(,)?) => { [$($crate::sheet::Fields::fields(&$value)),*].concat() };
}
pub(crate) use row;

impl Fields for &str {
    fn fields(&self) -> Vec<String> {
        // A spreadsheet would take these for the start of a formula; the apostrophe says "text".
        let guard = if self.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        vec![format!("{guard}{}", printable(self))]
    }
}

impl Fields for String {
    fn fields(&self) -> Vec<String> {
        self.as_str().fields()
    }
}

impl Fields for f64 {
    fn fields(&self) -> Vec<String> {
        vec![(self + 0.0).to_string()]
    }
}

impl Fields for Estimate {
    const WIDTH: usize = 3;
    fn fields(&self) -> Vec<String> {
        row![self.value, self.interval[0], self.interval[1]]
    }
}

impl<T: Fields> Fields for Option<T> {
    fn fields(&self) -> Vec<String> {
        self.as_ref().map_or_else(|| vec![String::new(); T::WIDTH], T::fields)
    }
}

/// A row for each of some values: a path of three names, the value's word of `measures`, and the value.
pub(crate) fn measured(path: [&str; 3], measures: &str, values: &[f64]) -> impl Iterator<Item = Vec<String>> {
    measures.split(' ').zip(values).map(move |(name, value)| row![path[0], path[1], path[2], name, *value])
}

/// A `partial` result gets one more column, so that it cannot pass for a whole one.
pub(crate) fn csv<'a>(
    partial: bool,
    header: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    let header = (header.into_iter().flat_map(|heading| heading.fields()).collect(), "partial");
    for (row, mark) in [header].into_iter().chain(rows.into_iter().map(|row| (row, "true"))) {
        let cells = row.iter().map(String::as_str).chain(partial.then_some(mark));
        writer.write_record(cells).expect("memory can be written to");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("memory can be written to")).into()
}
