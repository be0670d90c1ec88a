//! A whole battle to its saved form, and back.

use std::num::NonZeroU32;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use rustc_hash::FxHashMap;
use skirmish_formula::Stream;
use skirmish_rules::program::{CharacterId, Id, MAX_CHARACTERS};
use skirmish_rules::{Program, Scenario};

use super::character::RestoredCharacter;
use super::format::{RestoreError, SaveError, SavedBattle, SavedCharacter, SavedSummon, VERSION};
use super::names::{Checked, Names, need};
use super::{character, progress};
use crate::chance::Dice;
use crate::character::{Character, Class, Parts, Whole, fits};
use crate::extend::Extensions;
use crate::observe::Log;
use crate::state::{BattleState, Combatant, Members, Presence, Roster, Rulebook, Stage, Summoned, Task};
use crate::world::{control, identity, spawn};

/// Saves a battle that is between two steps.
pub fn save(world: &World, battle: Entity) -> Result<SavedBattle, SaveError> {
    let scenario = control::scenario(world, battle).ok_or(SaveError::NoBattle)?.to_ron();
    Ok(SavedBattle { scenario, ..save_state(world, battle)? })
}

/// Makes `copy` in another `World` equal to a battle that is between two steps, and resting.
pub fn fork(world: &World, battle: Entity, (other, copy): (&mut World, Entity)) -> Result<(), SaveError> {
    let scenario = control::scenario(world, battle).ok_or(SaveError::NoBattle)?;
    let restored = Restored::new(other.resource(), scenario, &save_state(world, battle)?);
    let mut restored = restored.map_err(|_| SaveError::NotAtRest)?;
    restored.state.searched =
        world.get::<BattleState>(battle).map_or(Vec::new(), |state| state.searched.clone());
    restored.put(other, copy);
    let seats = world.get::<BattleState>(battle).into_iter().flat_map(|state| &state.seats);
    for (team, seat) in scenario.program().script.teams.ids().zip(seats) {
        if let Some(seat) = &seat {
            control::set_model(other, copy, team, &seat.source);
        }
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
        // A character that the host has only just stripped or disabled counts as gone.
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

/// A saved battle that has been checked, and can be put into a `World` without fail.
pub struct Restored {
    scenario: Scenario,
    state: BattleState,
    dice: Dice,
    log: Log,
    characters: Vec<Option<RestoredCharacter>>,
}

/// Checks a saved battle. `scenario` must be the one that it was saved under.
pub fn restore(extensions: &Extensions, scenario: &Scenario, saved: &SavedBattle) -> Checked<Restored> {
    let scenario = Program::as_written(scenario, &saved.scenario).ok_or(RestoreError::OtherRules)?;
    Restored::new(extensions, &scenario, saved)
}

impl Restored {
    fn new(extensions: &Extensions, scenario: &Scenario, saved: &SavedBattle) -> Checked<Self> {
        let names = Names { program: scenario.program(), count: saved.characters.len() };
        let mut state = progress::restore(names, roster(names, &saved.characters)?, &saved.progress)?;
        let entered = state.roster.ids().filter(|_| state.flow.stage != Stage::Entering);
        state.agenda.push_in_order(entered.map(Task::Review));
        let restore = |(character, combatant): (&SavedCharacter, &Combatant)| {
            let saved = character.state.as_ref().filter(|_| character.presence != Presence::Gone);
            saved
                .map(|saved| character::restore(names, scenario, extensions, combatant.profile, saved))
                .transpose()
        };
        let characters =
            saved.characters.iter().zip(state.roster.all()).map(restore).collect::<Checked<_>>()?;
        let [last, fight, round, turn] = saved.progress.events;
        let log = Log { explaining: names.program.explains(), last, fight, round, turn, ..Log::default() };
        Ok(Self {
            scenario: scenario.clone(),
            state,
            dice: Dice::Stream(Stream::from_state(saved.dice)),
            log,
            characters,
        })
    }

    /// Whether the battle has a character of this name.
    pub fn has_character(&self, name: &str) -> bool {
        let found = self.state.roster.find(self.scenario.program(), name);
        found.is_some_and(|who| self.characters[who.index()].is_some())
    }

    /// Makes `battle` this battle, resting. If the entity is a battle already, each of its characters keeps its entity
    /// where one of the same name and class takes its place.
    pub fn put(self, world: &mut World, battle: Entity) {
        let Self { scenario, state, dice, log, characters } = self;
        let before =
            world.get_mut::<Members>(battle).map_or(Vec::new(), |mut members| std::mem::take(&mut members.0));
        let identity_of = |entity: Entity| {
            let (character, class) = world.get::<Character>(entity).zip(world.get::<Class>(entity))?;
            Some(((character.name.clone(), class.name().to_owned()), entity))
        };
        let mut free = FxHashMap::from_iter(before.iter().flatten().copied().filter_map(identity_of));
        let kept = |(who, character): (CharacterId, &Option<RestoredCharacter>)| {
            let class = character.as_ref().filter(|it| it.has_entered())?.class.name().to_owned();
            free.remove(&(state.roster.name(scenario.program(), who), class))
        };
        let kept = Vec::from_iter(state.roster.ids().zip(&characters).map(kept));
        let staying = EntityHashSet::from_iter(kept.iter().flatten().copied());
        for entity in before.into_iter().flatten().filter(|entity| !staying.contains(entity)) {
            world.try_despawn(entity).ok();
        }
        control::set_up(world, battle, &scenario, (state, dice, Some(log)));
        for ((character, kept), who) in characters.into_iter().zip(kept).zip((0..).map(CharacterId::new)) {
            let entity = character.and_then(|character| {
                let identity = identity(world, battle, who)?;
                let kept = kept.and_then(|kept| Some(world.get_entity_mut(kept).ok()?.insert(identity).id()));
                let entity = kept.or_else(|| spawn(world, battle, who))?;
                character.put(world.get_entity_mut(entity).ok()?);
                Some(entity)
            });
            if let Some(mut members) = world.get_mut::<Members>(battle) {
                members.0.push(entity);
            }
        }
    }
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
