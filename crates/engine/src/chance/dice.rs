//! The sources of chance.

use bevy_ecs::prelude::*;
use skirmish_formula::{Roll, Stream};

use super::tape::Tape;

/// What the rules draw on.
pub(crate) trait Chance {
    /// One of `0..count`, each with equal chance. The count is at least 2.
    fn pick(&mut self, count: u64) -> u64;
    fn chance(&mut self, probability: f64) -> bool;
    fn roll(&mut self, roll: &Roll) -> i64;
    /// The tape, if every outcome is being gone through.
    fn tape(&mut self) -> Option<&mut Tape>;
    fn lend(&mut self) -> AnyDice<'_>;

    /// One of `0..count`. A choice of one draws nothing.
    fn below(&mut self, count: u64) -> u64 {
        if count == 1 { 0 } else { self.pick(count) }
    }

    /// The index of one of some weights, none of them 0, each with a chance in proportion.
    fn weighted<W: Copy + Into<u64>>(&mut self, weights: &[W]) -> usize {
        if weights.len() == 1 {
            return 0;
        }
        let total: u64 = weights.iter().copied().map(W::into).sum();
        if let Some(tape) = self.tape() {
            let share = |index| weights[index as usize].into() as f64 / total as f64;
            return tape.choose(weights.len() as u64, share) as usize;
        }
        let (drawn, mut passed) = (self.pick(total), 0);
        let is_passed = |weight: &&W| {
            passed += (**weight).into();
            passed <= drawn
        };
        weights.iter().take_while(is_passed).count()
    }

    /// Puts `items` in an order chosen by chance.
    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.pick(last as u64 + 1) as usize);
        }
    }

    /// Whether the pass should stop here. The ways through a pass multiply, while those that reach the same
    /// state at its end are merged.
    fn wants_break(&mut self) -> bool {
        self.tape().is_some_and(Tape::breaks_here)
    }

    /// Goes on with dice that depend only on a seed and on these three numbers, which tell one turn from another.
    fn start_afresh(&mut self, _seed: u64, _turn: [u64; 3]) {}

    /// Hands the round to a rule that reads it. Exact odds set rounds apart only if one does.
    fn noting_round(&self, round: u32) -> u32 {
        round
    }
}

impl Chance for Stream {
    fn start_afresh(&mut self, seed: u64, [round, time, who]: [u64; 3]) {
        *self = stream(seed.wrapping_add(time), round << 32 | who);
    }

    fn pick(&mut self, count: u64) -> u64 {
        Stream::below(self, count)
    }

    fn chance(&mut self, probability: f64) -> bool {
        Stream::chance(self, probability)
    }

    fn roll(&mut self, roll: &Roll) -> i64 {
        Stream::roll(self, roll)
    }

    fn tape(&mut self) -> Option<&mut Tape> {
        None
    }

    fn lend(&mut self) -> AnyDice<'_> {
        AnyDice::Stream(self)
    }
}

impl Chance for Tape {
    fn pick(&mut self, count: u64) -> u64 {
        self.choose(count, |_| 1.0 / count as f64)
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.choose(2, |answer| if answer == 0 { probability } else { 1.0 - probability }) == 0
    }

    fn roll(&mut self, roll: &Roll) -> i64 {
        self.total(roll)
    }

    fn tape(&mut self) -> Option<&mut Tape> {
        Some(self)
    }

    fn lend(&mut self) -> AnyDice<'_> {
        AnyDice::Tape(self)
    }

    fn noting_round(&self, round: u32) -> u32 {
        self.note_round();
        round
    }
}

/// A battle's source of chance.
#[derive(Component, Debug)]
pub(crate) enum Dice {
    Stream(Stream),
    Tape(Box<Tape>),
}

/// The finaliser of SplitMix64: a bijection that spreads each bit over all others. It is written out, because a battle
/// must stay what it is.
#[inline]
pub fn mix(value: u64) -> u64 {
    let z = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

fn stream(seed: u64, number: u64) -> Stream {
    let a = mix(number ^ mix(seed));
    let b = mix(seed ^ mix(a));
    Stream::from_state([a, b, mix(b), mix(mix(b))])
}

impl Dice {
    /// The stream of one battle. No two pairs of seed and battle share one.
    pub(crate) fn new(seed: u64, battle: u64) -> Self {
        Self::Stream(stream(seed, battle))
    }

    /// All that the future of a stream depends on.
    pub(crate) fn state(&self) -> [u64; 4] {
        if let Self::Stream(stream) = self { stream.state() } else { [0; 4] }
    }
}

/// Any source of chance, borrowed. A program's own systems are compiled against this one type.
pub(crate) enum AnyDice<'a> {
    Stream(&'a mut Stream),
    Tape(&'a mut Tape),
}

/// Implements `Chance` for an enum of a stream and a tape.
macro_rules! either {
    ($($dice:ty),*) => {$(
        impl Chance for $dice {
            fn start_afresh(&mut self, seed: u64, turn: [u64; 3]) {
                if let Self::Stream(stream) = self {
                    stream.start_afresh(seed, turn);
                }
            }

            fn pick(&mut self, count: u64) -> u64 {
                match self {
                    Self::Stream(stream) => stream.pick(count),
                    Self::Tape(tape) => tape.pick(count),
                }
            }

            fn chance(&mut self, probability: f64) -> bool {
                match self {
                    Self::Stream(stream) => Stream::chance(stream, probability),
                    Self::Tape(tape) => tape.chance(probability),
                }
            }

            fn roll(&mut self, roll: &Roll) -> i64 {
                match self {
                    Self::Stream(stream) => Stream::roll(stream, roll),
                    Self::Tape(tape) => tape.roll(roll),
                }
            }

            fn tape(&mut self) -> Option<&mut Tape> {
                if let Self::Tape(tape) = self { Some(tape) } else { None }
            }

            fn lend(&mut self) -> AnyDice<'_> {
                match self {
                    Self::Stream(stream) => AnyDice::Stream(stream),
                    Self::Tape(tape) => AnyDice::Tape(tape),
                }
            }

            fn noting_round(&self, round: u32) -> u32 {
                if let Self::Tape(tape) = self { tape.noting_round(round) } else { round }
            }
        }
    )*};
}

either!(Dice, AnyDice<'_>);
