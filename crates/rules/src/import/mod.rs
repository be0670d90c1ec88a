//! `import`: turns each row of a sheet into a class, ability, item or status. A table's `file`
//! becomes its `rows` here too.
//!
//! The result is a tree like one read from RON, whose places are cells. So everything after it, from
//! `--set` to a saved battle, treats a sheet as a part of the ruleset.

mod cell;
mod columns;
mod row;
mod spellings;
mod table;
mod vocabulary;

use skirmish_formula::did_you_mean;

use crate::Span;
use crate::diagnostic::Problem;
use crate::files::Found;
use crate::outline::{Section, TABLE_FILE_FIELDS};
use crate::sheet::{Contents, Corner, Sheet};
use crate::source::Sources;
use crate::spec::{self, Name};
use crate::tree::{self, Node, Pair, Value};
use vocabulary::Vocabulary;

/// The most cells that one ruleset takes from all its sheets, where one may be named many times.
const MAX_CELLS: usize = 10_000_000;

/// Reads the sheets of one ruleset, with all that it extends.
pub(crate) struct Importer {
    vocabulary: Vocabulary,
    cells: usize,
}

impl Importer {
    /// `layers` are the rulesets as they are written. Any of them may declare what a heading names.
    pub(crate) fn new(layers: &[Node]) -> Self {
        let imports = layers.iter().any(|layer| layer.get("import").is_some());
        Self { vocabulary: Vocabulary::of(if imports { layers } else { &[] }), cells: 0 }
    }

    /// Takes the names of sheets out of `layer`, and gives a ruleset for each sheet, to lay under it.
    pub(crate) fn sheets_of(
        &mut self,
        sources: &mut Sources,
        layer: &mut Node,
    ) -> Result<Vec<Node>, Vec<Problem>> {
        let imports = layer.take("import").filter(|imports| !imports.is_none());
        let imports = imports.map_or(Ok(Vec::new()), |list| tree::deserialize(&list, &mut Vec::new()))?;
        let mut rulesets: Vec<Node> =
            imports.iter().map(|import| self.import(sources, import)).collect::<Result<_, _>>()?;
        if let Some(Node { span, value: Value::Map(tables) }) = layer.get_mut("tables") {
            let mut read = Vec::new();
            for (name, table) in tables.iter_mut() {
                if let Some(rows) = table.get_mut("rows") {
                    table::spell_keys(rows);
                }
                read.extend(self.table(sources, table)?.map(|rows| (name.clone(), rows)));
            }
            rulesets.extend((!read.is_empty()).then(|| record("tables", *span, read)));
        }
        Ok(rulesets)
    }

    /// Takes the fields that name a sheet out of a table, and gives a table with that sheet's rows.
    fn table(&mut self, sources: &mut Sources, table: &mut Node) -> Result<Option<Node>, Vec<Problem>> {
        let mut fields = Node::new(table.span, Value::Record(None, Default::default()));
        for field in TABLE_FILE_FIELDS {
            if let Some(value) = table.take(field) {
                fields.put(field, value.span, value);
            }
        }
        let spec::TableFile { file, sheet, row, column, value, ignore } =
            tree::deserialize(&fields, &mut Vec::new())?;
        let refuse = |at: &Name, message, help| Err(vec![Problem::error(at.span, message, help)]);
        let Some(file) = file else {
            return [sheet, row, column, value]
                .iter()
                .flatten()
                .chain(ignore.iter().flatten())
                .next()
                .map_or(Ok(None), |field| {
                    refuse(
                        field,
                        "this is about a table's `file`, and it has none",
                        "add `file: \"chart.csv\"`",
                    )
                });
        };
        let mut read = |corner| self.read(sources, &file, sheet.as_ref(), corner);
        let rows = match (&row, &column, &value) {
            (row, None, None) => read(Corner::MayBeBlank)
                .and_then(|sheet| table::rows(&sheet, &file, row.as_ref(), &ignore.unwrap_or_default())),
            (Some(row), column, Some(value)) => read(Corner::Headed)
                .and_then(|sheet| table::listed_rows(&sheet, &file, (row, column.as_ref(), value))),
            _ => {
                let help = "give the headings as `row`, `column` and `value`; a table of one column needs no `column`";
                return refuse(
                    &file,
                    "a sheet with a line for each entry needs both `row` and `value`",
                    help,
                );
            }
        };
        Ok(Some(record("rows", file.span, rows.map_err(|problem| vec![problem])?)))
    }

    fn import(&mut self, sources: &mut Sources, import: &spec::Import) -> Result<Node, Vec<Problem>> {
        let spec::Import { file, into, .. } = import;
        let section = Section::named(into).ok_or_else(|| {
            let help = did_you_mean(into, Section::ALL.map(Section::field));
            vec![Problem::error(into.span, format!("rows cannot be imported into `{}`", into.value), help)]
        })?;
        let sheet = self
            .read(sources, file, import.sheet.as_ref(), Corner::Headed)
            .map_err(|problem| vec![problem])?;
        let columns = columns::Columns::new(&sheet, import, section, &mut self.vocabulary)?;
        let records = row::records(&sheet, &columns, &mut self.vocabulary)?;
        Ok(record(section.field(), file.span, records))
    }

    fn read(
        &mut self,
        sources: &mut Sources,
        file: &Name,
        wanted: Option<&Name>,
        corner: Corner,
    ) -> Result<Sheet, Problem> {
        let found = Found::new(sources, file, file.span)?;
        let contents =
            found.read(sources, |name, input| Contents::read(name, input, wanted.map(|it| it.as_str())))?;
        let sheet = Sheet::parse(sources, found.path(), contents, corner)?;
        self.cells += sheet.rows().map(<[_]>::len).sum::<usize>();
        if self.cells > MAX_CELLS {
            let message = "these sheets are past the limit of 10,000,000 cells in all";
            return Err(Problem::error(file.span, message, "import only what this scenario needs"));
        }
        Ok(sheet)
    }
}

/// A record with one field, which is a map.
fn record(field: &str, span: Span, entries: Vec<Pair>) -> Node {
    let mut record = Node::new(span, Value::Record(None, Default::default()));
    record.put(field, span, Node::new(span, Value::Map(entries.into())));
    record
}
