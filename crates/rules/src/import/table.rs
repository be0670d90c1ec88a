//! A sheet as the `rows` of a table: the keys of the columns across the top, and those of the rows down the side.

use rustc_hash::FxHashSet;

use super::cell;
use crate::diagnostic::Problem;
use crate::sheet::{Cell, Sheet};
use crate::tree::{Node, Pair, Value};

pub(super) fn rows(sheet: &Sheet) -> Result<Vec<Pair>, Problem> {
    let key = |cell: &Cell| {
        let number = sheet.number(cell)?.and_then(|number| number.parse::<f64>().ok());
        let text = number.map_or_else(|| cell.text().into(), |number| number.to_string());
        Ok(Node::new(cell.span, Value::Text(text.into())))
    };
    let (corner, headings) = sheet.header().split_first().expect("a header has a cell");
    let is_headless = match headings {
        [] => true,
        [only] => !corner.text().is_empty() && sheet.number(only)?.is_some(),
        _ => false,
    };
    if is_headless {
        let help = "a table has a header, then a key and its entries on each line: `level,xp` and `1,100`";
        return Err(Problem::error(corner.span, "this is not the header of a table", help));
    }
    let columns: Vec<Node> = headings.iter().map(key).collect::<Result<_, Problem>>()?;
    let (mut rows, mut seen) = (Vec::new(), FxHashSet::default());
    for cells in sheet.rows() {
        let (first, cells) = cells.split_first().expect("empty rows are left out");
        if first.column() != 0 {
            return Err(Problem::error(first.span, "this row has no key", "give it one in the first column"));
        }
        let row = key(first)?;
        if !seen.insert(row.to_string()) {
            let message = format!("`{}` is given twice", first.text());
            return Err(Problem::error(first.span, message, "remove one row, or rename it"));
        }
        let entry = |cell: &Cell| Ok((columns[cell.column() - 1].clone(), cell::number(sheet, cell)?));
        rows.push((
            row,
            Node::new(first.span, Value::Map(cells.iter().map(entry).collect::<Result<_, Problem>>()?)),
        ));
    }
    Ok(rows)
}

/// Makes text of the keys that are numbers, as they are in a sheet and in a path, so that all three meet.
pub(super) fn spell_keys(map: &mut Node) {
    if let Value::Map(pairs) = &mut map.value {
        for (key, value) in pairs {
            if let Value::Number(_) = key.value {
                key.value = Value::Text(key.to_string().into());
            }
            spell_keys(value);
        }
    }
}
