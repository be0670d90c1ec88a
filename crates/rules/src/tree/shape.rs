//! Asks a serde type what it expects at a path, so that nothing else has to list its fields.

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};
use serde::forward_to_deserialize_any;

use super::wrappers::{NAME_OR, SPANNED};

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

/// One step of a path into a type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Step<'a> {
    /// To a field of a record, or an entry of a map.
    Key(&'a str),
    /// To an item of a list.
    Item,
    /// To the record of a variant.
    Variant(&'a str),
    /// To the record of a value that could also be a bare name. It comes last.
    Record,
}

/// What a `T` takes at a path of keys.
pub(crate) fn shape_at<T: DeserializeOwned>(path: &[String]) -> Shape {
    named_shape_at::<T>(&Vec::from_iter(path.iter().map(|key| Step::Key(key)))).0
}

/// What a `T` takes at `path`, and for a struct or an enum, the name of its type.
pub(crate) fn named_shape_at<T: DeserializeOwned>(path: &[Step<'_>]) -> (Shape, &'static str) {
    T::deserialize(Probe(path)).err().map_or((Shape::Unknown, ""), |Found(shape, name)| (shape, name))
}

/// The answer, which leaves as an error since there is no value to go on with.
#[derive(Debug, thiserror::Error)]
#[error("{0:?}")]
struct Found(Shape, &'static str);

impl de::Error for Found {
    fn custom<T: std::fmt::Display>(_: T) -> Self {
        Self(Shape::Unknown, "")
    }
}

/// Offers a value that has nothing but this path in it.
struct Probe<'a>(&'a [Step<'a>]);

impl Probe<'_> {
    fn end<T>(self, shape: Shape) -> Result<T, Found> {
        Err(Found(if self.0.is_empty() { shape } else { Shape::Unknown }, ""))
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

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Found> {
        let [Step::Item, rest @ ..] = self.0 else { return self.end(Shape::List) };
        visitor.visit_seq(Entry { field: None, rest })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Found> {
        match self.0 {
            [] => Err(Found(Shape::Choice(variants), name)),
            [Step::Variant(variant), rest @ ..] => visitor.visit_enum(Entry { field: Some(variant), rest }),
            _ => self.end(Shape::Unknown),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Found> {
        visitor.visit_some(self)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Found> {
        let [Step::Key(_), rest @ ..] = self.0 else { return self.end(Shape::Map) };
        visitor.visit_map(Entry { field: None, rest })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Found> {
        match self.0 {
            [] | [Step::Record] => Err(Found(Shape::Record(fields), name)),
            [Step::Key(field), rest @ ..] => visitor.visit_map(Entry { field: Some(field), rest }),
            _ => self.end(Shape::Unknown),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Found> {
        match name {
            SPANNED => visitor.visit_map(Entry { field: None, rest: self.0 }),
            NAME_OR if !self.0.is_empty() => visitor.visit_some(self),
            _ => Err(Found(Shape::Unknown, "")),
        }
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str bytes byte_buf unit unit_struct tuple
        tuple_struct identifier ignored_any
    }
}

/// The one entry of a record, a map, a list or an enum. Only a record and an enum need to hear its key.
struct Entry<'a> {
    field: Option<&'a str>,
    rest: &'a [Step<'a>],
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

impl<'de> de::SeqAccess<'de> for Entry<'_> {
    type Error = Found;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Found> {
        seed.deserialize(Probe(self.rest)).map(|_| None)
    }
}

impl<'de> de::EnumAccess<'de> for Entry<'_> {
    type Error = Found;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Found> {
        Ok((seed.deserialize(StrDeserializer::new(self.field.unwrap_or("")))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Entry<'_> {
    type Error = Found;

    fn unit_variant(self) -> Result<(), Found> {
        Probe(self.rest).end(Shape::Unknown)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Found> {
        seed.deserialize(Probe(self.rest))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, _: V) -> Result<V::Value, Found> {
        Probe(self.rest).end(Shape::Unknown)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Found> {
        de::Deserializer::deserialize_struct(Probe(self.rest), "", fields, visitor)
    }
}
