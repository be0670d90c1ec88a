//! Spawns and despawns characters to match a battle's roster.

use std::any::Any;

use bevy_ecs::prelude::*;
use skirmish_rules::program::{CharacterId, Id};

use crate::character::{Character, CharacterHandle, Experience, InBattle, Statuses, fresh};
use crate::extend::{Extensions, OwnColumns, numbers};
use crate::state::{BattleState, Members, Next, Renumbering, Rulebook, Task};

/// In a `World` that has this, an entity gets its [`Character`] last, from [`introduce`], so that an observer of
/// that finds it complete.
#[derive(Resource, Default)]
pub struct Arrivals(pub(super) Vec<(Entity, Character)>);

/// Gives their [`Character`] to those of the [`Arrivals`] whose level, stats and pools have been worked out.
/// Says whether there were any, and so whether a host's observers have run.
pub fn introduce(world: &mut World) -> bool {
    let Some(mut arrivals) = world.get_resource_mut::<Arrivals>() else { return false };
    let mut has_introduced = false;
    for (entity, character) in std::mem::take(&mut arrivals.0) {
        let Some((experience, state)) =
            world.get::<Experience>(entity).zip(world.get::<BattleState>(character.battle))
        else {
            continue;
        };
        let is_due = |task: &Task| matches!(task, Task::Review(who) if *who == character.id);
        if experience.level() == 0 || state.agenda.tasks().iter().any(is_due) {
            world.resource_mut::<Arrivals>().0.push((entity, character));
        } else {
            world.entity_mut(entity).insert(character);
            has_introduced = true;
        }
    }
    has_introduced
}

/// This needs the whole `World`, so it is in a schedule only if that may meet summons.
pub(crate) fn spawn_summons(
    world: &mut World,
    battles: &mut QueryState<(Entity, &Next, &BattleState, &Members)>,
) {
    let is_due = |next: &Next, state: &BattleState, members: &Members| {
        *next == Next::Spawn || state.roster.all().len() != members.0.len()
    };
    let due = battles.iter(world).filter(|(_, next, state, members)| is_due(next, state, members));
    for battle in due.map(|battle| battle.0).collect::<smallvec::SmallVec<[_; 4]>>() {
        spawn_summons_of(world, battle);
    }
}

/// Spawns and despawns to match a battle's roster, and has it go on if it was waiting for that.
pub(crate) fn spawn_summons_of(world: &mut World, battle: Entity) {
    spawn_roster(world, battle);
    if let Ok(mut entity) = world.get_entity_mut(battle)
        && let Ok((mut next, mut state)) = entity.get_components_mut::<(&mut Next, &mut BattleState)>()
        && *next == Next::Spawn
    {
        state.agenda.pop();
        *next = state.next();
    }
}

pub(crate) fn spawn_roster(world: &mut World, battle: Entity) {
    let Some(wanted) = world.get::<BattleState>(battle).map(|state| state.roster.all().len()) else { return };
    despawn_beyond(world, battle, wanted);
    let present = world.get::<Members>(battle).map_or(wanted, |members| members.0.len());
    for who in (present..wanted).map(CharacterId::new) {
        let entity = spawn(world, battle, who);
        if let Some(mut members) = world.get_mut::<Members>(battle) {
            members.0.push(entity);
        }
    }
}

/// Spawns the characters that the scenario has gained, ahead of any summons.
pub(super) fn make_room(world: &mut World, battle: Entity, moved: Renumbering) {
    let mut entity = world.entity_mut(battle);
    let parts = entity.get_components_mut::<(&Rulebook, &mut BattleState, &mut Members)>();
    let Ok((rulebook, mut state, mut members)) = parts else { return };
    state.make_room(rulebook.scenario.program(), moved);
    let present = Vec::from_iter(members.0.iter().flatten().copied());
    members.0.splice(moved.first..moved.first, vec![None; moved.by]);
    for entity in present {
        let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
        entity.modify_component(|statuses: &mut Statuses| statuses.reassign(|source| moved.of(source)));
        if let Some(summon) = entity.get::<Character>().filter(|it| it.id.index() >= moved.first).cloned() {
            entity.insert(Character { id: moved.of(summon.id), ..summon });
        }
    }
    for index in moved.first..moved.first + moved.by {
        let entity = spawn(world, battle, CharacterId::new(index));
        if let Some(mut members) = world.get_mut::<Members>(battle) {
            members.0[index] = entity;
        }
    }
}

/// Despawns all but the first `keep`, the last first, which leaves the others in their rows.
pub(crate) fn despawn_beyond(world: &mut World, battle: Entity, keep: usize) {
    let pop = |mut members: Mut<Members>| (members.0.len() > keep).then(|| members.0.pop())?;
    while let Some(member) = world.get_mut::<Members>(battle).and_then(pop) {
        member.map(|entity| world.try_despawn(entity));
    }
}

/// The identity of a battle's character.
pub(crate) fn identity(world: &World, battle: Entity, id: CharacterId) -> Option<Character> {
    let (Rulebook { scenario, .. }, BattleState { roster, .. }) = (world.get(battle)?, world.get(battle)?);
    let (program, team) = (scenario.program(), roster.all().get(id.index())?.team);
    let (handle, name) = (CharacterHandle::of(program, roster, id), roster.name(program, id));
    Some(Character { battle, id, handle, name, team: program.script.teams[team].clone() })
}

pub(crate) fn spawn(world: &mut World, battle: Entity, id: CharacterId) -> Option<Entity> {
    let character = identity(world, battle, id)?;
    let (Rulebook { scenario, names }, BattleState { roster, .. }) = (world.get(battle)?, world.get(battle)?);
    let (program, profile, extensions) =
        (scenario.program(), roster[id].profile, world.resource::<Extensions>());
    let kind_of = |name: &str| extensions.components().iter().zip(0..).find(|(kind, _)| kind.name == name);
    let own = program.script.profiles[profile].components.iter();
    let own = Vec::from_iter(own.filter_map(|(name, value)| {
        kind_of(name).map(|(kind, index): (_, usize)| (kind.insert, index, value.clone()))
    }));
    let parts = fresh(program, names, id, profile);
    let (is_hosted, mut columns) =
        (world.contains_resource::<Arrivals>(), world.get_resource_mut::<OwnColumns>());
    let is_fused = columns.is_some();
    for (column, index) in columns.iter_mut().flat_map(|columns| &mut columns.0).zip(0..) {
        column.clear_from(id.index());
        own.iter().filter(|(_, kind, _)| *kind == index).for_each(|(.., value)| column.set(id, value));
    }
    let mut entity = if is_hosted {
        world.spawn((InBattle(battle), parts))
    } else {
        world.spawn((character.clone(), InBattle(battle), parts))
    };
    own.iter().filter(|_| !is_fused).for_each(|(insert, _, value)| insert(&mut entity, value));
    numbers::follow(&mut entity, &Vec::from_iter(own.iter().map(|(.., value)| &**value as &dyn Any)));
    let entity = entity.id();
    if is_hosted {
        world.resource_mut::<Arrivals>().0.push((entity, character));
    }
    Some(entity)
}
