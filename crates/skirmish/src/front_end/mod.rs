//! What the studio and Python share: the lab's requests by name, and a battle that a person or a program plays.
//!
//! Both front ends speak JSON to this module and hold no rule, default or statistic of their own.

mod played_battle;
mod requests;

pub use played_battle::{PlayRequest, PlayedBattle};
pub use requests::{Applicable, REQUESTS, Reply, Unanswered, ask, verdict_name};
pub use skirmish_engine::Input;
pub use skirmish_lab::STACK_BYTES;
pub use skirmish_rules::{EditedFile, FileKind, Files, Setting, ron_of_data};

use std::path::Path;

use skirmish_rules::FileSystem;

use crate::lab::Lab;
pub use crate::templates::{TEMPLATES, Template};
use crate::{LoadError, Scenario};

/// A lab that finds these files before those on the disk.
pub fn over_disk(mut lab: Lab, files: Files) -> Lab {
    lab.file_system = FileSystem::OverDisk(files.into());
    lab
}

/// Loads a scenario or a ruleset from the lab's files, with some settings.
pub fn load(lab: &Lab, file: &Path, settings: &[String]) -> Result<Scenario, LoadError> {
    lab.loader(settings).rules(file)
}

/// Writes settings into the files that their values come from, as `skirmish set` does, and gives the files that change.
pub fn edit(
    lab: &Lab,
    file: &Path,
    files: &Files,
    settings: &[String],
) -> Result<Vec<EditedFile>, LoadError> {
    lab.loader(settings).edit(file, files)
}

/// The names of a scenario's teams.
pub fn teams(scenario: &Scenario) -> Vec<String> {
    scenario.program().script.teams.iter().map(|team| team.to_string()).collect()
}
