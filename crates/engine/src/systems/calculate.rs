//! The stretch of a list of effects between one deed and the next, which only calculates.

use std::hint::cold_path;

use skirmish_formula::{Progress, number};
use skirmish_rules::program::{DEALT, Deed, Op, Program};

use crate::character::Characters;
use crate::eval::{Eval, Nearby, Sight, attempt};
use crate::rules::Effect;
use crate::scene::Scene;
use crate::state::{Agenda, Battle, Blow, Frame, Task};

/// Why a list of effects has stopped calculating.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    /// It has put a hit in flight.
    Hit,
    /// The instruction before its address is another deed or part of a loop, and is yet to be done.
    Other,
    /// There is nothing more to do just now.
    Rest,
    /// The task on top is no list, or one that has yet to start.
    NotRunning,
}

impl Scene<'_, '_> {
    /// Runs the list on top for as long as it only calculates.
    #[inline(always)]
    pub(super) fn calculate(&mut self) -> Stop {
        if self.battle.dice.tape.is_some() {
            return self.apart(Scene::calculate_by_ways);
        }
        advance::<false>(self.program, self.battle, self.characters)
    }

    pub(super) fn advance_on_tape(&mut self) -> Stop {
        advance::<true>(self.program, self.battle, self.characters)
    }
}

#[inline(never)]
fn advance<const ON_TAPE: bool>(program: &Program, battle: &mut Battle, characters: &Characters<'_>) -> Stop {
    let Battle { flow, roster, agenda, dice, journal, .. } = battle;
    let Agenda { tasks, locals, effects, pass, .. } = agenda;
    let Some(Task::Run { frame: frame @ Frame { pending: false, .. } }) = tasks.last_mut() else {
        return Stop::NotRunning;
    };
    let (locals, parties) = (&mut locals[frame.locals as usize..], &frame.parties.by_bank());
    macro_rules! value {
        ($formula:expr, $attempt:expr) => {{
            let attempted = if ON_TAPE { Err(Progress::default()) } else { $attempt };
            attempted.unwrap_or_else(|progress| {
                cold_path();
                let sight = Sight { program, flow, roster, characters };
                Eval::new(sight, dice, journal, frame.parties, locals)
                    .on(frame.occasion)
                    .finish($formula, progress)
            })
        }};
        // The commonest two have a copy of the formula loop each.
        ($formula:expr) => {
            value!($formula, $formula.code.attempt(locals, &mut Nearby { roster, parties, dice }))
        };
    }
    loop {
        let op = &program.code[frame.address as usize];
        if ON_TAPE && op.is_effect() && dice.wants_break() {
            return Stop::Rest;
        }
        frame.address += 1;
        match *op {
            Op::Throw { slot, sides } => {
                *effects += 1;
                locals[slot as usize] = (dice.below(sides.into()) as i64 + 1) as f64;
            }
            Op::Set { slot, ref value } => {
                *effects += 1;
                locals[slot as usize] = value!(value, attempt(value, locals, roster, parties, dice));
            }
            Op::Branch { ref when, otherwise } => {
                *effects += 1;
                if !number::holds(value!(when)) {
                    frame.address = otherwise;
                }
            }
            Op::Do {
                deed: Deed::Damage { ref amount, kind, mitigated, one_of_several },
                to,
                quiet,
                last,
            } => {
                (frame.finished, *effects) = (last, *effects + 1);
                let victim = parties[to as usize];
                if !roster.is_up(victim, || flow.is_lenient(program)) {
                    locals[DEALT] = if one_of_several { locals[DEALT] } else { 0.0 };
                    return Stop::Rest;
                }
                let value = value!(amount);
                let blow =
                    Effect::of(program, frame, victim, quiet).blow(journal.store(program, amount, value));
                // Only a list that goes on, or its messages, can read what the hit has dealt.
                let locals = blow.locals.filter(|_| !last || journal.recording);
                pass.blow = Some(Blow { kind, mitigated, one_of_several, locals, ..blow });
                return Stop::Hit;
            }
            Op::Jump(to) => frame.address = to,
            Op::Return(_) => {
                frame.finished = true;
                return Stop::Rest;
            }
            Op::Do { ref deed, last, .. } => {
                (frame.finished, *effects) = (last, *effects + 1);
                let is_idle = matches!(deed, Deed::Say(_)) && !journal.recording;
                return if is_idle { Stop::Rest } else { Stop::Other };
            }
            Op::StartCount { .. } | Op::Count { .. } | Op::Select { .. } | Op::NextTarget { .. } => {
                *effects += u32::from(op.is_effect());
                return Stop::Other;
            }
        }
    }
}
