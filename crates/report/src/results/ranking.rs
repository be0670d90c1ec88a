//! `rank`

use skirmish_formula::number::{equal, plain};
use skirmish_lab::{Estimate, FieldKind, Ranked, Ranking, Watched};

use super::phrases::{self, NOTHING_KNOWN, WHISKERS, digits, listing, subject};
use super::training::practice_notes;
use crate::document::{
    Axis, Bar, Block, Chart, Color, Document, Mark, Place, Scale, Table, Ticks, left_out, spread,
};
use crate::html::provenance::Provenance;
use crate::report::Report;
use crate::sheet::{csv, row};
use crate::words::{Digits, count, grouped, set_arguments, when};

const MAX_ROWS: usize = 40;
const MAX_DOTS: usize = 400;

/// A candidate in one of the two orders: its score there, and whether that is tied.
type Entry<'a> = (&'a Ranked, Estimate, bool);

impl Report for Ranking {
    fn document(&self, _: &Provenance) -> Document {
        let (mut document, result) =
            (Document::new("Ranking", headline(self)), |it| digits(&self.watched).value(it));
        let best = self.best.as_ref().filter(|_| self.kind.has_one_baseline());
        let (with, lack) =
            if self.kind == FieldKind::Without { ("Without", "it without ") } else { ("With", "") };
        let with_best = format!("{with} {}", best.map_or("", |it| &it.name));
        document.figures([
            ("Candidates", grouped(self.candidates.len() as u64)),
            ("As it is", self.baseline.map(result).unwrap_or_default()),
            (&with_best, best.map(|it| result(it.result)).unwrap_or_default()),
            ("Budget", self.budget.map(plain).unwrap_or_default()),
            ("Battles", when(!self.exact, grouped(self.battles))),
        ]);
        by_gain(&mut document, self);
        by_price(&mut document, self);
        against_price(&mut document, self);
        let best = self.best.iter().filter(|best| !best.set.is_empty());
        let trial = |it: &Ranked| Block::Code(format!("To try {lack}{}", it.name), set_arguments(&it.set));
        document.notes(notes(self).into_iter().chain(practice_notes(&self.practice))).extend(
            best.map(trial)
                .chain(self.apply.clone().map(|command| Block::Code(phrases::APPLY.into(), command))),
        );
        document
    }

    fn csv(&self) -> String {
        let header = "name result result_low result_high gain gain_low gain_high battles tied price \
            per_price per_price_low per_price_high place_for_price tied_for_price set";
        let row = |it: &Ranked| {
            let worth = it.worth.map(|it| row![it.per_price, it.place as f64, it.tied.to_string()]);
            let start = row![it.name, it.result, it.gain, it.battles as f64, it.tied.to_string(), it.price];
            [start, worth.unwrap_or(row!["", "", "", "", ""]), row![it.set.join("; ")]].concat()
        };
        csv(self.partial, header.split(' '), self.candidates.iter().map(row))
    }
}

/// How a gain is printed.
fn gain_digits(ranking: &Ranking, gain: Estimate) -> Digits {
    let digits = Digits::of_difference(ranking.watched.is_rate()).signed();
    digits.telling(if ranking.exact { [0.0, gain.value] } else { gain.interval })
}

/// A gain as an axis has it, and the title of that axis.
fn drawn(ranking: &Ranking, gain: Estimate) -> (String, Estimate) {
    let (unit, factor) = if ranking.watched.is_rate() { ("Points", 100.0) } else { ("Change", 1.0) };
    (format!("{unit} of {}", subject(&ranking.watched)), gain.scaled(factor))
}

/// The round price that worth is quoted for: about that of a typical item.
fn price_unit(ranking: &Ranking) -> f64 {
    let mut prices = Vec::from_iter(ranking.for_price().iter().filter_map(|(item, _)| item.price));
    prices.sort_by(f64::total_cmp);
    let median = prices.get(prices.len() / 2).copied().unwrap_or(1.0);
    std::iter::successors(Some(1.0), |unit| Some(unit * 10.0))
        .find(|unit| unit * 10.0 > median)
        .unwrap_or(1.0)
}

/// Whether an item takes the place of another, so that its worth is not its gain.
fn displaces(item: &Ranked) -> bool {
    item.worth.is_some_and(|worth| !equal(worth.total.value, item.gain.value))
}

/// Adds the columns of a score to a table whose `first` row is the winner's. `per` ends the title of their axis.
fn scored<'a>(
    table: Table<Entry<'a>>,
    ranking: &Ranking,
    first: &Ranked,
    [heading, per]: [&str; 2],
) -> Table<Entry<'a>> {
    let bar = |(it, score, tied): Entry<'_>| {
        let ((axis, score), is_first) = (drawn(ranking, score), std::ptr::eq(it, first));
        let color = if tied || is_first { Color::GOOD } else { Color::default() };
        Bar::of(&(axis + per), Scale::Gain(ranking.direction()), score).colored(color)
    };
    table.estimate(heading, |(_, score, _)| (gain_digits(ranking, score), score)).bars(bar).top(MAX_ROWS)
}

fn marks((candidate, _, tied): Entry<'_>) -> String {
    Vec::from_iter(tied.then_some("tied").into_iter().chain(candidate.unused.as_ref().map(|_| "never used")))
        .join(", ")
}

/// How to read the bars of an order.
fn lead(ranking: &Ranking, first: &Ranked) -> String {
    let (whiskers, ties) =
        if ranking.exact { ("", "equal it") } else { (WHISKERS, "cannot be told from it") };
    format!("Green is {}, and any that {ties}. {whiskers}", first.name)
}

fn by_gain(document: &mut Document, ranking: &Ranking) {
    let (Some(first), digits) = (ranking.candidates.first(), digits(&ranking.watched)) else { return };
    let over = "Gain over the scenario as it is";
    let (noun, title, per) = match ranking.kind {
        FieldKind::Vary => ("Combination", over, ""),
        FieldKind::Items => ("Item", over, ""),
        FieldKind::Gear => ("Set", over, ""),
        FieldKind::Stats => ("Stat", "What a point of each stat is worth", ", for each point"),
        FieldKind::Without => ("Without", "What is lost without each", ""),
        FieldKind::Options => ("Option", "What taking each option is worth", ""),
    };
    let step = |ends: [f64; 2]| ends.map(|end| when(end > 0.0, "+") + &plain(end)).join(" to ");
    let table = Table::of(ranking.candidates.iter().map(|it| (it, it.gain, it.tied)))
        .name(noun, |(it, ..)| &it.name)
        .number("Price", |(it, ..)| it.price.map(plain).unwrap_or_default())
        .number("Step", |(it, ..)| it.steps.map(step).unwrap_or_default())
        .number("Baseline", |(it, ..)| {
            when(!ranking.exact || !ranking.kind.has_one_baseline(), digits.value(it.baseline))
        })
        .number("Result", |(it, ..)| digits.value(it.result));
    let table = scored(table, ranking, first, ["Gain", per])
        .number("Battles", |(it, ..)| when(!ranking.exact, grouped(it.battles)));
    document.section(Place::Body, title, &lead(ranking, first)).add(table.name("", marks));
}

fn by_price(document: &mut Document, ranking: &Ranking) {
    let (items, unit) = (ranking.for_price(), price_unit(ranking));
    let Some((first, _)) = items.first() else { return };
    let table = Table::of(items.iter().map(|(item, it)| (*item, it.per_price.scaled(unit), it.tied)))
        .name("For its price", |(it, ..)| &it.name)
        .number("Price", |(it, ..)| it.price.map(plain).unwrap_or_default())
        .number("Worth", |(it, ..)| {
            it.worth.map_or(String::new(), |it| gain_digits(ranking, it.total).value(it.total))
        });
    let table =
        scored(table, ranking, first, [&format!("Per {}", plain(unit)), &format!(", per {}", plain(unit))]);
    document
        .section(Place::Body, "Worth over an empty slot, for the price", &lead(ranking, first))
        .add(table.name("", marks));
}

/// Each item or set at its price, so that a bargain stands out from the rest.
fn against_price(document: &mut Document, ranking: &Ranking) {
    let worth = |it: &Ranked| drawn(ranking, it.worth.map_or(it.gain, |worth| worth.total));
    // An item without a price has no worth over an empty slot.
    let has_dot =
        |it: &&Ranked| it.price.is_some() && (it.worth.is_some() || ranking.kind != FieldKind::Items);
    let (all, items) = (Vec::from_iter(ranking.candidates.iter().filter(has_dot)), ranking.for_price());
    let dot = |it: &Ranked| (it.price.unwrap_or(0.0), worth(it).1.value);
    let dearest = all.iter().map(|it| dot(it).0).fold(0.0, f64::max);
    if dearest == 0.0 {
        return;
    }
    let [x, y] = ["Price", &worth(all[0]).0].map(|title| Axis::new(title, Ticks::Numbers, &[0.0]));
    let mut chart = Chart::new(x, y);
    if let Some((_, median)) = items.get(items.len() / 2) {
        let line = [(0.0, 0.0), (dearest, drawn(ranking, median.per_price).1.value * dearest)];
        chart.draw(Mark::Line, Color::Muted, line).key("The median item's worth for its price");
    }
    for it in all.iter().filter(|_| !ranking.exact && all.len() <= MAX_ROWS) {
        chart.draw(Mark::Line, Color::default(), worth(it).1.interval.map(|end| (dot(it).0, end)));
    }
    let dots = spread(all.len(), MAX_DOTS, None).into_iter().map(|index| dot(all[index]));
    chart.draw(Mark::Dots, Color::default(), dots);
    let (first, title) = items.first().map_or((all[0], "First"), |(item, _)| (*item, "First for its price"));
    let lead = match ranking.kind {
        FieldKind::Items => {
            "Each dot is an item, against an empty slot. One far beyond the line is too cheap."
        }
        _ => "Each dot is a set, against the scenario as it is. Those that dropped out early are rough.",
    };
    chart.draw(Mark::Rings, Color::GOOD, [dot(first)]).key(format!("{title}: {}", first.name));
    let rest = left_out(all.len(), MAX_DOTS, "dots, evenly by rank");
    document.section(Place::Page, "Worth against price", lead).add(Block::Chart(chart)).extend(rest);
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
        FieldKind::Options => (format!("is the option that does most {aim}"), " over never taking it"),
        FieldKind::Without if is_own => (format!("is what {who} misses most"), " without it"),
        FieldKind::Without => (format!("does most {aim}, of all that {who} has"), " without it"),
    }
}

fn headline(ranking: &Ranking) -> String {
    let Some(best) = &ranking.best else { return NOTHING_KNOWN.into() };
    let phrase = |gain, per: &str| {
        gain_digits(ranking, gain).phrase(gain, &(when(ranking.watched.is_rate(), " points") + per))
    };
    let (subject, (what, per)) = (subject(&ranking.watched), distinction(ranking));
    let ties = ranking.candidates.iter().map(|candidate| candidate.tied).collect();
    let mut headline = format!("{}: {} on {subject}", claim(best, ties, &what, ""), phrase(best.gain, per));
    if let Some((best, worth)) = ranking.for_price().first() {
        let (unit, ties) = (price_unit(ranking), ranking.for_price().iter().map(|(_, it)| it.tied).collect());
        let per = format!(" per {}{}", plain(unit), when(displaces(best), " over an empty slot"));
        let claim = claim(best, ties, "does most for its price", " for their price");
        headline += &format!(". {claim}: {}", phrase(worth.per_price.scaled(unit), &per));
    }
    format!("{headline}{}.", phrases::partial(ranking.partial))
}

/// How it was measured, and what else a reader should know.
fn notes(ranking: &Ranking) -> Vec<String> {
    let (all, kind) = (|| ranking.candidates.iter(), ranking.kind);
    let tied_sets =
        all().filter(|it| it.tied && kind == FieldKind::Gear).filter_map(|it| Some((it.price?, &it.name)));
    let cheapest = tied_sets.min_by(|a, b| a.0.total_cmp(&b.0));
    let one_sided =
        all().filter(|it| it.steps.is_some_and(|[down, up]| down != -up)).map(|it| it.name.clone());
    let unused = all().filter_map(|it| Some(format!("{} ({})", it.name, it.unused.as_ref()?)));
    let mut notes = vec![
        cheapest.map_or(String::new(), |(price, set)| {
            format!("The cheapest of the tied sets is {set}, for {}.", plain(price))
        }),
        when(
            ranking.local,
            "There are more than 10,000 sets, so they were searched locally: a better one may exist.",
        ),
        when(
            all().any(displaces),
            "An item's gain is over what is equipped now, and its worth is over an empty slot.",
        ),
        when(
            kind == FieldKind::Stats,
            "A stat's baseline and result are at the ends of its step, and its gain is for each point between them.",
        ),
        when(
            kind == FieldKind::Options,
            "An option's result is from taking it wherever it is offered, and its baseline from taking it only where there is no other.",
        ),
        listing("Changed in one direction only:", one_sided, 8),
        listing("Never used, so ranked only for being carried:", unused, 8),
        listing("Not ranked:", ranking.left_out.iter().map(|it| format!("{} ({})", it.name, it.reason)), 8),
    ];
    let (Some(baseline), watched) = (ranking.baseline, &ranking.watched) else { return notes };
    let unit = when(watched.is_rate(), " Gains are in percentage points.")
        + &when(ranking.lowest, " Less is better.");
    notes.push(format!(
        "As the scenario is, {} is {}.{unit}",
        subject(watched),
        digits(watched).value(baseline)
    ));
    notes.push(match ranking.seed.filter(|_| !ranking.exact) {
        Some(seed) => format!(
            "{} raced with seed {seed}, in {} battles in all. Each row has the baseline of its own battles.",
            count(ranking.candidates.len() as u64, "candidate"),
            grouped(ranking.battles)
        ),
        None => "Each figure is exact.".into(),
    });
    let fresh = "Measured again after winning, to keep luck out of the figures, so a rival may show more:";
    notes.push(listing(fresh, all().filter(|it| it.confirmed).map(|it| it.name.clone()), 2));
    notes
}
