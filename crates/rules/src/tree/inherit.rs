//! `extends` in a class, ability, item or status: lays the record over the one that it names.

use rustc_hash::FxHashMap;
use skirmish_formula::did_you_mean;

use super::{Node, Pair, Value};
use crate::Span;
use crate::diagnostic::Problem;
use crate::outline::Section;

/// The longest chain of `extends`, of rulesets or of records.
pub(crate) const MAX_EXTENDS: usize = 64;
pub(crate) const EXTENDS_TOO_DEEP: &str = "`extends` is nested past the limit of 64 levels";
const MAX_INHERITED_BYTES: usize = 64 << 20;

/// How much text has been copied from one record to another. A word can stand for any amount.
#[derive(Default)]
pub(crate) struct Copied(usize);

impl Copied {
    pub(crate) fn add(&mut self, bytes: usize, span: Span) -> Result<(), Problem> {
        self.0 += bytes;
        if self.0 <= MAX_INHERITED_BYTES {
            return Ok(());
        }
        let message = "written out, what these records inherit is past the limit of 64 MiB";
        Err(Problem::error(span, message, "move the shared effects into an ability, and `Perform` it"))
    }
}

impl Node {
    /// The `extends` of this record.
    pub(crate) fn parent(&self) -> Option<&Node> {
        self.get("extends").filter(|parent| matches!(self.value, Value::Record(..)) && !parent.is_none())
    }

    /// The classes, abilities, items or statuses of this ruleset.
    pub(crate) fn records(&self, section: Section) -> &[Pair] {
        self.get(section.field()).map_or(&[], Node::pairs)
    }

    /// Whether a record of this ruleset extends another.
    pub(crate) fn has_heirs(&self) -> bool {
        Section::ALL.iter().flat_map(|section| self.records(*section)).any(|pair| pair.1.parent().is_some())
    }
}

/// Writes out all that the records of a ruleset inherit.
pub(crate) fn inherit(rules: &mut Node) -> Result<(), Vec<Problem>> {
    let (mut problems, mut copied) = (Vec::new(), Copied::default());
    for section in Section::ALL {
        if let Some(records) = rules.get_mut(section.field()).and_then(Node::pairs_mut) {
            write_out(records, section, &mut copied, &mut problems).map_err(|problem| vec![problem])?;
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

/// The index of each record's parent. One whose `extends` is no text has none, and is refused later.
fn parents(records: &[Pair], section: Section, problems: &mut Vec<Problem>) -> Vec<Option<usize>> {
    let names = || records.iter().map(|(name, _)| name.text().unwrap_or(""));
    let places: FxHashMap<&str, usize> = names().zip(0..).collect();
    let place_of_parent = |(_, record): &Pair| {
        let Node { span, value: Value::Text(parent) } = record.parent()? else { return None };
        let place = places.get(&**parent).copied();
        if place.is_none() && problems.len() < 100 {
            let message = format!("there is no {} `{parent}` to extend", section.noun());
            problems.push(Problem::error(*span, message, did_you_mean(parent, names())));
        }
        place
    };
    records.iter().map(place_of_parent).collect()
}

fn write_out(
    records: &mut [Pair],
    section: Section,
    copied: &mut Copied,
    problems: &mut Vec<Problem>,
) -> Result<(), Problem> {
    let parents = parents(records, section, problems);
    let mut heirs = Vec::new();
    for (heir, parent) in parents.iter().enumerate().filter_map(|(heir, parent)| Some((heir, (*parent)?))) {
        let chain: Vec<usize> =
            std::iter::successors(Some(heir), |index| parents[*index]).take(MAX_EXTENDS + 2).collect();
        if chain.len() > MAX_EXTENDS + 1 {
            return Err(endless(records, &chain));
        }
        heirs.push((chain.len(), heir, parent));
    }
    // Parents first.
    heirs.sort_unstable();
    let mut sizes = vec![None; records.len()];
    for (_, heir, parent) in heirs {
        let size = *sizes[parent].get_or_insert_with(|| records[parent].1.to_string().len());
        let span = records[heir].1.take("extends").map_or(Span::START, |parent| parent.span);
        copied.add(size, span)?;
        let inherited = records[parent].1.clone();
        let own = std::mem::replace(&mut records[heir].1, inherited);
        records[heir].1.merge(own, problems);
    }
    Ok(())
}

/// The error for a chain of `extends` that is too long, as a cycle is.
fn endless(records: &[Pair], chain: &[usize]) -> Problem {
    let span = |index: usize| records[index].1.parent().map_or(Span::START, |parent| parent.span);
    let repeat =
        (1..chain.len()).find_map(|end| Some(chain[..end].iter().position(|at| *at == chain[end])?..=end));
    let Some(cycle) = repeat.map(|range| &chain[range]) else {
        return Problem::error(span(chain[0]), EXTENDS_TOO_DEEP, "extend a record nearer the top");
    };
    let names: Vec<&str> = cycle.iter().filter_map(|index| records[*index].0.text()).collect();
    let message = format!("these extend each other in a cycle: {}", names.join(" -> "));
    Problem::error(span(cycle[0]), message, "remove one `extends`")
}

/// Gives the heirs whose names are `chosen` their own copy of an inherited field, if `wanted` says so
/// of its value. A setting can then change a part of it for them alone.
pub(super) fn adopt(
    rules: &mut Node,
    section: Section,
    chosen: impl Fn(&str) -> bool,
    field: &str,
    wanted: impl Fn(&Node) -> bool,
) -> Result<(), Problem> {
    let is_chosen = |(name, record): &Pair| record.parent().is_some() && name.text().is_some_and(&chosen);
    let records = rules.get_mut(section.field()).and_then(Node::pairs_mut);
    let Some(records) = records.filter(|records| records.iter().any(is_chosen)) else { return Ok(()) };
    let mut written_out = records.clone();
    // Lesser problems are reported once all settings are in.
    write_out(&mut written_out, section, &mut Copied::default(), &mut Vec::new())?;
    for (pair, (_, mut whole)) in records.iter_mut().zip(written_out).filter(|(pair, _)| is_chosen(pair)) {
        if let Some(mut value) = whole.take(field).filter(&wanted) {
            // What it has dropped stays dropped.
            let drops =
                pair.1.get(field).map_or(&[][..], Node::pairs).iter().filter(|entry| entry.1.is_none());
            if let Value::Map(entries) = &mut value.value {
                entries.extend(drops.cloned());
            }
            pair.1.put(field, value.span, value);
        }
    }
    Ok(())
}
