//! A battle to its saved form.

use bevy_ecs::prelude::*;
use skirmish_rules::program::{CharacterId, GrantId, Id, PARAMS, Program};

use super::*;
use crate::character::{Abilities, Experience, Health, Inventory, Mana, Pools, Stats, Statuses};
use crate::state::{Action, Battle, Intent, Rulebook, Seat, Use};
use crate::{Ending, Extensions};

/// Saves a battle that is between two steps.
pub fn save(world: &World, battle: Entity) -> Result<SavedBattle, SaveError> {
    let parts =
        world.get_entity(battle).ok().and_then(|entity| entity.get_components::<(&Rulebook, &Battle)>().ok());
    let (rulebook, Battle { flow, roster, agenda, dice, journal, .. }) = parts.ok_or(SaveError::NoBattle)?;
    if !agenda.tasks.is_empty() || journal.fault.is_some() {
        return Err(SaveError::NotAtRest);
    }
    let program = rulebook.scenario.program();
    let uses = |uses: &[Use]| {
        uses.iter()
            .map(|used| (used.who.index(), program.rules.triggers[used.trigger].path.clone(), used.times))
            .collect()
    };
    let counters = program.script.profiles.iter().filter_map(|profile| profile.summon.as_ref());
    let progress = Progress {
        stage: flow.stage,
        step: flow.step,
        round: flow.round,
        actions: flow.actions,
        rounds: flow.rounds,
        fights: flow.fights.iter().copied().map(ending).collect(),
        failed: flow.failed.clone(),
        ending: flow.ending.map(ending),
        with_summons: flow.with_summons.map(|decided| decided.map(ending)),
        line: flow.line.iter().map(|place| (place.who.index(), place.at, place.came_up)).collect(),
        left: flow.left,
        lined: flow.lined,
        cursor: flow.cursor,
        now: flow.now,
        actor: flow.actor.map(Id::index),
        chosen: intent(program, flow.intent),
        plans: flow.plans.iter().map(|plan| plan.map(|plan| intent(program, plan))).collect(),
        uses_this_turn: uses(&agenda.uses_this_turn),
        uses_this_fight: uses(&agenda.uses_this_fight),
        summoned: counters
            .filter_map(|summon| Some((summon.name.to_string(), *roster.summons.get(summon.counter)?)))
            .collect(),
        events: [journal.last, journal.fight, journal.round, journal.turn],
    };
    let characters = roster
        .seats()
        .ids()
        .map(|who| character(world, program, who, &roster[who]))
        .collect::<Result<_, _>>()?;
    Ok(SavedBattle {
        version: VERSION,
        dice: dice.state(),
        progress,
        characters,
        scenario: rulebook.scenario.to_ron(),
    })
}

fn ending(ending: Ending) -> SavedEnding {
    match ending {
        Ending::Win(team) => SavedEnding::Win(team.index()),
        Ending::Draw => SavedEnding::Draw,
        Ending::Timeout => SavedEnding::Timeout,
        Ending::Undecided => SavedEnding::Undecided,
    }
}

pub(super) fn grant(program: &Program, id: GrantId) -> SavedGrant {
    let (rules, grant) = (&program.rules, &program.rules.grants[id]);
    (
        rules.label(grant.feature.into()).to_string(),
        grant.renamed.then(|| rules.label(id).to_string()),
        grant.locals[PARAMS..].to_vec(),
    )
}

fn intent(program: &Program, intent: Intent) -> SavedIntent {
    let target = intent.target.map(Id::index);
    match intent.action {
        Action::Attack => SavedIntent::Attack(target),
        Action::Cast(ability) => SavedIntent::Cast(grant(program, ability), target),
        Action::Use(item) => SavedIntent::Use(grant(program, item), target),
    }
}

fn character(
    world: &World,
    program: &Program,
    who: CharacterId,
    seat: &Seat,
) -> Result<SavedCharacter, SaveError> {
    let profile = &program.script.profiles[seat.profile];
    let summon = seat.summoned.zip(profile.summon.as_ref()).map(|(summoned, summon)| SavedSummon {
        name: summon.name.to_string(),
        number: summoned.number.get(),
        class: program.class_name(profile.class).to_string(),
        level: profile.level,
        by: summoned.by.index(),
    });
    let entity = world.get_entity(seat.handle.entity).ok().filter(|_| seat.presence() != Presence::Gone);
    let state = entity.map(|entity| state(entity, program, world.resource())).transpose()?.flatten();
    Ok(SavedCharacter {
        name: seat.name(program, who).to_string(),
        presence: seat.presence(),
        player: seat.controlled,
        summon,
        state,
    })
}

fn state(
    entity: EntityRef<'_>,
    program: &Program,
    extensions: &Extensions,
) -> Result<Option<CharacterState>, SaveError> {
    let Ok((health, mana, pools, stats, experience, abilities, inventory, statuses)) = entity
        .get_components::<(&Health, &Mana, &Pools, &Stats, &Experience, &Abilities, &Inventory, &Statuses)>()
    else {
        return Ok(None);
    };
    let rules = &program.rules;
    let gauges = [health.0, mana.0].into_iter().chain(pools.gauges.iter().copied());
    let components = extensions.components().iter().filter_map(|kind| {
        Some(
            (kind.save)(entity)?
                .map(|text| (kind.name.clone(), text))
                .map_err(|cause| kind.unsaveable(cause)),
        )
    });
    let statuses = statuses.list.iter().map(|borne| SavedStatus {
        status: rules.label(borne.status.into()).to_string(),
        source: borne.source.index(),
        stacks: borne.stacks(),
        turns: borne.turns,
        counting: borne.counting,
        params: borne.locals[PARAMS..].to_vec(),
    });
    Ok(Some(CharacterState {
        level: experience.level,
        xp: experience.xp,
        pools: rules
            .pools
            .iter()
            .zip(gauges)
            .map(|(pool, gauge)| (pool.name.to_string(), (gauge.current, gauge.max)))
            .collect(),
        grown: rules
            .stats
            .iter()
            .zip(&stats.grown)
            .filter(|(_, grown)| **grown != Fixed::ZERO)
            .map(|(stat, grown)| (stat.to_string(), *grown))
            .collect(),
        abilities: abilities
            .list
            .iter()
            .map(|known| (grant(program, known.ability), known.ready_in))
            .collect(),
        items: inventory
            .list
            .iter()
            .map(|carried| (grant(program, carried.item), carried.count, carried.equipped))
            .collect(),
        statuses: statuses.collect(),
        components: components.collect::<Result<_, _>>()?,
    }))
}
