//! `--rows`: a sheet whose headings are paths, and each of whose rows is a variant of a scenario.

use std::path::Path;

use serde::Serialize;
use skirmish_rules::{Cell, Diagnostic, FileSystem, LoadError, Scenario, Setting, Sheet, folded};

use crate::LabError;
use crate::paths::{self, paths_of};

const MAX_ROWS: usize = 100_000;
pub(crate) const SEED_IS_FIXED: &str =
    "the seed cannot be varied here, since all values are measured with the same one";

/// A sheet of settings.
#[derive(Clone, Debug)]
pub struct Rows(Sheet);

/// One row of it.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// What the row's column `name` says, or else `row 1` and so on.
    pub name: String,
    /// A setting for each cell that is not empty.
    pub set: Vec<String>,
}

impl Row {
    pub(crate) fn new(name: String, set: &[Setting]) -> Self {
        Self { name, set: set.iter().map(Setting::to_string).collect() }
    }
}

/// The paths of a command's `--vary`.
#[derive(Clone, Copy, Debug)]
pub enum Varied<'a> {
    /// Their values are applied after each row's.
    Swept(&'a [&'a str]),
    /// Their values are tried after each row's, but the answer is a `--set`, which is applied before the row's.
    Tuned(&'a [&'a str]),
}

fn is_name(heading: &Cell) -> bool {
    folded(heading.text()) == "name"
}

fn is_path(heading: &Cell) -> bool {
    !is_name(heading) && !heading.text().starts_with('#')
}

impl Rows {
    /// Reads a sheet.
    pub fn read(file_system: &FileSystem, path: &Path) -> Result<Self, LabError> {
        let sheet = Sheet::read(file_system, path)?;
        let (header, help) =
            (sheet.header(), "head each column with a path as for --set, such as `characters.Orc.level`");
        if let Some(second) = header.iter().filter(|heading| is_name(heading)).nth(1) {
            return Err(sheet.error(second, "there are two columns `name`", "remove one").into());
        }
        if let Some(seed) = header.iter().find(|heading| heading.text() == "seed") {
            return Err(sheet.error(seed, SEED_IS_FIXED, "remove this column, and give `--seed`").into());
        }
        if !header.iter().any(is_path) {
            return Err(sheet.error(&header[0], "no column of this sheet sets anything", help).into());
        }
        if let Some(row) = sheet.rows().nth(MAX_ROWS) {
            return Err(sheet
                .error(&row[0], "this sheet is past the limit of 100,000 rows", "split it")
                .into());
        }
        Ok(Self(sheet))
    }

    /// Refuses a path that is set twice: by a column and by the `settings` of `--set`, a later column or `--vary`.
    pub fn check_paths(
        &self,
        scenario: &Scenario,
        settings: &[String],
        varied: Varied<'_>,
    ) -> Result<(), LabError> {
        let (Varied::Swept(texts) | Varied::Tuned(texts)) = varied;
        let mut filled =
            vec![Vec::new(); self.0.header().iter().map(|it| it.column() + 1).max().unwrap_or(0)];
        for (number, row) in self.0.rows().enumerate() {
            row.iter().for_each(|cell| filled[cell.column()].push(number));
        }
        let is_used = |heading: &&Cell| is_path(heading) && !filled[heading.column()].is_empty();
        let headings = Vec::from_iter(self.0.header().iter().filter(is_used));
        let all = headings.iter().map(|heading| heading.text()).chain(texts.iter().copied());
        let all = paths::Path::all(scenario, all.chain(paths_of(settings)));
        let (columns, (varied_paths, set)) =
            (&all[..headings.len()], all[headings.len()..].split_at(texts.len()));
        for (index, (heading, column)) in headings.iter().zip(columns).enumerate() {
            let rows = &filled[heading.column()];
            let by_set =
                set.iter().find(|set| rows.len() == self.0.rows().len() && column.replaces_all_of(set));
            let by_column = headings.iter().zip(columns).skip(index + 1).find(|(heading, later)| {
                later.replaces_all_of(column)
                    && filled[heading.column()].iter().any(|row| rows.binary_search(row).is_ok())
            });
            let by_vary = varied_paths.iter().find(|path| {
                path.replaces_all_of(column)
                    || (matches!(varied, Varied::Tuned(_)) && column.replaces_any_of(path))
            });
            let (other, remedy) = match (by_vary, by_set, by_column) {
                (Some(path), ..) => (format!("`--vary {}`", path.text), "vary another path"),
                (_, Some(path), _) => (format!("`--set {}`", path.text), "that `--set`"),
                (.., Some((_, path))) => (format!("the column `{}`", path.text), "that one"),
                _ => continue,
            };
            let message = format!("`{}` is set twice: by this column, and by {other}", column.text);
            return Err(self.0.error(heading, message, format!("remove this column, or {remedy}")).into());
        }
        Ok(())
    }

    /// Each row, with `scenario` as that row has it.
    pub fn apply<'a>(
        &'a self,
        scenario: &'a Scenario,
    ) -> impl Iterator<Item = Result<(Row, Scenario), LabError>> + 'a {
        let rows = self.compiled(|set| scenario.program().changed(set));
        rows.map(|row| row.map(|(name, set, changed)| (Row::new(name, &set), changed)))
    }

    /// Each row's name and settings, with the scenario that `compile` makes of those settings.
    pub(crate) fn compiled(
        &self,
        compile: impl Fn(&[Setting]) -> Result<Scenario, LoadError>,
    ) -> impl Iterator<Item = Result<(String, Vec<Setting>, Scenario), LabError>> {
        self.0.rows().zip(1..).map(move |(cells, number): (_, usize)| {
            let name = cells.iter().find(|cell| is_name(self.heading(cell)));
            let name = name.map_or_else(|| format!("row {number}"), |cell| cell.text().into());
            let values: Vec<&Cell> = cells.iter().filter(|cell| is_path(self.heading(cell))).collect();
            let set = values.iter().map(|cell| self.setting(cell)).collect::<Result<Vec<_>, _>>()?;
            let changed = compile(&set).map_err(|error| {
                let located =
                    error.diagnostics().iter().flat_map(|error| self.locate(error, &name, &values, &set));
                LabError(located.collect())
            })?;
            Ok((name, set, changed))
        })
    }

    fn heading(&self, cell: &Cell) -> &Cell {
        &self.0.header()[cell.column()]
    }

    fn setting(&self, cell: &Cell) -> Result<Setting, LabError> {
        let value = match self.0.value(cell)? {
            // As spreadsheets write them.
            value if matches!(&*value, "TRUE" | "FALSE") => value.to_lowercase(),
            value => value,
        };
        Ok(Setting::written(self.heading(cell).text(), value))
    }

    /// An error in one of a row's settings, moved to the heading or the cell that it came from.
    fn locate(&self, error: &Diagnostic, row: &str, cells: &[&Cell], set: &[Setting]) -> Vec<Diagnostic> {
        let place = error.location.as_ref().filter(|place| place.file == "--set");
        let found = place.and_then(|place| {
            Some((place, set.iter().position(|it| it.as_ref().contains(&place.excerpt()))?))
        });
        let Some((place, index)) = found else {
            return LabError(vec![error.clone()]).during(&format!("in the row `{row}`")).0;
        };
        let heading = self.heading(cells[index]);
        let moved = match place.column <= heading.text().chars().count() {
            true => {
                let help =
                    format!("{} (a heading is a path, or starts with `#` to be passed over)", error.help);
                self.0.error(heading, &error.message, help)
            }
            false => self.0.error(cells[index], &error.message, &error.help),
        };
        moved.diagnostics().to_vec()
    }
}
