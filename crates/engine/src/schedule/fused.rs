//! One system that takes a battle through every step.

use std::cell::Cell;

use bevy_ecs::prelude::*;
use skirmish_rules::program::Uses;

use crate::chance::{Chance, Dice};
use crate::character::{ColumnData, Columns, Watched};
use crate::clock::{Maker, maker};
use crate::combat::{BattleData, Combat, Enumerated, Sampled};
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
    *battle.next = match &mut *battle.dice {
        Dice::Stream(dice) => {
            let observer = tally.map(ResMut::into_inner);
            run::<Sampled>(Combat { program, state, characters, dice, observer }, *battle.next)
        }
        Dice::Tape(dice) => {
            let characters = Watched(characters, &Cell::default());
            run_on_tape(Combat { program, state, characters, dice, observer: Unobserved }, *battle.next)
        }
    };
}

/// [`run`] for exact odds. It is not generic, so that the lab does not compile the rules again.
#[inline(never)]
pub(crate) fn run_on_tape(combat: Combat<Enumerated>, next: Next) -> Next {
    run(combat, next)
}

/// Steps a battle from `next` on, until it needs something that no step gives it.
#[inline(never)]
fn run<M: Mode>(mut combat: Combat<M>, mut next: Next) -> Next {
    let combat = &mut combat;
    let mut turns =
        if combat.state.pace == Pace::Turns { u32::from(next == Next::BeginTurn) } else { TURNS_A_PASS };
    // The steps are tested in their usual order, so a plain attack takes one lap of this loop.
    loop {
        if next == Next::BeginTurn {
            if turns == 0 {
                return next;
            }
            turns -= 1;
            next = turn::begin(combat);
        }
        if next == Next::Choose {
            if combat.dice.wants_break() {
                return next;
            }
            next = decide::choose(combat, Systems::Done);
        }
        if next == Next::Cast {
            next = cast::cast(combat);
        }
        if next == Next::Resolve {
            if combat.dice.wants_break() {
                return next;
            }
            next = resolve::resolve(combat);
        }
        if next == Next::Hit {
            next = match hit::mitigate(combat) {
                Next::Hit => hit::land(combat),
                failed => failed,
            };
        }
        if next != Next::EndTurn {
            match next {
                Next::Defeat => next = defeat::defeat(combat),
                Next::React => next = hit::react(combat),
                Next::Experience if combat.dice.wants_break() => return next,
                Next::Experience => next = level::advance(combat),
                Next::Spawn | Next::Rest | Next::Decision | Next::Done => return next,
                _ => {}
            }
            continue;
        }
        turns = turns.saturating_sub(turns_worked(&combat.state.guard));
        next = turn::end(combat);
    }
}
