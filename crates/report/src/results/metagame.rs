//! The equilibrium of `matchups`.

use skirmish_formula::number::sort_key;
use skirmish_lab::{Estimate, Matchups, TeamShare};

use super::phrases::listing;
use crate::document::{Bar, Block, Cell, Document, Grid, Place, Scale, Side, Table};
use crate::sheet::{csv, row};
use crate::words::{Digits, count, grouped, percent, when};

const MAX_ROWS: usize = 30;
/// A page's grid has the teams that are brought most often.
const MAX_IN_GRID: usize = 12;

fn name(members: &[String]) -> String {
    members.join(" + ")
}

/// The whole document, where teams of `size` classes have played.
pub(super) fn of_teams(matchups: &Matchups, size: usize) -> Document {
    let Matchups { equilibrium, candidates, seed, level, .. } = matchups;
    let teams = count(*candidates as u64, "team");
    let headline = match &equilibrium[..] {
        [] => String::new(),
        [only] => format!("Of {teams} of {size}, none was found to beat {}.", name(&only.members)),
        [first, ..] => format!(
            "Of {teams} of {size}, the equilibrium mixes {}; {} is brought most, {} of the time.",
            equilibrium.len(),
            name(&first.members),
            percent(first.share, 1)
        ),
    };
    let (mut document, all_pairs) = (Document::new("Metagame", headline), candidates * (candidates - 1) / 2);
    let pairs = format!("{} of {}", grouped(matchups.pairings as u64), grouped(all_pairs as u64));
    document.figures([
        ("Teams", grouped(*candidates as u64)),
        ("In the equilibrium", grouped(equilibrium.len() as u64)),
        ("Pairings played", pairs.clone()),
        ("Won by the first side", percent(matchups.first_win_rate, 1)),
    ]);
    add_mix(&mut document, matchups, "Team");
    let mut usage = Vec::from_iter(&matchups.usage);
    usage.sort_by_cached_key(|it| sort_key(-it.1));
    let usage = Table::of(usage)
        .name("Class", |(class, _)| class)
        .value("Usage", |(_, share)| percent(*share, 1))
        .bars(|(_, share)| Bar::new("Share of the teams that are brought", Scale::Rate, *share))
        .top(MAX_ROWS);
    document.section(Place::Body, "Usage", "How often a team of the equilibrium has each class.").add(usage);
    let lead = "Each team's score, with its 95% interval. A battle without a winner counts as half a win.";
    document
        .section(Place::Page, "Team against team", lead)
        .extend((equilibrium.len() > 1).then(|| grid(equilibrium)));
    let neither = when(
        matchups.no_winner_rate > 0.0,
        format!("; {} have no winner", percent(matchups.no_winner_rate, 1)),
    );
    let how = format!(
        "Level {level}, seed {seed}, {pairs} pairings played, and those within the mix in at least {} from each side. \
        The first side wins {}{neither}.",
        count(matchups.battles, "battle"),
        percent(matchups.first_win_rate, 1)
    );
    document.notes([best_answer(matchups), never_used(matchups), how]);
    document
}

/// `noun` is what the mix is of.
pub(super) fn add_mix(document: &mut Document, matchups: &Matchups, noun: &str) {
    let table = Table::of(&matchups.equilibrium)
        .name(noun, |team| name(&team.members))
        .value("Equilibrium", |team| percent(team.share, 1))
        .bars(|team| Bar::new("How often it is brought", Scale::Rate, team.share))
        .top(MAX_ROWS);
    let lead = "What good players bring, if neither knows what the other will. It is worked out from sampled battles.";
    document.section(Place::Body, "The equilibrium", lead).add(table);
}

pub(super) fn best_answer(matchups: &Matchups) -> String {
    let Some(best) = &matchups.best_answer else { return String::new() };
    let gain =
        Digits::of_difference(true).phrase(Estimate { value: best.gain, interval: best.interval }, " points");
    let advice = when(best.interval[0] > 0.0, " So the mix can be beaten; raise -n for a better one.");
    format!(
        "The best answer to the equilibrium, {}, gains {gain} over an even score.{advice}",
        name(&best.members)
    )
}

pub(super) fn never_used(matchups: &Matchups) -> String {
    let unused = matchups.usage.iter().filter(|(_, share)| **share == 0.0);
    listing("Never used in it:", unused.map(|(class, _)| class.clone()), 12)
}

fn grid(equilibrium: &[TeamShare]) -> Block {
    let shown = &equilibrium[..equilibrium.len().min(MAX_IN_GRID)];
    let side = |title: &str, label: fn(usize, &TeamShare) -> String| Side {
        title: title.into(),
        names: shown.iter().zip(1..).map(|(team, number)| label(number, team)).collect(),
        is_scale: false,
        paged: (0..shown.len()).collect(),
    };
    let rows = side("the team that scores this", |number, team| format!("{number}. {}", name(&team.members)));
    let columns = side("its opponent, by number", |number, _| number.to_string());
    let cell = |estimate: Estimate| Cell {
        estimate,
        text: percent(estimate.value, 1),
        remark: String::new(),
        closest: false,
        missed: false,
    };
    let row = |own: usize| {
        (0..shown.len()).map(|other| (own != other).then(|| cell(shown[own].against[other]))).collect()
    };
    Block::Grid(Grid {
        rows,
        columns,
        cells: (0..shown.len()).map(row).collect(),
        is_rate: true,
        target: None,
    })
}

/// The teams of the equilibrium and the usage of each class, as CSV.
pub(super) fn table(matchups: &Matchups) -> String {
    let teams = matchups.equilibrium.iter().map(|team| row!["team", name(&team.members), team.share]);
    let classes = matchups.usage.iter().map(|(class, share)| row!["class", *class, *share]);
    csv(false, ["kind", "name", "share"], teams.chain(classes))
}
