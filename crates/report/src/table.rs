//! Aligned tables with small bars, for any width of window and of character.

use anstyle::{AnsiColor, Style};
use skirmish_rules::printable;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::look::Look;

const GAP: usize = 2;
const BAR_WIDTH: usize = 20;
const NARROWEST_BAR: usize = 5;
const NARROWEST_TEXT: usize = 8;
/// The width that text is laid out for where there is no window to measure.
pub(crate) const PLAIN_WIDTH: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Align {
    Left,
    Right,
    /// A bar, whose cells are shares from 0 to 1.
    Bar,
}

#[derive(Clone)]
pub(crate) enum Cell {
    Text(String),
    Share(f64),
}

impl<T: AsRef<str>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self::Text(printable(text.as_ref()).into())
    }
}

#[derive(Default)]
pub(crate) struct Table {
    aligns: Vec<Align>,
    /// The headings, and then the rows.
    rows: Vec<Vec<Cell>>,
}

impl Table {
    pub(crate) fn new<'a>(columns: impl IntoIterator<Item = (&'a str, Align)>) -> Self {
        let (headings, aligns): (Vec<Cell>, _) =
            columns.into_iter().map(|(heading, align)| (heading.into(), align)).unzip();
        Self { aligns, rows: vec![headings] }
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push(cells.into_iter().collect());
    }

    /// The first `most` rows, and a line that says how many more there are and which `flag` shows them.
    pub(crate) fn render_first(mut self, most: usize, flag: &str, look: Look) -> String {
        let left_out = (self.rows.len() - 1).saturating_sub(most);
        self.rows.truncate(self.rows.len() - left_out);
        self.render(look)
            + &if left_out > 0 { format!("and {left_out} more; {flag} shows all\n") } else { String::new() }
    }

    /// A table without rows is left out. In a narrow window bars shrink and then go, names are shortened,
    /// and at last the table is split into several that repeat what names a row. A number is never cut.
    pub(crate) fn render(&self, look: Look) -> String {
        if self.rows.len() == 1 {
            return String::new();
        }
        let room = look.width.unwrap_or(usize::MAX);
        let natural = |column: usize| match self.aligns[column] {
            Align::Bar => BAR_WIDTH,
            _ => self
                .rows
                .iter()
                .filter_map(
                    |row| if let Cell::Text(text) = row.get(column)? { Some(text.width()) } else { None },
                )
                .max()
                .unwrap_or(0),
        };
        let mut widths: Vec<usize> = (0..self.aligns.len()).map(natural).collect();
        for (align, narrowest) in
            [(Align::Bar, NARROWEST_BAR), (Align::Bar, 0), (Align::Left, NARROWEST_TEXT.max(room / 4))]
        {
            for column in (0..widths.len()).rev().filter(|column| self.aligns[*column] == align) {
                let total: usize = widths.iter().filter(|width| **width > 0).map(|width| width + GAP).sum();
                let excess = total.saturating_sub(room.saturating_add(GAP));
                let fitting =
                    if narrowest == 0 && excess > 0 { 0 } else { widths[column].saturating_sub(excess) };
                widths[column] = fitting.max(narrowest.min(widths[column]));
            }
        }
        let fits = |part: &[usize], column: usize| {
            part.iter().map(|used| widths[*used] + GAP).sum::<usize>() + widths[column] <= room
        };
        let mut parts: Vec<Vec<usize>> = vec![vec![0]];
        for column in (1..widths.len()).filter(|column| widths[*column] > 0) {
            match parts.last_mut() {
                Some(part) if part.len() == 1 || fits(part, column) => part.push(column),
                _ => {
                    let label = (1..column).rfind(|earlier| self.aligns[*earlier] == Align::Left);
                    let label = label.filter(|label| fits(&[0, *label], column));
                    parts.push([0].into_iter().chain(label).chain([column]).collect());
                }
            }
        }
        parts.iter().map(|columns| self.render_columns(columns, &widths, look)).collect::<Vec<_>>().join("\n")
    }

    fn render_columns(&self, columns: &[usize], widths: &[usize], look: Look) -> String {
        let mut out = String::new();
        for (index, row) in self.rows.iter().enumerate() {
            let cell = |column: &usize| {
                let (text, style) = match row.get(*column) {
                    Some(Cell::Share(share)) => (bar(*share, widths[*column]), AnsiColor::Blue.on_default()),
                    Some(Cell::Text(text)) => (
                        shorten(text, widths[*column]),
                        if index == 0 { Style::new().bold() } else { Style::new() },
                    ),
                    None => Default::default(),
                };
                let (padding, text) =
                    (" ".repeat(widths[*column].saturating_sub(text.width())), look.paint(style, &text));
                if self.aligns[*column] == Align::Right { padding + &text } else { text + &padding }
            };
            out += columns.iter().map(cell).collect::<Vec<_>>().join(&" ".repeat(GAP)).trim_end();
            out.push('\n');
        }
        out
    }
}

fn bar(share: f64, width: usize) -> String {
    let eighths = (share.clamp(0.0, 1.0) * (width * 8) as f64).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// A short last word stays, since it often tells rows apart: `Goblin Cha… 2`.
fn shorten(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.into();
    }
    let tail = text.rfind(' ').map(|space| &text[space..]).filter(|tail| tail.width() + 3 < width);
    let tail = tail.unwrap_or("");
    let mut used = 1 + tail.width();
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= width
    };
    text.chars().take_while(fits).chain(['…']).chain(tail.chars()).collect()
}

/// A paragraph, broken at spaces to fit. Its later lines are indented by `hang`.
pub(crate) fn wrap(text: &str, hang: usize, look: Look) -> String {
    let (room, text) = (look.width.unwrap_or(PLAIN_WIDTH), printable(text));
    let (mut out, mut column) = (String::new(), 0);
    for (index, word) in text.split(' ').enumerate() {
        if index > 0 && column > hang && column + 1 + word.width() > room {
            out += &format!("\n{:hang$}", "");
            column = hang;
        } else if index > 0 {
            out.push(' ');
            column += 1;
        }
        out += word;
        column += word.width();
    }
    out + "\n"
}

/// A line that stands out.
pub(crate) fn heading(text: &str, look: Look) -> String {
    look.paint(Style::new().bold(), wrap(text, 0, look).trim_end()) + "\n"
}

/// Parts of a text, with a blank line between those that are not empty.
pub(crate) fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Table {
        let mut table = Table::new([
            ("Team", Align::Left),
            ("Wins", Align::Right),
            ("", Align::Bar),
            ("Interval", Align::Right),
        ]);
        table.row(["小龍".into(), "50.0%".into(), Cell::Share(0.5), "49.0 to 51.0".into()]);
        table.row([
            "The Long-Named Fellowship".into(),
            "5.0%".into(),
            Cell::Share(0.05),
            "4.0 to 6.0".into(),
        ]);
        table
    }

    #[test]
    fn wide_characters_take_two_columns() {
        let text = sample().render(Look::default());
        assert!(text.lines().all(|line| line.width() == 25 + 2 + 5 + 2 + 20 + 2 + 12), "{text}");
    }

    #[test]
    fn a_split_table_still_says_whose_each_number_is() {
        let columns = [
            ("Fight", Align::Left),
            ("Team", Align::Left),
            ("Wins", Align::Right),
            ("Health left", Align::Right),
        ];
        let mut table = Table::new(columns);
        table.row(["Lair", "Goblin Champion 2", "20.7%", "4%"].map(Cell::from));
        let expected = "\
Fight  Team       Wins
Lair   Gobli… 2  20.7%

Fight  Team      Health left
Lair   Gobli… 2           4%
";
        assert_eq!(table.render(Look { color: false, width: Some(30) }), expected);
    }

    #[test]
    fn a_narrow_window_loses_no_number() {
        for width in 24..70 {
            let text = sample().render(Look { color: false, width: Some(width) });
            assert!(text.lines().all(|line| line.width() <= width), "{width}:\n{text}");
            assert!(
                ["50.0%", "49.0 to 51.0", "4.0 to 6.0"].iter().all(|number| text.contains(number)),
                "{text}"
            );
        }
    }
}
