//! Totals by name, and how they add up. They are whole numbers, so they come to the same bytes in any
//! order. A shard stores them, which makes this part of a file format.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::statistics::{Moments, bucket};

/// Adding like to like.
pub(super) trait Merge {
    fn merge(&mut self, other: &Self);
}

macro_rules! merge_numbers {
    ($($number:ty),*) => {$(
        impl Merge for $number {
            fn merge(&mut self, other: &Self) {
                *self = self.saturating_add(*other);
            }
        }
    )*};
}

merge_numbers!(u64, i128);

/// A label is the same in every sample that has it.
impl Merge for String {
    fn merge(&mut self, other: &Self) {
        self.clone_from(other);
    }
}

macro_rules! merge_maps {
    ($($map:ident),*) => {$(
        impl<K: Clone + Ord + std::hash::Hash, V: Merge + Default> Merge for $map<K, V> {
            fn merge(&mut self, other: &Self) {
                other.iter().for_each(|(key, value)| Merge::merge(self.entry(key.clone()).or_default(), value));
            }
        }
    )*};
}

merge_maps!(BTreeMap, IndexMap);

/// Declares a record of totals, each of which adds up with its like.
macro_rules! totals {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        pub(crate) struct $name {
            $($(#[$field_doc])* pub(crate) $field: $type,)*
        }

        impl Merge for $name {
            fn merge(&mut self, other: &Self) {
                $(Merge::merge(&mut self.$field, &other.$field);)*
            }
        }
    )*};
}

/// Battles of one kind of ending, by about how many rounds they took.
pub(crate) type Lengths = BTreeMap<i64, Occurrences>;

totals! {
    /// Amounts are in millionths.
    Totals {
        actions: u64,
        rounds: u64,
        wins: IndexMap<String, Lengths>,
        draws: Lengths,
        timeouts: Lengths,
        undecided: Lengths,
        metrics: IndexMap<String, Distribution>,
        /// By team and metric, its sum over the battles that the team has won.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        when_won: BTreeMap<String, BTreeMap<String, i128>>,
        /// By the index of the `Expect` action.
        failed: BTreeMap<u32, Occurrences>,
        characters: IndexMap<String, CharacterTotals>,
        /// By the place of the fight's name among the scenario's.
        fights: BTreeMap<u32, FightTotals>,
        /// Of runs: how many won each number of fights, and how many were lost outside any.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        fights_won: BTreeMap<u32, u64>,
        #[serde(default, skip_serializing_if = "is_zero")]
        ended_elsewhere: u64,
        /// By the names of a choice and of its option.
        #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
        choices: IndexMap<String, IndexMap<String, OptionTotals>>,
        /// How often each tactic and trigger that could have been used was, by path.
        tactics: BTreeMap<String, RuleTotals>,
        triggers: BTreeMap<String, RuleTotals>,
    }
    OptionTotals {
        offered: u64,
        picked: u64,
        /// The runs in which a team picked it, and those of them that the team won.
        runs: u64,
        wins: u64,
    }
    RuleTotals {
        /// A tactic's `use`, or a trigger's `on`.
        label: String,
        uses: u64,
    }
    CharacterTotals {
        appearances: u64,
        deaths: u64,
        turns: u64,
        #[serde(default, skip_serializing_if = "is_zero")]
        passes: u64,
        #[serde(default, skip_serializing_if = "is_zero")]
        switches: u64,
        #[serde(default, skip_serializing_if = "is_zero")]
        reactions: u64,
        /// How often it was summoned, by team.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        summoned: BTreeMap<String, u64>,
        taken: i128,
        abilities: BTreeMap<String, AbilityTotals>,
        statuses: BTreeMap<String, u64>,
    }
    AbilityTotals {
        uses: u64,
        #[serde(default, skip_serializing_if = "is_zero")]
        drawn: u64,
        hits: u64,
        damage: i128,
        overkill: i128,
        healing: i128,
    }
    FightTotals {
        rounds: BTreeMap<u32, u64>,
        teams: BTreeMap<String, FightTeamTotals>,
        /// Of runs: how many reached it at least once, and how many it ended.
        #[serde(default, skip_serializing_if = "is_zero")]
        runs: u64,
        #[serde(default, skip_serializing_if = "is_zero")]
        ended: u64,
        /// How many fell, by y, x and team.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        falls: BTreeMap<u32, BTreeMap<u32, BTreeMap<String, u64>>>,
    }
    FightTeamTotals {
        wins: u64,
        health: i128,
        max_health: i128,
        mana: i128,
        max_mana: i128,
    }
    Distribution {
        moments: Moments,
        histogram: BTreeMap<i64, u64>,
    }
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Distribution {
    pub(super) fn add(&mut self, value: i64) {
        self.moments.add(value);
        *self.histogram.entry(bucket(value)).or_default() += 1;
    }
}

/// How many battles something happened in, and the first of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Occurrences {
    pub(crate) count: u64,
    pub(crate) first: u64,
}

impl Occurrences {
    pub(super) fn once(number: u64) -> Self {
        Self { count: 1, first: number }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.first = if self.count == 0 { other.first } else { self.first.min(other.first) };
        self.count = self.count.saturating_add(other.count);
    }
}

impl Merge for Moments {
    fn merge(&mut self, other: &Self) {
        Moments::merge(self, other);
    }
}

impl Merge for Occurrences {
    fn merge(&mut self, other: &Self) {
        Occurrences::merge(self, other);
    }
}

pub(crate) fn battles_in(lengths: &Lengths) -> u64 {
    lengths.values().fold(0, |total, battles| total.saturating_add(battles.count))
}
