//! The Rust types that RON may name: a program's own components and effects.

use std::any::Any;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde::de::DeserializeOwned;

use crate::choices::Moments;
use crate::diagnostic::Problem;
use crate::tree::{self, Node};

/// A value of a registered type.
pub type Payload = Arc<dyn Any + Send + Sync>;

pub(crate) type Decoder = fn(&Node) -> Result<Payload, Vec<Problem>>;

/// Names, and how to read the type behind each.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    pub(crate) components: IndexMap<String, Decoder>,
    pub(crate) effects: IndexMap<String, Decoder>,
    pub(crate) numbers: IndexSet<String>,
    pub(crate) has_systems: bool,
    /// The moments that those systems wait for.
    pub(crate) moments: Moments,
}

impl Registry {
    /// Says whether the program has systems of its own, which may use what no rule mentions, and which moments
    /// they wait for.
    #[must_use]
    pub fn with_systems(self, has_systems: bool, moments: Moments) -> Self {
        Self { has_systems, moments, ..self }
    }

    /// Lets `components` name `T`. False if the name is taken.
    pub fn component<T: DeserializeOwned + Send + Sync + 'static>(&mut self, name: &str) -> bool {
        self.components.insert(name.into(), decode::<T>).is_none()
    }

    /// Makes `name` a stat of every character, whose value the program supplies. False if the name is taken.
    pub fn number(&mut self, name: &str) -> bool {
        self.numbers.insert(name.into())
    }

    /// Lets `Custom` name `T`. False if the name is taken.
    pub fn effect<T: DeserializeOwned + Send + Sync + 'static>(&mut self, name: &str) -> bool {
        self.effects.insert(name.into(), decode::<T>).is_none()
    }
}

fn decode<T: DeserializeOwned + Send + Sync + 'static>(node: &Node) -> Result<Payload, Vec<Problem>> {
    Ok(Arc::new(tree::deserialize_own::<T>(node)?))
}
