//! Finds the tables that nothing reads, and the keys that nothing can look up.
//!
//! A key that nothing uses is normal: a chart may have types that no monster has yet. So is a tag that is no key.
//! Only the two together suggest that one thing has two names, and that its entries are passed over.

use rustc_hash::FxHashSet;

use super::audit::misspelt;
use super::compiler::FormulaCompiler;
use crate::Span;
use crate::program::symbols::TableNotes;
use crate::program::{FeatureKind, Word};
use crate::sheet::folded;
use crate::source::Origin;

/// Each is compared with every word.
const MOST_KEYS: usize = 200;
const NOUNS: [&str; 2] = ["row", "column"];

/// What does not meet on one axis of a table.
struct Mismatch {
    /// The keys that nothing can look up.
    idle: Vec<(String, Span)>,
    /// The tags and kinds that are looked up there, and are no key.
    keyless: Vec<Word>,
}

impl FormulaCompiler<'_> {
    pub(in crate::compile) fn audit_tables(&mut self) {
        for (table, (name, notes)) in self.program.symbols.tables.notes.clone().iter().enumerate() {
            if !notes.used {
                self.warn(
                    notes.span,
                    format!("no `lookup` reads the table `{name}`"),
                    "use it, or remove it",
                );
            }
            for axis in 0..2 {
                self.audit_set_keys(table, notes, axis);
                let mismatch = self.mismatch(table, notes, axis);
                if !mismatch.keyless.is_empty() && !self.audit_chart(table, notes, axis, &mismatch) {
                    self.warn_of(name, axis, &mismatch);
                }
            }
        }
    }

    /// Refuses a key that `--set` has added by misspelling another.
    fn audit_set_keys(&mut self, table: usize, notes: &TableNotes, axis: usize) {
        let compiled = &self.program.rules.tables[table];
        let (name, keys) = (compiled.name.clone(), &notes.keys[axis]);
        let known: FxHashSet<u32> = compiled.axes[axis].words.values().copied().collect();
        for ((key, span), place) in keys.iter().zip(0..).skip(compiled.axes[axis].numbers.len()) {
            if self.program.draft.sources.get(*span).origin == Origin::Setting
                && !known.contains(&place)
                && !self.swamped()
                && let Some(meant) = misspelt(key, keys.keys().map(String::as_str))
            {
                self.error(
                    *span,
                    format!("the table `{name}` has no `{key}`"),
                    format!("did you mean `{meant}`?"),
                );
            }
        }
    }

    fn status_tags(&self) -> impl Iterator<Item = Word> {
        let statuses = self.program.rules.features.iter().filter(|it| it.kind == FeatureKind::Status);
        statuses.flat_map(|status| status.tags.iter().copied())
    }

    fn mismatch(&self, table: usize, notes: &TableNotes, axis: usize) -> Mismatch {
        let (words, symbols) = (&self.program.rules.words, &self.program.symbols);
        let compiled = &self.program.rules.tables[table].axes[axis];
        let status_tags: FxHashSet<Word> = self.status_tags().collect();
        let is_borne =
            |word: &Word| notes.takes_characters[axis] && (words[*word].class || status_tags.contains(word));
        let is_kind =
            |word: &Word| words[*word].damage && (notes.takes_hits[axis] || notes.given[axis].contains(word));
        let is_declared = |word: &Word| symbols.declared_tags.contains(word);
        let finds = |word: &Word| {
            is_borne(word) || is_kind(word) || is_declared(word) || notes.given[axis].contains(word)
        };
        let found: FxHashSet<u32> =
            compiled.words.iter().filter(|(word, _)| finds(word)).map(|(_, key)| *key).collect();
        let keys = notes.keys[axis].iter().zip(0..).skip(compiled.numbers.len());
        let idle = keys.filter(|((key, _), place)| !key.is_empty() && !found.contains(place));
        let idle: Vec<_> = idle.take(MOST_KEYS).map(|((key, span), _)| (key.clone(), *span)).collect();
        if idle.is_empty() {
            return Mismatch { idle, keyless: Vec::new() };
        }
        // A chart of types has no key for any class. A class is missed only where others are keys, or a key is a slip for it.
        let is_class = |word: &Word| symbols.classes.contains_key(&*words[*word].text);
        let has_classes = compiled.words.keys().any(is_class);
        let classes =
            || symbols.classes.keys().map(String::as_str).take_while(|_| notes.takes_characters[axis]);
        let slips: FxHashSet<&str> = idle.iter().filter_map(|(key, _)| misspelt(key, classes())).collect();
        let is_missed = |word: &Word| !is_class(word) || has_classes || slips.contains(&*words[*word].text);
        let keyless = words.ids().filter(|word| !compiled.words.contains_key(word) && !is_declared(word));
        Mismatch {
            keyless: keyless.filter(|word| is_kind(word) || (is_borne(word) && is_missed(word))).collect(),
            idle,
        }
    }

    /// In a chart with the same types down the side and across the top, refuses a type that has two names: one as a
    /// row and another as a column. Says whether there is one.
    fn audit_chart(&mut self, table: usize, notes: &TableNotes, axis: usize, mismatch: &Mismatch) -> bool {
        let (keys, across) = (&notes.keys[axis], &notes.keys[1 - axis]);
        let forms_across: FxHashSet<String> = across.keys().map(|key| folded(key)).collect();
        let shared = keys.keys().filter(|key| forms_across.contains(&folded(key))).count();
        // Only the ruleset's own words count, since who fights must not stop it from loading.
        let class_tags =
            self.program.symbols.class_notes.iter().flat_map(|class| class.profile.tags.iter().copied());
        let own_tags: FxHashSet<Word> = class_tags.chain(self.status_tags()).collect();
        let (words, compiled) = (&self.program.rules.words, &self.program.rules.tables[table]);
        let is_type = |word: &&Word| {
            compiled.axes[1 - axis].words.contains_key(word)
                && (own_tags.contains(word) || words[**word].damage)
        };
        let stray = mismatch.idle.iter().find(|(key, _)| !forms_across.contains(&folded(key)));
        let Some(((key, span), word)) = stray.zip(mismatch.keyless.iter().find(is_type)) else {
            return false;
        };
        if 2 * shared <= keys.len().max(across.len()) {
            return false;
        }
        let (name, word, noun, other) = (&compiled.name, &words[*word].text, NOUNS[axis], NOUNS[1 - axis]);
        let message = format!(
            "nothing can look up the {noun} `{key}` of `{name}`, and `{word}` has a {other} there but no {noun}"
        );
        let help =
            format!("call it `{word}`; or if `{key}` is something else, declare it with `tags: [{key:?}]`");
        self.refuse_slip(*span, message, &help);
        true
    }

    /// Warns of each idle key that is a slip for a keyless word, or else of the first.
    fn warn_of(&mut self, table: &str, axis: usize, mismatch: &Mismatch) {
        let keyless =
            Vec::from_iter(mismatch.keyless.iter().map(|word| self.program.rules.words[*word].text.clone()));
        let (keyless, warnings) = (|| keyless.iter().map(|word| &**word), self.program.warnings.len());
        for (key, span) in &mismatch.idle {
            if !self.has_many_warnings()
                && let Some(borne) = misspelt(key, keyless())
            {
                let message = format!("nobody has `{key}`, and the table `{table}` has no `{borne}`");
                self.warn(
                    *span,
                    message,
                    &format!("spell them alike, or declare this one with `tags: [{key:?}]`"),
                );
            }
        }
        if self.program.warnings.len() == warnings {
            let (noun, idle) = (NOUNS[axis], some_of(mismatch.idle.iter().map(|(key, _)| key.as_str())));
            let message = format!(
                "nothing can look up the {noun} {idle} of `{table}`, which has no {noun} for {}",
                some_of(keyless())
            );
            let help = "if they are the same, spell them alike; if not, declare the words of either kind in the ruleset's `tags`";
            self.warn(mismatch.idle[0].1, message, help);
        }
    }
}

/// The first few of some names, as alternatives.
fn some_of<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    let shown = Vec::from_iter(names.by_ref().take(5).map(|name| format!("`{name}`"))).join(" or ");
    match names.count() {
        0 => shown,
        more => format!("{shown} (and {more} more)"),
    }
}
