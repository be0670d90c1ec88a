//! What all pages share: panels, and how users' text is shown.

use maud::{Markup, html};
use skirmish_rules::printable;

use crate::document::{self, Block};

const MAX_NAME: usize = 80;
const MAX_SENTENCE: usize = 400;
/// A longer word might not fit a phone unwrapped.
const MAX_FLAG: usize = 20;

/// Text in which a long path may wrap after its dots, while numbers stay whole.
pub(crate) fn wrapping(text: &str) -> Markup {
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
    html! { section { h2 { (sentence(title)) } @if !lead.is_empty() { p.lead { (sentence(lead)) } } (content) } }
}

/// Says so if only `limit` of `total` things are shown.
pub(crate) fn left_out(total: usize, limit: usize, things: &str) -> Markup {
    html! { @if let Some(Block::LeftOut(what)) = document::left_out(total, limit, things) { p.left-out { "Left out: " (what) "." } } }
}

/// A user's name for something, of bounded length and with its control characters spelled out.
pub(super) fn name(text: &str) -> String {
    clipped(text, MAX_NAME)
}

/// A user's line of text, of bounded length and with its control characters spelled out.
pub(crate) fn sentence(text: &str) -> String {
    clipped(text, MAX_SENTENCE)
}

pub(super) fn clipped(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", printable(&text[..end])),
        None => printable(text).into(),
    }
}
