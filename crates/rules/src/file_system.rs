//! Where files come from: the disk, or memory.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use skirmish_formula::closest;

use crate::LoadError;

/// The bytes of some files, by their paths.
pub type Files = HashMap<PathBuf, Arc<[u8]>>;

/// What every file is read through.
#[derive(Clone, Debug, Default)]
pub enum FileSystem {
    /// Paths start from the working directory.
    #[default]
    Disk,
    /// There are just these files, whose paths have no `.` or `..` in them.
    Memory(Arc<Files>),
    /// These files are found before those on the disk.
    OverDisk(Arc<Files>),
}

impl FileSystem {
    /// These files, and no others.
    pub fn of(files: impl IntoIterator<Item = (PathBuf, Arc<[u8]>)>) -> Self {
        Self::Memory(Arc::new(files.into_iter().map(|(path, bytes)| (without_dots(&path), bytes)).collect()))
    }

    /// Opens a file.
    pub fn open(&self, path: &Path) -> Result<Box<dyn Read>, LoadError> {
        let name = path.display().to_string();
        match self {
            Self::OverDisk(files) if self.has_in_memory(path) => Self::Memory(files.clone()).open(path),
            Self::Disk | Self::OverDisk(_) => {
                File::open(path).map(|file| Box::new(file) as _).map_err(|error| match similar_file(path) {
                    Some(help) => LoadError::plain(format!("cannot read `{name}`: {error}"), help),
                    None => LoadError::unreadable(&name, &error),
                })
            }
            Self::Memory(files) => match files.get(&without_dots(path)) {
                Some(bytes) => Ok(Box::new(io::Cursor::new(bytes.clone()))),
                None => Err(LoadError::unreadable(&name, &io::ErrorKind::NotFound.into())),
            },
        }
    }

    pub(crate) fn has(&self, path: &Path) -> bool {
        self.has_in_memory(path) || (!matches!(self, Self::Memory(_)) && path.exists())
    }

    pub(crate) fn has_in_memory(&self, path: &Path) -> bool {
        matches!(self, Self::Memory(files) | Self::OverDisk(files) if files.contains_key(&without_dots(path)))
    }

    /// A path that is the same for every way to name one file.
    pub fn identity(&self, path: &Path) -> PathBuf {
        match self {
            Self::Disk | Self::OverDisk(_) => path.canonicalize().unwrap_or_else(|_| path.into()),
            Self::Memory(_) => without_dots(path),
        }
    }

    /// The given files, and the `.ron` files under the given folders in the order of their names.
    pub fn ron_files(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>, LoadError> {
        let mut files = Vec::new();
        for path in paths {
            let unreadable = |error| {
                LoadError::plain(
                    format!("cannot read `{}`: {error}", path.display()),
                    "check that you may read the folder",
                )
            };
            let Some(mut found) = self.under(path).map_err(unreadable)? else {
                files.push(path.clone());
                continue;
            };
            found.retain(|file| {
                file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
            });
            if found.is_empty() {
                let message = format!("there is no .ron file under `{}`", path.display());
                return Err(LoadError::plain(message, "name a file, or a folder that has some"));
            }
            found.sort();
            files.extend(found);
        }
        Ok(files)
    }

    /// The files under a folder that are not hidden, or `None` if the path is no folder.
    fn under(&self, folder: &Path) -> io::Result<Option<Vec<PathBuf>>> {
        let Self::Memory(files) = self else {
            return folder.is_dir().then(|| on_disk_under(folder)).transpose();
        };
        let plain = without_dots(folder);
        let inner = Vec::from_iter(files.keys().filter_map(|file| file.strip_prefix(&plain).ok()));
        let shown = inner.iter().filter(|rest| !rest.iter().any(is_hidden)).map(|rest| folder.join(rest));
        Ok((!inner.is_empty() && !files.contains_key(&plain)).then(|| shown.collect()))
    }
}

fn is_hidden(name: &std::ffi::OsStr) -> bool {
    name.to_string_lossy().starts_with('.')
}

fn on_disk_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        if is_hidden(&entry.file_name()) {
            continue;
        }
        // Links to folders are not followed, since they can lead in a circle.
        if entry.file_type()?.is_dir() {
            files.extend(on_disk_under(&entry.path())?);
        } else if entry.path().is_file() {
            files.push(entry.path());
        }
    }
    Ok(files)
}

/// A path with each `.` and `..` carried out, as far as that can be done without a disk.
pub(crate) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}

/// Suggests a file beside a missing one, whose name is nearly the same.
pub(crate) fn similar_file(missing: &Path) -> Option<String> {
    let wanted = missing.file_stem().filter(|_| !missing.exists())?.to_str()?;
    let extension = missing.extension().and_then(|given| given.to_str());
    let ending = format!(
        ".{}",
        extension.filter(|given| matches!(*given, "csv" | "tsv" | "xlsx" | "ods")).unwrap_or("ron")
    );
    let folder = missing.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let names = folder.read_dir().ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let mut stems: Vec<String> = names.filter_map(|name| Some(name.strip_suffix(&ending)?.into())).collect();
    stems.sort();
    let stems = stems.iter().map(String::as_str);
    let nearest = stems.clone().find(|stem| *stem == wanted).or_else(|| closest(wanted, stems))?;
    Some(format!("did you mean `{nearest}{ending}`?"))
}
