//! `check`

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use skirmish_rules::Loader;

use super::{Job, Request, require};
use crate::lab::{Answer, Lab, LabError, Verdict};
use crate::{Diagnostic, Scenario, Severity};

/// Finds the errors in scenarios and rulesets, and what they leave unused, without running them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckRequest {
    /// Files, folders to search for .ron files, or - for standard input
    #[cfg_attr(feature = "cli", arg(required = true, value_name = "PATH"))]
    pub paths: Vec<PathBuf>,
    /// Change a value, such as classes.Warrior.stats.strength=17 or characters.Orc.level=3; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH=VALUE"))]
    pub set: Vec<String>,
}

/// The result of a [`CheckRequest`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Findings {
    /// How many files were checked.
    pub files: usize,
    /// How many of the diagnostics are errors.
    pub errors: usize,
    /// How many are warnings.
    pub warnings: usize,
    /// Each error and warning.
    pub diagnostics: Vec<Diagnostic>,
}

impl Request for CheckRequest {
    type Result = Findings;

    fn prepare<'a>(&'a self, lab: &'a Lab) -> Result<Job<'a, Findings>, LabError> {
        require(!self.paths.is_empty(), "there is nothing to check", "give `paths` a file or a folder")?;
        let loader = lab.loader(&self.set);
        let files = loader.file_system.ron_files(&self.paths)?;
        Ok(Job::new(files.clone(), move || {
            let diagnostics = diagnose(&loader, &files);
            let errors = diagnostics.iter().filter(|it| it.severity == Severity::Error).count();
            let findings =
                Findings { files: files.len(), errors, warnings: diagnostics.len() - errors, diagnostics };
            Ok(Answer::new(findings, if errors == 0 { Verdict::Done } else { Verdict::BadInput }))
        }))
    }
}

/// The diagnostics of several files, which may share rulesets: each error once, and the warnings that hold wherever
/// their file is used. What one scenario leaves unused, another may use.
fn diagnose(loader: &Loader, files: &[PathBuf]) -> Vec<Diagnostic> {
    let identity = |file: &str| loader.file_system.identity(Path::new(file));
    // How many of the checked files gave each diagnostic, and how many loaded with each file as a part.
    let (mut found, mut uses) = (IndexMap::new(), HashMap::<PathBuf, usize>::new());
    for loaded in files.iter().map(|file| loader.file(file, None)) {
        for file in loaded.iter().flat_map(Scenario::files) {
            *uses.entry(loader.file_system.identity(&file)).or_default() += 1;
        }
        for diagnostic in
            loaded.as_ref().map_or_else(|error| error.diagnostics().to_vec(), Scenario::warnings)
        {
            let place = diagnostic.location.as_ref().map(|at| (identity(&at.file), at.line, at.column));
            found.entry((place, diagnostic.message.clone())).or_insert((diagnostic, 0)).1 += 1;
        }
    }
    found.retain(|(place, _), (diagnostic, times)| {
        let uses = place.as_ref().and_then(|(file, ..)| uses.get(file));
        diagnostic.severity == Severity::Error || uses.is_none_or(|uses| *times >= *uses)
    });
    found.into_values().map(|(diagnostic, _)| diagnostic).collect()
}
