//! A scenario's content: its characters, its queue of actions, and what is asked of the results.

use std::collections::BTreeMap;
use std::iter::successors;
use std::ops::Range;
use std::sync::Arc;

use skirmish_formula::Fixed;

use super::{
    BattleMap, Body, CharacterId, ChoiceId, ClassId, FeatureId, FightId, Formula, Goal, GrantId, MapId,
    PoolId, ProfileId, Square, StatId, Strategy, Table, TacticId, TeamId, Word,
};
use crate::{Payload, Span};

/// Who is there, and what happens.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// The indices of the profiles that only a program's own systems summon.
    pub summons_of_systems: std::ops::Range<usize>,
    /// The name of each team.
    pub teams: Table<TeamId, Arc<str>>,
    /// What characters start as.
    pub profiles: Table<ProfileId, Profile>,
    /// Every character that the scenario names, whether it is there from the start or spawned later.
    pub cast: Table<CharacterId, Member>,
    /// How many of them are there from the start.
    pub opening_cast: usize,
    /// The names of the rows of a breakdown: a character, a crowd of alike ones, or a kind of summon.
    pub rows: Vec<String>,
    /// The scenario's maps.
    pub maps: Table<MapId, Arc<BattleMap>>,
    /// The one that it starts on, and that a fight is on unless it has its own.
    pub map: Option<MapId>,
    /// The queue of actions, with each `Repeat` written out. Its branches are jumps, which all lead forward.
    pub steps: Vec<(Step, Span)>,
    /// The fights among them.
    pub fights: Table<FightId, Fight>,
    /// The first fight of each name. Reports add up the fights of one name, in these rows.
    pub fight_rows: Vec<FightId>,
    /// If it is a run, the team whose run it is. A run is a queue that branches, or uses a name a second time.
    pub runner: Option<TeamId>,
    /// The formulas of its `Expect` actions.
    pub checks: Vec<Check>,
    /// The formulas that are read when a battle ends.
    pub metrics: Vec<Metric>,
    /// The scenario's `expect` list.
    pub expectations: Vec<Expectation>,
    /// Who plays each team in the lab. It is empty if nothing is said of any.
    pub players: Vec<Strategy>,
    /// The scenario's `always` and `never`: by the names of a choice and of an option, whether that is taken wherever it can be.
    pub habits: BTreeMap<(Word, Word), bool>,
    /// What the one team that looks ahead plays for, if not for winning.
    pub goal: Option<Goal>,
}

impl Script {
    /// Whether any team is played by a search.
    pub fn has_search(&self) -> bool {
        self.players.iter().any(|player| matches!(player, Strategy::Search(_)))
    }

    /// The index of the action that the queue comes to from `step`, past any jumps.
    #[inline]
    pub fn after_jumps(&self, mut step: u32) -> u32 {
        while let Some((Step::Jump(to), _)) = self.steps.get(step as usize) {
            step = *to;
        }
        step
    }

    /// The fights that come one after another from `step` on, with no other action between them.
    pub fn fights_from(&self, step: u32) -> impl Iterator<Item = FightId> {
        let steps = successors(Some(self.after_jumps(step)), |step| Some(self.after_jumps(step + 1)));
        steps.map_while(|step| match self.steps.get(step as usize) {
            Some((Step::Fight(fight), _)) => Some(*fight),
            _ => None,
        })
    }
}

/// A character of the scenario.
#[derive(Clone, Debug)]
pub struct Member {
    /// The character's name.
    pub name: Arc<str>,
    /// The character's team.
    pub team: TeamId,
    /// What the character starts as.
    pub profile: ProfileId,
    /// The character's row in a breakdown.
    pub row: u32,
    /// The last character before it that has its name. That one leaves when this one is spawned.
    pub namesake: Option<CharacterId>,
    /// The last character before it that the scenario calls the same. That one is meant until this one is spawned.
    pub predecessor: Option<CharacterId>,
    /// Whether any of its predecessors is of another class.
    pub has_mixed_classes: bool,
}

/// How the characters of an entry arrive that are nothing until they are spawned: they may never be.
#[derive(Clone, Debug, Default)]
pub struct LateArrival {
    /// How many of them arrive, if that is rolled. The cast has as many as it can come to.
    pub count: Option<Formula>,
    /// The level of each, if that is rolled.
    pub level: Option<Formula>,
}

/// What a character starts as: its class, with what its own entry changes.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// The character's class.
    pub class: ClassId,
    /// The character's level.
    pub level: u32,
    /// The character's experience.
    pub xp: Fixed,
    /// What the character's levels have added to its stats, if that is given rather than worked out from its class's growth.
    pub grown: Option<Vec<(StatId, Fixed)>>,
    /// The place of its name in the scenario's entry for it, unless it is a summon.
    pub entry: Option<Span>,
    /// Where the character starts, on the map of its first fight.
    pub at: Option<(MapId, Square)>,
    /// Whether the character starts in reserve.
    pub reserve: bool,
    /// The pools that start otherwise than the ruleset says.
    pub start: Vec<(PoolId, Formula)>,
    /// The tags of the character and of its class.
    pub tags: Vec<Word>,
    /// The base of each stat that it has.
    pub stats: Arc<Table<StatId, Option<Arc<Formula>>>>,
    /// The character's stats, each after those that it reads.
    pub stat_order: Arc<[StatId]>,
    /// The character's abilities.
    pub abilities: Vec<GrantId>,
    /// The character's cards, and how many it has of each.
    pub deck: Vec<(GrantId, u16)>,
    /// The character's items.
    pub items: Vec<StartingItem>,
    /// The character's statuses.
    pub statuses: Vec<StartingStatus>,
    /// The character's tactics.
    pub tactics: Vec<TacticId>,
    /// The character's Rust components, each with the name that it is registered under.
    pub components: Vec<(Arc<str>, Payload)>,
    /// For an entry in a branch of the queue, or with dice, how it arrives.
    pub late: Option<Box<LateArrival>>,
    /// For a summon, how it is named and counted.
    pub summon: Option<SummonName>,
}

/// How the summons of one name are numbered.
#[derive(Clone, Debug)]
pub struct SummonName {
    /// The name without a number.
    pub name: Arc<str>,
    /// Which of the battle's counters it uses.
    pub counter: usize,
    /// The highest number that the scenario's own characters of this name have.
    pub taken: u32,
    /// The summon's row in a breakdown.
    pub row: u32,
}

/// An item that a character starts with.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "named as in RON")]
pub struct StartingItem {
    pub item: GrantId,
    pub count: u32,
    pub equipped: bool,
}

/// A status that a character starts with.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "named as in RON")]
pub struct StartingStatus {
    pub status: FeatureId,
    pub turns: Option<u32>,
    pub stacks: u32,
    pub params: Vec<f64>,
}

/// What a queued action tells a character to do.
#[derive(Clone, Copy, Debug)]
pub enum Order {
    /// The basic attack.
    Attack,
    /// An ability, by name.
    Cast(Word),
    /// An ability, by its position among those that the character knows.
    CastAt(i64),
    /// An item, by name.
    Use(Word),
}

/// One action of the queue.
#[derive(Clone, Debug)]
pub enum Step {
    /// `Attack`, `Cast` or `Use`, with its target.
    Act(CharacterId, Order, Option<CharacterId>),
    /// `Learn`
    Learn(CharacterId, GrantId),
    /// `Forget`
    Forget(CharacterId, Word),
    /// `Equip`
    Equip(CharacterId, Word),
    /// `Unequip`
    Unequip(CharacterId, Word),
    /// `Damage`, `Heal` or `GainXp`: an effect that is refused for the defeated.
    Affect(CharacterId, Body),
    /// `Do` or `Give`, for one character.
    Do(CharacterId, Body),
    /// `Do`, for each living member of a team.
    DoTeam(TeamId, Body),
    /// `LevelUp`
    LevelUp(CharacterId),
    /// `Show`
    Show(CharacterId),
    /// `Inventory`
    Inventory(CharacterId),
    /// `Spawn`, with the indices of its characters.
    Spawn(Range<usize>),
    /// `Fight`
    Fight(FightId),
    /// `Expect`, with its index among the checks.
    Expect(usize),
    /// `Dismiss`, of one character.
    Dismiss(CharacterId),
    /// `Dismiss`, of a team.
    DismissTeam(TeamId),
    /// `If`: the queue goes on at this index unless the formula holds.
    Branch(Formula, u32),
    /// The queue goes on at this index.
    Jump(u32),
    /// `OneOf`
    OneOf {
        /// The step's options.
        choice: ChoiceId,
        /// If it does not repeat an option, the number that it shares with its other laps and with those of its name.
        memory: Option<u32>,
        /// Where the queue goes on if no option is possible.
        end: u32,
    },
    /// `Choose`
    Choose {
        /// Who picks.
        who: CharacterId,
        /// The step's options.
        choice: ChoiceId,
        /// Where the queue goes on if no option is picked.
        end: u32,
    },
    /// `Reward`
    Reward(CharacterId, ChoiceId),
}

impl Step {
    /// The one character that it is for, if there is one.
    pub fn who(&self) -> Option<CharacterId> {
        match *self {
            Self::Act(who, ..) | Self::Learn(who, _) | Self::Forget(who, _) | Self::Equip(who, _) => {
                Some(who)
            }
            Self::Unequip(who, _) | Self::Affect(who, _) | Self::Do(who, _) | Self::LevelUp(who) => Some(who),
            Self::Show(who) | Self::Inventory(who) | Self::Dismiss(who) => Some(who),
            Self::Choose { who, .. } | Self::Reward(who, _) => Some(who),
            _ => None,
        }
    }
}

/// A `Fight` action.
#[derive(Clone, Debug)]
pub struct Fight {
    /// The fight's name, or `Fight N`.
    pub name: Arc<str>,
    /// The fight's place among [`Script::fight_rows`].
    pub row: usize,
    /// The most rounds that it may take.
    pub max_rounds: u32,
    /// What ends it early.
    pub until: Option<Formula>,
    /// What wins it for a team, besides being the last.
    pub win: Vec<(TeamId, Formula)>,
    /// The map that it is on.
    pub map: Option<MapId>,
    /// Where some characters start it, sorted.
    pub character_squares: Vec<(CharacterId, Square)>,
    /// Where the other members of some teams do.
    pub team_squares: Vec<(TeamId, Square)>,
    /// The team that must win for the queue to go on.
    pub stop_unless: Option<TeamId>,
}

/// An `Expect` action.
#[derive(Clone, Debug)]
pub struct Check {
    /// The formula as written.
    pub text: String,
    /// The formula, able to show its working.
    pub that: Formula,
}

/// A formula that is read when a battle ends.
#[derive(Clone, Debug)]
pub struct Metric {
    /// The metric's name.
    pub name: String,
    /// The formula.
    pub formula: Formula,
}

/// An entry of `expect`.
#[derive(Clone, Debug)]
pub struct Expectation {
    /// What is measured.
    pub measure: Measure,
    /// The least that it may be.
    pub min: Option<f64>,
    /// The most that it may be.
    pub max: Option<f64>,
    /// Where the expectation is written.
    pub span: Span,
}

/// What an [`Expectation`] measures.
#[derive(Clone, Debug)]
pub enum Measure {
    /// The share of battles that a team wins.
    WinRate(TeamId),
    /// The mean of a metric, by its index.
    Mean(usize),
    /// The share of its duels that each of these classes wins, at this level.
    Matchups(Vec<ClassId>, u32),
}
