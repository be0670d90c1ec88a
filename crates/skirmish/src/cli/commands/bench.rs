//! `skirmish bench` and `skirmish schedule`

use std::io::Write;
use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};
use skirmish_engine::ScheduleKind;
use skirmish_lab::{BenchOptions, Lab};
use skirmish_report::Report;
use skirmish_report::html::Provenance;

use crate::Engine;
use crate::cli::args::{self, Input, Seed, Settings};
use crate::cli::destination::{self, Content, Destination};
use crate::cli::failure::{Ended, Failure, Verdict};
use crate::cli::output;
use crate::cli::session::{Outputs, Session, cores};

fn up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

/// Time a scenario: both schedules, each system, and other executors, batches, threads and sizes
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish bench battle.ron\n  skirmish bench battle.ron --quick --save before.json\n  \
    skirmish bench battle.ron --quick --baseline before.json --max-slowdown 5"
)]
pub(crate) struct Bench {
    #[command(flatten)]
    input: Input,
    /// The battles of a repeat [default: the baseline's, or a fifth of a second's worth]
    #[arg(short = 'n', long, value_name = "N", value_parser = args::battles)]
    battles: Option<u64>,
    /// How often to repeat each measurement, after a warm-up
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = up_to(1_000))]
    repeats: usize,
    /// The numbers of battles per World to try, under the phased schedule
    #[arg(long, value_name = "A,B", value_delimiter = ',', default_value = "1,8,32,128,512", value_parser = up_to(65_536))]
    batches: Vec<usize>,
    /// The numbers of threads to try [default: 1, 2, 4 and so on, up to all cores]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = up_to(4_096))]
    threads: Vec<usize>,
    /// The factors to multiply the characters by; 0 for none
    #[arg(long, value_name = "A,B", value_delimiter = ',', default_value = "1,10,100")]
    crowds: Vec<u32>,
    /// Try no other configuration
    #[arg(long, conflicts_with_all = ["batches", "threads", "crowds"])]
    quick: bool,
    /// Save the result as a baseline
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Compare with a saved baseline; exit 1 if this run is too much slower
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// How much longer than the baseline's an action may take
    #[arg(long, value_name = "PERCENT", default_value_t = 10.0, value_parser = args::positive, requires = "baseline")]
    max_slowdown: f64,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    outputs: Outputs,
}

impl Bench {
    pub(super) fn run(&self, session: &Session) -> Ended {
        let read = |path: &PathBuf| {
            let name = path.display().to_string();
            Ok::<_, Failure>((skirmish_lab::Bench::parse(&name, &output::read_file(path)?)?, name))
        };
        let (scenario, baseline) =
            (self.input.load(&session.engine)?, self.baseline.as_ref().map(read).transpose()?);
        let delivery =
            self.outputs.claim_beside(&[scenario.files(), Vec::from_iter(self.baseline.clone())].concat())?;
        // The baseline may be renewed in place: that is what `--save` is for.
        let save = Destination::claim(Content::Baseline, self.save.as_deref(), &scenario.files())?;
        if save.iter().zip(&delivery.page).any(|(save, page)| save.collides_with(page)) {
            return Err(Failure::new("`--save` and `--html` name one file", "give each a name of its own"));
        }
        let mut options = self.options(self.seed.of(&scenario));
        if let Some((baseline, name)) = &baseline {
            options.battles = options.battles.or(Some(baseline.battles));
            options.seed = self.seed.given().unwrap_or(baseline.seed);
            baseline.check_is_of(name, &scenario, &options)?;
        }
        // No progress bar, which would be timed too.
        let mut bench = Lab::new(&session.engine.extensions, 1).bench(&scenario, &options)?;
        // A baseline holds one run, without how that stood to an earlier one.
        let alone = skirmish_report::json(&bench);
        if let Some((baseline, name)) = &baseline {
            bench.hold_to(name, baseline, self.max_slowdown)?;
        }
        let passed = bench.baseline.as_ref().is_none_or(|check| check.passed);
        // A run that fails must not become the baseline.
        let saved = save.as_ref().filter(|_| passed).map(|save| (save, alone));
        let page = delivery.page(&bench, &session.provenance(&[&scenario], Some(options.seed)));
        let (files, text) = (saved.into_iter().chain(page), delivery.format.render(&bench));
        let ended = destination::deliver_text(files, &text, Verdict::passed(passed));
        // The result may have gone to a file, while a log of CI should still say why the command failed.
        if baseline.is_some() {
            let _ = writeln!(std::io::stderr(), "{}", bench.document(&Provenance::default()).headline());
        }
        ended
    }

    fn options(&self, seed: u64) -> BenchOptions {
        let doubling = std::iter::successors(Some(1), |threads| Some(threads * 2))
            .take_while(|threads| *threads < cores())
            .chain([cores()]);
        let threads = if self.threads.is_empty() { doubling.collect() } else { self.threads.clone() };
        let (batches, threads, crowds) = if self.quick {
            Default::default()
        } else {
            (self.batches.clone(), threads, self.crowds.clone())
        };
        BenchOptions {
            seed,
            battles: self.battles,
            repeats: self.repeats,
            executors: !self.quick,
            batches,
            threads,
            crowds,
        }
    }
}

/// Print the schedule's phases and systems, in the order in which they run
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish schedule\n  skirmish schedule battle.ron --format dot | dot -Tsvg > schedule.svg"
)]
pub(crate) struct Schedule {
    /// A scenario; the systems that it cannot need are then left out, as they are when it runs
    file: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// Show the fused schedule, which the lab uses unless a program has added to the engine
    #[arg(long)]
    fused: bool,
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
    pub(super) fn run(&self, engine: &Engine) -> Ended {
        if self.file.is_none() && !self.settings.settings.is_empty() {
            return Err(Failure::new(
                "there is no scenario for `--set` to change",
                "name one, or leave `--set` out",
            ));
        }
        let scenario = self.file.as_ref().map(|file| self.settings.scenario(engine, file)).transpose()?;
        let kind = if self.fused { ScheduleKind::Fused } else { ScheduleKind::Phased };
        let listing = skirmish_lab::schedule_of(&engine.extensions, scenario.as_ref(), kind)?;
        output::print(&match self.format {
            Format::Text => listing.text(output::look()),
            Format::Json => skirmish_report::json(&listing),
            Format::Csv => listing.csv(),
            Format::Dot => skirmish_report::graphviz(&listing),
            Format::Mermaid => skirmish_report::mermaid(&listing),
        })?;
        Ok(Verdict::Done)
    }
}
