//! Where sampled chance comes from.

use std::hint::cold_path;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::Roll;

/// A stream of random numbers, which is the same on every platform and in every version.
#[derive(Debug)]
pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    /// The stream that goes on from a [`state`](Self::state).
    pub fn from_state(state: [u64; 4]) -> Self {
        let mut bytes = [0; 32];
        for (chunk, word) in bytes.as_chunks_mut().0.iter_mut().zip(state) {
            *chunk = word.to_le_bytes();
        }
        Self(Xoshiro256PlusPlus::from_seed(bytes))
    }

    /// All that its future depends on.
    pub fn state(&self) -> [u64; 4] {
        let bytes = self.0.state();
        std::array::from_fn(|index| u64::from_le_bytes(bytes.as_chunks().0[index]))
    }

    /// One of `0..count`, by Lemire's method, which is exactly uniform.
    /// It is written out because its output must never change.
    #[inline(always)]
    pub fn below(&mut self, count: u64) -> u64 {
        loop {
            let wide = u128::from(self.0.next_u64()) * u128::from(count);
            if wide as u64 >= count || is_fair(wide as u64, count) {
                return (wide >> 64) as u64;
            }
        }
    }

    /// The sum of some dice, unless one might have to be thrown again; the stream is then as it was.
    /// Leaving that case to [`below`](Self::below) frees the registers that its division would take.
    #[inline(always)]
    pub(crate) fn sum_at_once(&mut self, count: u32, sides: u64) -> Option<u64> {
        let (mut ahead, mut total) = (self.0.clone(), u64::from(count));
        for _ in 0..count {
            let wide = u128::from(ahead.next_u64()) * u128::from(sides);
            if (wide as u64) < sides {
                cold_path();
                return None;
            }
            total += (wide >> 64) as u64;
        }
        self.0 = ahead;
        Some(total)
    }

    /// True with this probability.
    #[inline(always)]
    pub fn chance(&mut self, probability: f64) -> bool {
        ((self.0.next_u64() >> 11) as i64 as f64) < probability * (1_u64 << 53) as f64
    }

    /// The total of a roll.
    #[inline(always)]
    pub fn roll(&mut self, roll: Roll) -> u64 {
        roll.throw(|sides| self.below(sides))
    }
}

#[cold]
fn is_fair(fraction: u64, count: u64) -> bool {
    fraction >= count.wrapping_neg() % count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_at_once_is_that_of_the_dice_one_by_one_or_leaves_the_stream_alone() {
        // With this many sides, one die in four might have to be thrown again.
        let (sides, mut stream, mut given_up) = ((1 << 62) + 1, Stream::from_state([1, 2, 3, 4]), 0);
        for _ in 0..1000 {
            let mut other = Stream::from_state(stream.state());
            let at_once = other.sum_at_once(2, sides);
            given_up += u32::from(at_once.is_none());
            let sum = at_once.unwrap_or_else(|| 2 + other.below(sides) + other.below(sides));
            assert_eq!(sum, 2 + stream.below(sides) + stream.below(sides));
            assert_eq!(other.state(), stream.state());
        }
        // Seven in sixteen, give or take four standard errors.
        assert!((375..500).contains(&given_up), "{given_up}");
    }
}
