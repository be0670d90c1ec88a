//! The types through which a spec asks `de` for more than a value: its place, or its whole subtree. Serde has no channel for
//! that, so each asks under a special name.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::Deserialize;
use serde::de::{self, Visitor};

use crate::Span;

pub(super) const SPANNED: &str = "$spanned";
pub(super) const RAW: &str = "$raw";
/// Asks for a record as `Some(record)`, and for anything else as it is.
pub(crate) const NAME_OR: &str = "$name_or";

/// A value with its place.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spanned<T> {
    pub(crate) span: Span,
    pub(crate) value: T,
}

impl<T> Deref for Spanned<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Spanned<T> {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Parts<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Parts<T> {
            type Value = Spanned<T>;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a value with its place")
            }
            fn visit_map<A: de::MapAccess<'de>>(self, mut parts: A) -> Result<Self::Value, A::Error> {
                let [source, start, end] = parts.next_key()?.unwrap_or_default();
                Ok(Spanned { span: Span { source, start, end }, value: parts.next_value()? })
            }
        }
        deserializer.deserialize_newtype_struct(SPANNED, Parts(PhantomData))
    }
}

/// A subtree whose type only the user's program knows, as its index among the raw ones.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename = "$raw")]
pub(crate) struct Raw(pub(crate) usize);
