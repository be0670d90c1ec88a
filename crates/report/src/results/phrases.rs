//! Words that several results use.

use skirmish_lab::{Judgement, Lineup, Watched};

use crate::document::{Block, Color, Scale};
use crate::words::{Digits, first_few, percent, when};

/// The label of the `skirmish set` command that applies an answer.
pub(super) const APPLY: &str = "To write it into the files";
pub(super) const NOTHING_KNOWN: &str =
    "It was stopped before anything was measured (partial: stopped early).";
pub(super) const WHISKERS: &str = "Whiskers are 95% intervals.";
/// The ways in which a battle ends without a winner.
pub(super) const ENDINGS: [&str; 3] = ["draw", "timeout", "undecided"];

pub(super) fn partial(partial: bool) -> String {
    when(partial, " (partial: stopped early)")
}

/// Each team's wins and those of the other [`ENDINGS`] that occur, with the name and the colour of each.
pub(super) fn outcomes<'a, T: Default + PartialEq>(
    wins: impl Iterator<Item = (&'a str, T)>,
    others: [T; 3],
) -> Vec<(String, T, Color)> {
    let wins = wins.zip(0..).map(|((team, it), index)| (format!("{team} wins"), it, Color::Series(index)));
    let others = ENDINGS.into_iter().zip(others).filter(|(_, it)| *it != T::default());
    wins.chain(others.map(|(name, it)| (name.into(), it, Color::Muted))).collect()
}

/// The likeliest of some named outcomes; the first among equals.
fn likeliest<'a>(outcomes: impl DoubleEndedIterator<Item = (&'a str, f64)>) -> (&'a str, f64) {
    outcomes.rev().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

/// `A wins 61.3% of all battles`. If battles more often have one of the other [`ENDINGS`], that comes first.
pub(super) fn outcome<'a>(
    wins: impl DoubleEndedIterator<Item = (&'a str, f64)>,
    others: [f64; 3],
    decimals: u8,
    battles: &str,
) -> String {
    let endings = ["Nobody is left standing in", "Time runs out in", "Nothing is decided in"];
    let ((ending, undecided), (team, won)) = (likeliest(endings.into_iter().zip(others)), likeliest(wins));
    let [ended, wins] = [undecided, won].map(|rate| percent(rate, decimals));
    match won {
        _ if won >= undecided => format!("{team} wins {wins} of {battles}"),
        0.0 => format!("{ending} {ended} of {battles}"),
        _ => format!("{ending} {ended} of {battles}, and {team} wins {wins}"),
    }
}

/// ` with A playing best to maximize health`, or nothing if all follow their tactics.
pub(super) fn playing(lineup: Option<&Lineup>) -> String {
    let Some(Lineup { play, maximize, minimize, .. }) = lineup else { return String::new() };
    let goal = maximize.as_ref().map(|it| format!(" to maximize {it}"));
    let goal = goal.or(minimize.as_ref().map(|it| format!(" to minimize {it}"))).unwrap_or_default();
    let each = play.iter().filter(|(_, how)| *how != "tactics");
    let each = each.map(|(team, how)| format!("{team} playing {how}{}", when(how != "random", &goal)));
    let each = Vec::from_iter(each);
    when(!each.is_empty(), format!(" with {}", first_few(&each, 4)))
}

/// `the win rate of A`
pub(super) fn subject(watched: &Watched) -> String {
    match watched {
        Watched::Team(team) => format!("the win rate of {team}"),
        Watched::Metric(metric) => format!("the mean of {metric}"),
    }
}

/// How the watched number is printed.
pub(super) fn digits(watched: &Watched) -> Digits {
    Digits::of(watched.is_rate())
}

/// The title and the scale of an axis for a rate, or else for a mean.
pub(super) fn axis(watched: &Watched) -> (String, Scale) {
    match watched {
        Watched::Team(team) => (format!("Win rate of {team}"), Scale::Rate),
        Watched::Metric(metric) => (format!("Mean of {metric}"), Scale::Amount),
    }
}

/// `Not ranked: A, B and 3 more.`, or nothing without any names.
pub(super) fn listing(label: &str, names: impl IntoIterator<Item = String>, most: usize) -> String {
    let names = Vec::from_iter(names);
    when(!names.is_empty(), format!("{label} {}.", first_few(&names, most)))
}

/// `45.0% to 55.0%`, or `at least 3`.
pub(super) fn bounds(judgement: &Judgement, digits: Digits) -> String {
    match [judgement.min, judgement.max].map(|bound| bound.map(|bound| digits.show(bound))) {
        [Some(min), Some(max)] => format!("{min} to {max}"),
        [Some(min), None] => format!("at least {min}"),
        [None, max] => format!("at most {}", max.unwrap_or_default()),
    }
}

/// The range that a judgement allows, with infinite ends where it has no bounds.
pub(super) fn allowed(judgement: &Judgement) -> [f64; 2] {
    [judgement.min.unwrap_or(f64::NEG_INFINITY), judgement.max.unwrap_or(f64::INFINITY)]
}

/// `too low` or `too high` for a value outside its bounds, and `ok`; with a `?` if it is too close to call.
pub(super) fn standing(judgement: &Judgement) -> String {
    let word = match judgement.actual.zip(judgement.min) {
        _ if judgement.passed => "ok",
        Some((actual, min)) if actual.value < min => "too low",
        _ => "too high",
    };
    word.to_owned() + &when(!judgement.conclusive, "?")
}

/// The digits that tell a result from its bounds, and the ends of its interval from each other.
pub(super) fn judgement_digits(judgement: &Judgement) -> Digits {
    let digits = Digits::of(judgement.is_rate);
    let Some(actual) = judgement.actual else { return digits };
    let bounds = [judgement.min, judgement.max].into_iter().flatten();
    bounds.fold(digits.telling(actual.interval), |digits, bound| digits.telling([actual.value, bound]))
}

/// What was expected, and what was found.
pub(super) fn finding(judgement: &Judgement) -> String {
    let (Some(actual), digits) = (judgement.actual, judgement_digits(judgement)) else {
        return judgement.what.clone();
    };
    let doubt = when(!judgement.conclusive, "; the sample is too small to decide, so raise -n");
    format!(
        "{}: expected {}, actual {}{doubt}",
        judgement.what,
        bounds(judgement, digits),
        digits.phrase(actual, "")
    )
}

/// The [`finding`], marked as `ok` or `FAILED`.
pub(super) fn judged(judgement: &Judgement) -> Block {
    let mark = if judgement.passed { "ok" } else { "FAILED" }.to_owned() + &when(!judgement.conclusive, "?");
    Block::Finding { passed: judgement.passed, mark, text: finding(judgement) }
}

/// A failure that has no bounds, such as that of an `Expect` action.
pub(super) fn failure(text: String) -> Block {
    Block::Finding { passed: false, mark: "FAILED".into(), text }
}
