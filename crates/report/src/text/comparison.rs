//! `compare`

use skirmish_lab::{Change, Comparison, Difference, Quantity};

use crate::look::Look;
use crate::report::Report;
use crate::sheet::{Field, marked_csv};
use crate::table::Align::{Left, Right};
use crate::table::{Cell, Table, heading, paragraphs, wrap};
use crate::verdict::{self, is_rate, signed};
use crate::words::{Digits, count};

fn label(difference: &Difference) -> String {
    if difference.quantity == Quantity::WinRate {
        format!("{} wins", difference.name)
    } else {
        difference.name.clone()
    }
}

fn change(difference: &Difference) -> &'static str {
    match difference.change {
        Change::Identical => "identical",
        Change::Higher => "higher",
        Change::Lower => "lower",
        _ => "unclear",
    }
}

impl Report for Comparison {
    fn text(&self, look: Look) -> String {
        let mut table = Table::new([
            ("", Left),
            ("First", Right),
            ("Second", Right),
            ("Difference", Right),
            ("95% interval", Right),
            ("", Left),
        ]);
        for row in self
            .differences
            .iter()
            .filter(|row| row.quantity != Quantity::Rate || row.first + row.second > 0.0)
        {
            let [a, b] = verdict::sides(row);
            let interval = Digits::of_difference(is_rate(row)).signed_span(row.interval);
            let change = if row.differing == 0 && !self.exact { "none seen" } else { change(row) };
            table.row(
                [label(row), a, b, signed(row, row.difference), interval, change.into()].map(Cell::from),
            );
        }
        let method = format!(
            "{} of each, {}. Rates differ in percentage points.",
            count(self.battles, "battle"),
            verdict::seeds(self)
        );
        paragraphs([heading(&verdict::comparison(self), look), table.render(look), wrap(&method, 0, look)])
    }

    fn csv(&self) -> String {
        let row = |row: &Difference| {
            let numbers =
                [row.first, row.second, row.difference, row.interval[0], row.interval[1]].map(Field::from);
            [Field::Text(label(row))].into_iter().chain(numbers).chain([change(row).into()]).collect()
        };
        marked_csv(
            self.partial,
            ["name", "first", "second", "difference", "low", "high", "change"],
            self.differences.iter().map(row),
        )
    }
}
