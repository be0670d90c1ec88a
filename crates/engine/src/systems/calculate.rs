//! The stretch of a list of effects between one deed and the next, which only calculates.

use std::hint::cold_path;
use std::mem::take;

use skirmish_formula::{EvalError, Fixed, Progress, number};
use skirmish_rules::program::{Address, Arrival, DEALT, Deed, Exit, Op, Program, Stretch};

use crate::eval::{Eval, Sight};
use crate::rules::Effect;
use crate::scene::Scene;
use crate::state::{Agenda, Battle, Blow, Frame, Journal, Task};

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
    /// Runs the list on top for as long as it only calculates: as a stretch with what is at hand, and
    /// where that is not enough, effect by effect.
    #[inline(always)]
    pub(super) fn calculate(&mut self) -> Stop {
        let (program, Battle { roster, agenda, dice, journal, .. }) = (self.program, &mut *self.battle);
        let Agenda { tasks, locals, effects, pass, .. } = agenda;
        let Some(Task::Run { frame: frame @ Frame { pending: false, .. } }) = tasks.last_mut() else {
            return Stop::NotRunning;
        };
        let parties = frame.parties.by_bank();
        let applies = |stretch: &&Stretch| roster.stands(parties[stretch.victim as usize]);
        let (Some(stream), Some(stretch)) =
            (dice.stream(), program.stretches.at(frame.address).filter(applies))
        else {
            cold_path();
            return self.apart(Scene::calculate_by_ways);
        };
        let at_hand = roster.at_hand(parties, Some(stream));
        let (exit, value) = match stretch.chain.run(&mut locals[frame.locals as usize..], at_hand) {
            Ok((exit, value)) => (&stretch.exits[exit as usize], value),
            Err(stuck) => return self.apart(|scene| scene.get_unstuck(stretch, stuck)),
        };
        let Exit { address, ends, .. } = *exit;
        (frame.address, frame.finished, *effects) = (address, ends, *effects + exit.effects);
        match exit.arrival {
            Arrival::Hit { to, mitigated, one_of_several, quiet, kind } => {
                let amount =
                    Fixed::new(value).unwrap_or_else(|error| too_large(program, journal, address, error));
                let blow = Effect::of(frame, parties[to as usize], quiet).blow(amount);
                pass.blow =
                    Some(Blow { kind, mitigated, one_of_several, ..heeded(blow, ends, journal.recording) });
                Stop::Hit
            }
            Arrival::Say if !journal.recording => Stop::Rest,
            Arrival::Say | Arrival::Other => Stop::Other,
            Arrival::End | Arrival::Join => Stop::Rest,
        }
    }

    #[cold]
    fn get_unstuck(&mut self, stretch: &Stretch, stuck: Progress) -> Stop {
        let (address, effects, progress) = stretch.locate(stuck);
        self.battle.agenda.top_mut().address = address;
        self.battle.agenda.effects += effects;
        self.calculate_from(progress)
    }

    /// Calculates effect by effect, with all that a formula can need, and for the first of them from `progress` on.
    #[inline(never)]
    pub(super) fn calculate_from(&mut self, mut progress: Progress) -> Stop {
        let (program, Battle { flow, roster, agenda, dice, journal, .. }) = (self.program, &mut *self.battle);
        let Agenda { tasks, locals, effects, pass, .. } = agenda;
        let Some(Task::Run { frame }) = tasks.last_mut() else { return Stop::NotRunning };
        let locals = &mut locals[frame.locals as usize..];
        loop {
            let op = &program.code[frame.address as usize];
            if op.is_effect() && dice.wants_break() {
                return Stop::Rest;
            }
            (frame.address, *effects) = (frame.address + 1, *effects + u32::from(op.is_effect()));
            let sight = Sight { program, flow, roster, characters: &*self.characters };
            let mut eval = Eval::new(sight, dice, journal, frame.parties, locals).on(frame.occasion);
            let mut value = |formula| eval.finish(formula, take(&mut progress));
            match *op {
                Op::Set { slot, value: ref formula } => locals[slot as usize] = value(formula),
                Op::Branch { ref when, .. } if number::holds(value(when)) => {}
                Op::Branch { otherwise: to, .. } | Op::Jump(to) => frame.address = to,
                Op::Do {
                    deed: Deed::Damage { ref amount, kind, mitigated, one_of_several },
                    to,
                    quiet,
                    last,
                } => {
                    let victim = frame.parties.get(to);
                    if !roster.is_up(victim, || flow.is_lenient(program)) {
                        locals[DEALT] = if one_of_several { locals[DEALT] } else { 0.0 };
                        frame.finished = last;
                        return Stop::Rest;
                    }
                    let value = value(amount);
                    let blow = Effect::of(frame, victim, quiet).blow(eval.store(value));
                    pass.blow = Some(Blow {
                        kind,
                        mitigated,
                        one_of_several,
                        ..heeded(blow, last, journal.recording)
                    });
                    frame.finished = last;
                    return Stop::Hit;
                }
                Op::Do { ref deed, last, .. } => {
                    frame.finished = last;
                    return if matches!(deed, Deed::Say(_)) && !journal.recording {
                        Stop::Rest
                    } else {
                        Stop::Other
                    };
                }
                Op::StartCount { .. } | Op::Count { .. } | Op::Select { .. } | Op::NextTarget { .. } => {
                    return Stop::Other;
                }
                Op::Return(_) => {
                    frame.finished = true;
                    return Stop::Rest;
                }
            }
        }
    }
}

/// Only a list that goes on, or its messages, can read what a hit has dealt.
#[inline(always)]
fn heeded(blow: Blow, is_last: bool, recording: bool) -> Blow {
    Blow { locals: blow.locals.filter(|_| !is_last || recording), ..blow }
}

/// Stops the battle at the `Damage` before `address`, whose amount cannot be stored.
#[cold]
fn too_large(program: &Program, journal: &mut Journal, address: Address, error: EvalError) -> Fixed {
    let Op::Do { deed: Deed::Damage { amount, .. }, .. } = &program.code[address as usize - 1] else {
        unreachable!("a stretch arrives at a hit only from a `Damage`")
    };
    journal.fail(program, amount.span, error.to_string(), error.help());
    Fixed::ZERO
}
