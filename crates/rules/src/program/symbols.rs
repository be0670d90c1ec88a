//! The names that a program declares, and the compiler's notes on them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use skirmish_formula::Edition;

use super::{
    CharacterId, ClassId, FeatureId, GrantId, Meanings, PoolId, Profile, ProfileId, StatId, Table, TeamId,
    Terms, Uses, Word,
};
use crate::Span;
use crate::shared::Shared;
use crate::spec::{self, Name, Pair};
use crate::tree::Node;

/// Names in the order of their declaration, so that suggestions do not depend on hashing.
pub(crate) type Names<T> = IndexMap<String, T, FxBuildHasher>;

/// What the compiler knows beyond the tables that the engine needs. It stays with the program, so
/// that actions can be added later. The tables that an action seldom changes are shared between copies.
#[derive(Clone, Default)]
pub(crate) struct Symbols {
    pub(crate) raw: Vec<Node>,
    pub(crate) edition: Edition,
    pub(crate) stats: Names<Stat>,
    pub(crate) pools: Names<PoolId>,
    /// The pools that a formula, a message, a cost or a walk depends on.
    pub(crate) read_pools: FxHashSet<PoolId>,
    pub(crate) definitions: Names<Definition>,
    pub(crate) tables: Shared<Tables>,
    pub(crate) maps: MapNotes,
    pub(crate) classes: Shared<Names<ClassId>>,
    pub(crate) class_notes: Shared<Table<ClassId, ClassNotes>>,
    /// By [`FeatureKind`](super::FeatureKind): the names of features.
    pub(crate) features: Shared<[Names<FeatureId>; 3]>,
    /// By [`FeatureKind`](super::FeatureKind): the display names given to them.
    pub(crate) labels: [Names<FeatureId>; 3],
    /// By kind: the features that a name is given to anywhere in a class, or outside all classes.
    pub(crate) namesakes: Shared<[Names<FxHashMap<Option<ClassId>, Vec<FeatureId>>>; 3]>,
    pub(crate) feature_notes: Shared<Table<FeatureId, FeatureNotes>>,
    pub(crate) grants: Shared<FxHashMap<(FeatureId, Word, bool, Vec<u64>), GrantId>>,
    pub(crate) words: Shared<FxHashMap<Arc<str>, Word>>,
    /// The ruleset's `tags`, which rules may ask about though nothing bears them.
    pub(crate) declared_tags: FxHashSet<Word>,
    pub(crate) teams: Names<TeamId>,
    pub(crate) characters: FxHashMap<Arc<str>, CharacterId>,
    /// The last number given to each name that has a `count`.
    pub(crate) numbered: FxHashMap<String, u32>,
    /// The row of each name that late arrivals are written with.
    pub(crate) late_rows: FxHashMap<String, u32>,
    /// The highest value of each `count` and `level` with dice, by its place and the lap that it has read.
    pub(crate) highest_rolls: BTreeMap<(Span, Option<u32>), u32>,
    /// The row of each name that fights have.
    pub(crate) fight_rows: FxHashMap<Arc<str>, usize>,
    /// How many of the cast have been spawned by the action being compiled.
    pub(crate) arrived: usize,
    /// Every `Let` name and param, for checking formulas that nothing uses.
    pub(crate) local_names: BTreeSet<String>,
    pub(crate) summon_counters: Names<()>,
    pub(crate) metrics: Names<usize>,
    pub(crate) stat_links: Vec<StatLink>,
    /// Which stats have a modifier that reads which of its owner's, and where the first such is.
    pub(crate) modifier_reads: IndexMap<(StatId, StatId), Span, FxBuildHasher>,
    /// The stats, abilities and so on of the whole cast.
    pub(crate) character_parts: usize,
    /// How many of them start in reserve.
    pub(crate) reserves: usize,
    /// The terms of the ruleset's basic attack, and the classes whose own have other `targets` or an `area`.
    pub(crate) basic_attack: Terms,
    pub(crate) own_aims: Vec<ClassId>,
    /// The size of all tactics, written out for each ability of a tag and each class with its own `targets`.
    pub(crate) tactic_bytes: usize,
    /// Whether any trigger waits for `Targeted`.
    pub(crate) aims: bool,
    /// The mechanisms that the ruleset uses, whatever the scenario.
    pub(crate) ruleset_uses: Uses,
    /// Whether the ruleset has been cut down to what the scenario can reach. The whole ruleset has passed the audits,
    /// so only what settings have written is audited again.
    pub(crate) is_pruned: bool,
    pub(crate) pending: Pending,
}

/// Questions that can only be answered once everything is compiled.
#[derive(Clone, Default)]
pub(crate) struct Pending {
    pub(crate) words: Vec<(Word, Question, Span)>,
    /// How many of those the ruleset asks, and what the words meant before any character was there.
    pub(crate) ruleset_words: (usize, Vec<Meanings>),
    /// Who is given which ability.
    pub(crate) holders: Vec<(FeatureId, Holders, Span)>,
    /// Which ability performs which; `None` is the basic attack.
    pub(crate) performs: Vec<(Option<FeatureId>, Option<FeatureId>, Span)>,
    pub(crate) summons: Vec<(ProfileId, ClassId, u32, String)>,
    pub(crate) param_changes: Vec<WrittenParamChange>,
}

/// A `SetParam`, as it is written.
#[derive(Clone)]
pub(crate) struct WrittenParamChange {
    pub(crate) name: String,
    pub(crate) value: crate::spec::Formula,
    /// The ability whose own card it changes, unless it can meet any card.
    pub(crate) own: Option<FeatureId>,
}

/// What a word is expected to be.
#[derive(Clone, Copy)]
pub(crate) enum Question {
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
pub(crate) struct Stat {
    pub(crate) id: StatId,
    pub(crate) span: Span,
    /// The classes that have it, if not all do.
    pub(crate) only: Option<FxHashSet<ClassId>>,
    pub(crate) in_ruleset: bool,
    pub(crate) used: bool,
}

/// What one base or modifier of a stat reads.
#[derive(Clone)]
pub(crate) struct StatLink {
    pub(crate) stat: StatId,
    pub(crate) reads: Vec<(StatId, Whose)>,
    pub(crate) volatile: bool,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Whose {
    Own,
    Others,
}

/// An entry of `constants` or `formulas`.
#[derive(Clone)]
pub(crate) struct Definition {
    pub(crate) name_span: Span,
    pub(crate) formula: spec::Formula,
    pub(crate) constant: bool,
    pub(crate) value: Option<f64>,
    pub(crate) used: bool,
}

#[derive(Clone, Default)]
pub(crate) struct ClassNotes {
    /// What a character of this class starts as, unless its entry says more.
    pub(crate) profile: Profile,
    pub(crate) components: Vec<(Name, spec::Raw)>,
    /// For each stat, its base's entry among the links.
    pub(crate) links: Vec<Option<usize>>,
}

#[derive(Clone, Default)]
pub(crate) struct FeatureNotes {
    pub(crate) span: Span,
    pub(crate) value: Option<spec::Formula>,
    /// The stats that it reads which not every class has.
    pub(crate) needs: BTreeSet<StatId>,
    /// An ability's `kind`.
    pub(crate) kind: Option<Word>,
    pub(crate) used: bool,
}

/// What the compiler knows of the tables beyond their entries.
#[derive(Clone, Default)]
pub(crate) struct Tables {
    pub(crate) notes: Names<TableNotes>,
    /// By the folded form of a key that is a word: each table, axis and index where there is one.
    pub(crate) by_form: FxHashMap<String, Vec<(usize, usize, u32)>>,
}

#[derive(Clone, Default)]
pub(crate) struct TableNotes {
    pub(crate) span: Span,
    /// For each axis, its keys in the order of their indices, each with where it is first written.
    pub(crate) keys: [Names<Span>; 2],
    pub(crate) used: bool,
    /// For each axis, whether a character is its key anywhere.
    pub(crate) takes_characters: [bool; 2],
    /// For each axis, whether the kind of a hit is its key anywhere.
    pub(crate) takes_hits: [bool; 2],
    /// For each axis, the words that are its key somewhere: in quotes, or as an ability's kind.
    pub(crate) given: [FxHashSet<Word>; 2],
}

/// What the compiler keeps about maps.
#[derive(Clone, Default)]
pub(crate) struct MapNotes {
    /// Whether `x` and `y` are names. Far from any map, they are more likely slips.
    pub(crate) has_coordinates: bool,
    /// The first thing that makes no sense without one.
    pub(crate) needed_by: Option<(&'static str, Span)>,
    /// The `at` of each character who has arrived since the last fight.
    pub(crate) unsettled: Vec<(ProfileId, Pair)>,
    pub(crate) rows_in_all: usize,
}

/// Who can be the owner of a rule. It decides which stats the rule can count on.
#[derive(Clone)]
pub(crate) enum Holders {
    Anyone,
    Classes(Arc<[ClassId]>),
    /// Whoever is given this ability.
    Ability(FeatureId),
}

impl From<ClassId> for Holders {
    fn from(class: ClassId) -> Self {
        Self::Classes([class].into())
    }
}
