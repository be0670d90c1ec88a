//! The three things that rules are generic over, as one parameter.

use crate::chance::Chance;
use crate::character::{Store, StoreMut};
use crate::observe::Observer;

/// How characters are found, where chance comes from, and what is kept of what happens. It is a tuple of those.
pub(crate) trait Access {
    type Characters: Store;
    type Chance: Chance;
    type Observer: Observer;
}

impl<S: Store, C: Chance, O: Observer> Access for (S, C, O) {
    type Characters = S;
    type Chance = C;
    type Observer = O;
}

/// An [`Access`] that can change characters.
pub(crate) trait Mode: Access<Characters: StoreMut> {}

impl<A: Access<Characters: StoreMut>> Mode for A {}
