//! The answer to each question in a sentence, for the top of a text or a page.

use skirmish_lab::{
    Change, Comparison, Difference, Estimate, Matchups, Odds, Quantity, Sim, Sweep, Tuning, Watched,
};

use crate::words::{count, fixed, percent, rounded};

/// The likeliest of some named outcomes; the first among equals.
fn likeliest(outcomes: impl DoubleEndedIterator<Item = (String, f64)>) -> (String, f64) {
    outcomes.rev().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

fn outcomes<'a>(
    wins: impl Iterator<Item = (&'a String, f64)>,
    others: [f64; 3],
) -> std::vec::IntoIter<(String, f64)> {
    let others = ["Nobody is left standing in", "Time runs out in", "Nothing is decided in"]
        .map(String::from)
        .into_iter()
        .zip(others);
    let wins: Vec<_> = wins.map(|(team, rate)| (format!("{team} wins"), rate)).collect();
    // A win rate is what was asked for, so the other endings lead only when nobody ever wins.
    if wins.iter().any(|(_, rate)| *rate > 0.0) { wins } else { others.collect() }.into_iter()
}

pub(crate) fn sim(sim: &Sim) -> String {
    let others =
        [sim.draws, sim.timeouts, sim.undecided].map(|battles| battles as f64 / sim.battles.max(1) as f64);
    let (outcome, rate) =
        likeliest(outcomes(sim.teams.iter().map(|(team, report)| (team, report.win_rate)), others));
    format!("{outcome} {} of {}{}.", percent(rate, 1), count(sim.battles, "battle"), partial(sim.partial))
}

/// What each rule that never fired is about, and its path.
pub(crate) fn never_fired(sim: &Sim) -> Vec<(String, &str)> {
    let tactics = sim.never_fired.tactics.iter().map(|tactic| (tactic.action.clone(), &*tactic.path));
    let triggers = sim.never_fired.triggers.iter();
    tactics.chain(triggers.map(|trigger| (format!("on {}", trigger.on), &*trigger.path))).collect()
}

pub(crate) fn odds(odds: &Odds) -> String {
    let others = [odds.draw_rate, odds.timeout_rate, odds.undecided_rate];
    let (outcome, rate) =
        likeliest(outcomes(odds.teams.iter().map(|(team, odds)| (team, odds.win_rate)), others));
    format!("{outcome} {} of all battles, worked out exactly.", percent(rate, 4))
}

fn partial(partial: bool) -> &'static str {
    if partial { " (partial: stopped early)" } else { "" }
}

/// `the win rate of A`
pub(crate) fn subject(watched: &Watched) -> String {
    match watched {
        Watched::Team(team) => format!("the win rate of {team}"),
        Watched::Metric(metric) => format!("the mean of {metric}"),
    }
}

/// A value of the watched number.
pub(crate) fn amount(watched: &Watched, value: f64) -> String {
    if matches!(watched, Watched::Team(_)) { percent(value, 1) } else { rounded(value) }
}

/// `49.8% to 50.4%`, or nothing for an exact value.
pub(crate) fn interval(watched: &Watched, estimate: &Estimate) -> Option<String> {
    let [low, high] = estimate.interval;
    (low != high).then(|| format!("{} to {}", amount(watched, low), amount(watched, high)))
}

pub(crate) fn sweep(sweep: &Sweep) -> String {
    let values = || sweep.points.iter().map(|point| point.reading.of(&sweep.watched).value);
    let [low, high] =
        [f64::min, f64::max].map(|end| amount(&sweep.watched, values().reduce(end).unwrap_or(0.0)));
    let course = if low == high { format!("stays at {low}") } else { format!("ranges from {low} to {high}") };
    format!(
        "Over {}, {} {course}{}.",
        count(sweep.points.len() as u64, "point"),
        subject(&sweep.watched),
        partial(sweep.partial)
    )
}

pub(crate) fn tuning(tuning: &Tuning) -> String {
    let Tuning { path, watched, value, confirmed, .. } = tuning;
    let (setting, target) =
        (format!("{path}={}", skirmish_formula::number::plain(*value)), amount(watched, tuning.target));
    let how = interval(watched, confirmed)
        .map_or(String::new(), |interval| format!(" on fresh seeds ({interval})"));
    let result = format!("{}{how}", amount(watched, confirmed.value));
    match tuning.reached {
        true => format!("{setting} brings {} closest to {target}: it gives {result}.", subject(watched)),
        false => format!(
            "This range cannot bring {} to {target}. The closest is {setting}, which gives {result}.",
            subject(watched)
        ),
    }
}

pub(crate) fn matchups(matchups: &Matchups) -> String {
    let overall = |sign: f64| {
        likeliest(
            matchups.classes.iter().map(move |(class, record)| (class.clone(), sign * record.overall.value)),
        )
    };
    let ((best, most), (worst, least)) = (overall(1.0), overall(-1.0));
    match best == worst {
        true => format!("Every class wins {} of its duels.", percent(most, 1)),
        false => format!(
            "{best} wins the most duels, {}; {worst} the fewest, {}.",
            percent(most, 1),
            percent(-least, 1)
        ),
    }
}

/// A difference or an end of its interval, with its sign; for rates, in percentage points.
pub(crate) fn signed(difference: &Difference, value: f64) -> String {
    let size = if is_rate(difference) { fixed(value * 100.0, 2) } else { rounded(value) };
    if value > 0.0 { format!("+{size}") } else { size }
}

pub(crate) fn is_rate(difference: &Difference) -> bool {
    matches!(difference.quantity, Quantity::WinRate | Quantity::Rate)
}

pub(crate) fn comparison(comparison: &Comparison) -> String {
    let differences = &comparison.differences;
    let clear = |difference: &&Difference| matches!(difference.change, Change::Higher | Change::Lower);
    let verdict = match differences
        .iter()
        .filter(clear)
        .find(|difference| difference.quantity == Quantity::WinRate)
    {
        Some(clearest) => {
            let direction = if clearest.change == Change::Higher { "more" } else { "less" };
            let [by, low, high] = [clearest.difference, clearest.interval[0], clearest.interval[1]]
                .map(|value| signed(clearest, value));
            format!("{} wins {direction} often in the second: {by} points ({low} to {high})", clearest.name)
        }
        None if differences.iter().all(|difference| difference.change == Change::Identical) => {
            "There is no difference: every battle comes out the same".into()
        }
        None => match differences
            .iter()
            .filter(clear)
            .map(|difference| difference.name.as_str())
            .collect::<Vec<_>>()
        {
            others if others.is_empty() => {
                format!("{} show no clear difference", count(comparison.battles, "battle"))
            }
            others => format!("No win rate clearly differs; these do: {}", others.join(", ")),
        },
    };
    format!("{verdict}{}.", partial(comparison.partial))
}
