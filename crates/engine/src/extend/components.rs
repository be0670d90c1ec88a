//! What the engine can do with a program's component without knowing its type.

use std::any::{Any, TypeId};
use std::sync::Arc;

use bevy_ecs::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use skirmish_rules::Payload;
use smallvec::SmallVec;

use super::columns::Column;

/// A component as part of a state's key. Its first byte says whether the rest is `postcard` or RON.
pub(crate) type Encoded = SmallVec<[u8; 24]>;

const POSTCARD: u8 = 0;
const RON: u8 = 1;

/// One registered component.
#[derive(Clone)]
pub(crate) struct ComponentKind {
    pub(crate) name: String,
    pub(super) type_id: TypeId,
    pub(crate) remove: fn(&mut EntityWorldMut<'_>),
    pub(crate) insert: fn(&mut EntityWorldMut<'_>, &Payload),
    /// A copy of it, if the entity has one, and the way to make the entity's own equal to such a copy.
    pub(crate) copy: fn(EntityRef<'_>) -> Option<Payload>,
    pub(crate) clone_from: fn(&mut EntityWorldMut<'_>, &Payload),
    /// A copy as RON, and back.
    pub(crate) write: fn(&Payload) -> Result<String, String>,
    pub(crate) read: fn(&str) -> Result<Payload, String>,
    /// A value as part of a key, and back.
    pub(crate) encode: fn(&dyn Any) -> Result<Encoded, String>,
    pub(crate) decode: fn(&[u8]) -> Option<Payload>,
    pub(super) column: fn() -> Box<dyn Column>,
}

impl ComponentKind {
    pub(super) fn of<T: Component + Clone + PartialEq + Serialize + DeserializeOwned>(name: &str) -> Self {
        Self {
            name: name.into(),
            type_id: TypeId::of::<T>(),
            remove: |entity| _ = entity.remove::<T>(),
            insert: |entity, payload| {
                _ = payload.downcast_ref::<T>().map(|value| entity.insert(value.clone()))
            },
            copy: |entity| entity.get::<T>().map(|value| Arc::new(value.clone()) as Payload),
            clone_from: |entity, copy| {
                _ = copy
                    .downcast_ref::<T>()
                    .map(|copy| entity.modify_component(|own: &mut T| own.clone_from(copy)))
            },
            write: |copy| copy.downcast_ref::<T>().map_or(Ok(String::new()), round_trip),
            read: |text| Ok(Arc::new(ron::from_str::<T>(text).map_err(|error| error.to_string())?)),
            encode: |value| value.downcast_ref::<T>().map_or(Ok(Encoded::new()), encode),
            decode: |bytes| match bytes.split_first()? {
                (&POSTCARD, rest) => Some(Arc::new(postcard::from_bytes::<T>(rest).ok()?)),
                (_, rest) => Some(Arc::new(ron::de::from_bytes::<T>(rest).ok()?)),
            },
            column: || Box::new(Vec::<Option<T>>::new()),
        }
    }
}

/// `postcard` is many times as fast as RON, but cannot read back an untagged enum, a flattened struct or a skipped field.
fn encode<T: PartialEq + Serialize + DeserializeOwned>(value: &T) -> Result<Encoded, String> {
    let compact = postcard::to_extend(value, Encoded::from_slice(&[POSTCARD])).ok();
    match compact.filter(|bytes| postcard::from_bytes::<T>(&bytes[1..]).is_ok_and(|copy| copy == *value)) {
        Some(bytes) => Ok(bytes),
        None => Ok([RON].into_iter().chain(round_trip(value)?.bytes()).collect()),
    }
}

/// A value's RON, provided that reading it gives the value back.
fn round_trip<T: PartialEq + Serialize + DeserializeOwned>(value: &T) -> Result<String, String> {
    let text = ron::to_string(value).map_err(|error| error.to_string())?;
    match ron::from_str::<T>(&text) {
        Ok(copy) if copy == *value => Ok(text),
        Ok(_) => Err(format!("`{text}` reads back as another value")),
        Err(error) => Err(error.to_string()),
    }
}
