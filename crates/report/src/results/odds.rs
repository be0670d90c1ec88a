//! `odds`

use skirmish_lab::{Odds, Opening, Sim};

use super::breakdown;
use super::histogram::histogram;
use super::phrases::{self, ENDINGS};
use super::runs;
use super::sim::MAX_OUTCOMES;
use super::training::practice_notes;
use crate::document::{Bar, Block, Document, Medium, Place, Scale, Table, left_out};
use crate::html::provenance::Provenance;
use crate::html::{Page, falls};
use crate::report::Report;
use crate::sheet::{csv, row};
use crate::words::{count, first_few, fixed, grouped, percent, rounded, when};

const MAX_FIGHT_CHARTS: usize = 6;
const MAX_OPENINGS: usize = 8;
const BRIEF_MOVES: usize = 12;

/// Exact odds, with a sample of the same scenario for the breakdowns that are not worked out exactly.
#[derive(Clone, Copy, Debug)]
pub struct OddsWithSample<'a>(pub &'a Odds, pub &'a Sim);

impl Page for OddsWithSample<'_> {
    fn html(&self, provenance: &Provenance) -> String {
        let (mut document, sample) = (self.0.document(provenance), self.1);
        let source = format!(" Not exact: from a sample of {}.", count(sample.battles, "battle"));
        let notes = document.sections.pop();
        breakdown::add(&mut document, sample, &source);
        document.picture(falls::render(sample, &source));
        document.sections.extend(notes);
        document.html(provenance)
    }
}

impl Report for Odds {
    fn document(&self, _: &Provenance) -> Document {
        let wins = self.teams.iter().map(|(team, odds)| (team.as_str(), odds.win_rate));
        let outcome = phrases::outcome(wins.clone(), endings(self), 4, "all battles")
            + &phrases::playing(self.lineup.as_ref());
        let mut document = Document::new("Exact odds", format!("{outcome}, worked out exactly."));
        document.figures([
            ("Mean rounds", rounded(self.mean_rounds)),
            ("Mean actions", rounded(self.mean_actions)),
            ("States", grouped(self.states as u64)),
        ]);
        let rows = phrases::outcomes(wins, endings(self));
        let outcomes = Table::of(&rows)
            .name("Outcome", |(name, ..)| name)
            .number("Probability", |(_, rate, _)| fixed(*rate, 12))
            .value("Chance", |(_, rate, _)| percent(*rate, 4))
            .only(Medium::Page)
            .bars(|(_, rate, color)| Bar::new("Share of battles", Scale::Rate, *rate).colored(*color))
            .heaviest(MAX_OUTCOMES, "outcomes, the rarest", |(_, rate, _)| *rate);
        document.section(Place::Body, "Who wins", "These chances are exact.").add(outcomes);
        runs::add_run(&mut document, self.run.as_ref(), 4);
        runs::add_choices(&mut document, &self.choices, 4);
        let has_several = self.fights.len() > 1 || self.run.is_some();
        let teams = self
            .fights
            .iter()
            .flat_map(|fight| fight.teams.iter().map(move |(team, it)| (fight, team, it.win_rate)));
        let fights = Table::of(teams.filter(|(.., wins)| has_several && *wins > 0.0))
            .name("Fight", |(fight, ..)| &fight.name)
            .number("Reached", |(fight, ..)| percent(fight.reached, 4))
            .number("Times a run", |(fight, ..)| fight.fought.map_or(String::new(), |times| fixed(times, 4)))
            .name("Team", |(_, team, _)| team)
            .number("Wins", |(.., wins)| percent(wins, 4));
        document.section(Place::Body, "Fight by fight", "").add(fights);
        for fight in self.fights.iter().take(MAX_FIGHT_CHARTS) {
            let lengths = fight.rounds.iter().map(|(rounds, chance)| (u64::from(*rounds), *chance));
            let lead =
                format!("Exact, for the battles that reach it: {}% of them.", rounded(fight.reached * 100.0));
            document
                .section(Place::Page, &format!("How long {} takes", fight.name), &lead)
                .extend(histogram("Rounds in the fight", lengths));
        }
        document.section(Place::Page, "", "").extend(left_out(self.fights.len(), MAX_FIGHT_CHARTS, "fights"));
        let lengths = [("rounds", self.mean_rounds, &[][..]), ("actions", self.mean_actions, &[])];
        let metrics = self.metrics.iter().map(|(name, it)| (name.as_str(), it.mean, &it.distribution[..]));
        let mut means = Table::of(lengths.into_iter().chain(metrics))
            .name("Per battle", |it| it.0)
            .number("Mean", |it| fixed(it.1, 9));
        for (heading, share) in [("Min", 0.0), ("5%", 0.05), ("Median", 0.5), ("95%", 0.95), ("Max", 1.0)] {
            means = means.number(heading, |it| quantile(it.2, share)).only(Medium::Page);
        }
        document.section(Place::Body, "Means", "Exact.").add(means);
        let openings = self.opening.as_deref().unwrap_or_default();
        let more = openings.len().saturating_sub(MAX_OPENINGS);
        document
            .section(Place::Body, "The first decision", "What each move is worth, if best play follows it.")
            .extend(openings.iter().take(MAX_OPENINGS).flat_map(|it| opening(self, it)))
            .extend((more > 0).then(|| Block::Note(format!("and {more} more; --format json shows all"))));
        let failure =
            format!("in {} of battles: an `Expect` does not hold.", percent(self.expect_failure_rate, 4));
        let states = format!("{}.", count(self.states as u64, "state"));
        document
            .notes(
                practice_notes(self.lineup.iter().flat_map(|it| &it.practice))
                    .chain([runs::caveat(&self.choices), states]),
            )
            .extend((self.expect_failure_rate > 0.0).then(|| phrases::failure(failure)));
        document
    }

    fn csv(&self) -> String {
        let wins = self.teams.iter().map(|(team, odds)| row!["win_rate", *team, odds.win_rate]);
        let others = ENDINGS.into_iter().zip(endings(self)).map(|(name, rate)| row!["rate", name, rate]);
        let lengths = [row!["mean", "rounds", self.mean_rounds], row!["mean", "actions", self.mean_actions]];
        let metrics = self.metrics.iter().map(|(name, metric)| row!["metric", *name, metric.mean]);
        let run = runs::figures(self.run.as_ref(), &self.choices).into_iter();
        let run = run.map(|([section, name, part], measure, value)| {
            row![measure, if section == "run" { part } else { format!("{name}.{part}") }, value]
        });
        csv(false, ["measure", "name", "value"], wins.chain(others).chain(lengths).chain(metrics).chain(run))
    }
}

fn endings(odds: &Odds) -> [f64; 3] {
    [odds.draw_rate, odds.timeout_rate, odds.undecided_rate]
}

/// The lowest value of a distribution at or below which lies this share of it.
fn quantile(distribution: &[(f64, f64)], share: f64) -> String {
    let mut below = 0.0;
    let reached = distribution.iter().find(|(_, chance)| {
        below += chance;
        share < 1.0 && below >= share - 1e-12
    });
    reached.or(distribution.last()).map_or(String::new(), |(value, _)| rounded(*value))
}

/// One of the first situations of best play, and what each move is worth there.
fn opening(odds: &Odds, opening: &Opening) -> [Block; 2] {
    let round = (opening.round > 1).then(|| format!("round {}", opening.round));
    let facts = Vec::from_iter(round.into_iter().chain(opening.situation.iter().cloned()));
    let (share, facts) =
        (percent(opening.probability, 2), when(!facts.is_empty(), format!(": {}", first_few(&facts, 6))));
    let has_goal = odds.lineup.as_ref().is_some_and(|it| it.maximize.is_some() || it.minimize.is_some());
    let mut moves = Vec::from_iter(&opening.moves);
    moves.sort_by_key(|it| !it.chosen);
    let table = Table::of(moves)
        .name("Move", |it| it.name())
        .number("Value", |it| if has_goal { fixed(it.value, 6) } else { percent(it.value, 4) })
        .name("", |it| {
            when(it.chosen, it.share.map_or("best".into(), |share| percent(share, 4) + " of the time"))
        })
        .brief(BRIEF_MOVES, "--format json");
    [Block::Note(format!("First decision in {share} of battles, for {}{facts}", opening.who)), table.into()]
}
