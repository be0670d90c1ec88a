//! Maps, terrain, ranges and areas.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, IntoDeserializer, Visitor};

use super::{Formula, Literal, Name, Spanned};
use crate::choices::{Grid, Party, Side};

/// An `x` and a `y`, or a width and a height.
pub(crate) type Pair = Spanned<(i64, i64)>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename = "Map")]
pub(crate) struct BattleMap {
    pub(crate) rows: Option<Vec<Name>>,
    pub(crate) size: Option<Pair>,
    pub(crate) grid: Grid,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Terrain {
    pub(crate) cost: Option<Formula>,
    pub(crate) tags: Vec<Name>,
    pub(crate) blocks_steps: Option<bool>,
    pub(crate) blocks_sight: Option<bool>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) enum Area {
    Burst { radius: Formula, around: Option<Party>, side: Option<Side>, aim: Option<Aim> },
    Line { length: Formula, side: Option<Side>, aim: Option<Aim> },
    Cone { length: Formula, side: Option<Side>, aim: Option<Aim> },
}

/// What an area is aimed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum Aim {
    Character,
    Square,
}

/// The most, or both ends.
#[derive(Clone, Debug)]
pub(crate) enum Range {
    Max(Literal),
    Between(Box<Between>),
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Between {
    pub(crate) min: Option<Formula>,
    pub(crate) max: Formula,
}

impl<'de> Deserialize<'de> for Range {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Range;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a number, or `(min: 2, max: 5)`")
            }
            fn visit_i64<E: de::Error>(self, value: i64) -> Result<Range, E> {
                Literal::deserialize(value.into_deserializer()).map(Range::Max)
            }
            fn visit_u64<E: de::Error>(self, value: u64) -> Result<Range, E> {
                Literal::deserialize(value.into_deserializer()).map(Range::Max)
            }
            fn visit_f64<E: de::Error>(self, value: f64) -> Result<Range, E> {
                Literal::deserialize(value.into_deserializer()).map(Range::Max)
            }
            fn visit_str<E: de::Error>(self, text: &str) -> Result<Range, E> {
                Ok(Range::Max(Literal::Text(text.into())))
            }
            fn visit_seq<A: de::SeqAccess<'de>>(self, mut ends: A) -> Result<Range, A::Error> {
                match (ends.next_element()?, ends.next_element()?, ends.next_element::<de::IgnoredAny>()?) {
                    (min @ Some(_), Some(max), None) => Ok(Range::Between(Box::new(Between { min, max }))),
                    _ => Err(de::Error::custom("a range has two ends, as in `(min: 2, max: 5)`")),
                }
            }
            fn visit_some<D: Deserializer<'de>>(self, record: D) -> Result<Range, D::Error> {
                Between::deserialize(record).map(|ends| Range::Between(Box::new(ends)))
            }
        }
        deserializer.deserialize_newtype_struct(crate::tree::NAME_OR, Either)
    }
}
