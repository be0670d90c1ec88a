//! Runs a compiled formula.
//!
//! There is one loop, which is compiled twice. With just what is [`AtHand`] it makes no calls, so all
//! that it needs stays in registers; at an instruction that needs more it stops, and goes on from there
//! with a whole [`Env`].
//!
//! Evaluation returns a plain number. A calculation without an answer is reported through
//! [`Env::fail`] and counts as 0 from there on, which keeps error handling off the hot path; whoever
//! owns the environment looks for a failure once the formula is done.

use std::hint::cold_path;
use std::marker::PhantomData;

use crate::code::{ASIDE, Instruction};
use crate::env::Whole;
use crate::lower::Trial;
use crate::number::{self, less, tolerance};
use crate::{AtHand, Binary, Code, Env, EvalError, Roll};

/// How far a formula has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// How many instructions are behind it.
    done: usize,
    it: f64,
    set_aside: [f64; ASIDE],
}

impl<V> Code<V> {
    /// Evaluates the formula. A condition is 1 if it holds, and else 0.
    pub fn value(&self, locals: &[f64], env: &mut impl Env<V>) -> f64 {
        self.finish(Progress::default(), locals, env)
    }

    /// Evaluates the formula with what is at hand, or says how far that has brought it.
    #[inline(always)]
    pub fn attempt(&self, locals: &[f64], at_hand: &mut impl AtHand) -> Result<f64, Progress> {
        self.run(Progress::default(), locals, at_hand, |_| None::<&mut Trial>)
    }

    /// Evaluates the rest of a formula that was attempted.
    #[inline(never)]
    pub fn finish<E: Env<V>>(&self, progress: Progress, locals: &[f64], env: &mut E) -> f64 {
        self.run(progress, locals, &mut Whole(env, PhantomData), |whole| Some(&mut *whole.0))
            .unwrap_or_else(|_| unreachable!("a whole environment lacks nothing"))
    }

    /// `behind` gives the environment behind what is at hand, if there is one.
    #[inline(always)]
    fn run<H: AtHand, E: Env<V>>(
        &self,
        Progress { done, mut it, mut set_aside }: Progress,
        locals: &[f64],
        at_hand: &mut H,
        behind: impl Fn(&mut H) -> Option<&mut E>,
    ) -> Result<f64, Progress> {
        let mut rest = self.instructions[done..].iter();
        let local = |index: u32| locals[index as usize];
        let place = |aside: u8| usize::from(aside) % ASIDE;
        // An instruction that stops here has changed nothing yet.
        macro_rules! need {
            ($option:expr) => {
                match $option {
                    Some(found) => found,
                    None => {
                        cold_path();
                        return Err(Progress {
                            done: self.instructions.len() - rest.len() - 1,
                            it,
                            set_aside,
                        });
                    }
                }
            };
        }
        macro_rules! env {
            () => {
                need!(behind(at_hand))
            };
        }
        macro_rules! slot {
            ($bank:expr, $index:expr) => {
                need!(at_hand.slot($bank, $index))
            };
        }
        macro_rules! checked {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(error) => failed(env!(), error),
                }
            };
        }
        macro_rules! binary {
            ($how:expr, $a:expr, $b:expr) => {
                match ($how, $a, $b) {
                    (Binary::Pow, a, b) => slow_binary(Binary::Pow, a, b, env!()),
                    (how, a, b) => checked!(how.apply(a, b)),
                }
            };
        }
        macro_rules! total {
            ($roll:expr) => {
                // Through `i64`, which converts in one instruction.
                need!(at_hand.roll($roll)) as i64 as f64
            };
        }
        macro_rules! roll {
            ($count:expr, $sides:expr) => {{
                let (count, sides) = ($count, $sides);
                match Roll::ordinary(count, sides) {
                    Some(roll) => total!(roll),
                    None => unusual_roll(count, sides, env!()),
                }
            }};
        }
        macro_rules! follow {
            ($skip:expr, $condition:expr) => {
                if $condition {
                    match rest.as_slice().get($skip as usize..) {
                        Some(from) => rest = from.iter(),
                        None => return Ok(0.0),
                    }
                }
            };
        }
        while let Some(instruction) = rest.next() {
            match *instruction {
                Instruction::Constant(value) => it = value,
                Instruction::Local(index) => it = local(index),
                Instruction::Slot(bank, index) => it = slot!(bank, index),
                Instruction::ScaledSlot(bank, index, times) => it = slot!(bank, index) * times,
                Instruction::LocalAndSlot { bank, index, local: first, times } => {
                    it = local(first) + slot!(bank, index) * times
                }
                Instruction::Read(ref variable) => it = env!().read(variable, locals),
                Instruction::Die { sides } => it = (need!(at_hand.below(sides.into())) as i64 + 1) as f64,
                Instruction::Dice(roll) => it = total!(roll),
                Instruction::Call(ref code) => it = code.value(locals, env!()),
                Instruction::AddConstant(value) => it += value,
                Instruction::AddScaledSlot(bank, index, times) => it += slot!(bank, index) * times,
                Instruction::AddDice(roll) => it += total!(roll),
                Instruction::Scale(factor) => it = checked!(Binary::Multiply.apply(it, factor)),
                Instruction::DivideBy(divisor) => it /= divisor,
                Instruction::Between(low, high) => it = at_most(at_least(it, low), high),
                Instruction::RollOfSlot(bank, index) => it = roll!(it, slot!(bank, index)),
                Instruction::FloorAtLeast(least) => it = at_least(number::floor(it), least),
                Instruction::WithConstant(how, value) => it = binary!(how, it, value),
                Instruction::WithSlot(how, bank, index) => it = binary!(how, it, slot!(bank, index)),
                Instruction::Unary(how) => it = checked!(how.apply(it)),
                Instruction::SetAside { aside } => set_aside[place(aside)] = it,
                Instruction::WithAside { how, aside } => it = binary!(how, set_aside[place(aside)], it),
                Instruction::Clamp { aside } => {
                    it = checked!(clamp(set_aside[place(aside)], set_aside[place(aside + 1)], it))
                }
                Instruction::Roll { aside } => it = roll!(set_aside[place(aside)], it),
                Instruction::Random { aside } => it = random(set_aside[place(aside)], it, env!()),
                Instruction::Skip(skip) => follow!(skip, true),
                Instruction::Reaches { skip, sign, bound } => follow!(skip, sign * it >= bound),
                Instruction::LocalReaches { index, skip, sign, bound } => {
                    follow!(skip, sign * local(index) >= bound)
                }
                Instruction::ReachesSlot { bank, index, skip, sign, lean } => {
                    let bound = slot!(bank, index);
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
                Instruction::Chance { when, skip } => {
                    let happens = match it {
                        p if p > 1e-15 && p < 1.0 - 1e-15 => need!(at_hand.chance(p)),
                        p if less(p, 0.0) || less(1.0, p) => failed(env!(), EvalError::Chance(p)) != 0.0,
                        p => p > 0.5,
                    };
                    follow!(skip, happens == when)
                }
            }
        }
        Ok(if self.is_test { 1.0 } else { it })
    }
}

/// `f64::max` takes several instructions, for the sake of NaN.
#[inline(always)]
fn at_least(value: f64, least: f64) -> f64 {
    if least > value { least } else { value }
}

#[inline(always)]
fn at_most(value: f64, most: f64) -> f64 {
    if most < value { most } else { value }
}

#[inline(always)]
fn clamp(value: f64, low: f64, high: f64) -> Result<f64, EvalError> {
    if less(high, low) { Err(EvalError::Clamp(low, high)) } else { Ok(at_most(at_least(value, low), high)) }
}

#[inline(never)]
fn slow_binary<V>(how: Binary, a: f64, b: f64, env: &mut impl Env<V>) -> f64 {
    how.apply(a, b).unwrap_or_else(|error| failed(env, error))
}

#[cold]
fn unusual_roll<V>(count: f64, sides: f64, env: &mut impl Env<V>) -> f64 {
    match Roll::new(count, sides) {
        Ok(roll) => env.roll(roll) as f64,
        Err(error) => failed(env, error),
    }
}

#[inline(never)]
fn random<V>(low: f64, high: f64, env: &mut impl Env<V>) -> f64 {
    match (number::whole(low), number::whole(high)) {
        (Some(low), Some(high)) if low <= high => (low + env.below((high - low + 1) as u64) as i64) as f64,
        _ => failed(env, EvalError::Range(low, high)),
    }
}

#[cold]
fn failed<V>(env: &mut impl Env<V>, error: EvalError) -> f64 {
    env.fail(error);
    0.0
}
