//! Serde's errors, in the words of the file format.

use std::fmt;

use serde::de;
use skirmish_formula::did_you_mean;

#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    #[error("already noted")]
    Noted,
    #[error("{0}")]
    Wrong(String, String),
    #[error("expected {0}")]
    Expected(String),
}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Wrong(message.to_string(), "correct this value".into())
    }

    fn invalid_type(_: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        let expected = expected.to_string();
        Self::Expected(match expected.as_str() {
            "a string" => "text in quotes".into(),
            "a boolean" => "`true` or `false`".into(),
            "a sequence" => "a list in `[ ]`".into(),
            "a map" => "a map in `{ }`".into(),
            "f32" | "f64" => "a number".into(),
            "u64" | "usize" => "a whole number from 0".into(),
            "u8" => "a whole number from 0 to 255".into(),
            "u16" => "a whole number from 0 to 65,535".into(),
            "u32" => "a whole number from 0 to 4,294,967,295".into(),
            "i8" | "i16" | "i32" | "i64" => format!("a whole number that fits {} bits", &expected[1..]),
            _ => expected,
        })
    }

    fn invalid_value(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn unknown_variant(found: &str, known: &'static [&'static str]) -> Self {
        Self::Wrong(format!("`{found}` cannot stand here"), did_you_mean(found, known.iter().copied()))
    }

    fn missing_field(field: &'static str) -> Self {
        Self::Wrong(
            format!("the field `{field}` is missing"),
            format!("add `{field}: …` inside these parentheses"),
        )
    }
}
