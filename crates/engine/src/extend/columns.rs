//! Where the fused schedule keeps a program's components.
//!
//! It reads the engine's components as slices of one table. On the entities, a program's components would put their
//! bearers in other tables, so each kind has a column here, by character.

use std::any::Any;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use skirmish_rules::Payload;
use skirmish_rules::program::{CharacterId, Id};

/// A `Vec<Option<T>>` of one component.
pub(crate) trait Column: Any + Send + Sync {
    /// Takes the component off the characters from `first` on.
    fn clear_from(&mut self, first: usize);
    fn set(&mut self, who: CharacterId, value: &Payload);
    fn get(&self, who: CharacterId) -> Option<&dyn Any>;
    fn copy(&self, who: CharacterId) -> Option<Payload>;
}

impl<T: Clone + Send + Sync + 'static> Column for Vec<Option<T>> {
    fn clear_from(&mut self, first: usize) {
        self.truncate(first);
    }

    fn set(&mut self, who: CharacterId, value: &Payload) {
        self.resize(self.len().max(who.index() + 1), None);
        self[who.index()] = value.downcast_ref().cloned();
    }

    fn get(&self, who: CharacterId) -> Option<&dyn Any> {
        Some(self[..].get(who.index())?.as_ref()?)
    }

    fn copy(&self, who: CharacterId) -> Option<Payload> {
        Some(Arc::new(self[..].get(who.index())?.clone()?))
    }
}

/// A column for each registered component, or none if no system could change any. Only a fused `World` has this.
#[derive(Resource, Default)]
pub(crate) struct OwnColumns(pub(crate) Vec<Box<dyn Column>>);

impl OwnColumns {
    /// Makes them hold just these components, each with the index of its kind and its bearer.
    pub(crate) fn put(&mut self, all: &[(usize, CharacterId, Payload)]) {
        self.0.iter_mut().for_each(|column| column.clear_from(0));
        for (kind, who, value) in all {
            if let Some(column) = self.0.get_mut(*kind) {
                column.set(*who, value);
            }
        }
    }

    /// The index of each kind with each of so many characters, in the order in which copies and keys have them.
    pub(crate) fn cells(&self, characters: usize) -> impl Iterator<Item = (usize, CharacterId)> + use<> {
        (0..self.0.len()).flat_map(move |kind| (0..characters).map(move |who| (kind, CharacterId::new(who))))
    }
}
