//! The commands, with one module for each or for a pair: their flags, and what they do.

mod advise;
mod bench;
mod check;
mod compare;
mod completions;
mod list;
mod matchups;
mod measure;
mod new;
mod odds;
mod play;
mod rank;
mod run;
mod set;
mod sim;
mod sweep;
mod test;
mod tune;

use clap::{CommandFactory, Parser, Subcommand};

use super::failure::Ended;
use super::session::Session;

const EXAMPLES: &str = "\
Examples:
  skirmish new my-game                  Write a small ruleset and scenario
  skirmish run my-game/battle.ron       Watch one battle
  skirmish sim my-game/battle.ron       See how often each side wins, and why
  skirmish help sim                     More about one command

Exit codes: 0 done, 1 an expectation failed, 2 bad input or usage, 130 stopped by Ctrl-C.";

/// A deterministic engine and balance lab for turn-based RPG combat.
#[derive(Parser)]
#[command(name = "skirmish", version, after_help = EXAMPLES)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    Run(run::Run),
    Sim(sim::Sim),
    Odds(odds::Odds),
    Compare(compare::Compare),
    Sweep(sweep::Sweep),
    Tune(tune::Tune),
    Rank(rank::Rank),
    Advise(advise::Advise),
    Matchups(matchups::Matchups),
    Merge(sim::Merge),
    Test(test::Test),
    Check(check::Check),
    List(list::List),
    Set(set::Set),
    New(new::New),
    Play(play::Play),
    Bench(bench::Bench),
    Schedule(bench::Schedule),
    Completions(completions::Completions),
}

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
        Command::Set(command) => command.run(engine),
        Command::New(command) => command.run(session),
        Command::Play(command) => command.run(session),
        Command::Bench(command) => command.run(session),
        Command::Schedule(command) => command.run(engine),
        Command::Completions(command) => command.run(session, Cli::command()),
    }
}
