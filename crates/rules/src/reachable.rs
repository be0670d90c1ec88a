//! Cuts a ruleset down to the classes, abilities, items and statuses that one scenario can come to use.
//!
//! A record comes into a battle only by its name. So a record is kept if the scenario, a setting, the rest of the
//! ruleset or another kept record has its name as a text, or in quotes inside one. That keeps more than is needed, and
//! needs no list of the fields that name records. The one exception is the `from` of a `Reward`, which is a tag.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::outline::Section;
use crate::tree::{Node, Value};

/// The fields of a record that give something a word, and ask for nothing that has the word.
const GIVING_FIELDS: [&str; 3] = ["name", "tags", "kind"];

/// A record's section, as an index of [`Section::ALL`], and its position there.
type Place = (usize, usize);

/// The records that each name stands for.
pub(crate) struct RecordIndex {
    by_name: FxHashMap<String, Vec<Place>>,
    by_tag: FxHashMap<String, Vec<Place>>,
    /// The first class to give each stat that the ruleset lacks, and so declares it.
    declaring: Vec<Place>,
}

impl RecordIndex {
    /// `rules` has all that its records inherit written out.
    pub(crate) fn of(rules: &Node) -> Self {
        let mut index =
            Self { by_name: FxHashMap::default(), by_tag: FxHashMap::default(), declaring: Vec::new() };
        let (mut stats, mut aliases) = (FxHashSet::from_iter(keys(rules.get("stats"))), FxHashSet::default());
        for (number, section) in Section::ALL.into_iter().enumerate() {
            for (position, (name, record)) in rules.records(section).iter().enumerate() {
                let mut own_aliases = Vec::new();
                given_names(record, &mut own_aliases);
                for tag in record.get("tags").into_iter().flat_map(Node::items).filter_map(Node::text) {
                    index.by_tag.entry(tag.into()).or_default().push((number, position));
                    own_aliases.extend((section == Section::Abilities).then_some(("tags", tag)));
                }
                // The compiler takes a display name or a tag from the first record that has it.
                let firsts = own_aliases.into_iter().filter(|alias| aliases.insert((number, *alias)));
                for name in firsts.map(|(_, alias)| alias).chain(name.text()) {
                    index.by_name.entry(name.into()).or_default().push((number, position));
                }
                if keys(record.get("stats")).filter(|stat| stats.insert(stat)).count() > 0 {
                    index.declaring.push((number, position));
                }
            }
        }
        index
    }

    /// Leaves out of the rules of `scenario` the records that neither it nor the `others` can reach.
    pub(crate) fn prune(&self, scenario: &mut Node, others: &[Node]) {
        let Some(rules) = scenario.get("rules").cloned() else { return };
        let (mut waiting, mut kept) = (self.declaring.clone(), BTreeSet::new());
        // The keys of a table are looked up by whoever is there, and bring nobody in.
        let is_root = |key: &str| !matches!(key, "rules" | "tables") && Section::named(key).is_none();
        let fields = scenario.pairs().iter().chain(rules.pairs());
        let roots = fields.filter(|(key, _)| key.text().is_none_or(is_root)).map(|(_, value)| value);
        roots.chain(others).for_each(|root| self.note_mentions(root, &mut waiting));
        let sections = Section::ALL.map(|section| rules.records(section));
        while let Some((section, position)) = waiting.pop() {
            if kept.insert((section, position)) {
                self.note_mentions(&sections[section][position].1, &mut waiting);
            }
        }
        for (number, section) in Section::ALL.into_iter().enumerate() {
            if let Some(Node { value: Value::Map(records), .. }) =
                scenario.get_mut("rules").and_then(|rules| rules.get_mut(section.field()))
            {
                *records = kept
                    .range((number, 0)..(number + 1, 0))
                    .map(|it| sections[number][it.1].clone())
                    .collect();
            }
        }
    }

    fn note_mentions(&self, node: &Node, found: &mut Vec<Place>) {
        if let Some(text) = node.text() {
            let quotes = ['\'', '"'].into_iter().filter(|quote| text.contains(*quote));
            let names = quotes.flat_map(|quote| text.split(quote)).chain([text]);
            found.extend(names.filter_map(|name| self.by_name.get(name)).flatten());
        }
        node.items().iter().for_each(|item| self.note_mentions(item, found));
        for (key, value) in node.pairs() {
            if matches!(node.value, Value::Map(_)) {
                self.note_mentions(key, found);
            } else if key.text().is_some_and(|field| GIVING_FIELDS.contains(&field)) {
                continue;
            } else if key.text() == Some("from") {
                found.extend(value.text().and_then(|tag| self.by_tag.get(tag)).into_iter().flatten());
            }
            self.note_mentions(value, found);
        }
    }
}

fn keys(map: Option<&Node>) -> impl Iterator<Item = &str> {
    map.into_iter().flat_map(Node::pairs).filter_map(|pair| pair.0.text())
}

/// The display names that are given anywhere in `node`, each after the field that says what gets it.
fn given_names<'a>(node: &'a Node, found: &mut Vec<(&'static str, &'a str)>) {
    if let Some(name) = node.get("name").and_then(Node::text) {
        found.extend(
            ["ability", "item"].into_iter().filter(|it| node.get(it).is_some()).map(|field| (field, name)),
        );
    }
    let parts = node.items().iter().chain(node.pairs().iter().map(|pair| &pair.1));
    parts.for_each(|part| given_names(part, found));
}
