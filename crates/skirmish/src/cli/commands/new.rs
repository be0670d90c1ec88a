//! `skirmish new`

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use skirmish_rules::printable;

use crate::cli::failure::{Ended, Failure, Verdict};
use crate::cli::output;
use crate::cli::session::Session;

const FILES: [(&str, &str); 2] = [
    ("rules.ron", include_str!("../../../../../assets/starter/rules.ron")),
    ("battle.ron", include_str!("../../../../../assets/starter/battle.ron")),
];

/// Write a small ruleset and scenario to start from
#[derive(Args)]
#[command(after_help = "Examples:\n  skirmish new my-game")]
pub(crate) struct New {
    /// The folder; it is made if need be, and nothing in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl New {
    pub(super) fn run(&self, session: &Session) -> Ended {
        let paths = FILES.map(|(name, _)| self.folder.join(name));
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
        for (path, (_, text)) in paths.iter().zip(FILES) {
            std::fs::File::create_new(path)
                .and_then(|mut file| file.write_all(text.as_bytes()))
                .map_err(|error| unwritable(path, error))?;
        }
        let [rules, battle] = paths.map(|path| printable(&path.to_string_lossy()).into_owned());
        let [run, sim] = ["run", "sim"].map(|command| session.command([command, &battle]));
        output::print(&format!("Wrote {rules} and {battle}. Try:\n  {run}\n  {sim}\n"))?;
        Ok(Verdict::Done)
    }
}
