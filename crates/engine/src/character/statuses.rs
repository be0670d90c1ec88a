//! The statuses that a character bears.

use std::mem::take;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use skirmish_rules::Scenario;
use skirmish_rules::program::{CharacterId, FeatureId, PARAMS, Rules, STACKS};
use smallvec::SmallVec;

use super::stats::Stale;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ActiveStatus {
    pub(crate) status: FeatureId,
    pub(crate) source: CharacterId,
    /// How many of its bearer's turns the status has left, unless it lasts until removed.
    pub(crate) turns: Option<u32>,
    /// Whether the bearer's current turn began after it was applied, and so counts against it.
    pub(crate) counting: bool,
    /// What the status's formulas start with: its stacks and params, each in its slot.
    pub(crate) locals: SmallVec<[f64; 4]>,
}

impl ActiveStatus {
    pub(crate) fn new(
        status: FeatureId,
        source: CharacterId,
        turns: Option<u32>,
        stacks: u32,
        params: &[f64],
    ) -> Self {
        let mut locals = SmallVec::from_buf_and_len([0.0; 4], PARAMS);
        params.iter().for_each(|param| locals.push(*param));
        locals[STACKS] = stacks.into();
        Self { status, source, turns, counting: false, locals }
    }

    /// Whether the status is the one that `source` applying `status` adds to.
    pub(crate) fn is(&self, rules: &Rules, status: FeatureId, source: CharacterId) -> bool {
        self.status == status && (self.source == source || !rules.features[status].per_source)
    }

    pub(crate) fn stacks(&self) -> u32 {
        self.locals[STACKS] as u32
    }
}

/// The statuses that a character bears, the oldest first.
#[derive(Component, Clone, Debug)]
pub struct Statuses {
    pub(super) list: Vec<ActiveStatus>,
    pub(super) names: Scenario,
}

impl Statuses {
    pub(crate) fn new(names: &Scenario, list: Vec<ActiveStatus>) -> Self {
        Self { list, names: names.clone() }
    }

    pub(crate) fn list(&self) -> &[ActiveStatus] {
        &self.list
    }

    /// Adds a status. One that is already there keeps its age and gains the stacks; the rest is replaced.
    pub(crate) fn add(&mut self, rules: &Rules, mut new: ActiveStatus) -> Stale {
        let feature = &rules.features[new.status];
        let earlier = self.list.iter_mut().find(|active| active.is(rules, new.status, new.source));
        let stacks = earlier.as_ref().map_or(0, |earlier| earlier.stacks()).saturating_add(new.stacks());
        new.locals[STACKS] = stacks.min(feature.max_stacks).into();
        match earlier {
            Some(earlier) => *earlier = new,
            None => self.list.push(new),
        }
        Stale(feature.affects)
    }

    /// Leaves the status at `index` with so many stacks, and with none, removes it.
    pub(crate) fn set_stacks(&mut self, rules: &Rules, index: usize, stacks: u32) -> Stale {
        let stale = Stale(rules.features[self.list[index].status].affects);
        if stacks == 0 {
            self.list.remove(index);
        } else {
            self.list[index].locals[STACKS] = stacks.into();
        }
        stale
    }

    /// Marks those that the turn now beginning counts against.
    pub(crate) fn start_counting(&mut self) {
        self.list.iter_mut().for_each(|active| active.counting = active.turns.is_some());
    }

    /// Counts the turn now ending against those that were there when it began.
    pub(crate) fn count_down(&mut self) {
        for active in &mut self.list {
            active.turns = active.turns.map(|turns| turns.saturating_sub(take(&mut active.counting).into()));
        }
    }

    /// Gives each the source that `heir` finds for its present one.
    pub(crate) fn reassign(&mut self, heir: impl Fn(CharacterId) -> CharacterId) {
        self.list.iter_mut().for_each(|active| active.source = heir(active.source));
    }

    /// The name of each, and its stacks. One that is `per_source` comes once for each applier.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u32)> {
        let rules = &self.names.program().rules;
        self.list.iter().map(|active| (&**rules.label(active.status.into()), active.stacks()))
    }
}

/// The stacks of each status, whoever has applied them.
pub(crate) fn stacks_by_name(rules: &Rules, statuses: &[ActiveStatus]) -> IndexMap<Arc<str>, u32> {
    let mut stacks = IndexMap::new();
    for active in statuses {
        let total: &mut u32 = stacks.entry(rules.label(active.status.into()).clone()).or_default();
        *total = total.saturating_add(active.stacks());
    }
    stacks
}
