//! The files that flags such as `--html` name: checked before any work, and written whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::failure::{Ended, Failure};
use super::output;
use crate::lab::Verdict;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;
/// How much of a file shows whether it is a page, a JUnit report or a trained player.
const HEAD_BYTES: u64 = 4_096;

/// What a flag writes. It replaces only a file that holds the same kind of thing, or nothing.
#[derive(Clone, Copy, Debug)]
pub(super) enum Content {
    Page,
    Junit,
    Baseline,
    TrainedPlayer,
}

impl Content {
    fn noun(self) -> &'static str {
        match self {
            Self::Page => "an HTML page",
            Self::Junit => "a JUnit report",
            Self::Baseline => "a baseline",
            Self::TrainedPlayer => "a trained player",
        }
    }

    /// Whether the file at `path` is missing, blank or of this kind.
    fn may_replace(self, path: &Path) -> io::Result<bool> {
        let mut head = Vec::new();
        match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(true),
            file => file?.take(HEAD_BYTES).read_to_end(&mut head)?,
        };
        let text = String::from_utf8_lossy(&head).to_ascii_lowercase();
        let text = text.trim_start_matches('\u{feff}').trim_start();
        Ok(match self {
            _ if text.is_empty() => (head.len() as u64) < HEAD_BYTES,
            Self::Page => text.starts_with("<!doctype html") || text.starts_with("<html"),
            Self::Junit => {
                let after_declaration = text.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>"));
                after_declaration.map_or(text, |(_, root)| root.trim_start()).starts_with("<testsuite")
            }
            Self::TrainedPlayer => skirmish_lab::TrainedPlayer::is_start_of_file(text),
            Self::Baseline => skirmish_rules::Loader::default()
                .text_of(path)
                .is_ok_and(|text| skirmish_lab::Bench::parse("", &text).is_ok()),
        })
    }
}

/// A place that may be written to.
#[derive(Debug)]
pub(super) struct Destination {
    /// As it was given.
    path: PathBuf,
    kind: Kind,
    content: Content,
}

#[derive(Debug, PartialEq)]
enum Kind {
    /// `-`: standard output, in place of the usual result.
    Instead,
    /// Standard output by another name, ahead of the usual result.
    Stdout,
    /// The program's standard error.
    Stderr,
    /// A device, a pipe or an open descriptor, which must be added to and not replaced.
    Stream,
    /// A file, at the end of any links.
    File(PathBuf),
}

impl Destination {
    /// The place that a flag names, if it is given. It must be writable, none of the command's `inputs`, and no
    /// file with another kind of content.
    pub(super) fn claim(
        content: Content,
        path: Option<&Path>,
        inputs: &[PathBuf],
    ) -> Result<Option<Self>, Failure> {
        let Some(path) = path else { return Ok(None) };
        let refuse = |reason: &str| {
            let message = format!("`{}` would be overwritten, and {reason}", path.display());
            Err(Failure::new(message, "give the output a name of its own; nothing was written"))
        };
        if path != Path::new("-") && path.is_file() {
            let mut read = inputs.iter().filter_map(open).chain(Handle::stdin());
            if open(path).is_some_and(|own| read.any(|input| input == own)) {
                return refuse("this command reads it");
            }
        }
        let kind = Kind::of(path).map_err(|error| unwritable(path, &error))?;
        if let Kind::File(file) = &kind
            && !content.may_replace(file).map_err(|error| unwritable(path, &error))?
        {
            return refuse(&format!("it is not {}", content.noun()));
        }
        Ok(Some(Self { path: path.into(), kind, content }))
    }

    /// Whether writing to one would undo writing to the other.
    pub(super) fn collides_with(&self, other: &Self) -> bool {
        matches!(self.kind, Kind::File(_) | Kind::Instead) && self.kind == other.kind
    }

    fn write(&self, content: &str) -> io::Result<()> {
        match &self.kind {
            Kind::Instead | Kind::Stdout => output::print(content),
            Kind::Stderr => io::stderr().write_all(content.as_bytes()),
            Kind::Stream => File::options().append(true).open(&self.path)?.write_all(content.as_bytes()),
            // The work may have taken hours since the place was claimed.
            Kind::File(path) if !self.content.may_replace(path)? => {
                Err(io::Error::other(format!("a file that is not {} is there now", self.content.noun())))
            }
            // Written beside its place and then moved there, so that a failure leaves the old one whole.
            Kind::File(path) => {
                let mut file = temporary_beside(path)?;
                file.write_all(content.as_bytes())?;
                if let Ok(existing) = fs::metadata(path) {
                    file.as_file().set_permissions(existing.permissions())?;
                }
                file.as_file().sync_all()?;
                file.persist(path).map(drop).map_err(|error| error.error)
            }
        }
    }
}

impl Kind {
    /// How `path` is written to, unless it cannot be.
    fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Instead);
        }
        let is = |stream: io::Result<Handle>| open(path).is_some_and(|own| stream.is_ok_and(|it| it == own));
        match fs::metadata(path) {
            Ok(existing) if existing.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Ok(existing) if !existing.is_file() => return Ok(Self::Stream),
            Ok(_) if is(Handle::stdout()) => return Ok(Self::Stdout),
            Ok(_) if is(Handle::stderr()) => return Ok(Self::Stderr),
            // Moving a file into its place would get round both of these.
            Ok(existing) if existing.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            Ok(_) => drop(File::options().append(true).open(path)?),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            Err(_) if path.to_string_lossy().ends_with(std::path::is_separator) => {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            Err(_) => {}
        }
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            let folder = folder_of(&path).canonicalize()?;
            if folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")) {
                return fs::metadata(path).map(|_| Self::Stream);
            }
            match fs::read_link(&path) {
                Ok(target) => path = folder.join(target),
                Err(_) => {
                    let path = folder.join(path.file_name().ok_or(io::ErrorKind::InvalidFilename)?);
                    return temporary_beside(&path).map(|_| Self::File(path));
                }
            }
        }
        Err(io::Error::other("it leads through too many links"))
    }
}

/// What identifies a file, whatever links lead to it. A pipe is not opened, since that might never return.
fn open(path: impl AsRef<Path>) -> Option<Handle> {
    path.as_ref().is_file().then(|| Handle::from_path(path).ok())?
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Made as any file is, where a temporary one would be private to its owner.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().make_in(folder_of(path), |temporary| File::create_new(temporary))
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::new(
        format!("cannot write `{}`: {error}", path.display()),
        "name a file that may be written to, in a folder that exists and has room",
    )
}

/// Writes each file, and then tells `print` whether the usual result is wanted. Files come first, so that a
/// closed pipe does not cost them; and a file that cannot be written after all does not cost the result.
pub(super) fn deliver<'a>(
    files: impl IntoIterator<Item = (&'a Destination, String)>,
    print: impl FnOnce(bool) -> Ended,
) -> Ended {
    let (mut wanted, mut failure) = (true, None);
    for (destination, content) in files {
        wanted &= destination.kind != Kind::Instead;
        match destination.write(&content) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                failure.get_or_insert(unwritable(&destination.path, &error));
            }
            _ => {}
        }
    }
    let ended = print(wanted);
    failure.map_or(ended, Err)
}

/// Prints a result that is at hand, and writes its files.
pub(super) fn deliver_text<'a>(
    files: impl IntoIterator<Item = (&'a Destination, String)>,
    text: &str,
    verdict: Verdict,
) -> Ended {
    deliver(files, |wanted| verdict.after(output::print(if wanted { text } else { "" })))
}
