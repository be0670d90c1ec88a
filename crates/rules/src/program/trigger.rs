//! Triggers, and the moments that they wait for.

use serde::{Deserialize, Serialize};

use super::{Body, Cost, FeatureId, Formula, TriggerId};

/// What a trigger can wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "named as in RON")]
pub enum Moment {
    FightStart,
    FightEnd,
    RoundStart,
    RoundEnd,
    TurnStart,
    TurnEnd,
    AfterAttack,
    AfterCast,
    Hitting,
    BeingHit,
    Dealt,
    Damaged,
    Healed,
    Defeated,
    Killed,
    LevelUp,
    Applied,
    Expired,
    Acting,
    Targeted,
    BeingHealed,
    Signal,
    Leaving,
    Entered,
    Moving,
    Moved,
}

impl Moment {
    /// How many there are.
    pub const COUNT: usize = Self::Moved as usize + 1;
}

/// Whose moment a trigger listens for, seen from its owner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Audience {
    /// Its own.
    #[default]
    Owner,
    /// That of anyone on its team, its own included.
    #[serde(alias = "Ally")]
    Allies,
    /// That of anyone on another team.
    #[serde(alias = "Enemy")]
    Enemies,
    /// Anyone's.
    Everyone,
}

/// Where to look for the triggers that have one moment and one priority.
#[derive(Clone, Copy, Debug, Default)]
#[expect(missing_docs, reason = "each flag is whether anything of that kind has such a trigger")]
pub struct Tier {
    pub priority: i32,
    pub classes: bool,
    pub abilities: bool,
    pub items: bool,
    pub statuses: bool,
    /// Whether any of them listens for the moments of others.
    pub others: bool,
}

/// A set of moments, each a bit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments(u32);

impl Moments {
    /// Whether it holds `moment`.
    #[inline]
    pub fn has(self, moment: Moment) -> bool {
        self.0 >> moment as u32 & 1 == 1
    }

    /// Whether it holds any of `moments`.
    #[inline(always)]
    pub fn has_any<const N: usize>(self, moments: [Moment; N]) -> bool {
        moments.iter().fold(false, |any, moment| any | self.has(*moment))
    }

    pub(crate) fn add(&mut self, moment: Moment) {
        self.0 |= 1 << moment as u32;
    }
}

/// The triggers of one class or feature, in order.
#[derive(Clone, Debug, Default)]
pub struct Triggers {
    /// The moments that they wait for.
    pub moments: Moments,
    /// Whether any of them fires for the defeated.
    pub while_defeated: bool,
    /// Each, with its moment.
    pub list: Vec<(Moment, TriggerId)>,
}

/// How often a trigger may fire for one character.
#[derive(Clone, Copy, Debug, Deserialize)]
#[expect(missing_docs, reason = "named as in RON")]
pub enum Limit {
    PerTurn { times: u32 },
    PerFight { times: u32 },
}

impl Limit {
    /// How often.
    #[inline]
    pub fn times(self) -> u32 {
        let (Self::PerTurn { times } | Self::PerFight { times }) = self;
        times
    }
}

/// Effects that run at a moment.
#[derive(Clone, Debug)]
pub struct Trigger {
    /// Where it stands in the ruleset, as a path for `--set`.
    pub path: String,
    /// Its moment.
    pub on: Moment,
    /// Whose.
    pub of: Audience,
    /// The higher, the earlier it fires.
    pub priority: i32,
    /// Whether it also fires for a defeated owner.
    pub while_defeated: bool,
    /// What must hold.
    pub when: Option<Formula>,
    /// What firing takes. One that takes anything is a *reaction*, which the log tells of.
    pub cost: Cost,
    /// How often it may fire.
    pub limit: Option<Limit>,
    /// Its effects.
    pub body: Body,
    /// The ability, item or status that it belongs to.
    pub feature: Option<FeatureId>,
}
