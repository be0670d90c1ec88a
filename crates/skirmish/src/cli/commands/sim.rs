//! `skirmish sim` and `skirmish merge`

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use skirmish_lab::{Players, Shard, SimOptions};
use skirmish_report::html::{Provenance, Replay, Replays, battles_to_watch};
use skirmish_report::words::grouped;

use crate::Scenario;
use crate::cli::args::{self, Input, MAX_BATTLES, Seed};
use crate::cli::failure::{Ended, Failure, Verdict};
use crate::cli::players::{Casting, default_battles};
use crate::cli::session::{Delivery, Format, Outputs, Session, Threads, Work};
use crate::cli::{destination, output, watch};

const DEFAULT_BATTLES: u64 = 10_000;
/// A longer battle is not replayed for the page, so that the page does not hold up the result.
const MAX_REPLAY_EVENTS: u64 = 100_000;

/// Run many battles: win rates with intervals, and what led to them
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish sim battle.ron -n 1e6\n  skirmish sim battle.ron --precision 0.1 --details\n  \
    skirmish sim battle.ron --find \"won('heroes') and rounds > 10\"\n  skirmish sim battle.ron -n 1e9 --shard 3/100 > part-3.json"
)]
pub(crate) struct Sim {
    #[command(flatten)]
    input: Input,
    /// How many battles, or with --precision, how many at most [default: 10000, or 200 with a search]
    #[arg(short = 'n', long, value_name = "N", value_parser = args::battles)]
    battles: Option<u64>,
    #[command(flatten)]
    casting: Casting,
    #[command(flatten)]
    seed: Seed,
    /// Stop once each win rate's interval is within this many percentage points of it
    #[arg(long, value_name = "POINTS", value_parser = args::positive)]
    precision: Option<f64>,
    /// List the battles at whose end this formula holds, for `run --battle`
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    find: Option<String>,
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

fn shard(text: &str) -> Result<(u64, u64), String> {
    let parts =
        text.split_once('/').and_then(|(part, parts)| Some((part.parse().ok()?, parts.parse().ok()?)));
    parts
        .filter(|(part, parts)| (1..=*parts).contains(part))
        .ok_or_else(|| "expected I/N with I from 1 to N, such as 1/4".into())
}

impl SimOutputs {
    fn deliver(&self, delivery: &Delivery, sim: &skirmish_lab::Sim, provenance: &Provenance) -> Ended {
        let text = match delivery.format {
            Format::Text if self.details => skirmish_report::sim_details(sim, output::look()),
            format => format.render(sim),
        };
        let verdict = Verdict::passed(sim.checks.iter().all(|check| check.failures == 0));
        destination::deliver_text(delivery.page(sim, provenance), &text, verdict.unless_partial(sim.partial))
    }
}

impl Sim {
    pub(super) fn run(&self, session: &Session) -> Ended {
        watch::repeat(&session.engine, &self.input, self.watch, |scenario| self.sample(session, scenario))
    }

    fn sample(&self, session: &Session, scenario: &Scenario) -> Ended {
        let (scenario, limit) = (&self.casting.apply(scenario)?, self.casting.limit);
        let usual = if self.precision.is_some() {
            MAX_BATTLES
        } else {
            default_battles(&[scenario], DEFAULT_BATTLES)
        };
        let battles = self.battles.unwrap_or(usual);
        let options = SimOptions {
            seed: self.seed.of(scenario),
            battles,
            precision: self.precision,
            find: self.find.clone(),
        };
        if let Some((part, parts)) = self.shard {
            let own = Shard::battles_of(battles, part, parts);
            let shard = session.in_lab(self.threads, Work::battles(Some(own.end - own.start)), |lab| {
                limit.on(lab).shard(scenario, &options, part, parts)
            })?;
            let verdict = Verdict::Done.unless_partial(shard.is_partial());
            return verdict.after(output::print(&skirmish_report::json(&shard)));
        }
        let delivery = self.outputs.outputs.claim(&[scenario])?;
        let work = Work::battles(self.precision.is_none().then_some(battles));
        let players = session.players(self.threads, limit, scenario)?;
        let sim =
            session.in_lab(self.threads, work, |lab| lab.sim_with(&players, scenario, &options))?.report();
        let flags = [vec!["--seed".into(), options.seed.to_string()], self.casting.arguments(true)].concat();
        let replay = Some(session.replay_command(&self.input, flags));
        let mut replays = Replays::new();
        if delivery.page.is_some() {
            for (_, battle) in battles_to_watch(&sim) {
                replays
                    .entry(battle)
                    .or_insert_with(|| record(session, &players, scenario, options.seed, battle));
            }
        }
        self.outputs.deliver(
            &delivery,
            &sim,
            &Provenance { replay, replays, ..session.provenance(&[scenario], Some(options.seed)) },
        )
    }
}

/// A battle for the page, or why it cannot be there. A fault in a message shows only now, and must not cost the result.
fn record(
    session: &Session,
    players: &Players,
    scenario: &Scenario,
    seed: u64,
    battle: u64,
) -> Result<Arc<Replay>, String> {
    let failed = || "It stops at an error, which this command shows.".to_owned();
    let (explained, mut replay) =
        (scenario.program().explained().map_err(|_| failed())?, Replay::new(scenario));
    let played = players.replay(&session.engine.extensions, &explained, seed, battle, |event| {
        if event.id > MAX_REPLAY_EVENTS {
            return Err(format!(
                "It has over {} events; add --html FILE to this command.",
                grouped(MAX_REPLAY_EVENTS)
            ));
        }
        replay.push(&event);
        Ok(())
    });
    played.map_err(|_| failed())??;
    Ok(Arc::new(replay))
}

/// Put the parts of a `sim --shard` together, into exactly what one `sim` would have printed
#[derive(Args)]
#[command(after_help = "Examples:\n  skirmish merge part-*.json --format json")]
pub(crate) struct Merge {
    /// The output of each part
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    outputs: SimOutputs,
}

impl Merge {
    pub(super) fn run(&self, session: &Session) -> Ended {
        let delivery = self.outputs.outputs.claim_beside(&self.files)?;
        let files: Vec<String> = self.files.iter().map(|path| path.display().to_string()).collect();
        let read = |(name, path): (&String, &PathBuf)| {
            Ok((name.clone(), Shard::parse(name, &output::read_file(path)?)?))
        };
        let sim =
            Shard::merge(files.iter().zip(&self.files).map(read).collect::<Result<_, Failure>>()?)?.report();
        self.outputs.deliver(
            &delivery,
            &sim,
            &Provenance { files, ..session.provenance(&[], Some(sim.seed)) },
        )
    }
}
