//! A scenario that has been read and merged but not compiled, so it can still be edited.

use std::sync::Arc;

use crate::source::{Origin, Sources};
use crate::tree::{self, Node};
use crate::{FileKind, LoadError, Registry, Scenario, compile};

#[derive(Clone, Debug)]
pub(crate) struct Draft {
    pub(crate) sources: Sources,
    /// The scenario, with its whole ruleset inline.
    pub(crate) tree: Node,
    pub(crate) kind: FileKind,
    pub(crate) registry: Registry,
    pub(crate) explain: bool,
}

impl Draft {
    pub(crate) fn with_settings<S: AsRef<str>>(
        mut self,
        settings: impl IntoIterator<Item = S>,
    ) -> Result<Scenario, LoadError> {
        for setting in settings {
            let span = self.sources.add("--set", Origin::Setting, setting.as_ref());
            tree::apply_setting(&mut self.tree, &self.sources, span)
                .map_err(|problem| self.sources.error(vec![problem]))?;
        }
        self.compile()
    }

    pub(crate) fn compile(self) -> Result<Scenario, LoadError> {
        compile::program(self).map(|program| Scenario(Arc::new(program)))
    }
}
