//! Abilities are learned, forgotten, cool down and recharge; items are given, equipped and used up.

use skirmish_rules::program::{CharacterId, GrantId, Line, Word};
use smallvec::SmallVec;

use super::stats;
use crate::character::{Abilities, Carried, Inventory, Known, Read};
use crate::combat::Combat;
use crate::eval::{Access, Mode};
use crate::narrate;
use crate::state::{About, Delivery, MoveId, Obstacle, Refusal};

/// The first of a character's abilities with this name.
#[inline(always)]
pub(super) fn find_ability(
    combat: &Combat<impl Mode>,
    who: CharacterId,
    name: Word,
) -> Result<Known, Obstacle> {
    let (rules, mut abilities) = (&combat.program.rules, combat.characters.abilities(who).iter());
    let found = abilities.find(|known| rules.is_named(known.ability, name));
    let found = match found {
        // A `SetParam` makes cards of one name that are different abilities.
        Some(first) if !first.is_at_hand() && !rules.param_changes.is_empty() => {
            abilities.find(|known| known.is_at_hand() && rules.is_named(known.ability, name)).or(found)
        }
        _ => found,
    };
    found.copied().ok_or(Obstacle(Refusal::NoAbility, About::Name(name)))
}

/// The first of a character's items with this name.
#[inline(always)]
pub(super) fn find_item(
    combat: &Combat<impl Mode>,
    who: CharacterId,
    name: Word,
) -> Result<GrantId, Obstacle> {
    let mut items = combat.characters.items(who).iter().map(|carried| carried.item);
    let found = items.find(|item| combat.program.rules.is_named(*item, name));
    found.ok_or(Obstacle(Refusal::NoItem, About::Name(name)))
}

#[inline(always)]
pub(super) fn check_requirement(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    action: MoveId,
) -> Result<(), Obstacle> {
    let requires = combat.terms(who, action).requires.as_ref();
    let holds = requires.is_none_or(|requires| combat.eval_for_action(who, action).holds(requires));
    if holds { Ok(()) } else { Err(Obstacle(Refusal::NotAllowed, About::Move(action))) }
}

pub(super) fn learn(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    ability: GrantId,
) -> Result<(), Obstacle> {
    check_requirement(combat, who, MoveId::Cast(ability)).map(|()| teach(combat, who, ability))
}

/// Adds an ability, whatever its `requires` says.
pub(super) fn teach(combat: &mut Combat<impl Mode>, who: CharacterId, ability: GrantId) {
    let rules = &combat.program.rules;
    if let Some(abilities) = combat.part_mut::<Abilities>(who) {
        abilities.learn(rules, ability);
    }
    narrate::belonging(combat, Line::Learn, who, ability);
}

pub(super) fn forget(combat: &mut Combat<impl Mode>, who: CharacterId, name: Word) -> Result<(), Obstacle> {
    let ability = find_ability(combat, who, name)?.ability;
    if let Some(abilities) = combat.part_mut::<Abilities>(who) {
        abilities.forget(ability);
    }
    narrate::belonging(combat, Line::Forget, who, ability);
    Ok(())
}

/// Counts turns off a character's cooldowns.
#[inline(always)]
pub(super) fn cool_down(combat: &mut Combat<impl Mode>, who: CharacterId, turns: u32) {
    if combat.program.uses.cooldowns
        && combat.characters.abilities(who).iter().fold(0, |any, known| any | known.ready_in) > 0
        && let Some(abilities) = combat.part_mut::<Abilities>(who)
    {
        abilities.cool_down(turns);
    }
}

/// Ends everybody's cooldowns.
pub(super) fn end_cooldowns(combat: &mut Combat<impl Mode>) {
    if combat.program.uses.cooldowns {
        let mut others = SmallVec::<[_; 16]>::new();
        combat.state.fallen.each_other(&combat.state.roster, |who| others.push(who));
        others.into_iter().for_each(|who| cool_down(combat, who, u32::MAX));
    }
}

/// Ends the cooldown of each ability with this name or tag, or of all, and gives back so many `uses`, or all.
pub(super) fn recharge(
    combat: &mut Combat<impl Mode>,
    delivery: &Delivery,
    word: Option<Word>,
    uses: Option<u32>,
) {
    for index in 0..combat.characters.abilities(delivery.to).len() {
        let known = combat.characters.abilities(delivery.to)[index];
        let used = known.used.saturating_sub(uses.unwrap_or(u32::MAX));
        if (known.ready_in > 0 || used < known.used)
            && word.is_none_or(|word| combat.program.rules.answers_to(known.ability, word))
            && let Some(abilities) = combat.part_mut::<Abilities>(delivery.to)
        {
            abilities.entries()[index] = Known { ready_in: 0, used, ..known };
            narrate::recharge(combat, delivery, known.ability);
        }
    }
}

pub(super) fn give(combat: &mut Combat<impl Mode>, delivery: &Delivery, item: GrantId, count: u32) {
    let rules = &combat.program.rules;
    let new = Carried { item, count, equipped: false };
    let piled = combat.characters.items(delivery.to).iter().find(|pile| new.joins(rules, pile));
    if piled.is_some_and(|pile| pile.count.checked_add(count).is_none()) {
        let (who, item) = (combat.name(delivery.to), rules.label(item));
        let message = format!("{who} went past the limit of 4,294,967,295 of the item `{item}`");
        combat.fail_in_step(message, "keep so large a number in a pool");
    } else if count > 0 {
        stats::alter(combat, delivery.to, |inventory: &mut Inventory| inventory.add(rules, new));
        narrate::gift(combat, delivery, item, count);
    }
}

pub(super) fn use_up(combat: &mut Combat<impl Mode>, who: CharacterId, item: GrantId) {
    let rules = &combat.program.rules;
    stats::alter(combat, who, |inventory: &mut Inventory| inventory.use_up(rules, item));
}

fn equipped(combat: &Combat<impl Mode>, who: CharacterId) -> impl Iterator<Item = GrantId> {
    combat.characters.items(who).iter().filter(|carried| carried.equipped).map(|carried| carried.item)
}

pub(super) fn equip(combat: &mut Combat<impl Mode>, who: CharacterId, name: Word) -> Result<(), Obstacle> {
    let (rules, item) = (&combat.program.rules, find_item(combat, who, name)?);
    check_requirement(combat, who, MoveId::Use(item))?;
    let displaced =
        equipped(combat, who).find(|other| rules.feature(*other).slot == rules.feature(item).slot);
    stats::alter(combat, who, |inventory: &mut Inventory| inventory.swap(rules, displaced, Some(item)));
    if let Some(displaced) = displaced.filter(|displaced| *displaced != item) {
        narrate::belonging(combat, Line::Unequip, who, displaced);
    }
    narrate::belonging(combat, Line::Equip, who, item);
    Ok(())
}

pub(super) fn unequip(combat: &mut Combat<impl Mode>, who: CharacterId, name: Word) -> Result<(), Obstacle> {
    let rules = &combat.program.rules;
    let item = equipped(combat, who)
        .find(|item| rules.is_named(*item, name))
        .ok_or(Obstacle(Refusal::NoItem, About::Name(name)))?;
    stats::alter(combat, who, |inventory: &mut Inventory| inventory.swap(rules, Some(item), None));
    narrate::belonging(combat, Line::Unequip, who, item);
    Ok(())
}
