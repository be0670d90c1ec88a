//! A ruleset and a scenario as the engine runs them: tables, indices and instructions.
//!
//! Nothing here is looked up by name during a battle, and nothing here changes during one.

mod choice;
mod code;
mod content;
mod description;
mod formula;
mod ids;
mod inputs;
mod lookup;
mod map;
mod message;
mod players;
mod reach;
pub(crate) mod reuse;
mod script;
pub(crate) mod symbols;
mod terms;
mod trigger;
mod words;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

pub use choice::*;
pub use code::*;
pub use content::*;
pub use description::*;
pub use formula::*;
pub use ids::*;
pub use inputs::*;
pub use lookup::*;
pub use map::*;
pub use message::*;
pub use players::*;
pub use reach::*;
pub use script::*;
pub use terms::*;
pub use trigger::*;
pub use words::*;

pub use crate::choices::*;

use crate::diagnostic::Problem;
use crate::draft::Draft;
use symbols::Symbols;

/// The most characters in a battle, summons included.
pub const MAX_CHARACTERS: usize = 1_000_000;
/// The most of them that may start in reserve.
pub(crate) const MAX_RESERVES: usize = 1_000;
/// The most copies of one card that a character can have.
pub const MAX_COPIES: u16 = 10_000;
/// The most stacks, turns or anything else that a formula can count, and what it reads of something that has no end.
pub const MAX_COUNT: u32 = 1_000_000_000;
/// The highest `weight` of an option.
pub const MAX_WEIGHT: f64 = 1e6;
/// The highest level.
pub const MAX_LEVEL: u32 = 100_000;

/// A compiled scenario.
#[derive(Clone)]
pub struct Program {
    /// The game's rules.
    pub rules: Rules,
    /// Who is there, and what happens.
    pub script: Script,
    /// The instructions of every list of effects.
    pub code: Vec<Op>,
    /// What each of those depends on.
    pub inputs: Vec<Inputs>,
    /// Every choice, wherever it is written.
    pub choices: Table<ChoiceId, ChoiceRules>,
    /// Which mechanisms it uses, so that the others cost nothing.
    pub uses: Uses,
    /// The options of each choice that has a name.
    pub named_choices: IndexMap<Word, IndexSet<Word>>,
    /// The seed that the file gives.
    pub seed: u64,
    pub(crate) symbols: Symbols,
    pub(crate) warnings: Vec<Problem>,
    pub(crate) draft: Draft,
    pub(crate) reuse: Arc<reuse::Reuse>,
}

/// Which mechanisms a program uses.
#[derive(Clone, Debug, Default)]
pub struct Uses {
    /// The moments that any trigger waits for.
    pub moments: Moments,
    /// Whether any trigger fires for the defeated.
    pub while_defeated: bool,
    /// Whether any class keeps its team in a fight while it is defeated.
    pub holds_on: bool,
    /// Whether any class takes several actions a turn.
    pub many_actions: bool,
    /// Whether a character can find itself with nothing to do.
    pub dead_ends: bool,
    /// Whether anybody has cards.
    pub cards: bool,
    /// Whether anybody starts in reserve.
    pub reserves: bool,
    /// Whether anything changes the order of a team, as `Switch` and `Shift` do.
    pub formation: bool,
    /// Whether there is any map.
    pub map: bool,
    /// Whether any status has `ends_with`.
    pub ends_with: bool,
    /// Whether any class has a `mitigation`.
    pub mitigation: bool,
    /// Whether anything summons.
    pub summons: bool,
    /// Whether any ability has a cooldown.
    pub cooldowns: bool,
    /// Whether there is any status.
    pub statuses: bool,
    /// Whether any status has tactics.
    pub status_tactics: bool,
    /// Whether a formula that shapes the battle or its metrics reads `round`.
    pub round: bool,
    /// Whether one reads `rounds`.
    pub rounds: bool,
    /// Whether one reads `actions`.
    pub actions: bool,
}

/// Looking names up after loading, for code that drives or extends a battle.
impl Program {
    /// The `Custom` effects, and the components of the characters that the scenario or a `Summon` can bring in.
    pub fn rust_values(&self) -> impl Iterator<Item = &crate::Payload> {
        let script = &self.script;
        let profiles =
            script.profiles.iter().zip(0..).filter(|(_, index)| !script.summons_of_systems.contains(index));
        let effects = self.code.iter().filter_map(|op| match op {
            Op::Do { effect: Effect::Custom(payload), .. } => Some(payload),
            _ => None,
        });
        profiles.flat_map(|(profile, _)| &profile.components).map(|(_, value)| value).chain(effects)
    }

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

    /// The [first tactics](Rules::first_tactics) of a character who starts as this profile: its own, and then the
    /// ruleset's.
    pub fn tactics_of(&self, profile: ProfileId) -> impl Iterator<Item = &Tactic> {
        let lists = [&self.script.profiles[profile].tactics, &self.rules.last_tactics];
        let [own, last] = lists.map(|list| self.rules.first_tactics(list));
        own.chain(last).map(|(_, tactic)| tactic)
    }

    /// What a class is called.
    pub fn class_name(&self, class: ClassId) -> &Arc<str> {
        &self.rules.words[self.rules.classes[class].name].text
    }
}
