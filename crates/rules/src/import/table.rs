//! A sheet as the `rows` of a table: the keys of the columns across the top, and those of the rows down the side;
//! or one line for each entry.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cell;
use super::columns::place_of;
use super::spellings::Spellings;
use crate::diagnostic::Problem;
use crate::sheet::{Cell, Percent, Sheet};
use crate::spec::Name;
use crate::tree::{Node, Pair, Value};

fn key(sheet: &Sheet, cell: &Cell) -> Result<Node, Problem> {
    let number = sheet.number(cell)?.and_then(|number| number.parse::<f64>().ok());
    let text = number.map_or_else(|| cell.text().into(), |number| number.to_string());
    Ok(Node::new(cell.span, Value::Text(text.into())))
}

/// The rows of a sheet that has a line for each entry, given the headings of its keys and of its value.
pub(super) fn listed_rows(
    sheet: &Sheet,
    file: &Name,
    (row, column, value): (&Name, Option<&Name>, &Name),
) -> Result<Vec<Pair>, Problem> {
    let place = |heading| place_of(sheet, file, heading);
    let (row_at, column_at, value_at) = (place(row)?, column.map(place).transpose()?, place(value)?);
    if row_at == value_at || column_at.is_some_and(|column| [row_at, value_at].contains(&column)) {
        let message = "two of `row`, `column` and `value` name the same column";
        return Err(Problem::error(column.unwrap_or(value).span, message, "give each its own heading"));
    }
    let (mut rows, mut seen) = (IndexMap::<String, (Node, Vec<Pair>)>::new(), FxHashSet::default());
    let mut spellings = Spellings::default();
    for cells in sheet.rows() {
        let cell_at = |place: usize| cells.iter().find(|cell| cell.column() == place);
        let Some(first) = [Some(row_at), column_at, Some(value_at)].into_iter().flatten().find_map(cell_at)
        else {
            continue;
        };
        let key_at = |place: usize| {
            let help = || format!("fill in its `{}`, or empty the line", sheet.header()[place].text());
            key(
                sheet,
                cell_at(place).ok_or_else(|| Problem::error(first.span, "this line lacks a key", help()))?,
            )
        };
        // The only column of a table goes by its heading, as in any other sheet.
        let (row, column) =
            (key_at(row_at)?, column_at.map_or_else(|| key(sheet, &sheet.header()[value_at]), key_at)?);
        for (axis, key) in [("row", &row), ("column", &column)] {
            spellings.check(axis, key)?;
        }
        if !seen.insert((row.to_string(), column.to_string())) {
            let message = format!("the entry for {row} and {column} is given twice");
            return Err(Problem::error(first.span, message, "remove one line"));
        }
        let entry = cell_at(value_at).map(|cell| cell::number(sheet, cell, Percent::Unknown)).transpose()?;
        let (_, entries) = rows.entry(row.to_string()).or_insert((row, Vec::new()));
        entries.extend(entry.map(|entry| (column, entry)));
    }
    let pair =
        |(row, entries): (Node, Vec<Pair>)| (row.clone(), Node::new(row.span, Value::Map(entries.into())));
    Ok(rows.into_values().map(pair).collect())
}

/// The rows of a sheet that is laid out as its table is. Their keys are under the heading `keys`, or else first.
pub(super) fn rows(
    sheet: &Sheet,
    file: &Name,
    keys: Option<&Name>,
    ignore: &[Name],
) -> Result<Vec<Pair>, Problem> {
    let ignored: FxHashSet<usize> =
        ignore.iter().filter_map(|heading| sheet.column_called(heading)).collect();
    let is_read = |cell: &&Cell| !ignored.contains(&cell.column());
    let first_read = sheet.header().iter().find(is_read).map_or(0, Cell::column);
    let corner = &sheet.header()[keys.map_or(Ok(first_read), |heading| place_of(sheet, file, heading))?];
    let is_entry = |cell: &&Cell| is_read(cell) && cell.column() != corner.column();
    let headings: Vec<&Cell> = sheet.header().iter().filter(is_entry).collect();
    let is_headless = match headings[..] {
        [] => true,
        [only] => !corner.text().is_empty() && sheet.number(only)?.is_some(),
        _ => false,
    };
    if is_headless {
        let help = "a table has a header, then a key and its entries on each line: `level,xp` and `1,100`";
        return Err(Problem::error(corner.span, "this is not the header of a table", help));
    }
    let column = |heading: &&Cell| Ok((heading.column(), key(sheet, heading)?));
    let columns: FxHashMap<usize, Node> = headings.iter().map(column).collect::<Result<_, Problem>>()?;
    let (mut rows, mut seen) = (Vec::new(), FxHashSet::default());
    for cells in sheet.rows() {
        let Some(first) = cells.iter().find(is_read) else { continue };
        let Some(written) = cells.iter().find(|cell| cell.column() == corner.column()) else {
            let help =
                "give it one; the keys are in the first column, unless the table's `row` names another";
            return Err(Problem::error(first.span, "this row has no key", help));
        };
        let row = key(sheet, written)?;
        if !seen.insert(row.to_string()) {
            let message = format!("`{}` is given twice", written.text());
            let help = "remove one row, or rename it; if the sheet has a line for each entry, give the table `row`, `column` and `value`";
            return Err(Problem::error(written.span, message, help));
        }
        let entry =
            |cell: &Cell| Ok((columns[&cell.column()].clone(), cell::number(sheet, cell, Percent::Unknown)?));
        let entries = cells.iter().filter(is_entry).map(entry).collect::<Result<_, Problem>>()?;
        rows.push((row, Node::new(written.span, Value::Map(entries))));
    }
    Ok(rows)
}

/// Makes text of the keys that are numbers, as they are in a sheet and in a path, so that all three meet.
pub(super) fn spell_keys(map: &mut Node) {
    if let Value::Map(pairs) = &mut map.value {
        for (key, value) in pairs.iter_mut() {
            if let Value::Number(_) = key.value {
                key.value = Value::Text(key.to_string().into());
            }
            spell_keys(value);
        }
    }
}
