//! The rules in a battle that was saved in format version 1.
//!
//! Some rules mean something else since then (`3d6!>4`), and some are refused (`Damage(amount: "6d6>=5")`). Such a
//! battle's scenario gets a field that has it compiled as it was. The field stays in the scenario, so it is there
//! when the battle is saved again. Rewriting the formulas themselves would need the program's Rust types, and the battle
//! would no longer match the files that it came from.

use crate::outline::FIRST_EDITION;
use crate::source::{Origin, Sources};
use crate::tree::{self, Node, Value};

/// The scenario text of a battle saved in format version 1, marked to keep the meaning that it had. A text that is
/// damaged comes back as it is, for loading to refuse.
pub fn as_first_edition(scenario: &str) -> String {
    let mut sources = Sources::default();
    let whole = sources.add("", Origin::Text, scenario);
    tree::read(&sources, whole).map_or_else(
        |_| scenario.into(),
        |mut tree| {
            tree.put(FIRST_EDITION, whole, Node::new(whole, Value::Bool(true)));
            format!("{tree:#}")
        },
    )
}
