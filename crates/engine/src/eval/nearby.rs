//! What most formulas need, and what takes no setting up: stored readings and the dice's own stream.

use skirmish_formula::{AtHand, Bank, Progress, Roll};
use skirmish_rules::program::{CharacterId, Formula};

use crate::state::{Dice, Roster};

pub(crate) struct Nearby<'a> {
    pub(crate) roster: &'a Roster,
    /// By [`Bank`].
    pub(crate) parties: &'a [CharacterId; 3],
    pub(crate) dice: &'a mut Dice,
}

/// A formula's value, or how far it got; [`Eval::finish`](super::Eval::finish) goes on from there.
#[inline(never)]
pub(crate) fn attempt(
    formula: &Formula,
    locals: &[f64],
    roster: &Roster,
    parties: &[CharacterId; 3],
    dice: &mut Dice,
) -> Result<f64, Progress> {
    formula.code.attempt(locals, &mut Nearby { roster, parties, dice })
}

impl AtHand for Nearby<'_> {
    #[inline(always)]
    fn slot(&mut self, bank: Bank, index: u32) -> Option<f64> {
        Some(self.roster.reading(self.parties[bank as usize], index as usize)).filter(|value| !value.is_nan())
    }

    #[inline(always)]
    fn roll(&mut self, roll: Roll) -> Option<u64> {
        self.dice.stream().filter(|_| roll.is_quick()).map(|stream| stream.roll(roll))
    }

    #[inline(always)]
    fn below(&mut self, count: u64) -> Option<u64> {
        self.dice.stream().map(|stream| stream.below(count))
    }

    #[inline(always)]
    fn chance(&mut self, probability: f64) -> Option<bool> {
        self.dice.stream().map(|stream| stream.chance(probability))
    }
}
