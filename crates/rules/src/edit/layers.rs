//! Decides which of a scenario's texts each changed value is written in.

use std::path::PathBuf;

use indexmap::IndexMap;

use super::bytes::Splice;
use super::cells::SheetEditor;
use super::changes::{Change, Removal, at, copy};
use super::ron;
use crate::diagnostic::Problem;
use crate::loader::{Assembly, DEFAULT_RULES, Layer};
use crate::source::{Origin, Sources};
use crate::tree::{self, Node, Value};
use crate::{FileKind, Span};

/// A scenario, a ruleset or the rows of a sheet, as it is written and as it should be.
struct Text {
    written: Node,
    wanted: Node,
    is_sheet: bool,
}

impl Text {
    fn new(written: Node, is_sheet: bool) -> Self {
        Self { wanted: written.clone(), written, is_sheet }
    }
}

pub(super) struct Layers<'a> {
    sources: &'a Sources,
    /// The scenario's whole tree, with the setting applied.
    after: &'a Node,
    setting: Span,
    /// The main file, unless that is a ruleset.
    scenario: Option<Text>,
    /// The lowest first. A ruleset follows the sheets that it imports.
    rules: Vec<Text>,
    chooses_rules: bool,
    sheets: IndexMap<u32, SheetEditor<'a>>,
}

impl<'a> Layers<'a> {
    pub(super) fn new(
        assembly: &'a Assembly,
        after: &'a Node,
        setting: Span,
        chooses_rules: bool,
    ) -> Result<Self, Problem> {
        let Assembly { sources, whole, kind, layers, .. } = assembly;
        // The loader has taken fields such as `extends` out of its own trees, so each text is read again.
        let read = |span: Span| Ok(Text::new(tree::read(sources, span)?, false));
        let text = |layer: &Layer| match layer {
            Layer::Ruleset(span) => read(*span),
            Layer::Sheet(rows) => Ok(Text::new(rows.clone(), true)),
        };
        Ok(Self {
            sources,
            after,
            setting,
            scenario: (*kind == FileKind::Scenario).then(|| read(*whole)).transpose()?,
            rules: layers.iter().map(text).collect::<Result<_, Problem>>()?,
            chooses_rules,
            sheets: IndexMap::new(),
        })
    }

    /// Makes a change in the text that it belongs in, and returns that text's file.
    pub(super) fn place(&mut self, change: &Change<'_>) -> Result<PathBuf, Problem> {
        let span = match (change.path.split_first(), self.after.get("rules")) {
            (Some((first, path)), Some(rules)) if first == "rules" && !self.chooses_rules => {
                self.place_in_rules(rules, path, change)?
            }
            _ => {
                let scenario = self.scenario.as_mut().ok_or_else(|| {
                    let message = format!("this file is a ruleset, which has no `{}`", change.path[0]);
                    Problem::error(self.setting, message, "give a scenario as the file")
                })?;
                copy(&mut scenario.wanted, self.after, &change.path, Removal::Nothing);
                scenario.written.span
            }
        };
        Ok(self.file_of(span).expect("a built-in ruleset is never edited"))
    }

    fn file_of(&self, span: Span) -> Option<PathBuf> {
        if let Origin::File(path) = &self.sources.get(span).origin { Some(path.clone()) } else { None }
    }

    /// `path` starts from the ruleset. Returns a place in the text that was changed.
    fn place_in_rules(
        &mut self,
        rules: &Node,
        path: &[String],
        change: &Change<'_>,
    ) -> Result<Span, Problem> {
        let known = &path[..change.known - 1];
        let holders =
            (0..self.rules.len()).rev().filter(|index| at(&self.rules[*index].written, known).is_some());
        let holders = Vec::from_iter(holders);
        let scenario_holds = |scenario: &Text| at(&scenario.written, known).is_some();
        let is_constant = path.first().is_some_and(|section| section == "constants");
        let is_own_constant = is_constant && self.scenario.as_ref().is_some_and(scenario_holds);
        let is_hiding = holders.len() + usize::from(is_own_constant) > 1;
        let removal = if is_hiding { Removal::Marker } else { Removal::Nothing };
        let editable = |index: &usize| self.file_of(self.rules[*index].written.span).is_some();
        let (index, removal) = match holders.first().copied().filter(editable).filter(|_| !is_own_constant) {
            Some(index) if self.rules[index].is_sheet => {
                if let Some(row) = self.place_in_sheet(index, rules, path, change, removal)? {
                    return Ok(row);
                }
                let importer = (index..self.rules.len()).find(|index| !self.rules[*index].is_sheet);
                (importer.expect("a ruleset follows its sheets"), Removal::Marker)
            }
            Some(index) => (index, removal),
            None => {
                let removal = if is_own_constant { removal } else { Removal::Marker };
                let has_inline_rules = |scenario: &&mut Text| {
                    scenario
                        .written
                        .get("rules")
                        .is_some_and(|rules| matches!(rules.value, Value::Record(..)))
                };
                match self.scenario.as_mut().filter(|scenario| is_constant || !has_inline_rules(scenario)) {
                    Some(scenario) => {
                        let layer =
                            if is_constant { &mut scenario.wanted } else { inline(&mut scenario.wanted) };
                        copy(layer, rules, path, removal);
                        return Ok(scenario.written.span);
                    }
                    None => (self.rules.len() - 1, removal),
                }
            }
        };
        copy(&mut self.rules[index].wanted, rules, path, removal);
        Ok(self.rules[index].written.span)
    }

    /// Returns the place of the row, unless the sheet has no cell for this value.
    fn place_in_sheet(
        &mut self,
        index: usize,
        rules: &Node,
        path: &[String],
        change: &Change<'_>,
        removal: Removal,
    ) -> Result<Option<Span>, Problem> {
        // `tables.NAME.rows.KEY`, or `items.NAME`.
        let depth = if path[0] == "tables" { 4 } else { 2 };
        let layer = &self.rules[index].written;
        let Some(row) = path.get(..depth).and_then(|path| at(layer, path)) else { return Ok(None) };
        let source = self.sources.get(row.span);
        if source.is_grid {
            let cell = at(layer, path).filter(|value| value.span.source == row.span.source).unwrap_or(row);
            let message =
                format!("`{}` is in a workbook, which cannot be edited here", change.edit(self.after).path);
            let help = "change it in the spreadsheet, or save the sheet as CSV and import that";
            return Err(Problem::error(cell.span, message, help));
        }
        let sheet =
            self.sheets.entry(row.span.source).or_insert_with(|| SheetEditor::new(&source.text, row.span));
        Ok(sheet.change(layer, rules, path, depth, removal).then_some(row.span))
    }

    /// What to replace in each file.
    pub(super) fn splices(self) -> IndexMap<PathBuf, Vec<Splice>> {
        let texts = self.scenario.iter().chain(&self.rules).filter(|text| !text.is_sheet).map(|text| {
            let source = &self.sources.get(text.written.span).text;
            (text.written.span, ron::splices(source, &text.written, &text.wanted, ron::Layout::Lines))
        });
        let sheets = self.sheets.values().map(|sheet| (sheet.span, sheet.splices()));
        let mut files = IndexMap::<PathBuf, Vec<Splice>>::new();
        for (span, splices) in texts.chain(sheets).filter(|(_, splices)| !splices.is_empty()) {
            files
                .entry(self.file_of(span).expect("a built-in ruleset is never edited"))
                .or_default()
                .extend(splices);
        }
        files
    }
}

/// A scenario's `rules` as a record. Where the scenario only names its rules, the record extends those.
fn inline(scenario: &mut Node) -> &mut Node {
    let span = scenario.span;
    let named = scenario.get("rules").filter(|rules| !rules.is_none()).cloned();
    let named = named.unwrap_or_else(|| Node::new(span, Value::Text(DEFAULT_RULES.into())));
    if !matches!(named.value, Value::Record(..)) {
        let mut rules = Node::new(span, Value::Record(None, Default::default()));
        rules.put("extends", span, named);
        scenario.put("rules", span, rules);
    }
    scenario.get_mut("rules").expect("the scenario has rules by now")
}
