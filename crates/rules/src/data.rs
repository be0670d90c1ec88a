//! Scenarios as plain data: JSON's objects, lists, texts and numbers, for front ends that should not write RON as text.
//!
//! A record and a map are both objects, and a variant without fields is a text; the file format's types tell them apart.
//! A variant with fields is an object that has its name under `type`: `{"type": "Damage", "amount": "2d6"}`.

use serde_json::Value as Json;

use crate::outline::SCENARIO_FIELDS;
use crate::tree::{self, Node, Number, Shape, Step, Value, named_shape_at};
use crate::{FileKind, LoadError, Scenario, Setting, Span, spec};

const VARIANT_KEY: &str = "type";

impl Scenario {
    /// The scenario as it is written, with its merged ruleset under `rules`.
    #[doc(hidden)]
    pub fn to_data(&self) -> Json {
        let mut draft = self.program().draft.clone();
        draft.restore_heirs();
        to_data(&draft.tree, &mut Vec::new())
    }
}

impl Setting {
    /// Sets a path, spelt as for `--set`, to a value. A text stays a text, whatever characters it has.
    pub fn of_data(path: &str, value: &Json) -> Result<Self, LoadError> {
        let parts = tree::path_parts(path).ok_or_else(|| {
            LoadError::plain(
                format!("`{path}` is not a path"),
                "a path looks like `classes.Warrior.stats.strength`",
            )
        })?;
        Ok(Self::written(path, from_data(value, &mut steps_to(&parts))))
    }
}

/// The text of a file that holds this data.
pub fn ron_of_data(kind: FileKind, data: &Json) -> String {
    let mut path = if kind == FileKind::Ruleset { vec![Step::Key("rules")] } else { Vec::new() };
    format!("{kind:?}{:#}\n", from_data(data, &mut path))
}

fn shape(path: &[Step<'_>]) -> Shape {
    named_shape_at::<spec::Scenario>(path).0
}

/// The steps along a setting's path, which leaves out `rules` and the names of variants.
fn steps_to(parts: &[String]) -> Vec<Step<'_>> {
    let mut steps = match parts[0].as_str() {
        "teams" => vec![Step::Key("characters")],
        field if SCENARIO_FIELDS.contains(&field) => vec![Step::Key(field)],
        field => vec![Step::Key("rules"), Step::Key(field)],
    };
    for part in &parts[1..] {
        match shape(&steps) {
            Shape::List => steps.push(Step::Item),
            Shape::Choice(variants) => {
                let has_field = |variant: &&&str| {
                    let record = shape(&[&steps[..], &[Step::Variant(variant)]].concat());
                    matches!(record, Shape::Record(fields) if fields.contains(&part.as_str()))
                };
                let variant = variants.iter().find(has_field).map(|variant| Step::Variant(variant));
                steps.extend(variant.into_iter().chain([Step::Key(part)]));
            }
            _ => steps.push(Step::Key(part)),
        }
    }
    steps
}

/// Does some work with `path` one step longer.
fn within<'a, T>(
    path: &mut Vec<Step<'a>>,
    step: Option<Step<'a>>,
    work: impl FnOnce(&mut Vec<Step<'a>>) -> T,
) -> T {
    let length = path.len();
    path.extend(step);
    let result = work(path);
    path.truncate(length);
    result
}

fn to_data<'a>(node: &'a Node, path: &mut Vec<Step<'a>>) -> Json {
    let variant = match &node.value {
        _ if node.is_none() => return Json::Null,
        Value::Bool(value) => return (*value).into(),
        Value::Number(Number::Natural(value)) => return (*value).into(),
        Value::Number(Number::Negative(value)) => return (*value).into(),
        Value::Number(_) => return node.to_string().parse::<f64>().ok().into(),
        Value::Char(c) => return c.to_string().into(),
        Value::Text(text) | Value::Word(text) => return (**text).into(),
        Value::List(items) | Value::Tuple(_, items) => {
            return within(path, Some(Step::Item), |path| {
                items.iter().map(|item| to_data(item, path)).collect()
            });
        }
        Value::Record(name, _) => name.as_deref().filter(|_| matches!(shape(path), Shape::Choice(_))),
        Value::Map(_) => None,
    };
    within(path, variant.map(Step::Variant), |path| {
        let entry = |(key, value): &'a (Node, Node)| {
            let value = within(path, Some(Step::Key(key.text().unwrap_or(""))), |path| to_data(value, path));
            (key.text().map_or_else(|| key.to_string(), String::from), value)
        };
        let tag = variant.map(|name| (VARIANT_KEY.into(), name.into()));
        Json::Object(tag.into_iter().chain(node.pairs().iter().map(entry)).collect())
    })
}

fn from_data<'a>(data: &'a Json, path: &mut Vec<Step<'a>>) -> Node {
    let (node, expected) = (|value| Node::new(Span::START, value), shape(path));
    node(match data {
        Json::Null => Value::Word("None".into()),
        Json::Bool(value) => Value::Bool(*value),
        Json::Number(number) => Value::Number(
            number.as_u64().map_or_else(|| number.as_f64().unwrap_or(0.0).into(), Number::Natural),
        ),
        Json::String(text) if matches!(expected, Shape::Choice(_)) && is_word(text) => {
            Value::Word((**text).into())
        }
        Json::String(text) => Value::Text((**text).into()),
        Json::Array(items) => {
            let items =
                within(path, Some(Step::Item), |path| items.iter().map(|it| from_data(it, path)).collect());
            let is_pair = expected == Shape::Number || path.last() == Some(&Step::Key("range"));
            if is_pair { Value::Tuple(None, items) } else { Value::List(items) }
        }
        Json::Object(entries) => {
            let variant = entries.get(VARIANT_KEY).and_then(Json::as_str);
            let variant = variant.filter(|name| matches!(expected, Shape::Choice(_)) && is_word(name));
            let is_record = matches!(within(path, Some(Step::Record), |path| shape(path)), Shape::Record(_));
            let is_record = (is_record || variant.is_some()) && entries.keys().all(|key| is_word(key));
            let pairs = within(path, variant.map(Step::Variant), |path| {
                let pair = |(key, value): (&'a String, &'a Json)| {
                    let name =
                        if is_record { Value::Word((**key).into()) } else { Value::Text((**key).into()) };
                    (node(name), within(path, Some(Step::Key(key)), |path| from_data(value, path)))
                };
                Vec::from_iter(
                    entries.iter().filter(|(key, _)| variant.is_none() || *key != VARIANT_KEY).map(pair),
                )
            });
            if is_record {
                Value::Record(variant.map(Into::into), pairs.into())
            } else {
                Value::Map(pairs.into())
            }
        }
    })
}

/// Whether a text can be written without quotes. Any other is quoted, so that it can never be read as more RON.
fn is_word(text: &str) -> bool {
    text.starts_with(unicode_ident::is_xid_start) && text.chars().all(unicode_ident::is_xid_continue)
}
