//! A result in words: a headline, and sections of tables, charts and notes.
//!
//! A document holds users' text as it is, and says nothing of layout. `text` and `html` escape it and lay it out.

mod chart;
mod grid;
mod table;

pub(crate) use chart::{Axis, Chart, Color, Mark, Point, Ticks};
pub(crate) use grid::{Cell, Grid, Side};
pub(crate) use table::{Bar, Medium, Role, Scale, Table, spread};

use crate::words::grouped;

/// All that is said of one result, to be shown as [text](Self::text) or as a [page](Self::html).
#[derive(Default)]
pub struct Document {
    /// What kind of result it is.
    pub(crate) kind: &'static str,
    pub(crate) headline: String,
    /// A smaller line under the headline.
    pub(crate) lead: String,
    pub(crate) sections: Vec<Section>,
    /// Whether the document has a replay, whose player needs a script.
    pub(crate) has_player: bool,
}

/// A panel of a page, or a paragraph of a text. One with nothing in it is left out.
pub(crate) struct Section {
    /// Without a title, its blocks stand on the page with no panel around them.
    pub(crate) title: String,
    /// How to read it on a page.
    pub(crate) lead: String,
    pub(crate) blocks: Vec<Block>,
    pub(crate) place: Place,
}

/// Where a section goes. A page has all of them in order, while a text is kept to about a screen.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Place {
    Body,
    /// In a text, in the one paragraph after the body.
    Notes,
    /// In a text, only if all is asked for.
    Details,
    /// Only on a page.
    Page,
    /// Only on a page, in half of its width.
    HalfPage,
    /// Only on a page, with the headline.
    Header,
}

pub(crate) enum Block {
    Note(String),
    /// Whether something holds, with a `mark` such as `ok` or `FAILED`.
    Finding {
        passed: bool,
        mark: String,
        text: String,
    },
    /// A label, and the names that it applies to.
    Names(&'static str, Vec<String>),
    /// A label, which may be empty, and a line to be copied.
    Code(String, String),
    /// A title, which may be empty, and what stands under it.
    List(String, Vec<Block>),
    /// A numbered thing to do, with its labelled lines of code.
    Step(usize, String, Vec<(String, String)>),
    Table(Table),
    Grid(Grid),
    /// The main numbers, each after its label. This and the rest are only on a page.
    Figures(Vec<(String, String)>),
    Chart(Chart),
    /// What only markup can show, such as a map or a replay.
    Picture(maud::Markup),
    /// What a page has no room for.
    LeftOut(String),
}

impl Document {
    pub(crate) fn new(kind: &'static str, headline: String) -> Self {
        Self { kind, headline, ..Self::default() }
    }

    /// The answer, in a sentence or two.
    pub fn headline(&self) -> &str {
        &self.headline
    }

    pub(crate) fn section(&mut self, place: Place, title: &str, lead: &str) -> &mut Section {
        self.sections.push(Section { title: title.into(), lead: lead.into(), blocks: Vec::new(), place });
        self.sections.last_mut().expect("it was just added")
    }

    /// A row of the main numbers. One without a value is left out.
    pub(crate) fn figures<const N: usize>(&mut self, figures: [(&str, String); N]) {
        let known = figures.into_iter().filter(|(_, value)| !value.is_empty());
        let figures = known.map(|(label, value)| (label.into(), value)).collect();
        self.section(Place::Page, "", "").add(Block::Figures(figures));
    }

    /// Markup that has its own panels.
    pub(crate) fn picture(&mut self, markup: maud::Markup) {
        self.section(Place::Page, "", "").add(Block::Picture(markup));
    }

    /// The closing notes. Empty ones are left out.
    pub(crate) fn notes(&mut self, notes: impl IntoIterator<Item = String>) -> &mut Section {
        let notes = notes.into_iter().filter(|note| !note.is_empty());
        self.section(Place::Notes, "Notes", "").extend(notes.map(Block::Note))
    }
}

impl Section {
    pub(crate) fn add(&mut self, block: impl Into<Block>) -> &mut Self {
        self.extend([block.into()])
    }

    pub(crate) fn extend(&mut self, blocks: impl IntoIterator<Item = Block>) -> &mut Self {
        self.blocks.extend(blocks.into_iter().filter(|it| !matches!(it, Block::Table(it) if it.len() == 0)));
        self
    }
}

impl<T> From<Table<T>> for Block {
    fn from(table: Table<T>) -> Self {
        Self::Table(table.finished())
    }
}

/// Says so if only `limit` of `total` things are shown.
pub(crate) fn left_out(total: usize, limit: usize, things: &str) -> Option<Block> {
    let [more, all] = [total.saturating_sub(limit), total].map(|number| grouped(number as u64));
    (total > limit).then(|| Block::LeftOut(format!("{more} of {all} {things}")))
}
