//! Rolls of dice: thrown one by one, or as the exact distribution of their total.

use crate::{EvalError, number};

/// Up to this many dice take no time worth counting against a limit.
const FEW: u32 = 64;
const MAX_DICE: i64 = 10_000;
const MAX_SIDES: i64 = 1_000_000_000;

/// Which dice of a roll count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keep {
    /// Every die.
    All,
    /// This many of the highest.
    Highest(u32),
    /// This many of the lowest.
    Lowest(u32),
}

/// A roll that is within the limits, such as `4d6kh3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Roll {
    count: u32,
    sides: u32,
    keep: Keep,
}

impl Roll {
    /// A roll of `count` dice that all count.
    #[inline(always)]
    pub fn new(count: f64, sides: f64) -> Result<Self, EvalError> {
        match (number::small(count), number::small(sides)) {
            (Some(count @ ..=FEW), Some(sides @ 1..=1000)) => Ok(Self { count, sides, keep: Keep::All }),
            _ => Self::checked(count, sides),
        }
    }

    /// For numbers that are large, or not exactly whole.
    #[cold]
    fn checked(count: f64, sides: f64) -> Result<Self, EvalError> {
        let dice = number::whole(count).filter(|n| (0..=MAX_DICE).contains(n));
        let faces = number::whole(sides).filter(|n| (1..=MAX_SIDES).contains(n));
        let count = dice.ok_or(EvalError::DiceCount(count))? as u32;
        Ok(Self { count, sides: faces.ok_or(EvalError::DiceSides(sides))? as u32, keep: Keep::All })
    }

    /// The same roll with only some dice counting, unless that is none or more than there are.
    pub(crate) fn keeping(self, keep: Keep) -> Option<Self> {
        match keep {
            Keep::Highest(kept) | Keep::Lowest(kept) if kept == 0 || kept > self.count => None,
            _ => Some(Self { keep, ..self }),
        }
    }

    /// Its sides, if it is one die that can fall more than one way.
    pub(crate) fn as_die(self) -> Option<u32> {
        (self.count == 1 && self.sides > 1).then_some(self.sides)
    }

    fn kept(self) -> u32 {
        match self.keep {
            Keep::All => self.count,
            Keep::Highest(kept) | Keep::Lowest(kept) => kept,
        }
    }

    /// How many dice are thrown.
    #[inline(always)]
    pub fn count(self) -> u32 {
        self.count
    }

    /// Whether its dice are so few that they take no time worth counting.
    #[inline(always)]
    pub fn is_few(self) -> bool {
        self.count <= FEW
    }

    /// The lowest total.
    pub fn lowest(self) -> u64 {
        u64::from(self.kept())
    }

    /// Throws the dice; `below(n)` gives each of `0..n` with equal chance.
    #[inline(always)]
    pub fn throw(self, mut below: impl FnMut(u64) -> u64) -> u64 {
        let sides = u64::from(self.sides);
        if self.keep != Keep::All {
            return self.throw_and_keep(move || below(sides) + 1);
        }
        let mut total = self.count.into();
        for _ in 0..self.count {
            total += below(sides);
        }
        total
    }

    #[cold]
    fn throw_and_keep(self, die: impl FnMut() -> u64) -> u64 {
        const ON_STACK: usize = 16;
        let (count, kept) = (self.count as usize, self.kept() as usize);
        let (mut few, mut many) = ([0; ON_STACK], Vec::new());
        let faces = if count <= ON_STACK {
            &mut few[..count]
        } else {
            many.resize(count, 0);
            &mut many[..]
        };
        faces.fill_with(die);
        faces.sort_unstable();
        let skipped = if matches!(self.keep, Keep::Highest(_)) { count - kept } else { 0 };
        faces[skipped..skipped + kept].iter().sum()
    }

    /// The probability of each total from [`lowest`](Self::lowest) up, unless working it out would
    /// take more than about a second.
    pub fn distribution(self) -> Option<Vec<f64>> {
        let (count, sides, kept) = (f64::from(self.count), f64::from(self.sides), f64::from(self.kept()));
        let totals = kept * sides;
        let steps = match self.keep {
            Keep::All => (count - 1.0) * sides * totals / 2.0,
            _ => sides * kept * (kept * totals + count),
        };
        if steps > 2e9 || totals > 1e7 {
            return None;
        }
        Some(match self.keep {
            Keep::All => self.sum_of_all(),
            Keep::Highest(_) => self.sum_of_highest(),
            // Turning each die upside down turns the lowest into the highest.
            Keep::Lowest(_) => self.sum_of_highest().into_iter().rev().collect(),
        })
    }

    fn sum_of_all(self) -> Vec<f64> {
        let sides = self.sides as usize;
        (0..self.count).fold(vec![1.0], |before, _| {
            let mut after = vec![0.0; before.len() + sides - 1];
            for (total, probability) in before.iter().enumerate() {
                let share = probability / sides as f64;
                after[total..total + sides].iter_mut().for_each(|cell| *cell += share);
            }
            after
        })
    }

    /// Goes through the faces from the top, deciding how many of the dice left show each.
    fn sum_of_highest(self) -> Vec<f64> {
        let (kept, sides) = (self.kept() as usize, self.sides as usize);
        let totals = kept * (sides - 1) + 1;
        let mut result = vec![0.0; totals];
        // `open[n][t]`: exactly n dice, fewer than are kept, are above this face, and total t.
        let mut open = vec![vec![0.0; totals]; kept];
        open[0][0] = 1.0;
        for face in (0..sides).rev() {
            let mut next = vec![vec![0.0; totals]; kept];
            for (placed, row) in open.iter().enumerate() {
                let wanted = kept - placed;
                let showing = binomial(self.count as usize - placed, 1.0 / (face + 1) as f64);
                let enough: f64 = showing[wanted..].iter().sum();
                for (total, &probability) in row.iter().enumerate().filter(|(_, p)| **p > 0.0) {
                    for (dice, share) in showing[..wanted].iter().enumerate() {
                        next[placed + dice][total + dice * face] += probability * share;
                    }
                    result[total + wanted * face] += probability * enough;
                }
            }
            open = next;
        }
        result
    }
}

/// The probability of each number of successes, through logarithms so that many trials do not underflow.
fn binomial(trials: usize, p: f64) -> Vec<f64> {
    let mut log = trials as f64 * libm::log1p(-p);
    (0..=trials)
        .map(|successes| {
            if p == 1.0 {
                return f64::from(successes == trials);
            }
            let probability = libm::exp(log);
            log += libm::log((trials - successes) as f64 / (successes + 1) as f64 * p / (1.0 - p));
            probability
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_distribution_equals_counting_every_throw() {
        for keep in [Keep::All, Keep::Highest(3), Keep::Highest(1), Keep::Lowest(2), Keep::Lowest(4)] {
            let roll = Roll::new(4.0, 6.0).unwrap().keeping(keep).unwrap();
            let distribution = roll.distribution().unwrap();
            let mut counts = vec![0; distribution.len()];
            for mut digits in 0..1296 {
                let total = roll.throw(|sides| {
                    let face = digits % sides;
                    digits /= sides;
                    face
                });
                counts[(total - roll.lowest()) as usize] += 1;
            }
            for (probability, count) in distribution.iter().zip(counts) {
                assert!((probability - f64::from(count) / 1296.0).abs() < 1e-14, "{keep:?}");
            }
        }
    }

    #[test]
    fn twenty_d6_are_101_sums() {
        assert_eq!(Roll::new(20.0, 6.0).unwrap().distribution().unwrap().len(), 101);
    }
}
