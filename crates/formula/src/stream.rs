//! Where sampled chance comes from.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::Roll;

/// A stream of random numbers, which is the same on every platform and in every version.
#[derive(Clone, Debug)]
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

    /// True with this probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        ((self.0.next_u64() >> 11) as i64 as f64) < probability * (1_u64 << 53) as f64
    }

    /// The total of a roll.
    #[inline]
    pub fn roll(&mut self, roll: &Roll) -> i64 {
        roll.throw(|sides| self.below(sides))
    }
}

#[cold]
fn is_fair(fraction: u64, count: u64) -> bool {
    fraction >= count.wrapping_neg() % count
}
