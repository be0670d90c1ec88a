//! Tree to serde types.
//!
//! Each error is noted with its place where it arises, and lists and maps go on past a bad entry, so
//! one reading finds many errors. If any was noted, the value is thrown away.

use std::cell::RefCell;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::value::{SeqDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};
use skirmish_formula::did_you_mean;

use super::de_error::Error;
use super::wrappers::{NAME_OR, RAW, SPANNED};
use super::{Node, Number, Pair, Value};
use crate::diagnostic::Problem;
use crate::outline::{RULESET_FIELDS, SAVED_FIELDS, SCENARIO_FIELDS, noun_of, written_variants};
use crate::{Span, stack};

/// Reads a `T`. The subtrees that it holds as [`Raw`] are added to `raw`.
pub(crate) fn deserialize<T: DeserializeOwned>(node: &Node, raw: &mut Vec<Node>) -> Result<T, Vec<Problem>> {
    let notes = Notes { raw: RefCell::new(std::mem::take(raw)), ..Notes::default() };
    let value = stack::with_room(|| Reader { node, notes: &notes }.read(PhantomData));
    *raw = notes.raw.into_inner();
    let problems = notes.problems.into_inner();
    value.ok().filter(|_| problems.is_empty()).ok_or(problems)
}

/// Reads one of a program's own types, as `ron` would. `None` is a value wherever the type has one. In any other
/// field it stands for leaving the field out, as it does in the rest of a file.
pub(crate) fn deserialize_own<T: DeserializeOwned>(node: &Node) -> Result<T, Vec<Problem>> {
    let mut left_out = Vec::new();
    loop {
        let notes = Notes { is_own_type: true, left_out, ..Notes::default() };
        let value = stack::with_room(|| Reader { node, notes: &notes }.read(PhantomData));
        let Notes { problems, refused_nones, left_out: before, .. } = notes;
        let mut refused = refused_nones.into_inner();
        refused.retain(|span| !before.contains(span));
        if refused.is_empty() {
            let problems = problems.into_inner();
            return value.ok().filter(|_| problems.is_empty()).ok_or(problems);
        }
        left_out = [before, refused].concat();
    }
}

#[derive(Default)]
struct Notes {
    problems: RefCell<Vec<Problem>>,
    raw: RefCell<Vec<Node>>,
    /// Whether the type is a program's own.
    is_own_type: bool,
    /// The places of the `None`s that such a type has refused in this reading, and in those before.
    refused_nones: RefCell<Vec<Span>>,
    left_out: Vec<Span>,
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    node: &'a Node,
    notes: &'a Notes,
}

impl<'a> Reader<'a> {
    fn at(self, node: &'a Node) -> Self {
        Self { node, ..self }
    }

    fn read<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self).map_err(|error| self.note(error))
    }

    fn note(self, error: Error) -> Error {
        let (message, help) = match error {
            Error::Noted => return Error::Noted,
            Error::Wrong(message, help) => (message, help),
            Error::Expected(wanted) => {
                (format!("expected {wanted}, found {}", self.node.describe()), self.remedy(&wanted))
            }
        };
        self.notes.refused_nones.borrow_mut().extend(self.node.is_none().then_some(self.node.span));
        let mut problems = self.notes.problems.borrow_mut();
        if problems.len() < 1000 {
            problems.push(Problem::error(self.node.span, message, help));
        }
        Error::Noted
    }

    fn remedy(self, wanted: &str) -> String {
        let wants_text = wanted.contains("in quotes");
        match &self.node.value {
            Value::Word(word) if word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false") => {
                "write it in lower case".into()
            }
            Value::Word(_) | Value::Number(_) | Value::Tuple(Some(_), _) if wants_text => {
                format!("put it in quotes: \"{}\"", self.node)
            }
            Value::Char(c) if wants_text => format!("use double quotes: \"{c}\""),
            Value::Text(text) if wanted.contains("number") && text.trim().parse::<f64>().is_err() => {
                "write a plain number; this field takes no formula".into()
            }
            Value::Text(_) if !wanted.contains(" in `") => "leave out the quotes".into(),
            Value::Map(_) if wanted.starts_with("fields") => {
                "write parentheses, not braces: `(field: value)`".into()
            }
            Value::Record(..) if wanted.starts_with("a map") => {
                "write braces and quotes: `{\"name\": value}`".into()
            }
            _ if wanted.starts_with("a list") => "put it in `[ ]`, even if there is only one".into(),
            _ => format!("write {wanted}"),
        }
    }

    fn fields<'de, V: Visitor<'de>>(
        self,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let (pairs, any_unknown) = self.known_fields(known)?;
        // A field that is missing because it was misspelt is one error, not two.
        visitor.visit_map(pairs).map_err(|error| if any_unknown { Error::Noted } else { error })
    }

    /// Offers the value as just what it is.
    fn plain<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.node.value {
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Number(Number::Natural(value)) => visitor.visit_u64(*value),
            Value::Number(Number::Negative(value)) => visitor.visit_i64(*value),
            Value::Number(Number::Fraction(value)) => visitor.visit_f64(*value),
            Value::Number(Number::Wide(is_negative, size)) => {
                visitor.visit_f64(Number::joined(*size) as f64 * if *is_negative { -1.0 } else { 1.0 })
            }
            Value::Char(c) => visitor.visit_char(*c),
            Value::Text(text) => visitor.visit_str(text),
            Value::Word(_) | Value::Tuple(Some(_), _) => visitor.visit_enum(self),
            Value::List(items) | Value::Tuple(None, items) => {
                visitor.visit_seq(Items { reader: self, items: items.iter() })
            }
            Value::Map(pairs) | Value::Record(_, pairs) => visitor.visit_map(Pairs::all(self, pairs)),
        }
    }

    /// Notes the other fields, and says whether there are any. It is apart so that it is not compiled for each type.
    fn known_fields(self, known: &'static [&'static str]) -> Result<(Pairs<'a>, bool), Error> {
        let is_scenario = known.contains(&"characters") && known.contains(&"rules");
        let offered = || known.iter().copied().filter(|field| !(is_scenario && SAVED_FIELDS.contains(field)));
        let pairs = match &self.node.value {
            Value::Record(_, pairs) => &pairs[..],
            Value::Word(_) => &[],
            Value::Tuple(..) => {
                let fields = Vec::from_iter(offered()).join(", ");
                let help = format!("write each as `field: value`; the fields are {fields}");
                return Err(Error::Wrong("these values need the names of their fields".into(), help));
            }
            _ => return Err(Error::Expected("fields in `( )`".into())),
        };
        let unknown =
            pairs.iter().filter_map(|(key, _)| Some((key, key.text().filter(|name| !known.contains(name))?)));
        let noted = unknown.map(|(key, name)| {
            let help = match name {
                _ if is_scenario && RULESET_FIELDS.contains(&name) => {
                    format!("it belongs to a ruleset, as in `rules: (extends: \"standard\", {name}: …)`")
                }
                _ if known.contains(&"classes") && SCENARIO_FIELDS.contains(&name) => {
                    "it belongs to a scenario, which names this ruleset in its `rules`".into()
                }
                _ => did_you_mean(name, offered()),
            };
            self.at(key).note(Error::Wrong(format!("unknown field `{name}`"), help))
        });
        Ok((Pairs { only: Some(known), ..Pairs::all(self, pairs) }, noted.count() > 0))
    }
}

macro_rules! plainly {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            self.plain(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Error;

    /// Serde asks for this where it buffers a value: for a flattened struct, or an enum without an outer tag.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if !self.notes.is_own_type {
            return self.plain(visitor);
        } else if self.node.is_none() {
            return self.deserialize_option(visitor);
        }
        // The buffer holds a variant with data as a map of one entry. `ron` knows the buffer by its name too.
        let is_buffer = std::any::type_name::<V::Value>()
            .rsplit("::")
            .next()
            .is_some_and(|it| it.starts_with("Content<"));
        let (name, data) = match &self.node.value {
            Value::Word(word) if matches!(&**word, "inf" | "NaN") => return self.deserialize_f64(visitor),
            Value::Word(word) => return visitor.visit_str(word),
            Value::Tuple(Some(name), items) if is_buffer && items.len() == 1 => {
                (name, items[0].value.clone())
            }
            Value::Tuple(Some(name), items) if is_buffer => (name, Value::Tuple(None, items.clone())),
            Value::Record(Some(name), fields) if is_buffer => (name, Value::Record(None, fields.clone())),
            Value::Tuple(Some(_), items) => {
                return visitor.visit_seq(Items { reader: self, items: items.iter() });
            }
            _ => return self.plain(visitor),
        };
        let entry = [(Node::new(self.node.span, Value::Word(name.clone())), Node::new(self.node.span, data))];
        visitor.visit_map(Pairs::all(self, &entry))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.node.inside_some().filter(|_| self.notes.is_own_type) {
            Some(inner) => visitor.visit_some(self.at(inner)),
            None if self.node.is_none() => visitor.visit_none(),
            None => visitor.visit_some(self),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        // A struct with a flattened field asks for a map.
        let is_struct =
            self.notes.is_own_type && (&visitor as &dyn de::Expected).to_string().starts_with("struct ");
        match &self.node.value {
            Value::Record(_, fields) if !fields.is_empty() && !is_struct => {
                Err(Error::Expected("a map in `{ }`".into()))
            }
            _ => self.plain(visitor),
        }
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_i128(visitor)
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.node.value {
            Value::Number(Number::Wide(false, size)) => visitor.visit_u128(Number::joined(size)),
            Value::Number(Number::Wide(true, size)) => {
                visitor.visit_i128(Number::joined(size).cast_signed().wrapping_neg())
            }
            _ => self.plain(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match &self.node.value {
            Value::Word(given) | Value::Record(Some(given), _) if &**given != name => {
                Err(Error::Expected("fields in `( )`".into()))
            }
            _ => self.fields(known, visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let known = written_variants(name, known);
        match &self.node.value {
            Value::Word(given) | Value::Record(Some(given), _) | Value::Tuple(Some(given), _) => {
                if known.contains(&&**given) {
                    return visitor.visit_enum(self);
                }
                let message = format!("unknown {} `{given}`", noun_of(name));
                Err(Error::Wrong(message, did_you_mean(given, known.iter().copied())))
            }
            _ => Err(Error::Expected(format!("one of {}", known.join(", ")))),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match (name, &self.node.value) {
            (SPANNED, _) => visitor.visit_map(WithSpan(self)),
            (NAME_OR, Value::Record(..) | Value::Map(_)) => visitor.visit_some(self),
            (NAME_OR, _) => self.plain(visitor),
            (RAW, _) => {
                let mut raw = self.notes.raw.borrow_mut();
                raw.push(self.node.clone());
                visitor.visit_newtype_struct((raw.len() - 1).into_deserializer())
            }
            (_, Value::Tuple(given, items))
                if items.len() == 1 && given.as_deref().is_none_or(|given| given == name) =>
            {
                visitor.visit_newtype_struct(self.at(&items[0]))
            }
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        match &self.node.value {
            Value::List(items) | Value::Tuple(_, items) if items.len() == length => {
                visitor.visit_seq(Items { reader: self, items: items.iter() })
            }
            _ => Err(Error::Expected(format!("{length} values in `( )`"))),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        de::VariantAccess::unit_variant(self)?;
        visitor.visit_unit()
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.node.text().unwrap_or(""))
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.node.value {
            Value::Word(word) if &**word == "inf" => visitor.visit_f64(f64::INFINITY),
            Value::Word(word) if &**word == "NaN" => visitor.visit_f64(f64::NAN),
            _ => self.plain(visitor),
        }
    }

    plainly! {
        deserialize_bool deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_u8 deserialize_u16
        deserialize_u32 deserialize_u64 deserialize_char deserialize_str deserialize_string deserialize_bytes
        deserialize_byte_buf deserialize_seq deserialize_ignored_any
    }
}

impl<'de> de::EnumAccess<'de> for Reader<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        let name = match &self.node.value {
            Value::Word(name) | Value::Record(Some(name), _) | Value::Tuple(Some(name), _) => name,
            _ => "",
        };
        Ok((seed.deserialize(StrDeserializer::<Error>::new(name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        match &self.node.value {
            Value::Word(_) => Ok(()),
            Value::Record(_, fields) if fields.is_empty() => Ok(()),
            _ => Err(Error::Wrong("this takes no values".into(), "leave its parentheses empty".into())),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        // Under `unwrap_variant_newtypes` the variant's parentheses are those of its value too.
        let inner = match &self.node.value {
            Value::Tuple(_, items) if items.len() == 1 => return self.at(&items[0]).read(seed),
            Value::Tuple(_, items) => Value::Tuple(None, items.clone()),
            Value::Record(_, fields) => Value::Record(None, fields.clone()),
            _ => return Err(Error::Expected("one value in `( )`".into())),
        };
        Reader { node: &Node::new(self.node.span, inner), notes: self.notes }.read(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_tuple(self, length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.fields(known, visitor)
    }
}

struct Items<'a> {
    reader: Reader<'a>,
    items: std::slice::Iter<'a, Node>,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.items.next().map(|item| self.reader.at(item).read(seed)).transpose()
    }

    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>, Error> {
        Ok(self.items.find_map(|item| self.reader.at(item).read(PhantomData).ok()))
    }
}

struct Pairs<'a> {
    reader: Reader<'a>,
    pairs: std::slice::Iter<'a, Pair>,
    /// For a struct, its fields. Others are passed over, and so are those whose `None` leaves them out.
    only: Option<&'static [&'static str]>,
    value: Option<&'a Node>,
}

impl<'a> Pairs<'a> {
    fn all(reader: Reader<'a>, pairs: &'a [Pair]) -> Self {
        Self { reader, pairs: pairs.iter(), only: None, value: None }
    }

    fn next_pair(&mut self) -> Option<&'a Pair> {
        let Notes { is_own_type, left_out, .. } = self.reader.notes;
        let is_left_out = |value: &Node| value.is_none() && (!is_own_type || left_out.contains(&value.span));
        self.pairs.find(|(key, value)| {
            self.only.is_none_or(|known| {
                !is_left_out(value) && key.text().is_some_and(|name| known.contains(&name))
            })
        })
    }
}

impl<'de> de::MapAccess<'de> for Pairs<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let Some((key, value)) = self.next_pair() else { return Ok(None) };
        self.value = Some(value);
        self.reader.at(key).read(seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.reader.at(self.value.take().ok_or(Error::Noted)?).read(seed)
    }

    fn next_entry<K: Deserialize<'de>, V: Deserialize<'de>>(&mut self) -> Result<Option<(K, V)>, Error> {
        while let Some((key, value)) = self.next_pair() {
            if let (Ok(key), Ok(value)) =
                (self.reader.at(key).read(PhantomData), self.reader.at(value).read(PhantomData))
            {
                return Ok(Some((key, value)));
            }
        }
        Ok(None)
    }
}

/// Offers a value as a map of one entry, whose key is its place.
struct WithSpan<'a>(Reader<'a>);

impl<'de> de::MapAccess<'de> for WithSpan<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let Span { source, start, end } = self.0.node.span;
        seed.deserialize(SeqDeserializer::new([source, start, end].into_iter())).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.0.read(seed)
    }
}
