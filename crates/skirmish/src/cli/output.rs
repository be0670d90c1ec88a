//! Standard output.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use anstream::{AutoStream, ColorChoice};
use skirmish_report::Look;

/// Buffered standard output. Flush it, or a full disk goes unnoticed.
pub(super) fn stdout() -> BufWriter<StdoutLock<'static>> {
    BufWriter::new(io::stdout().lock())
}

/// What standard output can show. A pipe gets the same bytes whatever the terminal behind it.
pub(super) fn look() -> Look {
    // On Windows, it is making the stream that switches the console's escape codes on.
    let color = AutoStream::auto(io::stdout()).current_choice() == ColorChoice::AlwaysAnsi;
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

/// Clears the terminal, if standard output is one.
pub(super) fn clear_screen() -> io::Result<()> {
    let mut out = AutoStream::always_ansi(io::stdout());
    if out.is_terminal() {
        out.write_all(b"\x1b[2J\x1b[H")?;
    }
    out.flush()
}
