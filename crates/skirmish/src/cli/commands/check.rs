//! `skirmish check`

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use skirmish_rules::printable;

use crate::cli::args::{Settings, TextOrJson};
use crate::cli::failure::{self, Ended, Failure, Verdict};
use crate::cli::output;
use crate::{Diagnostic, Engine, Severity};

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
        let mut found: Vec<Diagnostic> = Vec::new();
        for file in &files {
            let diagnostics = loader
                .file(file, None)
                .map_or_else(|error| error.diagnostics().to_vec(), |scenario| scenario.warnings());
            // Scenarios that share a ruleset share its errors.
            let new: Vec<Diagnostic> =
                diagnostics.into_iter().filter(|diagnostic| !found.contains(diagnostic)).collect();
            found.extend(new);
        }
        let errors = found.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
        let warnings = found.len() - errors;
        match self.format {
            TextOrJson::Json => {
                let summary = json!({"files": files.len(), "errors": errors, "warnings": warnings, "diagnostics": found});
                output::print(&skirmish_report::json(&summary))?;
            }
            TextOrJson::Text => {
                failure::report(&found);
                let count = skirmish_report::words::count;
                let subject = if let [only] = &files[..] {
                    printable(&only.to_string_lossy()).into_owned()
                } else {
                    count(files.len() as u64, "file")
                };
                output::print(&format!(
                    "{subject}: {}, {}\n",
                    count(errors as u64, "error"),
                    count(warnings as u64, "warning")
                ))?;
            }
        }
        Ok(if errors == 0 { Verdict::Done } else { Verdict::BadInput })
    }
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
