//! A type for each moment, which tells [`Triggers`](crate::Triggers) what to wait for.

use skirmish_rules::program::{Moment, Moments};

/// One of the moments of this module, or a tuple of up to six.
pub trait MomentSet: Send + Sync + 'static {
    /// `Moments` cannot be named outside the engine, which seals the trait.
    #[doc(hidden)]
    fn moments() -> Moments;
}

macro_rules! moments {
    ($($moment:ident)*) => {$(
        #[doc = concat!("As `on: ", stringify!($moment), "` in a trigger.")]
        #[derive(Clone, Copy, Debug)]
        pub struct $moment;

        impl MomentSet for $moment {
            fn moments() -> Moments {
                let mut moments = Moments::default();
                moments.add(Moment::$moment);
                moments
            }
        }
    )*};
}

moments! {
    FightStart FightEnd RoundStart RoundEnd TurnStart TurnEnd AfterAttack AfterCast Hitting BeingHit Dealt Damaged
    Healed Defeated Killed LevelUp Applied Expired Acting Targeted BeingHealed Signal Leaving Entered
    Moving Moved Drawn Discarded Exhausted
}

macro_rules! tuples {
    ($(($($set:ident),*))*) => {$(
        impl<$($set: MomentSet),*> MomentSet for ($($set,)*) {
            fn moments() -> Moments {
                Moments::default()$(.union($set::moments()))*
            }
        }
    )*};
}

tuples!((A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E)(A, B, C, D, E, F));
