//! RON in, a checked [`Program`] or located errors out.
//!
//! A file passes through four forms:
//!
//! 1. `source`: its text, decoded and normalised.
//! 2. `tree`: values that know their place. `extends` and `--set` are edits of this tree, and `import`
//!    adds the rows of a `sheet` to it.
//! 3. `spec`: the file format as serde types.
//! 4. [`program`]: names turned into indices and effects into instructions, by `compile`.

mod builder;
mod character_sheet;
mod choices;
mod compile;
mod crowd;
mod diagnostic;
mod draft;
mod files;
mod import;
mod loader;
mod outline;
pub mod program;
mod registry;
mod scenario;
mod sheet;
mod source;
mod span;
mod spec;
mod tree;

pub use builder::{Action, CharacterBuilder, ScenarioBuilder};
pub use character_sheet::{CharacterSheet, SheetAbility, SheetError, SheetItem, SheetStatus};
pub use diagnostic::{Diagnostic, LoadError, Location, Severity, printable, printable_json};
pub use loader::{BuiltIn, Loader};
pub use outline::{FORMAT_VERSION, FileKind};
pub use program::Program;
pub use registry::{Payload, Registry};
pub use scenario::{Aim, Scenario};
pub use sheet::{Cell, Sheet, folded};
pub use source::{Files, read_text};
pub use span::Span;
pub use tree::{Edit, path_part};
