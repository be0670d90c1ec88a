//! What the changed copies of a scenario share, for as long as they leave its rules alone.

use std::sync::{Arc, Mutex, OnceLock};

use super::Program;
use crate::outline::QUEUE_FIELDS;
use crate::reachable::RecordIndex;
use crate::tree::Node;

/// The work that has been done on one ruleset.
#[derive(Default)]
pub(crate) struct Reuse {
    /// Filled by the first copy that needs it, so that a plain load does not pay for it.
    pub(crate) compiled: Mutex<Option<Arc<CompiledRules>>>,
    pub(crate) index: OnceLock<RecordIndex>,
}

/// A program as it is once its ruleset is compiled, before any of its scenario is.
pub(crate) struct CompiledRules {
    pub(crate) program: Program,
    pub(crate) context: RulesContext,
    pub(crate) inlined_bytes: usize,
}

/// All that the compiler reads of a scenario while it compiles the ruleset.
#[derive(PartialEq)]
pub(crate) struct RulesContext {
    explain: bool,
    is_first_edition: bool,
    has_map: bool,
    /// The `name`, `ability` and `item` of each record that gives one of those another name.
    given_names: Vec<[Option<String>; 3]>,
}

impl RulesContext {
    /// `scenario` is a tree without its rules.
    pub(crate) fn of(scenario: &Node, explain: bool) -> Self {
        fn note_names(node: &Node, found: &mut Vec<[Option<String>; 3]>) {
            let texts = ["name", "ability", "item"].map(|field| node.get(field).and_then(Node::text));
            if texts[0].and(texts[1].or(texts[2])).is_some() {
                found.push(texts.map(|text| text.map(String::from)));
            }
            let parts = node.items().iter().chain(node.pairs().iter().map(|pair| &pair.1));
            parts.for_each(|part| note_names(part, found));
        }
        let mut given_names = Vec::new();
        note_names(scenario, &mut given_names);
        fn has_map(node: &Node) -> bool {
            let mut nested = QUEUE_FIELDS.iter().filter_map(|field| node.get(field)).flat_map(Node::items);
            node.get("map").is_some_and(|map| !map.is_none()) || nested.any(has_map)
        }
        Self {
            explain,
            is_first_edition: scenario
                .get(crate::outline::FIRST_EDITION)
                .is_some_and(|it| it.to_string() == "true"),
            has_map: has_map(scenario),
            given_names,
        }
    }
}
