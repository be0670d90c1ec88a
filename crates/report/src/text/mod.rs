//! A document as text, for a terminal or a plain file. Titles, charts and pictures are left to the page.

mod table;

use anstyle::Style;
use skirmish_rules::printable;
use textwrap::{Options, WordSplitter};

use crate::document::{Block, Document, Grid, Place, Section, Table};
use crate::look::Look;
use crate::words::{first_few, when};

/// The width that text is laid out for where there is no window to measure.
pub(crate) const PLAIN_WIDTH: usize = 100;
/// The most names of a [`Block::Names`], unless the text is in full.
const FEW: usize = 4;

impl Document {
    /// The document for a terminal or a plain file.
    pub fn text(&self, look: Look) -> String {
        Writer { look, in_full: false }.document(self)
    }
}

pub(crate) struct Writer {
    pub(crate) look: Look,
    /// Whether no table is cut short, and the sections of details are shown.
    pub(crate) in_full: bool,
}

impl Writer {
    pub(crate) fn document(&self, document: &Document) -> String {
        let at = |place| document.sections.iter().filter(move |section| section.place == place);
        let section = |section: &Section| self.blocks(&section.blocks, 0);
        let head = heading(&document.headline, self.look) + &wrap(&document.lead, 0, self.look);
        let mut parts = Vec::from_iter([head].into_iter().chain(at(Place::Body).map(section)));
        parts.push(at(Place::Notes).map(section).collect());
        parts.extend(at(Place::Details).filter(|_| self.in_full).map(section));
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }

    fn blocks(&self, blocks: &[Block], indent: usize) -> String {
        let (mut out, mut wants_gap) = (String::new(), false);
        for block in blocks {
            let text = self.block(block, indent);
            if !text.is_empty() {
                out += &(when(wants_gap && !matches!(block, Block::List(..)), "\n") + &text);
                wants_gap = matches!(block, Block::Table(_) | Block::Step(..));
            }
        }
        out
    }

    fn block(&self, block: &Block, indent: usize) -> String {
        let (look, hang) = (self.look, 2 + 2 * indent);
        let note = |text: &str| wrap(&format!("{:indent$}{text}", ""), hang, look);
        // What is to be copied is not wrapped.
        let code = |indent: usize, label: &str, line: &str| {
            format!("{:indent$}{}\n", "", printable(&(when(!label.is_empty(), format!("{label}: ")) + line)))
        };
        match block {
            Block::Note(text) => note(text),
            Block::Finding { mark, text, .. } => note(&format!("{mark} {text}")),
            Block::Names(label, names) => {
                note(&format!("{label}: {}", first_few(names, if self.in_full { usize::MAX } else { FEW })))
            }
            Block::Code(label, line) => code(if indent > 0 { hang } else { 0 }, label, line),
            Block::List(title, entries) => heading(title, look) + &self.blocks(entries, indent + 2),
            Block::Step(number, text, lines) => {
                let lines = String::from_iter(lines.iter().map(|(label, line)| code(3, label, line)));
                wrap(&format!("{number}. {text}"), 3, look) + &lines
            }
            Block::Table(table) => {
                let (most, flag) = table.brief.filter(|_| !self.in_full).unwrap_or((usize::MAX, ""));
                let more = table.len().saturating_sub(most);
                table.text(most, look) + &when(more > 0, format!("and {more} more; {flag} shows all\n"))
            }
            Block::Grid(grid) => self.grid(grid),
            Block::Figures(_) | Block::Chart(_) | Block::Picture(_) | Block::LeftOut(_) => String::new(),
        }
    }

    fn grid(&self, grid: &Grid) -> String {
        let mut table = Table::of(grid.rows.names.iter().zip(&grid.cells)).name("", |(name, _)| name);
        for (column, name) in grid.columns.names.iter().enumerate() {
            table = table.number(name, |(_, cells)| match &cells[column] {
                Some(cell) => when(cell.closest, "*") + &when(cell.missed, "!") + &cell.text,
                None => "-".into(),
            });
        }
        let cells = || grid.cells.iter().flatten().flatten();
        let key = grid.caption()
            + &when(cells().any(|cell| cell.closest), " * is closest to the target.")
            + &when(cells().any(|cell| cell.missed), " ! is not as expected.");
        table.text(usize::MAX, self.look) + "\n" + &wrap(&key, 0, self.look)
    }
}

/// A paragraph, broken at spaces to fit. Its later lines are indented by `hang`.
pub(crate) fn wrap(text: &str, hang: usize, look: Look) -> String {
    let indent = " ".repeat(hang);
    // A flag or a path must stay whole, so that it can be copied.
    let options = Options::new(look.width.unwrap_or(PLAIN_WIDTH))
        .subsequent_indent(&indent)
        .break_words(false)
        .word_splitter(WordSplitter::NoHyphenation);
    when(!text.is_empty(), textwrap::fill(&printable(text), options) + "\n")
}

/// A line that stands out.
pub(crate) fn heading(text: &str, look: Look) -> String {
    when(!text.is_empty(), look.paint(Style::new().bold(), wrap(text, 0, look).trim_end()) + "\n")
}
