//! A program's own components, effects and systems.
//!
//! One registration of a component drives loading it from RON, copying it, saving it, and telling states
//! apart for exact odds. Whatever could hold state outside that (a `Local`, a resource, a captured
//! variable, an unregistered component) is refused, at compile time if possible.
//!
//! A system's parameter reaches battles in one of two ways, which `access` hides from the rest. In the phased schedule
//! it holds Bevy's queries. The fused schedule calls the system's function itself, and lends it the one battle.

mod access;
mod columns;
mod components;
mod context;
mod effects;
mod error;
mod extensions;
mod handles;
mod hit;
mod needs;
pub(crate) mod numbers;
mod occurrence;
pub mod on;
mod params;
mod triggers;

pub(crate) use access::Loan;
pub(crate) use columns::OwnColumns;
pub(crate) use components::{ComponentKind, Encoded};
pub use context::Context;
pub use error::SetupError;
pub use extensions::Extensions;
pub(crate) use extensions::OwnSystem;
pub use hit::Hit;
pub use needs::BattleParam;
pub use occurrence::Occurrence;
pub use params::{CustomEffects, Decisions, Defeats, Hits, TurnEnds, TurnStarts};
pub use triggers::Triggers;
