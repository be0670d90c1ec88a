//! `skirmish list`

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use skirmish_report::Report;
use skirmish_rules::program::MAX_LEVEL;

use crate::Engine;
use crate::cli::args::Settings;
use crate::cli::failure::{Ended, Verdict};
use crate::cli::output;

/// Show what a ruleset holds, merged, with each class's final stats by level
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish list\n  skirmish list my-rules.ron --levels 1,10,20\n  skirmish list heroes --format ron > my-rules.ron"
)]
pub(crate) struct List {
    /// A built-in ruleset, a ruleset file, or a scenario whose rules are meant
    #[arg(default_value = "standard")]
    rules: PathBuf,
    /// The levels to show
    #[arg(long, value_delimiter = ',', default_value = "1,2,3,5,10", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_LEVEL)))]
    levels: Vec<u32>,
    #[command(flatten)]
    settings: Settings,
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
    pub(super) fn run(&self, engine: &Engine) -> Ended {
        let rules = self.settings.loader(engine).rules(&self.rules)?;
        let catalogue = || skirmish_lab::catalogue(&engine.extensions, &rules, &self.levels);
        output::print(&match self.format {
            Format::Ron => rules.program().ruleset_text() + "\n",
            Format::Text => catalogue()?.text(output::look()),
            Format::Json => skirmish_report::json(&catalogue()?),
            Format::Csv => catalogue()?.csv(),
        })?;
        Ok(Verdict::Done)
    }
}
