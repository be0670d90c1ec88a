//! State to bytes and back, reusing the memory that is already there.
//!
//! The macros take every field apart by name, so a field that is added without being packed does not compile.

use std::num::NonZeroU32;

use skirmish_formula::Fixed;
use skirmish_rules::program::*;
use smallvec::{Array, SmallVec};

use crate::character::{Carried, Gauge, Known, Status};
use crate::state::*;

pub(super) trait Pack: Sized {
    fn pack(&self, out: &mut Vec<u8>);
    /// Reads what `pack` wrote. The bytes never come from outside the process.
    fn unpack(input: &mut &[u8]) -> Self;

    #[inline(always)]
    fn refill(&mut self, input: &mut &[u8]) {
        *self = Self::unpack(input);
    }
}

impl<const N: usize> Pack for [u8; N] {
    #[inline(always)]
    fn pack(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self);
    }

    #[inline(always)]
    fn unpack(input: &mut &[u8]) -> Self {
        let (bytes, rest) = input.split_first_chunk().expect("a snapshot is read as it was written");
        *input = rest;
        *bytes
    }
}

/// Nearly all counts and ids are small, and those take one byte.
impl Pack for u64 {
    #[inline(always)]
    fn pack(&self, out: &mut Vec<u8>) {
        out.push((*self).min(u8::MAX.into()) as u8);
        if *self >= u8::MAX.into() {
            self.to_le_bytes().pack(out);
        }
    }

    #[inline(always)]
    fn unpack(input: &mut &[u8]) -> Self {
        match <[u8; 1]>::unpack(input) {
            [u8::MAX] => Self::from_le_bytes(Pack::unpack(input)),
            [small] => small.into(),
        }
    }
}

macro_rules! pack_as_number {
    ($($type:ty: $to:expr, $from:expr;)*) => {$(
        impl Pack for $type {
            #[inline(always)]
            fn pack(&self, out: &mut Vec<u8>) {
                $to(*self).pack(out);
            }

            #[inline(always)]
            fn unpack(input: &mut &[u8]) -> Self {
                $from(Pack::unpack(input))
            }
        }
    )*};
}

pack_as_number! {
    u8: u8::to_le_bytes, u8::from_le_bytes;
    u32: u64::from, |n: u64| n as u32;
    NonZeroU32: NonZeroU32::get, |n: u32| NonZeroU32::MIN.saturating_add(n - 1);
    usize: |n| n as u64, |n: u64| n as usize;
    Moments: |moments: Moments| moments.0, Moments;
    GrantSet: |set: GrantSet| set.0, GrantSet;
    bool: u8::from, |n: u8| n != 0;
    // Adding 0 makes the two zeros one.
    f64: |x: f64| (x + 0.0).to_le_bytes(), f64::from_le_bytes;
    Fixed: |x: Fixed| x.millionths().to_le_bytes(), |n| Fixed::from_millionths(i64::from_le_bytes(n));
}

macro_rules! pack_ids {
    ($($id:ident),*) => {
        pack_as_number! { $($id: |id: $id| id.index() as u64, |n: u64| $id::new(n as usize);)* }
    };
}

pack_ids!(CharacterId, TeamId, ProfileId, PoolId, FeatureId, GrantId, TriggerId, FightId, Word);

impl<T: Pack> Pack for Option<T> {
    #[inline(always)]
    fn pack(&self, out: &mut Vec<u8>) {
        self.is_some().pack(out);
        self.iter().for_each(|value| value.pack(out));
    }

    #[inline(always)]
    fn unpack(input: &mut &[u8]) -> Self {
        bool::unpack(input).then(|| T::unpack(input))
    }
}

impl<A: Pack, B: Pack> Pack for (A, B) {
    #[inline(always)]
    fn pack(&self, out: &mut Vec<u8>) {
        self.0.pack(out);
        self.1.pack(out);
    }

    #[inline(always)]
    fn unpack(input: &mut &[u8]) -> Self {
        (A::unpack(input), B::unpack(input))
    }
}

/// Packs numbers whose count is known to the reader. None is -0.
pub(super) fn pack_numbers(numbers: &[f64], out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + size_of_val(numbers), 0);
    out[start..]
        .as_chunks_mut()
        .0
        .iter_mut()
        .zip(numbers)
        .for_each(|(bytes, number)| *bytes = number.to_le_bytes());
}

#[inline(always)]
pub(super) fn refill_numbers(numbers: &mut [f64], input: &mut &[u8]) {
    let bytes;
    (bytes, *input) = input.split_at(size_of_val(numbers));
    numbers
        .iter_mut()
        .zip(bytes.as_chunks().0)
        .for_each(|(number, bytes)| *number = f64::from_le_bytes(*bytes));
}

macro_rules! pack_lists {
    ($([$($bounds:tt)*] $list:ty, $push:ident;)*) => {$(
        impl<$($bounds)*> Pack for $list {
            #[inline(always)]
            fn pack(&self, out: &mut Vec<u8>) {
                self.len().pack(out);
                self.iter().for_each(|item| item.pack(out));
            }

            fn unpack(input: &mut &[u8]) -> Self {
                let mut list = Self::default();
                list.refill(input);
                list
            }

            #[inline(always)]
            fn refill(&mut self, input: &mut &[u8]) {
                self.clear();
                (0..usize::unpack(input)).for_each(|_| self.$push(Pack::unpack(input)));
            }
        }
    )*};
}

pack_lists! {
    [T: Pack] Vec<T>, push;
    [T: Pack + Copy] TurnQueue<T>, join;
    [A: Array<Item: Pack>] SmallVec<A>, push;
}

macro_rules! pack_structs {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl Pack for $name {
            #[inline(always)]
            fn pack(&self, out: &mut Vec<u8>) {
                let Self { $($field),* } = self;
                $($field.pack(out);)*
            }

            #[inline(always)]
            fn unpack(input: &mut &[u8]) -> Self {
                Self { $($field: Pack::unpack(input)),* }
            }
        }
    )*};
}

pack_structs! {
    Summary { moments, has_statuses, skips_turns }
    Gauge { current, max }
    Known { ability, ready_in }
    Carried { item, count, equipped }
    Status { status, source, turns, counting, locals }
    Summoned { number, by }
    Intent { action, target }
    Place { who, at, came_up }
    Parties { owner, target, source }
    Occasion { kind, using }
    Use { who, trigger, times }
    Fall { who, by, cause }
    Blow { attacker, victim, amount, kind, origin, locals, mitigated, one_of_several, quiet, dealt, cause }
    Frame { address, locals, picked, parties, origin, occasion, trigger, intercepts, pending, finished, target_was_down, owner_was_down, of_status, cause }
}

macro_rules! pack_enums {
    ($($name:ident { $($variant:ident $(($value:ident))? $({ $($field:ident),* })?),* })*) => {$(
        impl Pack for $name {
            #[inline(always)]
            fn pack(&self, out: &mut Vec<u8>) {
                enum Tag { $($variant),* }
                match self {
                    $(Self::$variant $(($value))? $({ $($field),* })? => {
                        out.push(Tag::$variant as u8);
                        $($value.pack(out);)?
                        $($($field.pack(out);)*)?
                    })*
                }
            }

            #[inline(always)]
            fn unpack(input: &mut &[u8]) -> Self {
                enum Tag { $($variant),* }
                let tag = u8::unpack(input);
                $(if tag == Tag::$variant as u8 {
                    $(let $value = Pack::unpack(input);)?
                    return Self::$variant $(($value))? $({ $($field: Pack::unpack(input)),* })?;
                })*
                unreachable!("a snapshot holds only the tags that were packed")
            }
        }
    )*};
}

pack_enums! {
    Presence { Waiting, Standing, Defeated, Gone }
    Ending { Win(team), Draw, Timeout, Undecided }
    Action { Attack, Cast(grant), Use(grant) }
    Origin { Attack, Trigger, Script, Code, Feature(grant) }
    Stage {
        Setup, Script, FightStarted, RoundStarted, Declaring, NextTurn, Choosing, Chosen, Acted, Closing, Closed, StepDone,
        RoundEnded, FightEnded, Over
    }
    Moment {
        FightStart, FightEnd, RoundStart, RoundEnd, TurnStart, TurnEnd, AfterAttack, AfterCast, Hitting, BeingHit, Dealt,
        Damaged, Healed, Defeated, Killed, LevelUp, Applied, Expired
    }
    Request {
        Damage { amount, kind }, Change { pool, amount }, Revive { health }, Apply { status, turns }, Remove { status },
        Perform { ability }
    }
    Task {
        Run { frame }, Hit { blow }, Fall { fall }, Raise { on, parties, occasion, cause }, RaiseForAll { on, next, end, cause },
        DoForTeam { next, end }, Expire { who }, Requested { request, parties, cause }, Gain { who, xp, quiet, cause },
        CheckLevel { who, cause }, LevelUp { who, cause }, Enter { who, by, quiet, cause }, Refresh { who },
        Summon { profile, by, quiet, cause }, Dismiss {}
    }
}
