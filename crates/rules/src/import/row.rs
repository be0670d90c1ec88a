//! Rows to records.

use rustc_hash::FxHashSet;

use super::cell;
use super::columns::{Columns, Target};
use super::spellings::Spellings;
use super::vocabulary::Vocabulary;
use crate::diagnostic::Problem;
use crate::sheet::{Cell, Percent, Sheet};
use crate::spec::Name;
use crate::tree::{self, Node, Pair, Shape, Value};

/// Far more than are shown.
const MAX_PROBLEMS: usize = 1_000;

/// The name and the record of each row, in the sheet's order.
pub(super) fn records(
    sheet: &Sheet,
    columns: &Columns,
    vocabulary: &mut Vocabulary,
) -> Result<Vec<Pair>, Vec<Problem>> {
    let (mut problems, mut rows, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
    let is_read = |cell: &&Cell| {
        columns.all[cell.column()].param.is_some() || columns.all[cell.column()].target.is_some()
    };
    for cells in sheet.rows() {
        // A row with nothing but a note is as good as empty.
        let Some(first) = cells.iter().find(is_read) else { continue };
        match name_of(cells, columns) {
            _ if problems.len() >= MAX_PROBLEMS => break,
            None => problems.push(Problem::error(
                first.span,
                "this row has no name",
                "give it one, or empty the row",
            )),
            Some(name) if !seen.insert(name.value.clone()) => {
                let message = format!("`{}` is given twice", name.value);
                problems.push(Problem::error(name.span, message, "remove one row, or rename it; if another column tells them apart, have `columns` make that a part of the `name` too"));
            }
            Some(name) => {
                let mut record = Node::new(name.span, Value::Record(None, Default::default()));
                if let Some(parent) = columns.parent.as_ref().filter(|parent| parent.value != name.value) {
                    record.put(
                        "extends",
                        parent.span,
                        Node::new(parent.span, Value::Text(parent.as_str().into())),
                    );
                }
                rows.push(Row { sheet, columns, name, cells, record });
            }
        }
    }
    // A row's params and lists depend on what it extends, so parents are read first.
    rows.iter().for_each(|row| row.note_parent(vocabulary));
    let mut order: Vec<&mut Row<'_>> = rows.iter_mut().collect();
    order.sort_by_cached_key(|row| vocabulary.lineage(columns.section, &row.name).count());
    for row in order {
        // Whole lists and new params come before the cells that change them.
        let (declaring, others): (Vec<_>, Vec<_>) = row.cells.iter().partition(|cell| row.declares(cell));
        for cell in declaring.into_iter().chain(others) {
            problems.extend(row.read(cell, vocabulary).err());
        }
        if problems.len() >= MAX_PROBLEMS {
            break;
        }
        vocabulary.note(columns.section, &row.name, &row.record);
    }
    problems.extend(second_spellings(&rows).take(MAX_PROBLEMS));
    if !problems.is_empty() {
        return Err(problems);
    }
    Ok(rows
        .into_iter()
        .map(|row| (Node::new(row.name.span, Value::Text(row.name.value.into())), row.record))
        .collect())
}

/// The cells that give a row's name, joined by spaces. Its place is that of the first.
fn name_of(cells: &[Cell], columns: &Columns) -> Option<Name> {
    let parts = cells.iter().filter(|cell| matches!(columns.all[cell.column()].target, Some(Target::Name)));
    let span = parts.clone().next()?.span;
    Some(Name { span, value: Vec::from_iter(parts.map(Cell::text)).join(" ") })
}

/// The slots, tags and kinds that are spelt in two ways.
fn second_spellings(rows: &[Row<'_>]) -> impl Iterator<Item = Problem> {
    let mut spellings = Spellings::default();
    let words = rows.iter().flat_map(|row| {
        ["slot", "tags", "kind"].into_iter().flat_map(|field| {
            let words = row.record.get(field).map_or(&[][..], |value| match &value.value {
                Value::List(words) => words,
                _ => std::slice::from_ref(value),
            });
            words.iter().map(move |word| (field, word))
        })
    });
    words.filter_map(move |(field, word)| spellings.check(field, word).err())
}

struct Row<'a> {
    sheet: &'a Sheet,
    columns: &'a Columns,
    name: Name,
    cells: &'a [Cell],
    record: Node,
}

impl Row<'_> {
    fn target(&self, cell: &Cell) -> Option<&Target> {
        self.columns.all[cell.column()].target.as_ref()
    }

    fn declares(&self, cell: &Cell) -> bool {
        matches!(
            self.target(cell),
            Some(Target::Path(_, Shape::List | Shape::Map | Shape::Record(_) | Shape::Choice(_)))
        )
    }

    /// Whether an earlier cell of this row has given a part of the list that this one gives.
    fn follows_same_list(&self, cell: &Cell) -> bool {
        let Some(Target::Path(list, Shape::List)) = self.target(cell) else { return false };
        let mut earlier = self.cells.iter().take_while(|other| other.column() < cell.column());
        earlier.any(|other| matches!(self.target(other), Some(Target::Path(path, _)) if path == list))
    }

    fn note_parent(&self, vocabulary: &mut Vocabulary) {
        let is_parent =
            |cell: &&Cell| matches!(self.target(cell), Some(Target::Path(path, _)) if *path == ["extends"]);
        let mut record = self.record.clone();
        if let Some(parent) = self.cells.iter().find(is_parent) {
            record.put("extends", parent.span, Node::new(parent.span, Value::Text(parent.text().into())));
        }
        vocabulary.note(self.columns.section, &self.name, &record);
    }

    fn read(&mut self, cell: &Cell, vocabulary: &mut Vocabulary) -> Result<(), Problem> {
        let Self { sheet, columns, .. } = *self;
        let column = &columns.all[cell.column()];
        match (&column.param, &column.target) {
            (Some(param), _) if vocabulary.has_param(columns.section, &self.name, param) => {
                self.set(cell, ["params", param], cell::number(sheet, cell, Percent::Unknown)?)
            }
            (Some(param), None) => {
                let message = format!("`{}` has no param `{param}`", self.name.value);
                let help = format!(
                    "empty this cell, extend a record that has it, or add it with the heading `params.{param}`"
                );
                Err(Problem::error(cell.span, message, help))
            }
            (_, None | Some(Target::Name)) => Ok(()),
            (_, Some(Target::Path(path, shape))) => {
                if path.len() > 1 {
                    self.adopt_list(cell, &path[0], vocabulary)?;
                }
                let value = cell::value(sheet, cell, &path[path.len() - 1], *shape)?;
                self.set(cell, path.iter().map(String::as_str), value)
            }
            (_, Some(Target::Modifier { stat, operation })) => {
                self.adopt_list(cell, "modifiers", vocabulary)?;
                self.modify(cell, stat, operation)
            }
        }
    }

    fn set<'p>(
        &mut self,
        cell: &Cell,
        path: impl IntoIterator<Item = &'p str>,
        value: Node,
    ) -> Result<(), Problem> {
        let heading = self.sheet.header()[cell.column()].span;
        let adds_up = self.follows_same_list(cell);
        let place = path.into_iter().try_fold(&mut self.record, |node, part| tree::part(node, part, heading));
        let place = place.map_err(|problem| Problem { span: cell.span, ..problem })?;
        match (&mut place.value, value) {
            (Value::List(_), none) if adds_up && none.is_none() => {}
            (Value::List(earlier), Node { value: Value::List(more), .. }) if adds_up => earlier.extend(more),
            (_, value) => *place = value,
        }
        Ok(())
    }

    /// A list is replaced whole, so a row that changes a part of one starts from the list that it would have had.
    fn adopt_list(&mut self, cell: &Cell, field: &str, vocabulary: &mut Vocabulary) -> Result<(), Problem> {
        if self.record.get(field).is_some() {
            return Ok(());
        }
        let nearest =
            vocabulary.lineage(self.columns.section, &self.name).find_map(|record| record.get(field));
        if let Some(list) = nearest.filter(|list| matches!(list.value, Value::List(_))).cloned() {
            vocabulary.copied.add(list.to_string().len(), cell.span)?;
            self.record.put(field, cell.span, list);
        }
        Ok(())
    }

    /// Sets one operation of the modifier of `stat`, which is added if there is none.
    fn modify(&mut self, cell: &Cell, stat: &str, operation: &str) -> Result<(), Problem> {
        let mut modifiers = match self.record.take("modifiers") {
            Some(Node { value: Value::List(modifiers), .. }) => modifiers,
            _ => Vec::new(),
        };
        let is_of_stat = |modifier: &Node| modifier.get("stat").and_then(Node::text) == Some(stat);
        let index =
            modifiers.iter().position(|modifier| is_of_stat(modifier) && modifier.get(operation).is_some());
        let index = index.unwrap_or_else(|| {
            let mut modifier = Node::new(cell.span, Value::Record(None, Default::default()));
            modifier.put("stat", cell.span, Node::new(cell.span, Value::Text(stat.into())));
            modifiers.push(modifier);
            modifiers.len() - 1
        });
        modifiers[index].put(
            operation,
            cell.span,
            cell::number(self.sheet, cell, Percent::in_field(operation))?,
        );
        self.record.put("modifiers", cell.span, Node::new(cell.span, Value::List(modifiers)));
        Ok(())
    }
}
