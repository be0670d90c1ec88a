//! `odds`

use skirmish_lab::Odds;

use crate::look::Look;
use crate::report::Report;
use crate::sheet::{Field, csv};
use crate::table::Align::{Bar, Left, Right};
use crate::table::{Cell, Table, heading, paragraphs, wrap};
use crate::verdict;
use crate::words::{count, fixed, percent};

const MAX_OPENINGS: usize = 8;
const MAX_MOVES: usize = 12;

fn endings(odds: &Odds) -> [(&'static str, f64); 3] {
    [("draw", odds.draw_rate), ("timeout", odds.timeout_rate), ("undecided", odds.undecided_rate)]
}

/// The likeliest first decisions of best play.
fn openings(odds: &Odds, look: Look) -> Vec<String> {
    let all = odds.opening.as_deref().unwrap_or_default();
    let shown = all.iter().take(MAX_OPENINGS).map(|opening| {
        let mut table = Table::new([("Move", Left), ("Value", Right), ("", Left)]);
        let mut moves = Vec::from_iter(&opening.moves);
        moves.sort_by_key(|it| !it.chosen);
        for it in moves {
            table.row([it.name(), verdict::worth(odds, it.value), verdict::when_made(it)].map(Cell::from));
        }
        let title = format!(
            "First decision in {} of battles, for {}",
            percent(opening.probability, 2),
            verdict::situation(opening)
        );
        wrap(&title, 2, look) + &table.render_first(MAX_MOVES, "--format json", look)
    });
    let more = all.len().saturating_sub(MAX_OPENINGS);
    shown.chain((more > 0).then(|| format!("and {more} more; --format json shows all\n"))).collect()
}

impl Report for Odds {
    fn text(&self, look: Look) -> String {
        let mut outcomes = Table::new([("Outcome", Left), ("Probability", Right), ("", Bar)]);
        let others =
            endings(self).into_iter().filter(|(_, rate)| *rate > 0.0).map(|(name, rate)| (name.into(), rate));
        for (name, rate) in
            self.teams.iter().map(|(team, odds)| (format!("{team} wins"), odds.win_rate)).chain(others)
        {
            outcomes.row([name.into(), fixed(rate, 12).into(), Cell::Share(rate)]);
        }
        let mut means = Table::new([("Per battle", Left), ("Mean", Right)]);
        let metrics = self.metrics.iter().map(|(name, metric)| (name.as_str(), metric.mean));
        [("rounds", self.mean_rounds), ("actions", self.mean_actions)]
            .into_iter()
            .chain(metrics)
            .for_each(|(name, mean)| means.row([name.into(), fixed(mean, 9).into()]));
        let mut fights = Table::new([("Fight", Left), ("Reached", Right), ("Team", Left), ("Wins", Right)]);
        for fight in self.fights.iter().filter(|_| self.fights.len() > 1) {
            for (team, odds) in fight.teams.iter().filter(|(_, odds)| odds.win_rate > 0.0) {
                fights.row(
                    [&fight.name, &percent(fight.reached, 4), team, &percent(odds.win_rate, 4)]
                        .map(Cell::from),
                );
            }
        }
        let failure = (self.expect_failure_rate > 0.0).then(|| {
            format!(
                "FAILED: an `Expect` does not hold in {} of battles.",
                percent(self.expect_failure_rate, 4)
            )
        });
        let notes = [format!("{}.", count(self.states as u64, "state"))]
            .into_iter()
            .chain(failure)
            .map(|line| wrap(&line, 2, look))
            .collect();
        let tables = [outcomes, fights, means].map(|table| table.render(look));
        let start = [heading(&verdict::odds(self), look)].into_iter().chain(tables);
        paragraphs(start.chain(openings(self, look)).chain([notes]))
    }

    fn csv(&self) -> String {
        let wins = self.teams.iter().map(|(team, odds)| ("win_rate", team.as_str(), odds.win_rate));
        let lengths = [("mean", "rounds", self.mean_rounds), ("mean", "actions", self.mean_actions)];
        let metrics = self.metrics.iter().map(|(name, metric)| ("metric", name.as_str(), metric.mean));
        let rows =
            wins.chain(endings(self).map(|(name, rate)| ("rate", name, rate))).chain(lengths).chain(metrics);
        csv(
            ["measure", "name", "value"],
            rows.map(|(measure, name, value)| vec![Field::from(measure), name.into(), value.into()]),
        )
    }
}
