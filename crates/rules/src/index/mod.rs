//! An index of a file for an editor: where each name is defined and used, and what belongs where the cursor is.
//!
//! It is made from the files as they are written, and compiles nothing, so it works on files that do not load.

mod cursor;
mod meaning;
mod mentions;

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::source::{Origin, Sources};
use crate::tree::Node;
use crate::{FileKind, Span};
pub use cursor::{Cursor, Expected, Term};
pub use meaning::NameKind;
pub use mentions::Mention;

/// A line and a column, both from 1. The column counts characters, with accents composed.
pub type LineColumn = (u32, u32);

/// A stretch of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place<'a> {
    /// The file's path.
    pub file: &'a Path,
    /// Its first character.
    pub start: LineColumn,
    /// The character after its last.
    pub end: LineColumn,
}

/// The names in one file, the main file, and in the rulesets and sheets that it leads to.
pub struct Index {
    sources: Sources,
    kind: FileKind,
    mentions: Vec<Mention>,
}

impl Index {
    /// The main file is the first of `sources`.
    pub(crate) fn new<'a>(
        sources: Sources,
        (main, kind): (&Node, FileKind),
        rulesets: impl Iterator<Item = &'a Node>,
    ) -> Self {
        let mut mentions = mentions::find(&sources, main, kind);
        mentions.extend(rulesets.flat_map(|ruleset| mentions::find(&sources, ruleset, FileKind::Ruleset)));
        mentions.sort_by_key(|mention| mention.span);
        mentions.dedup_by(|a, b| (a.span, &a.name) == (b.span, &b.name));
        Self { sources, kind, mentions }
    }

    /// The files that have been read, and those that were wanted and are not there.
    pub fn files(&self) -> Vec<PathBuf> {
        self.sources.files()
    }

    /// Every definition and use of a name.
    pub fn mentions(&self) -> &[Mention] {
        &self.mentions
    }

    /// The name at a place in the main file.
    pub fn mention_at(&self, at: LineColumn) -> Option<&Mention> {
        let offset = self.offset(at) as u32;
        self.mentions.iter().find(|it| it.span.source == 0 && (it.span.start..=it.span.end).contains(&offset))
    }

    /// The definitions that a name can mean, the file that has the last word first.
    pub fn definitions_of(&self, mention: &Mention) -> Vec<&Mention> {
        let mut found = Vec::from_iter(self.mentions.iter().filter(|it| it.defines(mention)));
        // A param belongs to its record, or to one that this extends.
        let lineage = std::iter::successors(mention.record.as_deref(), |record| self.parent_of(record));
        let lineage = Vec::from_iter(lineage.take(crate::tree::MAX_EXTENDS));
        let is_own_param = |it: &&Mention| {
            it.kinds == [NameKind::Param] && it.record.as_deref().is_some_and(|it| lineage.contains(&it))
        };
        if found.iter().any(is_own_param) {
            found.retain(is_own_param);
        }
        found
    }

    fn parent_of(&self, record: &str) -> Option<&str> {
        let parent = self.mentions.iter().find(|it| it.is_parent && it.record.as_deref() == Some(record));
        parent.map(|it| &*it.name)
    }

    /// What a place in the main file is in.
    pub fn cursor(&self, at: LineColumn) -> Cursor {
        cursor::at(self.main_text(), self.kind, self.offset(at))
    }

    /// The place of some bytes of the main file.
    pub fn main_range(&self, bytes: &Range<usize>) -> [LineColumn; 2] {
        [bytes.start, bytes.end].map(|offset| self.sources.get(Span::START).line_and_column(offset))
    }

    /// The text of the main file.
    pub fn main_text(&self) -> &str {
        &self.sources.get(Span::START).text
    }

    /// Where a span is, unless it is in a built-in ruleset.
    pub fn place(&self, span: Span) -> Option<Place<'_>> {
        let source = self.sources.get(span);
        let Origin::File(file) = &source.origin else { return None };
        let [start, end] = [span.start, span.end].map(|offset| source.line_and_column(offset as usize));
        Some(Place { file, start, end })
    }

    /// The text at a span, and the name of its file.
    pub fn excerpt(&self, span: Span) -> (&str, &str) {
        (self.sources.text(span), &self.sources.get(span).name)
    }

    fn offset(&self, (line, column): LineColumn) -> usize {
        let text = self.main_text();
        let start: usize =
            text.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum();
        let before = text[start..].chars().take_while(|c| *c != '\n').take(column.saturating_sub(1) as usize);
        start + before.map(char::len_utf8).sum::<usize>()
    }
}
