//! Finds the names in a file's tree: those that it defines, and those that it uses, inside formulas too.

use std::ops::Range;

use unicode_ident::{is_xid_continue, is_xid_start};

use super::meaning::{self, Meaning, NameKind};
use crate::source::Sources;
use crate::tree::{Node, Value};
use crate::{FileKind, Span, stack};

/// One place where a name is written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mention {
    /// The name.
    pub name: String,
    /// What the mention can be the name of. A definition has one kind.
    pub kinds: &'static [NameKind],
    /// The mention's place, without quotes.
    pub span: Span,
    /// If this defines the name, the place of the whole entry that does.
    pub definition: Option<Span>,
    /// The class, ability, item or status that it is written in.
    pub record: Option<String>,
    /// Whether the mention is that record's `extends`.
    pub(super) is_parent: bool,
}

impl Mention {
    /// Whether this is a definition of the name that `other` mentions.
    pub fn defines(&self, other: &Self) -> bool {
        self.definition.is_some() && self.name == other.name && other.kinds.contains(&self.kinds[0])
    }
}

pub(super) fn find(sources: &Sources, root: &Node, kind: FileKind) -> Vec<Mention> {
    let path = if kind == FileKind::Ruleset { vec!["rules"] } else { Vec::new() };
    let mut finder = Finder { sources, path, record: None, found: Vec::new() };
    stack::with_room(|| finder.visit_parts(root));
    finder.found
}

struct Finder<'a> {
    sources: &'a Sources,
    path: Vec<&'a str>,
    record: Option<&'a str>,
    found: Vec<Mention>,
}

impl<'a> Finder<'a> {
    /// `entry` is the place of the record or list that holds `node`.
    fn visit(&mut self, node: &'a Node, entry: Span) {
        match &node.value {
            Value::Text(text) => self.add(meaning::of_text(&self.path), text, node.span, entry),
            Value::Record(Some(variant), _) if &**variant != "Ruleset" => {
                self.path.push(variant);
                self.visit_parts(node);
                self.path.pop();
            }
            _ => self.visit_parts(node),
        }
    }

    fn visit_parts(&mut self, node: &'a Node) {
        node.items().iter().for_each(|item| self.visit(item, item.span));
        let is_map = matches!(node.value, Value::Map(_));
        for (key, value) in node.pairs() {
            let (name, outer) = (key.text().unwrap_or(""), self.record);
            if is_map {
                let is_after = key.span.source == value.span.source && value.span.end > key.span.end;
                let entry = if is_after { Span { end: value.span.end, ..key.span } } else { key.span };
                self.add(meaning::of_key(&self.path), name, key.span, entry);
                self.record = if matches!(self.path[..], ["rules", _]) { Some(name) } else { outer };
            }
            self.path.push(if is_map { "*" } else { name });
            self.visit(value, node.span);
            self.path.pop();
            self.record = outer;
        }
    }

    fn add(&mut self, meaning: Meaning, text: &str, span: Span, entry: Span) {
        let written = self.sources.text(span);
        let part = |bytes: Range<usize>| Span {
            start: span.start + bytes.start as u32,
            end: span.start + bytes.end as u32,
            ..span
        };
        let mut push = |name: &str, kinds, span, definition| {
            let (record, is_parent) = (self.record.map(String::from), self.path.last() == Some(&"extends"));
            self.found.push(Mention { name: name.into(), kinds, span, definition, record, is_parent });
        };
        let own = written.find(text).map_or(span, |start| part(start..start + text.len()));
        match meaning {
            Meaning::Definition(kind) => push(text, kind, own, Some(entry)),
            Meaning::Use(kinds) => push(text, kinds, own, None),
            Meaning::Formula | Meaning::Message => {
                for (bytes, is_quoted) in words(written, meaning == Meaning::Message) {
                    let kinds = if is_quoted { NameKind::QUOTED } else { NameKind::IN_FORMULAS };
                    push(&written[bytes.clone()], kinds, part(bytes), None);
                }
            }
            Meaning::Plain => {}
        }
    }
}

/// The words of a formula, or of the formulas in a message, each with whether it is in quotes.
fn words(text: &str, is_message: bool) -> Vec<(Range<usize>, bool)> {
    let (mut words, mut braces, mut at) = (Vec::new(), usize::from(!is_message), 0);
    while let Some(c) = text[at..].chars().next() {
        let start = at;
        at += c.len_utf8();
        match c {
            '{' => braces += 1,
            '}' => braces = braces.saturating_sub(1),
            _ if braces == 0 => {}
            '\'' => {
                // A quoted text with braces is a message of its own.
                let length =
                    text[at..].find(['\'', '{']).filter(|length| text[at + length..].starts_with('\''));
                words.extend(length.map(|length| (at..at + length, true)));
                at += length.map_or(0, |length| length + 1);
            }
            _ if is_xid_continue(c) => {
                at = text.len() - text[at..].trim_start_matches(is_xid_continue).len();
                words.extend((is_xid_start(c) || c == '_').then_some((start..at, false)));
            }
            _ => {}
        }
    }
    words
}
