//! Where results go: standard output, and files that are written whole or not at all.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::Path;

use skirmish_report::Look;

use super::failure::Failure;

/// Buffered standard output. Flush it, or a full disk goes unnoticed.
pub(super) fn stdout() -> BufWriter<StdoutLock<'static>> {
    BufWriter::new(io::stdout().lock())
}

/// What standard output can show. A pipe gets the same bytes whatever the terminal behind it.
pub(super) fn look() -> Look {
    let color = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    let width = terminal_size::terminal_size()
        .filter(|_| io::stdout().is_terminal())
        .map(|(width, _)| usize::from(width.0));
    Look { color, width }
}

pub(super) fn print(text: &str) -> io::Result<()> {
    let mut out = stdout();
    out.write_all(text.as_bytes())?;
    out.flush()
}

/// Writes a file beside its place and then moves it there, so that a failure leaves the old one whole.
pub(super) fn write_file(path: &Path, content: &str) -> Result<(), Failure> {
    let write = || -> io::Result<()> {
        let existing = std::fs::metadata(path).ok();
        // A device or a pipe must be written to, not replaced.
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return std::fs::write(path, content);
        }
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Made as any file is, where a temporary one would be private to its owner.
        let mut file =
            tempfile::Builder::new().make_in(folder, |temporary| std::fs::File::create_new(temporary))?;
        file.write_all(content.as_bytes())?;
        existing.map_or(Ok(()), |existing| file.as_file().set_permissions(existing.permissions()))?;
        file.as_file().sync_all()?;
        file.persist(&path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| {
        Failure::new(
            format!("cannot write `{}`: {error}", path.display()),
            "check that its folder exists, may be written to and has room",
        )
    })
}

/// The text of a file that an earlier command wrote.
pub(super) fn read_file(path: &Path) -> Result<String, Failure> {
    let name = path.display().to_string();
    let file = std::fs::File::open(path)
        .map_err(|error| Failure::new(format!("cannot read `{name}`: {error}"), "check the path"))?;
    Ok(skirmish_rules::read_text(&name, file)?)
}
