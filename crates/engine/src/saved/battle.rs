//! A whole battle to its saved form, and back.

use std::num::NonZeroU32;

use bevy_ecs::prelude::*;
use skirmish_formula::Stream;
use skirmish_rules::program::{CharacterId, Id, MAX_CHARACTERS};
use skirmish_rules::{Program, Scenario};

use super::format::{RestoreError, SaveError, SavedBattle, SavedCharacter, SavedSummon, VERSION};
use super::names::{Checked, Names, need};
use super::{character, progress};
use crate::chance::Dice;
use crate::character::{Parts, Whole, fits};
use crate::observe::Log;
use crate::state::{BattleState, Combatant, Members, Presence, Roster, Rulebook, Stage, Summoned, Task};
use crate::world::control::{self, Start};
use crate::world::spawn_roster;

/// Saves a battle that is between two steps.
pub fn save(world: &World, battle: Entity) -> Result<SavedBattle, SaveError> {
    let scenario = control::scenario(world, battle).ok_or(SaveError::NoBattle)?.to_ron();
    Ok(SavedBattle { scenario, ..save_state(world, battle)? })
}

/// Makes `copy` in another `World` equal to a battle that is between two steps, and resting.
pub fn fork(world: &World, battle: Entity, (other, copy): (&mut World, Entity)) -> Result<(), SaveError> {
    let scenario = control::scenario(world, battle).ok_or(SaveError::NoBattle)?;
    restore_state(other, copy, scenario, &save_state(world, battle)?).map_err(|_| SaveError::NotAtRest)?;
    let seats = world.get::<BattleState>(battle).into_iter().flat_map(|state| &state.seats);
    for (team, seat) in scenario.program().script.teams.ids().zip(seats) {
        seat.iter().for_each(|seat| control::set_model(other, copy, team, &seat.source));
    }
    Ok(())
}

/// All of it but its scenario.
fn save_state(world: &World, battle: Entity) -> Result<SavedBattle, SaveError> {
    let entity = world.get_entity(battle).map_err(|_| SaveError::NoBattle)?;
    let parts = entity.get_components::<(&Rulebook, &BattleState, &Members, &Dice, Option<&Log>)>();
    let (rulebook, state, Members(members), dice, log) = parts.map_err(|_| SaveError::NoBattle)?;
    if !state.is_at_rest() {
        return Err(SaveError::NotAtRest);
    }
    let (roster, mut whole) = (&state.roster, world.try_query_filtered::<(), Whole>());
    let names = Names { program: rulebook.scenario.program(), count: members.len() };
    let character = |(who, member): (CharacterId, &Option<Entity>)| {
        // One that the host has only just stripped or disabled is as good as gone.
        // A late arrival is no `Character` to its host until it is spawned.
        let is_unborn = |entity: &Entity| {
            let parts =
                world.get_entity(*entity).ok().and_then(|entity| entity.get_components::<Parts>().ok());
            roster[who].presence() == Presence::Waiting && parts.is_some_and(|parts| parts.5.level() == 0)
        };
        let entity = member.filter(|entity| {
            whole.as_mut().is_some_and(|whole| whole.get(world, *entity).is_ok()) || is_unborn(entity)
        });
        let entity = entity.map(|entity| world.entity(entity));
        if entity.is_some_and(|entity| !fits(entity, &rulebook.names, names.count)) {
            return Err(SaveError::ForeignComponent);
        }
        let summon = |Summoned { number, by }| {
            let (name, class, level) = names.save_profile(roster[who].profile);
            SavedSummon { name, number: number.get(), class, level, by: by.index() }
        };
        Ok(SavedCharacter {
            name: roster.name(names.program, who).to_string(),
            presence: entity.map_or(Presence::Gone, |_| roster[who].presence()),
            player: roster[who].controlled,
            benched: roster[who].benched,
            left_behind: roster[who].left_behind,
            seat: Some(roster[who].seat()).filter(|seat| *seat != who.index()),
            summon: roster[who].summoned.map(summon),
            state: entity
                .map(|entity| character::save(names, entity, roster[who].profile, world.resource()))
                .transpose()?,
        })
    };
    Ok(SavedBattle {
        version: VERSION,
        dice: dice.state(),
        progress: progress::save(names, state, log),
        characters: roster.ids().zip(members).map(character).collect::<Result<_, _>>()?,
        scenario: String::new(),
    })
}

/// Makes `battle` the saved battle, resting. `scenario` must be the one that it was saved under.
/// After an error the entity is of no use, and should be despawned.
pub fn restore(world: &mut World, battle: Entity, scenario: &Scenario, saved: &SavedBattle) -> Checked<()> {
    let scenario = Program::as_written(scenario, &saved.scenario).ok_or(RestoreError::OtherRules)?;
    restore_state(world, battle, &scenario, saved)
}

fn restore_state(world: &mut World, battle: Entity, scenario: &Scenario, saved: &SavedBattle) -> Checked<()> {
    let names = Names { program: scenario.program(), count: saved.characters.len() };
    let mut state = progress::restore(names, roster(names, &saved.characters)?, &saved.progress)?;
    let entered = state.roster.ids().filter(|_| state.flow.stage != Stage::Entering);
    state.agenda.push_in_order(entered.map(Task::Review));
    control::start(world, battle, scenario, &Start::default());
    let [last, fight, round, turn] = saved.progress.events;
    let log = Log { explaining: names.program.explains(), last, fight, round, turn, ..Log::default() };
    world.entity_mut(battle).insert((state.next(), state, log, Dice::Stream(Stream::from_state(saved.dice))));
    spawn_roster(world, battle);
    for (index, character) in saved.characters.iter().enumerate() {
        let entity = need(world.get::<Members>(battle).and_then(|members| members.0[index]), "character")?;
        match character.state.as_ref().filter(|_| character.presence != Presence::Gone) {
            Some(state) => character::restore(names, scenario, world.entity_mut(entity), state)?,
            None => {
                world.despawn(entity);
                // It may have had no `Character` yet, whose removal does this.
                world.get_mut::<Members>(battle).into_iter().for_each(|mut members| members.0[index] = None);
            }
        }
    }
    Ok(())
}

fn roster(names: Names<'_>, saved: &[SavedCharacter]) -> Checked<Roster> {
    let (program, cast, mut roster) = (names.program, names.program.script.cast.len(), Roster::default());
    need((cast..=MAX_CHARACTERS).contains(&saved.len()).then_some(()), "number of characters")?;
    roster.enlist(program);
    for character in &saved[cast..] {
        let summon = need(character.summon.as_ref().filter(|summon| summon.by < cast), "summon")?;
        let profile = names.profile(&(summon.name.clone(), summon.class.clone(), summon.level), true)?;
        let number = need(NonZeroU32::new(summon.number), "summon")?;
        let summoned = Summoned { number, by: CharacterId::new(summon.by) };
        let row = need(program.script.profiles[profile].summon.as_ref(), "summon")?.row;
        roster.add(Combatant::new(profile, roster[summoned.by].team, row, Some(summoned)));
    }
    for (who, character) in roster.ids().zip(saved) {
        need((*roster.name(program, who) == character.name).then_some(()), "list of characters")?;
        let is_sound = (character.presence != Presence::Standing || !character.benched)
            && (character.presence != Presence::Reserve || character.benched)
            && roster.take_seat(who, character.seat.unwrap_or(who.index()));
        need(is_sound.then_some(()), "list of characters")?;
        roster.set_benched(who, character.benched);
        roster.set_presence(who, character.presence);
        roster.set_controlled(who, character.player);
        if character.left_behind {
            roster.leave_behind(who);
        }
    }
    Ok(roster)
}
