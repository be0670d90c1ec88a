//! What the lab's commands share: threads, a progress bar, and where their results go.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};
use skirmish_lab::{Lab, Players};
use skirmish_report::Report;
use skirmish_report::html::{Page, Provenance};
use skirmish_report::words::quoted;

use super::args::Input;
use super::destination::{self, Content, Destination};
use super::failure::{Ended, Failure, Verdict};
use super::players::MaxStates;
use super::{interrupt, output};
use crate::{Engine, Scenario};

const MAX_THREADS: u64 = 4_096;

/// One run of the program.
pub(super) struct Session {
    pub(super) engine: Engine,
    pub(super) arguments: Vec<String>,
}

#[derive(Args, Clone, Copy, Debug, Default)]
pub(super) struct Threads {
    /// How many threads to use [default: all cores]; it never changes a result
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_THREADS))]
    threads: Option<u64>,
}

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// How work is counted, and what Ctrl-C does to it.
#[derive(Clone, Copy)]
pub(super) struct Work {
    pub(super) unit: &'static str,
    pub(super) total: Option<u64>,
    pub(super) stoppable: bool,
}

impl Work {
    pub(super) fn battles(total: Option<u64>) -> Self {
        Self { unit: "battles", total, stoppable: true }
    }

    pub(super) fn whole(unit: &'static str) -> Self {
        Self { unit, total: None, stoppable: false }
    }
}

impl Session {
    /// Does some work in the lab, with a progress bar if standard error is a terminal.
    pub(super) fn in_lab<T>(&self, threads: Threads, work: Work, task: impl FnOnce(&Lab<'_>) -> T) -> T {
        let layout = match work.total {
            Some(_) => "{wide_bar} {human_pos}/{human_len} {msg}, {eta} left",
            None => "{spinner} {human_pos} {msg} in {elapsed}",
        };
        let bar = work.total.map_or_else(ProgressBar::no_length, ProgressBar::new).with_message(work.unit);
        bar.set_style(ProgressStyle::with_template(layout).expect("the layout is valid"));
        let (threads, shown) =
            (threads.threads.map_or_else(cores, |threads| threads as usize), !bar.is_hidden());
        let progress = |done| {
            if shown {
                bar.inc(done)
            }
        };
        let run = |stop: &AtomicBool| {
            task(&Lab { progress: &progress, stop, ..Lab::new(&self.engine.extensions, threads) })
        };
        let result = if work.stoppable { interrupt::stoppable(run) } else { run(&AtomicBool::new(false)) };
        bar.finish_and_clear();
        result
    }

    /// The players of a scenario. Solving it for `best` cannot be stopped half-way.
    pub(super) fn players(
        &self,
        threads: Threads,
        limit: MaxStates,
        scenario: &Scenario,
    ) -> Result<Players, Failure> {
        Ok(self.in_lab(threads, Work::whole("states"), |lab| limit.on(lab).players(scenario))?)
    }

    /// The `run` of a command's input, with these flags.
    pub(super) fn replay_command(&self, input: &Input, flags: Vec<String>) -> String {
        let (file, settings) = (input.file.to_string_lossy(), input.settings.settings.iter());
        let flags = flags.iter().map(String::as_str).chain(settings.flat_map(|setting| ["--set", setting]));
        self.command(["run", &file].into_iter().chain(flags))
    }

    /// What a page says of its making.
    pub(super) fn provenance(&self, scenarios: &[&Scenario], seed: Option<u64>) -> Provenance {
        let mut files = Vec::new();
        for scenario in scenarios {
            let paths = scenario.files().into_iter().map(|path| path.display().to_string());
            for file in [scenario.program().name().to_owned()].into_iter().chain(paths) {
                files.extend((!files.contains(&file)).then_some(file));
            }
        }
        let command = self.command(self.arguments.iter().skip(1).map(String::as_str));
        Provenance {
            files,
            seed,
            version: env!("CARGO_PKG_VERSION").into(),
            command,
            ..Provenance::default()
        }
    }

    /// A command of this program, quoted for a shell.
    pub(super) fn command<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> String {
        let program = self
            .arguments
            .first()
            .and_then(|path| std::path::Path::new(path).file_stem()?.to_str())
            .unwrap_or("skirmish");
        [quoted(program)].into_iter().chain(arguments.into_iter().map(quoted)).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

impl Format {
    pub(super) fn render(self, result: &impl Report) -> String {
        match self {
            Self::Text => result.text(output::look()),
            Self::Json => skirmish_report::json(result),
            Self::Csv => result.csv(),
        }
    }
}

#[derive(Args, Clone, Debug)]
pub(super) struct Outputs {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub(super) format: Format,
    /// Also write it as a self-contained page; with -, print that instead
    #[arg(long, value_name = "FILE")]
    pub(super) html: Option<PathBuf>,
}

impl Outputs {
    /// Makes sure, before any work, that the page can be written and would replace none of these scenarios' files.
    pub(super) fn claim(&self, scenarios: &[&Scenario]) -> Result<Delivery, Failure> {
        self.claim_beside(&scenarios.iter().flat_map(|scenario| scenario.files()).collect::<Vec<_>>())
    }

    /// The same for any inputs.
    pub(super) fn claim_beside(&self, inputs: &[PathBuf]) -> Result<Delivery, Failure> {
        Ok(Delivery {
            format: self.format,
            page: Destination::claim(Content::Page, self.html.as_deref(), inputs)?,
        })
    }
}

/// Where a result goes.
pub(super) struct Delivery {
    pub(super) format: Format,
    pub(super) page: Option<Destination>,
}

impl Delivery {
    pub(super) fn deliver(
        &self,
        result: &(impl Report + Page),
        provenance: &Provenance,
        verdict: Verdict,
    ) -> Ended {
        destination::deliver_text(self.page(result, provenance), &self.format.render(result), verdict)
    }

    /// The page and its place, if one is wanted.
    pub(super) fn page(&self, page: &impl Page, provenance: &Provenance) -> Option<(&Destination, String)> {
        self.page.as_ref().map(|destination| (destination, page.html(provenance)))
    }
}
