//! Abilities are learned and forgotten; items are given, equipped, used up and listed.

use std::sync::Arc;

use skirmish_formula::Fixed;
use skirmish_rules::program::{AMOUNT, CharacterId, DEALT, GrantId, Line, Word};

use super::{Effect, Entry, Obstacle};
use crate::Abilities;
use crate::Inventory;
use crate::character::{Carried, Read};
use crate::scene::Scene;
use crate::state::Parties;
use crate::{EventKind, Refusal};

impl Scene<'_, '_> {
    /// Logs a queued change to what a character has.
    fn log_change(
        &mut self,
        line: Line,
        who: CharacterId,
        grant: GrantId,
        kind: fn(Arc<str>, Arc<str>) -> EventKind,
    ) {
        let rules = &self.program.rules;
        self.log(0, |scene| {
            Entry::new(line, Parties::only(who), kind(scene.name(who), rules.label(grant).clone())).feature(
                rules,
                Some(grant),
                None,
            )
        });
    }

    /// The first of a character's abilities with this name.
    pub(crate) fn find_ability(&self, who: CharacterId, name: Word) -> Option<crate::character::Known> {
        let rules = &self.program.rules;
        self.characters
            .abilities(self.handle(who))
            .iter()
            .find(|known| rules.is_named(known.ability, name))
            .copied()
    }

    /// The first of a character's items with this name.
    pub(crate) fn find_item(&self, who: CharacterId, name: Word) -> Option<GrantId> {
        self.characters
            .items(self.handle(who))
            .iter()
            .map(|carried| carried.item)
            .find(|item| self.program.rules.is_named(*item, name))
    }

    pub(crate) fn learn(&mut self, who: CharacterId, ability: GrantId) -> Result<(), Obstacle> {
        self.check_requirement(who, ability)?;
        if let Some(abilities) = self.characters.get_mut::<Abilities>(self.handle(who)) {
            abilities.learn(&self.program.rules, ability);
        }
        self.note_kit(who);
        self.log_change(Line::Learn, who, ability, |who, ability| EventKind::Learn { who, ability });
        Ok(())
    }

    pub(crate) fn forget(&mut self, who: CharacterId, name: Word) -> Result<(), Obstacle> {
        let ability =
            self.find_ability(who, name).ok_or(Obstacle::lacking(Refusal::NoAbility, name))?.ability;
        if let Some(abilities) = self.characters.get_mut::<Abilities>(self.handle(who)) {
            abilities.list.retain(|known| known.ability != ability);
        }
        self.note_kit(who);
        self.log_change(Line::Forget, who, ability, |who, ability| EventKind::Forget { who, ability });
        Ok(())
    }

    /// Changes a character's items, and brings up to date the stats that `item` affects.
    fn change_items(&mut self, who: CharacterId, item: GrantId, change: impl FnOnce(&mut crate::Inventory)) {
        if let Some(inventory) = self.characters.get_mut::<Inventory>(self.handle(who)) {
            change(inventory);
        }
        self.note_kit(who);
        self.refresh(who, self.program.rules.feature(item).affects);
    }

    pub(crate) fn give(&mut self, effect: &Effect, item: GrantId, count: u32) {
        let (rules, who) = (&self.program.rules, effect.who);
        if count == 0 {
            return;
        }
        if let Some(inventory) = self.characters.get_mut::<Inventory>(self.handle(who)) {
            inventory.add(rules, item, count);
        }
        self.note_kit(who);
        // An item with a slot changes nothing until it is equipped.
        if rules.feature(item).slot.is_none() {
            self.refresh(who, rules.feature(item).affects);
        }
        self.log(effect.cause, |scene| {
            let kind = EventKind::Give { who: scene.name(who), item: rules.label(item).clone(), count };
            Entry::new(Line::Give, Parties::only(who), kind)
                .feature(rules, Some(item), None)
                .local(AMOUNT, count.into())
                .quiet(effect.quiet)
        });
    }

    pub(crate) fn use_up(&mut self, who: CharacterId, item: GrantId) {
        self.change_items(who, item, |inventory| {
            if let Some(index) = inventory.list.iter().position(|carried| carried.item == item) {
                inventory.list[index].count -= 1;
                if inventory.list[index].count == 0 {
                    inventory.list.remove(index);
                }
            }
        });
    }

    fn set_equipped(&mut self, who: CharacterId, item: GrantId, equipped: bool) {
        self.change_items(who, item, |inventory| {
            if let Some(carried) =
                inventory.list.iter_mut().find(|carried| carried.item == item && carried.equipped != equipped)
            {
                carried.equipped = equipped;
            }
        });
    }

    fn find_equipped(&self, who: CharacterId, wanted: impl Fn(GrantId) -> bool) -> Option<GrantId> {
        self.characters
            .items(self.handle(who))
            .iter()
            .find(|carried| carried.equipped && wanted(carried.item))
            .map(|carried| carried.item)
    }

    pub(crate) fn equip(&mut self, who: CharacterId, name: Word) -> Result<(), Obstacle> {
        let rules = &self.program.rules;
        let item = self.find_item(who, name).ok_or(Obstacle::lacking(Refusal::NoItem, name))?;
        self.check_requirement(who, item)?;
        let displaced =
            self.find_equipped(who, |other| rules.feature(other).slot == rules.feature(item).slot);
        // Both change at once, so that a swap between two larger maximums does not cost health.
        if let Some(inventory) = self.characters.get_mut::<Inventory>(self.handle(who)) {
            inventory
                .list
                .iter_mut()
                .filter(|carried| Some(carried.item) == displaced)
                .for_each(|carried| carried.equipped = false);
            inventory
                .list
                .iter_mut()
                .filter(|carried| carried.item == item)
                .take(1)
                .for_each(|carried| carried.equipped = true);
        }
        self.refresh(
            who,
            displaced
                .into_iter()
                .fold(rules.feature(item).affects, |stale, other| stale.union(rules.feature(other).affects)),
        );
        if let Some(displaced) = displaced.filter(|displaced| *displaced != item) {
            self.log_change(Line::Unequip, who, displaced, |who, item| EventKind::Unequip { who, item });
        }
        self.log_change(Line::Equip, who, item, |who, item| EventKind::Equip { who, item });
        Ok(())
    }

    pub(crate) fn unequip(&mut self, who: CharacterId, name: Word) -> Result<(), Obstacle> {
        let item = self
            .find_equipped(who, |item| self.program.rules.is_named(item, name))
            .ok_or(Obstacle::lacking(Refusal::NoItem, name))?;
        self.set_equipped(who, item, false);
        self.log_change(Line::Unequip, who, item, |who, item| EventKind::Unequip { who, item });
        Ok(())
    }

    /// Logs each of a character's items, and their total value.
    pub(crate) fn list_items(&mut self, who: CharacterId) {
        let rules = &self.program.rules;
        let worth = |millionths: i128| {
            i64::try_from(millionths)
                .map_or(millionths as f64 / 1e6, |exact| Fixed::from_millionths(exact).get())
        };
        let mut total = 0;
        for index in 0..self.characters.items(self.handle(who)).len() {
            let Carried { item, count, equipped } = self.characters.items(self.handle(who))[index];
            let millionths = i128::from(rules.grants[item].value.millionths()) * i128::from(count);
            total += millionths;
            self.log(0, |scene| {
                let value = worth(millionths);
                let kind = EventKind::Item {
                    who: scene.name(who),
                    item: rules.label(item).clone(),
                    count,
                    value,
                    equipped,
                };
                Entry::new(Line::Item, Parties::only(who), kind)
                    .feature(rules, Some(item), None)
                    .local(AMOUNT, count.into())
                    .local(DEALT, value)
            });
        }
        let value = worth(total);
        self.log(0, |scene| {
            Entry::new(Line::Total, Parties::only(who), EventKind::Total { who: scene.name(who), value })
                .local(DEALT, value)
        });
    }
}
