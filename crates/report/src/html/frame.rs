//! What all pages share: the document, its sections and tables, and how users' text is shown.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use skirmish_rules::printable;

use super::Provenance;
use crate::words::grouped;

const STYLE: &str = include_str!("page.css");
/// Nothing can be fetched. The only image is the empty icon, which keeps browsers from asking for one.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";
const MAX_NAME: usize = 80;
const MAX_SENTENCE: usize = 400;
const MAX_FILES: usize = 50;
/// A longer word might not fit a phone unwrapped.
const MAX_FLAG: usize = 20;

/// One page.
pub(super) struct Document {
    /// What kind of page it is.
    pub(super) kind: &'static str,
    /// The answer, in a sentence.
    pub(super) verdict: String,
    /// What the answer is about, which stands with it.
    pub(super) subject: Markup,
    pub(super) body: Markup,
    /// Its own style sheet and script, if it is interactive.
    pub(super) player: Option<(&'static str, &'static str)>,
}

impl Document {
    pub(super) fn new(kind: &'static str, verdict: String, body: Markup) -> Self {
        Self { kind, verdict, subject: html! {}, body, player: None }
    }

    pub(super) fn render(self, provenance: &Provenance) -> String {
        let verdict = sentence(&self.verdict);
        let scripts = if self.player.is_some() { "; script-src 'unsafe-inline'" } else { "" };
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content={ (POLICY) (scripts) };
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    link rel="icon" href="data:,";
                    title { (self.kind) ": " (verdict) }
                    style { (PreEscaped(STYLE)) @if let Some((style, _)) = self.player { (PreEscaped(style)) } }
                }
                body {
                    header {
                        p.kind {
                            strong { "Skirmish" } span { (self.kind) }
                            @if let Some(file) = provenance.files.first() { span { (name(file)) } }
                        }
                        h1 { (wrapping(&verdict)) }
                        (self.subject)
                    }
                    main { (self.body) }
                    (footer(provenance))
                    @if let Some((_, script)) = self.player { script type="module" { (PreEscaped(script)) } }
                }
            }
        };
        page.into_string() + "\n"
    }
}

fn footer(provenance: &Provenance) -> Markup {
    html! {
        footer {
            dl {
                dt { "Command" } dd { (command(&provenance.command)) }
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

/// Text in which a long path may wrap after its dots, while numbers stay whole.
pub(super) fn wrapping(text: &str) -> Markup {
    html! {
        @for (index, part) in text.split_inclusive('.').enumerate() {
            @if index > 0 && part.starts_with(char::is_alphabetic) { wbr; }
            (part)
        }
    }
}

/// A command line. Its flags do not wrap, which browsers would otherwise do after each hyphen.
pub(super) fn command(line: &str) -> Markup {
    html! {
        code {
            @for word in printable(line).split_inclusive(' ') {
                @let flag = word.trim_end();
                @if flag.starts_with('-') && flag.len() <= MAX_FLAG { span.flag { (flag) } (word[flag.len()..]) } @else { (word) }
            }
        }
    }
}

/// A panel with a heading, and a line on how to read it.
pub(super) fn section(title: &str, lead: &str, content: Markup) -> Markup {
    html! { section { h2 { (title) } @if !lead.is_empty() { p.lead { (lead) } } (content) } }
}

/// A row of headline numbers, each with its label.
pub(super) fn figures(figures: &[(&str, String)]) -> Markup {
    html! { dl.figures { @for (label, value) in figures { div { dt { (label) } dd { (value) } } } } }
}

/// A table whose first column names the row.
pub(super) fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Markup {
    html! {
        .scrolls tabindex="0" {
            table.numbers {
                thead {
                    tr {
                        @for title in header { th scope="col" { (wrapping(&name(title))) } }
                    }
                }
                tbody {
                    @for row in rows {
                        tr {
                            th scope="row" { (wrapping(&name(&row[0]))) }
                            @for cell in &row[1..] { td { (name(cell)) } }
                        }
                    }
                }
            }
        }
    }
}

/// Says so if only `limit` of `total` things are shown.
pub(super) fn left_out(total: usize, limit: usize, things: &str) -> Markup {
    html! {
        @if total > limit {
            p.left-out { "Left out: " (grouped((total - limit) as u64)) " of " (grouped(total as u64)) " " (things) "." }
        }
    }
}

/// At most `limit` indices below `total`, evenly spread, with the first and the last among them.
pub(super) fn spread(total: usize, limit: usize) -> Vec<usize> {
    if total <= limit {
        (0..total).collect()
    } else {
        (0..limit).map(|index| index * (total - 1) / (limit - 1).max(1)).collect()
    }
}

/// A user's name for something, of bounded length and with its control characters spelled out.
pub(super) fn name(text: &str) -> String {
    clipped(text, MAX_NAME)
}

/// The same for a line of text.
pub(super) fn sentence(text: &str) -> String {
    clipped(text, MAX_SENTENCE)
}

pub(super) fn clipped(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", printable(&text[..end])),
        None => printable(text).into(),
    }
}
