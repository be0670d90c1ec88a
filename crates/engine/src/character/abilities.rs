//! The abilities that a character knows, and their cooldowns.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use skirmish_rules::Scenario;
use skirmish_rules::program::{GrantId, Rules};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Known {
    pub(crate) ability: GrantId,
    /// How many of its owner's turns must end before it is ready.
    pub(crate) ready_in: u32,
}

/// The abilities that a character knows.
#[derive(Component, Clone, Debug)]
pub struct Abilities {
    pub(super) list: Vec<Known>,
    pub(super) names: Scenario,
}

impl Abilities {
    pub(crate) fn new(names: &Scenario, list: Vec<Known>) -> Self {
        Self { list, names: names.clone() }
    }

    pub(crate) fn list(&self) -> &[Known] {
        &self.list
    }

    /// Adds an ability. It replaces the one in its slot and, unless it is renamed, its earlier self.
    pub(crate) fn learn(&mut self, rules: &Rules, ability: GrantId) {
        let (new, slot) = (&rules.grants[ability], rules.feature(ability).slot);
        let same = |known: &&mut Known| {
            !rules.grants[known.ability].renamed && rules.grants[known.ability].feature == new.feature
        };
        if !new.renamed
            && let Some(known) = self.list.iter_mut().find(same)
        {
            known.ability = ability;
            return;
        }
        if slot.is_some() {
            self.list.retain(|known| rules.feature(known.ability).slot != slot);
        }
        self.list.push(Known { ability, ready_in: 0 });
    }

    pub(crate) fn forget(&mut self, ability: GrantId) {
        self.list.retain(|known| known.ability != ability);
    }

    /// Makes an ability wait for the end of so many turns.
    #[inline]
    pub(crate) fn start_cooldown(&mut self, ability: GrantId, turns: u32) {
        self.list
            .iter_mut()
            .filter(|known| known.ability == ability)
            .for_each(|known| known.ready_in = turns);
    }

    /// Counts turns off every cooldown.
    #[inline]
    pub(crate) fn cool_down(&mut self, turns: u32) {
        self.list.iter_mut().for_each(|known| known.ready_in = known.ready_in.saturating_sub(turns));
    }

    /// The name of each, and whether it is off cooldown.
    pub fn iter(&self) -> impl Iterator<Item = (&str, bool)> {
        let rules = &self.names.program().rules;
        self.list.iter().map(|known| (&**rules.label(known.ability), known.ready_in == 0))
    }
}
