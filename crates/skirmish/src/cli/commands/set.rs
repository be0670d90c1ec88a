//! `skirmish set`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use skirmish_rules::{Edit, EditedFile, Files, printable};
use tempfile::NamedTempFile;

use crate::cli::failure::{Ended, Failure};
use crate::cli::output;
use crate::lab::{Lab, Verdict};

/// Write values into the files and sheets that they come from, and leave every other byte
#[derive(Args)]
#[command(after_help = "Example:\n  skirmish set battle.ron characters.Orc.level=3 items.Sword.value=40")]
pub(crate) struct Set {
    /// The scenario or ruleset
    file: PathBuf,
    /// The values, each as for --set
    #[arg(required = true, value_name = "PATH=VALUE")]
    settings: Vec<String>,
}

impl Set {
    pub(super) fn run(&self, lab: &Lab) -> Ended {
        if self.file == Path::new("-") || (self.file.exists() && !self.file.is_file()) {
            return Err(Failure::new(
                "only a file can be edited",
                "give the path of a scenario or a ruleset",
            ));
        }
        let loader = lab.loader(&self.settings);
        let mut files = Files::new();
        for path in loader.file(&self.file, None)?.files() {
            files.insert(path.clone(), fs::read(&path).map_err(|error| failure(&path, &error))?.into());
        }
        let edited = loader.edit(&self.file, &files)?;
        replace_all(&edited, &files)?;
        let line = |file: &EditedFile, Edit { path, values, .. }: &Edit| {
            let [old, new] = values.each_ref().map(|value| value.as_deref().unwrap_or("not set"));
            printable(&format!("{}: {path}: {old} -> {new}", file.path.display())).into_owned() + "\n"
        };
        let lines: String =
            edited.iter().flat_map(|file| file.edits.iter().map(|edit| line(file, edit))).collect();
        Verdict::Done.after(output::print(if lines.is_empty() {
            "The files already say so.\n"
        } else {
            &lines
        }))
    }
}

/// Replaces all the files or none. Each is written beside its place first, with a copy of its old contents to go back to.
fn replace_all(edited: &[EditedFile], old: &Files) -> Result<(), Failure> {
    let stage = |EditedFile { path, bytes, .. }: &EditedFile| {
        let target = path.canonicalize()?;
        // Moving a file into its place would get round both of these checks.
        if fs::metadata(&target)?.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        File::options().append(true).open(&target)?;
        let (new, backup) = (written_beside(&target, bytes)?, written_beside(&target, &old[path])?);
        if fs::read(&target)? != *old[path] {
            return Err(io::Error::other("another program has just changed it"));
        }
        Ok((target, new, backup))
    };
    let staged = edited.iter().map(|file| stage(file).map_err(|error| failure(&file.path, &error)));
    let mut replaced = Vec::<(PathBuf, NamedTempFile)>::new();
    for (target, new, backup) in staged.collect::<Result<Vec<_>, _>>()? {
        if let Err(failed) = new.persist(&target) {
            let stuck =
                replaced.into_iter().filter_map(|(path, backup)| backup.persist(&path).err().map(|_| path));
            return Err(match Vec::from_iter(stuck.map(|path| path.display().to_string())).join("`, `") {
                stuck if stuck.is_empty() => failure(&target, &failed.error),
                stuck => Failure::new(
                    format!("cannot edit `{}`: {}", target.display(), failed.error),
                    format!("`{stuck}` could not be put back, and has its new values; run this again"),
                ),
            });
        }
        replaced.push((target, backup));
    }
    Ok(())
}

fn written_beside(target: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(target.parent().unwrap_or(target))?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().set_permissions(fs::metadata(target)?.permissions())?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn failure(path: &Path, error: &io::Error) -> Failure {
    let help = "no file was changed; the file and its folder must be writable, and the disk must have room";
    Failure::new(format!("cannot edit `{}`: {error}", path.display()), help)
}
