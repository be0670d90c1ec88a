//! `skirmish list`

use clap::{Args, ValueEnum};
use skirmish_report::Report;

use crate::cli::failure::Ended;
use crate::cli::output;
use crate::lab::{Lab, ListRequest, Verdict};

/// Show what a ruleset holds, merged, with each class's final stats by level
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish list\n  skirmish list my-rules.ron --levels 1,10,20\n  skirmish list heroes --format ron > my-rules.ron"
)]
pub(crate) struct List {
    #[command(flatten)]
    request: ListRequest,
    /// csv is the table of stats, and ron the whole merged ruleset
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    Ron,
}

impl List {
    pub(super) fn run(&self, lab: &Lab) -> Ended {
        let request = &self.request;
        Verdict::Done.after(output::print(&match self.format {
            Format::Ron => lab.rules(request.rules.as_deref(), &request.set)?.program().ruleset_text() + "\n",
            Format::Text => lab.ask(request)?.result.text(output::look()),
            Format::Json => lab.ask(request)?.json(),
            Format::Csv => lab.ask(request)?.csv(),
        }))
    }
}
