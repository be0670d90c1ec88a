//! What a formula is run against.

use crate::{Bank, EvalError, Roll};

/// What a formula reads besides its locals, and the one door through which its chance comes.
pub trait Env<V> {
    /// An entry of a bank: a number within ±1e12.
    fn slot(&mut self, bank: Bank, index: u32) -> f64;
    /// The value of one of the caller's own names, in a formula that has these locals.
    fn read(&mut self, variable: &V, locals: &[f64]) -> f64;
    /// The total of a roll.
    fn roll(&mut self, roll: &Roll) -> i64;
    /// One of `0..count`, each with equal chance.
    fn below(&mut self, count: u64) -> u64;
    /// True with this probability, which is strictly between 0 and 1.
    fn chance(&mut self, probability: f64) -> bool;
    /// Notes that the formula has no answer.
    fn fail(&mut self, error: EvalError);
}
