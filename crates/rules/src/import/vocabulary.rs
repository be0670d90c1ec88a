//! What a ruleset declares, as far as a sheet's headings and rows depend on it.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::outline::Section;
use crate::sheet::folded;
use crate::tree::{Copied, MAX_EXTENDS, Node, Value};

/// Names that a heading may spell in its own way.
#[derive(Default)]
pub(super) struct Names {
    all: IndexSet<String>,
    /// The index of the name with each folded form, unless there are several.
    by_form: FxHashMap<String, Option<usize>>,
}

impl Names {
    pub(super) fn add(&mut self, name: &str) {
        if let (index, true) = self.all.insert_full(name.into()) {
            self.by_form.entry(folded(name)).and_modify(|only| *only = None).or_insert(Some(index));
        }
    }

    fn add_keys(&mut self, map: Option<&Node>) {
        keys(map).for_each(|name| self.add(name));
    }

    /// The name that `heading` spells.
    pub(super) fn find(&self, heading: &str) -> Option<&str> {
        let loosely = || self.all.get_index((*self.by_form.get(&folded(heading))?)?);
        self.all.get(heading).or_else(loosely).map(String::as_str)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(String::as_str)
    }
}

fn keys(map: Option<&Node>) -> impl Iterator<Item = &str> {
    map.into_iter()
        .flat_map(Node::pairs)
        .filter(|entry| !entry.1.is_none())
        .filter_map(|entry| entry.0.text())
}

#[derive(Default)]
pub(super) struct Vocabulary {
    pub(super) stats: Names,
    pub(super) pools: Names,
    /// By [`Section`]: the params that any of its records has.
    pub(super) params: [Names; 4],
    /// The params that the turn order reads of any action.
    order_params: Names,
    /// By [`Section`]: each record's `extends`, params and lists.
    records: [FxHashMap<Box<str>, Node>; 4],
    pub(super) copied: Copied,
}

impl Vocabulary {
    pub(super) fn of(layers: &[Node]) -> Self {
        let mut known = Self::default();
        let pools = layers.iter().flat_map(|layer| keys(layer.get("pools")));
        for pool in ["health", "mana"].into_iter().chain(pools) {
            known.pools.add(pool);
            known.stats.add(&format!("max_{pool}"));
        }
        for layer in layers {
            known.stats.add_keys(layer.get("stats"));
            let order_params = layer.get("turn_order").and_then(|order| order.get("params"));
            known.order_params.add_keys(order_params);
            for section in [Section::Abilities, Section::Items] {
                known.params[section as usize].add_keys(order_params);
            }
            for section in Section::ALL {
                for (name, record) in layer.records(section) {
                    known.stats.add_keys(record.get("stats"));
                    known.params[section as usize].add_keys(record.get("params"));
                    known.note(section, name.text().unwrap_or(""), record);
                }
            }
        }
        known
    }

    /// Lays what matters of `record` over what is known under its name.
    pub(super) fn note(&mut self, section: Section, name: &str, record: &Node) {
        let matters = |(field, value): &&(Node, Node)| {
            matches!(value.value, Value::List(_)) || matches!(field.text(), Some("extends" | "params"))
        };
        let fields: Vec<_> = record.pairs().iter().filter(matters).cloned().collect();
        if !fields.is_empty() {
            let blank = || Node::new(record.span, Value::Record(None, Default::default()));
            let known = self.records[section as usize].entry(name.into()).or_insert_with(blank);
            // The real merge reports what is wrong with it.
            known.merge(Node::new(record.span, Value::Record(None, fields.into())), &mut Vec::new());
        }
    }

    /// What is known of a record, and then of each that it extends.
    pub(super) fn lineage(&self, section: Section, name: &str) -> impl Iterator<Item = &Node> {
        let records = &self.records[section as usize];
        std::iter::successors(records.get(name), |record| records.get(record.parent()?.text()?))
            .take(MAX_EXTENDS + 1)
    }

    pub(super) fn has_param(&self, section: Section, name: &str, param: &str) -> bool {
        self.lineage(section, name).any(|record| keys(record.get("params")).any(|known| known == param))
            || (section != Section::Statuses && self.order_params.all.contains(param))
    }
}
