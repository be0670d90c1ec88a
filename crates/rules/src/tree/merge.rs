//! `extends`: lays one tree over another.

use rustc_hash::FxHashMap;

use super::{Node, Value};
use crate::diagnostic::Problem;
use skirmish_formula::did_you_mean;

impl Node {
    /// Maps and records merge, `None` drops an entry, and anything else is replaced.
    pub(crate) fn merge(&mut self, over: Node, problems: &mut Vec<Problem>) {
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
        for (key, value) in above {
            match places.get(&key.to_string()) {
                Some(&index) => below[index].1.merge(value, problems),
                None if value.is_none() && is_map && problems.len() > 100 => {}
                None if value.is_none() && is_map => {
                    let help =
                        did_you_mean(key.text().unwrap_or(""), below.iter().filter_map(|pair| pair.0.text()));
                    problems.push(Problem::error(key.span, format!("there is no {key} to drop"), help));
                }
                None => below.push((key, value)),
            }
        }
        below.retain(|pair| !(is_map && pair.1.is_none()));
    }
}
