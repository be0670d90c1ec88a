//! The mistakes that a program can make in adding to the engine.

use crate::phase::Phase;

/// A mistake in how a program has set the engine up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// A name or a type is registered twice.
    #[error("`{0}` is registered twice; give each type one name, and each name one type")]
    Duplicate(String),
    /// A system uses a component or effect that is not registered.
    #[error(
        "the system `{system}` uses `{type_name}`, which is not registered; add it with `Engine::component` or `Engine::effect`"
    )]
    #[non_exhaustive]
    Unregistered {
        /// The system's name.
        system: &'static str,
        /// The type's name.
        type_name: &'static str,
    },
    /// A system is in a phase before that in which what it looks at happens.
    #[error(
        "the system `{system}` would never see anything in `Phase::{phase:?}`; add it to `Phase::{earliest:?}` or a later one"
    )]
    #[non_exhaustive]
    TooEarly {
        /// The system's name.
        system: &'static str,
        /// The phase that it was added to.
        phase: Phase,
        /// The first that would work.
        earliest: Phase,
    },
    /// A system with `Decisions` is in a phase after they have been made.
    #[error("the system `{system}` would never be asked; add it to `Phase::Choose`")]
    #[non_exhaustive]
    TooLate {
        /// The system's name.
        system: &'static str,
    },
    /// Two systems are to be put in order, but share no phase, or are also to run the other way round.
    #[error("`{first}` cannot run before `{then}`; add both to one phase, and order no systems in a circle")]
    #[non_exhaustive]
    Order {
        /// The name of the one.
        first: &'static str,
        /// The name of the other.
        then: &'static str,
    },
    /// A number is offered by a component that is not registered.
    #[error("the number `{0}` is of a component that is not registered; add it with `Engine::component`")]
    OrphanNumber(String),
    /// Two parameters of a system would change the same battle, or one queries what another changes.
    #[error(
        "the parameters of the system `{system}` conflict; give it one of `Triggers`, `Hits`, `Decisions`, `TurnStarts`, `TurnEnds`, `Defeats` and `CustomEffects`, and no `Query` of that one's component"
    )]
    #[non_exhaustive]
    Conflict {
        /// The system's name.
        system: &'static str,
    },
    /// An effect is registered, but it would do nothing.
    #[error("no system carries out the effect `{0}`; add one with a `CustomEffects` parameter")]
    IdleEffect(String),
    /// A scenario uses a component or an effect that only the engine which loaded it has.
    #[error(
        "`{0}` is not registered here, or is another type; run a scenario with the engine that loaded it"
    )]
    OtherEngine(String),
    /// The schedule could not be built.
    #[error("the schedule cannot be built: {0}")]
    Schedule(String),
}
