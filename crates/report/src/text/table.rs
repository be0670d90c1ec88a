//! Aligned tables with small bars, for any width of window and of character.

use anstyle::{AnsiColor, Style};
use skirmish_rules::printable;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::document::{Bar, Medium, Role, Scale, Table};
use crate::look::Look;

const GAP: usize = 2;
const BAR_WIDTH: usize = 20;
const NARROWEST_BAR: usize = 5;
const NARROWEST_TEXT: usize = 8;

impl<T> Table<T> {
    /// The first `most` rows; a table without any is left out. In a narrow window bars shrink and then go, names are
    /// shortened, and at last the table is split into several that repeat what names a row. A number is never cut.
    pub(crate) fn text(&self, most: usize, look: Look) -> String {
        let (columns, rows) = (self.columns(Medium::Text), self.len().min(most));
        if rows == 0 {
            return String::new();
        }
        let line = |column: usize, line: usize| match line.checked_sub(1) {
            None => printable(&columns[column].heading),
            Some(row) => printable(&columns[column].cells[row]),
        };
        let natural = |column: usize| match columns[column].role {
            Role::Bar => BAR_WIDTH,
            _ => (0..=rows).map(|index| line(column, index).width()).max().unwrap_or(0),
        };
        let (room, shares) = (look.width.unwrap_or(usize::MAX), shares(&self.bars));
        let mut widths: Vec<usize> = (0..columns.len()).map(natural).collect();
        for (role, narrowest) in
            [(Role::Bar, NARROWEST_BAR), (Role::Bar, 0), (Role::Name, NARROWEST_TEXT.max(room / 4))]
        {
            for column in (0..widths.len()).rev().filter(|column| columns[*column].role == role) {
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
                    let label = (1..column).rfind(|earlier| columns[*earlier].role == Role::Name);
                    let label = label.filter(|label| fits(&[0, *label], column));
                    parts.push([0].into_iter().chain(label).chain([column]).collect());
                }
            }
        }
        let cell = |column: usize, index: usize| {
            let (role, width) = (columns[column].role, widths[column]);
            let (text, style) = match index {
                0 => (shorten(&line(column, 0), width), Style::new().bold()),
                _ if role == Role::Bar => (bar(shares[index - 1], width), AnsiColor::Blue.on_default()),
                _ => (shorten(&line(column, index), width), Style::new()),
            };
            let (padding, text) = (" ".repeat(width.saturating_sub(text.width())), look.paint(style, &text));
            if matches!(role, Role::Name | Role::Bar) { text + &padding } else { padding + &text }
        };
        let row = |part: &[usize], index| {
            let cells = Vec::from_iter(part.iter().map(|column| cell(*column, index)));
            format!("{}\n", cells.join(&" ".repeat(GAP)).trim_end())
        };
        let part = |part: &Vec<usize>| String::from_iter((0..=rows).map(|index| row(part, index)));
        Vec::from_iter(parts.iter().map(part)).join("\n")
    }
}

/// The length of each bar, from 0 to 1.
fn shares(bars: &[Bar]) -> Vec<f64> {
    let length = |bar: &Bar| match bar.scale {
        Scale::Gain(direction) => (direction * bar.value).max(0.0),
        _ => bar.value,
    };
    let ends = (0.0_f64, f64::from(bars.iter().any(|bar| bar.scale == Scale::Rate)));
    let (low, high) = bars.iter().map(length).fold(ends, |(low, high), it| (low.min(it), high.max(it)));
    bars.iter().map(|bar| if high > low { (length(bar) - low) / (high - low) } else { 0.0 }).collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(width: Option<usize>) -> String {
        Table::of([("小龍", 0.5, "49.0 to 51.0"), ("The Long-Named Fellowship", 0.05, "4.0 to 6.0")])
            .name("Team", |row| row.0)
            .number("Wins", |row| format!("{:.1}%", row.1 * 100.0))
            .bars(|row| Bar::new("", Scale::Rate, row.1))
            .number("Interval", |row| row.2)
            .text(usize::MAX, Look { color: false, width })
    }

    #[test]
    fn wide_characters_take_two_columns() {
        let text = sample(None);
        assert!(text.lines().all(|line| line.width() == 25 + 2 + 5 + 2 + 20 + 2 + 12), "{text}");
    }

    #[test]
    fn a_split_table_still_says_whose_each_number_is() {
        let table = Table::of([()]).name("Fight", |()| "Lair").name("Team", |()| "Goblin Champion 2");
        let table = table.number("Wins", |()| "20.7%").number("Health left", |()| "4%");
        let expected = "\
Fight  Team       Wins
Lair   Gobli… 2  20.7%

Fight  Team      Health left
Lair   Gobli… 2           4%
";
        assert_eq!(table.text(1, Look { color: false, width: Some(30) }), expected);
    }

    #[test]
    fn a_narrow_window_loses_no_number() {
        for width in 24..70 {
            let (text, numbers) = (sample(Some(width)), ["50.0%", "49.0 to 51.0", "4.0 to 6.0"]);
            assert!(text.lines().all(|line| line.width() <= width), "{width}:\n{text}");
            assert!(numbers.iter().all(|number| text.contains(number)), "{text}");
        }
    }
}
