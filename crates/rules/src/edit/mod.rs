//! `skirmish set`: writes settings into the texts that their values come from.
//!
//! A setting is applied to the scenario's tree, as `--set` applies it. `changes` finds the values that then differ,
//! and `layers` the file that each belongs in. `ron` and `cells` turn those into splices of a text, and `bytes` makes
//! the splices in the file as it was saved. Nothing is returned unless the new files load to the tree that `--set` gave.

mod bytes;
mod cells;
mod changes;
mod layers;
mod ron;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::Problem;
use crate::file_system::without_dots;
use crate::loader::Assembly;
use crate::source::Origin;
use crate::tree::{self, Node, Value};
use crate::{Edit, Files, LoadError, Loader};
use layers::Layers;

const MAX_CHANGES: usize = 10_000;
/// The maps whose order makes no difference to a battle. A sheet gives their entries in the order of its columns.
const UNORDERED: [&str; 5] = ["stats", "params", "cost", "messages", "rows"];
/// The maps that mean the same when they are empty as when they are left out.
const OPTIONAL: [&str; 4] = ["stats", "params", "growth", "messages"];

/// A file with some settings written into it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EditedFile {
    /// The file's key among the files that were given.
    pub path: PathBuf,
    /// All of its new contents.
    pub bytes: Vec<u8>,
    /// The values that were changed in it.
    pub edits: Vec<Edit>,
}

impl Loader {
    /// Writes the loader's settings into the scenario or ruleset at `path` and the files that it names, all of which
    /// are among `files`. It returns the files that change, and does not touch the disk.
    ///
    /// A value changes where it is written, and every other byte stays. A value from a built-in ruleset is added to
    /// the file at `path`. Without any settings, the new files load to what the old ones load to with them.
    pub fn edit(&self, path: &Path, files: &Files) -> Result<Vec<EditedFile>, LoadError> {
        let given: HashMap<PathBuf, &PathBuf> = files.keys().map(|path| (as_named(path), path)).collect();
        let mut current: Files =
            given.iter().map(|(name, path)| (name.clone(), files[*path].clone())).collect();
        let (path, plain) = (as_named(path), Self { settings: Vec::new(), ..self.clone() });
        let wanted = self.in_memory(&path, &current, None)?;
        let mut edited = IndexMap::<PathBuf, Vec<Edit>>::new();
        // The loader, too, chooses the rules before it applies any other setting.
        let (choosing_rules, others): (Vec<_>, Vec<_>) =
            self.settings.iter().partition(|setting| setting.starts_with("rules="));
        for setting in choosing_rules.into_iter().chain(others) {
            for (file, edits) in plain.write_setting(&path, &mut current, setting)? {
                edited.entry(file).or_default().extend(edits);
            }
        }
        let written = plain.in_memory(&path, &current, None)?;
        if meaning(&written.program().draft.tree) != meaning(&wanted.program().draft.tree) {
            let message = "written into the files, these settings would not do what they do with `--set`";
            return Err(LoadError::plain(message, "set them one at a time, or edit the files by hand"));
        }
        let edited = edited.into_iter().map(|(name, edits)| EditedFile {
            path: given[&name].clone(),
            bytes: current[&name].to_vec(),
            edits,
        });
        Ok(edited.filter(|file| *file.bytes != *files[&file.path]).collect())
    }

    /// Writes one setting into `files`, and says what it has changed in which.
    fn write_setting(
        &self,
        path: &Path,
        files: &mut Files,
        setting: &str,
    ) -> Result<Vec<(PathBuf, Vec<Edit>)>, LoadError> {
        let chooses_rules = setting.starts_with("rules=");
        let mut assembly = match chooses_rules {
            true => Assembly::of_one_file(path, files)?,
            false => self.assembly(path, files)?,
        };
        let span = assembly.sources.add("--set", Origin::Setting, setting);
        let refuse = |problem| assembly.sources.error(vec![problem]);
        let mut after = assembly.tree.clone();
        tree::apply_setting(&mut after, &assembly.sources, span).map_err(refuse)?;
        let changes = changes::between(&assembly.tree, &after);
        if changes.len() > MAX_CHANGES {
            let message = "this setting is past the limit of 10,000 values to write";
            return Err(refuse(Problem::error(span, message, "change the column in a spreadsheet")));
        }
        let mut layers = Layers::new(&assembly, &after, span, chooses_rules).map_err(refuse)?;
        let mut edits = IndexMap::<PathBuf, Vec<Edit>>::new();
        for change in &changes {
            edits.entry(layers.place(change).map_err(refuse)?).or_default().push(change.edit(&assembly.tree));
        }
        for (file, splices) in layers.splices() {
            let bytes = bytes::spliced(&files[&file], splices)?;
            files.insert(file, bytes.into());
        }
        let is_faithful = |new: Assembly| inherited(new.tree) == inherited(after);
        if !chooses_rules && !self.assembly(path, files).is_ok_and(is_faithful) {
            let message = "this cannot be written so that it changes just what it changes with `--set`";
            let help = "edit the file by hand; other values may be copied from this one, or merged with it";
            return Err(refuse(Problem::error(span, message, help)));
        }
        Ok(edits.into_iter().collect())
    }
}

/// A path as the loader spells it when another file in memory names it.
fn as_named(path: &Path) -> PathBuf {
    without_dots(&path.to_str().map_or(path.into(), |path| PathBuf::from(path.nfc().collect::<String>())))
}

/// The meaning of a tree whose records have yet to inherit, unless they cannot.
fn inherited(mut tree: Node) -> Option<String> {
    tree::inherit(tree.get_mut("rules")?).ok()?;
    Some(meaning(&tree))
}

/// A text that two trees share if they differ only in ways that no battle shows.
fn meaning(tree: &Node) -> String {
    fn simplify(node: &mut Node, is_unordered: bool) {
        let is_record = matches!(node.value, Value::Record(..));
        if let Value::List(items) | Value::Tuple(_, items) = &mut node.value {
            items.iter_mut().for_each(|item| simplify(item, false));
        }
        let Some(pairs) = node.pairs_mut() else { return };
        let is_among = |key: &Node, fields: &[&str]| is_record && fields.contains(&key.text().unwrap_or(""));
        for (key, value) in pairs.iter_mut() {
            simplify(value, is_among(key, &UNORDERED) || (is_unordered && !is_record));
        }
        let is_empty = |value: &Node| matches!(&value.value, Value::Map(entries) if entries.is_empty());
        pairs.retain(|(key, value)| {
            !(is_record && value.is_none() || is_among(key, &OPTIONAL) && is_empty(value))
        });
        if is_record || is_unordered {
            pairs.sort_by(|a, b| a.0.text().cmp(&b.0.text()));
        }
    }
    let mut tree = tree.clone();
    simplify(&mut tree, false);
    tree.to_string()
}
