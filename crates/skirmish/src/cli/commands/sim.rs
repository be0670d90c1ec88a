//! `skirmish sim` and `skirmish merge`

use clap::Args;

use crate::cli::delivery::{Format, Outputs, Threads};
use crate::cli::failure::Ended;
use crate::cli::{output, watch};
use crate::lab::{self, Lab, MergeRequest, Request, ShardRequest, SimRequest};

/// Run many battles: win rates with intervals, and what led to them
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish sim battle.ron -n 1e6\n  skirmish sim battle.ron --precision 0.1 --details\n  \
    skirmish sim battle.ron --find \"won('heroes') and rounds > 10\"\n  skirmish sim battle.ron -n 1e9 --shard 3/100 > part-3.json"
)]
pub(crate) struct Sim {
    #[command(flatten)]
    request: SimRequest,
    /// Run only part I of N, from 1, and print it as JSON for `merge`
    #[arg(long, value_name = "I/N", value_parser = shard, conflicts_with_all = ["precision", "html", "watch", "details"])]
    shard: Option<(u64, u64)>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    outputs: SimOutputs,
    /// Run again whenever one of the files is saved
    #[arg(long)]
    watch: bool,
}

#[derive(Args)]
struct SimOutputs {
    /// Leave no row out of the text, and add each character's abilities and statuses
    #[arg(long)]
    details: bool,
    #[command(flatten)]
    outputs: Outputs,
}

fn shard(text: &str) -> Result<(u64, u64), &'static str> {
    let parts =
        text.split_once('/').and_then(|(part, parts)| Some((part.parse().ok()?, parts.parse().ok()?)));
    parts
        .filter(|(part, parts)| (1..=*parts).contains(part))
        .ok_or("expected I/N with I from 1 to N, such as 1/4")
}

impl SimOutputs {
    fn deliver(&self, lab: &Lab, request: &impl Request<Result = lab::Sim>) -> Ended {
        self.outputs.deliver(lab, request, |sim| match self.outputs.format {
            Format::Text if self.details => skirmish_report::sim_details(sim, output::look()),
            format => format.render(sim),
        })
    }
}

impl Sim {
    pub(super) fn run(&self, lab: &Lab) -> Ended {
        let lab = &self.threads.of(lab);
        if let Some((part, parts)) = self.shard {
            let answer = lab.ask(&ShardRequest { sim: self.request.clone(), part, parts })?;
            return answer.verdict.after(output::print(&answer.json()));
        }
        watch::repeat(lab, &self.request.input, self.watch, || self.outputs.deliver(lab, &self.request))
    }
}

/// Put the parts of a `sim --shard` together, into exactly what one `sim` would have printed
#[derive(Args)]
#[command(after_help = "Examples:\n  skirmish merge part-*.json --format json")]
pub(crate) struct Merge {
    #[command(flatten)]
    request: MergeRequest,
    #[command(flatten)]
    outputs: SimOutputs,
}

impl Merge {
    pub(super) fn run(&self, lab: &Lab) -> Ended {
        self.outputs.deliver(lab, &self.request)
    }
}
