//! The stretch of a list of effects between one deed and the next, which only calculates.

use skirmish_formula::{Env, number};
use skirmish_rules::program::{DEALT, Deed, Op};

use crate::eval::{Eval, Sight};
use crate::rules::Effect;
use crate::scene::Scene;
use crate::state::{Agenda, Battle, Blow, Task};

/// Why a list of effects has stopped calculating.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    /// It has put a hit in flight.
    Hit,
    /// The instruction before its address is another deed or part of a loop, and is yet to be done.
    Other,
    /// There is nothing more to do just now.
    Rest,
}

impl Scene<'_, '_> {
    /// Runs the list on top for as long as it only calculates.
    #[inline(always)]
    pub(super) fn calculate(&mut self) -> Stop {
        if self.battle.dice.tape.is_some() { self.calculate_by_ways() } else { self.advance::<false>() }
    }

    /// The formula loop is inlined here, so each instruction only picks its formula and then takes the value.
    #[inline(always)]
    fn advance<const ON_TAPE: bool>(&mut self) -> Stop {
        let (program, Battle { flow, roster, agenda, dice, journal, .. }) = (self.program, &mut *self.battle);
        let Agenda { tasks, locals, effects, pass, .. } = agenda;
        let Some(Task::Run { frame }) = tasks.last_mut() else { return Stop::Rest };
        let locals = &mut locals[frame.locals as usize..];
        let sight = Sight { program, flow, roster, characters: &*self.characters };
        let mut eval = Eval::new(sight, dice, journal, frame.parties, &[]).on(frame.occasion);
        let code = &program.code[..];
        loop {
            let op = &code[frame.address as usize];
            if ON_TAPE && op.is_effect() && eval.wants_break() {
                return Stop::Rest;
            }
            frame.address += 1;
            let formula = match op {
                // Keeping a roll for later is common, and takes less than starting a formula does.
                Op::Set { slot, value } if let Some(sides) = value.code.die() => {
                    (locals[*slot as usize], *effects) =
                        ((eval.below(sides.into()) as i64 + 1) as f64, *effects + 1);
                    continue;
                }
                Op::Set { value: formula, .. } | Op::Branch { when: formula, .. } => formula,
                Op::Do { deed: Deed::Damage { amount, one_of_several, .. }, to, last, .. } => {
                    frame.finished = *last;
                    if !roster.is_up(eval.party(*to), || flow.is_lenient(program)) {
                        locals[DEALT] = if *one_of_several { locals[DEALT] } else { 0.0 };
                        *effects += 1;
                        return Stop::Rest;
                    }
                    amount
                }
                Op::Jump(to) => {
                    frame.address = *to;
                    continue;
                }
                Op::Return(_) => {
                    frame.finished = true;
                    return Stop::Rest;
                }
                Op::Do { deed, last, .. } => {
                    (frame.finished, *effects) = (*last, *effects + 1);
                    let is_idle = matches!(deed, Deed::Say(_)) && !eval.is_recording();
                    return if is_idle { Stop::Rest } else { Stop::Other };
                }
                Op::StartCount { .. } | Op::Count { .. } | Op::Select { .. } | Op::NextTarget { .. } => {
                    *effects += u32::from(op.is_effect());
                    return Stop::Other;
                }
            };
            *effects += 1;
            let value = eval.value_with(formula, locals);
            match *op {
                Op::Set { slot, .. } => locals[slot as usize] = value,
                Op::Branch { otherwise, .. } if !number::holds(value) => frame.address = otherwise,
                Op::Do { deed: Deed::Damage { kind, mitigated, one_of_several, .. }, to, quiet, .. } => {
                    let blow = Effect::of(program, frame, eval.party(to), quiet).blow(eval.store(value));
                    // Only a list that goes on, or its messages, can read what the hit has dealt.
                    let locals = blow.locals.filter(|_| !frame.finished || eval.is_recording());
                    pass.blow = Some(Blow { kind, mitigated, one_of_several, locals, ..blow });
                    return Stop::Hit;
                }
                _ => {}
            }
        }
    }

    #[inline(never)]
    pub(super) fn advance_on_tape(&mut self) -> Stop {
        self.advance::<true>()
    }
}
