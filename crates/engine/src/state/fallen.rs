//! A cache of the characters who fell in earlier fights. The end of a fight skips them, so a long run does not slow down.

use std::collections::BTreeSet;

use skirmish_rules::program::{CharacterId, Id, PoolId};

use super::roster::{Presence, Roster};
use crate::character::Read;

/// Health, its maximum, mana and its maximum, in millionths.
type Left = [i128; 4];

/// A cache of the characters who lay defeated when the last fight was closed. Changing any of them clears the whole cache.
#[derive(Debug, Default)]
pub(crate) struct Fallen(Option<Box<Known>>);

#[derive(Debug, Default)]
struct Known {
    all: BTreeSet<CharacterId>,
    /// What they have left, by team.
    left: Vec<Left>,
    /// The characters who have fallen since that fight.
    since: BTreeSet<CharacterId>,
}

impl Fallen {
    pub(crate) fn forget(&mut self) {
        self.0 = None;
    }

    #[inline(always)]
    pub(crate) fn before_change(&mut self, who: CharacterId) {
        if self.0.is_some() {
            self.forget_if_among(who);
        }
    }

    #[cold]
    fn forget_if_among(&mut self, who: CharacterId) {
        self.0.take_if(|known| known.all.contains(&who));
    }

    pub(crate) fn add(&mut self, who: CharacterId) {
        if let Some(known) = &mut self.0 {
            known.since.insert(who);
        }
    }

    /// Visits the scenario's own characters who are present, except the cached ones.
    pub(crate) fn each_other(&self, roster: &Roster, visit: impl FnMut(CharacterId)) {
        let counts = |who: &CharacterId| roster[*who].is_present() && roster[*who].summoned.is_none();
        let Some(known) = &self.0 else { return roster.ids().filter(counts).for_each(visit) };
        let is_down = |who: &CharacterId| roster.all().get(who.index()).is_some_and(|it| !it.is_alive());
        let standing = roster.standing();
        standing.chain(known.since.iter().copied().filter(is_down)).filter(counts).for_each(visit);
    }

    /// Adds what each team has left, without summons, to its entry of `totals`.
    pub(crate) fn add_left(&self, roster: &Roster, characters: &impl Read, totals: &mut Vec<Left>) {
        let passed_over = self.0.iter().flat_map(|known| known.left.iter().enumerate());
        passed_over.for_each(|(team, left)| add(totals, team, *left));
        self.each_other(roster, |who| add(totals, roster[who].team.index(), left_of(characters, who)));
    }

    /// Passes over all who are defeated, from now on. The battle must have no reserves.
    pub(crate) fn pass_over(&mut self, roster: &Roster, characters: &impl Read) {
        let mut new = Vec::new();
        self.each_other(roster, |who| {
            new.extend((roster[who].presence() == Presence::Defeated).then_some(who))
        });
        let known = self.0.get_or_insert_default();
        known.since.clear();
        for who in new {
            known.all.insert(who);
            add(&mut known.left, roster[who].team.index(), left_of(characters, who));
        }
    }
}

fn left_of(characters: &impl Read, who: CharacterId) -> Left {
    let [health, mana] = [PoolId::HEALTH, PoolId::MANA].map(|pool| characters.pool(who, pool));
    [health.current(), health.max(), mana.current(), mana.max()].map(|amount| amount.millionths().into())
}

fn add(totals: &mut Vec<Left>, team: usize, more: Left) {
    if totals.len() <= team {
        totals.resize(team + 1, Left::default());
    }
    totals[team].iter_mut().zip(more).for_each(|(total, more)| *total += more);
}
