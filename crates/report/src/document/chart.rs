//! A chart with two axes, each of which holds all that is drawn.

pub(crate) type Point = (f64, f64);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Color {
    /// The colours repeat after the sixth.
    Series(usize),
    Muted,
}

impl Color {
    pub(crate) const BAD: Self = Self::Series(1);
    pub(crate) const GOOD: Self = Self::Series(2);
}

impl Default for Color {
    fn default() -> Self {
        Self::Series(0)
    }
}

/// How an axis is marked.
pub(crate) enum Ticks {
    Numbers,
    Whole,
    Percent,
    /// At these places, in order, with these labels. One that would run into the last is left out.
    Named(Vec<(f64, String)>),
}

pub(crate) struct Axis {
    pub(crate) title: String,
    pub(crate) ticks: Ticks,
    /// Values that it holds even if nothing is drawn there. An end that is none of them gets a little room.
    pub(crate) holds: Vec<f64>,
}

impl Axis {
    pub(crate) fn new(title: &str, ticks: Ticks, holds: &[f64]) -> Self {
        Self { title: title.into(), ticks, holds: holds.into() }
    }
}

/// How some points are drawn. Style sheets and scripts find a mark by this name, in lower case.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Mark {
    Line,
    /// A thin, faint line.
    Trace,
    /// A dashed line, for a target.
    Level,
    /// A thin line between two parts of the chart.
    Border,
    /// The faint area inside the points.
    Band,
    /// The solid area inside the points.
    Columns,
    Dots,
    Rings,
}

pub(crate) struct Chart {
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    /// From the back to the front. An infinite coordinate is the edge of the chart.
    pub(crate) marks: Vec<(Mark, Color, Vec<Point>)>,
    pub(crate) legend: Vec<(Color, String)>,
}

impl Chart {
    pub(crate) fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, marks: Vec::new(), legend: Vec::new() }
    }

    pub(crate) fn draw(
        &mut self,
        mark: Mark,
        color: Color,
        points: impl IntoIterator<Item = Point>,
    ) -> &mut Self {
        self.marks.push((mark, color, points.into_iter().collect()));
        self
    }

    /// Draws the area between two values at each place.
    pub(crate) fn band(
        &mut self,
        color: Color,
        spans: impl IntoIterator<Item = (f64, [f64; 2])>,
    ) -> &mut Self {
        let spans = Vec::from_iter(spans);
        let edge = |side: usize| spans.iter().map(move |(x, span)| (*x, span[side]));
        self.draw(Mark::Band, color, edge(0).chain(edge(1).rev()))
    }

    /// Names the last mark in the legend.
    pub(crate) fn key(&mut self, label: impl Into<String>) {
        self.legend.extend(self.marks.last().map(|(_, color, _)| (*color, label.into())));
    }
}
