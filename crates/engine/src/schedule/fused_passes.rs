//! The fused schedule for a program that has systems of its own.
//!
//! It makes the passes of the phased schedule for one battle, with the same steps in the same order. But it borrows the
//! battle's components only once, and calls a system's function only when there is something for it to see.

use std::cell::Cell;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;

use super::around_systems;
use super::fused::{TURNS_A_PASS, turns_worked};
use crate::chance::{Chance, Dice};
use crate::character::{ColumnData, Columns, Fused, Watched};
use crate::combat::{BattleData, Combat, Enumerated, Sampled};
use crate::eval::Mode;
use crate::extend::numbers::Numbers;
use crate::extend::{Extensions, Loan, OwnColumns, OwnSystem};
use crate::observe::{Tally, Unobserved};
use crate::phase::Phase;
use crate::rules::decide::Systems;
use crate::rules::{cast, decide, defeat, hit, level, resolve, turn};
use crate::state::{Next, Pace};
use crate::world::spawn_summons_of;

/// A program's systems, ready to be called.
#[derive(Resource)]
pub(crate) struct FusedSystems {
    /// For each phase, its systems in order, each with the index of its component's column.
    by_phase: [Vec<(OwnSystem, Option<usize>)>; Phase::ALL.len()],
    decisions: Systems,
    numbers: Numbers,
}

/// Where the passes have stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    BetweenPasses,
    /// Before `Phase::Experience`, where summons must be spawned.
    ToSpawn,
}

impl FusedSystems {
    pub(super) fn of(extensions: &Extensions) -> Self {
        let ready = |system: &OwnSystem| (system.clone(), extensions.column_of(system));
        Self {
            by_phase: std::array::from_fn(|phase| {
                extensions.systems_in(Phase::ALL[phase]).into_iter().map(ready).collect()
            }),
            decisions: if extensions.decides() { Systems::ToBeAsked } else { Systems::Done },
            numbers: extensions.numbers(),
        }
    }

    /// [`run`](Self::run) for exact odds. It is not generic, so that the lab does not compile the rules again.
    #[inline(never)]
    pub(crate) fn run_on_tape(
        &self,
        combat: Combat<Enumerated>,
        own: &mut OwnColumns,
        from: (Next, Stop),
    ) -> (Next, Stop) {
        self.run(combat, own, from)
    }

    /// Makes passes from where they have stopped, until the battle needs something that no step gives it.
    #[inline(never)]
    fn run<M: Mode<Characters: Fused>>(
        &self,
        mut combat: Combat<M>,
        own: &mut OwnColumns,
        (mut next, mut stop): (Next, Stop),
    ) -> (Next, Stop) {
        let combat = &mut combat;
        let starts_turn = next == Next::BeginTurn && stop == Stop::BetweenPasses;
        let mut turns = if combat.state.pace == Pace::Turns { u32::from(starts_turn) } else { TURNS_A_PASS };
        let must_spawn = |combat: &Combat<M>, next| {
            next == Next::Spawn || combat.state.roster.all().len() != combat.characters.spawned()
        };
        macro_rules! phase {
            ($phase:ident $(, $awaited:ident => $step:expr)?) => {
                $(if next == Next::$awaited {
                    next = $step;
                })?
                if !self.by_phase[Phase::$phase as usize].is_empty() {
                    next = self.call(Phase::$phase, combat, own, next);
                }
            };
        }
        loop {
            if std::mem::replace(&mut stop, Stop::BetweenPasses) == Stop::BetweenPasses {
                match next {
                    Next::BeginTurn if turns > 0 => turns -= 1,
                    Next::BeginTurn | Next::Rest | Next::Decision | Next::Done => return (next, stop),
                    Next::Choose | Next::Resolve | Next::Experience if combat.dice.wants_break() => {
                        return (next, stop);
                    }
                    _ => {}
                }
                combat.state.pass.begin();
                phase!(BeginTurn, BeginTurn => turn::begin(combat));
                phase!(Choose, Choose => {
                    let next = decide::choose(combat, self.decisions);
                    combat.state.on_to(next)
                });
                phase!(Cast, Cast => cast::cast(combat));
                phase!(Resolve, Resolve => resolve::resolve(combat));
                phase!(Outgoing);
                phase!(Mitigate, Hit => around_systems::mitigate(combat));
                phase!(Apply, Hit => hit::land(combat));
                phase!(Defeat, Defeat => defeat::defeat(combat));
                phase!(React, React => hit::react(combat));
                if must_spawn(combat, next) {
                    return (next, Stop::ToSpawn);
                }
            }
            phase!(Experience, Experience => level::advance(combat));
            phase!(EndTurn, EndTurn => {
                turns = turns.saturating_sub(turns_worked(&combat.state.guard));
                turn::end(combat)
            });
            if must_spawn(combat, next) {
                return (next, stop);
            }
        }
    }

    /// Calls a phase's systems, and returns what the battle needs then.
    #[inline(never)]
    fn call<M: Mode<Characters: Fused>>(
        &self,
        phase: Phase,
        combat: &mut Combat<M>,
        own: &mut OwnColumns,
        mut next: Next,
    ) -> Next {
        for (system, column) in &self.by_phase[phase as usize] {
            if system.needs.is_due.is_some_and(|is_due| is_due(combat.state)) {
                (system.call)(Loan {
                    program: combat.program,
                    state: combat.state,
                    characters: combat.characters.lend(),
                    dice: combat.dice.lend(),
                    column: column.map(|index| &mut *own.0[index]),
                    numbers: &self.numbers,
                });
                if !combat.state.pass.numbers.is_empty() {
                    around_systems::refresh_stats(combat);
                }
            }
        }
        if phase == Phase::Choose && around_systems::has_asked_systems(next, combat.state) {
            next = around_systems::take_answer(combat);
        }
        if around_systems::has_requests(combat.state) {
            around_systems::queue_requests(combat.state, next)
        } else {
            next
        }
    }
}

/// What it takes to make passes.
type Parts = (
    Query<'static, 'static, BattleData>,
    Query<'static, 'static, ColumnData>,
    Option<ResMut<'static, Tally>>,
    Res<'static, FusedSystems>,
    ResMut<'static, OwnColumns>,
);

pub(super) fn run_battle_and_systems(world: &mut World, parts: &mut SystemState<Parts>) {
    let mut stop = Stop::BetweenPasses;
    loop {
        let (mut battles, characters, tally, systems, own) =
            parts.get_mut(world).expect("the schedule has inserted them");
        let Some(mut battle) = battles.iter_mut().next() else { return };
        let (program, state, characters, own) = (
            battle.rulebook.scenario.program(),
            &mut *battle.state,
            Columns::of(characters),
            own.into_inner(),
        );
        let from = (*battle.next, stop);
        (*battle.next, stop) = match &mut *battle.dice {
            Dice::Stream(dice) => {
                let observer = tally.map(ResMut::into_inner);
                systems.run::<Sampled>(Combat { program, state, characters, dice, observer }, own, from)
            }
            Dice::Tape(dice) => {
                let characters = Watched(characters, &Cell::default());
                let combat = Combat { program, state, characters, dice: &mut **dice, observer: Unobserved };
                systems.run_on_tape(combat, own, from)
            }
        };
        if *battle.next == Next::Spawn || battle.state.roster.all().len() != battle.members.0.len() {
            let battle = battle.entity;
            spawn_summons_of(world, battle);
        }
        if stop == Stop::BetweenPasses {
            return;
        }
    }
}
