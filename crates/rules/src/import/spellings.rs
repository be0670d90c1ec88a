//! Nothing declares a slot, a tag, a kind or a table's key, so `Weapon` under a column of `weapon` would be a second one.

use rustc_hash::FxHashMap;

use crate::diagnostic::Problem;
use crate::sheet::folded;
use crate::tree::Node;

/// How each word of each field was first spelt in a sheet.
#[derive(Default)]
pub(super) struct Spellings(FxHashMap<(&'static str, String), String>);

impl Spellings {
    /// Refuses a word that this field has had in another spelling.
    pub(super) fn check(&mut self, field: &'static str, word: &Node) -> Result<(), Problem> {
        // Folding would take `-1` for `1`.
        let Some(text) = word.text().filter(|text| !word.is_none() && text.parse::<f64>().is_err()) else {
            return Ok(());
        };
        let first = self.0.entry((field, folded(text.trim_end_matches('.')))).or_insert_with(|| text.into());
        if first == text {
            return Ok(());
        }
        let message = format!("`{text}` is spelt `{first}` further up, and they would not be the same");
        Err(Problem::error(word.span, message, "spell them alike"))
    }
}
