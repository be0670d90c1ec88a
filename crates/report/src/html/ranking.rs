//! The page of `rank`.

use maud::{Markup, html};
use skirmish_formula::number::plain;
use skirmish_lab::{Estimate, FieldKind, Ranked, Ranking};

use super::bars::{self, Bar};
use super::chart::{Axis, Chart, Color, Mark, Point, Ticks};
use super::frame::{command, figures, left_out, name, section, sentence, spread};
use super::page::{Document, Page, Provenance};
use crate::ranking::{self, gain, is_rate, price_unit, scaled};
use crate::verdict;
use crate::words::{count, grouped, rounded, set_arguments};

const MAX_BARS: usize = 40;
const MAX_DOTS: usize = 400;
/// Those that could be the best.
const FIRST: Color = Color::Series(2);
const TREND: Color = Color::Muted;

impl Page for Ranking {
    fn html(&self, provenance: &Provenance) -> String {
        let mut numbers = vec![("Candidates", grouped(self.candidates.len() as u64))];
        numbers.extend(self.baseline.map(|it| ("As it is", verdict::measured(&self.watched, &it))));
        numbers.extend(
            self.best.as_ref().map(|it| ("With the first", verdict::measured(&self.watched, &it.result))),
        );
        numbers.extend(self.budget.map(|budget| ("Budget", plain(budget))));
        numbers.extend((!self.exact).then(|| ("Battles", grouped(self.battles))));
        let body = html! {
            (figures(&numbers))
            (against_price(self))
            (by_price(self))
            (by_gain(self))
            (section("Notes", "", html! {
                @for note in ranking::notes(self) { p { (sentence(&note)) } }
                @if let Some(best) = self.best.as_ref().filter(|best| !best.set.is_empty()) {
                    dl.commands { dt { "To try the first" } dd { (command(&set_arguments(&best.set))) } }
                }
            }))
        };
        Document::new("Ranking", ranking::headline(self), body).render(provenance)
    }
}

/// What a gain is multiplied by for an axis.
fn scale(ranking: &Ranking) -> f64 {
    if is_rate(ranking) { 100.0 } else { 1.0 }
}

fn unit(ranking: &Ranking, per: &str) -> String {
    let unit = if is_rate(ranking) { "Points" } else { "Change" };
    name(&format!("{unit} of {}{per}", verdict::subject(&ranking.watched)))
}

/// Ranked bars. Each has its candidate, its score, and whether that is tied.
fn ranked<'a>(
    ranking: &Ranking,
    (title, axis): (&str, &str),
    entries: impl ExactSizeIterator<Item = (&'a Ranked, Estimate, bool)>,
) -> Markup {
    let total = entries.len();
    let bar = |(place, (candidate, score, tied)): (usize, (&Ranked, Estimate, bool))| {
        let ((text, detail), drawn) = (gain(ranking, &score), scaled(&score, scale(ranking)));
        let price = candidate.price.map(|price| format!("price\u{a0}{}", plain(price)));
        let battles = (!ranking.exact).then(|| count(candidate.battles, "battle"));
        let caption: Vec<String> =
            ranking::marks(candidate, tied).map(String::from).chain(price.or(battles)).collect();
        Bar {
            caption: caption.join(", "),
            interval: detail.is_some().then_some(drawn.interval),
            detail: detail.unwrap_or_default(),
            color: if tied || place == 0 { FIRST } else { Color::default() },
            ..Bar::new(&candidate.name, drawn.value, text)
        }
    };
    let bars: Vec<Bar> = entries.take(MAX_BARS).enumerate().map(bar).collect();
    let (reach, tick) =
        (bars::reach(&bars), |at: f64| format!("{}{}", if at > 0.0 { "+" } else { "" }, rounded(at)));
    // A side is drawn only if a bar goes there, and not for the mere tip of a whisker.
    let side =
        |sign: f64| if bars.iter().any(|bar| sign * bar.value > reach / 50.0) { sign * reach } else { 0.0 };
    let ends = if side(-1.0) == side(1.0) { [-reach, reach] } else { [side(-1.0), side(1.0)] };
    let lead = match ranking.exact {
        true => "Green is the first, and any that equal it.",
        false => "Whiskers are 95% intervals. Green is the first, and any that cannot be told from it.",
    };
    html! {
        @if total > 0 {
            (section(title, lead, html! {
                (bars::on_axis(axis, ends, tick, &bars))
                (left_out(total, MAX_BARS, "candidates, the last; --format csv has them all"))
            }))
        }
    }
}

fn by_gain(ranking: &Ranking) -> Markup {
    let (title, per) = match ranking.kind {
        FieldKind::Stats => ("What a point of each stat is worth", ", for each point"),
        FieldKind::Without => ("What is lost without each", ""),
        _ => ("Gain over the scenario as it is", ""),
    };
    let entries = ranking.candidates.iter().map(|candidate| (candidate, candidate.gain, candidate.tied));
    ranked(ranking, (title, &unit(ranking, per)), entries)
}

fn by_price(ranking: &Ranking) -> Markup {
    let price = price_unit(ranking);
    let entries =
        ranking.for_price().into_iter().map(|(item, it)| (item, scaled(&it.per_price, price), it.tied));
    ranked(ranking, ("Worth for the price", &unit(ranking, &format!(", per {}", plain(price)))), entries)
}

/// Each item or set at its price, so that a bargain stands out from the rest.
fn against_price(ranking: &Ranking) -> Markup {
    let worth = |it: &Ranked| scaled(&it.worth.map_or(it.gain, |worth| worth.total), scale(ranking));
    let all: Vec<(&Ranked, Point)> =
        ranking.candidates.iter().filter_map(|it| Some((it, (it.price?, worth(it).value)))).collect();
    if all.iter().all(|(_, (price, _))| *price == 0.0) {
        return html! {};
    }
    let shown: Vec<_> = spread(all.len(), MAX_DOTS).into_iter().map(|index| all[index]).collect();
    let (mut marks, mut legend) = (Vec::new(), Vec::new());
    let mut heights: Vec<f64> = shown.iter().map(|(_, (_, worth))| *worth).chain([0.0]).collect();
    let (items, prices) = (ranking.for_price(), || shown.iter().map(|(_, (price, _))| *price).chain([0.0]));
    if let Some((_, median)) = items.get(items.len() / 2) {
        let (slope, dearest) = (median.per_price.value * scale(ranking), prices().fold(0.0, f64::max));
        heights.push(slope * dearest);
        marks.push((TREND, Mark::Line(vec![(0.0, 0.0), (dearest, slope * dearest)])));
        legend.push((TREND, "The median item's worth for its price".into()));
    }
    for (candidate, (price, _)) in shown.iter().filter(|_| !ranking.exact && all.len() <= MAX_BARS) {
        let interval = worth(candidate).interval;
        heights.extend(interval);
        marks.push((Color::default(), Mark::Line(interval.map(|end| (*price, end)).into())));
    }
    marks.push((Color::default(), Mark::Dots(shown.iter().map(|(_, point)| *point).collect())));
    let (first, title) = match items.first() {
        Some((item, _)) => (*item, "First for its price"),
        None => (all[0].0, "First"),
    };
    marks.extend(first.price.map(|price| (FIRST, Mark::Ring((price, worth(first).value)))));
    legend.push((FIRST, format!("{title}: {}", first.name)));
    let chart = Chart {
        x: Axis::over("Price", Ticks::Numbers, prices()).padded(),
        y: Axis::over(&unit(ranking, ""), Ticks::Numbers, heights).padded(),
        marks,
        legend,
    };
    let lead = match ranking.kind {
        FieldKind::Items => {
            "Each dot is an item, against an empty slot. One far beyond the line is too good for its price."
        }
        _ => {
            "Each dot is a set, against the scenario as it is. Those that dropped out early are measured roughly."
        }
    };
    section(
        "Worth against price",
        lead,
        html! { (chart.render()) (left_out(all.len(), MAX_DOTS, "dots, evenly by rank")) },
    )
}
