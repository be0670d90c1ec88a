//! One `PATH=VALUE`, as `--set` takes it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use skirmish_formula::number::plain;

use crate::tree::{self, Node, Value};
use crate::{Span, path_part};

/// A path into a scenario, and the value to put there. It is printed and serialised as `PATH=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Setting {
    text: String,
    path_length: usize,
}

/// A text that is not `PATH=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected PATH=VALUE, such as `classes.Warrior.stats.strength=17`, found `{0}`")]
pub struct MalformedSetting(String);

impl Setting {
    /// A path and a value that are both spelt as for `--set`. A mistake in either shows when the setting is applied.
    pub fn written(path: &str, value: impl fmt::Display) -> Self {
        Self { text: format!("{path}={value}"), path_length: path.len() }
    }

    /// Sets a number, to six decimals. Each of `parts` is a plain name, whatever characters it has.
    pub fn number(parts: &[&str], number: f64) -> Self {
        Self::written(&Self::path_of(parts), plain(number))
    }

    /// Sets a name or a formula, which is never taken for RON.
    pub fn text(parts: &[&str], text: &str) -> Self {
        Self::written(&Self::path_of(parts), text_node(text))
    }

    /// Sets a list of names.
    pub fn list<'a>(parts: &[&str], names: impl IntoIterator<Item = &'a str>) -> Self {
        let list = Value::List(names.into_iter().map(text_node).collect());
        Self::written(&Self::path_of(parts), Node::new(Span::START, list))
    }

    /// The path with these parts, each in quotes if it needs them.
    pub fn path_of(parts: &[&str]) -> String {
        Vec::from_iter(parts.iter().map(|part| path_part(part))).join(".")
    }

    /// What stands before the `=`.
    pub fn path(&self) -> &str {
        &self.text[..self.path_length]
    }

    /// What stands after the `=`.
    pub fn value(&self) -> &str {
        &self.text[self.path_length + 1..]
    }

    /// Whether the setting gives the scenario another seed.
    pub fn is_seed(&self) -> bool {
        self.path() == "seed"
    }
}

fn text_node(text: &str) -> Node {
    Node::new(Span::START, Value::Text(text.into()))
}

impl TryFrom<String> for Setting {
    type Error = MalformedSetting;

    fn try_from(text: String) -> Result<Self, MalformedSetting> {
        match tree::path_length(&text) {
            Some(path_length) => Ok(Self { text, path_length }),
            None => Err(MalformedSetting(text)),
        }
    }
}

impl FromStr for Setting {
    type Err = MalformedSetting;

    fn from_str(text: &str) -> Result<Self, MalformedSetting> {
        text.to_owned().try_into()
    }
}

impl From<Setting> for String {
    fn from(setting: Setting) -> Self {
        setting.text
    }
}

impl AsRef<str> for Setting {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
