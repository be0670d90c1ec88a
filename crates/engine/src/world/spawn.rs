//! Spawns and despawns characters to match a battle's roster.

use bevy_ecs::prelude::*;
use skirmish_rules::program::{CharacterId, Id};

use crate::character::{Character, InBattle, fresh};
use crate::extend::Extensions;
use crate::state::{BattleState, Members, Next, Rulebook, Task};

/// This needs the whole `World`, so it is in a schedule only if that may meet summons.
pub(crate) fn muster_summons(
    world: &mut World,
    battles: &mut QueryState<(Entity, &mut Next, &mut BattleState, &Members)>,
) {
    let is_due = |next: &Next, state: &BattleState, members: &Members| {
        *next == Next::Muster || state.roster.all().len() != members.0.len()
    };
    let due = battles.iter(world).filter(|(_, next, state, members)| is_due(next, state, members));
    for battle in due.map(|battle| battle.0).collect::<smallvec::SmallVec<[_; 4]>>() {
        muster(world, battle);
        if let Ok((_, mut next, mut state, _)) = battles.get_mut(world, battle)
            && state.agenda.tasks.pop_if(|task| matches!(task, Task::Muster)).is_some()
        {
            *next = state.next();
        }
    }
}

pub(crate) fn muster(world: &mut World, battle: Entity) {
    let Some(wanted) = world.get::<BattleState>(battle).map(|state| state.roster.all().len()) else { return };
    despawn_beyond(world, battle, wanted);
    let present = world.get::<Members>(battle).map_or(wanted, |members| members.0.len());
    for who in (present..wanted).map(CharacterId::new) {
        let entity = spawn(world, battle, who);
        world.get_mut::<Members>(battle).into_iter().for_each(|mut members| members.0.push(entity));
    }
}

/// Despawns all but the first `keep`, the last first, which leaves the others in their rows.
pub(crate) fn despawn_beyond(world: &mut World, battle: Entity, keep: usize) {
    let pop = |mut members: Mut<Members>| (members.0.len() > keep).then(|| members.0.pop())?;
    while let Some(member) = world.get_mut::<Members>(battle).and_then(pop) {
        member.map(|entity| world.try_despawn(entity));
    }
}

fn spawn(world: &mut World, battle: Entity, id: CharacterId) -> Option<Entity> {
    let (Rulebook { scenario, names }, BattleState { roster, .. }) = (world.get(battle)?, world.get(battle)?);
    let (program, profile) = (scenario.program(), roster[id].profile);
    let character = Character {
        battle,
        id,
        name: roster.name(program, id),
        team: program.script.teams[roster[id].team].clone(),
    };
    let own = program.script.profiles[profile].components.iter();
    let extensions = world.resource::<Extensions>();
    let own: Vec<_> = own
        .filter_map(|(name, value)| Some((extensions.component_named(name)?.insert, value.clone())))
        .collect();
    let parts = fresh(program, names, id, profile);
    let mut entity = world.spawn((character, InBattle(battle), parts));
    own.iter().for_each(|(insert, value)| insert(&mut entity, value));
    Some(entity.id())
}
