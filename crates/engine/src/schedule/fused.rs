//! One system that takes a battle through every step.

use bevy_ecs::prelude::*;
use skirmish_rules::program::Uses;

use crate::chance::{Chance, Dice};
use crate::character::{ColumnData, Columns};
use crate::clock::{Maker, maker};
use crate::combat::{BattleData, Combat};
use crate::eval::Mode;
use crate::observe::{Tally, Unobserved};
use crate::rules::decide::Systems;
use crate::rules::{cast, decide, defeat, hit, level, resolve, turn};
use crate::state::{Guard, Next, Pace};
use crate::world::spawn_summons;

/// A pass ends after this many turns, so that whoever runs a very long battle can stop it.
pub(super) const TURNS_A_PASS: u32 = 4096;
/// So many effects, dice, characters and stats in an action count as one more turn.
const WORK_A_TURN: u32 = 1024;

/// How many more turns the work of the current action counts as.
pub(super) fn turns_worked(guard: &Guard) -> u32 {
    guard.effects.saturating_add(guard.work) / WORK_A_TURN
}

pub(super) fn systems(only: Option<&Uses>) -> impl Iterator<Item = Maker> {
    let summons = only.is_none_or(|uses| uses.summons).then(|| maker(spawn_summons));
    [maker(run_battle)].into_iter().chain(summons)
}

fn run_battle(mut battles: Query<BattleData>, characters: Query<ColumnData>, tally: Option<ResMut<Tally>>) {
    let Some(mut battle) = battles.iter_mut().next() else { return };
    let (program, state, characters) =
        (battle.rulebook.scenario.program(), &mut *battle.state, Columns::of(characters));
    *battle.next = match (&mut *battle.dice, tally) {
        (Dice::Stream(dice), Some(tally)) => run::<(_, _, _)>(
            Combat { program, state, characters, dice, observer: tally.into_inner() },
            *battle.next,
        ),
        (dice, _) => {
            run::<(_, _, _)>(Combat { program, state, characters, dice, observer: Unobserved }, *battle.next)
        }
    };
}

/// Steps a battle from `next` on, until it needs something that no step gives it.
#[inline(never)]
pub(crate) fn run<M: Mode>(mut combat: Combat<M>, mut next: Next) -> Next {
    let combat = &mut combat;
    let mut turns =
        if combat.state.pace == Pace::Turns { u32::from(next == Next::BeginTurn) } else { TURNS_A_PASS };
    loop {
        next = match next {
            Next::BeginTurn if turns == 0 => return next,
            Next::BeginTurn => {
                turns -= 1;
                turn::begin(combat)
            }
            Next::Choose | Next::Resolve | Next::Experience if combat.dice.wants_break() => return next,
            Next::Choose => decide::choose(combat, Systems::Done),
            Next::Cast => cast::cast(combat),
            Next::Resolve => resolve::resolve(combat),
            Next::Hit => match hit::mitigate(combat) {
                Next::Hit => hit::land(combat),
                failed => failed,
            },
            Next::Defeat => defeat::defeat(combat),
            Next::React => hit::react(combat),
            Next::Experience => level::advance(combat),
            Next::EndTurn => {
                turns = turns.saturating_sub(turns_worked(&combat.state.guard));
                turn::end(combat)
            }
            Next::Spawn | Next::Rest | Next::Decision | Next::Done => return next,
        };
    }
}
