//! Compiles a ruleset's `tables`.

use super::compiler::FormulaCompiler;
use crate::Span;
use crate::program::symbols::{Names, TableNotes};
use crate::program::{Axis, LookupTable};
use crate::sheet::folded;
use crate::spec::{self, Literal, TableRow};

/// A key's number, if it is one.
fn number_of(key: &str) -> Option<f64> {
    key.parse::<f64>().ok().filter(|number| number.is_finite())
}

/// A key in the one spelling that it has: `5` and `"5.0"` are the same.
fn spelling(key: &Literal) -> String {
    match key {
        Literal::Number(number) => number.to_string(),
        Literal::Text(text) => number_of(text).map_or_else(|| text.clone(), |number| number.to_string()),
    }
}

impl FormulaCompiler<'_> {
    pub(in crate::compile) fn tables(&mut self, rules: &spec::Ruleset) {
        for (name, _) in rules.tables.iter() {
            self.check_name(name);
            let notes = TableNotes { span: name.span, ..TableNotes::default() };
            self.program.symbols.tables.notes.insert(name.value.clone(), notes);
        }
        for (index, (name, table)) in rules.tables.iter().enumerate() {
            let keys = self.table_keys(name, table);
            let compiled = self.table(name, table, &keys);
            for (axis, keys) in keys.iter().enumerate() {
                for ((key, span), place) in keys.iter().zip(0..).skip(compiled.axes[axis].numbers.len()) {
                    let alike = self.program.symbols.tables.by_form.entry(folded(key)).or_default();
                    let twin = alike.last().copied().filter(|last| (last.0, last.1) == (index, axis));
                    alike.push((index, axis, place));
                    if let Some((twin, _)) = twin.and_then(|(.., twin)| keys.get_index(twin as usize)) {
                        let help = "spell them alike: keys are compared without their letter case and spaces";
                        self.error(*span, format!("`{key}` and `{twin}` are the same key"), help);
                    }
                }
            }
            self.program.symbols.tables.notes[index].keys = keys;
            self.program.rules.tables.push(compiled);
            // These are few, since only a `lookup` in an entry has made any.
            self.program.rules.words.ids().for_each(|word| self.link_word(word, index));
        }
    }

    fn table_keys(&mut self, name: &spec::Name, table: &spec::Table) -> [Names<Span>; 2] {
        let mut keys: [Names<Span>; 2] = Default::default();
        for (row, entries) in &table.rows.0 {
            keys[0].entry(spelling(row)).or_insert(row.span);
            if let TableRow::Entries(entries) = &entries.value {
                entries
                    .0
                    .iter()
                    .for_each(|(column, _)| _ = keys[1].entry(spelling(column)).or_insert(column.span));
            }
        }
        if keys[0].is_empty() {
            self.error(
                name.span,
                format!("the table `{}` has no rows", name.value),
                "give it `rows`, or a `file`",
            );
        }
        if keys[1].is_empty() {
            keys[1].insert(String::new(), name.span);
        }
        for keys in &mut keys {
            let order = |key: &str| number_of(key).unwrap_or(f64::INFINITY);
            keys.sort_by(|a, _, b, _| order(a).total_cmp(&order(b)));
        }
        keys
    }

    fn table(&mut self, name: &spec::Name, table: &spec::Table, keys: &[Names<Span>; 2]) -> LookupTable {
        let mut entries = std::collections::BTreeMap::new();
        for (row, written) in &table.rows.0 {
            let row_index = keys[0].get_index_of(&spelling(row)).unwrap_or(0);
            let mut add = |compiler: &mut Self, column: usize, span: Span, value: &spec::Formula| {
                if entries.insert([row_index, column], compiler.constant(value)).is_some() {
                    compiler.error(span, "this entry is given twice", "remove one");
                }
            };
            match &written.value {
                TableRow::Entries(entries) => {
                    for (column, value) in &entries.0 {
                        add(self, keys[1].get_index_of(&spelling(column)).unwrap_or(0), column.span, value);
                    }
                }
                TableRow::Entry(value) if keys[1].len() == 1 => {
                    add(self, 0, row.span, &spec::Formula { span: written.span, value: value.clone() });
                }
                TableRow::Entry(_) => {
                    let help = "say which column it is in: `{\"column\": value}`";
                    self.error(written.span, "this is one entry, in a table of several columns", help);
                }
            }
        }
        let mut axes = keys.each_ref().map(|keys| Axis {
            numbers: keys.keys().map_while(|key| number_of(key)).collect(),
            entries: vec![Vec::new(); keys.len()],
            ..Axis::default()
        });
        for ([row, column], value) in entries {
            axes[0].entries[row].push((column as u32, value));
            axes[1].entries[column].push((row as u32, value));
        }
        let default = table.default.as_ref().map(|default| self.constant(default));
        LookupTable { name: name.value.clone(), axes, default }
    }
}
