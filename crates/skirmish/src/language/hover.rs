//! Hover: what the word under the pointer means.

use std::fmt::Write;
use std::ops::Range;

use serde_json::{Value, json};
use skirmish_formula::number::plain;
use skirmish_formula::{AstKind, parse};
use skirmish_rules::index::{Cursor, Expected, Mention, NameKind};

use super::completion::noun;
use super::reference;
use super::workspace::Spot;
use crate::lab::ListRequest;

const MAX_EXCERPT_LINES: usize = 14;

pub(super) fn describe(spot: &Spot<'_>) -> Option<Value> {
    let cursor = spot.index.cursor(spot.at);
    let word = &spot.index.main_text()[cursor.word.clone()];
    let of_name = || name(spot, spot.index.mention_at(spot.at)?);
    let text = match &cursor.expected {
        Expected::Field(_) | Expected::Variant(_) if word.is_empty() => None,
        Expected::Field(fields) => fields.iter().find(|it| it.name == word).and_then(reference::of_term),
        Expected::Variant(variants) => {
            variants.iter().find(|it| it.0.name == word).and_then(|it| reference::of_term(&it.0))
        }
        Expected::MessageKey => reference::message_keys().find(|(key, _)| *key == word).map(|(_, text)| text),
        Expected::Formula => of_name()
            .or_else(|| roll(spot.index.main_text(), &cursor))
            .or_else(|| reference::formula_words().find(|(known, ..)| *known == word).map(|(.., text)| text)),
        _ => of_name(),
    };
    // A word without a text of its own is explained by the field or the variant that it stands in.
    let around = || cursor.terms.iter().rev().find_map(reference::of_term).filter(|_| !word.is_empty());
    let value = text.or_else(around)?;
    Some(json!({ "contents": { "kind": "markdown", "value": value }, "range": spot.range(&cursor.word) }))
}

/// A name's definition, and for a class, its stats.
fn name(spot: &Spot<'_>, mention: &Mention) -> Option<String> {
    let definition = *spot.index.definitions_of(mention).first()?;
    let (written, file) = spot.index.excerpt(definition.definition?);
    let file = file.rsplit(['/', '\\']).next().unwrap_or(file);
    let mut text = format!("{} {}, in {}\n", noun(definition.kinds[0]), code(&definition.name), code(file));
    if definition.kinds == [NameKind::Class] {
        text += &class_stats(spot, &definition.name).unwrap_or_default();
    }
    if mention.definition.is_none() && written.trim_matches('"') != definition.name {
        let indent = written.lines().last().map_or(0, |line| line.len() - line.trim_start_matches(' ').len());
        let mut lines = written.lines().map(|line| line.strip_prefix(&" ".repeat(indent)).unwrap_or(line));
        // Indented, so that nothing in it can end the block of code.
        lines.by_ref().take(MAX_EXCERPT_LINES).for_each(|line| _ = write!(text, "\n    {line}"));
        text += if lines.next().is_some() { "\n    …" } else { "" };
    }
    Some(text)
}

/// A table of a class's stats by level, if the file loads.
fn class_stats(spot: &Spot<'_>, class: &str) -> Option<String> {
    let request = ListRequest { rules: Some(spot.file.clone()), ..ListRequest::default() };
    let catalogue = spot.snapshot.lab().ask(&request).ok()?.result;
    let levels = &catalogue.classes.get(class)?.levels;
    let heads: String = levels.iter().map(|it| format!(" {} |", it.level)).collect();
    let mut table = format!("\n| Level |{heads}\n| --- |{}\n", " ---: |".repeat(levels.len()));
    for stat in levels.first()?.stats.keys() {
        let cells: String =
            levels.iter().filter_map(|it| Some(format!(" {} |", plain(*it.stats.get(stat)?)))).collect();
        _ = writeln!(table, "| {} |{cells}", code(stat));
    }
    Some(table)
}

/// The mean and the range of the roll that the cursor is in.
fn roll(text: &str, cursor: &Cursor) -> Option<String> {
    /// Longer than any roll that people write.
    const MAX_BYTES: usize = 60;
    let Range { start, end } = cursor.word;
    let limit = cursor.text.as_ref()?.end.min(start + MAX_BYTES);
    // A roll may go on past its word, as `3d6!>4` does.
    let dice = |end: usize| match parse(text.get(start..end)?, |_| false).ok()?.kind {
        AstKind::Dice(roll) => Some((text[start..end].trim(), roll)),
        _ => None,
    };
    let (written, roll) = (end..=limit).rev().find_map(dice)?;
    let totals = roll.distribution()?;
    let mean: f64 = totals.iter().map(|(total, probability)| *total as f64 * probability).sum();
    let (lowest, highest) = (totals.first()?.0, totals.last()?.0);
    Some(format!(
        "{}: mean {}, from {lowest} to {highest}",
        code(written),
        plain((mean * 100.0).round() / 100.0)
    ))
}

/// A user's text as a span of code, in which Markdown does nothing.
fn code(text: &str) -> String {
    format!("`{}`", text.replace(['`', '\n', '|'], "'"))
}
