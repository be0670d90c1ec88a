//! What all pages share: sections and tables, and how users' text is shown.

use maud::{Markup, html};
use skirmish_rules::printable;

use crate::words::grouped;

const MAX_NAME: usize = 80;
const MAX_SENTENCE: usize = 400;
/// A longer word might not fit a phone unwrapped.
const MAX_FLAG: usize = 20;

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
