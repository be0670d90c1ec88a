//! The file format, as serde types. `docs/rulesets.md` and `docs/scenarios.md` describe each field.
//!
//! Names are still text here, and everything that an error may point at is [`Spanned`].

mod effect;
mod map;
mod ruleset;
mod scenario;
mod table;

use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{self, Deserializer, Visitor};

pub(crate) use effect::*;
pub(crate) use map::*;
pub(crate) use ruleset::*;
pub(crate) use scenario::*;
pub(crate) use table::*;

pub(crate) use crate::tree::{Raw, Spanned};

pub(crate) type Name = Spanned<String>;
pub(crate) type Formula = Spanned<Literal>;

/// A formula, or a plain number in its place.
#[derive(Clone, Debug)]
pub(crate) enum Literal {
    Number(f64),
    Text(String),
}

impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl Visitor<'_> for Either {
            type Value = Literal;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a number, or text in quotes")
            }
            fn visit_bool<E>(self, value: bool) -> Result<Literal, E> {
                Ok(Literal::Number(value.into()))
            }
            fn visit_i64<E>(self, value: i64) -> Result<Literal, E> {
                Ok(Literal::Number(value as f64))
            }
            fn visit_u64<E>(self, value: u64) -> Result<Literal, E> {
                Ok(Literal::Number(value as f64))
            }
            fn visit_f64<E: de::Error>(self, value: f64) -> Result<Literal, E> {
                if value.abs() <= 1e100 {
                    Ok(Literal::Number(value))
                } else {
                    Err(E::custom("this number is past the limit of 1e100"))
                }
            }
            fn visit_str<E>(self, text: &str) -> Result<Literal, E> {
                Ok(Literal::Text(text.into()))
            }
        }
        deserializer.deserialize_any(Either)
    }
}

/// A map, from names unless it says otherwise, in the order written.
#[derive(Clone, Debug)]
pub(crate) struct Map<T, K = Name>(pub(crate) Vec<(K, T)>);

impl<T, K> Default for Map<T, K> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Map<T> {
    pub(crate) fn iter(&self) -> std::slice::Iter<'_, (Name, T)> {
        self.0.iter()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&T> {
        self.iter().find(|(key, _)| key.value == name).map(|(_, value)| value)
    }
}

impl<'de, T: Deserialize<'de>, K: Deserialize<'de>> Deserialize<'de> for Map<T, K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries<T, K>(PhantomData<(T, K)>);
        impl<'de, T: Deserialize<'de>, K: Deserialize<'de>> Visitor<'de> for Entries<T, K> {
            type Value = Map<T, K>;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a map")
            }
            fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Map<T, K>, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Map)
            }
        }
        deserializer.deserialize_map(Entries(PhantomData))
    }
}

/// An entry of a list that is a bare name, or a record that says more.
#[derive(Clone, Debug)]
pub(crate) enum NameOr<T> {
    Name(String),
    Full(Box<T>),
}

impl<T: Clone + From<Name>> Spanned<NameOr<T>> {
    pub(crate) fn full(&self) -> T {
        match &self.value {
            NameOr::Name(name) => Name { span: self.span, value: name.clone() }.into(),
            NameOr::Full(full) => (**full).clone(),
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for NameOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = NameOr<T>;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a name in quotes, or fields in `( )`")
            }
            fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
                Ok(NameOr::Name(name.into()))
            }
            fn visit_some<D: Deserializer<'de>>(self, record: D) -> Result<Self::Value, D::Error> {
                T::deserialize(record).map(|full| NameOr::Full(Box::new(full)))
            }
        }
        deserializer.deserialize_newtype_struct(crate::tree::NAME_OR, Either(PhantomData))
    }
}
