//! Asks a serde type what it expects at a path, so that nothing else has to list its fields.

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};
use serde::forward_to_deserialize_any;

use super::de::{NAME_OR, SPANNED};

/// What a field takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Bool,
    Text,
    /// A number, and in most places a formula.
    Number,
    /// One of these variants.
    Choice(&'static [&'static str]),
    List,
    Map,
    /// A record with these fields.
    Record(&'static [&'static str]),
    /// Only the value that is written there can tell, as inside a list of effects.
    Unknown,
}

/// What a `T` takes at `path`.
pub(crate) fn shape_at<T: DeserializeOwned>(path: &[String]) -> Shape {
    T::deserialize(Probe(path)).err().map_or(Shape::Unknown, |Found(shape)| shape)
}

/// The answer, which leaves as an error since there is no value to go on with.
#[derive(Debug, thiserror::Error)]
#[error("{0:?}")]
struct Found(Shape);

impl de::Error for Found {
    fn custom<T: std::fmt::Display>(_: T) -> Self {
        Self(Shape::Unknown)
    }
}

/// Offers a value that has nothing but this path in it.
struct Probe<'a>(&'a [String]);

impl Probe<'_> {
    fn end<T>(self, shape: Shape) -> Result<T, Found> {
        Err(Found(if self.0.is_empty() { shape } else { Shape::Unknown }))
    }
}

impl<'de> de::Deserializer<'de> for Probe<'_> {
    type Error = Found;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Found> {
        self.end(Shape::Number)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Found> {
        self.end(Shape::Bool)
    }

    fn deserialize_string<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Found> {
        self.end(Shape::Text)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Found> {
        self.end(Shape::List)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        _: V,
    ) -> Result<V::Value, Found> {
        self.end(Shape::Choice(variants))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Found> {
        visitor.visit_some(self)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Found> {
        let [_, rest @ ..] = self.0 else { return self.end(Shape::Map) };
        visitor.visit_map(Entry { field: None, rest })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Found> {
        let [field, rest @ ..] = self.0 else { return self.end(Shape::Record(fields)) };
        visitor.visit_map(Entry { field: Some(field), rest })
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Found> {
        match name {
            SPANNED => visitor.visit_map(Entry { field: None, rest: self.0 }),
            NAME_OR if !self.0.is_empty() => visitor.visit_some(self),
            _ => Err(Found(Shape::Unknown)),
        }
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str bytes byte_buf unit unit_struct tuple
        tuple_struct identifier ignored_any
    }
}

/// The one entry of a record or a map. Only a record needs to hear its key.
struct Entry<'a> {
    field: Option<&'a str>,
    rest: &'a [String],
}

impl<'de> de::MapAccess<'de> for Entry<'_> {
    type Error = Found;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Found> {
        self.field.take().map(|field| seed.deserialize(StrDeserializer::new(field))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Found> {
        seed.deserialize(Probe(self.rest))
    }

    fn next_entry_seed<K: DeserializeSeed<'de>, V: DeserializeSeed<'de>>(
        &mut self,
        _: K,
        value: V,
    ) -> Result<Option<(K::Value, V::Value)>, Found> {
        self.next_value_seed(value).map(|_| None)
    }
}
