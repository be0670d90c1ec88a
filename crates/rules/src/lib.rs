//! RON in, a checked [`Program`] or located errors out.
//!
//! A file passes through four forms: its text, a tree, the spec and the program. Each module uses only those
//! before it:
//!
//! | Module | Holds |
//! | --- | --- |
//! | `shared`, `stack`, `span`, `diagnostic` | copy on write; room for deep recursion; places in a text, and errors at them |
//! | `file_system` | the disk, or files in memory |
//! | `source`, `files`, `sheet` | texts, decoded and normalised; finding a file that another names; the cells of a sheet |
//! | `outline`, `choices` | the fields that edits know by name, and the variants that a program keeps as written |
//! | `tree` | values that know their place; `extends` and `--set` are edits of it |
//! | `setting`, `reachable` | one `PATH=VALUE`; the part of a ruleset that a scenario can come to use |
//! | `first_edition` | the mark on the rules of an old saved battle |
//! | `character_sheet`, `builder` | characters and scenarios that are put together in code |
//! | `spec`, `registry` | the file format as serde types, and the Rust types that it may name |
//! | `import` | the rows of a sheet, as parts of a tree |
//! | `draft` | a scenario's whole tree, which can still be edited |
//! | [`program`] | tables, indices and instructions, with the draft that they came from |
//! | `compile` | a draft to a program |
//! | `scenario`, `variant`, `crowd` | the handle on a program, and changed copies of one |
//! | [`index`] | what an editor needs: where each name is defined and used, and what a cursor is in |
//! | `data` | a scenario and a setting as plain data, for the studio and Python |
//! | `loader` | files to a scenario |
//! | `edit` | settings, written into those files |

mod builder;
mod character_sheet;
mod choices;
mod compile;
mod crowd;
#[cfg(feature = "data")]
mod data;
mod diagnostic;
mod draft;
mod edit;
mod file_system;
mod files;
mod first_edition;
mod import;
pub mod index;
mod loader;
mod outline;
pub mod program;
mod reachable;
mod registry;
mod scenario;
mod setting;
mod shared;
mod sheet;
mod source;
mod span;
mod spec;
mod stack;
mod tree;
mod variant;

pub use builder::{Action, CharacterBuilder, ScenarioBuilder};
pub use character_sheet::{CharacterSheet, CharacterSheetError, SheetAbility, SheetItem, SheetStatus};
#[cfg(feature = "data")]
pub use data::ron_of_data;
pub use diagnostic::{Diagnostic, LoadError, Location, Severity, printable, printable_json};
pub use draft::AssignedPlayer;
pub use edit::EditedFile;
pub use file_system::{FileSystem, Files};
pub use first_edition::as_first_edition;
pub use loader::{BuiltIn, Loader};
pub use outline::FileKind;
pub use program::Program;
pub use registry::{Payload, Registry};
pub use scenario::{Aim, Scenario};
pub use setting::{MalformedSetting, Setting};
pub use sheet::{Cell, Sheet, folded};
pub use source::read_text;
pub use span::Span;
pub use tree::{Edit, path_part, reprinted};
