//! State to bytes and back, reusing the memory that is already there.
//!
//! The macros take every field apart by name, so a field that is added without being packed does not compile.

use std::collections::VecDeque;

use skirmish_formula::Fixed;
use skirmish_rules::program::*;
use smallvec::{Array, SmallVec};

use crate::character::{Carried, Gauge, Known, Status};
use crate::state::*;

pub(super) trait Pack: Sized {
    fn pack(&self, out: &mut Vec<u8>);
    /// Reads what `pack` wrote. The bytes never come from outside the process.
    fn unpack(input: &mut &[u8]) -> Self;

    #[inline]
    fn refill(&mut self, input: &mut &[u8]) {
        *self = Self::unpack(input);
    }
}

impl Pack for u64 {
    #[inline]
    fn pack(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

    #[inline]
    fn unpack(input: &mut &[u8]) -> Self {
        let (mut value, mut shift) = (0, 0);
        while let Some((&byte, rest)) = input.split_first() {
            (*input, value, shift) = (rest, value | u64::from(byte & 0x7F) << shift, shift + 7);
            if byte < 0x80 {
                break;
            }
        }
        value
    }
}

macro_rules! pack_as_number {
    ($($type:ty: $to:expr, $from:expr;)*) => {$(
        impl Pack for $type {
            #[inline]
            fn pack(&self, out: &mut Vec<u8>) {
                u64::pack(&$to(*self), out);
            }

            #[inline]
            fn unpack(input: &mut &[u8]) -> Self {
                $from(u64::unpack(input))
            }
        }
    )*};
}

pack_as_number! {
    u8: u64::from, |n| n as u8;
    u32: u64::from, |n| n as u32;
    usize: |n| n as u64, |n| n as usize;
    bool: u64::from, |n| n != 0;
    // Round numbers end in zero bytes, which this way round take no room.
    f64: |x: f64| (x + 0.0).to_bits().swap_bytes(), |n: u64| f64::from_bits(n.swap_bytes());
    Fixed: |x: Fixed| x.millionths() as u64, |n| Fixed::from_millionths(n as i64);
}

macro_rules! pack_ids {
    ($($id:ident),*) => {
        pack_as_number! { $($id: |id: $id| id.index() as u64, |n| $id::new(n as usize);)* }
    };
}

pack_ids!(CharacterId, TeamId, ProfileId, PoolId, FeatureId, GrantId, TriggerId, FightId, Word);

impl<T: Pack> Pack for Option<T> {
    #[inline]
    fn pack(&self, out: &mut Vec<u8>) {
        self.is_some().pack(out);
        self.iter().for_each(|value| value.pack(out));
    }

    #[inline]
    fn unpack(input: &mut &[u8]) -> Self {
        bool::unpack(input).then(|| T::unpack(input))
    }
}

impl<A: Pack, B: Pack> Pack for (A, B) {
    fn pack(&self, out: &mut Vec<u8>) {
        self.0.pack(out);
        self.1.pack(out);
    }

    fn unpack(input: &mut &[u8]) -> Self {
        (A::unpack(input), B::unpack(input))
    }
}

macro_rules! pack_lists {
    ($([$($bounds:tt)*] $list:ty, $push:ident;)*) => {$(
        impl<$($bounds)*> Pack for $list {
            #[inline]
            fn pack(&self, out: &mut Vec<u8>) {
                self.len().pack(out);
                self.iter().for_each(|item| item.pack(out));
            }

            fn unpack(input: &mut &[u8]) -> Self {
                let mut list = Self::new();
                list.refill(input);
                list
            }

            #[inline]
            fn refill(&mut self, input: &mut &[u8]) {
                self.clear();
                (0..usize::unpack(input)).for_each(|_| self.$push(Pack::unpack(input)));
            }
        }
    )*};
}

pack_lists! {
    [T: Pack] Vec<T>, push;
    [T: Pack] VecDeque<T>, push_back;
    [A: Array<Item: Pack>] SmallVec<A>, push;
}

macro_rules! pack_structs {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl Pack for $name {
            #[inline]
            fn pack(&self, out: &mut Vec<u8>) {
                let Self { $($field),* } = self;
                $($field.pack(out);)*
            }

            #[inline]
            fn unpack(input: &mut &[u8]) -> Self {
                Self { $($field: Pack::unpack(input)),* }
            }
        }
    )*};
}

pack_structs! {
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
    Frame { address, locals, picked, parties, origin, occasion, trigger, intercepts, pending, finished, target_was_down, owner_was_down, cause }
}

macro_rules! pack_enums {
    ($($name:ident { $($variant:ident $(($value:ident))? $({ $($field:ident),* })?),* })*) => {$(
        impl Pack for $name {
            #[inline]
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

            #[inline]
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
