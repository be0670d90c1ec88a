//! Running totals over all the battles of a `World`, for breakdowns.
//!
//! They are whole numbers (amounts in millionths), so the order of adding makes no difference.

use std::collections::BTreeMap;
use std::sync::Arc;

use skirmish_formula::Fixed;
use skirmish_rules::program::{GrantId, Id, Program};

use crate::state::{Blow, Origin};

const PLAIN_ORIGINS: [&str; 4] = ["attack", "trigger", "scenario", "code"];

/// What happened, in total. The default counts nothing.
#[derive(Clone, Debug, Default)]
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
#[derive(Clone, Debug, Default)]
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
#[derive(Clone, Copy, Debug, Default)]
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
#[derive(Clone, Debug, Default)]
pub struct FightTally {
    /// How often it lasted each number of rounds.
    pub rounds: BTreeMap<u32, u64>,
    /// How often each team won it.
    pub wins: Vec<u64>,
    /// By team: health, its maximum, mana and its maximum when the fight ended, without summons.
    pub left: Vec<[i128; 4]>,
}

/// The entry at `index`, which is added if need be.
#[inline(always)]
pub(crate) fn entry<T: Default + Clone>(list: &mut Vec<T>, index: usize) -> &mut T {
    #[cold]
    fn add<T: Default + Clone>(list: &mut Vec<T>, index: usize) -> &mut T {
        list.resize(index + 1, T::default());
        &mut list[index]
    }
    if index < list.len() { &mut list[index] } else { add(list, index) }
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

    #[inline]
    pub(crate) fn origin(&mut self, row: u32, origin: Origin) -> Option<&mut OriginTally> {
        Some(entry(&mut self.rows.get_mut(row as usize)?.origins, origin.index()))
    }

    /// The same, if that has been counted before.
    #[inline(always)]
    pub(crate) fn known_origin(&mut self, row: u32, origin: Origin) -> Option<&mut OriginTally> {
        self.rows.get_mut(row as usize)?.origins.get_mut(origin.index())
    }

    /// Counts a hit between the characters of two rows, if its origin has been counted before.
    #[inline(always)]
    pub(crate) fn count_hit(&mut self, attacker: u32, victim: u32, blow: &Blow, dealt: Fixed) -> Option<()> {
        // Neither amount can be negative.
        let [dealt, amount] = [dealt, blow.amount].map(|amount| amount.millionths() as u64);
        self.rows.get(victim as usize)?;
        if blow.attacker != blow.victim {
            let tally = self.known_origin(attacker, blow.origin)?;
            tally.hits += 1;
            tally.damage += i128::from(dealt);
            tally.overkill += i128::from(amount - dealt);
        }
        self.rows[victim as usize].taken += i128::from(dealt);
        Some(())
    }
}

impl Origin {
    #[inline]
    fn index(self) -> usize {
        let plain = match self {
            Self::Attack => 0,
            Self::Trigger => 1,
            Self::Script => 2,
            Self::Code => 3,
            Self::Feature(_) => PLAIN_ORIGINS.len(),
        };
        plain + self.grant().map_or(0, Id::index)
    }

    pub(crate) fn name(self, program: &Program) -> Arc<str> {
        Tally::origin_name(program, self.index())
    }
}
