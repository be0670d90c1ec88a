//! `skirmish run`

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use skirmish_report::{Board, log};

use crate::EventKind;
use crate::cli::delivery::TextOrJson;
use crate::cli::destination::{self, Content, Destination};
use crate::cli::failure::{Ended, Failure};
use crate::cli::{output, watch};
use crate::lab::request::Rerun;
use crate::lab::{Lab, Practice, RunRequest, Verdict};

/// Run one battle and print its log
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish run battle.ron --seed 7 --explain\n  skirmish run battle.ron --battle 412 --html replay.html\n  \
    skirmish run battle.ron --play heroes=search --explain"
)]
pub(crate) struct Run {
    #[command(flatten)]
    request: RunRequest,
    /// Draw the map as each round begins, and as a fight ends
    #[arg(long)]
    map: bool,
    /// Text, or one JSON object for each event
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    /// Also write a replay, as a self-contained page; with -, print that instead
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Run again whenever one of the files is saved
    #[arg(long)]
    watch: bool,
}

impl Run {
    pub(super) fn run(&self, lab: &Lab) -> Ended {
        if self.map && matches!(self.format, TextOrJson::Json) {
            let help = "leave one out; the JSON has `map`, `place` and `walk` events";
            return Err(Failure::new("`--map` draws text, so it does not go with `--format json`", help));
        }
        watch::repeat(lab, &self.request.input, self.watch, || {
            let scenario = self.request.scenario(lab)?;
            if self.map && scenario.program().script.maps.is_empty() {
                let help = "leave out `--map`, or give the scenario one, such as `map: (size: (12, 8))`";
                return Err(Failure::new("this scenario has no map to draw", help));
            }
            let destination = Destination::claim(Content::Page, self.html.as_deref(), &scenario.files())?;
            let rerun = &self.request.rerun(lab, scenario)?;
            for note in skirmish_report::practice_notes(&Practice::all_in(rerun.scenario.program())) {
                let _ = writeln!(std::io::stderr(), "{}", skirmish_rules::printable(&note));
            }
            let page = destination.as_ref().map(|to| rerun.page(self.request.battle).map(|page| (to, page)));
            match page.transpose() {
                Ok(page) => destination::deliver(page, |wanted| self.log(rerun, wanted)),
                // If the battle has a fault, the log shows what led up to it.
                Err(failure) => match self.log(rerun, true) {
                    Err(Failure::Input(fault)) => Err(Failure::Input(fault)),
                    _ => Err(failure.into()),
                },
            }
        })
    }

    /// Runs the battle for its verdict, and prints its log if that is `wanted`.
    fn log(&self, rerun: &Rerun, wanted: bool) -> Ended {
        let program = rerun.scenario.program();
        let (mut out, look, mut all_held, mut printed) = (output::stdout(), output::look(), true, Ok(()));
        let expects = !program.script.checks.is_empty();
        let (mut board, mut has_changed) = (self.map.then(|| Board::new(program)), false);
        let played = rerun.play(self.request.battle, |event| {
            all_held &= !matches!(event.kind, EventKind::Expect { holds: false, .. });
            if wanted && printed.is_ok() {
                printed = match self.format {
                    TextOrJson::Text => log::write_text(&mut out, &event, look),
                    TextOrJson::Json => log::write_json(&mut out, &event),
                };
            }
            if let Some(board) = board.as_mut().filter(|_| wanted && printed.is_ok()) {
                has_changed |= board.push(&event);
                let ends = matches!(event.kind, EventKind::FightEnd { .. } | EventKind::End { .. });
                if matches!(event.kind, EventKind::Round { .. }) || (ends && has_changed) {
                    (printed, has_changed) = (out.write_all(board.text(look).as_bytes()), false);
                }
            }
            // Once the reader has gone, the battle goes on only while its verdict is open.
            if printed.is_ok() || (expects && all_held) { Ok(()) } else { Err(()) }
        });
        let printed = printed.and_then(|()| out.flush());
        let _stopped_early = played?;
        Verdict::passed(all_held).after(printed)
    }
}
