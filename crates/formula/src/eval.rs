//! Runs a compiled formula against a whole [`Env`].
//!
//! Evaluation returns a plain number. A calculation without an answer is reported through
//! [`Env::fail`] and counts as 0 from there on, which keeps error handling off the hot path; whoever
//! owns the environment looks for a failure once the formula is done.

use crate::code::ASIDE;
use crate::execute::{Machine, Step, execute};
use crate::{Bank, Code, Env, EvalError, Roll};

/// How far a formula has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// How many instructions are behind it.
    pub(crate) done: u32,
    pub(crate) it: f64,
    pub(crate) set_aside: [f64; ASIDE],
}

impl Progress {
    /// The place of the instruction that it is stuck at.
    pub fn place(&self) -> u32 {
        self.done
    }

    /// How far a routine has come within the formula that it has from `start` on.
    pub fn since(self, start: u32) -> Self {
        Self { done: self.done.saturating_sub(start), ..self }
    }
}

impl<V> Code<V> {
    /// Evaluates the formula. A condition is 1 if it holds, and else 0.
    pub fn value(&self, locals: &[f64], env: &mut impl Env<V>) -> f64 {
        self.finish(Progress::default(), locals, env)
    }

    /// Evaluates the rest of a formula whose [`Chain`](crate::Chain) has got stuck.
    #[inline(never)]
    pub fn finish(&self, progress: Progress, locals: &[f64], env: &mut impl Env<V>) -> f64 {
        let Progress { mut done, mut it, set_aside } = progress;
        let machine = &mut Whole { code: self, env, locals, set_aside };
        while let Some(instruction) = self.instructions.get(done as usize) {
            done += 1;
            match execute(instruction, it, machine).expect("a whole environment lacks nothing") {
                Step::Value(value) => it = value,
                Step::Jump(to) => done = to,
                Step::Exit(_) => break,
            }
        }
        if self.is_test { f64::from(done as usize == self.instructions.len()) } else { it }
    }
}

struct Whole<'a, V, E> {
    code: &'a Code<V>,
    env: &'a mut E,
    locals: &'a [f64],
    set_aside: [f64; ASIDE],
}

impl<V, E: Env<V>> Machine for Whole<'_, V, E> {
    const IS_WHOLE: bool = true;

    #[inline(always)]
    fn local(&self, index: u32) -> Option<f64> {
        self.locals.get(index as usize).copied()
    }

    #[inline(always)]
    fn store(&mut self, _: u32, _: f64) -> Option<()> {
        None
    }

    #[inline(always)]
    fn set_aside(&mut self) -> &mut [f64; ASIDE] {
        &mut self.set_aside
    }

    #[inline(always)]
    fn slot(&mut self, bank: Bank, index: u32) -> Option<f64> {
        Some(self.env.slot(bank, index))
    }

    #[inline(always)]
    fn read(&mut self, variable: u32) -> Option<f64> {
        Some(self.env.read(&self.code.variables[variable as usize], self.locals))
    }

    #[inline(always)]
    fn call(&mut self, part: u32) -> Option<f64> {
        Some(self.code.parts[part as usize].value(self.locals, self.env))
    }

    #[inline(always)]
    fn roll(&mut self, roll: Roll) -> Option<u64> {
        Some(self.env.roll(roll))
    }

    #[inline(always)]
    fn below(&mut self, count: u64) -> Option<u64> {
        Some(self.env.below(count))
    }

    #[inline(always)]
    fn chance(&mut self, probability: f64) -> Option<bool> {
        Some(self.env.chance(probability))
    }

    #[inline(always)]
    fn fail(&mut self, error: EvalError) -> Option<f64> {
        self.env.fail(error);
        Some(0.0)
    }
}
