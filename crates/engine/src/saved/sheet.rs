//! A character's components to the sheet that it takes into another battle.

use bevy_ecs::prelude::*;
use indexmap::IndexMap;
use skirmish_formula::Fixed;
use skirmish_rules::program::{GrantId, Id, PARAMS, Rules};
use skirmish_rules::{CharacterSheet, SheetAbility, SheetItem, SheetStatus};

use super::format::SaveError;
use crate::character::{Character, Parts, fits};
use crate::extend::Extensions;
use crate::state::{BattleState, Rulebook};

/// The sheet of a character as it stands. Cooldowns, `uses` and the piles of its cards belong to the battle.
pub fn sheet(world: &World, character: Entity) -> Result<CharacterSheet, SaveError> {
    let entity = world.get_entity(character).map_err(|_| SaveError::NoCharacter)?;
    let (character, (class, health, mana, pools, stats, experience, abilities, inventory, statuses, _)) =
        entity.get_components::<(&Character, Parts)>().map_err(|_| SaveError::NoCharacter)?;
    let battle = world.get::<Rulebook>(character.battle).zip(world.get::<BattleState>(character.battle));
    let (Rulebook { scenario, names }, BattleState { roster, .. }) = battle.ok_or(SaveError::NoBattle)?;
    if !fits(entity, names, roster.all().len()) {
        return Err(SaveError::ForeignComponent);
    }
    let (program, mut sheet) = (scenario.program(), CharacterSheet::new(character.name(), class.name()));
    let (rules, profile) = (&program.rules, roster.all().get(character.id.index()));
    let profile = profile.ok_or(SaveError::NoCharacter)?.profile;
    (sheet.level, sheet.xp) = (experience.level(), experience.xp());
    for (rules, pool) in rules.pools.iter().zip([&health.0, &mana.0].into_iter().chain(pools.list())) {
        sheet.pools.insert(rules.name.to_string(), pool.current().get());
    }
    for stat in rules.stats.ids().filter(|stat| stats.grown(*stat) != Fixed::ZERO) {
        if program.numbers().all(|number| *number != *rules.stats[stat]) {
            sheet.grown.insert(rules.stats[stat].to_string(), stats.grown(stat).get());
        }
    }
    for known in abilities.list() {
        let mut ability = SheetAbility::new(feature(rules, known.ability));
        (ability.name, ability.with) = changes(rules, known.ability, &rules.grants[known.ability].locals);
        sheet.deck.extend((known.cards.deck > 0).then(|| (ability.ability.clone(), known.cards.deck.into())));
        sheet.abilities.extend(known.learned.then_some(ability));
    }
    for carried in inventory.list() {
        let mut item = SheetItem::new(feature(rules, carried.item), carried.count);
        (item.name, item.with) = changes(rules, carried.item, &rules.grants[carried.item].locals);
        item.equipped = carried.equipped;
        sheet.items.push(item);
    }
    for active in statuses.list().iter().filter(|active| active.turns != Some(0)) {
        let mut status = SheetStatus::new(feature(rules, active.status.into()), active.turns);
        (status.stacks, (_, status.with)) =
            (active.stacks(), changes(rules, active.status.into(), &active.locals));
        sheet.statuses.push(status);
    }
    for kind in world.resource::<Extensions>().components() {
        if let Some(copy) = (kind.copy)(entity) {
            sheet.components.insert(kind.name.clone(), kind.save(&copy)?);
        }
    }
    for (field, profile) in [("stats", stats.bases()), ("tags", profile), ("tactics", profile)] {
        sheet.own.extend(program.entry(profile).swap_remove_entry(field));
    }
    Ok(sheet)
}

fn feature(rules: &Rules, grant: GrantId) -> &str {
    rules.label(rules.grants[grant].feature.into())
}

/// A grant's own name, and those of the params among `locals` that are not the ruleset's. The others follow it when it changes.
fn changes(rules: &Rules, grant: GrantId, locals: &[f64]) -> (Option<String>, IndexMap<String, f64>) {
    let usual = &rules.grants[rules.grants[grant].feature.into()].locals;
    let params = rules.feature(grant).params.iter().zip(locals.iter().zip(usual).skip(PARAMS));
    let changed =
        params.filter(|(_, (own, usual))| own != usual).map(|(name, (own, _))| (name.clone(), *own));
    (rules.grants[grant].renamed.then(|| rules.label(grant).to_string()), changed.collect())
}
