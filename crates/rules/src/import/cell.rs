//! A cell as the value that its field takes.

use crate::Span;
use crate::diagnostic::Problem;
use crate::outline::CHOICE_FIELDS;
use crate::sheet::{Cell, Percent, Sheet, folded};
use crate::source::{Origin, Sources};
use crate::tree::{self, Node, Shape, Value};

/// `field` is the last part of the cell's path.
pub(super) fn value(sheet: &Sheet, cell: &Cell, field: &str, shape: Shape) -> Result<Node, Problem> {
    let text = cell.text();
    let value = match shape {
        _ if text == "None" => Value::Word(text.into()),
        Shape::Text => Value::Text(text.into()),
        Shape::Number => return number(sheet, cell, Percent::in_field(field)),
        Shape::Bool => Value::Bool(match folded(text).as_str() {
            "true" | "yes" | "1" => true,
            "false" | "no" | "0" => false,
            _ => {
                return Err(Problem::error(
                    cell.span,
                    format!("`{text}` is neither true nor false"),
                    "write `true` or `false`",
                ));
            }
        }),
        Shape::Choice(variants) => match variants.iter().find(|variant| folded(variant) == folded(text)) {
            Some(variant) => Value::Word((*variant).into()),
            None => return ron(sheet, cell),
        },
        // A name may have parentheses, but hardly with a colon.
        Shape::List if !text.starts_with('[') && text.contains(':') && text.ends_with(')') => {
            let help = "put it in `[ ]`, even if there is only one";
            return Err(Problem::error(cell.span, format!("`{field}` is a list, and this RON is not"), help));
        }
        Shape::List if !text.starts_with('[') => Value::List(names(cell)),
        Shape::Map | Shape::Record(_) if !text.starts_with(['{', '(']) => {
            let help = "give each part its own column, with a heading such as `cost.mana`";
            return Err(Problem::error(
                cell.span,
                format!("`{field}` has parts, and this is one value"),
                help,
            ));
        }
        Shape::Unknown if !text.starts_with(['[', '{']) && !CHOICE_FIELDS.contains(&field) => {
            return number(sheet, cell, Percent::in_field(field));
        }
        Shape::List | Shape::Map | Shape::Record(_) | Shape::Unknown => return ron(sheet, cell),
    };
    Ok(Node::new(cell.span, value))
}

/// A number, or else a formula.
pub(super) fn number(sheet: &Sheet, cell: &Cell, percent: Percent) -> Result<Node, Problem> {
    let value = match sheet.quantity(cell, percent)?.and_then(|number| number.parse::<f64>().ok()) {
        Some(number) => Value::Number(number.into()),
        None => {
            cell.text().to_lowercase().parse().map_or_else(|_| Value::Text(cell.text().into()), Value::Bool)
        }
    };
    Ok(Node::new(cell.span, value))
}

/// The entries of a list, between commas or semicolons or on lines of their own.
fn names(cell: &Cell) -> Vec<Node> {
    let (mut names, mut at) = (Vec::new(), cell.span.start);
    for piece in cell.text().split([',', ';', '\n']) {
        let (name, start) = (piece.trim(), at + (piece.len() - piece.trim_start().len()) as u32);
        let exact = Span { start, end: start + name.len() as u32, ..cell.span };
        // Doubled quotes would shift it.
        let span =
            if cell.span.end - cell.span.start == cell.text().len() as u32 { exact } else { cell.span };
        names.extend((!name.is_empty()).then(|| Node::new(span, Value::Text(name.into()))));
        at += piece.len() as u32 + 1;
    }
    names
}

/// A cell written in RON. It is read apart, since in the file its quotes may be doubled.
fn ron(sheet: &Sheet, cell: &Cell) -> Result<Node, Problem> {
    let mut apart = Sources::default();
    let whole = apart.add("", Origin::Text, cell.text());
    let written = sheet.written(cell);
    let doubled = cell.text().match_indices('"').filter(|_| written.len() > cell.text().len());
    let doubled: Vec<u32> = doubled.map(|(offset, _)| offset as u32).collect();
    let in_file = |offset: u32| {
        let shifted = offset as usize + doubled.partition_point(|quote| *quote < offset);
        cell.span.start + written.floor_char_boundary(shifted) as u32
    };
    let place = |span: Span| Span { start: in_file(span.start), end: in_file(span.end), ..cell.span };
    let mut node =
        tree::read(&apart, whole).map_err(|problem| Problem { span: place(problem.span), ..problem })?;
    node.relocate(&place);
    Ok(node)
}
