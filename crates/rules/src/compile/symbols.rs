//! The names that a program declares, and looking them up.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use skirmish_formula::did_you_mean;

use super::Compiler;
use super::place::Holders;
use crate::Span;
use crate::program::*;
use crate::spec::{self, Name};
use crate::tree::Node;

/// Names in the order of their declaration, so that suggestions do not depend on hashing.
pub(super) type Names<T> = IndexMap<String, T, FxBuildHasher>;

/// What the compiler knows beyond the tables that the engine needs. It stays with the program, so
/// that actions can be added later.
#[derive(Clone, Default)]
pub(crate) struct Symbols {
    pub(super) raw: Vec<Node>,
    pub(super) stats: Names<Stat>,
    pub(super) pools: Names<PoolId>,
    pub(super) definitions: Names<Definition>,
    pub(super) tables: super::tables::Tables,
    pub(super) maps: super::maps::MapNotes,
    pub(super) classes: Names<ClassId>,
    pub(super) class_notes: Table<ClassId, ClassNotes>,
    /// By [`FeatureKind`]: the names of features.
    pub(super) features: [Names<FeatureId>; 3],
    /// By [`FeatureKind`]: the display names given to them.
    pub(super) labels: [Names<FeatureId>; 3],
    pub(super) feature_notes: Table<FeatureId, FeatureNotes>,
    pub(super) grants: FxHashMap<(FeatureId, Word, bool, Vec<u64>), GrantId>,
    pub(super) words: FxHashMap<Arc<str>, Word>,
    /// The ruleset's `tags`, which rules may ask about though nothing bears them.
    pub(super) declared_tags: FxHashSet<Word>,
    pub(super) teams: Names<TeamId>,
    pub(super) characters: FxHashMap<Arc<str>, CharacterId>,
    /// The last number given to each name that has a `count`.
    pub(super) numbered: FxHashMap<String, u32>,
    /// How many of the cast have been spawned by the action being compiled.
    pub(super) arrived: usize,
    /// Every `Let` name and param, for checking formulas that nothing uses.
    pub(super) local_names: BTreeSet<String>,
    pub(super) summon_counters: Names<()>,
    pub(super) metrics: Names<usize>,
    pub(super) stat_links: Vec<StatLink>,
    /// Which stats have a modifier that reads which of its owner's, and where the first such is.
    pub(super) modifier_reads: IndexMap<(StatId, StatId), Span, FxBuildHasher>,
    /// The stats, abilities and so on of the whole cast.
    pub(super) character_parts: usize,
    /// How many of them start in reserve.
    pub(super) reserves: usize,
    /// The terms of the ruleset's basic attack, and the classes whose own have other `targets` or an `area`.
    pub(super) basic_attack: Terms,
    pub(super) own_aims: Vec<ClassId>,
    /// The size of all tactics, written out for each ability of a tag and each class with its own `targets`.
    pub(super) tactic_bytes: usize,
    /// Whether any trigger waits for `Targeted`.
    pub(super) aims: bool,
    pub(super) pending: Pending,
}

/// Questions that can only be answered once everything is compiled.
#[derive(Clone, Default)]
pub(super) struct Pending {
    pub(super) words: Vec<(Word, Question, Span)>,
    /// How many of those the ruleset asks, and what the words meant before any character was there.
    pub(super) ruleset_words: (usize, Vec<Meanings>),
    /// Who is given which ability.
    pub(super) holders: Vec<(FeatureId, Holders, Span)>,
    /// Which ability performs which; `None` is the basic attack.
    pub(super) performs: Vec<(Option<FeatureId>, Option<FeatureId>, Span)>,
    pub(super) summons: Vec<(ProfileId, ClassId, u32, String)>,
}

/// What a word is expected to be.
#[derive(Clone, Copy)]
pub(super) enum Question {
    Anything,
    /// Anything, by way of an ability's `kind`.
    OwnKind,
    Feature,
    Status,
    Item,
    Ability,
    Damage,
    Signal,
    Terrain,
}

#[derive(Clone)]
pub(super) struct Stat {
    pub(super) id: StatId,
    pub(super) span: Span,
    /// The classes that have it, if not all do.
    pub(super) only: Option<FxHashSet<ClassId>>,
    pub(super) in_ruleset: bool,
    pub(super) used: bool,
}

/// What one base or modifier of a stat reads.
#[derive(Clone)]
pub(super) struct StatLink {
    pub(super) stat: StatId,
    pub(super) reads: Vec<(StatId, Whose)>,
    pub(super) volatile: bool,
    pub(super) span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Whose {
    Own,
    Others,
}

/// An entry of `constants` or `formulas`.
#[derive(Clone)]
pub(super) struct Definition {
    pub(super) name_span: Span,
    pub(super) formula: spec::Formula,
    pub(super) constant: bool,
    pub(super) value: Option<f64>,
    pub(super) used: bool,
}

#[derive(Clone, Default)]
pub(super) struct ClassNotes {
    /// What a character of this class starts as, unless its entry says more.
    pub(super) profile: Profile,
    pub(super) components: Vec<(Name, spec::Raw)>,
    /// For each stat, its base's entry among the links.
    pub(super) links: Vec<Option<usize>>,
}

#[derive(Clone, Default)]
pub(super) struct FeatureNotes {
    pub(super) span: Span,
    pub(super) value: Option<spec::Formula>,
    /// The stats that it reads which not every class has.
    pub(super) needs: BTreeSet<StatId>,
    /// An ability's `kind`.
    pub(super) kind: Option<Word>,
    pub(super) used: bool,
}

impl Compiler<'_> {
    pub(super) fn word(&mut self, text: &str) -> Word {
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
    pub(super) fn borne_word(&mut self, name: &Name, kind: Option<FeatureKind>) -> Word {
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
    pub(super) fn damage_word(&mut self, kind: &Name) -> Word {
        self.check_name(kind);
        let word = self.word(kind);
        self.program.rules.words[word].damage = true;
        word
    }

    pub(super) fn declare_tags(&mut self, rules: &spec::Ruleset) {
        self.program.symbols.declared_tags =
            rules.tags.iter().map(|tag| self.borne_word(tag, None)).collect();
    }

    /// A word that a rule tests for; whether anything bears it is checked at the end.
    pub(super) fn asked_word(&mut self, text: &str, question: Question, span: Span) -> Word {
        let word = self.word(text);
        self.program.symbols.pending.words.push((word, question, span));
        word
    }

    pub(super) fn check_name(&mut self, name: &Name) {
        if name.trim().is_empty() {
            self.error(name.span, "a name cannot be empty", "write a name between the quotes");
        }
    }

    pub(super) fn suggest<'a>(&self, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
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

    pub(super) fn stat_named(&mut self, name: &Name) -> Option<StatId> {
        let symbols = &self.program.symbols;
        let known = symbols.stats.get(name.as_str()).map(|stat| stat.id);
        if known.is_none() && symbols.pools.contains_key(name.as_str()) {
            let help = format!("its size is the stat `max_{}`", name.value);
            self.error(name.span, format!("`{}` is a pool, not a stat", name.value), help);
            return None;
        }
        known.or_else(|| self.look_up("stat", name, |symbols| &symbols.stats).map(|stat| stat.id))
    }

    pub(super) fn pool_named(&mut self, name: &Name) -> Option<PoolId> {
        self.look_up("pool", name, |symbols| &symbols.pools)
    }

    pub(super) fn class_named(&mut self, name: &Name) -> Option<ClassId> {
        self.look_up("class", name, |symbols| &symbols.classes)
    }

    pub(super) fn team_named(&mut self, name: &Name) -> Option<TeamId> {
        self.look_up("team", name, |symbols| &symbols.teams)
    }

    pub(super) fn feature_named(&mut self, kind: FeatureKind, name: &Name) -> Option<FeatureId> {
        let feature = self.look_up(kind.noun(), name, |symbols| &symbols.features[kind as usize])?;
        self.program.symbols.feature_notes[feature].used = true;
        Some(feature)
    }

    /// A feature by its own name or by a display name, and the word that finds it on a character.
    pub(super) fn feature_or_label(&mut self, kind: FeatureKind, name: &Name) -> Option<(FeatureId, Word)> {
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
    pub(super) fn suggest_character(&self, name: &str) -> String {
        match self.program.symbols.numbered.get(name) {
            Some(last) => format!("those with a `count` are numbered: `{name} 1` to `{name} {last}`"),
            None if self.program.symbols.teams.contains_key(name) => {
                "that is a team; name one of its characters".into()
            }
            None => self.suggest(name, self.program.script.cast.iter().map(|member| &*member.name)),
        }
    }
}

/// Looking names up after loading, for code that drives or extends a battle.
impl Program {
    /// The stat with this name.
    pub fn stat(&self, name: &str) -> Option<StatId> {
        self.symbols.stats.get(name).map(|stat| stat.id)
    }

    /// The pool with this name.
    pub fn pool(&self, name: &str) -> Option<PoolId> {
        self.symbols.pools.get(name).copied()
    }

    /// The ability, item or status with this name.
    pub fn feature(&self, kind: FeatureKind, name: &str) -> Option<FeatureId> {
        self.symbols.features[kind as usize].get(name).copied()
    }

    /// The word with this text, if any rule mentions it.
    pub fn word(&self, text: &str) -> Option<Word> {
        self.symbols.words.get(text).copied()
    }

    /// The scenario's character with this name.
    pub fn character(&self, name: &str) -> Option<CharacterId> {
        self.symbols.characters.get(name).copied()
    }

    /// The class with this name.
    pub fn class(&self, name: &str) -> Option<ClassId> {
        self.symbols.classes.get(name).copied()
    }

    /// The team with this name.
    pub fn team(&self, name: &str) -> Option<TeamId> {
        self.symbols.teams.get(name).copied()
    }

    /// What a character of this class starts as, unless its entry says more.
    pub fn class_profile(&self, class: ClassId) -> &Profile {
        &self.symbols.class_notes[class].profile
    }

    /// What a class is called.
    pub fn class_name(&self, class: ClassId) -> &Arc<str> {
        &self.rules.words[self.rules.classes[class].name].text
    }
}
