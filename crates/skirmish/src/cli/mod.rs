//! The command line, as a library call.
//!
//! A program with its own classes gets every command, with those classes in it, from three lines:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     skirmish::cli::main(skirmish::Engine::new())
//! }
//! ```

mod commands;
mod delivery;
mod destination;
mod failure;
mod interactive;
mod interrupt;
mod output;
mod progress;
mod watch;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use crate::Engine;
use crate::lab::{Invocation, Lab, Verdict};

/// Runs the command that the process was given. The exit code is 0 when it is done, 1 when an
/// expectation has failed, and 2 for bad input or usage. After Ctrl-C it prints what it has, and then ends the
/// process by that signal.
pub fn main(engine: Engine) -> ExitCode {
    // The shells of Windows leave patterns such as `part-*.json` to the program.
    let code = run(engine, wild::args_os());
    if interrupt::was_pressed() {
        interrupt::die();
    }
    code
}

/// Runs the command in any arguments, the first of which is the program's name. The exit codes are those of
/// [`main`], with 130 for a result that Ctrl-C has cut short.
pub fn run(engine: Engine, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    interrupt::reset();
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let command = match commands::Cli::try_parse_from(&arguments) {
        Ok(cli) => cli.command,
        Err(error) if error.use_stderr() => {
            // There is nowhere left to report a failure to print this.
            let _ = error.print();
            return failure::conclude(Ok(Verdict::BadInput));
        }
        Err(help) => {
            return failure::conclude(
                Verdict::Done.after(help.print().and_then(|()| std::io::stdout().flush())),
            );
        }
    };
    let mut lab = Lab::new(&engine).monitor(std::sync::Arc::new(progress::Progress::default()));
    lab.invocation = Invocation(arguments.iter().map(|argument| argument.to_string_lossy().into()).collect());
    let work = move || failure::conclude(commands::dispatch(&lab, &command));
    match std::thread::Builder::new().stack_size(skirmish_lab::STACK_BYTES).spawn(work) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => failure::conclude(Err(failure::Failure::new(
            format!("cannot start a thread: {error}"),
            "allow the process more memory",
        ))),
    }
}
