//! The answer to each question in a sentence, for the top of a text or a page.

use skirmish_formula::number::plain;
use skirmish_lab::{
    Change, Comparison, Difference, Estimate, Judgement, Lineup, Matchups, Odds, Opening, Quantity, Sim,
    Sweep, SweepPoint, Tuning, Watched,
};

use crate::words::{Digits, count, first_few, fixed, percent};

/// The likeliest of some named outcomes; the first among equals.
fn likeliest(outcomes: impl DoubleEndedIterator<Item = (String, f64)>) -> (String, f64) {
    outcomes.rev().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

pub(crate) const NOTHING_KNOWN: &str =
    "It was stopped before anything was measured (partial: stopped early).";

/// `A wins 61.3% of all battles`. If battles more often end without a winner, that comes first.
fn outcome<'a>(
    wins: impl DoubleEndedIterator<Item = (&'a String, f64)>,
    others: [f64; 3],
    decimals: u8,
    battles: &str,
) -> String {
    let endings = ["Nobody is left standing in", "Time runs out in", "Nothing is decided in"];
    let (ending, undecided) = likeliest(endings.map(String::from).into_iter().zip(others));
    let (team, won) = likeliest(wins.map(|(team, rate)| (team.clone(), rate)));
    let [ended, wins] = [undecided, won].map(|rate| percent(rate, decimals));
    match won {
        _ if won >= undecided => format!("{team} wins {wins} of {battles}"),
        0.0 => format!("{ending} {ended} of {battles}"),
        _ => format!("{ending} {ended} of {battles}, and {team} wins {wins}"),
    }
}

/// ` with A playing best for the most health`, or nothing if all follow their tactics.
fn playing(lineup: Option<&Lineup>) -> String {
    let Some(Lineup { play, maximize, minimize, .. }) = lineup else { return String::new() };
    let goal = maximize.as_ref().map(|it| format!(" to maximize {it}"));
    let goal = goal.or(minimize.as_ref().map(|it| format!(" to minimize {it}"))).unwrap_or_default();
    let each = play
        .iter()
        .filter(|(_, how)| *how != "tactics")
        .map(|(team, how)| format!("{team} playing {how}{}", if how == "random" { "" } else { &goal }));
    let each: Vec<String> = each.collect();
    if each.is_empty() { String::new() } else { format!(" with {}", first_few(&each, 4)) }
}

pub(crate) fn sim(sim: &Sim) -> String {
    if sim.battles == 0 {
        return NOTHING_KNOWN.into();
    }
    let others = [sim.draws, sim.timeouts, sim.undecided].map(|battles| battles as f64 / sim.battles as f64);
    let wins = sim.teams.iter().map(|(team, report)| (team, report.win_rate));
    let short = sim.precision.filter(|precision| !precision.reached && !sim.partial).map(|precision| {
        format!(" -n ran out before the precision of {} points was reached.", plain(precision.points))
    });
    let outcome = outcome(wins, others, 1, &count(sim.battles, "battle"));
    format!("{outcome}{}{}.{}", playing(sim.lineup.as_ref()), partial(sim.partial), short.unwrap_or_default())
}

/// `45.0% to 55.0%`, or `at least 3`.
pub(crate) fn bounds(judgement: &Judgement, digits: Digits) -> String {
    match [judgement.min, judgement.max].map(|bound| bound.map(|bound| digits.show(bound))) {
        [Some(min), Some(max)] => format!("{min} to {max}"),
        [Some(min), None] => format!("at least {min}"),
        [None, max] => format!("at most {}", max.unwrap_or_default()),
    }
}

/// `too low` or `too high` for a value outside its bounds, and `ok`; with a `?` if it is too close to call.
pub(crate) fn standing(judgement: &Judgement) -> String {
    let word = match judgement.actual.zip(judgement.min) {
        _ if judgement.passed => "ok",
        Some((actual, min)) if actual.value < min => "too low",
        _ => "too high",
    };
    format!("{word}{}", if judgement.conclusive { "" } else { "?" })
}

/// The digits that tell a result from its bounds, and the ends of its interval from each other.
pub(crate) fn judgement_digits(judgement: &Judgement) -> Digits {
    let digits = Digits::of(judgement.is_rate);
    let Some(actual) = judgement.actual else { return digits };
    let bounds = [judgement.min, judgement.max].into_iter().flatten();
    bounds.fold(digits.telling(actual.interval), |digits, bound| digits.telling([actual.value, bound]))
}

/// What each rule that never fired is about, and its path.
pub(crate) fn never_fired(sim: &Sim) -> Vec<(String, &str)> {
    let tactics = sim.never_fired.tactics.iter().map(|tactic| (tactic.action.clone(), &*tactic.path));
    let triggers = sim.never_fired.triggers.iter();
    tactics.chain(triggers.map(|trigger| (format!("on {}", trigger.on), &*trigger.path))).collect()
}

pub(crate) fn odds(odds: &Odds) -> String {
    let others = [odds.draw_rate, odds.timeout_rate, odds.undecided_rate];
    let wins = odds.teams.iter().map(|(team, odds)| (team, odds.win_rate));
    format!(
        "{}{}, worked out exactly.",
        outcome(wins, others, 4, "all battles"),
        playing(odds.lineup.as_ref())
    )
}

/// What sets one of the first situations of best play apart: `Hero, round 2: Orc health 12`.
pub(crate) fn situation(opening: &Opening) -> String {
    let round = (opening.round > 1).then(|| format!("round {}", opening.round));
    let facts: Vec<String> = round.into_iter().chain(opening.situation.iter().cloned()).collect();
    if facts.is_empty() { opening.who.clone() } else { format!("{}: {}", opening.who, first_few(&facts, 6)) }
}

/// Whether best play makes a move: `best`, or where it mixes its moves, `25.0000% of the time`.
pub(crate) fn when_made(it: &skirmish_lab::MoveValue) -> String {
    match it.share {
        _ if !it.chosen => String::new(),
        Some(share) => format!("{} of the time", percent(share, 4)),
        None => "best".into(),
    }
}

/// What a move of best play is worth.
pub(crate) fn worth(odds: &Odds, value: f64) -> String {
    let has_goal = odds.lineup.as_ref().is_some_and(|it| it.maximize.is_some() || it.minimize.is_some());
    if has_goal { fixed(value, 6) } else { percent(value, 4) }
}

pub(crate) fn partial(partial: bool) -> &'static str {
    if partial { " (partial: stopped early)" } else { "" }
}

/// `the win rate of A`
pub(crate) fn subject(watched: &Watched) -> String {
    match watched {
        Watched::Team(team) => format!("the win rate of {team}"),
        Watched::Metric(metric) => format!("the mean of {metric}"),
    }
}

/// How the watched number is printed.
pub(crate) fn digits(watched: &Watched) -> Digits {
    Digits::of(matches!(watched, Watched::Team(_)))
}

/// A value of the watched number.
pub(crate) fn amount(watched: &Watched, value: f64) -> String {
    digits(watched).show(value)
}

/// A measured value of it, with as many digits as its interval has.
pub(crate) fn measured(watched: &Watched, estimate: &Estimate) -> String {
    digits(watched).telling(estimate.interval).show(estimate.value)
}

/// `49.8% to 50.4%`, or nothing for an exact value.
pub(crate) fn interval(watched: &Watched, estimate: &Estimate) -> Option<String> {
    (estimate.interval[0] != estimate.interval[1]).then(|| digits(watched).span(estimate.interval))
}

/// The value at a point of a sweep. If something is expected of it, it has the digits that tell it from the bounds.
pub(crate) fn at_point(watched: &Watched, point: &SweepPoint) -> String {
    let result = point.reading.of(watched);
    point
        .expected
        .as_ref()
        .map_or_else(|| measured(watched, &result), |it| judgement_digits(it).show(result.value))
}

/// The two sides of a comparison, with the digits that tell them apart.
pub(crate) fn sides(row: &Difference) -> [String; 2] {
    let digits = if is_rate(row) {
        Digits::of(true).finer(1)
    } else {
        Digits::of(false).telling([row.first, row.second])
    };
    [row.first, row.second].map(|value| digits.show(value))
}

pub(crate) fn sweep(sweep: &Sweep) -> String {
    if sweep.points.is_empty() {
        return NOTHING_KNOWN.into();
    }
    let values = || sweep.points.iter().map(|point| point.reading.of(&sweep.watched).value);
    let ends = [f64::min, f64::max].map(|end| values().reduce(end).unwrap_or(0.0));
    let [low, high] = ends.map(|end| digits(&sweep.watched).telling(ends).show(end));
    let course = if low == high { format!("stays at {low}") } else { format!("ranges from {low} to {high}") };
    let by_rows = matches!(&sweep.axes[..], [axis] if axis.is_rows());
    let points = count(sweep.points.len() as u64, if by_rows { "row" } else { "point" });
    format!(
        "Over {points}, {} {course}{}.{}",
        subject(&sweep.watched),
        partial(sweep.partial),
        off_curve(sweep)
    )
}

/// A sentence on the rows that are not as `expect` has them, if it says anything of them.
fn off_curve(sweep: &Sweep) -> String {
    let judged = || sweep.points.iter().filter_map(|point| Some((point, point.expected.as_ref()?)));
    let off = judged()
        .filter(|(_, it)| !it.passed)
        .map(|(point, it)| format!("{} ({})", point.values.join(", "), standing(it)));
    let (off, close): (Vec<String>, _) = (off.collect(), judged().filter(|(_, it)| !it.conclusive).count());
    match off.len() {
        0 if judged().next().is_none() => String::new(),
        0 if close > 0 => {
            format!(" None is outside what is expected, though for {close} it is too close to call.")
        }
        0 => " None is outside what is expected.".into(),
        _ => format!(" Not as expected: {}.", first_few(&off, 6)),
    }
}

pub(crate) fn tuning(tuning: &Tuning) -> String {
    let Tuning { path, watched, value, confirmed, .. } = tuning;
    let (setting, target, subject) =
        (format!("{path}={}", plain(*value)), amount(watched, tuning.target), subject(watched));
    let how = interval(watched, confirmed)
        .map_or(String::new(), |interval| format!(" on fresh seeds ({interval})"));
    let result = format!("{}{how}", measured(watched, confirmed));
    let [first, last] = [0, tuning.trials.len() - 1].map(|index| plain(tuning.trials[index].value));
    let tried = format!("the {} tried from {first} to {last}", count(tuning.trials.len() as u64, "value"));
    if tuning.no_effect {
        let cause = match &tuning.overridden_by[..] {
            [] => "Nothing in this scenario may use it, or a class or a character may override it".into(),
            paths => format!("It is overridden by {}", first_few(paths, 3)),
        };
        return format!("{path} makes no difference: with each of {tried}, {subject} is {result}. {cause}.");
    }
    match tuning.jump {
        Some(sides) => {
            let [from, to] = sides.map(|side| amount(watched, side.result.value));
            let [below, above] = sides.map(|side| plain(side.value));
            format!(
                "The target of {target} lies in a jump: {subject} jumps from {from} to {to} between {path}={below} and {above}."
            )
        }
        None if tuning.reached => {
            format!("{setting} brings {subject} closest to {target}: it gives {result}.")
        }
        None => format!(
            "None of {tried} brings {subject} to {target}. The closest is {setting}, which gives {result}."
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
    let interval = |class: &str| matchups.classes.get(class).map_or([0.0; 2], |it| it.overall.interval);
    match best == worst {
        true => format!("Every class wins {} of its duels.", percent(most, 1)),
        false if interval(&best)[0] <= interval(&worst)[1] => format!(
            "No class clearly wins more duels than another: they win from {} to {}.",
            percent(-least, 1),
            percent(most, 1)
        ),
        false => format!(
            "{best} wins the most duels, {}; {worst} the fewest, {}.",
            percent(most, 1),
            percent(-least, 1)
        ),
    }
}

/// A difference or an end of its interval, with its sign; for rates, in percentage points.
pub(crate) fn signed(difference: &Difference, value: f64) -> String {
    Digits::of_difference(is_rate(difference)).telling(difference.interval).signed(value)
}

pub(crate) fn is_rate(difference: &Difference) -> bool {
    matches!(difference.quantity, Quantity::WinRate | Quantity::Rate)
}

/// `with seed 3`, or what else there is to say of a comparison's seeds.
pub(crate) fn seeds(comparison: &Comparison) -> String {
    let Comparison { seed, second_seed, .. } = comparison;
    match comparison.unused_seed {
        _ if seed != second_seed => {
            format!("the first with seed {seed} and the second with seed {second_seed}")
        }
        Some(unused) => format!("paired, with seed {seed} in place of the second one's own {unused}"),
        None => format!("paired, with seed {seed}"),
    }
}

pub(crate) fn comparison(comparison: &Comparison) -> String {
    if comparison.battles == 0 {
        return NOTHING_KNOWN.into();
    }
    let differences = &comparison.differences;
    let clear = |difference: &&Difference| matches!(difference.change, Change::Higher | Change::Lower);
    let verdict =
        match differences.iter().filter(clear).find(|difference| difference.quantity == Quantity::WinRate) {
            Some(clearest) => {
                let direction = if clearest.change == Change::Higher { "more" } else { "less" };
                let [by, low, high] = [clearest.difference, clearest.interval[0], clearest.interval[1]]
                    .map(|value| signed(clearest, value));
                let range = if comparison.exact { "exactly".into() } else { format!("{low} to {high}") };
                format!("{} wins {direction} often in the second: {by} points ({range})", clearest.name)
            }
            None if differences.iter().all(|difference| difference.change == Change::Identical) => {
                "There is no difference: every battle comes out the same".into()
            }
            None if differences.iter().all(|difference| difference.differing == 0) => format!(
                "No difference was seen in {}; a rate may still differ by up to {} points",
                count(comparison.battles, "battle"),
                Digits::of_difference(true)
                    .telling([0.0, differences[0].interval[1]])
                    .show(differences[0].interval[1])
            ),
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
