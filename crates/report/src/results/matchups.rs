//! `matchups`

use skirmish_lab::{ClassRecord, Matchups};

use super::metagame;
use super::phrases::WHISKERS;
use super::training::practice_notes;
use crate::document::{Bar, Block, Cell, Document, Grid, Place, Role, Scale, Side, Table, spread};
use crate::html::provenance::Provenance;
use crate::report::Report;
use crate::sheet::{csv, row};
use crate::words::{Digits, count, fixed, grouped, percent, when};

/// The most classes, and the most one-sided pairs, of a page.
const MAX_SHOWN: usize = 30;
/// From here on a win rate rounds to 100%, and no longer tells pairs apart.
const ROUT: f64 = 0.995;

type Class<'a> = (&'a String, &'a ClassRecord);

impl Report for Matchups {
    fn document(&self, _: &Provenance) -> Document {
        if let Some(size) = self.team_size {
            return metagame::of_teams(self, size);
        }
        let mut ranked = Vec::from_iter(&self.classes);
        let health = |it: &ClassRecord| it.margins.values().map(|margin| margin.health_left).sum::<f64>();
        ranked.sort_by(|(_, a), (_, b)| {
            b.overall.value.total_cmp(&a.overall.value).then(health(b).total_cmp(&health(a)))
        });
        let mut document = Document::new("Matchups", headline(&ranked));
        let [first, neither] = [self.first_win_rate, self.no_winner_rate].map(|rate| percent(rate, 1));
        document.figures([
            ("Duels a pair, from each side", grouped(self.battles)),
            ("Level", self.level.to_string()),
            ("Won by the first listed", first.clone()),
            ("Won by neither", neither.clone()),
        ]);
        let lead = "Each rate has its 95% interval. Where a class all but always wins, also how much of its health it keeps.";
        document.section(Place::Body, "Class against class", lead).add(grid(&ranked));
        let overall = Table::of(&ranked)
            .name("Class", |(class, _)| *class)
            .estimate("Overall", |(_, it)| (Digits::of(true), it.overall))
            .bars(|(_, it)| Bar::of("Share of duels won", Scale::Rate, it.overall))
            .paged(
                spread(ranked.len(), MAX_SHOWN, None),
                "classes, evenly by rank; --format csv has them all",
            );
        document.section(Place::Body, "Against all others", WHISKERS).add(overall);
        metagame::add_mix(&mut document, self, "Class");
        let lead = "One class wins 99.5% of these duels or more. The health that it keeps, on average, shows how easily.";
        document.section(Place::Page, "One-sided pairs", lead).add(routs(self));
        let rates = self.classes.values().flat_map(|record| record.against.values());
        let widest = rates.map(|rate| rate.interval[1] - rate.interval[0]).fold(0.0, f64::max);
        let (Self { level, seed, .. }, battles) = (self, count(self.battles, "battle"));
        let (error, neither) = (
            fixed((widest * 500.0).ceil() / 10.0, 1),
            when(self.no_winner_rate > 0.0, format!("; {neither} have no winner")),
        );
        document.notes([metagame::best_answer(self), metagame::never_used(self), format!(
            "Level {level}, seed {seed}, {battles} from each side, so a cell is good to about {error} points. \
            Whoever is listed first wins {first}{neither}."
        )]).extend(practice_notes(&self.practice).map(Block::Note));
        document
    }

    /// A class's overall record has no opponent.
    fn csv(&self) -> String {
        if self.team_size.is_some() {
            return metagame::table(self);
        }
        let rows = self.classes.iter().flat_map(|(class, record)| {
            record.against.iter().map(|(other, rate)| row![*class, *other, *rate]).chain([row![
                *class,
                "",
                record.overall
            ]])
        });
        csv(false, ["class", "against", "win_rate", "low", "high"], rows)
    }
}

fn headline(ranked: &[Class<'_>]) -> String {
    let Some(((best, top), (worst, bottom))) = ranked.first().zip(ranked.last()) else {
        return String::new();
    };
    let [most, least] = [top, bottom].map(|it| percent(it.overall.value, 1));
    if top.overall.value == bottom.overall.value {
        format!("Every class wins {most} of its duels.")
    } else if top.overall.interval[0] <= bottom.overall.interval[1] {
        format!("No class clearly wins more duels than another: they win from {least} to {most}.")
    } else {
        format!("{best} wins the most duels, {most}; {worst} the fewest, {least}.")
    }
}

fn grid(ranked: &[Class<'_>]) -> Block {
    let cell = |(class, record): &Class<'_>, (other, _): &Class<'_>| {
        let (estimate, margin) =
            (*record.against.get(*other).filter(|_| class != other)?, record.margins.get(*other)?);
        let remark = when(estimate.value >= ROUT, format!("keeps {}", percent(margin.health_left, 0)));
        Some(Cell { estimate, text: percent(estimate.value, 1), remark, closest: false, missed: false })
    };
    let [rows, columns] = ["the class that wins this often", "its opponent"].map(|title| Side {
        title: title.into(),
        names: ranked.iter().map(|(class, _)| (*class).clone()).collect(),
        is_scale: false,
        paged: spread(ranked.len(), MAX_SHOWN, None),
    });
    let cells = ranked.iter().map(|row| ranked.iter().map(|column| cell(row, column)).collect()).collect();
    Block::Grid(Grid { rows, columns, cells, is_rate: true, target: None })
}

/// The pairs in which one class all but always wins, the most one-sided first.
fn routs(matchups: &Matchups) -> Block {
    let mut pairs = Vec::from_iter(matchups.classes.iter().flat_map(|(class, record)| {
        let won = record.margins.iter().filter(|(other, _)| record.against[*other].value >= ROUT);
        won.map(move |(other, margin)| (class, other, margin))
    }));
    pairs.sort_by(|(.., a), (.., b)| {
        b.health_left.total_cmp(&a.health_left).then(a.rounds.total_cmp(&b.rounds))
    });
    Table::of(&pairs)
        .name("Class", |(class, ..)| *class)
        .name("", |(_, other, _)| format!("over {other}"))
        .value("Health", |(.., it)| format!("keeps {}", percent(it.health_left, 1)))
        .column(Role::Interval, "Length", |(.., it)| format!("in {} rounds", fixed(it.rounds, 1)))
        .bars(|(.., it)| Bar::new("Health that it keeps", Scale::Rate, it.health_left))
        .paged(spread(pairs.len(), MAX_SHOWN, None), "pairs, evenly by rank; --format json has them all")
        .into()
}
