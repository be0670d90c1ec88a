//! `matchups`

use skirmish_lab::Matchups;

use crate::look::Look;
use crate::report::Report;
use crate::sheet::{Field, csv};
use crate::table::Align::{Bar, Left, Right};
use crate::table::{Cell, Table, heading, paragraphs, wrap};
use crate::verdict;
use crate::words::{count, fixed, percent};

impl Report for Matchups {
    fn text(&self, look: Look) -> String {
        let opponents = self.classes.keys().map(|class| (class.as_str(), Right));
        let mut table = Table::new(
            [("Row beats column", Left)].into_iter().chain(opponents).chain([("Overall", Right), ("", Bar)]),
        );
        for (class, record) in &self.classes {
            let against = record
                .against
                .iter()
                .map(|(other, rate)| if other == class { "-".into() } else { percent(rate.value, 1).into() });
            table.row(
                [class.into()]
                    .into_iter()
                    .chain(against)
                    .chain([percent(record.overall.value, 1).into(), Cell::Share(record.overall.value)]),
            );
        }
        let widest = self
            .classes
            .values()
            .flat_map(|record| record.against.values())
            .map(|rate| rate.interval[1] - rate.interval[0])
            .fold(0.0, f64::max);
        let method = format!(
            "Level {}, seed {}, {} from each side, so a cell is good to about {} points. Whoever is listed first wins {}{}.",
            self.level,
            self.seed,
            count(self.battles, "battle"),
            fixed((widest * 500.0).ceil() / 10.0, 1),
            percent(self.first_win_rate, 1),
            if self.no_winner_rate > 0.0 {
                format!("; {} have no winner", percent(self.no_winner_rate, 1))
            } else {
                String::new()
            },
        );
        paragraphs([heading(&verdict::matchups(self), look), table.render(look), wrap(&method, 0, look)])
    }

    /// A class's overall record has no opponent.
    fn csv(&self) -> String {
        let rows = self.classes.iter().flat_map(|(class, record)| {
            let rates = record
                .against
                .iter()
                .map(|(other, rate)| (other.as_str(), rate))
                .chain([("", &record.overall)]);
            rates.map(|(other, rate)| {
                vec![
                    Field::from(class.as_str()),
                    other.into(),
                    rate.value.into(),
                    rate.interval[0].into(),
                    rate.interval[1].into(),
                ]
            })
        });
        csv(["class", "against", "win_rate", "low", "high"], rows)
    }
}
