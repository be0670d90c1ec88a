//! An action of the queue that a host submits in the middle of a battle.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use skirmish_rules::{Action, LoadError};

use super::control::{interrupt, steer};
use super::spawn::make_room;
use crate::character::{Queries, rename};
use crate::combat::BattleData;

use crate::rules::interject;
use crate::state::{BattleState, Members, Renumbering, Rulebook};

/// Why an action was not carried out. The battle is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ActionError {
    /// The battle is over, or has not begun.
    #[error("there is no battle going on")]
    NotRunning,
    /// The action names what the scenario lacks, or is a `Fight`.
    #[error(transparent)]
    Invalid(#[from] LoadError),
}

/// Begins an action in a battle that is between two steps; the next passes finish it. It takes nobody's turn,
/// and a player who was being asked is asked afresh.
pub fn act(world: &mut World, battle: Entity, action: &Action) -> Result<(), ActionError> {
    let is_running = |state: &&BattleState| state.is_at_rest() && state.flow.is_running();
    let (state, rulebook) = (world.get::<BattleState>(battle).filter(is_running))
        .zip(world.get::<Rulebook>(battle))
        .ok_or(ActionError::NotRunning)?;
    let (scenario, step) = rulebook.scenario.program().acting(action, state.flow.map)?;
    let first = rulebook.scenario.program().script.cast.len();
    let by = scenario.program().script.cast.len() - first;
    for member in world.get::<Members>(battle).map_or(Vec::new(), |members| members.0.clone()) {
        let entity = member.and_then(|entity| world.get_entity_mut(entity).ok());
        if let Some(mut entity) = entity {
            rename(&mut entity, &scenario);
        }
    }
    world.entity_mut(battle).insert(Rulebook { scenario: scenario.clone(), names: scenario });
    if by > 0 {
        make_room(world, battle, Renumbering { first, by });
    }
    interrupt(&mut world.into(), battle, |_| {});
    let mut access = SystemState::<(Query<BattleData>, Queries)>::new(world);
    if let Ok((battles, mut queries)) = access.get_mut(world)
        && let Ok(mut battle) = battles.get_inner(battle)
    {
        interject::step(&mut battle.combat(&mut queries, None), &step);
    }
    steer(&mut world.into(), battle, |_| {});
    Ok(())
}
