//! A program's own components, effects and systems.
//!
//! One registration of a component drives loading it from RON, copying it, saving it, and telling states
//! apart for exact odds. Whatever could hold state outside that (a `Local`, a resource, a captured
//! variable, an unregistered component) is refused, at compile time if possible.

mod context;
mod extensions;
mod params;

pub use context::{Context, Hit};
pub(crate) use extensions::ComponentKind;
pub use extensions::{Extensions, SetupError};
pub use params::{BattleParam, CustomEffects, Defeats, Hits, TurnEnds, TurnStarts};
