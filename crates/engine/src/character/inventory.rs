//! The items that a character carries and has equipped.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use skirmish_rules::Scenario;
use skirmish_rules::program::{GrantId, Rules, StatSet};

use super::stats::Stale;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Carried {
    pub(crate) item: GrantId,
    pub(crate) count: u32,
    pub(crate) equipped: bool,
}

impl Carried {
    /// New items join others of their kind, unless they are renamed.
    pub(crate) fn joins(&self, rules: &Rules, pile: &Self) -> bool {
        pile.item == self.item && !rules.grants[self.item].renamed
    }

    /// An item with a slot works while equipped, and one without while carried.
    pub(crate) fn in_effect(&self, rules: &Rules) -> bool {
        self.equipped || rules.feature(self.item).slot.is_none()
    }
}

/// The items that a character carries.
#[derive(Component, Clone, Debug)]
pub struct Inventory {
    pub(super) list: Vec<Carried>,
    pub(super) names: Scenario,
}

impl Inventory {
    pub(crate) fn new(names: &Scenario, list: Vec<Carried>) -> Self {
        Self { list, names: names.clone() }
    }

    pub(crate) fn list(&self) -> &[Carried] {
        &self.list
    }

    pub(crate) fn add(&mut self, rules: &Rules, new: Carried) -> Stale {
        match self.list.iter_mut().find(|pile| new.joins(rules, pile)) {
            Some(pile) => {
                (pile.count, pile.equipped) =
                    (pile.count.saturating_add(new.count), pile.equipped | new.equipped)
            }
            None => self.list.push(new),
        }
        Stale(if new.in_effect(rules) { rules.feature(new.item).affects } else { StatSet::default() })
    }

    pub(crate) fn use_up(&mut self, rules: &Rules, item: GrantId) -> Stale {
        if let Some(index) = self.list.iter().position(|carried| carried.item == item) {
            self.set_count(index, self.list[index].count - 1);
        }
        Stale(rules.feature(item).affects)
    }

    /// Leaves so many of the entry at `index`, and with none, removes it.
    pub(crate) fn set_count(&mut self, index: usize, count: u32) {
        if count == 0 {
            self.list.remove(index);
        } else {
            self.list[index].count = count;
        }
    }

    /// Takes one item off and puts another on at once, so that a swap between two larger maximums costs no health.
    pub(crate) fn swap(&mut self, rules: &Rules, off: Option<GrantId>, on: Option<GrantId>) -> Stale {
        self.list.iter_mut().for_each(|carried| carried.equipped &= Some(carried.item) != off);
        if let Some(carried) = self.list.iter_mut().find(|carried| Some(carried.item) == on) {
            carried.equipped = true;
        }
        let affected = [off, on].into_iter().flatten().map(|item| rules.feature(item).affects);
        Stale(affected.fold(StatSet::default(), StatSet::union))
    }

    /// The name of each entry, and how many of it there are.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u32)> {
        self.list.iter().map(|carried| (&**self.names.program().rules.label(carried.item), carried.count))
    }

    /// The names of the items that are equipped.
    pub fn equipped(&self) -> impl Iterator<Item = &str> {
        self.iter().zip(&self.list).filter(|(_, carried)| carried.equipped).map(|((name, _), _)| name)
    }
}
