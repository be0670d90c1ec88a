//! `tune --expect`

use skirmish_lab::{Dial, Fit, Goal};
use skirmish_rules::printable;

use super::sweep::estimate_fields;
use crate::fit::{self, DIAL_HEADINGS};
use crate::look::Look;
use crate::report::Report;
use crate::sheet::{Field, csv};
use crate::table::Align::{Left, Right};
use crate::table::{Cell, Table, heading, paragraphs, wrap};
use crate::verdict;
use crate::words::set_arguments;

impl Report for Fit {
    fn text(&self, look: Look) -> String {
        let mut dials = Table::new(DIAL_HEADINGS.into_iter().zip([Left, Right, Right, Right, Right]));
        self.dials.iter().for_each(|dial| dials.row(fit::dial_cells(dial).map(Cell::from)));
        let sampled = self.confirmation_seed.is_some();
        let mut targets = Table::new([
            ("Target", Left),
            ("Expected", Right),
            ("Was", Right),
            ("Now", Right),
            (if sampled { "95% interval" } else { "" }, Right),
            ("", Left),
        ]);
        for goal in &self.targets {
            let (digits, now) = (verdict::judgement_digits(&goal.judgement), goal.now());
            let interval =
                if now.interval[0] == now.interval[1] { String::new() } else { digits.span(now.interval) };
            let [was, now] = [goal.before.value, now.value].map(|value| digits.show(value));
            let cells = [
                fit::label(self, goal),
                fit::expected(goal),
                was,
                now,
                interval,
                verdict::standing(&goal.judgement),
            ];
            targets.row(cells.map(Cell::from));
        }
        paragraphs([
            heading(&fit::headline(self), look),
            // On one line, to be copied.
            format!("{}\n", printable(&set_arguments(&self.set))),
            dials.render(look),
            targets.render(look),
            fit::notes(self).iter().map(|note| wrap(note, 2, look)).collect(),
        ])
    }

    /// The numbers, whose `min` and `max` are their ranges, and then the targets.
    fn csv(&self) -> String {
        let dial = |dial: &Dial| {
            let numbers =
                [Some(dial.range[0]), Some(dial.range[1]), dial.from, Some(dial.value), None, None, None];
            ["number", "", &dial.path].map(Field::from).into_iter().chain(numbers.map(Field::from)).collect()
        };
        let target = |goal: &Goal| {
            let judgement = &goal.judgement;
            let mut row = Vec::from(["target", &goal.file, &judgement.what].map(Field::from));
            row.extend([judgement.min, judgement.max, Some(goal.before.value)].map(Field::from));
            row.extend(estimate_fields(Some(&goal.now())));
            row.push(Field::Text(judgement.passed.to_string()));
            row
        };
        let header = ["kind", "file", "name", "min", "max", "before", "value", "low", "high", "passed"];
        csv(header, self.dials.iter().map(dial).chain(self.targets.iter().map(target)))
    }
}
