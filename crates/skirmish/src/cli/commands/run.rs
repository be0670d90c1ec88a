//! `skirmish run`

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use skirmish_lab::Players;
use skirmish_report::html::{Page, Replay};
use skirmish_report::{Board, log};

use crate::cli::args::{Input, Seed, TextOrJson};
use crate::cli::destination::{self, Content, Destination};
use crate::cli::failure::{Ended, Failure, Verdict};
use crate::cli::players::Casting;
use crate::cli::session::{Session, Threads};
use crate::cli::{output, watch};
use crate::{EventKind, Scenario};

/// Run one battle and print its log
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish run battle.ron --seed 7 --explain\n  skirmish run battle.ron --battle 412 --html replay.html\n  \
    skirmish run battle.ron --play heroes=search --explain"
)]
pub(crate) struct Run {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    casting: Casting,
    #[command(flatten)]
    seed: Seed,
    /// Which battle of a `sim` with this seed to run, from 0
    #[arg(long, value_name = "K", default_value_t = 0)]
    battle: u64,
    /// Show how each number and each choice came about
    #[arg(long)]
    explain: bool,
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
    pub(super) fn run(&self, session: &Session) -> Ended {
        if self.map && matches!(self.format, TextOrJson::Json) {
            let help = "leave one out; the JSON has `map`, `place` and `walk` events";
            return Err(Failure::new("`--map` draws text, so it does not go with `--format json`", help));
        }
        let engine = session.engine.clone().explain(self.explain);
        watch::repeat(&engine, &self.input, self.watch, |scenario| {
            let scenario = &self.casting.apply(scenario)?;
            if self.map && scenario.program().script.maps.is_empty() {
                let help = "leave out `--map`, or give the scenario one, such as `map: (size: (12, 8))`";
                return Err(Failure::new("this scenario has no map to draw", help));
            }
            let destination = Destination::claim(Content::Page, self.html.as_deref(), &scenario.files())?;
            let players = &session.players(Threads::default(), self.casting.limit, scenario)?;
            let page =
                destination.as_ref().map(|to| self.page(session, players, scenario).map(|page| (to, page)));
            match page.transpose() {
                Ok(page) => destination::deliver(page, |wanted| self.log(session, players, scenario, wanted)),
                // If the battle has a fault, the log shows what led up to it.
                Err(failure) => match self.log(session, players, scenario, true) {
                    Err(Failure::Input(fault)) => Err(Failure::Input(fault)),
                    _ => Err(failure),
                },
            }
        })
    }

    /// Runs the battle for its verdict, and prints its log if that is `wanted`.
    fn log(&self, session: &Session, players: &Players, scenario: &Scenario, wanted: bool) -> Ended {
        let (mut out, look, mut all_held, mut printed) = (output::stdout(), output::look(), true, Ok(()));
        let expects = !scenario.program().script.checks.is_empty();
        let (mut board, mut has_changed) = (self.map.then(|| Board::new(scenario.program())), false);
        let played = players.replay(
            &session.engine.extensions,
            scenario,
            self.seed.of(scenario),
            self.battle,
            |event| {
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
            },
        );
        let printed = printed.and_then(|()| out.flush());
        let _stopped_early = played?;
        Verdict::passed(all_held).after(printed)
    }

    fn page(&self, session: &Session, players: &Players, scenario: &Scenario) -> Result<String, Failure> {
        let (mut replay, seed) = (Replay::new(scenario), self.seed.of(scenario));
        players.replay(
            &session.engine.extensions,
            &scenario.program().explained()?,
            seed,
            self.battle,
            |event| {
                replay.push(&event);
                std::io::Result::Ok(())
            },
        )??;
        Ok(replay.html(&session.provenance(&[scenario], Some(seed))))
    }
}
