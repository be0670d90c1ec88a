//! What a formula is run against.

use std::marker::PhantomData;

use crate::{Bank, EvalError, Roll};

/// What a formula reads besides its locals, and the one door through which its chance comes.
pub trait Env<V> {
    /// An entry of a bank: a number within ±1e12.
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

/// The part of an [`Env`] that is at hand without a call, which is all that most formulas need.
///
/// Each method either does what its namesake there does, or does nothing and gives `None`.
#[expect(missing_docs, reason = "as in `Env`")]
pub trait AtHand {
    fn slot(&mut self, bank: Bank, index: u32) -> Option<f64>;
    fn roll(&mut self, roll: Roll) -> Option<u64>;
    /// The count is at least 2.
    fn below(&mut self, count: u64) -> Option<u64>;
    fn chance(&mut self, probability: f64) -> Option<bool>;
}

/// An environment that has everything at hand.
pub(crate) struct Whole<'a, V, E>(pub(crate) &'a mut E, pub(crate) PhantomData<V>);

impl<V, E: Env<V>> AtHand for Whole<'_, V, E> {
    #[inline(always)]
    fn slot(&mut self, bank: Bank, index: u32) -> Option<f64> {
        Some(self.0.slot(bank, index))
    }

    #[inline(always)]
    fn roll(&mut self, roll: Roll) -> Option<u64> {
        Some(self.0.roll(roll))
    }

    #[inline(always)]
    fn below(&mut self, count: u64) -> Option<u64> {
        Some(self.0.below(count))
    }

    #[inline(always)]
    fn chance(&mut self, probability: f64) -> Option<bool> {
        Some(self.0.chance(probability))
    }
}
