//! A table, which is described column by column. One that has bars is drawn on a page as a bar chart.

use skirmish_formula::number::sort_key;
use skirmish_lab::Estimate;

use super::chart::Color;
use crate::words::Digits;

/// The rows that a page shows, unless a table says otherwise.
const PAGE_ROWS: usize = 50;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Medium {
    Text,
    Page,
}

/// What a column holds. In a bar chart, the last `Name` that has a heading labels the bar, the `Value` and its
/// `Interval` stand at its end, and each other `Number` under it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Name,
    Number,
    Value,
    Interval,
    Bar,
}

pub(crate) struct Column {
    pub(crate) heading: String,
    pub(crate) role: Role,
    pub(crate) cells: Vec<String>,
    only: Option<Medium>,
}

/// A table with a row for each `T`.
pub(crate) struct Table<T = ()> {
    rows: Vec<T>,
    columns: Vec<Column>,
    /// One for each row, or none.
    pub(crate) bars: Vec<Bar>,
    /// The most rows of a text, and the flag that shows all.
    pub(crate) brief: Option<(usize, &'static str)>,
    /// The rows of a page, and what the rest are called.
    pub(crate) paged: (Vec<usize>, &'static str),
}

impl<T> Table<T> {
    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    /// The columns that a medium shows. Any but the first is left out if it has nothing in it.
    pub(crate) fn columns(&self, medium: Medium) -> Vec<&Column> {
        let is_filled = |it: &Column| it.role == Role::Bar || it.cells.iter().any(|cell| !cell.is_empty());
        let rest = self.columns[1..].iter().filter(|it| it.only.is_none_or(|only| only == medium));
        self.columns[..1].iter().chain(rest.filter(|it| is_filled(it))).collect()
    }

    pub(super) fn finished(self) -> Table {
        let Self { rows, columns, bars, brief, paged } = self;
        Table { rows: vec![(); rows.len()], columns, bars, brief, paged }
    }
}

impl<T: Copy> Table<T> {
    pub(crate) fn of(rows: impl IntoIterator<Item = T>) -> Self {
        let rows = Vec::from_iter(rows);
        let paged = ((0..rows.len().min(PAGE_ROWS)).collect(), "rows");
        Self { rows, columns: Vec::new(), bars: Vec::new(), brief: None, paged }
    }

    pub(crate) fn column<S: Into<String>>(
        mut self,
        role: Role,
        heading: &str,
        cell: impl Fn(T) -> S,
    ) -> Self {
        let cells = self.rows.iter().map(|row| cell(*row).into()).collect();
        self.columns.push(Column { heading: heading.into(), role, cells, only: None });
        self
    }

    pub(crate) fn name<S: Into<String>>(self, heading: &str, cell: impl Fn(T) -> S) -> Self {
        self.column(Role::Name, heading, cell)
    }

    pub(crate) fn number<S: Into<String>>(self, heading: &str, cell: impl Fn(T) -> S) -> Self {
        self.column(Role::Number, heading, cell)
    }

    pub(crate) fn value(self, heading: &str, cell: impl Fn(T) -> String) -> Self {
        self.column(Role::Value, heading, cell)
    }

    /// Two columns: a value, and its interval unless it is exact.
    pub(crate) fn estimate(self, heading: &str, of: impl Fn(T) -> (Digits, Estimate)) -> Self {
        let cell = |row, show: fn(Digits, Estimate) -> String| {
            let (digits, estimate) = of(row);
            show(digits, estimate)
        };
        let table = self.value(heading, |row| cell(row, Digits::value));
        table.column(Role::Interval, "95% interval", |row| cell(row, Digits::interval))
    }

    pub(crate) fn bars(self, bar: impl Fn(T) -> Bar) -> Self {
        Self { bars: self.rows.iter().copied().map(bar).collect(), ..self }.column(Role::Bar, "", |_| "")
    }

    /// Keeps the last column to one medium.
    pub(crate) fn only(mut self, medium: Medium) -> Self {
        self.columns.last_mut().expect("a column comes first").only = Some(medium);
        self
    }

    /// Cuts a text short after `rows`, and names the `flag` that shows all.
    pub(crate) fn brief(self, rows: usize, flag: &'static str) -> Self {
        Self { brief: Some((rows, flag)), ..self }
    }

    /// Keeps a text and a page to the first rows, where the CSV has all.
    pub(crate) fn top(self, rows: usize) -> Self {
        self.brief(rows, "--format csv").heaviest(rows, "rows, the last; --format csv has them all", |_| 0.0)
    }

    /// Keeps a page to these rows. `things` is what the others are called.
    pub(crate) fn paged(self, rows: Vec<usize>, things: &'static str) -> Self {
        Self { paged: (rows, things), ..self }
    }

    /// Keeps a page to the `most` rows that weigh most, in their order. Among equals, the first stay.
    pub(crate) fn heaviest(self, most: usize, things: &'static str, weight: impl Fn(T) -> f64) -> Self {
        let mut rows = Vec::from_iter(0..self.len());
        rows.sort_by_cached_key(|it| sort_key(-weight(self.rows[*it])));
        rows.truncate(most);
        rows.sort_unstable();
        self.paged(rows, things)
    }
}

/// At most `limit` indices below `total`, evenly spread from the first to the last, but with `wanted` in place
/// of the one nearest to it.
pub(crate) fn spread(total: usize, limit: usize, wanted: Option<usize>) -> Vec<usize> {
    let count = total.min(limit);
    let mut shown = Vec::from_iter((0..count).map(|index| index * (total - 1) / (count - 1).max(1)));
    if let Some(wanted) = wanted
        && let Some(nearest) = shown.iter_mut().min_by_key(|index| index.abs_diff(wanted))
    {
        *nearest = wanted;
    }
    shown
}

/// The range of the axis of some bars.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Scale {
    /// From 0% to 100%.
    Rate,
    /// From 0, unless a bar goes below that.
    #[default]
    Amount,
    /// As far below 0 as above.
    Difference,
    /// To each side of 0 that a bar goes to. A text draws only the side of this sign.
    Gain(f64),
}

/// One bar, which starts at 0.
#[derive(Default)]
pub(crate) struct Bar {
    /// The title of its axis. Bars with the same title share one.
    pub(crate) axis: String,
    pub(crate) scale: Scale,
    pub(crate) value: f64,
    pub(crate) interval: Option<[f64; 2]>,
    pub(crate) color: Color,
    /// A value to mark with a line.
    pub(crate) target: Option<f64>,
    /// A range that it should lie in, to shade. Either end may be infinite.
    pub(crate) allowed: Option<[f64; 2]>,
    /// Thinner bars under it: the label, value, text and colour of each.
    pub(crate) parts: Vec<(String, f64, String, Color)>,
}

impl Bar {
    pub(crate) fn new(axis: &str, scale: Scale, value: f64) -> Self {
        Self { axis: axis.into(), scale, value, ..Self::default() }
    }

    /// A bar with a whisker, unless its value is exact.
    pub(crate) fn of(axis: &str, scale: Scale, Estimate { value, interval }: Estimate) -> Self {
        Self { interval: (interval[0] != interval[1]).then_some(interval), ..Self::new(axis, scale, value) }
    }

    pub(crate) fn colored(self, color: Color) -> Self {
        Self { color, ..self }
    }
}
