//! `skirmish test`

use std::path::PathBuf;

use clap::Args;

use crate::cli::delivery::{Format, Threads};
use crate::cli::destination::{self, Content, Destination};
use crate::cli::failure::{self, Ended};
use crate::lab::{Answer, Lab, Request, TestRequest};

/// Run the `Expect` actions and `expect` lists of scenarios; exit 1 if one fails
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish test my-game\n  skirmish test my-game -n 100000 --junit results.xml\n  \
    skirmish test battle.ron --rows levels.csv"
)]
pub(crate) struct Test {
    #[command(flatten)]
    request: TestRequest,
    #[command(flatten)]
    threads: Threads,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also write them as JUnit XML; with -, print that instead
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl Test {
    pub(super) fn run(&self, lab: &Lab) -> Ended {
        let lab = self.threads.of(lab);
        let job = self.request.prepare(&lab)?;
        let junit = Destination::claim(Content::Junit, self.junit.as_deref(), &job.inputs)?;
        let Answer { result: run, verdict, .. } = job.run()?;
        run.files.iter().for_each(|file| failure::report(&file.errors));
        let junit = junit.as_ref().map(|destination| (destination, skirmish_report::junit(&run)));
        destination::deliver_text(junit, &self.format.render(&run), verdict)
    }
}
