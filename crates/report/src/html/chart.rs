//! Charts with two axes, drawn by `plotters`.
//!
//! Each is drawn twice, for wide and for narrow screens, since scaling one would make its text
//! unreadable. `plotters` only guesses the width of text, so titles and legends, which hold users'
//! names, are HTML around the drawing. `page.css` swaps each colour here for that of the theme.

use std::error::Error;
use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::{
    ChartBuilder, Circle, Color as _, IntoDrawingArea, LineSeries, PathElement, Polygon, RGBColor, Ranged,
    Rectangle, SVGBackend, TRANSPARENT,
};
use skirmish_formula::number::plain;

use super::frame::{clipped, name};
use crate::words::fixed;

/// Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
const SERIES: [RGBColor; 6] = [
    RGBColor(0x00, 0x72, 0xB2),
    RGBColor(0xD5, 0x5E, 0x00),
    RGBColor(0x00, 0x9E, 0x73),
    RGBColor(0xCC, 0x79, 0xA7),
    RGBColor(0xE6, 0x9F, 0x00),
    RGBColor(0x56, 0xB4, 0xE9),
];
const MUTED: RGBColor = RGBColor(0x66, 0x66, 0x66);
const GRID: RGBColor = RGBColor(0xDD, 0xDD, 0xDD);
/// The class, width and height of each drawing.
const SIZES: [(&str, u32, u32); 2] = [("wide", 860, 250), ("narrow", 330, 210)];
const MARGIN: u32 = 10;
const TICKS_HEIGHT: u32 = 24;
/// A generous width for a character of a tick's label.
const CHARACTER_WIDTH: u32 = 8;
const MAX_TICK: usize = 14;
const DASHES: u32 = 45;

pub(super) type Point = (f64, f64);

#[derive(Clone, Copy, Debug)]
pub(super) enum Color {
    /// The colours repeat after the sixth.
    Series(usize),
    Muted,
}

impl Default for Color {
    fn default() -> Self {
        Self::Series(0)
    }
}

impl Color {
    /// The `style` attribute that gives an element this colour as `--color`.
    pub(super) fn style(self) -> String {
        match self {
            Self::Series(index) => format!("--color:var(--series-{})", index % SERIES.len()),
            Self::Muted => "--color:var(--muted)".into(),
        }
    }

    fn rgb(self) -> RGBColor {
        match self {
            Self::Series(index) => SERIES[index % SERIES.len()],
            Self::Muted => MUTED,
        }
    }
}

/// How an axis is marked.
pub(super) enum Ticks {
    Numbers,
    Whole,
    Percent,
    /// At these places, in order, with these labels. One that would run into the last is left out.
    Named(Vec<(f64, String)>),
}

pub(super) struct Axis {
    title: String,
    range: Range<f64>,
    ticks: Ticks,
}

impl Axis {
    /// An axis that holds all of `values`.
    pub(super) fn over(title: &str, ticks: Ticks, values: impl IntoIterator<Item = f64>) -> Self {
        let ends = values.into_iter().filter(|value| value.is_finite()).map(|value| (value, value));
        let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
        // `plotters` cannot divide a range that floats barely tell apart.
        let least = (high.abs() * 1e-9).max(1e-6);
        let range = if high - low < least { low..low + least.max(1.0) } else { low..high };
        Self { title: title.into(), range, ticks }
    }

    /// The same with a little room at each end, unless that end is 0.
    pub(super) fn padded(self) -> Self {
        let Range { start, end } = self.range;
        let room = (end - start) * 0.04;
        Self { range: if start == 0.0 { start } else { start - room }..end + room, ..self }
    }

    pub(super) fn ends(&self) -> [f64; 2] {
        [self.range.start, self.range.end]
    }

    /// Its marks, of which there are at most `most`.
    fn scale(&self, most: usize) -> Scale {
        let round = || RangedCoordf64::from(self.range.clone()).key_points(most.max(3)).into_iter();
        let ticks = match &self.ticks {
            Ticks::Numbers => round().map(|at| (at, plain(at))).collect(),
            Ticks::Whole => {
                round().map(|at| (at, plain(at))).filter(|(_, label)| !label.contains('.')).collect()
            }
            Ticks::Percent => round().map(|at| (at, plain(at * 100.0) + "%")).collect(),
            Ticks::Named(all) => {
                let room = (self.range.end - self.range.start) / most.max(1) as f64;
                let mut ticks: Vec<_> =
                    all.iter().map(|(at, label)| (*at, clipped(label, MAX_TICK))).collect();
                ticks.dedup_by(|next, kept| next.0 - kept.0 < 0.7 * room);
                ticks
            }
        };
        Scale { range: self.range.clone(), ticks }
    }
}

/// An axis as `plotters` takes it.
struct Scale {
    range: Range<f64>,
    ticks: Vec<(f64, String)>,
}

impl Scale {
    fn label_width(&self) -> u32 {
        self.ticks.iter().map(|(_, label)| label.chars().count() as u32).max().unwrap_or(1) * CHARACTER_WIDTH
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range.clone()).map(value, limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.iter().map(|(at, _)| *at).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().find(|(at, _)| at == value).map(|(_, label)| label.clone()).unwrap_or_default()
    }
}

/// Something that is drawn.
pub(super) enum Mark {
    Line(Vec<Point>),
    /// A thin, faint line. `replay.js` finds these by their opacity.
    Trace(Vec<Point>),
    Dots(Vec<Point>),
    /// The area between a low and a high value at each place.
    Band(Vec<(f64, [f64; 2])>),
    /// Each column's two sides, and its height.
    Columns(Vec<([f64; 2], f64)>),
    /// A dashed line across the chart, at this height.
    Level(f64),
    /// A thin line up the chart, at this place.
    Border(f64),
    /// A ring around one point.
    Ring(Point),
}

pub(super) struct Chart {
    pub(super) x: Axis,
    pub(super) y: Axis,
    pub(super) marks: Vec<(Color, Mark)>,
    pub(super) legend: Vec<(Color, String)>,
}

impl Chart {
    pub(super) fn render(&self) -> Markup {
        html! {
            figure.chart {
                .chart-head {
                    span.axis-title.upright { (name(&self.y.title)) }
                    @for (color, label) in &self.legend { span.key style=(color.style()) { (name(label)) } }
                }
                @for (class, width, height) in SIZES {
                    @let (svg, plot) = self.draw(width, height).expect("a string can be drawn on");
                    @let share = |pixels: i32| fixed(f64::from(pixels) * 100.0 / f64::from(width), 2);
                    .drawing.(class) role="img" aria-label={ (name(&self.y.title)) " against " (name(&self.x.title)) }
                        style={ "--plot-left:" (share(plot.start)) "%;--plot-width:" (share(plot.end - plot.start)) "%" } {
                        (PreEscaped(svg))
                    }
                }
                figcaption.axis-title { (name(&self.x.title)) }
            }
        }
    }

    /// The SVG, and the columns of pixels that lie between its axes.
    fn draw(&self, width: u32, height: u32) -> Result<(String, Range<i32>), Box<dyn Error>> {
        let y = self.y.scale(6);
        let left = y.label_width() + MARGIN;
        let label = self.x.scale(10).label_width();
        let x = self.x.scale((width.saturating_sub(left) / (label + 2 * MARGIN)).min(12) as usize);
        let mut svg = String::new();
        let root = SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area();
        let mut chart = ChartBuilder::on(&root)
            .margin_top(MARGIN)
            .margin_right((label / 2).max(MARGIN))
            .y_label_area_size(left.max(label / 2))
            .x_label_area_size(TICKS_HEIGHT)
            .build_cartesian_2d(x, y)?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(GRID)
            .axis_style(GRID)
            .draw()?;
        for (color, mark) in &self.marks {
            let color = color.rgb();
            match mark {
                Mark::Line(points) => {
                    chart.draw_series(LineSeries::new(points.clone(), color.stroke_width(2)))
                }
                Mark::Trace(points) => chart.draw_series([PathElement::new(points.clone(), color.mix(0.25))]),
                Mark::Dots(points) => {
                    chart.draw_series(points.iter().map(|at| Circle::new(*at, 3, color.filled())))
                }
                Mark::Border(at) => {
                    let ends = [(*at, self.y.range.start), (*at, self.y.range.end)];
                    chart.draw_series([PathElement::new(ends, color.mix(0.45))])
                }
                Mark::Ring(at) => chart.draw_series([Circle::new(*at, 7, color.stroke_width(2))]),
                Mark::Band(spans) => {
                    let edge = |side: usize| spans.iter().map(move |(x, span)| (*x, span[side]));
                    let outline: Vec<Point> = edge(0).chain(edge(1).rev()).collect();
                    chart.draw_series([Polygon::new(outline, color.mix(0.2).filled())])
                }
                Mark::Columns(columns) => chart.draw_series(
                    columns
                        .iter()
                        .map(|([from, to], top)| Rectangle::new([(*from, *top), (*to, 0.0)], color.filled())),
                ),
                Mark::Level(level) => {
                    let Range { start, end } = self.x.range;
                    let at = |dash: u32| {
                        (start + (end - start) * f64::from(dash) / f64::from(2 * DASHES - 1), *level)
                    };
                    let dash =
                        |dash| PathElement::new([at(2 * dash), at(2 * dash + 1)], color.stroke_width(2));
                    chart.draw_series((0..DASHES).map(dash))
                }
            }?;
        }
        let plot = chart.plotting_area().get_pixel_range().0;
        root.present()?;
        drop(chart);
        drop(root);
        Ok((svg, plot))
    }
}
