//! A table, once its `file` has been read into `rows`.

use std::fmt;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserializer, IntoDeserializer, Visitor};

use super::{Formula, Literal, Map, Name, Spanned};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Table {
    #[serde(rename = "file")]
    _file: Option<String>,
    #[serde(rename = "sheet")]
    _sheet: Option<String>,
    #[serde(rename = "row")]
    _row: Option<String>,
    #[serde(rename = "column")]
    _column: Option<String>,
    #[serde(rename = "value")]
    _value: Option<String>,
    #[serde(rename = "ignore")]
    _ignore: Vec<String>,
    pub(crate) rows: Map<Spanned<TableRow>, Formula>,
    pub(crate) default: Option<Formula>,
}

/// The [fields](crate::outline::TABLE_FILE_FIELDS) of a table that say where its rows are.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct TableFile {
    pub(crate) file: Option<Name>,
    pub(crate) sheet: Option<Name>,
    /// The heading of the rows' keys, if they are not in the first column.
    pub(crate) row: Option<Name>,
    /// In a sheet with one line for each entry, the headings of its other key and of its value.
    pub(crate) column: Option<Name>,
    pub(crate) value: Option<Name>,
    pub(crate) ignore: Option<Vec<Name>>,
}

#[derive(Clone, Debug)]
pub(crate) enum TableRow {
    /// The entry in a table's only column.
    Entry(Literal),
    Entries(Map<Formula, Formula>),
}

impl<'de> Deserialize<'de> for TableRow {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        fn entry<'de, E: de::Error>(value: impl IntoDeserializer<'de, E>) -> Result<TableRow, E> {
            Literal::deserialize(value.into_deserializer()).map(TableRow::Entry)
        }
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = TableRow;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a number, or a map from columns to numbers")
            }
            fn visit_bool<E: de::Error>(self, value: bool) -> Result<TableRow, E> {
                entry(value)
            }
            fn visit_i64<E: de::Error>(self, value: i64) -> Result<TableRow, E> {
                entry(value)
            }
            fn visit_u64<E: de::Error>(self, value: u64) -> Result<TableRow, E> {
                entry(value)
            }
            fn visit_f64<E: de::Error>(self, value: f64) -> Result<TableRow, E> {
                entry(value)
            }
            fn visit_str<E: de::Error>(self, value: &str) -> Result<TableRow, E> {
                entry(value)
            }
            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<TableRow, A::Error> {
                Map::deserialize(MapAccessDeserializer::new(map)).map(TableRow::Entries)
            }
        }
        deserializer.deserialize_any(Either)
    }
}
