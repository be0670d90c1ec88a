//! What the names that formulas can test for stand for.

use std::sync::Arc;

/// A word, and the kinds of thing that bear it as a name or a tag.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "each flag is a kind of thing")]
pub struct Meanings {
    pub text: Arc<str>,
    pub class: bool,
    pub ability: bool,
    pub item: bool,
    pub status: bool,
    pub damage: bool,
    pub signal: bool,
    pub terrain: bool,
}
