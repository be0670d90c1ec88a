//! Runs a compiled formula.
//!
//! Evaluation returns a plain number. A calculation without an answer is reported through
//! [`Env::fail`] and counts as 0 from there on, which keeps error handling off the hot path; whoever
//! owns the environment looks for a failure once the formula is done.

use crate::code::{ASIDE, Instruction};
use crate::number::{self, less, tolerance};
use crate::{Bank, Binary, Code, EvalError, Roll, Unary};

/// What a formula reads besides its locals, and the one door through which its chance comes.
pub trait Env<V> {
    /// An entry of a bank.
    fn slot(&mut self, bank: Bank, index: u32) -> f64;
    /// The value of one of the caller's own names, in a formula that has these locals.
    fn read(&mut self, variable: &V, locals: &[f64]) -> f64;
    /// The total of a roll.
    fn roll(&mut self, roll: Roll) -> u64;
    /// One of `0..count`, each with equal chance.
    fn below(&mut self, count: u64) -> u64;
    /// True with this probability, which is strictly between 0 and 1.
    fn chance(&mut self, probability: f64) -> bool;
    /// Notes that the formula has no answer.
    fn fail(&mut self, error: EvalError);
}

impl<V> Code<V> {
    /// Evaluates the formula. A condition is 1 if it holds, and else 0.
    #[inline(never)]
    pub fn value(&self, locals: &[f64], env: &mut impl Env<V>) -> f64 {
        self.value_inline(locals, env)
    }

    /// [`value`](Self::value) without a call, for where that is worth a copy of this loop.
    #[inline(always)]
    pub fn value_inline(&self, locals: &[f64], env: &mut impl Env<V>) -> f64 {
        let mut rest = self.instructions.iter();
        let (mut it, mut set_aside) = (0.0, [0.0; ASIDE]);
        let local = |index: u32| locals[index as usize];
        let place = |aside: u8| usize::from(aside) % ASIDE;
        macro_rules! follow {
            ($skip:expr, $condition:expr) => {
                if $condition {
                    match rest.as_slice().get($skip as usize..) {
                        Some(from) => rest = from.iter(),
                        None => return 0.0,
                    }
                }
            };
        }
        while let Some(instruction) = rest.next() {
            match *instruction {
                Instruction::Constant(value) => it = value,
                Instruction::Local(index) => it = local(index),
                Instruction::Slot(bank, index) => it = env.slot(bank, index),
                Instruction::Read(ref variable) => it = env.read(variable, locals),
                Instruction::Die { sides } => it = (env.below(sides.into()) as i64 + 1) as f64,
                Instruction::Dice(roll) => it = total(env, roll),
                Instruction::Call(ref code) => it = code.value(locals, env),
                Instruction::AddConstant(value) => it += value,
                Instruction::AddSlot(bank, index) => it += env.slot(bank, index),
                Instruction::AddDice(roll) => it += total(env, roll),
                Instruction::SubtractSlot(bank, index) => it -= env.slot(bank, index),
                Instruction::Scale(factor) => it = checked(Binary::Multiply.apply(it, factor), env),
                Instruction::WithConstant(how, value) => it = binary(how, it, value, env),
                Instruction::WithSlot(how, bank, index) => it = binary(how, it, env.slot(bank, index), env),
                Instruction::RollOfSlot(bank, index) => it = roll(it, env.slot(bank, index), env),
                Instruction::Floor => it = number::floor(it),
                Instruction::AtLeast(least) => it = if least > it { least } else { it },
                Instruction::Unary(how) => it = unary(how, it, env),
                Instruction::SetAside { aside } => set_aside[place(aside)] = it,
                Instruction::WithAside { how, aside } => it = binary(how, set_aside[place(aside)], it, env),
                Instruction::Clamp { aside } => {
                    it = checked(clamp(set_aside[place(aside)], set_aside[place(aside + 1)], it), env)
                }
                Instruction::Roll { aside } => it = roll(set_aside[place(aside)], it, env),
                Instruction::Random { aside } => it = random(set_aside[place(aside)], it, env),
                Instruction::Skip(skip) => follow!(skip, true),
                Instruction::Reaches { skip, sign, bound } => follow!(skip, sign * it >= bound),
                Instruction::LocalReaches { index, skip, sign, bound } => {
                    follow!(skip, sign * local(index) >= bound)
                }
                Instruction::ReachesSlot { bank, index, skip, sign, lean } => {
                    let bound = env.slot(bank, index);
                    follow!(skip, sign * (it - bound) >= lean * tolerance(bound))
                }
                Instruction::LocalIs { index, skip, value, error } => {
                    follow!(skip, (local(index) - value).abs() <= error)
                }
                Instruction::LocalIsNot { index, skip, value, error } => {
                    follow!(skip, (local(index) - value).abs() > error)
                }
                Instruction::Compare { how, aside, when, skip } => {
                    follow!(skip, how.holds(set_aside[place(aside)], it) == when)
                }
                Instruction::Chance { when, skip } => follow!(skip, chance(it, env) == when),
            }
        }
        if self.is_test { 1.0 } else { it }
    }
}

#[inline(always)]
fn total<V>(env: &mut impl Env<V>, roll: Roll) -> f64 {
    // Through `i64`, which converts in one instruction.
    env.roll(roll) as i64 as f64
}

#[inline(always)]
fn roll<V>(count: f64, sides: f64, env: &mut impl Env<V>) -> f64 {
    checked(Roll::new(count, sides).map(|roll| total(env, roll)), env)
}

#[inline(never)]
fn unary<V>(how: Unary, a: f64, env: &mut impl Env<V>) -> f64 {
    checked(how.apply(a), env)
}

#[inline(never)]
fn binary<V>(how: Binary, a: f64, b: f64, env: &mut impl Env<V>) -> f64 {
    checked(how.apply(a, b), env)
}

#[inline(always)]
fn clamp(value: f64, low: f64, high: f64) -> Result<f64, EvalError> {
    if less(high, low) { Err(EvalError::Clamp(low, high)) } else { Ok(value.max(low).min(high)) }
}

#[inline(never)]
fn random<V>(low: f64, high: f64, env: &mut impl Env<V>) -> f64 {
    match (number::whole(low), number::whole(high)) {
        (Some(low), Some(high)) if low <= high => (low + env.below((high - low + 1) as u64) as i64) as f64,
        _ => failed(env, EvalError::Range(low, high)),
    }
}

#[inline(always)]
fn chance<V>(probability: f64, env: &mut impl Env<V>) -> bool {
    match probability {
        p if p > 1e-15 && p < 1.0 - 1e-15 => env.chance(p),
        p if less(p, 0.0) || less(1.0, p) => failed(env, EvalError::Chance(p)) != 0.0,
        p => p > 0.5,
    }
}

#[inline(always)]
fn checked<V>(result: Result<f64, EvalError>, env: &mut impl Env<V>) -> f64 {
    result.unwrap_or_else(|error| failed(env, error))
}

#[cold]
fn failed<V>(env: &mut impl Env<V>, error: EvalError) -> f64 {
    env.fail(error);
    0.0
}
