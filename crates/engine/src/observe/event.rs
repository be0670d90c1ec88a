//! What happened in a battle, as data.

use std::sync::Arc;

use bevy_ecs::prelude::{Entity, EntityEvent, Message};
use indexmap::IndexMap;
use serde::Serialize;
use skirmish_rules::Program;
use skirmish_rules::program::{Grid, Pile};

use crate::state::{Ending, Refusal};

/// The name of a character, team, ability, item, status, pool or fight.
type Name = Arc<str>;

/// One thing that happened.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Event {
    /// What the event was.
    #[serde(flatten)]
    pub kind: EventKind,
    /// The event's number within the battle, from 1.
    pub id: u64,
    /// The id of the event that it follows from.
    pub cause: Option<u64>,
    /// The event's line in the log; empty if the ruleset keeps it silent.
    pub text: String,
    /// How the numbers and choices that led up to it came about, if explanations were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub explanation: Vec<String>,
    /// The state of the character that it is about, just after it, if explanations were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vitals: Option<Vitals>,
}

/// Sent when a character is defeated. Any system can read it, in this schedule or the host's.
///
/// In an `App` it also reaches observers: those of the defeated character, and global ones.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Defeat {
    /// The battle's handle.
    pub battle: Entity,
    /// The defeated character's.
    #[event_target]
    pub character: Entity,
    /// The entity of the character who gets the credit, unless nobody does.
    pub by: Option<Entity>,
}

/// A character's state at one moment.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Vitals {
    /// The character's level.
    pub level: u32,
    /// Each pool's content and maximum, health and mana first.
    pub pools: IndexMap<Name, [f64; 2]>,
    /// Each status's stacks.
    pub statuses: IndexMap<Name, u32>,
    /// How many of each card are in its hand, if it has any cards at all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hand: Option<IndexMap<Name, u32>>,
}

/// How a fight or a battle ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "outcome", content = "winner", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// This team alone stands.
    Win(Name),
    /// Nobody stands.
    Draw,
    /// A fight ran out of rounds.
    Timeout,
    /// The battle ended with several teams standing.
    Undecided,
}

impl Ending {
    /// This ending as an [`Outcome`], which has the winner by name.
    pub fn outcome(self, program: &Program) -> Outcome {
        match self {
            Self::Win(team) => Outcome::Win(program.script.teams[team].clone()),
            Self::Draw => Outcome::Draw,
            Self::Timeout => Outcome::Timeout,
            Self::Undecided => Outcome::Undecided,
        }
    }
}

/// The kinds of [`Event`]. `who` is the character that it is about, and `source` is the character who caused it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum EventKind {
    /// `who` is in the battle: from its start, by a `Spawn`, or summoned by `source`. It may be in `reserve`, or `at` an x and a y.
    #[non_exhaustive]
    Enter {
        who: Name,
        class: Name,
        team: Name,
        source: Option<Name>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        reserve: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<[u32; 2]>,
    },
    /// `who` leaves: it is dismissed, or it is a summon and its fight ends.
    #[non_exhaustive]
    Leave { who: Name },
    /// A fight begins.
    #[non_exhaustive]
    FightStart { fight: Name },
    /// A round begins.
    #[non_exhaustive]
    Round { round: u32 },
    /// A turn begins.
    #[non_exhaustive]
    Turn { who: Name },
    /// `status` costs `who` the turn.
    #[non_exhaustive]
    Skip { who: Name, status: Name },
    /// A basic attack; without a target it is only announced.
    #[non_exhaustive]
    Attack { who: Name, target: Option<Name> },
    /// An ability is cast or performed; one that covers an area has no single target.
    #[non_exhaustive]
    Cast { who: Name, ability: Name, target: Option<Name> },
    /// An item is used.
    #[non_exhaustive]
    Use { who: Name, item: Name, target: Option<Name> },
    /// An action, which concerned `what`, is not carried out.
    #[non_exhaustive]
    Refused { who: Name, reason: Refusal, what: Name },
    /// A hit of `amount`, after mitigation, takes `dealt` health and leaves `health`. It is part of `using`.
    #[non_exhaustive]
    Damage { who: Name, source: Name, using: Name, kind: Option<Name>, amount: f64, dealt: f64, health: f64 },
    /// `who` regains `amount` and has `health`.
    #[non_exhaustive]
    Heal { who: Name, source: Name, using: Name, amount: f64, health: f64 },
    /// A pool changes by `amount`, up or down, to `value`.
    #[non_exhaustive]
    Pool { who: Name, source: Name, pool: Name, amount: f64, value: f64, max: f64 },
    /// `who` is defeated.
    #[non_exhaustive]
    Defeat { who: Name, source: Option<Name> },
    /// `who` stands again.
    #[non_exhaustive]
    Revive { who: Name, source: Name },
    /// A status is applied, and now has `stacks`.
    #[non_exhaustive]
    Apply { who: Name, source: Name, status: Name, stacks: u32, turns: Option<u32> },
    /// A status runs out.
    #[non_exhaustive]
    Expire { who: Name, status: Name },
    /// A status is removed, down to `stacks`.
    #[non_exhaustive]
    Remove { who: Name, status: Name, stacks: u32 },
    /// `who` gains experience.
    #[non_exhaustive]
    Xp { who: Name, amount: f64 },
    /// `who` reaches `level`.
    #[non_exhaustive]
    LevelUp { who: Name, level: u32 },
    /// `who` learns an ability.
    #[non_exhaustive]
    Learn { who: Name, ability: Name },
    /// `who` forgets an ability.
    #[non_exhaustive]
    Forget { who: Name, ability: Name },
    /// `who` receives items.
    #[non_exhaustive]
    Give { who: Name, item: Name, count: u32 },
    /// `who` equips an item.
    #[non_exhaustive]
    Equip { who: Name, item: Name },
    /// `who` takes an item off.
    #[non_exhaustive]
    Unequip { who: Name, item: Name },
    /// A `Show` action.
    #[non_exhaustive]
    Show { who: Name, level: u32, xp: f64, pools: IndexMap<Name, f64>, stats: IndexMap<Name, f64> },
    /// One entry of an `Inventory` action; `value` is that of all `count` together.
    #[non_exhaustive]
    Item { who: Name, item: Name, count: u32, value: f64, equipped: bool },
    /// The end of an `Inventory` action.
    #[non_exhaustive]
    Total { who: Name, value: f64 },
    /// A `Say` effect, or a line from a user's system. `other` is whom its action is aimed at, or its trigger answers.
    #[non_exhaustive]
    Say {
        who: Name,
        #[serde(skip_serializing_if = "Option::is_none")]
        other: Option<Name>,
    },
    /// An `Expect` action, and where it is written.
    #[non_exhaustive]
    Expect { that: String, holds: bool, at: String },
    /// A fight ends after `rounds`.
    #[non_exhaustive]
    FightEnd {
        fight: Name,
        rounds: u32,
        #[serde(flatten)]
        outcome: Outcome,
    },
    /// The battle ends.
    #[non_exhaustive]
    End {
        #[serde(flatten)]
        outcome: Outcome,
        actions: u64,
        metrics: IndexMap<String, f64>,
    },
    /// `who` does nothing, or nothing more, with its turn.
    #[non_exhaustive]
    Pass { who: Name },
    /// `who` answers a `choice` with one `option` of those `offered`: an option's name, a character's or a card's, or
    /// `accept` or `decline`.
    #[non_exhaustive]
    Choose { who: Name, choice: Name, option: Name, offered: Vec<Name> },
    /// A trigger that has a cost, or is `optional`, answers a moment of `subject`. It is part of `using`. If the moment is `Moving`,
    /// `step` is the square that `subject` is about to step on.
    #[non_exhaustive]
    React {
        who: Name,
        subject: Name,
        using: Name,
        #[serde(skip_serializing_if = "Option::is_none")]
        step: Option<[u32; 2]>,
    },
    /// `source` stops `what`: an action of `who`, or an action, hit or healing on its way to `who`.
    #[non_exhaustive]
    Cancel { who: Name, source: Name, what: Name },
    /// `source` sends `what`, which was on its way to `who`, to `target` instead.
    #[non_exhaustive]
    Redirect { who: Name, target: Name, source: Name, what: Name },
    /// `source` sends `who` a signal.
    #[non_exhaustive]
    Signal { who: Name, source: Name, signal: Name, amount: f64 },
    /// An ability gets uses back, or is off cooldown early.
    #[non_exhaustive]
    Recharge { who: Name, ability: Name },
    /// `who` comes in from the reserve, in the place of the one that it `replaces`.
    #[non_exhaustive]
    Switch {
        who: Name,
        replaces: Option<Name>,
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<[u32; 2]>,
    },
    /// `who` moves to another `rank`.
    #[non_exhaustive]
    Shift { who: Name, rank: u32 },
    /// Cards go `into` a pile, each named with its count. Without `from`, they are new or have just been played.
    #[non_exhaustive]
    Cards { who: Name, cards: IndexMap<Name, u32>, from: Option<Pile>, into: Pile },
    /// A `card` in one of the piles of `who` is upgraded `into` another.
    #[non_exhaustive]
    Upgrade { who: Name, card: Name, into: Name, pile: Pile },
    /// The battle is on this map from now on, and nobody has a place on it yet. Without `rows` it is on none.
    /// `walls` has the symbol of each terrain that nobody can stand on, whether or not the rows use it.
    #[non_exhaustive]
    Map { grid: Grid, rows: Vec<Name>, walls: String },
    /// `who` is put `at` an x and a y, as a fight begins or it is revived.
    #[non_exhaustive]
    Place { who: Name, at: [u32; 2] },
    /// `who` walks along `path`, or is pushed by `source`. A walk that triggers interrupt comes in several parts,
    /// and each but the last has the `next` square, to which the triggers are about to hear of a step.
    #[non_exhaustive]
    Walk {
        who: Name,
        path: Vec<[u32; 2]>,
        source: Option<Name>,
        #[serde(skip_serializing_if = "Option::is_none")]
        next: Option<[u32; 2]>,
    },
    /// The action that `who` has just begun has the least and the most `range`, and covers the squares of `area`.
    #[non_exhaustive]
    Reach { who: Name, range: Option<[u32; 2]>, area: Vec<[u32; 2]> },
}
