//! Declares words, and looks up the names that a rule mentions.

use skirmish_formula::did_you_mean;

use super::compiler::Resolver;
use crate::Span;
use crate::program::symbols::Tables;
use crate::program::symbols::{Names, Question, Symbols};
use crate::program::*;
use crate::sheet::folded;
use crate::spec::{self, Name};

impl Resolver<'_> {
    /// Makes a word find the keys that spell it, as a heading may, in the tables from `first` on.
    pub(in crate::compile) fn link_word(&mut self, word: Word, first: usize) {
        let (Tables { notes, by_form }, rules) = (&*self.program.symbols.tables, &mut self.program.rules);
        if notes.is_empty() {
            return;
        }
        let keys = by_form.get(&folded(&rules.words[word].text)).map_or(&[][..], Vec::as_slice);
        for &(table, axis, index) in &keys[keys.partition_point(|(table, ..)| *table < first)..] {
            rules.tables[table].axes[axis].words.insert(word, index);
        }
    }

    pub(in crate::compile) fn word(&mut self, text: &str) -> Word {
        let Program { symbols, rules, .. } = &mut *self.program;
        if let Some(word) = symbols.words.get(text) {
            return *word;
        }
        let word = rules.words.push(Meanings { text: text.into(), ..Meanings::default() });
        symbols.words.insert(text.into(), word);
        self.link_word(word, 0);
        word
    }

    /// The word for a name or tag of a feature of this kind, or without one, of a class or character.
    pub(in crate::compile) fn borne_word(&mut self, name: &Name, kind: Option<FeatureKind>) -> Word {
        self.check_name(name);
        let word = self.word(name);
        let meanings = &mut self.program.rules.words[word];
        *match kind {
            None => &mut meanings.class,
            Some(FeatureKind::Ability) => &mut meanings.ability,
            Some(FeatureKind::Item) => &mut meanings.item,
            Some(FeatureKind::Status) => &mut meanings.status,
        } = true;
        word
    }

    /// The word for a kind of damage.
    pub(in crate::compile) fn damage_word(&mut self, kind: &Name) -> Word {
        self.check_name(kind);
        let word = self.word(kind);
        self.program.rules.words[word].damage = true;
        word
    }

    pub(in crate::compile) fn declare_tags(&mut self, rules: &spec::Ruleset) {
        self.program.symbols.declared_tags =
            rules.tags.iter().map(|tag| self.borne_word(tag, None)).collect();
    }

    /// A word that a rule tests for; whether anything bears it is checked at the end.
    pub(in crate::compile) fn asked_word(&mut self, text: &str, question: Question, span: Span) -> Word {
        let word = self.word(text);
        self.program.symbols.pending.words.push((word, question, span));
        word
    }

    pub(in crate::compile) fn check_name(&mut self, name: &Name) {
        if name.trim().is_empty() {
            self.error(name.span, "a name cannot be empty", "write a name between the quotes");
        }
    }

    pub(in crate::compile) fn suggest<'a>(
        &self,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> String {
        if self.swamped() { "correct the errors above first".into() } else { did_you_mean(name, known) }
    }

    fn look_up<T: Clone>(
        &mut self,
        noun: &str,
        name: &Name,
        names: impl Fn(&Symbols) -> &Names<T>,
    ) -> Option<T> {
        let names = names(&self.program.symbols);
        let found = names.get(name.as_str()).cloned();
        if found.is_none() {
            let help = self.suggest(name, names.keys().map(String::as_str));
            self.error(name.span, format!("unknown {noun} `{}`", name.value), help);
        }
        found
    }

    pub(in crate::compile) fn stat_named(&mut self, name: &Name) -> Option<StatId> {
        let symbols = &self.program.symbols;
        let known = symbols.stats.get(name.as_str()).map(|stat| stat.id);
        if known.is_none() && symbols.pools.contains_key(name.as_str()) {
            let help = format!("its size is the stat `max_{}`", name.value);
            self.error(name.span, format!("`{}` is a pool, not a stat", name.value), help);
            return None;
        }
        known.or_else(|| self.look_up("stat", name, |symbols| &symbols.stats).map(|stat| stat.id))
    }

    pub(in crate::compile) fn pool_named(&mut self, name: &Name) -> Option<PoolId> {
        self.look_up("pool", name, |symbols| &symbols.pools)
    }

    pub(in crate::compile) fn class_named(&mut self, name: &Name) -> Option<ClassId> {
        self.look_up("class", name, |symbols| &symbols.classes)
    }

    pub(in crate::compile) fn team_named(&mut self, name: &Name) -> Option<TeamId> {
        self.look_up("team", name, |symbols| &symbols.teams)
    }

    pub(in crate::compile) fn feature_named(&mut self, kind: FeatureKind, name: &Name) -> Option<FeatureId> {
        let feature = self.look_up(kind.noun(), name, |symbols| &symbols.features[kind as usize])?;
        // Writing copies the notes if they are shared.
        if !self.program.symbols.feature_notes[feature].used {
            self.program.symbols.feature_notes[feature].used = true;
        }
        Some(feature)
    }

    /// A feature by its own name or by a display name, and the word that finds it on a character.
    pub(in crate::compile) fn feature_or_label(
        &mut self,
        kind: FeatureKind,
        name: &Name,
    ) -> Option<(FeatureId, Word)> {
        let symbols = &self.program.symbols;
        let tables = [&symbols.features[kind as usize], &symbols.labels[kind as usize]];
        if let Some(&feature) = tables.iter().find_map(|names| names.get(name.as_str())) {
            return Some((feature, self.word(name)));
        }
        let help = self.suggest(name, tables.iter().flat_map(|names| names.keys().map(String::as_str)));
        self.error(name.span, format!("unknown {} `{}`", kind.noun(), name.value), help);
        None
    }

    /// The remedy for a name that is no character's.
    pub(in crate::compile) fn suggest_character(&self, name: &str) -> String {
        match self.program.symbols.numbered.get(name) {
            Some(last) => format!("those with a `count` are numbered: `{name} 1` to `{name} {last}`"),
            None if self.program.symbols.teams.contains_key(name) => {
                "that is a team; name one of its characters".into()
            }
            None => self.suggest(name, self.program.script.cast.iter().map(|member| &*member.name)),
        }
    }
}
