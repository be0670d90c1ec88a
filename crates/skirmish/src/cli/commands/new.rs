//! `skirmish new`

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};
use skirmish_rules::printable;

use crate::cli::failure::{Ended, Failure};

use crate::cli::output;
use crate::lab::{Lab, Verdict};
use crate::templates::{TEMPLATES, Template};

impl ValueEnum for Template {
    fn value_variants<'a>() -> &'a [Self] {
        TEMPLATES
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).help(self.about))
    }
}

/// Write a ruleset and a scenario to start from
#[derive(Args)]
#[command(after_help = "Examples:\n  skirmish new my-game\n  skirmish new my-game --template campaign")]
pub(crate) struct New {
    /// The folder; it is made if need be, and nothing in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The game to write
    #[arg(long, value_enum, value_name = "NAME", default_value = "starter")]
    template: Template,
}

impl New {
    pub(super) fn run(&self, lab: &Lab) -> Ended {
        let files = self.template.files;
        let paths: Vec<PathBuf> = files.iter().map(|(name, _)| self.folder.join(name)).collect();
        if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
            return Err(Failure::new(
                format!("`{}` is already there", taken.display()),
                "choose another folder; nothing was written",
            ));
        }
        let unwritable = |path: &Path, error| {
            Failure::new(
                format!("cannot write `{}`: {error}", path.display()),
                "choose a folder that you may write to",
            )
        };
        std::fs::create_dir_all(&self.folder).map_err(|error| unwritable(&self.folder, error))?;
        for (path, (_, text)) in paths.iter().zip(files) {
            std::fs::File::create_new(path)
                .and_then(|mut file| file.write_all(text.as_bytes()))
                .map_err(|error| unwritable(path, error))?;
        }
        let shown = |path: &PathBuf| printable(&path.to_string_lossy()).into_owned();
        let mut names: Vec<String> = paths.iter().map(shown).collect();
        let (last, battle) = (names.pop().unwrap_or_default(), shown(&self.folder.join("battle.ron")));
        let [run, sim] = ["run", "sim"].map(|command| lab.invocation.command([command, &battle]));
        output::print(&format!("Wrote {} and {last}. Try:\n  {run}\n  {sim}\n", names.join(", ")))?;
        Ok(Verdict::Done)
    }
}
