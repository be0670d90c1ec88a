//! The one door through which all chance comes.
//!
//! Sampling draws from the battle's own stream. For exact odds a [`Tape`] takes its place, and
//! answers each question in turn with every answer that it can have.

use skirmish_formula::{Roll, Stream};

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
        Self { stream: Stream::from_state(state), tape: None }
    }

    pub(crate) fn state(&self) -> [u64; 4] {
        self.stream.state()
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
