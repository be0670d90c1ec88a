//! A scenario that has been read and merged but not compiled, so it can still be edited.

use crate::diagnostic::Problem;
use crate::outline::Section;
use crate::source::{Origin, Sources};
use crate::tree::{self, Node};
use crate::{FileKind, LoadError, Payload, Registry, Setting, Span};

/// The player of a team that plays `trained`, once that has practised or has been read from a file.
#[derive(Clone, Debug)]
pub struct AssignedPlayer {
    /// The team.
    pub team: String,
    /// A hash of the player, unless it follows from the scenario.
    pub fingerprint: String,
    /// What the engine consults.
    pub model: Payload,
}

#[derive(Clone, Debug)]
pub(crate) struct Draft {
    pub(crate) sources: Sources,
    /// The scenario, with its whole ruleset inline. Compiling writes out what its records inherit.
    pub(crate) tree: Node,
    /// The ruleset as it was before that, if there was any. A setting changes this, and so reaches the heirs.
    pub(crate) rules_with_heirs: Option<Node>,
    /// The settings that the user has given, which its files lack.
    pub(crate) settings: Vec<String>,
    /// Every setting that has been applied since it was loaded, the lab's own included.
    pub(crate) changes: Vec<Setting>,
    /// Its variants have the same.
    pub(crate) assigned_players: Vec<AssignedPlayer>,
    pub(crate) kind: FileKind,
    pub(crate) registry: Registry,
    pub(crate) explain: bool,
}

impl Draft {
    /// Goes back to the ruleset as it was written, and makes these changes.
    pub(crate) fn set<S: AsRef<str>>(
        &mut self,
        settings: impl IntoIterator<Item = S>,
    ) -> Result<(), LoadError> {
        self.restore_heirs();
        for setting in settings {
            let span = self.sources.add("--set", Origin::Setting, setting.as_ref());
            tree::apply_setting(&mut self.tree, &self.sources, span)
                .and_then(|()| self.needs_no_files(span))
                .map_err(|problem| self.sources.error(vec![problem]))?;
            self.changes.extend(setting.as_ref().parse::<Setting>());
        }
        Ok(())
    }

    /// Goes back to the ruleset as it was before its records inherited.
    pub(crate) fn restore_heirs(&mut self) {
        if let Some(rules) = self.rules_with_heirs.take() {
            self.tree.put("rules", rules.span, rules);
        }
    }

    /// If no setting has touched the rules since this was cloned from `original`, takes over what they inherit there.
    /// Says whether it has.
    pub(crate) fn share_rules(&mut self, original: &Self) -> bool {
        let (Some(own), Some(inherited)) = (self.tree.get("rules"), original.tree.get("rules")) else {
            return false;
        };
        let is_same = own.shares_pairs_with(original.rules_with_heirs.as_ref().unwrap_or(inherited));
        if is_same {
            self.tree.put("rules", inherited.span, inherited.clone());
            self.rules_with_heirs.clone_from(&original.rules_with_heirs);
        }
        is_same
    }

    /// Refuses a setting that has left the rules in files, which only the loader reads.
    fn needs_no_files(&self, setting: Span) -> Result<(), Problem> {
        let names_files = |rules: &Node| {
            rules.text().is_some() || rules.get("extends").is_some() || rules.get("import").is_some()
        };
        if !self.tree.get("rules").is_some_and(names_files) {
            return Ok(());
        }
        let help =
            "choose them as the file is loaded, with `--set rules=NAME` on a scenario that is in a file";
        Err(Problem::error(setting, "other rules cannot be read at this point", help))
    }

    /// Adds a text to its sources, and reads it.
    pub(crate) fn read(&mut self, name: &str, text: &str) -> Result<Node, LoadError> {
        let whole = self.sources.add(name, Origin::Text, text);
        tree::read(&self.sources, whole).map_err(|problem| self.sources.error(vec![problem]))
    }

    /// The names of the records that others extend.
    pub(crate) fn parents(&self, section: Section) -> impl Iterator<Item = &str> {
        let records = self.rules_with_heirs.iter().flat_map(move |rules| rules.records(section));
        records.filter_map(|(_, record)| record.parent()?.text())
    }

    /// Writes out what its records inherit.
    pub(crate) fn inherit(&mut self) -> Result<(), LoadError> {
        if let Some(rules) = self.tree.get_mut("rules").filter(|rules| rules.has_heirs()) {
            self.rules_with_heirs = Some(rules.clone());
            tree::inherit(rules).map_err(|problems| self.sources.error(problems))?;
        }
        Ok(())
    }
}
