//! Spawns and despawns summons. This needs the whole `World`, so it runs only where it can be needed.

use std::num::NonZeroU32;

use bevy_ecs::prelude::*;
use skirmish_rules::program::{CharacterId, MAX_CHARACTERS, ProfileId};

use crate::control::{despawn_beyond, spawn_character};
use crate::state::{Battle, Next, Roster, Rulebook, Seat, Summoned, Task};

pub(crate) fn muster_summons(
    world: &mut World,
    battles: &mut QueryState<(Entity, &Rulebook, &mut Next, &mut Battle)>,
) {
    let due: Vec<Entity> =
        battles.iter(world).filter(|battle| *battle.2 == Next::Summon).map(|battle| battle.0).collect();
    for battle in due {
        let Ok((_, rulebook, _, mut state)) = battles.get_mut(world, battle) else { continue };
        let (scenario, step) = (rulebook.scenario.clone(), state.flow.step);
        let program = scenario.program();
        let arrival = match state.agenda.tasks.pop() {
            Some(Task::Summon { profile, by, quiet, cause }) => {
                Some(summon(world, battle, profile, by).map(|who| Task::Enter {
                    who,
                    by: Some(by),
                    quiet,
                    cause,
                }))
            }
            _ => {
                despawn_beyond(world, battle, program.script.cast.len());
                None
            }
        };
        let Ok((_, _, mut next, mut state)) = battles.get_mut(world, battle) else {
            continue;
        };
        match arrival {
            Some(Some(enter)) => state.agenda.tasks.push(enter),
            Some(None) => {
                let span = program.script.steps[step as usize - 1].1;
                state.journal.fail(
                    program,
                    span,
                    "summons went past the limit of 1,000,000 characters in a battle",
                    "summon only `when` `count(allies)` is low",
                );
            }
            None => {}
        }
        *next = Next::of(&mut state);
    }
}

/// Spawns a summon, unless the battle is full.
fn summon(world: &mut World, battle: Entity, profile: ProfileId, by: CharacterId) -> Option<CharacterId> {
    let scenario = world.get::<Rulebook>(battle)?.scenario.clone();
    let program = scenario.program();
    let name = program.script.profiles[profile].summon.as_ref()?;
    let roster = Roster::of_mut(world, battle).filter(|roster| roster.seats().len() < MAX_CHARACTERS)?;
    let count = crate::tally::entry(&mut roster.summons, name.counter);
    let number = NonZeroU32::MIN.saturating_add(name.taken).saturating_add(*count);
    *count += 1;
    let summoned = Summoned { number, by: roster[by].summoned.map_or(by, |summoned| summoned.by) };
    let seat = Seat::new(program, profile, roster[by].team, name.row, Some(summoned));
    spawn_character(world, battle, seat)
}
