//! One module for each command or pair of commands: their flags, and what they do.

pub(super) mod advise;
pub(super) mod bench;
pub(super) mod check;
pub(super) mod compare;
pub(super) mod completions;
pub(super) mod list;
pub(super) mod matchups;
mod measure;
pub(super) mod new;
pub(super) mod odds;
pub(super) mod play;
pub(super) mod rank;
pub(super) mod run;
pub(super) mod sim;
pub(super) mod sweep;
pub(super) mod test;
pub(super) mod tune;

use super::args::Command;
use super::failure::Ended;
use super::session::Session;

pub(super) fn dispatch(session: &Session, command: &Command) -> Ended {
    let engine = &session.engine;
    engine.extensions.check()?;
    match command {
        Command::Run(command) => command.run(session),
        Command::Sim(command) => command.run(session),
        Command::Odds(command) => command.run(session),
        Command::Compare(command) => command.run(session),
        Command::Sweep(command) => command.run(session),
        Command::Tune(command) => command.run(session),
        Command::Rank(command) => command.run(session),
        Command::Advise(command) => command.run(session),
        Command::Matchups(command) => command.run(session),
        Command::Merge(command) => command.run(session),
        Command::Test(command) => command.run(session),
        Command::Check(command) => command.run(engine),
        Command::List(command) => command.run(engine),
        Command::New(command) => command.run(session),
        Command::Play(command) => command.run(session),
        Command::Bench(command) => command.run(session),
        Command::Schedule(command) => command.run(engine),
        Command::Completions(command) => command.run(session),
    }
}
