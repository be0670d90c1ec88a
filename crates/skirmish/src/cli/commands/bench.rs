//! `skirmish bench` and `skirmish schedule`

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use skirmish_report::Report;

use crate::cli::delivery::Outputs;
use crate::cli::destination::{self, Content};
use crate::cli::failure::Ended;
use crate::cli::output;
use crate::lab::{BenchRequest, Lab, Request, ScheduleRequest, Verdict};

/// Time a scenario: both schedules, each system, and other executors, batches, threads and sizes
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish bench battle.ron\n  skirmish bench battle.ron --quick --save before.json\n  \
    skirmish bench battle.ron --quick --baseline before.json --max-slowdown 5"
)]
pub(crate) struct Bench {
    #[command(flatten)]
    request: BenchRequest,
    /// Save the result as a baseline
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Bench {
    pub(super) fn run(&self, lab: &Lab) -> Ended {
        let job = self.request.prepare(lab)?;
        // The baseline, which is the last input, may be renewed in place: that is what `--save` is for.
        let scenario = &job.inputs[..job.inputs.len() - self.request.baseline.iter().len()];
        let save = (Content::Baseline, self.save.as_deref(), scenario);
        let (save, page) = self.outputs.claim_with_save(save, &job.inputs)?;
        let answer = job.run()?;
        // A baseline holds one run, without how that stood to an earlier one. A run that fails must not become one.
        let mut alone = answer.result.clone();
        let check = alone.baseline.take();
        let saved = save
            .as_ref()
            .filter(|_| answer.verdict == Verdict::Done)
            .map(|save| (save, skirmish_report::json(&alone)));
        let files = saved.into_iter().chain(page.as_ref().zip(answer.html()?));
        let ended =
            destination::deliver_text(files, &self.outputs.format.render(&answer.result), answer.verdict);
        // The result may have gone to a file, while a log of CI should still say why the command failed.
        if check.is_some() {
            let _ = writeln!(std::io::stderr(), "{}", answer.result.document(&Default::default()).headline());
        }
        ended
    }
}

/// Print the schedule's phases and systems, in the order in which they run
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish schedule\n  skirmish schedule battle.ron --format dot | dot -Tsvg > schedule.svg"
)]
pub(crate) struct Schedule {
    #[command(flatten)]
    request: ScheduleRequest,
    /// dot is for Graphviz
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    #[value(alias = "graphviz")]
    Dot,
    Mermaid,
}

impl Schedule {
    pub(super) fn run(&self, lab: &Lab) -> Ended {
        let listing = lab.ask(&self.request)?.result;
        Verdict::Done.after(output::print(&match self.format {
            Format::Text => listing.text(output::look()),
            Format::Json => skirmish_report::json(&listing),
            Format::Csv => listing.csv(),
            Format::Dot => skirmish_report::graphviz(&listing),
            Format::Mermaid => skirmish_report::mermaid(&listing),
        }))
    }
}
