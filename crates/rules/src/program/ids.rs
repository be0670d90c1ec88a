//! Indices that know which table they belong to.

use std::marker::PhantomData;
use std::ops::{Deref, Index, IndexMut};

use serde::{Deserialize, Serialize};

/// An index into one kind of [`Table`].
pub trait Id: Copy {
    /// The id of the entry at `index`.
    fn new(index: usize) -> Self;
    /// The id's place in the table.
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(u32);

        impl Id for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A character in one battle. The scenario's come first, in the order listed, then summons.
    CharacterId,
    /// A team.
    TeamId,
    /// A class.
    ClassId,
    /// What a character starts as; those of one `count` share it.
    ProfileId,
    /// A stat.
    StatId,
    /// A pool.
    PoolId,
    /// An ability, item or status.
    FeatureId,
    /// A feature with its params and display name settled.
    GrantId,
    /// A trigger.
    TriggerId,
    /// A place in the rules at which a character picks one of several things.
    ChoiceId,
    /// A tactic.
    TacticId,
    /// A fight of the scenario.
    FightId,
    /// A map of the scenario.
    MapId,
    /// A name that formulas can test for: a tag, a kind of damage, a class or a feature.
    Word,
}

impl PoolId {
    /// Health, which every ruleset has.
    pub const HEALTH: Self = Self(0);
    /// Mana, which every ruleset has.
    pub const MANA: Self = Self(1);
}

/// A list indexed by one kind of id.
#[derive(Clone, Debug, PartialEq)]
pub struct Table<I, T>(Vec<T>, PhantomData<I>);

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I: Id, T> Table<I, T> {
    /// Adds an entry and returns its id.
    pub fn push(&mut self, entry: T) -> I {
        self.0.push(entry);
        I::new(self.0.len() - 1)
    }

    /// Keeps the first `length` entries.
    pub fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }

    /// Every id, in order.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + use<I, T> {
        (0..self.0.len()).map(I::new)
    }

    /// The first entry that is `wanted`.
    pub fn find(&self, wanted: impl FnMut(&T) -> bool) -> Option<I> {
        self.0.iter().position(wanted).map(I::new)
    }
}

impl<I, T> FromIterator<T> for Table<I, T> {
    fn from_iter<E: IntoIterator<Item = T>>(entries: E) -> Self {
        Self(entries.into_iter().collect(), PhantomData)
    }
}

impl<I, T> Deref for Table<I, T> {
    type Target = [T];
    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;
    #[inline]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}
