//! One module for each command: its flags, and what it does.

pub(super) mod check;
pub(super) mod list;
pub(super) mod play;
pub(super) mod run;

use super::args::Command;
use super::failure::Ended;
use crate::Engine;

pub(super) fn dispatch(engine: &Engine, command: &Command) -> Ended {
    engine.extensions.check()?;
    match command {
        Command::Run(command) => command.run(engine),
        Command::Check(command) => command.run(engine),
        Command::Play(command) => command.run(engine),
        Command::List(command) => command.run(engine),
    }
}
