//! A program's own components, effects and systems.
//!
//! One registration of a component drives loading it from RON, copying it, saving it, and telling states
//! apart for exact odds. Whatever could hold state outside that (a `Local`, a resource, a captured
//! variable, an unregistered component) is refused, at compile time if possible.

mod context;
mod effects;
mod extensions;
mod hit;
pub(crate) mod numbers;
mod params;

pub use context::Context;
pub(crate) use extensions::ComponentKind;
pub use extensions::{Extensions, SetupError};
pub use hit::Hit;
pub use params::{BattleParam, CustomEffects, Decisions, Defeats, Hits, TurnEnds, TurnStarts};
