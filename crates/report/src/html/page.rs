//! A document as a whole page.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use skirmish_rules::printable;

use super::frame::{command, left_out, name, section, sentence, wrapping};
use super::provenance::Provenance;
use super::replay::{PLAYER, Replay};
use super::{chart, heat, table};
use crate::document::{Block, Document, Place, Section};
use crate::report::Report;

const STYLE: &str = include_str!("page.css");
/// Nothing can be fetched. The only image is the empty icon, which keeps browsers from asking for one.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";
const MAX_FILES: usize = 50;
/// The most blocks of a section, and the most names of a block.
const MAX_ENTRIES: usize = 50;

/// A result that can be shown as a page.
pub trait Page {
    /// The whole page.
    fn html(&self, provenance: &Provenance) -> String;
}

impl<T: Report> Page for T {
    fn html(&self, provenance: &Provenance) -> String {
        self.document(provenance).html(provenance)
    }
}

impl Page for Replay {
    fn html(&self, provenance: &Provenance) -> String {
        let mut document = Document { has_player: true, ..Document::new("Replay", self.verdict()) };
        document.picture(html! {
            noscript { p.left-out { "The player needs JavaScript. The log and the chart do not." } }
            (self.player())
        });
        document.html(provenance)
    }
}

impl Document {
    /// The document as one page, which fetches nothing.
    pub fn html(&self, provenance: &Provenance) -> String {
        let (headline, (style, script)) = (sentence(&self.headline), PLAYER);
        let (header, main): (Vec<_>, _) = self.sections.iter().partition(|it| it.place == Place::Header);
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content={ (POLICY) @if self.has_player { "; script-src 'unsafe-inline'" } };
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    link rel="icon" href="data:,";
                    title { (self.kind) ": " (headline) }
                    style { (PreEscaped(STYLE)) @if self.has_player { (PreEscaped(style)) } }
                }
                body {
                    header {
                        p.kind {
                            strong { "Skirmish" } span { (self.kind) }
                            @if let Some(file) = provenance.files.first() { span { (name(file)) } }
                        }
                        h1 { (wrapping(&headline)) }
                        @if !self.lead.is_empty() { p.lead { (sentence(&self.lead)) } }
                        @for section in header { (panel(section)) }
                    }
                    main {
                        @for run in main.chunk_by(|a, b| a.place == b.place) {
                            @let panels = html! { @for section in run { (panel(section)) } };
                            @if run[0].place == Place::HalfPage { .columns { (panels) } } @else { (panels) }
                        }
                    }
                    (footer(provenance))
                    @if self.has_player { script type="module" { (PreEscaped(script)) } }
                }
            }
        };
        page.into_string() + "\n"
    }
}

fn panel(Section { title, lead, blocks: all, .. }: &Section) -> Markup {
    if title.is_empty() || all.is_empty() { blocks(all) } else { section(title, lead, blocks(all)) }
}

/// If there are too many blocks, failures come first.
fn blocks(all: &[Block]) -> Markup {
    let mut shown = Vec::from_iter(all);
    shown.sort_by_key(|it| all.len() > MAX_ENTRIES && !matches!(it, Block::Finding { passed: false, .. }));
    html! { @for it in shown.iter().take(MAX_ENTRIES) { (block(it)) } (left_out(all.len(), MAX_ENTRIES, "notes")) }
}

fn block(block: &Block) -> Markup {
    let code =
        |label: &str, line: &str| html! { dl.commands { dt { (sentence(label)) } dd { (command(line)) } } };
    html! {
        @match block {
            Block::Note(text) => p { (sentence(text)) },
            Block::Finding { passed, mark, text } => p { span.badge.failed[!passed] { (mark) } " " (sentence(text)) },
            Block::Names(label, names) => {
                dl.commands { dt { (label) } @for it in names.iter().take(MAX_ENTRIES) { dd { code { (sentence(it)) } } } }
                (left_out(names.len(), MAX_ENTRIES, "names"))
            }
            Block::Code(label, line) => (code(label, line)),
            Block::List(title, entries) => { p { strong { (sentence(title)) } } (blocks(entries)) }
            Block::Step(number, text, lines) => {
                p.step { span.badge.failed { (number) } " " strong { (sentence(text)) } }
                @for (label, line) in lines { (code(label, line)) }
            }
            Block::Table(it) => (table::render(it)),
            Block::Grid(it) => (heat::render(it)),
            Block::Figures(all) => dl.figures { @for (label, value) in all { div { dt { (wrapping(&name(label))) } dd { (name(value)) } } } },
            Block::Chart(it) => (chart::render(it)),
            Block::Picture(markup) => (markup),
            Block::LeftOut(what) => p.left-out { "Left out: " (what) "." },
        }
    }
}

fn footer(provenance: &Provenance) -> Markup {
    html! {
        footer {
            dl {
                @if !provenance.command.is_empty() { dt { "Command" } dd { (command(&provenance.command)) } }
                dt { "Files" }
                dd {
                    @for file in provenance.files.iter().take(MAX_FILES) { div { (printable(file)) } }
                    (left_out(provenance.files.len(), MAX_FILES, "files"))
                }
                @if let Some(seed) = provenance.seed { dt { "Seed" } dd { (seed) } }
                dt { "Version" } dd { (provenance.version) }
            }
        }
    }
}
