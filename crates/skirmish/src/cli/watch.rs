//! `--watch`: does a command again whenever one of its files is saved.
//!
//! It compares the files' contents a few times a second. That works the same on every system and
//! with every editor, those that save by renaming included, and a scenario has only a few files.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use super::failure::{self, Ended, Failure};

use super::{interrupt, output};
use crate::Scenario;
use crate::lab::{Input, Lab, Verdict};

const INTERVAL: Duration = Duration::from_millis(150);
const LOOKS_PER_LOAD: u64 = 4;

fn contents(files: &[PathBuf]) -> Vec<Option<Vec<u8>>> {
    files.iter().map(|file| std::fs::read(file).ok()).collect()
}

/// Does a command about a scenario: once, or if it is to `watch`, until it is interrupted.
pub(super) fn repeat(lab: &Lab, input: &Input, watch: bool, command: impl Fn() -> Ended) -> Ended {
    if !watch {
        return command();
    }
    if !input.file.is_file() {
        return Err(Failure::new(
            format!("`{}` is not a file to watch", input.file.display()),
            "give the scenario's path",
        ));
    }
    let mut files = vec![input.file.clone()];
    loop {
        // Read before loading, so that a save in between is not missed.
        let mut before = contents(&files);
        let loaded = lab.scenario(&input.file, &input.set);
        let read = loaded.as_ref().map_or_else(|error| error.files().to_vec(), Scenario::files);
        let new: Vec<PathBuf> = read.into_iter().filter(|file| !files.contains(file)).collect();
        before.extend(contents(&new));
        files.extend(new);
        output::clear_screen()?;
        let refusal = loaded.err();
        match command() {
            Err(Failure::Input(errors)) => failure::report(&errors),
            ended @ Err(Failure::Output(..)) => return ended,
            Ok(_) => {}
        }
        if interrupt::was_pressed() {
            return Ok(Verdict::Interrupted);
        }
        let _ = writeln!(std::io::stderr(), "Watching for changes; Ctrl-C stops.");
        // A file that could not be read is not among `files`, so only loading again shows that it now can be.
        let loads_otherwise = || refusal.is_some() && lab.scenario(&input.file, &input.set).err() != refusal;
        for look in 1_u64.. {
            if contents(&files) != before || (look % LOOKS_PER_LOAD == 0 && loads_otherwise()) {
                break;
            }
            std::thread::sleep(INTERVAL);
        }
        // A save may take more than one write.
        std::thread::sleep(INTERVAL / 3);
    }
}
