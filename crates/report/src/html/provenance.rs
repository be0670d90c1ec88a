//! What made a page, and what the page shows beside the result itself.

use std::collections::BTreeMap;
use std::sync::Arc;

use skirmish_rules::Edit;

use super::replay::Replay;

/// What made a page.
#[derive(Clone, Debug, Default)]
pub struct Provenance {
    /// The files that were read.
    pub files: Vec<String>,
    /// The seed, unless the result depends on none.
    pub seed: Option<u64>,
    /// The version of the program.
    pub version: String,
    /// The command, quoted for a shell.
    pub command: String,
    /// The command that replays one of its battles, once ` --battle K` is added.
    pub replay: Option<String>,
    /// For a `sim`, its [`battles_to_watch`](super::battles_to_watch).
    pub replays: Replays,
    /// For a comparison, what was compared.
    pub sides: Option<Sides>,
}

/// Battles by number: the replay of each, or why there is none.
pub type Replays = BTreeMap<u64, Result<Arc<Replay>, String>>;

/// The two scenarios of a comparison.
#[derive(Clone, Debug)]
pub struct Sides {
    /// The file of each.
    pub files: [String; 2],
    /// The values that they differ in.
    pub edits: Vec<Edit>,
}
