//! The map as text, with rulers and a legend.

use std::collections::{BTreeSet, HashMap};

use anstyle::{AnsiColor, Style};
use skirmish_rules::printable;
use skirmish_rules::program::{BattleMap, Grid, Square};
use unicode_width::UnicodeWidthStr;

use super::{Board, Piece};
use crate::look::Look;
use crate::text::{PLAIN_WIDTH, wrap};
use crate::words::first_few;

const MAX_ROWS: usize = 40;
const MAX_LEGEND_TEAMS: usize = 24;
const MAX_LEGEND_MEMBERS: usize = 24;
const GAP: &str = "…";
const COLORS: [AnsiColor; 6] = [
    AnsiColor::Blue,
    AnsiColor::Red,
    AnsiColor::Green,
    AnsiColor::Magenta,
    AnsiColor::Yellow,
    AnsiColor::Cyan,
];

impl Board {
    /// The map with its standing characters, or nothing while the battle has no map. Of a map that is too large
    /// for the window, the rows and columns farthest from everybody are left out.
    pub fn text(&self, look: Look) -> String {
        let Some(map) = &self.map else { return String::new() };
        let standing = self.pieces.iter().filter(|(_, piece)| piece.stands);
        let mut standing =
            Vec::from_iter(standing.filter_map(|(who, piece)| Some((&**who, piece, piece.at?))));
        standing.sort_by_key(|(_, piece, _)| (piece.team, piece.number));
        let pieces = standing.iter().map(|(_, piece, at)| (*at, *piece)).collect();
        let (squares, seen) = self.squares(map, &pieces, look);

        let teams = Vec::from_iter(standing.chunk_by(|a, b| a.1.team == b.1.team).map(|members| {
            let entries = members.iter().map(|(who, piece, _)| format!("{} = {who}", piece.mark));
            let team = &self.teams[members[0].1.team];
            format!("{team}: {}", first_few(&Vec::from_iter(entries), MAX_LEGEND_MEMBERS))
        }));
        let more = teams.len().checked_sub(MAX_LEGEND_TEAMS + 1).map(|more| format!("and {} more", more + 1));
        let grounds = seen.into_iter().map(|index| &self.grounds[index]).filter(|it| !it.note.is_empty());
        let grounds =
            Vec::from_iter(grounds.map(|ground| format!("{} {}", symbol(ground.symbol), ground.note)));
        let grounds = (!grounds.is_empty()).then(|| grounds.join("; "));
        let legend = teams.into_iter().take(MAX_LEGEND_TEAMS).chain(more).chain(grounds);
        squares + &legend.map(|line| wrap(&format!("  {line}"), 4, look)).collect::<String>()
    }

    /// The rows under their ruler, and the kinds of ground that are in them.
    fn squares(
        &self,
        map: &BattleMap,
        pieces: &HashMap<[u32; 2], &Piece>,
        look: Look,
    ) -> (String, BTreeSet<usize>) {
        let [width, height] = map.size();
        let digits = |size: u32| (size - 1).to_string().len();
        let widest = pieces.values().map(|piece| piece.mark.len()).fold(digits(width).max(2), usize::max);
        // Odd rows of hexes are half a cell to the right, so those cells have an even width.
        let is_hex = map.grid == Grid::Hex;
        let cell = (widest + 1).next_multiple_of(if is_hex { 2 } else { 1 });
        let margin = 2 + digits(height);
        let room = look.width.unwrap_or(PLAIN_WIDTH).saturating_sub(margin + cell / 2) / cell;
        let [columns, rows] = [(0, width, room), (1, height, MAX_ROWS)]
            .map(|(axis, size, room)| shown(size, room, &pieces.keys().map(|at| at[axis]).collect()));

        let faint = Style::new().dimmed();
        let padded =
            |text: &str, style| look.paint(style, text) + &" ".repeat(cell.saturating_sub(text.width()));
        let label = |index: Option<u32>| index.map_or(GAP.into(), |index| index.to_string());
        let ruler: String = columns.iter().map(|x| padded(&label(*x), faint)).collect();
        let (mut out, mut seen) = (format!("{:margin$} {}\n", "", ruler.trim_end()), BTreeSet::new());
        for y in rows {
            let mut line = look.paint(faint, &format!("{:>margin$}", label(y))) + " ";
            if let Some(y) = y {
                line += &" ".repeat(if is_hex && y % 2 == 1 { cell / 2 } else { 0 });
                line.extend(columns.iter().map(|column| {
                    let Some(x) = *column else { return padded("", faint) };
                    let ground = map.terrain(Square::new(x as u8, y as u8));
                    seen.insert(ground);
                    match (pieces.get(&[x, y]), &self.grounds[ground]) {
                        (Some(piece), _) => {
                            padded(&piece.mark, COLORS[piece.team % COLORS.len()].on_default().bold())
                        }
                        (None, ground) => padded(
                            &symbol(ground.symbol),
                            if ground.note.is_empty() { faint } else { Style::new() },
                        ),
                    }
                }));
            }
            out += line.trim_end();
            out.push('\n');
        }
        (out, seen)
    }
}

/// What stands for a kind of ground, unless a terminal would obey it or give it no room.
fn symbol(symbol: char) -> String {
    let text = symbol.to_string();
    if printable(&text) == text && text.width() > 0 { text } else { "?".into() }
}

/// The rows or columns to show, with `None` for each stretch that is left out: all that are `occupied`,
/// and as many around them as there is `room` for.
fn shown(size: u32, room: usize, occupied: &BTreeSet<u32>) -> Vec<Option<u32>> {
    let away = |index: u32| occupied.iter().map(|at| at.abs_diff(index)).min().unwrap_or(index);
    let distances = Vec::from_iter((0..size).map(away));
    let within = |reach: u32| {
        let mut kept =
            Vec::from_iter((0..size).map(|index| (distances[index as usize] <= reach).then_some(index)));
        kept.dedup();
        kept
    };
    (1..size).map(within).take_while(|kept| kept.len() <= room).last().unwrap_or_else(|| within(0))
}
