//! The watched number at each value of one setting, for `sweep` and `tune`.

use skirmish_lab::{Estimate, Method, Watched};

use super::phrases::{axis, digits};
use crate::document::{Axis, Chart, Color, Mark, Point, Ticks};
use crate::words::count;

/// What a table has beside the value that is closest to the target.
pub(super) const CLOSEST: &str = "<- closest";
const MAX_DOTS: usize = 40;

/// The heading of the watched number's column.
pub(super) fn heading(watched: &Watched) -> String {
    match watched {
        Watched::Team(team) => format!("{team} wins"),
        Watched::Metric(metric) => metric.clone(),
    }
}

/// How each value was measured. `most` is as in `up to `.
pub(super) fn method(method: Method, most: &str, varies_seed: bool) -> String {
    let Method::Sampled { seed, battles } = method else { return "Each is exact.".into() };
    let seed = if varies_seed { "its own seed".into() } else { format!("seed {seed}") };
    format!("Each is {most}{} with {seed}.", count(battles, "battle"))
}

/// A line through points that are in order. `closest` is the name and the place of the one to ring.
pub(super) fn chart(
    setting: &str,
    points: &[(f64, Estimate)],
    watched: &Watched,
    target: Option<f64>,
    closest: Option<(&str, Point)>,
) -> Chart {
    let (places, color) = (Vec::from_iter(points.iter().map(|(x, _)| *x)), Color::default());
    let ticks = if places.iter().all(|x| x.fract() == 0.0) { Ticks::Whole } else { Ticks::Numbers };
    let (levels, ends) =
        if watched.is_rate() { (Ticks::Percent, &[0.0, 1.0][..]) } else { (Ticks::Numbers, &[][..]) };
    let mut chart = Chart::new(Axis::new(setting, ticks, &places), Axis::new(&axis(watched).0, levels, ends));
    if points.iter().any(|(_, it)| it.interval[0] < it.interval[1]) {
        chart
            .band(color, points.iter().map(|(x, it)| (*x, it.interval)))
            .key("Measured, with its 95% interval");
    }
    if let Some(target) = target {
        let level = [(f64::NEG_INFINITY, target), (f64::INFINITY, target)];
        chart.draw(Mark::Level, Color::BAD, level).key(format!("Target: {}", digits(watched).show(target)));
    }
    let line = points.iter().map(|(x, it)| (*x, it.value));
    chart.draw(Mark::Dots, color, line.clone().filter(|_| points.len() <= MAX_DOTS)).draw(
        Mark::Line,
        color,
        line,
    );
    if let Some((name, at)) = closest {
        chart.draw(Mark::Rings, Color::GOOD, [at]).key(format!("Closest: {name}"));
    }
    chart
}
