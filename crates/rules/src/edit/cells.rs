//! Writes values into the cells of a sheet in CSV or TSV, in the way that the sheet writes its own.

use std::collections::BTreeMap;

use super::bytes::{self, Splice};
use super::changes::{Removal, at, copy, parts};
use super::ron::{self, Layout};
use crate::Span;
use crate::sheet::{CellPlace, CellPlaces, folded};
use crate::source::{Origin, Sources};
use crate::tree::{self, Node, Value};

pub(super) struct SheetEditor<'a> {
    text: &'a str,
    /// A place in the sheet's text.
    pub(super) span: Span,
    places: CellPlaces,
    /// The new contents of cells, by their index among the places.
    wanted: BTreeMap<usize, Contents>,
}

enum Contents {
    Plain(String),
    /// A cell's value that has parts, with the changes so far.
    Parts(Node),
}

impl<'a> SheetEditor<'a> {
    pub(super) fn new(text: &'a str, span: Span) -> Self {
        Self { text, span, places: CellPlaces::of(text), wanted: BTreeMap::new() }
    }

    /// Gives the cell for `path` the value that `rules` has there, and says whether there is such a cell. `layer` is
    /// what the sheet has been read as, and the first `depth` parts of the path lead to a row.
    pub(super) fn change(
        &mut self,
        layer: &Node,
        rules: &Node,
        path: &[String],
        depth: usize,
        removal: Removal,
    ) -> bool {
        let row = at(layer, &path[..depth]).and_then(|row| self.cell_at(row.span));
        let Some(line) = row.map(|cell| self.places.all[cell].line) else { return false };
        // A row's list may be a copy of its parent's. A table's row may have a line for each of its entries.
        let is_own = |cell: &usize| path[0] == "tables" || self.places.all[*cell].line == line;
        let filled = (depth + 1..=path.len()).find_map(|length| {
            let value = at(layer, &path[..length])?;
            Some((self.cell_of(value).filter(is_own)?, value, length))
        });
        let (cell, contents) = match (filled, at(rules, path)) {
            (Some((cell, written, length)), _) if length < path.len() => {
                let mut value = match self.wanted.remove(&cell) {
                    Some(Contents::Parts(value)) => value,
                    _ => written.clone(),
                };
                let whole = at(rules, &path[..length]).expect("a change is inside a value that stays");
                copy(&mut value, whole, &path[length..], removal);
                (cell, Contents::Parts(value))
            }
            (Some((cell, ..)), Some(new)) => (cell, self.contents(cell, new, path)),
            (Some((cell, ..)), None) => {
                (cell, Contents::Plain(if removal == Removal::Marker { "None" } else { "" }.into()))
            }
            (None, Some(new)) => match self.empty_cell(layer, path, depth, line) {
                Some(cell) => (cell, self.contents(cell, new, path)),
                None => return false,
            },
            (None, None) => return false,
        };
        self.wanted.insert(cell, contents);
        true
    }

    /// The cell whose whole text is at `span`.
    fn cell_at(&self, span: Span) -> Option<usize> {
        let all = &self.places.all;
        let index = all.binary_search_by_key(&(span.start as usize), |cell| cell.text.start).ok()?;
        (span.source == self.span.source && all[index].text.end == span.end as usize).then_some(index)
    }

    /// The cell that holds all of `value` and nothing else. A list that is put together from several columns has none.
    fn cell_of(&self, value: &Node) -> Option<usize> {
        let cell = self.cell_at(value.span)?;
        let is_inside = |item: &Node| value.span.start <= item.span.start && item.span.end <= value.span.end;
        let is_whole = match &value.value {
            Value::List(items) => {
                items.iter().all(is_inside)
                    && (self.is_ron(cell) || items.iter().all(|it| it.text().is_some()))
            }
            Value::Map(_) | Value::Record(..) => self.is_ron(cell),
            _ => true,
        };
        is_whole.then_some(cell)
    }

    fn is_ron(&self, cell: usize) -> bool {
        let text = &self.text[self.places.all[cell].text.clone()];
        text.starts_with(['[', '{']) || (text.ends_with(')') && text.contains(':'))
    }

    /// The empty cell on `line` in the column for `path`: the column where another row has that value, or else the one
    /// whose heading spells it.
    fn empty_cell(&self, layer: &Node, path: &[String], depth: usize, line: usize) -> Option<usize> {
        let (rows, field, all) = (parts(at(layer, &path[..depth - 1])?), &path[depth..], &self.places.all);
        if field.is_empty() || field.iter().any(|part| path[0] != "tables" && part.parse::<usize>().is_ok()) {
            return None;
        }
        let first_line = all[self.cell_at(rows.first()?.1.span)?].line;
        let spellings = [folded(&field.join(".")), folded(&field[field.len() - 1])];
        // A bare heading is the name of a stat or a param, and `cost.mana` must be spelt out.
        let spellings = &spellings[..if matches!(&*field[0], "stats" | "params") { 2 } else { 1 }];
        let is_heading = |cell: &&CellPlace| spellings.contains(&folded(&self.text[cell.text.clone()]));
        let by_example = rows.values().find_map(|row| Some(&all[self.cell_of(at(row, field)?)?]));
        let column =
            by_example.or_else(|| all.iter().take_while(|it| it.line < first_line).find(is_heading))?.column;
        let cell = all.binary_search_by_key(&(line, column), |cell| (cell.line, cell.column)).ok()?;
        all[cell].text.is_empty().then_some(cell)
    }

    fn contents(&self, cell: usize, value: &Node, path: &[String]) -> Contents {
        let is_percentage = self.text[self.places.all[cell].text.clone()].ends_with('%')
            && path.last().is_some_and(|field| field == "percent");
        match &value.value {
            Value::Number(_) => Contents::Plain(self.number(value) + if is_percentage { "%" } else { "" }),
            Value::Text(text) => Contents::Plain(text.to_string()),
            _ => Contents::Parts(value.clone()),
        }
    }

    fn number(&self, number: &Node) -> String {
        let written = number.to_string();
        let Some((whole, fraction)) = written.split_once('.') else { return written };
        // `1,125` could be taken for thousands, and `1,1250` cannot.
        let is_unclear =
            self.places.has_decimal_commas && fraction.len() == 3 && whole.trim_start_matches('-') != "0";
        let mark = if self.places.has_decimal_commas { ',' } else { '.' };
        format!("{whole}{mark}{fraction}{}", if is_unclear { "0" } else { "" })
    }

    /// The text for a value with parts, in a cell that now says `old`.
    fn text_of(&self, value: &Node, old: &str, is_ron: bool) -> String {
        let mut apart = Sources::default();
        let whole = apart.add("", Origin::Text, old);
        if let Some(written) = tree::read(&apart, whole).ok().filter(|_| is_ron) {
            let old = apart.text(whole);
            return bytes::spliced_text(old, ron::splices(old, &written, value, Layout::OneLine));
        }
        let is_plain = |name: &&str| !name.contains([',', ';', '\n', '[', ':']) && *name != "None";
        match (
            &value.value,
            value.items().iter().map(|it| it.text().filter(is_plain)).collect::<Option<Vec<_>>>(),
        ) {
            (Value::List(_), Some(names)) if !names.is_empty() => {
                let between = ["; ", ";", ", ", ",", "\n"].into_iter().find(|between| old.contains(between));
                names.join(between.unwrap_or(if self.places.separator == ',' { "; " } else { ", " }))
            }
            _ => value.to_string(),
        }
    }

    pub(super) fn splices(&self) -> Vec<Splice> {
        let splice = |(cell, contents): (&usize, &Contents)| {
            let CellPlace { text: range, is_quoted, .. } = self.places.all[*cell].clone();
            let old = &self.text[range.clone()];
            let old = if is_quoted { old.replace("\"\"", "\"") } else { old.into() };
            let new = match contents {
                Contents::Plain(text) => text.clone(),
                Contents::Parts(value) => self.text_of(value, &old, self.is_ron(*cell)),
            };
            // A sheet that leaves quotes bare inside this cell goes on doing so.
            let has_new_quote = new.starts_with('"') || (new.contains('"') && !old.contains('"'));
            let text = match is_quoted {
                true => new.replace('"', "\"\""),
                false if has_new_quote || new.contains([self.places.separator, '\n']) => {
                    format!("\"{}\"", new.replace('"', "\"\""))
                }
                false => new,
            };
            Splice { range, text }
        };
        self.wanted.iter().map(splice).collect()
    }
}
