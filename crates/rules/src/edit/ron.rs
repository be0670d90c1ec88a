//! The least that must change in a RON text for it to read as another tree.

use std::ops::Range;

use super::bytes::Splice;
use super::changes::{are_alike, are_equal, keeps_places, key_of, parts};
use crate::tree::{Node, Value, after_comments};

/// How a long value is written.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    Lines,
    OneLine,
}

/// The splices that turn `old`, which was read from `text`, into `new`.
pub(super) fn splices(text: &str, old: &Node, new: &Node, layout: Layout) -> Vec<Splice> {
    let mut writer = Writer { text, layout, splices: Vec::new() };
    writer.rewrite(old, new);
    writer.splices
}

struct Writer<'a> {
    text: &'a str,
    layout: Layout,
    splices: Vec<Splice>,
}

/// The place of an item of a list, or of a key with its value.
struct Entry {
    start: usize,
    end: usize,
    /// After its comma, or `end` if it has none.
    after: usize,
}

/// The entries between a pair of brackets.
struct Entries {
    /// After the opening bracket.
    start: usize,
    all: Vec<Entry>,
}

/// An entry to add, with its key unless it goes in a list.
type Addition<'a> = (Option<&'a Node>, &'a Node);

impl Writer<'_> {
    fn rewrite(&mut self, old: &Node, new: &Node) {
        if are_equal(old, new) {
            return;
        }
        let range = old.span.start as usize..old.span.end as usize;
        // A range such as `1..5` is a record without brackets.
        let has_parts = are_alike(old, new) && self.text[range.clone()].ends_with([')', ']', '}']);
        match old.value {
            Value::List(_) if has_parts => self.rewrite_items(old, new),
            Value::Tuple(..) if has_parts && keeps_places(old, new) => self.rewrite_items(old, new),
            _ if has_parts && keeps_places(old, new) => self.rewrite_pairs(old, new),
            _ => self.put(range.clone(), self.printed((None, new), self.indent_at(range.start))),
        }
    }

    /// Leaves the items that the two lists start and end with, so that each keeps its comments.
    fn rewrite_items(&mut self, old: &Node, new: &Node) {
        let (olds, news) = (old.items(), new.items());
        let same = |(a, b): &(&Node, &Node)| are_equal(a, b);
        let head = olds.iter().zip(news).take_while(same).count();
        let tail = olds[head..].iter().rev().zip(news[head..].iter().rev()).take_while(same).count();
        let (old_end, new_end) = (olds.len() - tail, news.len() - tail);
        let paired = old_end.min(new_end);
        (head..paired).for_each(|index| self.rewrite(&olds[index], &news[index]));
        let entries = self.entries(old);
        (paired..old_end).for_each(|index| self.remove(&entries, index, index == paired));
        let additions = Vec::from_iter(news[paired..new_end].iter().map(|item| (None, item)));
        self.add(&entries, paired.checked_sub(1), &additions, tail > 0);
    }

    fn rewrite_pairs(&mut self, old: &Node, new: &Node) {
        let (olds, news, entries, mut last_kept) = (parts(old), parts(new), self.entries(old), None);
        for (index, (key, value)) in olds.iter().enumerate() {
            match news.get(key) {
                Some(new) => {
                    self.rewrite(value, new);
                    last_kept = Some(index);
                }
                None => self.remove(&entries, index, last_kept == index.checked_sub(1)),
            }
        }
        let additions = new.pairs().iter().filter(|(key, _)| !olds.contains_key(&key_of(key)));
        self.add(
            &entries,
            last_kept,
            &Vec::from_iter(additions.map(|(key, value)| (Some(key), value))),
            false,
        );
    }

    fn entries(&self, container: &Node) -> Entries {
        let (start, close) = (container.span.start as usize, container.span.end as usize - 1);
        let name_length = self.text[start..].find(|c: char| "([{/".contains(c) || c.is_whitespace());
        let start = after_comments(self.text, start + name_length.unwrap_or(0)) + 1;
        let mut after = start;
        let entry = |value: &Node| {
            let (start, mut end) = (after_comments(self.text, after), value.span.end as usize);
            // The place of a value leaves out any `Some(..)` around it.
            let mut next = after_comments(self.text, end);
            while next < close && self.text[next..].starts_with(')') {
                (end, next) = (next + 1, after_comments(self.text, next + 1));
            }
            after = if self.text[next..].starts_with(',') { next + 1 } else { end };
            Entry { start, end, after }
        };
        let values = container.items().iter().chain(container.pairs().iter().map(|pair| &pair.1));
        Entries { start, all: values.map(entry).collect() }
    }

    /// Removes an entry with its comma, and its line if nothing else is on it.
    fn remove(&mut self, entries: &Entries, index: usize, previous_stays: bool) {
        let Entry { start, end, after } = entries.all[index];
        let line_start = self.text[..start].trim_end_matches([' ', '\t']).len();
        let rest = self.text[after..].trim_start_matches([' ', '\t']);
        let next = self.text.len() - rest.len();
        let previous = index.checked_sub(1).map(|index| entries.all[index].end).filter(|_| previous_stays);
        let range = match previous {
            _ if self.text[..line_start].ends_with('\n') && rest.starts_with('\n') => line_start - 1..next,
            Some(previous) if after == end && self.text[previous..start].trim_end_matches(' ') == "," => {
                previous..end
            }
            _ => start..next,
        };
        self.put(range, String::new());
    }

    /// Adds entries after the one at `previous`, or else first: on lines of their own if a line ends there.
    fn add(
        &mut self,
        entries: &Entries,
        previous: Option<usize>,
        additions: &[Addition<'_>],
        more_follow: bool,
    ) {
        if additions.is_empty() {
            return;
        }
        let previous = previous.map(|index| &entries.all[index]);
        let boundary = previous.map_or(entries.start, |entry| entry.after);
        let rest_of_line = self.text[boundary..].split_once('\n').map(|(rest, _)| rest);
        let is_line_end = |rest: &&str| rest.trim().is_empty() || rest.trim_start().starts_with("//");
        let Some(rest_of_line) = rest_of_line.filter(is_line_end) else {
            let printed = additions.iter().map(|entry| self.printed(*entry, self.indent_at(boundary)));
            let list = Vec::from_iter(printed).join(", ");
            return match previous {
                Some(entry) => self.put(entry.end..entry.end, format!(", {list}")),
                None => self.put(boundary..boundary, list + if more_follow { ", " } else { "" }),
            };
        };
        let indent = match previous.or(entries.all.first()) {
            Some(neighbour) => self.indent_at(neighbour.start).to_owned(),
            None => format!("{}    ", self.indent_at(boundary)),
        };
        if previous.is_some_and(|entry| entry.after == entry.end) {
            self.put(boundary..boundary, ",".into());
        }
        let lines = additions.iter().map(|entry| format!("\n{indent}{},", self.printed(*entry, &indent)));
        let line_end = boundary + rest_of_line.len();
        self.put(line_end..line_end, lines.collect());
    }

    fn printed(&self, (key, value): Addition<'_>, indent: &str) -> String {
        let key = key.map_or(String::new(), |key| format!("{key}: "));
        match self.layout {
            Layout::Lines => format!("{key}{value:#}").replace('\n', &format!("\n{indent}")),
            Layout::OneLine => format!("{key}{value}"),
        }
    }

    /// The space that the line with this offset starts with.
    fn indent_at(&self, offset: usize) -> &str {
        let line = &self.text[self.text[..offset].rfind('\n').map_or(0, |end| end + 1)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn put(&mut self, range: Range<usize>, text: String) {
        self.splices.push(Splice { range, text });
    }
}
