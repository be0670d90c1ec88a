//! Horizontal bars. They are laid out by CSS, so that long names wrap and nothing shrinks on a phone.

use maud::{Markup, html};

use super::chart::Color;
use super::frame::name;
use crate::words::{Digits, fixed, percent};

/// One bar, which starts at 0.
#[derive(Default)]
pub(super) struct Bar {
    pub(super) label: String,
    /// A smaller line under that, such as a character's team.
    pub(super) caption: String,
    pub(super) value: f64,
    pub(super) interval: Option<[f64; 2]>,
    /// Its value, as written beside it.
    pub(super) text: String,
    /// A smaller line under that.
    pub(super) detail: String,
    pub(super) color: Color,
    /// A value to mark with a line.
    pub(super) target: Option<f64>,
    /// A range that it should lie in, to shade. Either end may be infinite.
    pub(super) allowed: Option<[f64; 2]>,
    /// Whether it is a part of the last bar that is not.
    pub(super) part: bool,
}

impl Bar {
    pub(super) fn new(label: &str, value: f64, text: String) -> Self {
        Self { label: name(label), value, text, ..Self::default() }
    }

    /// A rate, with its interval if it has one.
    pub(super) fn rate(label: &str, rate: f64, interval: Option<[f64; 2]>) -> Self {
        let digits = Digits::of(true).telling(interval.unwrap_or_default());
        let detail = interval.map(|interval| digits.span(interval)).unwrap_or_default();
        Self { interval, detail, ..Self::new(label, rate, digits.show(rate)) }
    }

    pub(super) fn colored(self, color: Color) -> Self {
        Self { color, ..self }
    }

    fn ends(&self) -> impl Iterator<Item = f64> {
        self.interval
            .into_iter()
            .flatten()
            .chain([self.value])
            .chain(self.target)
            .chain(self.allowed.into_iter().flatten().filter(|end| end.is_finite()))
    }
}

/// Bars on an axis from 0% to 100%.
pub(super) fn rates(title: &str, bars: &[Bar]) -> Markup {
    on_axis(title, [0.0, 1.0], |rate| percent(rate, 0), bars)
}

/// Bars on an axis that ends in a round number and holds them all. It starts at 0, unless one goes below.
pub(super) fn amounts(title: &str, bars: &[Bar]) -> Markup {
    let (reach, negative) = (reach(bars), bars.iter().flat_map(Bar::ends).any(|end| end < 0.0));
    on_axis(title, [if negative { -reach } else { 0.0 }, reach], crate::words::rounded, bars)
}

/// A round number, with a round half, that no bar, interval or target is further from 0 than.
pub(super) fn reach(bars: &[Bar]) -> f64 {
    let furthest = bars.iter().flat_map(Bar::ends).map(f64::abs).fold(0.0, f64::max);
    let powers = std::iter::successors(Some(0.001), |power| Some(power * 10.0)).take(24);
    let mut round = powers.flat_map(|power| [1.0, 2.0, 3.0, 4.0, 6.0, 8.0].map(|digit| digit * power));
    round.find(|end| *end >= furthest).filter(|_| furthest > 0.0).unwrap_or(furthest.max(1.0))
}

pub(super) fn on_axis(
    title: &str,
    [low, high]: [f64; 2],
    tick: impl Fn(f64) -> String,
    bars: &[Bar],
) -> Markup {
    let place = |value: f64| ((value - low) / (high - low)).clamp(0.0, 1.0) * 100.0;
    let between = |from: f64, to: f64| {
        let (from, to) = (place(from.min(to)), place(from.max(to)));
        format!("left:{}%;width:{}%", fixed(from, 2), fixed(to - from, 2))
    };
    html! {
        .bars {
            @for bar in bars {
                .bar.part[bar.part] style=(bar.color.style()) {
                    span.label { (bar.label) @if !bar.caption.is_empty() { " " small { (bar.caption) } } }
                    span.track {
                        span.fill style=(between(0.0, bar.value)) {}
                        @if let Some([from, to]) = bar.allowed { span.allowed style=(between(from, to)) {} }
                        @if let Some([from, to]) = bar.interval { span.whisker style=(between(from, to)) {} }
                        @if let Some(target) = bar.target { span.target style=(between(target, target)) {} }
                    }
                    span.value { (bar.text) @if !bar.detail.is_empty() { " " small { (bar.detail) } } }
                }
            }
            .ticks { @for value in [low, (low + high) / 2.0, high] { span { (tick(value)) } } }
            .axis-title { (title) }
        }
    }
}
