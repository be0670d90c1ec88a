//! `skirmish check`

use clap::Args;
use skirmish_report::words::count;
use skirmish_rules::printable;

use crate::cli::delivery::TextOrJson;
use crate::cli::failure::{self, Ended};
use crate::cli::output;
use crate::lab::{CheckRequest, Findings, Lab, Request};

/// Find the errors in scenarios and rulesets, and what they leave unused, without running them
#[derive(Args)]
#[command(after_help = "Examples:\n  skirmish check my-game\n  skirmish check battle.ron --format json")]
pub(crate) struct Check {
    #[command(flatten)]
    request: CheckRequest,
    /// Text, or one JSON object for editors
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

impl Check {
    pub(super) fn run(&self, lab: &Lab) -> Ended {
        let job = self.request.prepare(lab)?;
        let subject = match &job.inputs[..] {
            [only] => printable(&only.to_string_lossy()).into_owned(),
            files => count(files.len() as u64, "file"),
        };
        let answer = job.run()?;
        let Findings { errors, warnings, ref diagnostics, .. } = answer.result;
        let text = match self.format {
            TextOrJson::Json => answer.json(),
            TextOrJson::Text => {
                failure::report(diagnostics);
                format!(
                    "{subject}: {}, {}\n",
                    count(errors as u64, "error"),
                    count(warnings as u64, "warning")
                )
            }
        };
        answer.verdict.after(output::print(&text))
    }
}
