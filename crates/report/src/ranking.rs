//! What the text and the page of `rank` both say.

use skirmish_formula::number::plain;
use skirmish_lab::{Estimate, FieldKind, Ranked, Ranking, Watched};

use crate::verdict::{self, NOTHING_KNOWN, subject};
use crate::words::{Digits, count, first_few, grouped};

pub(crate) fn is_rate(ranking: &Ranking) -> bool {
    matches!(ranking.watched, Watched::Team(_))
}

/// A gain with its sign, and its interval unless it is exact.
pub(crate) fn gain(ranking: &Ranking, gain: &Estimate) -> (String, Option<String>) {
    let digits = Digits::of_difference(is_rate(ranking));
    let digits = digits.telling(if ranking.exact { [0.0, gain.value] } else { gain.interval });
    (digits.signed(gain.value), (!ranking.exact).then(|| digits.signed_span(gain.interval)))
}

/// The words that stand beside a candidate in a table or a chart.
pub(crate) fn marks(candidate: &Ranked, tied: bool) -> impl Iterator<Item = &'static str> {
    tied.then_some("tied").into_iter().chain(candidate.unused.as_ref().map(|_| "never used"))
}

/// What a candidate is called in a heading.
pub(crate) fn noun(ranking: &Ranking) -> &'static str {
    match ranking.kind {
        FieldKind::Vary => "Combination",
        FieldKind::Items => "Item",
        FieldKind::Gear => "Set",
        FieldKind::Stats => "Stat",
        FieldKind::Without => "Without",
    }
}

/// The round price that worth is quoted for: about that of a typical item.
pub(crate) fn price_unit(ranking: &Ranking) -> f64 {
    let mut prices: Vec<f64> = ranking.for_price().iter().filter_map(|(item, _)| item.price).collect();
    prices.sort_by(f64::total_cmp);
    let median = prices.get(prices.len() / 2).copied().unwrap_or(1.0);
    std::iter::successors(Some(1.0), |unit| Some(unit * 10.0))
        .find(|unit| unit * 10.0 > median)
        .unwrap_or(1.0)
}

pub(crate) fn scaled(estimate: &Estimate, factor: f64) -> Estimate {
    Estimate { value: estimate.value * factor, interval: estimate.interval.map(|end| end * factor) }
}

/// `+3.10 points (+2.50 to +3.70)`
fn phrase(ranking: &Ranking, estimate: &Estimate, per: &str) -> String {
    let (value, interval) = gain(ranking, estimate);
    let unit = if is_rate(ranking) { " points" } else { "" };
    format!("{value}{unit}{per}{}", interval.map_or(String::new(), |interval| format!(" ({interval})")))
}

/// `A does best`, or `A, tied with 2 others, does best`, given whether each is tied. `order` is as in `for their price`.
fn claim(first: &Ranked, ties: Vec<bool>, best: &str, order: &str) -> String {
    match ties.iter().filter(|tied| **tied).count() as u64 {
        0 => format!("{} {best}", first.name),
        all if all == ties.len() as u64 => {
            format!("All {} are tied{order}, with {} first", grouped(all), first.name)
        }
        tied => format!("{}, tied with {}, {best}", first.name, count(tied - 1, "other")),
    }
}

/// What sets the first candidate apart, and what its gain is for. It is said to be good for the character only if
/// the order is by the wins of the character's own team.
fn distinction(ranking: &Ranking) -> (String, &'static str) {
    let who = ranking.character.as_deref().unwrap_or("");
    let is_own = !ranking.lowest
        && matches!(&ranking.watched, Watched::Team(team) if ranking.team.as_ref() == Some(team));
    let aim = match (&ranking.watched, ranking.lowest) {
        (Watched::Team(team), false) => format!("for {team}"),
        (Watched::Team(team), true) => format!("against {team}"),
        (Watched::Metric(metric), false) => format!("to raise {metric}"),
        (Watched::Metric(metric), true) => format!("to lower {metric}"),
    };
    let tried = if ranking.local { ", of the sets tried" } else { "" };
    match ranking.kind {
        FieldKind::Vary => ("does best".into(), ""),
        FieldKind::Items | FieldKind::Gear if is_own => (format!("does most for {who}{tried}"), ""),
        FieldKind::Items | FieldKind::Gear => (format!("does most {aim} when {who} has it{tried}"), ""),
        FieldKind::Stats if is_own => (format!("is worth most to {who}"), " for each point of it"),
        FieldKind::Stats => (format!("is the stat of {who} that does most {aim}"), " for each point of it"),
        FieldKind::Without if is_own => (format!("is what {who} misses most"), " without it"),
        FieldKind::Without => (format!("does most {aim}, of all that {who} has"), " without it"),
    }
}

pub(crate) fn headline(ranking: &Ranking) -> String {
    let Some(best) = &ranking.best else { return NOTHING_KNOWN.into() };
    let (subject, (what, per)) = (subject(&ranking.watched), distinction(ranking));
    let ties = ranking.candidates.iter().map(|candidate| candidate.tied).collect();
    let mut headline =
        format!("{}: {} on {subject}", claim(best, ties, &what, ""), phrase(ranking, &best.gain, per));
    if let Some((best, worth)) = ranking.best_for_price.as_ref().and_then(|best| Some((best, best.worth?))) {
        let (unit, ties) = (price_unit(ranking), ranking.for_price().iter().map(|(_, it)| it.tied).collect());
        let worth = phrase(ranking, &scaled(&worth.per_price, unit), &format!(" per {}", plain(unit)));
        headline +=
            &format!(". {}: {worth}", claim(best, ties, "does most for its price", " for their price"));
    }
    format!("{headline}{}.", verdict::partial(ranking.partial))
}

/// How it was measured, and what else a reader should know.
pub(crate) fn notes(ranking: &Ranking) -> Vec<String> {
    let mut notes = Vec::new();
    let tied = ranking.candidates.iter().filter(|candidate| candidate.tied);
    let cheapest = tied.filter_map(|it| Some((it.price?, it))).min_by(|a, b| a.0.total_cmp(&b.0));
    if let Some((price, set)) = cheapest.filter(|_| ranking.kind == FieldKind::Gear) {
        notes.push(format!("The cheapest of the tied sets is {}, for {}.", set.name, plain(price)));
    }
    if ranking.local {
        notes.push(
            "There are more than 10,000 sets, so they were searched locally: a better one may exist.".into(),
        );
    }
    let one_sided = ranking.candidates.iter().filter(|it| it.steps.is_some_and(|[down, up]| down != -up));
    let one_sided: Vec<String> = one_sided.map(|stat| stat.name.clone()).collect();
    if !one_sided.is_empty() {
        notes.push(format!("Changed in one direction only: {}.", first_few(&one_sided, 8)));
    }
    let unused =
        ranking.candidates.iter().filter_map(|it| Some(format!("{} ({})", it.name, it.unused.as_ref()?)));
    let unused = Vec::from_iter(unused);
    if !unused.is_empty() {
        notes.push(format!("Never used, so ranked only for being carried: {}.", first_few(&unused, 8)));
    }
    let left_out: Vec<String> =
        ranking.left_out.iter().map(|it| format!("{} ({})", it.name, it.reason)).collect();
    if !left_out.is_empty() {
        notes.push(format!("Not ranked: {}.", first_few(&left_out, 8)));
    }
    let Some(baseline) = &ranking.baseline else { return notes };
    let (subject, baseline) = (subject(&ranking.watched), verdict::measured(&ranking.watched, baseline));
    let unit = if is_rate(ranking) { " Gains are in percentage points." } else { "" };
    let better = if ranking.lowest { " Less is better." } else { "" };
    notes.push(format!("As the scenario is, {subject} is {baseline}.{unit}{better}"));
    notes.push(match ranking.seed.filter(|_| !ranking.exact) {
        Some(seed) => format!(
            "{} raced with seed {seed}, in {} battles in all. The leaders were measured again on fresh seeds, \
            and the winner on yet others if it had a rival. A result from few battles is rougher than its gain.",
            count(ranking.candidates.len() as u64, "candidate"),
            grouped(ranking.battles)
        ),
        None => "Each figure is exact.".into(),
    });
    notes
}
