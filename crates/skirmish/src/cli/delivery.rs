//! The flags that say how a request is run and where its answer goes.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use skirmish_report::Report;

use super::destination::{self, Content, Destination};
use super::failure::{Ended, Failure};
use super::output;
use crate::lab::{Lab, Request};

#[derive(Args, Clone, Copy, Debug)]
pub(super) struct Threads {
    /// How many threads to use [default: all cores]; it never changes a result
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=4_096))]
    threads: Option<u64>,
}

impl Threads {
    pub(super) fn of(self, lab: &Lab) -> Lab {
        self.threads.map_or_else(|| lab.clone(), |threads| lab.clone().threads(threads as usize))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum TextOrJson {
    #[default]
    Text,
    Json,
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
    /// The places of `--save`, which may be none of its own list of inputs, and of the page.
    pub(super) fn claim_with_save(
        &self,
        (content, save, protected): (Content, Option<&Path>, &[PathBuf]),
        inputs: &[PathBuf],
    ) -> Result<(Option<Destination>, Option<Destination>), Failure> {
        let page = Destination::claim(Content::Page, self.html.as_deref(), inputs)?;
        let save = Destination::claim(content, save, protected)?;
        if save.iter().zip(&page).any(|(save, page)| save.collides_with(page)) {
            return Err(Failure::new("`--save` and `--html` name one file", "give each a name of its own"));
        }
        Ok((save, page))
    }

    /// Answers a request, prints the result as `render` has it, and writes its page. Before any work, it makes sure that
    /// the page can be written and would replace none of the request's files.
    pub(super) fn deliver<R: Request>(
        &self,
        lab: &Lab,
        request: &R,
        render: impl Fn(&R::Result) -> String,
    ) -> Ended {
        let job = request.prepare(lab)?;
        let destination = Destination::claim(Content::Page, self.html.as_deref(), &job.inputs)?;
        let answer = job.run()?;
        let page = if destination.is_some() { answer.html()? } else { None };
        destination::deliver_text(destination.as_ref().zip(page), &render(&answer.result), answer.verdict)
    }
}

/// A command that is just a request with the usual flags.
#[derive(Args)]
pub(super) struct Ask<R: Args> {
    #[command(flatten)]
    request: R,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    outputs: Outputs,
}

impl<R: Args + Request<Result: Report>> Ask<R> {
    pub(super) fn run(&self, lab: &Lab) -> Ended {
        self.outputs
            .deliver(&self.threads.of(lab), &self.request, |result| self.outputs.format.render(result))
    }
}
