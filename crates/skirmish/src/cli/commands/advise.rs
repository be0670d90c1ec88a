//! `skirmish advise`

use clap::Args;
use skirmish_lab::AdviceOptions;
use skirmish_report::html::Provenance;
use skirmish_rules::program::{Id, Strategy};

use crate::cli::args::{self, Input, Seed};
use crate::cli::failure::{Ended, Verdict};
use crate::cli::players::Casting;
use crate::cli::session::{Outputs, Session, Threads, Work};

/// Show what a good player would do: how much better, with which moves, and where the tactics go wrong
#[derive(Args)]
#[command(after_help = "Examples:\n  skirmish advise battle.ron --team heroes --html advice.html\n  \
    skirmish advise battle.ron --team heroes --minimize rounds")]
pub(crate) struct Advise {
    #[command(flatten)]
    input: Input,
    /// The team to advise [default: the first]
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
    /// How many battles for each search [default: from 20 to 400, by how long one takes]
    #[arg(short = 'n', long, value_name = "N", value_parser = args::battles)]
    battles: Option<u64>,
    #[command(flatten)]
    casting: Casting,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    outputs: Outputs,
}

impl Advise {
    pub(super) fn run(&self, session: &Session) -> Ended {
        let scenario = self.casting.apply_for(&self.input.load(&session.engine)?, None)?;
        let (seed, delivery) = (self.seed.of(&scenario), self.outputs.claim(&[&scenario])?);
        let options = AdviceOptions {
            team: self.team.as_deref(),
            goal: self.casting.goal(),
            seed,
            battles: self.battles,
        };
        let advice = session.in_lab(self.threads, Work::battles(None), |lab| {
            self.casting.limit.on(lab).advise(&scenario, options)
        })?;
        // A mistake is shown in a battle that the tactics play.
        let player = scenario
            .program()
            .team(&advice.team)
            .and_then(|it| scenario.program().script.players.get(it.index()));
        let by_tactics = player
            .filter(|player| **player != Strategy::Tactics)
            .map(|_| format!("--play={}=tactics", advice.team));
        let flags = self.casting.arguments(false).into_iter().chain(by_tactics).collect();
        let replay = Some(session.replay_command(&self.input, flags));
        let provenance = Provenance { replay, ..session.provenance(&[&scenario], Some(seed)) };
        delivery.deliver(&advice, &provenance, Verdict::Done.unless_partial(advice.partial))
    }
}
