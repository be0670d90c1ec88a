//! `skirmish train`

use std::path::PathBuf;

use clap::Args;

use crate::cli::delivery::{Outputs, Threads};
use crate::cli::destination::{self, Content};
use crate::cli::failure::Ended;
use crate::lab::{Lab, Request, TrainRequest};

/// Have a team practise, show its learning curve, and keep the player for `--play TEAM=FILE`
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish train battle.ron --team heroes --save heroes.json --html curve.html\n  \
    skirmish sim battle.ron --play heroes=heroes.json"
)]
pub(crate) struct Train {
    #[command(flatten)]
    request: TrainRequest,
    /// Keep the player in this file; after Ctrl-C, with what it has learned so far
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    outputs: Outputs,
}

impl Train {
    pub(super) fn run(&self, lab: &Lab) -> Ended {
        let lab = &self.threads.of(lab);
        let job = self.request.prepare(lab)?;
        let save = (Content::TrainedPlayer, self.save.as_deref(), &job.inputs[..]);
        let (save, page) = self.outputs.claim_with_save(save, &job.inputs)?;
        let answer = job.run()?;
        // A player that has learned nothing before Ctrl-C must not replace one that has.
        let has_learned = !(answer.result.partial && answer.result.practice.tactics_play);
        let saved =
            save.as_ref().filter(|_| has_learned).map(|save| (save, answer.result.player.to_string()));
        let files = saved.into_iter().chain(page.as_ref().zip(answer.html()?));
        destination::deliver_text(files, &self.outputs.format.render(&answer.result), answer.verdict)
    }
}
