//! Finds and reads the files that another file names.

use std::io::Read;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::Problem;
use crate::file_system::{FileSystem, similar_file, without_dots};
use crate::source::{Origin, Sources, read_text};
use crate::{LoadError, Span};

const WHERE_PATHS_START: &str = "a path starts from the folder of the file that names it";

/// A file that is there.
pub(crate) struct Found {
    path: PathBuf,
    /// A path that is equal for every way to name the file.
    pub(crate) identity: PathBuf,
    /// Where it is named.
    named_at: Span,
}

impl Found {
    /// The file called `name` in the text at `named_at`.
    pub(crate) fn new(sources: &mut Sources, name: &str, named_at: Span) -> Result<Self, Problem> {
        let folder = match &sources.get(named_at).origin {
            Origin::File(path) => path.parent().unwrap_or(Path::new("")),
            _ => Path::new(""),
        };
        let name = name.replace('\\', "/");
        let path = without_dots(&folder.join(&name));
        if sources.file_system.has_in_memory(&path) {
            return Ok(Self { identity: path.clone(), path, named_at });
        } else if matches!(sources.file_system, FileSystem::Memory(_)) {
            sources.await_file(&path);
            return Err(Problem::error(
                named_at,
                format!("cannot read `{}`", path.display()),
                WHERE_PATHS_START,
            ));
        }
        // Accents in the text have been composed, and those in the file's name may not be.
        let decomposed = Some(folder.join(name.nfd().collect::<String>()));
        let path = folder.join(name);
        let path = decomposed.filter(|other| !path.exists() && other.exists()).unwrap_or(path);
        let help = WHERE_PATHS_START;
        match path.canonicalize() {
            // Opening a pipe or a device might never return.
            Ok(identity) if identity.is_file() => Ok(Self { path, identity, named_at }),
            Ok(_) => Err(Problem::error(named_at, format!("`{}` is not a file", path.display()), help)),
            Err(error) => {
                sources.await_file(&path);
                let message = format!("cannot read `{}`: {error}", path.display());
                Err(Problem::error(named_at, message, similar_file(&path).as_deref().unwrap_or(help)))
            }
        }
    }

    /// What errors call it.
    pub(crate) fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// Adds its text to `sources`.
    pub(crate) fn read_text(self, sources: &mut Sources) -> Result<Span, Problem> {
        let text = self.read(sources, read_text)?;
        Ok(sources.add(&self.name(), Origin::File(self.path), &text))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// What `read` makes of its name and its bytes. An error is placed where the file is named.
    pub(crate) fn read<T>(
        &self,
        sources: &mut Sources,
        read: impl FnOnce(&str, Box<dyn Read>) -> Result<T, LoadError>,
    ) -> Result<T, Problem> {
        let name = self.name();
        sources.file_system.open(&self.path).and_then(|file| read(&name, file)).map_err(|error| {
            sources.await_file(&self.path);
            let cause = &error.diagnostics[0];
            let place = cause.location.as_ref().map_or(String::new(), |place| format!("{place}: "));
            Problem::error(self.named_at, format!("{place}{}", cause.message), &cause.help)
        })
    }
}
