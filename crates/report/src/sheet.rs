//! CSV that a spreadsheet opens without running any of it.

use skirmish_rules::printable;

/// One cell.
pub(crate) enum Field {
    Text(String),
    Number(f64),
    Empty,
}

impl From<&str> for Field {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<f64> for Field {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<Option<f64>> for Field {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::Empty, Self::Number)
    }
}

impl Field {
    fn written(self) -> String {
        match self {
            // A spreadsheet would take these for the start of a formula; the apostrophe says "text".
            Self::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
                format!("'{}", printable(&text))
            }
            Self::Text(text) => printable(&text).into(),
            Self::Number(number) => (number + 0.0).to_string(),
            Self::Empty => String::new(),
        }
    }
}

/// As [`csv`], with one more column if the result is `partial`, so that it cannot pass for a whole one.
pub(crate) fn marked_csv<'a>(
    partial: bool,
    header: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = Vec<Field>>,
) -> String {
    let mark = |row: Vec<Field>| row.into_iter().chain(partial.then(|| "true".into())).collect();
    csv(header.into_iter().chain(partial.then_some("partial")), rows.into_iter().map(mark))
}

pub(crate) fn csv<'a>(
    header: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = Vec<Field>>,
) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in [header.into_iter().map(Field::from).collect()].into_iter().chain(rows) {
        writer.write_record(row.into_iter().map(Field::written)).expect("memory can be written to");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("memory can be written to")).into()
}
