//! The commands, which parse flags into the lab's requests and print the answers. One that does more has its own module.

mod bench;
mod check;
mod completions;
mod list;
mod lsp;
mod new;
mod play;
mod run;
mod set;
mod sim;
mod test;
mod train;

use clap::{CommandFactory, Parser, Subcommand};

use super::delivery::Ask;
use super::failure::Ended;
use crate::lab::{
    AdviseRequest, CompareRequest, Lab, MatchupsRequest, OddsRequest, RankRequest, SweepRequest, TuneRequest,
};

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
    /// Work out the exact probability of each outcome
    #[command(
        after_help = "Examples:\n  skirmish odds duel.ron\n  skirmish odds duel.ron --set characters.B.stats.max_health=130 --format json\n  \
    skirmish odds duel.ron --play A=best"
    )]
    Odds(Ask<OddsRequest>),
    /// Show what a change does: two scenarios, or one without and with --set, on the same seeds
    #[command(
        after_help = "Examples:\n  skirmish compare old.ron new.ron\n  skirmish compare battle.ron --set classes.Mage.stats.max_health=90\n  \
    skirmish compare battle.ron --both teams.heroes.level=5 --set characters.Orc.count=3"
    )]
    Compare(Ask<CompareRequest>),
    /// Measure a scenario at each of some values of one or two settings, or at each row of a sheet
    #[command(after_help = "Examples:\n  skirmish sweep battle.ron --vary characters.Orc.level=1..10\n  \
    skirmish sweep battle.ron --vary constants.crit=0..0.5:0.05 --vary characters.Orc.count=1,2,4 --html map.html\n  \
    skirmish sweep battle.ron --rows levels.csv --html curve.html")]
    Sweep(Ask<SweepRequest>),
    /// Find the value of a setting that reaches a target, or of several that meet `expect` lists; exit 1 if none is found
    #[command(
        after_help = "Examples:\n  skirmish tune battle.ron --vary characters.Orc.stats.max_health=50..300 --target 70%\n  \
    skirmish tune battle.ron --vary constants.armor_rate=0.0..1.0 --metric 'mana left' --target 20\n  \
    skirmish tune encounters --expect --vary classes.Orc.stats.max_health=60..140 --vary classes.Orc.stats.strength=8..20"
    )]
    Tune(Ask<TuneRequest>),
    /// Sort combinations, items, sets of gear, stats or abilities by what they gain
    #[command(after_help = "Examples:\n  skirmish rank battle.ron --items Brenna --html items.html\n  \
    skirmish rank battle.ron --gear Brenna --budget 400\n  \
    skirmish rank battle.ron --vary characters.Brenna.class=Warrior,Cleric --vary characters.Tam.class=Archer,Rogue")]
    Rank(Ask<RankRequest>),
    /// Show what a good player would do: how much better, with which moves, and where the tactics go wrong
    #[command(after_help = "Examples:\n  skirmish advise battle.ron --team heroes --html advice.html\n  \
    skirmish advise battle.ron --team heroes --minimize rounds")]
    Advise(Ask<AdviseRequest>),
    Train(train::Train),
    /// Have every class duel every class, from both sides
    #[command(
        after_help = "Examples:\n  skirmish matchups my-rules.ron --level 5\n  skirmish matchups standard --classes Warrior,Mage,Rogue"
    )]
    Matchups(Ask<MatchupsRequest>),
    Merge(sim::Merge),
    Test(test::Test),
    Check(check::Check),
    List(list::List),
    Set(set::Set),
    New(new::New),
    Play(play::Play),
    Bench(bench::Bench),
    Schedule(bench::Schedule),
    Lsp(lsp::Lsp),
    Completions(completions::Completions),
}

pub(super) fn dispatch(lab: &Lab, command: &Command) -> Ended {
    lab.engine.extensions.check()?;
    match command {
        Command::Run(command) => command.run(lab),
        Command::Sim(command) => command.run(lab),
        Command::Odds(command) => command.run(lab),
        Command::Compare(command) => command.run(lab),
        Command::Sweep(command) => command.run(lab),
        Command::Tune(command) => command.run(lab),
        Command::Rank(command) => command.run(lab),
        Command::Advise(command) => command.run(lab),
        Command::Train(command) => command.run(lab),
        Command::Matchups(command) => command.run(lab),
        Command::Merge(command) => command.run(lab),
        Command::Test(command) => command.run(lab),
        Command::Check(command) => command.run(lab),
        Command::List(command) => command.run(lab),
        Command::Set(command) => command.run(lab),
        Command::New(command) => command.run(lab),
        Command::Play(command) => command.run(lab),
        Command::Bench(command) => command.run(lab),
        Command::Schedule(command) => command.run(lab),
        Command::Lsp(command) => command.run(lab),
        Command::Completions(command) => command.run(lab, Cli::command()),
    }
}
