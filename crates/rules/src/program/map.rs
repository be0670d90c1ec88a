//! A map, and its geometry: distance, neighbours, sight and the squares that an area covers.

use std::num::NonZeroU32;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Grid, Word};

/// The most squares along either side of a map.
pub const MAX_MAP_SIDE: usize = 256;

/// A square, or a hex. Their order is reading order: the top row first, then left to right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "u16", into = "u16")]
pub struct Square(NonZeroU32);

impl From<u16> for Square {
    /// The bit above the index makes an `Option` of one no larger than it is.
    #[inline]
    fn from(index: u16) -> Self {
        Self(const { NonZeroU32::new(1 << 16).unwrap() } | u32::from(index))
    }
}

impl From<Square> for u16 {
    #[inline]
    fn from(square: Square) -> Self {
        square.0.get() as Self
    }
}

impl Default for Square {
    fn default() -> Self {
        0.into()
    }
}

impl Square {
    /// The one in column `x` of row `y`.
    #[inline]
    pub fn new(x: u8, y: u8) -> Self {
        u16::from_be_bytes([y, x]).into()
    }

    /// The one with this [`index`](Self::index).
    #[inline]
    pub fn at(index: usize) -> Self {
        (index as u16).into()
    }

    /// The square's place in a table that has rows of the greatest width.
    #[inline]
    pub fn index(self) -> usize {
        u16::from(self).into()
    }

    /// The square's `x` and `y`.
    #[inline]
    pub fn xy(self) -> [u32; 2] {
        u16::from(self).to_le_bytes().map(u32::from)
    }

    #[inline]
    fn signed(self) -> [i32; 2] {
        self.xy().map(u32::cast_signed)
    }
}

/// The eight around a square, in reading order. Every grid's neighbours are among them.
const AROUND: [[i32; 2]; 8] = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

impl Grid {
    /// The steps between two squares, if nothing were in the way.
    #[doc(hidden)]
    #[inline]
    pub fn distance(self, a: Square, b: Square) -> u32 {
        self.length(self.way(a, b))
    }

    /// Coordinates along straight axes. Those of hexes slant.
    #[inline]
    fn axial(self, square: Square) -> [i32; 2] {
        let [x, y] = square.signed();
        [if self == Self::Hex { x - y / 2 } else { x }, y]
    }

    /// The way from one square to another.
    #[inline]
    fn way(self, from: Square, to: Square) -> [i32; 2] {
        let (from, to) = (self.axial(from), self.axial(to));
        [to[0] - from[0], to[1] - from[1]]
    }

    /// The dot product of two ways as they are drawn, where a step has a length of 1.
    fn dot(self, [ax, ay]: [i32; 2], [bx, by]: [i32; 2]) -> f64 {
        f64::from(ax * bx + ay * by)
            + if self == Self::Hex { f64::from(ax * by + ay * bx) / 2.0 } else { 0.0 }
    }

    /// The steps that a way takes.
    #[inline]
    fn length(self, [across, down]: [i32; 2]) -> u32 {
        match self {
            Self::Square => across.unsigned_abs() + down.unsigned_abs(),
            Self::Diagonal => across.unsigned_abs().max(down.unsigned_abs()),
            Self::Hex => across.unsigned_abs().max(down.unsigned_abs()).max((across + down).unsigned_abs()),
        }
    }

    /// The x and y of the square with these [axial](Self::axial) coordinates.
    #[inline]
    fn offset(self, [q, r]: [i32; 2]) -> [i32; 2] {
        [if self == Self::Hex { q + r.div_euclid(2) } else { q }, r]
    }

    /// Whether the line between two squares' centres gets past every square for which `blocks` holds.
    ///
    /// The line stops at a blocking square whose inside it crosses. Where it passes exactly between two squares,
    /// through their common corner or along their common edge, it stops only if both block. All the geometry is in
    /// whole numbers, so it is exact and the same from either end.
    fn is_line_clear(self, a: Square, b: Square, blocks: impl Fn([i32; 2]) -> bool) -> bool {
        let (start, line @ [across, down]) = (self.axial(a), self.way(a, b));
        if across.abs() + down.abs() <= 1 {
            return true;
        }
        // How far a point is to one side of the line, in units that depend on the line's length.
        let aside = |[q, r]: [i32; 2]| (across * r - down * q).abs();
        // The ways to the squares that share an edge with one, and to its corners in sixths of a step.
        let (sides, corners): (&[[i32; 2]], &[[i32; 2]]) = match self {
            Self::Hex => (&[[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]], &[[4, -2], [2, 2], [-2, 4]]),
            _ => (&[[1, 0], [0, 1], [-1, 0], [0, -1]], &[[3, 3], [3, -3]]),
        };
        let farthest_corner = corners.iter().map(|corner| aside(*corner)).max().unwrap_or(0);
        let is_crossed = |centre: &[i32; 2]| 6 * aside(*centre) < farthest_corner;
        // The line comes to squares in the order of how far along it their centres are.
        let mut ahead: SmallVec<[_; 3]> = sides.iter().filter(|side| self.dot(line, **side) > 0.0).collect();
        ahead.sort_unstable_by(|a, b| self.dot(line, **a).total_cmp(&self.dot(line, **b)));
        let plus = |a: [i32; 2], b: &[i32; 2]| [a[0] + b[0], a[1] + b[1]];
        let is_blocked = |way: [i32; 2]| blocks(self.offset(plus(start, &way)));
        let mut at = [0, 0];
        while at != line {
            at = match ahead.iter().map(|side| plus(at, side)).find(is_crossed) {
                Some(next) => next,
                // The line leaves by a corner, between the only two squares that lie ahead.
                None if ahead.iter().all(|side| is_blocked(plus(at, side))) => return false,
                None => ahead.iter().copied().fold(at, plus),
            };
            if at != line && is_blocked(at) {
                return false;
            }
        }
        true
    }
}

/// A kind of ground.
#[derive(Clone, Debug)]
pub struct Terrain {
    /// What stands for it in a map's rows.
    pub symbol: char,
    /// The movement that a step onto it takes, or 0 if nobody can.
    pub cost: u16,
    /// Whether nobody can see across it.
    pub blocks_sight: bool,
    /// What `standing_on` asks about.
    pub tags: Vec<Word>,
}

/// What is known of one square.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cell {
    cost: u16,
    /// Squares have the same one if there is a way between them. Those that nobody can stand on have 0.
    region: u16,
    /// A bit for each of [`AROUND`] that is a neighbour and can be stood on.
    exits: u8,
    terrain: u8,
    blocks_sight: bool,
}

/// The ground that a fight is on.
#[derive(Clone, Debug)]
pub struct BattleMap {
    /// Which squares are neighbours.
    pub grid: Grid,
    /// The map's rows, as they are written.
    pub rows: Arc<[Arc<str>]>,
    width: i32,
    /// By [`Square::index`].
    cells: Vec<Cell>,
    /// A summed-area table with rows of `width + 1`: how many squares above and to the left of each corner block sight.
    sight_blockers: Vec<u32>,
}

/// Some squares around a character.
#[derive(Clone, Copy, Debug)]
pub enum Figure {
    /// The squares from `min` to `max` steps away.
    #[expect(missing_docs, reason = "the variant explains them")]
    Ring { min: u32, max: u32 },
    /// The squares on the way to a square and beyond it, up to a length.
    Line(Square, u32),
    /// The squares within 45 degrees of the line to a square, up to a length.
    Cone(Square, u32),
}

impl Figure {
    /// The least and the most steps that its squares can be away.
    #[inline]
    pub fn bounds(self) -> [u32; 2] {
        match self {
            Self::Ring { min, max } => [min, max],
            Self::Line(_, length) | Self::Cone(_, length) => [1, length],
        }
    }
}

fn count_sight_blockers(rows: &[Vec<u8>], terrain: &[Terrain]) -> Vec<u32> {
    let corners = rows[0].len() + 1;
    let mut counts = vec![0; corners];
    for row in rows {
        let mut in_row = 0;
        counts.push(0);
        for kind in row {
            in_row += u32::from(terrain[usize::from(*kind)].blocks_sight);
            counts.push(counts[counts.len() - corners] + in_row);
        }
    }
    counts
}

impl BattleMap {
    /// A map from each square's index among the `terrain`. Its rows are equally long, and not too many.
    pub(crate) fn new(grid: Grid, rows: &[Vec<u8>], terrain: &[Terrain]) -> Self {
        let written = rows
            .iter()
            .map(|row| row.iter().map(|kind| terrain[usize::from(*kind)].symbol).collect::<String>().into());
        let cells = vec![Cell::default(); rows.len() * MAX_MAP_SIDE];
        let mut map = Self {
            grid,
            rows: written.collect(),
            width: rows[0].len() as i32,
            cells,
            sight_blockers: count_sight_blockers(rows, terrain),
        };
        for (row, cells) in rows.iter().zip(map.cells.chunks_mut(MAX_MAP_SIDE)) {
            for (&kind, cell) in row.iter().zip(cells) {
                let Terrain { cost, blocks_sight, .. } = terrain[usize::from(kind)];
                *cell = Cell { cost, terrain: kind, blocks_sight, ..Cell::default() };
            }
        }
        let squares =
            Vec::from_iter(map.around(Square::default(), u32::MAX).filter(|square| map.is_open(*square)));
        for &square in &squares {
            let [x, y] = square.signed();
            let open = |[across, down]: [i32; 2]| {
                map.square([x + across, y + down]).filter(|next| map.is_open(*next))
            };
            let is_exit = |way @ [across, down]: [i32; 2]| {
                // Nobody squeezes between two obstacles that touch at their corners.
                open(way).is_some_and(|next| grid.distance(square, next) == 1)
                    && (grid != Grid::Diagonal || open([across, 0]).or(open([0, down])).is_some())
            };
            map.cells[square.index()].exits =
                AROUND.into_iter().rev().fold(0, |exits, way| exits << 1 | u8::from(is_exit(way)));
        }
        map.find_regions(&squares);
        map
    }

    fn find_regions(&mut self, open: &[Square]) {
        let (mut regions, mut stack) = (0, Vec::new());
        for &start in open {
            regions += u16::from(self.cells[start.index()].region == 0);
            stack.push(start);
            while let Some(square) = stack.pop() {
                if self.cells[square.index()].region == 0 {
                    self.cells[square.index()].region = regions;
                    stack.extend(self.neighbours(square));
                }
            }
        }
    }

    /// The map's width and height.
    pub fn size(&self) -> [u32; 2] {
        [self.width.cast_unsigned(), self.rows.len() as u32]
    }

    /// The square with these coordinates, if they are on the map.
    #[inline]
    pub fn square(&self, [x, y]: [i32; 2]) -> Option<Square> {
        ((0..self.width).contains(&x) && (0..self.rows.len() as i32).contains(&y))
            .then(|| Square::new(x as u8, y as u8))
    }

    /// Whether anybody can stand on a square.
    #[inline]
    pub fn is_open(&self, square: Square) -> bool {
        self.cells.get(square.index()).is_some_and(|cell| cell.cost > 0)
    }

    /// The movement that a step onto an open square takes.
    #[inline]
    pub fn cost(&self, square: Square) -> u32 {
        self.cells[square.index()].cost.into()
    }

    /// A square's index among the ruleset's terrain.
    pub fn terrain(&self, square: Square) -> usize {
        self.cells[square.index()].terrain.into()
    }

    /// Whether there would be a way from an open square to another, if nobody stood in it.
    #[inline]
    pub fn connects(&self, a: Square, b: Square) -> bool {
        self.cells[a.index()].region == self.cells[b.index()].region
    }

    /// The open squares that are one step from an open one, in reading order.
    #[inline(always)]
    pub fn neighbours(&self, square: Square) -> impl Iterator<Item = Square> + use<> {
        const OFFSETS: [i16; 8] = [-257, -256, -255, -1, 1, 255, 256, 257];
        let mut exits = self.cells[square.index()].exits;
        std::iter::from_fn(move || {
            let offset = OFFSETS.get(exits.trailing_zeros() as usize)?;
            exits &= exits - 1;
            Some(u16::from(square).wrapping_add_signed(*offset).into())
        })
    }

    /// The squares at most `radius` steps from one, in reading order.
    pub fn around(&self, centre: Square, radius: u32) -> impl Iterator<Item = Square> + use<> {
        let (grid, [x, y], [width, height]) = (self.grid, centre.xy(), self.size());
        let within = move |middle: u32, end: u32| {
            middle.saturating_sub(radius)..middle.saturating_add(radius).saturating_add(1).min(end)
        };
        let squares =
            within(y, height).flat_map(move |y| within(x, width).map(move |x| Square::new(x as u8, y as u8)));
        squares.filter(move |square| grid.distance(centre, *square) <= radius)
    }

    /// Whether nothing blocks the sight between two squares. It is the same both ways.
    #[inline]
    pub fn can_see(&self, a: Square, b: Square) -> bool {
        let blocks = |point| self.square(point).is_none_or(|square| self.cells[square.index()].blocks_sight);
        !self.has_sight_blocker_near(a, b) || self.grid.is_line_clear(a, b, blocks)
    }

    /// Whether anything blocks sight in the rectangle that holds the line between two squares.
    #[inline]
    fn has_sight_blocker_near(&self, a: Square, b: Square) -> bool {
        let ([ax, ay], [bx, by], [width, height]) = (a.xy(), b.xy(), self.size());
        // An edited save can aim at a square that is off the map, where everything blocks.
        if ax.max(bx) >= width || ay.max(by) >= height {
            return true;
        }
        // Rows of hexes are staggered, so a line can stray one column to either side.
        let margin = u32::from(self.grid == Grid::Hex);
        let (left, right) = (ax.min(bx).saturating_sub(margin), (ax.max(bx) + 1 + margin).min(width));
        let (top, bottom) = (ay.min(by), ay.max(by) + 1);
        let count = |x: u32, y: u32| self.sight_blockers[(y * (width + 1) + x) as usize];
        count(right, bottom) + count(left, top) > count(left, bottom) + count(right, top)
    }

    /// Whether a figure around `from` has a square, which must also be in sight from there.
    #[inline(always)]
    pub fn covers(&self, figure: Figure, from: Square, square: Square) -> bool {
        let [min, max] = figure.bounds();
        (min..=max).contains(&self.grid.distance(from, square)) && self.covers_nearby(figure, from, square)
    }

    #[inline(never)]
    fn covers_nearby(&self, figure: Figure, from: Square, square: Square) -> bool {
        let (Figure::Line(aim, _) | Figure::Cone(aim, _)) = figure else { return self.can_see(from, square) };
        let [aim, way] = [aim, square].map(|to| self.grid.way(from, to));
        let [along, aimed, far] = [[aim, way], [aim, aim], [way, way]].map(|[a, b]| self.grid.dot(a, b));
        // The squares of how far it is along the line, and beside it, both times `aimed`.
        let (ahead, aside) = (along * along, far * aimed - along * along);
        let is_near = if matches!(figure, Figure::Line(..)) { 4.0 * aside <= aimed } else { aside <= ahead };
        along > 0.0 && is_near && self.can_see(from, square)
    }

    /// The square, open or not, that best goes on from `at` in the direction from `from` to `to`.
    pub fn onward(&self, at: Square, from: Square, to: Square) -> Option<Square> {
        let (grid, direction) = (self.grid, self.grid.way(from, to));
        let deviation = |step: &[i32; 2]| -grid.dot(direction, *step) / grid.dot(*step, *step).sqrt();
        let steps = AROUND.into_iter().filter(|step| grid.length(*step) == 1);
        let [across, down] = steps.min_by(|a, b| deviation(a).total_cmp(&deviation(b)))?;
        let [q, r] = grid.axial(at);
        self.square(grid.offset([q + across, r + down]))
    }
}
