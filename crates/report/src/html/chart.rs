//! Charts as SVG. Each mark says what it is, in `data-mark` and `data-series`, and `page.css` gives it its look.
//!
//! A chart is drawn twice, for wide and for narrow screens, since scaling one drawing would make its text
//! unreadable. Titles and legends hold users' names, which must wrap, so they are HTML around the drawing.

use maud::{Markup, html};
use skirmish_formula::number::plain;

use super::frame::{clipped, name};
use crate::document::{Axis, Chart, Color, Mark, Point, Ticks};
use crate::words::fixed;

/// How many series have a colour of their own in `page.css`.
const COLORS: usize = 6;
/// The class, width and height of each drawing.
const SIZES: [(&str, f64, f64); 2] = [("wide", 860.0, 250.0), ("narrow", 330.0, 210.0)];
const MARGIN: f64 = 10.0;
const TICKS_HEIGHT: f64 = 24.0;
const TICK_LENGTH: f64 = 5.0;
/// A generous width for a character of a tick's label.
const CHARACTER_WIDTH: f64 = 8.0;
const MAX_TICK: usize = 14;

impl Color {
    /// The `style` attribute that gives an element this colour as `--color`.
    pub(super) fn style(self) -> String {
        match self {
            Self::Series(index) => format!("--color:var(--series-{})", index % COLORS),
            Self::Muted => "--color:var(--muted)".into(),
        }
    }
}

/// The ends of an axis on which these values are drawn.
fn ends(axis: &Axis, drawn: impl Iterator<Item = f64>) -> [f64; 2] {
    let values = drawn.chain(axis.holds.iter().copied()).filter(|value| value.is_finite());
    let (low, high) =
        values.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    // A range that floats barely tell apart cannot be divided.
    let least = (high.abs() * 1e-9).max(1e-6);
    let high = if high - low < least { low + least.max(1.0) } else { high };
    let room = |end: f64| if axis.holds.contains(&end) { 0.0 } else { (high - low) * 0.04 };
    [low - room(low), high + room(high)]
}

/// The places and labels of at most about `most` ticks.
fn ticks(axis: &Axis, [low, high]: [f64; 2], most: f64) -> Vec<(f64, String)> {
    let least = if matches!(axis.ticks, Ticks::Whole) { 1.0 } else { 1e-6 };
    let powers = std::iter::successors(Some(least), |power| Some(power * 10.0));
    let steps = powers.flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * power));
    let multiples =
        |step: f64| (step, (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64);
    let is_sparse = |(_, all): &(f64, std::ops::RangeInclusive<i64>)| {
        (*all.end() as f64 - *all.start() as f64) < most.max(3.0)
    };
    let round = steps.map(multiples).find(is_sparse).into_iter();
    let round = round.flat_map(|(step, all)| all.map(move |multiple| multiple as f64 * step));
    match &axis.ticks {
        Ticks::Numbers | Ticks::Whole => round.map(|at| (at, plain(at))).collect(),
        Ticks::Percent => round.map(|at| (at, plain(at * 100.0) + "%")).collect(),
        Ticks::Named(all) => {
            let mut ticks = Vec::from_iter(all.iter().map(|(at, label)| (*at, clipped(label, MAX_TICK))));
            ticks.dedup_by(|next, kept| next.0 - kept.0 < 0.7 * (high - low) / most.max(1.0));
            ticks
        }
    }
}

fn label_width(ticks: &[(f64, String)]) -> f64 {
    ticks.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(1) as f64 * CHARACTER_WIDTH
}

pub(super) fn render(chart: &Chart) -> Markup {
    html! {
        figure.chart {
            .chart-head {
                span.axis-title.upright { (name(&chart.y.title)) }
                @for (color, label) in &chart.legend { span.key style=(color.style()) { (name(label)) } }
            }
            @for (class, width, height) in SIZES { (drawing(chart, class, width, height)) }
            figcaption.axis-title { (name(&chart.x.title)) }
        }
    }
}

fn drawing(chart: &Chart, class: &str, width: f64, height: f64) -> Markup {
    let drawn = || chart.marks.iter().flat_map(|(.., points)| points);
    let (across, up) = (ends(&chart.x, drawn().map(|at| at.0)), ends(&chart.y, drawn().map(|at| at.1)));
    let (levels, label) = (ticks(&chart.y, up, 6.0), label_width(&ticks(&chart.x, across, 10.0)));
    let left = (label_width(&levels) + MARGIN).max(label / 2.0);
    let (right, bottom) = (width - (label / 2.0).max(MARGIN), height - TICKS_HEIGHT);
    let places = ticks(&chart.x, across, ((width - left) / (label + 2.0 * MARGIN)).floor().min(12.0));
    let share = |value: f64, [low, high]: [f64; 2]| ((value - low) / (high - low)).clamp(0.0, 1.0);
    let x = |value| (left + share(value, across) * (right - left)).round();
    let y = |value| (bottom - share(value, up) * (bottom - MARGIN)).round();
    let listed = |points: &[Point]| {
        Vec::from_iter(points.iter().map(|at| format!("{},{}", x(at.0), y(at.1)))).join(" ")
    };
    let percent = |pixels: f64| fixed(pixels * 100.0 / width, 2);
    html! {
        .drawing.(class) role="img" aria-label={ (name(&chart.y.title)) " against " (name(&chart.x.title)) }
            style={ "--plot-left:" (percent(left)) "%;--plot-width:" (percent(right - left)) "%" } {
            svg viewBox={ "0 0 " (width) " " (height) } {
                path.mesh d={
                    "M" (left) " " (MARGIN) "V" (bottom) "H" (right)
                    @for (at, _) in &levels { "M" (left - TICK_LENGTH) " " (y(*at)) "H" (right) }
                    @for (at, _) in &places { "M" (x(*at)) " " (bottom) "v" (TICK_LENGTH) }
                } {}
                @for (at, label) in &levels { text.left x=(left - MARGIN) y=(y(*at)) { (label) } }
                @for (at, label) in &places { text x=(x(*at)) y=(bottom + TICK_LENGTH + MARGIN) { (label) } }
                @for (mark, color, points) in &chart.marks {
                    @let series = if let Color::Series(index) = color { Some(index) } else { None };
                    g data-mark=(format!("{mark:?}").to_lowercase()) data-series=[series] style=(color.style()) {
                        @match mark {
                            Mark::Dots => @for at in points { circle cx=(x(at.0)) cy=(y(at.1)) r="3" {} },
                            Mark::Rings => @for at in points { circle cx=(x(at.0)) cy=(y(at.1)) r="7" {} },
                            _ => polyline points=(listed(points)) {},
                        }
                    }
                }
            }
        }
    }
}
