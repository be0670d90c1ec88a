//! `skirmish check`

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use skirmish_rules::printable;

use crate::cli::args::{Settings, TextOrJson};
use crate::cli::failure::{self, Ended, Failure, Verdict};
use crate::cli::output;
use crate::{Diagnostic, Engine, LoadError, Scenario, Severity};

/// Find the errors in scenarios and rulesets, and what they leave unused, without running them
#[derive(Args)]
#[command(after_help = "Examples:\n  skirmish check my-game\n  skirmish check battle.ron --format json")]
pub(crate) struct Check {
    /// Files, folders to search for .ron files, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// Text, or one JSON object for editors
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

impl Check {
    pub(super) fn run(&self, engine: &Engine) -> Ended {
        let (files, loader) = (ron_files(&self.paths)?, self.settings.loader(engine));
        let mut findings = Findings::default();
        files.iter().for_each(|file| findings.add(&loader.file(file, None)));
        let found = findings.into_diagnostics();
        let errors = found.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
        let warnings = found.len() - errors;
        let text = match self.format {
            TextOrJson::Json => {
                let summary = json!({"files": files.len(), "errors": errors, "warnings": warnings, "diagnostics": found});
                skirmish_report::json(&summary)
            }
            TextOrJson::Text => {
                failure::report(&found);
                let count = skirmish_report::words::count;
                let subject = if let [only] = &files[..] {
                    printable(&only.to_string_lossy()).into_owned()
                } else {
                    count(files.len() as u64, "file")
                };
                format!(
                    "{subject}: {}, {}\n",
                    count(errors as u64, "error"),
                    count(warnings as u64, "warning")
                )
            }
        };
        let verdict = if errors == 0 { Verdict::Done } else { Verdict::BadInput };
        verdict.after(output::print(&text))
    }
}

/// The diagnostics of several files, which may share rulesets.
#[derive(Default)]
struct Findings {
    /// Each diagnostic, with how many of the checked files gave it.
    found: Vec<(Diagnostic, usize)>,
    /// The index in `found` of each file, line, column and message.
    indices: HashMap<(Option<(PathBuf, usize, usize)>, String), usize>,
    /// How many of the checked files loaded with each file as a part.
    uses: HashMap<PathBuf, usize>,
}

impl Findings {
    fn add(&mut self, loaded: &Result<Scenario, LoadError>) {
        let diagnostics =
            loaded.as_ref().map_or_else(|error| error.diagnostics().to_vec(), Scenario::warnings);
        for file in loaded.iter().flat_map(Scenario::files) {
            *self.uses.entry(identity(file)).or_default() += 1;
        }
        for diagnostic in diagnostics {
            let place = diagnostic.location.as_ref().map(|at| (identity(&at.file), at.line, at.column));
            let index = *self.indices.entry((place, diagnostic.message.clone())).or_insert(self.found.len());
            match self.found.get_mut(index) {
                Some((_, times)) => *times += 1,
                None => self.found.push((diagnostic, 1)),
            }
        }
    }

    /// Each error once, and the warnings that hold wherever their file is used: what one scenario
    /// leaves unused, another may use.
    fn into_diagnostics(self) -> Vec<Diagnostic> {
        let stands = |(diagnostic, times): &(Diagnostic, usize)| {
            let uses = diagnostic.location.as_ref().and_then(|at| self.uses.get(&identity(&at.file)));
            diagnostic.severity == Severity::Error || uses.is_none_or(|uses| times >= uses)
        };
        self.found.into_iter().filter(stands).map(|(diagnostic, _)| diagnostic).collect()
    }
}

/// The same for every path to one file.
fn identity(path: impl AsRef<Path>) -> PathBuf {
    path.as_ref().canonicalize().unwrap_or_else(|_| path.as_ref().into())
}

/// The given files, and the `.ron` files under the given folders in the order of their names.
pub(super) fn ron_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        if !path.is_dir() {
            files.push(path.clone());
        } else if let Err(error) = search(path, &mut files) {
            return Err(Failure::new(
                format!("cannot read `{}`: {error}", path.display()),
                "check that you may read the folder",
            ));
        } else if files.len() == before {
            return Err(Failure::new(
                format!("there is no .ron file under `{}`", path.display()),
                "name a file, or a folder that has some",
            ));
        }
    }
    Ok(files)
}

fn search(folder: &Path, files: &mut Vec<PathBuf>) -> std::io::Result<()> {
    let mut entries = std::fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        let path = entry.path();
        // Links to folders are not followed, since they can lead in a circle.
        if entry.file_type()?.is_dir() {
            search(&path, files)?;
        } else if path.is_file()
            && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
        {
            files.push(path);
        }
    }
    Ok(())
}
