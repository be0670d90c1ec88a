//! What a character knows, carries and bears.

use std::hint::select_unpredictable;

use bevy_ecs::prelude::*;
use skirmish_rules::Scenario;
use skirmish_rules::program::{CharacterId, FeatureId, GrantId, GrantSet, PARAMS, Profile, Rules, STACKS};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Known {
    pub(crate) ability: GrantId,
    /// How many of its owner's turns must end before it is ready.
    pub(crate) ready_in: u32,
}

/// The abilities that a character knows.
#[derive(Component, Clone, Debug)]
pub struct Abilities {
    pub(crate) list: SmallVec<[Known; 4]>,
    names: Scenario,
}

impl Abilities {
    pub(crate) fn new(rules: &Rules, names: &Scenario, profile: &Profile) -> Self {
        let mut abilities = Self { list: SmallVec::new(), names: names.clone() };
        for ability in &profile.abilities {
            abilities.learn(rules, *ability);
        }
        abilities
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

    /// Makes an ability wait for the end of so many turns, and takes it out of its owner's `kit`.
    #[inline(always)]
    pub(crate) fn start_cooldown(&mut self, ability: GrantId, turns: u32, kit: &mut GrantSet) {
        for known in &mut self.list {
            known.ready_in = select_unpredictable(known.ability == ability, turns, known.ready_in);
        }
        *kit = kit.without(GrantSet::of(ability));
    }

    /// Counts turns off every cooldown, and adds what is ready to its owner's `kit`.
    #[inline(always)]
    pub(crate) fn cool_down(&mut self, turns: u32, kit: &mut GrantSet) {
        *kit = self.list.iter_mut().fold(*kit, |kit, known| {
            known.ready_in = known.ready_in.saturating_sub(turns);
            select_unpredictable(known.ready_in == 0, kit.union(GrantSet::of(known.ability)), kit)
        });
    }

    /// The name of each, and whether it is off cooldown.
    pub fn iter(&self) -> impl Iterator<Item = (&str, bool)> {
        self.list
            .iter()
            .map(|known| (&**self.names.program().rules.label(known.ability), known.ready_in == 0))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Carried {
    pub(crate) item: GrantId,
    pub(crate) count: u32,
    pub(crate) equipped: bool,
}

impl Carried {
    /// An item with a slot works while equipped, and one without while carried.
    #[inline]
    pub(crate) fn in_effect(&self, rules: &Rules) -> bool {
        self.equipped || rules.feature(self.item).slot.is_none()
    }
}

/// The items that a character carries.
#[derive(Component, Clone, Debug)]
pub struct Inventory {
    pub(crate) list: SmallVec<[Carried; 4]>,
    names: Scenario,
}

impl Inventory {
    pub(crate) fn new(rules: &Rules, names: &Scenario, profile: &Profile) -> Self {
        let mut inventory = Self { list: SmallVec::new(), names: names.clone() };
        for entry in &profile.items {
            inventory.add(rules, entry.item, entry.count).equipped |= entry.equipped;
        }
        inventory
    }

    /// Adds items. They join others of their kind, unless they are renamed.
    pub(crate) fn add(&mut self, rules: &Rules, item: GrantId, count: u32) -> &mut Carried {
        let pile = if rules.grants[item].renamed {
            None
        } else {
            self.list.iter().position(|carried| carried.item == item)
        };
        let index = pile.unwrap_or_else(|| {
            self.list.push(Carried { item, count: 0, equipped: false });
            self.list.len() - 1
        });
        let carried = &mut self.list[index];
        carried.count = carried.count.saturating_add(count);
        carried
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

#[derive(Clone, Debug)]
pub(crate) struct Status {
    pub(crate) status: FeatureId,
    pub(crate) source: CharacterId,
    /// How many of its bearer's turns it has left, unless it lasts until removed.
    pub(crate) turns: Option<u32>,
    /// Whether the bearer's current turn began after it was applied, and so counts against it.
    pub(crate) counting: bool,
    /// What its formulas start with: its stacks and params, each in its slot.
    pub(crate) locals: SmallVec<[f64; 4]>,
}

impl Status {
    #[inline(always)]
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

    #[inline]
    pub(crate) fn stacks(&self) -> u32 {
        self.locals[STACKS] as u32
    }
}

/// The statuses that a character bears, the oldest first.
#[derive(Component, Clone, Debug)]
pub struct Statuses {
    pub(crate) list: Vec<Status>,
    names: Scenario,
}

impl Statuses {
    pub(crate) fn new(rules: &Rules, names: &Scenario, profile: &Profile, bearer: CharacterId) -> Self {
        let mut statuses = Self { list: Vec::new(), names: names.clone() };
        for start in &profile.statuses {
            statuses.add(rules, Status::new(start.status, bearer, start.turns, start.stacks, &start.params));
        }
        statuses
    }

    /// Adds a status. One that is already there keeps its age and gains the stacks; the rest is replaced.
    #[inline(always)]
    pub(crate) fn add(&mut self, rules: &Rules, mut status: Status) -> &Status {
        let index = self.list.iter().position(|borne| borne.status == status.status);
        let before = index.map_or(0, |index| self.list[index].stacks());
        status.locals[STACKS] =
            before.saturating_add(status.stacks()).min(rules.features[status.status].max_stacks).into();
        match index {
            Some(index) => self.list[index] = status,
            None => self.list.push(status),
        }
        &self.list[index.unwrap_or(self.list.len() - 1)]
    }

    /// The name of each, and its stacks.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u32)> {
        self.list
            .iter()
            .map(|borne| (&**self.names.program().rules.label(borne.status.into()), borne.stacks()))
    }
}
