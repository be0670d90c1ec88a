//! Changed copies of a scenario for the lab, which makes thousands of them.

use std::path::Path;
use std::sync::Arc;

use crate::reachable::RecordIndex;
use crate::source::Origin;
use crate::{LoadError, Program, Scenario, Setting, Span, compile, tree};

impl Scenario {
    /// A copy with these settings whose battles are those of [`with_settings`](Self::with_settings), at a cost that
    /// does not grow with the ruleset: it lacks the classes, abilities, items and statuses that it cannot reach,
    /// and the default messages. So it serves to run battles, but not to be shown, saved or changed again.
    #[doc(hidden)]
    pub fn variant(&self, settings: &[Setting]) -> Result<Self, LoadError> {
        if settings.is_empty() {
            return Ok(self.clone());
        }
        // After an error the whole ruleset is compiled, so that the message can suggest any of its names.
        self.0.pruned(settings).map_or_else(|| self.0.changed(settings), Ok)
    }
}

impl Program {
    /// A whole copy with these settings, which are not counted among its [`settings`](Self::settings).
    pub fn changed(&self, settings: &[Setting]) -> Result<Scenario, LoadError> {
        self.recompile(self.draft.clone(), settings)
    }

    /// The settings that it was loaded with, and then those of [`Scenario::with_settings`].
    pub fn settings(&self) -> &[String] {
        &self.draft.settings
    }

    /// Every setting that it has been given, those of [`changed`](Self::changed) and of a variant included.
    pub fn changes(&self) -> &[Setting] {
        &self.draft.changes
    }

    /// The file that it was loaded from, unless it came from a text.
    pub fn file(&self) -> Option<&Path> {
        if let Origin::File(path) = &self.draft.sources.get(Span::START).origin { Some(path) } else { None }
    }

    fn pruned(&self, settings: &[Setting]) -> Option<Scenario> {
        let rules = self.draft.tree.get("rules")?;
        let index = self.reuse.index.get_or_init(|| RecordIndex::of(rules));
        let (mut draft, mut mentioned) = (self.draft.clone(), Vec::new());
        let mut sources = draft.sources.clone();
        for setting in settings {
            let span = sources.add("--set", Origin::Setting, setting.as_ref());
            mentioned.extend(tree::parts_of_setting(&sources, span).ok()?);
        }
        draft.restore_heirs();
        index.prune(&mut draft.tree, &mentioned);
        draft.set(settings).and_then(|()| draft.inherit()).ok()?;
        let program = compile::pruned(draft, &self.symbols.ruleset_uses).ok()?;
        // Rust code can name any record, unseen from here.
        let runs_rust = self.draft.registry.has_systems && program.rust_values().next().is_some();
        (!runs_rust).then(|| Scenario(Arc::new(program)))
    }
}
