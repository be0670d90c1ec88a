//! The values that a setting has changed in a tree, and making the same change in another tree.

use std::borrow::Cow;

use indexmap::IndexMap;

use crate::Edit;
use crate::tree::{self, Node, Value};

/// One value that is replaced, added or removed.
pub(super) struct Change<'a> {
    /// The keys and positions that lead to it from the scenario's root.
    pub(super) path: Vec<String>,
    /// How many parts of the path were there before the change.
    pub(super) known: usize,
    pub(super) old: Option<&'a Node>,
    pub(super) new: Option<&'a Node>,
}

impl Change<'_> {
    /// The change as it is shown. A character in `scenario` goes by its name, if no other has the same.
    pub(super) fn edit(&self, scenario: &Node) -> Edit {
        let mut path = self.path.clone();
        if let [list, place, _, ..] = &mut path[..]
            && list == "characters"
        {
            let names = Vec::from_iter(
                at(scenario, &self.path[..1]).map_or(&[][..], Node::items).iter().map(name_of),
            );
            let name = at(scenario, &self.path[..2]).and_then(name_of);
            if let Some(name) = name.filter(|_| names.iter().filter(|other| **other == name).count() == 1) {
                *place = name.into();
            }
        }
        Edit::new(&path, [self.old, self.new])
    }
}

fn name_of(character: &Node) -> Option<&str> {
    character.get("name")?.text()
}

/// The smallest values that differ.
pub(super) fn between<'a>(before: &'a Node, after: &'a Node) -> Vec<Change<'a>> {
    let mut found = Vec::new();
    compare(Some(before), Some(after), &mut Vec::new(), 0, &mut found);
    found
}

fn compare<'a>(
    old: Option<&'a Node>,
    new: Option<&'a Node>,
    path: &mut Vec<String>,
    known: usize,
    found: &mut Vec<Change<'a>>,
) {
    let has_parts = match (old, new) {
        (Some(old), Some(new)) if are_equal(old, new) => return,
        (Some(old), Some(new)) => are_alike(old, new) && keeps_places(old, new),
        // A setting adds the maps and records on the way to its value.
        (None, Some(new)) => {
            matches!(new.value, Value::Map(_) | Value::Record(None, _)) && new.pairs().len() == 1
        }
        _ => false,
    };
    if !has_parts {
        return found.push(Change { path: path.clone(), known, old, new });
    }
    let [olds, news] = [old, new].map(|node| node.map(parts).unwrap_or_default());
    for key in olds.keys().chain(news.keys().filter(|key| !olds.contains_key(*key))) {
        let old = olds.get(key).copied();
        path.push(key.to_string());
        compare(old, news.get(key).copied(), path, known + usize::from(old.is_some()), found);
        path.pop();
    }
}

pub(super) fn are_equal(a: &Node, b: &Node) -> bool {
    a.shares_pairs_with(b) && are_alike(a, b) || a.to_string() == b.to_string()
}

/// Whether two values have the same brackets and the same name before them.
pub(super) fn are_alike(a: &Node, b: &Node) -> bool {
    match (&a.value, &b.value) {
        (Value::Map(_), Value::Map(_)) | (Value::List(_), Value::List(_)) => true,
        (Value::Record(a, _), Value::Record(b, _)) | (Value::Tuple(a, _), Value::Tuple(b, _)) => a == b,
        _ => false,
    }
}

/// Whether `new` can be made of `old` part by part: a list keeps its length, and a map its order, with new entries last.
pub(super) fn keeps_places(old: &Node, new: &Node) -> bool {
    let (olds, news) = (parts(old), parts(new));
    match old.value {
        Value::Record(..) => true,
        Value::Map(_) => {
            olds.keys().filter(|key| news.contains_key(*key)).zip(news.keys()).all(|(a, b)| a == b)
        }
        _ => olds.len() == news.len(),
    }
}

pub(super) fn key_of(key: &Node) -> Cow<'_, str> {
    key.text().map_or_else(|| key.to_string().into(), Cow::from)
}

/// The parts of a value, by key or by position.
pub(super) fn parts(node: &Node) -> IndexMap<Cow<'_, str>, &Node> {
    let by_place = node.items().iter().enumerate().map(|(place, item)| (place.to_string().into(), item));
    by_place.chain(node.pairs().iter().map(|(key, value)| (key_of(key), value))).collect()
}

/// The value at `path`.
pub(super) fn at<'a>(node: &'a Node, path: &[String]) -> Option<&'a Node> {
    path.iter().try_fold(node, |node, key| match node.items() {
        [] => node.pairs().iter().find(|pair| key_of(&pair.0) == *key).map(|pair| &pair.1),
        items => items.get(key.parse::<usize>().ok()?),
    })
}

/// What stands in a layer for a value that is removed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Removal {
    Nothing,
    /// `None`, which also drops the value that a lower layer gives.
    Marker,
}

/// Gives `layer` what `whole` has at `path`. Maps and records on the way are added empty, since layers merge those.
/// A list is not merged, so one that the layer lacks is copied whole.
pub(super) fn copy(layer: &mut Node, whole: &Node, path: &[String], removal: Removal) {
    let [key, rest @ ..] = path else { return *layer = whole.clone() };
    let new = at(whole, &path[..1]);
    if let Value::List(items) | Value::Tuple(_, items) = &mut layer.value {
        if let Some((item, new)) = key.parse().ok().and_then(|place: usize| items.get_mut(place)).zip(new) {
            copy(item, new, rest, Removal::Nothing);
        }
        return;
    }
    let merges = match (&mut layer.value, &whole.value) {
        (Value::Map(_), Value::Map(_)) | (Value::Record(..), Value::Record(..)) => true,
        (own, Value::Map(_)) => {
            *own = Value::Map(Default::default());
            true
        }
        (own, Value::Record(name, _)) => {
            *own = Value::Record(name.clone(), Default::default());
            true
        }
        _ => false,
    };
    if !merges {
        return *layer = whole.clone();
    }
    let none = Node::new(whole.span, Value::Word("None".into()));
    let place = layer.pairs().iter().position(|pair| key_of(&pair.0) == *key).unwrap_or_else(|| {
        layer.put(key, whole.span, none.clone());
        layer.pairs().len() - 1
    });
    let pairs: &mut Vec<tree::Pair> = layer.pairs_mut().expect("the layer is a map or a record here");
    match (new, removal) {
        (Some(new), _) => copy(&mut pairs[place].1, new, rest, removal),
        (None, Removal::Marker) => pairs[place].1 = none,
        (None, Removal::Nothing) => _ = pairs.remove(place),
    }
}
