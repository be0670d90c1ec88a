//! What a page says of its making, and the commands that it offers.

use std::path::{Path, PathBuf};

use skirmish_lab::shell_quoted;
use skirmish_report::html::Provenance;

use crate::Scenario;

/// The arguments of the program that is asking, with its own path first. A library has none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Invocation(pub(crate) Vec<String>);

impl Invocation {
    /// A command of this program, quoted for a shell.
    pub(crate) fn command<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> String {
        let program =
            self.0.first().and_then(|path| Path::new(path).file_stem()?.to_str()).unwrap_or("skirmish");
        Vec::from_iter([shell_quoted(program)].into_iter().chain(arguments.into_iter().map(shell_quoted)))
            .join(" ")
    }

    /// The making of a result from these scenarios and other files.
    pub(crate) fn provenance(
        &self,
        scenarios: &[Scenario],
        others: &[PathBuf],
        seed: Option<u64>,
    ) -> Provenance {
        let of_scenario = |it: &Scenario| [it.program().name().into()].into_iter().chain(it.files());
        let paths = scenarios.iter().flat_map(of_scenario).chain(others.iter().cloned());
        let files = indexmap::IndexSet::<String>::from_iter(paths.map(|path| path.display().to_string()));
        let command = self.0.split_first().map(|(_, rest)| self.command(rest.iter().map(String::as_str)));
        Provenance {
            files: files.into_iter().collect(),
            seed,
            version: env!("CARGO_PKG_VERSION").into(),
            command: command.unwrap_or_default(),
            ..Provenance::default()
        }
    }
}
