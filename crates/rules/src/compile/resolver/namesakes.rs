//! Finds the abilities and items that go by one name, which a tactic with that name must all be compiled for.
//!
//! A name can be given long after a tactic is compiled, by a character or a `Learn`, so this reads the whole tree first.

use super::compiler::Resolver;
use crate::compile::formulas::place::Place;
use crate::program::symbols::{Holders, Symbols};
use crate::program::{ClassId, FeatureId, FeatureKind, Program};
use crate::tree::{Node, Value};

impl Resolver<'_> {
    pub(in crate::compile) fn declare_namesakes(&mut self) {
        let Program { draft, symbols, .. } = &mut *self.program;
        let classes = draft.tree.get("rules").and_then(|rules| rules.get("classes"));
        for (name, record) in classes.map_or(&[][..], Node::pairs) {
            let class = name.text().and_then(|name| symbols.classes.get(name)).copied();
            note_names(symbols, record, class, None);
        }
        note_names(symbols, &draft.tree, None, classes);
    }

    /// The features that an owner of `place` may have under this name, besides `first`.
    pub(in crate::compile) fn namesakes(
        &self,
        kind: FeatureKind,
        name: &str,
        first: FeatureId,
        place: &Place,
    ) -> Vec<FeatureId> {
        let Some(given) = self.program.symbols.namesakes[kind as usize].get(name) else { return Vec::new() };
        let mut found: Vec<FeatureId> = match &place.owner {
            Some(Holders::Classes(owners)) => {
                let givers = owners.iter().copied().map(Some).chain([None]);
                givers.filter_map(|giver| given.get(&giver)).flatten().copied().collect()
            }
            _ => given.values().flatten().copied().collect(),
        };
        found.retain(|feature| *feature != first);
        found.sort_unstable();
        found.dedup();
        found
    }
}

fn note_names(symbols: &mut Symbols, node: &Node, class: Option<ClassId>, except: Option<&Node>) {
    if except.is_some_and(|except| std::ptr::eq(except, node)) {
        return;
    }
    let text = |field| node.get(field).and_then(Node::text);
    if let (Value::Record(..), Some(name)) = (&node.value, text("name")) {
        for (kind, field) in [(FeatureKind::Ability, "ability"), (FeatureKind::Item, "item")] {
            if let Some(&feature) = text(field).and_then(|real| symbols.features[kind as usize].get(real)) {
                symbols.namesakes[kind as usize]
                    .entry(name.into())
                    .or_default()
                    .entry(class)
                    .or_default()
                    .push(feature);
            }
        }
    }
    let items = if let Value::List(items) | Value::Tuple(_, items) = &node.value { &items[..] } else { &[] };
    for part in items.iter().chain(node.pairs().iter().map(|pair| &pair.1)) {
        note_names(symbols, part, class, except);
    }
}
