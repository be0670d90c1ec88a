//! `tune` and `tune --expect`. Each solver has its own headline and notes, and both have the same tables.

use skirmish_formula::number::plain;
use skirmish_lab::{Dial, Estimate, Fit, Goal, Method, Tuning};

use super::curve::{self, CLOSEST};
use super::phrases::{self, WHISKERS, bounds, digits, listing, subject};
use super::training::practice_notes;
use crate::document::{Bar, Block, Color, Document, Medium, Place, Scale, Table};
use crate::html::provenance::Provenance;
use crate::report::Report;
use crate::sheet::{csv, row};
use crate::words::{Digits, count, first_few, set_arguments, when};

const MAX_TARGETS: usize = 50;
/// The most names in a sentence.
const LISTED: usize = 6;

/// What a measured number should be, and what it is with the values that were found.
struct Aim {
    label: String,
    expected: String,
    allowed: [f64; 2],
    is_rate: bool,
    digits: Digits,
    before: Option<f64>,
    now: Estimate,
    passed: bool,
    standing: String,
}

/// The answer of either solver. `set` is its `--set` arguments, and `apply` the command that writes them.
fn answer(
    headline: String,
    (set, apply): (&[String], &Option<String>),
    dials: &[Dial],
    aims: &[Aim],
) -> Document {
    let change = |it: &Dial, from: f64| when(it.value > from, "+") + &plain(it.value - from);
    let dials = Table::of(dials)
        .name("Number", |it| &it.path)
        .number("Range", |it| it.range.map(plain).join(" to "))
        .number("Was", |it| it.from.map(plain).unwrap_or_default())
        .number("Answer", |it| plain(it.value))
        .number("Change", |it| it.from.map(|from| change(it, from)).unwrap_or_default());
    let bar = |it: &Aim| {
        let (axis, scale) = if it.is_rate { ("Rate", Scale::Rate) } else { (&*it.label, Scale::Amount) };
        let before = it.before.map(|was| ("was".into(), was, it.digits.show(was), Color::Muted));
        let color = if it.passed { Color::default() } else { Color::BAD };
        Bar {
            allowed: Some(it.allowed),
            parts: Vec::from_iter(before),
            color,
            ..Bar::of(axis, scale, it.now)
        }
    };
    let targets = Table::of(aims)
        .name("Target", |it| &it.label)
        .number("Expected", |it| &it.expected)
        .number("Was", |it| it.before.map(|was| it.digits.show(was)).unwrap_or_default())
        .only(Medium::Text)
        .estimate("Now", |it| (it.digits, it.now))
        .bars(bar)
        .only(Medium::Page)
        .name("", |it| &it.standing)
        .heaviest(MAX_TARGETS, "targets, those that hold", |it| f64::from(!it.passed));
    let mut document = Document::new("Tuning", headline);
    let title = if aims.iter().all(|it| it.passed) { "The values" } else { "The nearest values" };
    document
        .section(Place::Body, "To try the answer", "")
        .add(Block::Code(String::new(), set_arguments(set)))
        .extend(
            apply
                .iter()
                .flat_map(|commands| commands.lines())
                .map(|line| Block::Code(phrases::APPLY.into(), line.into())),
        );
    document.section(Place::Body, title, "").add(dials);
    let lead = format!("The green box is what is expected, and orange is a miss. {WHISKERS}");
    document.section(Place::Body, "The targets", &lead).add(targets);
    document
}

impl Report for Tuning {
    fn document(&self, _: &Provenance) -> Document {
        let Self { path, watched, target, tolerance, trials, reached, .. } = self;
        let ((title, scale), digits, value) = (phrases::axis(watched), digits(watched), plain(self.value));
        let aim = Aim {
            label: subject(watched).trim_start_matches("the ").into(),
            expected: digits.show(*target),
            allowed: [target - tolerance, target + tolerance],
            is_rate: watched.is_rate(),
            digits,
            before: None,
            now: self.confirmed,
            passed: *reached,
            standing: if *reached { "ok" } else { "missed" }.into(),
        };
        let dial = self.dial();
        let mut document = answer(
            tuning_headline(self, &dial),
            (&[format!("{path}={value}")], &self.apply),
            &[dial],
            &[aim],
        );
        let is_closest = |tried: f64| *reached && tried == self.value;
        let points = Vec::from_iter(trials.iter().map(|it| (it.value, it.result)));
        let closest = points.iter().find(|it| is_closest(it.0)).map(|(x, it)| (&*value, (*x, it.value)));
        let table = Table::of(trials)
            .name(path, |it| plain(it.value))
            .estimate(&curve::heading(watched), |it| (digits, it.result))
            .bars(|it| Bar::of(&title, scale, it.result))
            .only(Medium::Text)
            .name("", |it| when(is_closest(it.value), CLOSEST));
        let chart = Block::Chart(curve::chart(path, &points, watched, Some(*target), closest));
        document.section(Place::Body, "The values tried", "").add(chart).add(table);
        let fresh =
            self.confirmation_seed.map(|seed| format!(" The answer was measured again with seed {seed}."));
        document.notes(
            [curve::method(self.method, "up to ", false) + &fresh.unwrap_or_default()]
                .into_iter()
                .chain(practice_notes(&self.practice)),
        );
        document
    }

    fn csv(&self) -> String {
        let trials = self.trials.iter().map(|trial| row!["trial", trial.value, trial.result]);
        let jump = self.jump.iter().flatten().map(|side| row!["jump", side.value, side.result]);
        let answer = row![if self.reached { "answer" } else { "closest" }, self.value, self.confirmed];
        csv(false, ["kind", "value", "result", "low", "high"], trials.chain(jump).chain([answer]))
    }
}

fn tuning_headline(tuning: &Tuning, dial: &Dial) -> String {
    let Tuning { path, watched, value, confirmed, .. } = tuning;
    let (setting, digits, subject) = (format!("{path}={}", plain(*value)), digits(watched), subject(watched));
    let (target, [first, last]) = (digits.show(tuning.target), dial.range.map(plain));
    let result =
        digits.phrase(*confirmed, &when(confirmed.interval[0] != confirmed.interval[1], " on fresh seeds"));
    let tried = format!("the {} tried from {first} to {last}", count(tuning.trials.len() as u64, "value"));
    if tuning.no_effect {
        let cause = match &tuning.overridden_by[..] {
            [] => "Nothing in this scenario may use it, or a class or a character may override it".into(),
            paths => format!("It is overridden by {}", first_few(paths, 3)),
        };
        format!("{path} makes no difference: with each of {tried}, {subject} is {result}. {cause}.")
    } else if let Some(sides) = tuning.jump {
        let [(below, from), (above, to)] =
            sides.map(|side| (plain(side.value), digits.show(side.result.value)));
        let jump = format!("{subject} jumps from {from} to {to} between {path}={below} and {above}");
        format!("The target of {target} lies in a jump: {jump}.")
    } else if tuning.reached {
        format!("{setting} brings {subject} closest to {target}: it gives {result}.")
    } else {
        format!(
            "None of {tried} brings {subject} to {target}. The closest is {setting}, which gives {result}."
        )
    }
}

impl Report for Fit {
    fn document(&self, _: &Provenance) -> Document {
        let has_files = self.targets.iter().any(|goal| goal.file != self.targets[0].file);
        let aim = |goal: &Goal| {
            let (judgement, usual) = (&goal.judgement, Digits::of(goal.judgement.is_rate));
            let ends = judgement.min.zip(judgement.max);
            Aim {
                label: when(has_files, format!("{}: ", goal.file)) + &judgement.what,
                expected: bounds(judgement, ends.map_or(usual, |ends| usual.telling(ends.into()))),
                allowed: phrases::allowed(judgement),
                is_rate: judgement.is_rate,
                digits: phrases::judgement_digits(judgement),
                before: Some(goal.before.value),
                now: goal.now(),
                passed: judgement.passed,
                standing: phrases::standing(judgement),
            }
        };
        let aims = Vec::from_iter(self.targets.iter().map(aim));
        // Two targets may measure one thing, so a sentence gives their bounds too.
        let names = Vec::from_iter(aims.iter().map(|it| format!("{} ({})", it.label, it.expected)));
        let mut document = answer(fit_headline(self, &names), (&self.set, &self.apply), &self.dials, &aims);
        document.notes(fit_notes(self, &names).into_iter().chain(practice_notes(&self.practice)));
        document
    }

    /// The numbers, whose `min` and `max` are their ranges, and then the targets.
    fn csv(&self) -> String {
        let dial =
            |it: &Dial| row!["number", "", it.path, it.range[0], it.range[1], it.from, it.value, "", "", ""];
        let target = |goal @ Goal { judgement: it, .. }: &Goal| {
            row![
                "target",
                goal.file,
                it.what,
                it.min,
                it.max,
                goal.before.value,
                goal.now(),
                it.passed.to_string()
            ]
        };
        let header = ["kind", "file", "name", "min", "max", "before", "value", "low", "high", "passed"];
        csv(false, header, self.dials.iter().map(dial).chain(self.targets.iter().map(target)))
    }
}

fn fit_headline(fit: &Fit, names: &[String]) -> String {
    let (all, judgements) = (count(names.len() as u64, "target"), fit.targets.iter().map(|it| &it.judgement));
    if fit.reached {
        let close = judgements.filter(|it| !it.conclusive).count();
        let doubt = when(close > 0, format!(", though for {close} it is too close to call"));
        let hold = if names.len() == 1 { "the target holds".into() } else { format!("all {all} hold") };
        let how = if fit.confirmation_seed.is_some() { "on fresh seeds" } else { "exactly" };
        return format!("With these values {hold} {how}{doubt}.");
    }
    let pairs =
        fit.targets.iter().zip(0..).flat_map(|(goal, index)| goal.against.iter().map(move |it| [*it, index]));
    let opposed =
        std::collections::BTreeSet::from_iter(pairs.flatten()).into_iter().map(|it| names[it].clone());
    let (missed, opposed) = (
        judgements.filter(|it| !it.passed).count(),
        listing(" These pull against each other:", opposed, LISTED),
    );
    format!("No values were found that meet every target: the nearest miss {missed} of {all}.{opposed}")
}

/// Why each target is missed, what a number does not touch, and how it was measured.
fn fit_notes(fit: &Fit, names: &[String]) -> Vec<String> {
    let mut notes = Vec::new();
    for (goal, name) in fit.targets.iter().zip(names).filter(|(goal, _)| !goal.judgement.passed) {
        let against = Vec::from_iter(goal.against.iter().map(|other| names[*other].clone()));
        let causes = [("it pulls against", &against), ("it needs a wider range for", &goal.limited_by)];
        let causes = causes
            .iter()
            .filter(|it| !it.1.is_empty())
            .map(|it| format!("{} {}", it.0, first_few(it.1, LISTED)));
        let doubt = (!goal.judgement.conclusive).then(|| "it is too close to call, so raise -n".into());
        let cause = causes.chain(doubt).reduce(|all, next| format!("{all}; {next}"));
        let cause =
            cause.unwrap_or("near these values the numbers move it too little, or in too large steps".into());
        notes.push(format!("Missed: {name}: {cause}."));
    }
    for Dial { path, no_effect, overridden_by, absent_from, .. } in &fit.dials {
        let cause =
            when(!overridden_by.is_empty(), format!(": it is overridden by {}", first_few(overridden_by, 3)));
        notes.push(when(*no_effect, format!("{path} made no difference{cause}.")));
        notes.push(listing(&format!("{path} is not in"), absent_from.clone(), LISTED));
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
