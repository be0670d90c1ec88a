//! The part of a list of effects that only calculates: `Let`, `If`, and the amount of the hit that they lead to.

use skirmish_formula::number;
use skirmish_rules::program::{Effect, Op};

use super::ways;
use crate::chance::{Chance, Reached};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::observe::Observer;

/// Runs the list on top for as long as it only calculates.
#[inline(always)]
pub(super) fn calculate(combat: &mut Combat<impl Mode>) -> Reached {
    if combat.dice.tape().is_some() { ways::take_one(combat, along_one_path) } else { along_one_path(combat) }
}

#[inline(always)]
fn along_one_path(combat: &mut Combat<impl Mode>) -> Reached {
    let (mut eval, frame, locals) = combat.split_list();
    let (program, mut address, mut effects) = (eval.program, frame.address, 0);
    let reached = loop {
        let op = &program.code[address as usize];
        match *op {
            Op::Jump(to) => {
                address = to;
                continue;
            }
            Op::Set { .. } | Op::Branch { .. } | Op::Do { .. } if effects > 0 && eval.dice.wants_break() => {
                break Reached::Break;
            }
            Op::Set { slot, ref value } => locals[slot as usize] = eval.value_with(value, locals),
            Op::Branch { ref when, otherwise } if !number::holds(eval.value_with(when, locals)) => {
                address = otherwise - 1
            }
            Op::Branch { .. } => {}
            Op::StartCount { slot, ref times } => {
                locals[slot as usize] = eval.count_with(times, locals).into()
            }
            Op::Do { effect: Effect::Say(_), .. } if eval.observer.log().is_none() => {}
            Op::Do { effect: Effect::Damage { ref amount, .. }, to, .. }
                if eval.flow.is_up(program, eval.roster, eval.parties[to as usize]) =>
            {
                let amount = eval.value_with(amount, locals);
                break Reached::Hit(eval.store(amount));
            }
            _ => break Reached::Instruction,
        }
        (address, effects) = (address + 1, effects + 1);
    };
    frame.address = address;
    eval.guard.effects += effects;
    reached
}
