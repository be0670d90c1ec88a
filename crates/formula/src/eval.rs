//! Runs a compiled formula.
//!
//! Evaluation returns a plain number. A calculation without an answer is reported through
//! [`Env::fail`] and counts as 0 from there on, which keeps error handling off the hot path; whoever
//! owns the environment looks for a failure once the formula is done.

use crate::code::{ASIDE, Instruction};
use crate::number::{self, equal, less};
use crate::{Bank, Binary, Code, EvalError, Roll};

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

/// What came of running a formula, which can be taken as a number or as a condition.
#[derive(Clone, Copy, Debug)]
pub enum Answer {
    /// It calculates.
    Number(f64),
    /// It tests.
    Test(bool),
}

impl Answer {
    /// A test that holds is 1, and one that fails is 0.
    #[inline(always)]
    pub fn value(self) -> f64 {
        match self {
            Self::Number(value) => value,
            Self::Test(holds) => holds.into(),
        }
    }

    /// Any number but 0 holds.
    #[inline(always)]
    pub fn holds(self) -> bool {
        match self {
            Self::Number(value) => !equal(value, 0.0),
            Self::Test(holds) => holds,
        }
    }
}

impl<V> Code<V> {
    /// Evaluates the formula.
    #[inline(never)]
    pub fn run(&self, locals: &[f64], env: &mut impl Env<V>) -> Answer {
        self.run_inline(locals, env)
    }

    /// [`run`](Self::run) without a call, for the few places where that is worth a copy of this loop.
    #[inline(always)]
    pub fn run_inline(&self, locals: &[f64], env: &mut impl Env<V>) -> Answer {
        let mut rest = self.instructions.iter();
        let (mut it, mut set_aside) = (0.0, [0.0; ASIDE]);
        let local = |index: u32| locals[index as usize];
        let place = |aside: u8| usize::from(aside) % ASIDE;
        macro_rules! follow {
            ($jump:expr, $outcome:expr) => {
                if $outcome == $jump.when {
                    match self.instructions.get($jump.to as usize..) {
                        Some(from) => rest = from.iter(),
                        None => return Answer::Test(false),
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
                Instruction::Call(ref code) => it = code.run(locals, env).value(),
                Instruction::AddConstant(value) => it += value,
                Instruction::AddSlot(bank, index) => it += env.slot(bank, index),
                Instruction::AddDice(roll) => it += total(env, roll),
                Instruction::SubtractSlot(bank, index) => it -= env.slot(bank, index),
                Instruction::Scale(factor) => it = checked(Binary::Multiply.apply(it, factor), env),
                Instruction::WithConstant(how, value) => it = checked(how.apply(it, value), env),
                Instruction::WithSlot(how, bank, index) => {
                    it = checked(how.apply(it, env.slot(bank, index)), env)
                }
                Instruction::Unary(how) => it = checked(how.apply(it), env),
                Instruction::SetAside { aside } => set_aside[place(aside)] = it,
                Instruction::WithAside { how, aside } => {
                    it = checked(how.apply(set_aside[place(aside)], it), env)
                }
                Instruction::Clamp { aside } => {
                    it = checked(clamp(set_aside[place(aside)], set_aside[place(aside + 1)], it), env)
                }
                Instruction::Roll { aside } => {
                    it = checked(Roll::new(set_aside[place(aside)], it).map(|roll| total(env, roll)), env)
                }
                Instruction::Random { aside } => it = random(set_aside[place(aside)], it, env),
                Instruction::Goto(to) => rest = self.instructions[to as usize..].iter(),
                Instruction::Within { jump, low, high } => follow!(jump, (low..=high).contains(&it)),
                Instruction::LocalWithin { index, jump, low, high } => {
                    follow!(jump, (low..=high).contains(&local(index)))
                }
                Instruction::CompareSlot { how, bank, index, jump } => {
                    follow!(jump, how.holds(it, env.slot(bank, index)))
                }
                Instruction::CompareAside { how, aside, jump } => {
                    follow!(jump, how.holds(set_aside[place(aside)], it))
                }
                Instruction::Chance(jump) => follow!(jump, chance(it, env)),
            }
        }
        if self.is_test { Answer::Test(true) } else { Answer::Number(it) }
    }
}

#[inline(always)]
fn total<V>(env: &mut impl Env<V>, roll: Roll) -> f64 {
    // Through `i64`, which converts in one instruction.
    env.roll(roll) as i64 as f64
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
