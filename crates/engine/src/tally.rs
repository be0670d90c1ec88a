//! Running totals over all the battles of a `World`, for breakdowns.
//!
//! They are whole numbers (amounts in millionths), so the order of adding makes no difference.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use skirmish_rules::program::{GrantId, Id, Program};

use crate::state::Origin;

const PLAIN_ORIGINS: [&str; 4] = ["attack", "trigger", "scenario", "code"];

/// What happened, in total. The default counts nothing.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// By row of the script.
    pub rows: Vec<RowTally>,
    /// By fight.
    pub fights: Vec<FightTally>,
    /// How often each tactic was chosen.
    pub tactics: Vec<u64>,
    /// How often each trigger fired.
    pub triggers: Vec<u64>,
}

/// The totals of a character, or of a crowd of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RowTally {
    /// How often one took part in a battle.
    pub appearances: u64,
    /// How often it was down at the end.
    pub deaths: u64,
    /// The turns that it began.
    pub turns: u64,
    /// The health that it lost to hits.
    pub taken: i128,
    /// What it did, by origin; see [`Tally::origin_name`].
    pub origins: Vec<OriginTally>,
    /// The turns that it began with each status, by feature.
    pub statuses: Vec<u64>,
}

/// What one character did with one attack, ability, item or status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OriginTally {
    /// How often it was used.
    pub uses: u64,
    /// How many hits it dealt to others.
    pub hits: u64,
    /// The health that those took.
    pub damage: i128,
    /// What they had left over.
    pub overkill: i128,
    /// The health that it restored.
    pub healing: i128,
}

/// The totals of one fight.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FightTally {
    /// How often it lasted each number of rounds.
    pub rounds: BTreeMap<u32, u64>,
    /// How often each team won it.
    pub wins: Vec<u64>,
    /// By team: health, its maximum, mana and its maximum when the fight ended, without summons.
    pub left: Vec<[i128; 4]>,
}

/// The entry at `index`, which is added if need be.
#[inline]
pub(crate) fn entry<T: Default + Clone>(list: &mut Vec<T>, index: usize) -> &mut T {
    if list.len() <= index {
        list.resize(index + 1, T::default());
    }
    &mut list[index]
}

/// Adds each of `other` to its like in `list`.
fn add_all<T: Default + Clone>(list: &mut Vec<T>, other: &[T], add: impl Fn(&mut T, &T)) {
    other.iter().enumerate().for_each(|(index, more)| add(entry(list, index), more));
}

fn add_counts(list: &mut Vec<u64>, other: &[u64]) {
    add_all(list, other, |count, more| *count = count.saturating_add(*more));
}

impl Tally {
    /// A tally that counts the battles of `program`.
    pub fn new(program: &Program) -> Self {
        Self {
            rows: vec![RowTally::default(); program.script.rows.len()],
            fights: vec![FightTally::default(); program.script.fights.len()],
            tactics: vec![0; program.rules.tactics.len()],
            triggers: vec![0; program.rules.triggers.len()],
        }
    }

    /// What the origin at `index` of [`RowTally::origins`] is called.
    pub fn origin_name(program: &Program, index: usize) -> Arc<str> {
        match index.checked_sub(PLAIN_ORIGINS.len()) {
            Some(grant) => program.rules.label(GrantId::new(grant)).clone(),
            None => PLAIN_ORIGINS[index].into(),
        }
    }

    /// How many origins `program` has.
    pub fn origins(program: &Program) -> usize {
        PLAIN_ORIGINS.len() + program.rules.grants.len()
    }

    #[inline]
    pub(crate) fn origin(&mut self, row: u32, origin: Origin) -> Option<&mut OriginTally> {
        Some(entry(&mut self.rows.get_mut(row as usize)?.origins, origin.index()))
    }

    /// Adds another tally of the same program.
    pub fn merge(&mut self, other: &Self) {
        add_all(&mut self.rows, &other.rows, |row, more| {
            row.appearances = row.appearances.saturating_add(more.appearances);
            row.deaths = row.deaths.saturating_add(more.deaths);
            row.turns = row.turns.saturating_add(more.turns);
            row.taken = row.taken.saturating_add(more.taken);
            add_all(&mut row.origins, &more.origins, OriginTally::add);
            add_counts(&mut row.statuses, &more.statuses);
        });
        add_all(&mut self.fights, &other.fights, |fight, more| {
            for (rounds, count) in &more.rounds {
                let total = fight.rounds.entry(*rounds).or_default();
                *total = total.saturating_add(*count);
            }
            add_counts(&mut fight.wins, &more.wins);
            add_all(&mut fight.left, &more.left, |left, more| {
                *left = std::array::from_fn(|part| left[part].saturating_add(more[part]))
            });
        });
        add_counts(&mut self.tactics, &other.tactics);
        add_counts(&mut self.triggers, &other.triggers);
    }
}

impl OriginTally {
    /// Adds another.
    pub fn add(&mut self, more: &Self) {
        self.uses = self.uses.saturating_add(more.uses);
        self.hits = self.hits.saturating_add(more.hits);
        self.damage = self.damage.saturating_add(more.damage);
        self.overkill = self.overkill.saturating_add(more.overkill);
        self.healing = self.healing.saturating_add(more.healing);
    }
}

impl Origin {
    #[inline]
    fn index(self) -> usize {
        match self {
            Self::Attack => 0,
            Self::Trigger => 1,
            Self::Script => 2,
            Self::Code => 3,
            Self::Feature(grant) => PLAIN_ORIGINS.len() + grant.index(),
        }
    }

    pub(crate) fn name(self, program: &Program) -> Arc<str> {
        Tally::origin_name(program, self.index())
    }
}
