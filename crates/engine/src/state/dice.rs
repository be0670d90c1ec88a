//! The one door through which all chance comes.
//!
//! Sampling draws from the battle's own stream. For exact odds a [`Tape`] takes its place, and
//! answers each question in turn with every answer that it can have.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use skirmish_formula::Roll;

use super::Tape;

#[derive(Debug)]
pub(crate) struct Dice {
    stream: Stream,
    pub(crate) tape: Option<Box<Tape>>,
}

/// The finaliser of SplitMix64: a bijection that spreads each bit over all others.
fn mix(value: u64) -> u64 {
    let z = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

impl Dice {
    /// The stream of one battle. No two pairs of seed and battle share one.
    pub(crate) fn new(seed: u64, battle: u64) -> Self {
        let a = mix(battle ^ mix(seed));
        let b = mix(seed ^ mix(a));
        Self::from_state([a, b, mix(b), mix(mix(b))])
    }

    pub(crate) fn from_state(state: [u64; 4]) -> Self {
        let mut bytes = [0; 32];
        for (chunk, word) in bytes.as_chunks_mut().0.iter_mut().zip(state) {
            *chunk = word.to_le_bytes();
        }
        Self { stream: Stream(Xoshiro256PlusPlus::from_seed(bytes)), tape: None }
    }

    pub(crate) fn state(&self) -> [u64; 4] {
        let bytes = self.stream.0.state();
        std::array::from_fn(|index| u64::from_le_bytes(bytes.as_chunks().0[index]))
    }

    /// The stream, unless a tape has taken its place.
    #[inline(always)]
    pub(crate) fn stream(&mut self) -> Option<&mut Stream> {
        self.tape.is_none().then_some(&mut self.stream)
    }

    /// One of `0..count`, each with equal chance.
    #[inline(always)]
    pub(crate) fn below(&mut self, count: u64) -> u64 {
        match &mut self.tape {
            _ if count == 1 => 0,
            Some(tape) => tape.choose(count, move |_| 1.0 / count as f64),
            None => self.stream.below(count),
        }
    }

    #[inline(always)]
    pub(crate) fn chance(&mut self, probability: f64) -> bool {
        match &mut self.tape {
            Some(tape) => {
                tape.choose(2, move |answer| if answer == 0 { probability } else { 1.0 - probability }) == 0
            }
            None => self.stream.chance(probability),
        }
    }

    #[inline(never)]
    pub(crate) fn roll(&mut self, roll: Roll) -> u64 {
        match &mut self.tape {
            Some(tape) => tape.roll(roll),
            None => self.stream.roll(roll),
        }
    }

    /// Puts `items` in an order chosen by chance.
    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }

    /// Whether the pass should stop at the next chance to. The ways through a pass multiply, while
    /// those that reach the same state at its end are merged.
    #[inline(always)]
    pub(crate) fn wants_break(&self) -> bool {
        self.tape.as_ref().is_some_and(|tape| tape.wants_break())
    }
}

/// A battle's random numbers.
#[derive(Debug)]
pub(crate) struct Stream(Xoshiro256PlusPlus);

impl Stream {
    /// Lemire's method, which is exactly uniform. It is written out because its output must never change.
    #[inline(always)]
    pub(crate) fn below(&mut self, count: u64) -> u64 {
        loop {
            let wide = u128::from(self.0.next_u64()) * u128::from(count);
            if wide as u64 >= count || is_fair(wide as u64, count) {
                return (wide >> 64) as u64;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn chance(&mut self, probability: f64) -> bool {
        ((self.0.next_u64() >> 11) as i64 as f64) < probability * (1_u64 << 53) as f64
    }

    #[inline(always)]
    pub(crate) fn roll(&mut self, roll: Roll) -> u64 {
        roll.throw(|sides| self.below(sides))
    }
}

#[inline(always)]
fn is_fair(fraction: u64, count: u64) -> bool {
    std::hint::cold_path();
    fraction >= count.wrapping_neg() % count
}
