//! Honours what a host does to characters between steps.
//!
//! The rules read the components, so a new value counts at once. What has to be added is what follows from
//! it: stats, defeat, revival, and leaving the battle.

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use skirmish_rules::program::{CharacterId, Id};

use super::control::interrupt;
use super::spawn::Arrivals;
use crate::character::{AnyChanged, Character, Whole, fits};
use crate::extend::numbers;
use crate::state::{BattleState, Members, Presence, Rulebook, Task};

/// Finds the characters that a host has changed, stripped or disabled.
pub struct Watch {
    whole: QueryState<(), Whole>,
    changed: QueryState<(), AnyChanged>,
}

impl FromWorld for Watch {
    fn from_world(world: &mut World) -> Self {
        Self { whole: world.query_filtered(), changed: world.query_filtered() }
    }
}

impl Watch {
    /// Draws the consequences from all that has been done to a battle's characters since it was last [marked](mark).
    pub fn review(&mut self, world: &mut World, battle: Entity) {
        let Some(since) = world.get::<BattleState>(battle).map(|state| state.reviewed) else { return };
        for who in (0..world.get::<Members>(battle).map_or(0, |members| members.0.len())).rev() {
            let Some(entity) = world.get::<Members>(battle).and_then(|members| *members.0.get(who)?) else {
                continue;
            };
            if self.whole.get(world, entity).is_err() {
                // Until it is introduced, an arrival lacks its `Character`.
                if !world
                    .get_resource::<Arrivals>()
                    .is_some_and(|all| all.0.iter().any(|(it, _)| *it == entity))
                {
                    leave(&mut world.into(), battle, CharacterId::new(who), entity);
                }
            } else if world.last_change_tick_scope(since, |world| self.changed.get(world, entity).is_ok())
                || numbers::follow(&mut world.entity_mut(entity), &[])
            {
                review(world, battle, CharacterId::new(who));
            }
        }
        mark(world, battle);
    }
}

/// Notes that the changes to a battle's characters so far are the engine's own, or have been reviewed.
///
/// The tick of the running system will not do, since observers change characters within that same run.
pub fn mark(world: &mut World, battle: Entity) {
    let tick = world.increment_change_tick();
    if let Some(mut state) = world.get_mut::<BattleState>(battle) {
        state.reviewed = tick;
    }
}

/// Puts what follows from a change to a character's components on its battle's agenda.
pub fn review(world: &mut World, battle: Entity, who: CharacterId) {
    let parts = world.get(battle).zip(world.get(battle));
    let Some((Rulebook { scenario, names }, Members(members))) = parts else { return };
    let Some(entity) = members[who.index()].and_then(|entity| world.get_entity(entity).ok()) else { return };
    let (does_fit, scenario) = (fits(entity, names, members.len()), scenario.clone());
    let entity = entity.id();
    numbers::follow(&mut world.entity_mut(entity), &[]);
    interrupt(&mut world.into(), battle, |state| {
        if !does_fit {
            let name = state.roster.name(scenario.program(), who);
            let message = format!("{name} has been given a component that belongs to another battle");
            state.guard.fail_plainly(message, "copy components only between the characters of one battle");
        } else if state.flow.is_running() {
            state.agenda.push(Task::Review(who));
        }
    });
}

/// Has a despawned character leave at once, so that no prompt offers it in the meantime.
pub(crate) fn watch_despawns(world: &mut World) {
    world.register_component_hooks::<Character>().try_on_remove(|mut world, HookContext { entity, .. }| {
        if let Some(&Character { battle, id, .. }) = world.get(entity) {
            leave(&mut world, battle, id, entity);
        }
    });
}

fn leave(world: &mut DeferredWorld, battle: Entity, who: CharacterId, entity: Entity) {
    let member =
        world.get_mut::<Members>(battle).and_then(|members| members.into_inner().0.get_mut(who.index()));
    if member.and_then(|member| member.take_if(|member| *member == entity)).is_some() {
        interrupt(world, battle, |state: &mut BattleState| state.roster.set_presence(who, Presence::Gone));
    }
}
