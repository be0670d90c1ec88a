//! `skirmish run`

use std::io::Write;

use clap::Args;
use skirmish_report::log;

use crate::cli::args::{Input, TextOrJson};
use crate::cli::failure::{Ended, Verdict};
use crate::cli::output;
use crate::{Engine, EventKind};

/// Run one battle and print its log
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish run battle.ron --seed 7 --explain\n  skirmish run battle.ron --battle 412 --html replay.html"
)]
pub(crate) struct Run {
    #[command(flatten)]
    input: Input,
    /// The seed, in place of the scenario's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Which battle of a `sim` with this seed to run, from 0
    #[arg(long, value_name = "K", default_value_t = 0)]
    battle: u64,
    /// Show how each number and each choice came about
    #[arg(long)]
    explain: bool,
    /// Text, or one JSON object for each event
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

impl Run {
    pub(super) fn run(&self, engine: &Engine) -> Ended {
        let scenario = self.input.load(&engine.clone().explain(self.explain))?;
        let (mut out, look, mut all_held) = (output::stdout(), output::look(), true);
        let seed = self.seed.unwrap_or(scenario.seed());
        let played = skirmish_lab::replay(&engine.extensions, &scenario, seed, self.battle, |event| {
            all_held &= !matches!(event.kind, EventKind::Expect { holds: false, .. });
            match self.format {
                TextOrJson::Text => log::write_text(&mut out, &event, look),
                TextOrJson::Json => log::write_json(&mut out, &event),
            }
        });
        out.flush()?;
        played??;
        Ok(Verdict::passed(all_held))
    }
}
