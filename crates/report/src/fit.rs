//! What the text and the page of `tune --expect` both say.

use skirmish_formula::number::plain;
use skirmish_lab::{Dial, Fit, Goal, Method};

use crate::verdict::bounds;
use crate::words::{Digits, count, first_few};

/// The most names in a sentence.
const LISTED: usize = 6;

/// What a target measures, and where if there are several scenarios.
pub(crate) fn label(fit: &Fit, goal: &Goal) -> String {
    match fit.targets.iter().any(|other| other.file != goal.file) {
        true => format!("{}: {}", goal.file, goal.judgement.what),
        false => goal.judgement.what.clone(),
    }
}

pub(crate) fn expected(goal: &Goal) -> String {
    let digits = Digits::of(goal.judgement.is_rate);
    let ends = goal.judgement.min.zip(goal.judgement.max);
    bounds(&goal.judgement, ends.map_or(digits, |ends| digits.telling(ends.into())))
}

/// The same with its bounds, since two targets may measure one thing.
fn named(fit: &Fit, index: usize) -> String {
    format!("{} ({})", label(fit, &fit.targets[index]), expected(&fit.targets[index]))
}

/// The cells of a number's row: its path, range, old and new value, and change.
pub(crate) fn dial_cells(dial: &Dial) -> [String; 5] {
    let change = dial
        .from
        .map(|from| format!("{}{}", if dial.value > from { "+" } else { "" }, plain(dial.value - from)));
    let (range, from) = (dial.range.map(plain).join(" to "), dial.from.map_or("–".into(), plain));
    [dial.path.clone(), range, from, plain(dial.value), change.unwrap_or("–".into())]
}

pub(crate) const DIAL_HEADINGS: [&str; 5] = ["Number", "Range", "Was", "Now", "Change"];

pub(crate) fn headline(fit: &Fit) -> String {
    let all = count(fit.targets.len() as u64, "target");
    let how = if fit.confirmation_seed.is_some() { "on fresh seeds" } else { "exactly" };
    let tally = |wanted: fn(&Goal) -> bool| fit.targets.iter().filter(|goal| wanted(goal)).count();
    if fit.reached {
        let doubt = match tally(|goal| !goal.judgement.conclusive) {
            0 => String::new(),
            close => format!(", though for {close} it is too close to call"),
        };
        let hold = if fit.targets.len() == 1 { "the target holds".into() } else { format!("all {all} hold") };
        return format!("With these values {hold} {how}{doubt}.");
    }
    let opposed = fit.targets.iter().enumerate().filter(|(_, goal)| !goal.against.is_empty());
    let mut opposed: Vec<usize> =
        opposed.flat_map(|(index, goal)| goal.against.iter().copied().chain([index])).collect();
    opposed.sort_unstable();
    opposed.dedup();
    let opposed: Vec<String> = opposed.into_iter().map(|index| named(fit, index)).collect();
    let missed = format!(
        "No values were found that meet every target: the nearest miss {} of {all}.",
        tally(|goal| !goal.judgement.passed)
    );
    match opposed.is_empty() {
        true => missed,
        false => format!("{missed} These pull against each other: {}.", first_few(&opposed, LISTED)),
    }
}

/// Why each target is missed, what a number does not touch, and how it was measured.
pub(crate) fn notes(fit: &Fit) -> Vec<String> {
    let mut notes = Vec::new();
    for (index, goal) in fit.targets.iter().enumerate().filter(|(_, goal)| !goal.judgement.passed) {
        let against: Vec<String> = goal.against.iter().map(|other| named(fit, *other)).collect();
        let causes = [
            (!against.is_empty()).then(|| format!("it pulls against {}", first_few(&against, LISTED))),
            (!goal.limited_by.is_empty())
                .then(|| format!("it needs a wider range for {}", first_few(&goal.limited_by, LISTED))),
            (!goal.judgement.conclusive).then(|| "it is too close to call, so raise -n".into()),
        ];
        let cause = causes.into_iter().flatten().reduce(|all, next| format!("{all}; {next}"));
        let cause =
            cause.unwrap_or("near these values the numbers move it too little, or in too large steps".into());
        notes.push(format!("Missed: {}: {cause}.", named(fit, index)));
    }
    for dial in &fit.dials {
        notes.extend(dial.no_effect.then(|| match &dial.overridden_by[..] {
            [] => format!("{} made no difference.", dial.path),
            paths => {
                format!("{} made no difference: it is overridden by {}.", dial.path, first_few(paths, 3))
            }
        }));
        if !dial.absent_from.is_empty() {
            notes.push(format!("{} is not in {}.", dial.path, first_few(&dial.absent_from, LISTED)));
        }
    }
    notes.push(match (fit.method, fit.confirmation_seed) {
        (Method::Sampled { seed, battles }, Some(fresh)) => format!(
            "The search used seed {seed}. These figures are from {} of each scenario with seed {fresh}.",
            count(battles, "battle")
        ),
        _ => "Each figure is exact.".into(),
    });
    notes
}
