//! A ruleset's content: stats, pools, classes, and the features that characters can have.

use std::sync::Arc;

use skirmish_formula::Fixed;

use super::{
    Body, ClassId, Description, FeatureId, Formula, GrantId, Id, Meanings, Messages, Moment, Movement,
    PoolId, Recipient, Selector, StatId, Table, TacticId, Terms, Terrain, Tier, Trigger, TriggerId, Triggers,
    Turn, Word,
};
use crate::Span;

/// The game's rules.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// The name of each stat.
    pub stats: Table<StatId, Arc<str>>,
    /// Health, mana, and the ruleset's own pools.
    pub pools: Table<PoolId, PoolRules>,
    /// By [`Reset`](super::Reset): the pools that go back to their start then.
    pub resets: [Vec<PoolId>; 3],
    /// What `lookup` reads.
    pub tables: Vec<super::LookupTable>,
    /// The names that formulas can test for.
    pub words: Table<Word, Meanings>,
    /// The classes.
    pub classes: Table<ClassId, ClassRules>,
    /// Abilities, items and statuses.
    pub features: Table<FeatureId, Feature>,
    /// Each feature as it comes, at the feature's own index, and then those with other params or names.
    pub grants: Table<GrantId, Grant>,
    /// Every trigger, wherever it is written.
    pub triggers: Table<TriggerId, Trigger>,
    /// By [`Moment`]: where its triggers are, the lowest priority first.
    pub tiers: [Vec<Tier>; Moment::COUNT],
    /// What each `SetParam` does.
    pub param_changes: Vec<super::ParamChange>,
    /// Every tactic, wherever it is written.
    pub tactics: Table<TacticId, Tactic>,
    /// The ruleset's own tactics, which come after a character's.
    pub last_tactics: Vec<TacticId>,
    /// How levels are earned.
    pub experience: ExperienceRules,
    /// Who acts when.
    pub turn_order: TurnOrder,
    /// The kinds of ground.
    pub terrain: Vec<Terrain>,
    /// Whether a character can walk through its allies.
    pub allies_pass: bool,
    /// Whether queued actions ignore that someone is defeated.
    pub defeated_can_act: bool,
    /// The ruleset's messages, with a default for each that it lacks.
    pub messages: Messages,
}

impl Rules {
    /// The feature behind a grant.
    #[inline]
    pub fn feature(&self, grant: GrantId) -> &Feature {
        &self.features[self.grants[grant].feature]
    }

    /// What a grant is called in the log.
    pub fn label(&self, grant: GrantId) -> &Arc<str> {
        &self.words[self.grants[grant].name].text
    }

    /// Whether `word` is a grant's display name or its feature's name.
    #[inline]
    pub fn is_named(&self, grant: GrantId, word: Word) -> bool {
        let grant = &self.grants[grant];
        (grant.name == word) | (grant.feature_name == word)
    }

    /// Whether `word` is one of a grant's names or tags.
    #[inline]
    pub fn answers_to(&self, grant: GrantId, word: Word) -> bool {
        self.is_named(grant, word) || self.feature(grant).tags.contains(&word)
    }
}

/// A quantity that is spent and restored.
#[derive(Clone, Debug)]
pub struct PoolRules {
    /// The pool's name.
    pub name: Arc<str>,
    /// The stat that is its maximum.
    pub max: StatId,
    /// The pool's minimum.
    pub min: Fixed,
    /// What the pool starts at, if not full.
    pub start: Option<Formula>,
    /// Whether the pool keeps its share when its maximum changes.
    pub keep_ratio: bool,
}

/// A set of stats. With more than 64 of them it may hold some extra, which only costs a needless update.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StatSet(u64);

impl StatSet {
    /// Every stat.
    pub const ALL: Self = Self(u64::MAX);

    /// Just this one.
    #[inline]
    pub fn of(stat: StatId) -> Self {
        Self(1 << (stat.index() % 64))
    }

    /// Whether the set holds `stat`.
    #[inline]
    pub fn contains(self, stat: StatId) -> bool {
        self.0 & Self::of(stat).0 != 0
    }

    /// Whether the set holds none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The stats of both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A class, with what it takes from the ruleset filled in.
#[derive(Clone, Debug, Default)]
pub struct ClassRules {
    /// The class's name.
    pub name: Word,
    /// What the class tells players about itself.
    pub text: Option<Description>,
    /// What each level-up adds to a stat's base.
    pub growth: Vec<(StatId, Formula)>,
    /// How much it does in a turn.
    pub turn: Turn,
    /// Whether other teams see its cards.
    pub open_hand: bool,
    /// While this holds for a defeated member, its team is still in the fight.
    pub holds_on: Option<Formula>,
    /// How far it can walk in a turn.
    pub movement: Option<Movement>,
    /// The terms of its basic attack.
    pub basic_attack: Terms,
    /// What that does.
    pub attack: Body,
    /// What the class makes of a hit's `amount`.
    pub mitigation: Option<Formula>,
    /// The ruleset's triggers, then its own.
    pub triggers: Triggers,
    /// The class's own messages.
    pub messages: Messages,
}

/// The three kinds of [`Feature`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "named as in RON")]
pub enum FeatureKind {
    #[default]
    Ability,
    Item,
    Status,
}

impl FeatureKind {
    /// What the kind is called in a sentence.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Ability => "ability",
            Self::Item => "item",
            Self::Status => "status",
        }
    }
}

/// An ability, item or status. They share most of their mechanisms; what a kind lacks stays empty.
#[derive(Clone, Debug, Default)]
pub struct Feature {
    /// Which of the three it is.
    pub kind: FeatureKind,
    /// The feature's name.
    pub name: Word,
    /// What the feature tells players about itself.
    pub text: Option<Description>,
    /// The feature's tags.
    pub tags: Vec<Word>,
    /// The names of its params.
    pub params: Vec<String>,
    /// The place that it takes, which holds one at a time.
    pub slot: Option<Word>,
    /// The terms of using it. What it `requires` also goes for learning or equipping it.
    pub terms: Terms,
    /// For how many turns it is then unavailable.
    pub cooldown: Option<Formula>,
    /// How often it can be used in a battle.
    pub uses: Option<Formula>,
    /// Whether, as a card, it leaves the fight once it is played.
    pub exhausts: bool,
    /// What the feature becomes when it is upgraded, as a card.
    pub upgrade: Option<GrantId>,
    /// Whether the feature can be chosen as an action.
    pub is_action: bool,
    /// What using it does.
    pub body: Body,
    /// Whether the body reads what was paid. That follows the params among its locals, in the order of the cost.
    pub reads_paid: bool,
    /// Whether using it uses one up.
    pub consumed: bool,
    /// The feature's modifiers.
    pub modifiers: Vec<Modifier>,
    /// The stats that those change, directly or through derived stats.
    pub affects: StatSet,
    /// The feature's triggers.
    pub triggers: Triggers,
    /// The feature's tactics, which come before the bearer's.
    pub tactics: Vec<TacticId>,
    /// How often it stacks.
    pub max_stacks: u32,
    /// Whether each applier's is kept apart.
    pub per_source: bool,
    /// The status of its source that it ends with.
    pub ends_with: Option<FeatureId>,
    /// Whether any status ends with this one.
    pub sustains: bool,
    /// Whether the feature's bearer loses its turns.
    pub skips_turn: bool,
    /// The feature's own messages.
    pub messages: Messages,
}

/// A feature with its params and display name settled.
#[derive(Clone, Debug)]
pub struct Grant {
    /// The feature.
    pub feature: FeatureId,
    /// The name of the granted feature.
    pub feature_name: Word,
    /// The grant's display name.
    pub name: Word,
    /// Whether the grant was given a name, which makes each gift an entry of its own.
    pub renamed: bool,
    /// The locals that its formulas start with: zeros, then the params.
    pub locals: Vec<f64>,
    /// What one is worth.
    pub value: Fixed,
}

impl From<FeatureId> for GrantId {
    #[inline]
    fn from(feature: FeatureId) -> Self {
        Self::new(feature.index())
    }
}

/// How a [`Modifier`] enters `(base + add) × (1 + percent / 100) × multiply`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "named as in RON")]
pub enum Operation {
    Add,
    Percent,
    Multiply,
}

/// A change to a stat, for as long as a status or an item is in effect.
#[derive(Clone, Debug)]
pub struct Modifier {
    /// The stat.
    pub stat: StatId,
    /// How it changes.
    pub operation: Operation,
    /// By how much, for each stack.
    pub amount: Formula,
}

/// A rule for choosing an action.
#[derive(Clone, Debug)]
pub struct Tactic {
    /// Where the tactic stands in the files, as a path for `--set`.
    pub path: String,
    /// What the tactic's `use` says.
    pub label: Arc<str>,
    /// What the tactic does. A `use` that names a tag gives a tactic for each ability that has it.
    pub action: TacticAction,
    /// The ability or item whose params and targets it was compiled for. Others may go by the same name.
    pub feature: Option<FeatureId>,
    /// The tactic's `when`, if that does not depend on the target.
    pub gate: Option<Formula>,
    /// The tactic's target.
    pub target: Selector,
    /// How far from every enemy it would like to act from.
    pub keep_distance: Option<Formula>,
    /// Whether that distance depends on chance.
    pub rolls_distance: bool,
    /// The names and tags of the cards that it looks for in the hands of other teams.
    pub watched_cards: Vec<Word>,
    /// For the basic attack, its target for each class that has `targets` or an `area` of its own, sorted.
    pub class_targets: Vec<(ClassId, Selector)>,
    /// If it is the first that a tag has given, all of them by their ability's name. They follow it in its list.
    pub by_ability: Option<Arc<rustc_hash::FxHashMap<Word, TacticId>>>,
    /// Where the tactic is written.
    pub span: Span,
}

impl Rules {
    /// The tactics of a list, with just the first of those that one tag has given.
    #[inline(always)]
    pub fn first_tactics<'a>(
        &'a self,
        mut list: &'a [TacticId],
    ) -> impl Iterator<Item = (TacticId, &'a Tactic)> {
        std::iter::from_fn(move || {
            let (id, tactic) = list.first().map(|id| (*id, &self.tactics[*id]))?;
            list = &list[tactic.by_ability.as_ref().map_or(1, |all| all.len())..];
            Some((id, tactic))
        })
    }
}

impl Tactic {
    /// The tactic's target, for a character of this class.
    #[inline(always)]
    pub fn target_for(&self, class: impl FnOnce() -> ClassId) -> &Selector {
        if self.class_targets.is_empty() {
            return &self.target;
        }
        let own = self.class_targets.binary_search_by_key(&class(), |entry| entry.0);
        own.map_or(&self.target, |index| &self.class_targets[index].1)
    }
}

/// What a [`Tactic`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TacticAction {
    /// The basic attack.
    Attack,
    /// The tactic uses the ability or item with this name.
    Use(FeatureKind, Word),
    /// The tactic ends the turn.
    Pass,
}

/// How levels are earned.
#[derive(Clone, Debug, Default)]
pub struct ExperienceRules {
    /// The experience that the next level takes. Without it, experience brings no level.
    pub needed: Option<Formula>,
    /// Whether what is left over counts towards the level after.
    pub carry_over: bool,
    /// What defeating a character is worth.
    pub reward: Option<Formula>,
    /// Who gets that.
    pub goes_to: Recipient,
    /// The level at which experience stops counting.
    pub max_level: Option<u32>,
}

/// Who acts when.
#[derive(Clone, Debug, Default)]
pub enum TurnOrder {
    /// In the order listed.
    #[default]
    Listed,
    /// Highest first, decided once a fight.
    Initiative(Formula),
    /// Highest first, decided each round.
    EachRound(Formula),
    /// All choose, and then the highest goes first.
    Declared(ActionFormula),
    /// Whoever's delay runs out next.
    Timeline(ActionFormula),
}

/// A formula that reads the params of the chosen action, whichever that is.
#[derive(Clone, Debug)]
pub struct ActionFormula {
    /// The formula.
    pub formula: Formula,
    /// Its locals for an action without params.
    pub defaults: Vec<f64>,
    /// For each feature, which of its grant's locals go to which of the formula's.
    pub params: Table<FeatureId, Vec<(usize, usize)>>,
}
