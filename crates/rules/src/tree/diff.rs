//! What is written differently in two scenarios.

use indexmap::{IndexMap, IndexSet};

use super::set::path_part;
use super::{Node, Value};
use crate::outline::SCENARIO_FIELDS;

/// One value that two scenarios differ in.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// Where the value stands, as a path for `--set`.
    pub path: String,
    /// What each has there, as RON, unless it has nothing.
    pub values: [Option<String>; 2],
    /// For a character without `tactics` of its own, the path of its class's list, which is then its value.
    pub inherited_from: [Option<String>; 2],
}

impl Edit {
    /// `path` starts from the scenario's root.
    pub(crate) fn new(path: &[String], values: [Option<&Node>; 2]) -> Self {
        let values = values.map(|node| node.map(Node::to_string));
        Self { path: written(path), values, inherited_from: [None, None] }
    }
}

/// The smallest values that differ, in the order of the first tree.
pub(crate) fn edits(trees: [&Node; 2]) -> Vec<Edit> {
    let mut found = Vec::new();
    compare(trees, trees.map(Some), &mut Vec::new(), &mut found);
    found
}

fn compare(trees: [&Node; 2], nodes: [Option<&Node>; 2], path: &mut Vec<String>, found: &mut Vec<Edit>) {
    let Some(parts) = comparable_parts(nodes, path) else {
        return found.extend(Some(Edit::new(path, nodes)).filter(|edit| edit.values[0] != edit.values[1]));
    };
    for key in parts.iter().flat_map(IndexMap::keys).collect::<IndexSet<_>>() {
        path.push(key.clone());
        let (values, known) = (parts.each_ref().map(|parts| parts.get(key).copied()), found.len());
        compare(trees, values, path, found);
        for side in (0..2).filter(|side| key == "tactics" && values[*side].is_none_or(Node::is_none)) {
            if let Some((edit, (class, list))) =
                found.get_mut(known).zip(class_tactics(trees[side], nodes[side]))
            {
                edit.values[side] = Some(list.to_string());
                edit.inherited_from[side] = Some(format!("classes.{}.tactics", path_part(class)));
            }
        }
        path.pop();
    }
}

/// The class of a character's entry, and that class's tactics.
fn class_tactics<'a>(scenario: &'a Node, character: Option<&'a Node>) -> Option<(&'a str, &'a Node)> {
    let class = character?.get("class")?.text()?;
    let list = ["rules", "classes", class, "tactics"].iter().try_fold(scenario, |node, key| node.get(key))?;
    Some((class, list)).filter(|_| !list.is_none())
}

/// The parts of two values by name, if they are enough alike to be compared part by part.
fn comparable_parts<'a>(
    nodes: [Option<&'a Node>; 2],
    path: &[String],
) -> Option<[IndexMap<String, &'a Node>; 2]> {
    let key = |key: &Node| key.text().map_or_else(|| key.to_string(), String::from);
    let fields = || {
        let pairs = nodes.map(|node| node.map_or(&[][..], Node::pairs));
        Some(pairs.map(|pairs| pairs.iter().map(|pair| (key(&pair.0), &pair.1)).collect()))
    };
    match nodes.map(|node| node.map(|node| &node.value)) {
        [Some(Value::Record(Some(a), _)), Some(Value::Record(Some(b), _))] if a != b => None,
        [Some(Value::Map(_) | Value::Record(..)), Some(Value::Map(_) | Value::Record(..))] => fields(),
        // As `--set` leaves it, where it had to add the way to its value.
        [None, Some(Value::Map(pairs) | Value::Record(None, pairs))] if pairs.len() == 1 => fields(),
        [Some(Value::List(a)), Some(Value::List(b))] => {
            let by_name = |items: &'a [Node]| {
                let named = items.iter().map(|item| Some((item.get("name")?.text()?.to_owned(), item)));
                named.collect::<Option<IndexMap<_, _>>>().filter(|named| named.len() == items.len())
            };
            let by_place = |items: &'a [Node]| {
                items.iter().enumerate().map(|(place, item)| (place.to_string(), item)).collect()
            };
            let is_cast = path.last().is_some_and(|field| field == "characters");
            // The order of characters counts too, and names alone would not show a change in it.
            let named = is_cast.then(|| by_name(a).zip(by_name(b))).flatten().filter(|(a, b)| {
                a.keys()
                    .filter(|name| b.contains_key(*name))
                    .eq(b.keys().filter(|name| a.contains_key(*name)))
            });
            named.map(Into::into).or_else(|| (a.len() == b.len()).then(|| [by_place(a), by_place(b)]))
        }
        _ => None,
    }
}

fn written(path: &[String]) -> String {
    let path = match path {
        [rules, field, ..] if rules == "rules" && !SCENARIO_FIELDS.contains(&field.as_str()) => &path[1..],
        // A character goes by its name, wherever it enters.
        [actions, _, list, name, ..]
            if actions == "actions" && list == "characters" && name.parse::<usize>().is_err() =>
        {
            &path[2..]
        }
        _ => path,
    };
    path.iter().map(|part| path_part(part)).collect::<Vec<_>>().join(".")
}
