//! RON as a tree of values that know their place.
//!
//! `ron` keeps no spans, and its own `Value` forgets the names of variants, while located errors,
//! `extends` and `--set` need both. So `read` finds the brackets and commas and leaves every literal
//! to `ron`, and `de` hands the edited tree to serde.

mod de;
mod de_error;
mod diff;
mod inherit;
mod merge;
mod node;
mod print;
mod read;
mod set;
mod shape;
mod wrappers;

pub(crate) use de::{deserialize, deserialize_own};
pub use diff::Edit;
pub(crate) use diff::edits;
pub(crate) use inherit::{Copied, EXTENDS_TOO_DEEP, MAX_EXTENDS, inherit};
pub(crate) use node::{Node, Number, Pair, Value};
pub use read::reprinted;
pub(crate) use read::{Token, after_comments, read, read_past_mistakes, tokens};
pub use set::path_part;
#[cfg(feature = "data")]
pub(crate) use set::path_parts;
pub(crate) use set::{apply_setting, part, parts_of_setting, path_length, places, replaced_by};
pub(crate) use shape::{Shape, Step, named_shape_at, shape_at};
pub(crate) use wrappers::{NAME_OR, Raw, Spanned};
