//! `extends`: lays one tree over another.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Node, Value};
use crate::diagnostic::Problem;
use skirmish_formula::did_you_mean;

impl Node {
    /// Maps and records merge, `None` drops an entry, and anything else is replaced.
    pub(crate) fn merge(&mut self, over: Node, problems: &mut Vec<Problem>) {
        self.merge_within(false, over, problems);
    }

    /// Within an heir, a `None` that finds nothing to drop stays, for what the heir inherits.
    fn merge_within(&mut self, in_heir: bool, over: Node, problems: &mut Vec<Problem>) {
        let in_heir = in_heir || self.parent().is_some() || over.parent().is_some();
        let (below, above, is_map) = match (&mut self.value, over.value) {
            (Value::Map(below), Value::Map(above)) => (below, above, true),
            (Value::Record(name, below), Value::Record(other, above))
                if *name == other || name.is_none() || other.is_none() =>
            {
                (below, above, false)
            }
            // `()` is an empty map too.
            (Value::Map(_), Value::Record(None, above)) if above.is_empty() => return,
            (_, value) => return *self = Node::new(over.span, value),
        };
        self.span = over.span;
        let places: FxHashMap<String, usize> =
            below.iter().enumerate().map(|(index, pair)| (pair.0.to_string(), index)).collect();
        let mut dropped = FxHashSet::default();
        for (key, value) in above {
            let drops = is_map && value.is_none();
            match places.get(&key.to_string()) {
                Some(&index) if drops && !below[index].1.is_none() => _ = dropped.insert(index),
                Some(&index) => below[index].1.merge_within(in_heir, value, problems),
                None if !drops || in_heir => below.push((key, value)),
                None if problems.len() > 100 => {}
                None => {
                    let help =
                        did_you_mean(key.text().unwrap_or(""), below.iter().filter_map(|pair| pair.0.text()));
                    problems.push(Problem::error(key.span, format!("there is no {key} to drop"), help));
                }
            }
        }
        let mut indices = 0..;
        below.retain(|pair| {
            let is_dropped = indices.next().is_some_and(|index| dropped.contains(&index));
            !is_dropped && (in_heir || !is_map || !pair.1.is_none())
        });
    }
}
