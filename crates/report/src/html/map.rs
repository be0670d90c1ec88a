//! A map as SVG, in which neighbours in a row are 1 apart.
//!
//! Squares are drawn by the run, so a map takes room by how varied it is, and not by how large.

use std::collections::HashMap;
use std::fmt::Write;

use maud::{Markup, html};
use skirmish_lab::{Ground, Layout};

use super::frame::name;

/// More hexes than this are drawn without their tips, which takes a fraction of the room.
const MAX_POINTED: usize = 1_500;
/// A quarter of the height of a hex that is 1 wide.
const HEX_QUARTER: f64 = 0.2887;
/// How many tints `page.css` has for ground that can be walked on.
const TINTS: usize = 4;

/// Where squares are in a drawing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub(super) hex: bool,
}

impl Plane {
    pub(super) fn centre(self, at: [u32; 2]) -> [f64; 2] {
        let [x, y] = at.map(f64::from);
        match self.hex {
            true => [x + 0.5 + y % 2.0 / 2.0, (3.0 * y + 2.0) * HEX_QUARTER].map(brief),
            false => [x + 0.5, y + 0.5],
        }
    }

    /// How far down the middle of the first row is, and how far each row is from the next.
    pub(super) fn rows(self) -> [f64; 2] {
        if self.hex { [2.0 * HEX_QUARTER, 3.0 * HEX_QUARTER] } else { [0.5, 1.0] }
    }

    /// The `transform` of an [`outline`](Self::outline), whose own units make every corner a whole number.
    pub(super) fn lattice(self) -> Option<String> {
        self.hex.then(|| format!("scale(.5 {HEX_QUARTER})"))
    }

    /// A path that covers some squares, which come in reading order.
    pub(super) fn outline(self, squares: &[[u32; 2]]) -> String {
        let (mut path, mut last) = (String::new(), [0, 0]);
        for run in squares.chunk_by(|a, b| [a[0] + 1, a[1]] == *b) {
            let ([x, y], length) = (run[0].map(i64::from), run.len());
            let start = if self.hex { [2 * x + y % 2, 3 * y + 1] } else { [x, y] };
            let _ = write!(path, "m{} {}", start[0] - last[0], start[1] - last[1]);
            let _ = match self.hex {
                true if squares.len() <= MAX_POINTED => {
                    write!(path, "{}v2{}z", "l1-1 1 1".repeat(length), "l-1 1-1-1".repeat(length))
                }
                true => write!(path, "v-.5h{0}v3h-{0}z", 2 * length),
                false => write!(path, "h{length}v1h-{length}z"),
            };
            last = start;
        }
        path
    }
}

/// A coordinate with no more decimals than can be seen.
pub(super) fn brief(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

/// A map's ground, for other things to be drawn over.
pub(super) struct Backdrop<'a> {
    pub(super) layout: &'a Layout,
    /// Unique within the page.
    pub(super) id: String,
}

impl Backdrop<'_> {
    pub(super) fn plane(&self) -> Plane {
        Plane { hex: self.layout.hex }
    }

    pub(super) fn size(&self) -> [u32; 2] {
        [self.layout.rows.first().map_or(0, |row| row.chars().count()), self.layout.rows.len()]
            .map(|n| n as u32)
    }

    /// The size of the rulers' numbers, and how many squares apart they are.
    fn rulers(&self) -> (f64, usize) {
        let longest = self.size().into_iter().max().unwrap_or(0);
        let every = [(20, 1), (60, 5), (130, 10)].into_iter().find(|(most, _)| longest <= *most);
        (brief((f64::from(longest) / 38.0).max(0.36)), every.map_or(25, |(_, every)| every))
    }

    /// The left, top, width and height of all of it, with its rulers.
    pub(super) fn bounds(&self) -> [f64; 4] {
        let ([width, height], (font, _)) = (self.size().map(f64::from), self.rulers());
        let [right, bottom] = match self.layout.hex {
            true => [width + 0.5, (3.0 * height + 1.0) * HEX_QUARTER],
            false => [width, height],
        };
        let [left, top] = [font * (0.5 + 0.6 * (height.log10().ceil()).max(1.0)), font * 1.4];
        [-left, -top, right + left + font / 2.0, bottom + top + font / 4.0].map(brief)
    }

    /// The ground, its grid and its rulers.
    pub(super) fn render(&self) -> Markup {
        let (plane, [width, height], (font, every)) = (self.plane(), self.size(), self.rulers());
        let (mut all, mut by_symbol) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for (row, y) in self.layout.rows.iter().zip(0..) {
            for (symbol, x) in row.chars().zip(0..) {
                all.push([x, y]);
                by_symbol.entry(symbol).or_default().push([x, y]);
            }
        }
        // A tile has one square or two rows of hexes, and is in the units of an outline.
        let (tile, lines, centres): (_, _, &[[f64; 2]]) = match plane.hex {
            true => ([2, 6], "M0 1l1-1 1 1v2l-1 1-1-1zM1 4v2", &[[0.5, 0.58], [0.0, 1.44], [1.0, 1.44]]),
            false => ([1, 1], "M0 0h1v1H0z", &[[0.5, 0.5]]),
        };
        let pattern = |name: &str, content: Markup| {
            html! {
                pattern id={ (self.id) "-" (name) } width=(tile[0]) height=(tile[1]) patternUnits="userSpaceOnUse" { (content) }
            }
        };
        let fill = |name: &str| format!("url(#{}-{name})", self.id);
        let (whole, upright) =
            (plane.outline(&all), plane.hex.then(|| format!("scale(2 {})", brief(1.0 / HEX_QUARTER))));
        html! {
            g transform=[plane.lattice()] {
                path.open d=(whole) {}
                @for (index, (ground, class)) in self.grounds().enumerate() {
                    (pattern(&index.to_string(), html! {
                        rect class=(class) width=(tile[0]) height=(tile[1]) {}
                        @for [x, y] in centres {
                            text.symbol x=(x) y=(y) transform=[&upright] { (name(&ground.symbol.to_string())) }
                        }
                    }))
                    path.ground d=(plane.outline(by_symbol.get(&ground.symbol).map_or(&[], |it| it))) fill=(fill(&index.to_string())) {}
                }
                (pattern("grid", html! { path.grid d=(lines) {} }))
                path d=(whole) fill=(fill("grid")) {}
            }
            g.rulers font-size=(font) {
                @for x in (0..width).step_by(every) { text x=(plane.centre([x, 0])[0]) y=(brief(-0.7 * font)) { (x) } }
                @for y in (0..height).step_by(every) { text.left x=(brief(-0.35 * font)) y=(plane.centre([0, y])[1]) { (y) } }
            }
        }
    }

    /// What each kind of ground is.
    pub(super) fn key(&self) -> Markup {
        html! {
            @for (ground, class) in self.grounds() {
                span { span.swatch.(class) { (name(&ground.symbol.to_string())) } (name(&ground.note)) }
            }
        }
    }

    /// Each kind of ground, with its class in `page.css`.
    fn grounds(&self) -> impl Iterator<Item = (&Ground, String)> {
        let mut tints = (0..TINTS).cycle();
        self.layout.grounds.iter().map(move |ground| {
            let class = match (ground.blocks_steps, ground.blocks_sight) {
                (true, true) => "wall".into(),
                (true, false) => "impassable".into(),
                (false, _) => format!("tint-{}", tints.next().unwrap_or(0)),
            };
            (ground, class)
        })
    }
}

/// Numbers as an SVG attribute lists them.
pub(super) fn spaced(numbers: impl IntoIterator<Item = f64>) -> String {
    Vec::from_iter(numbers.into_iter().map(|number| number.to_string())).join(" ")
}
