//! The components, systems and schedule of a battle. It reads no file and prints nothing.
//!
//! A battle is an entity, and so is each of its characters. One pass of the schedule moves every
//! battle in the `World` on by one step, which can carry a plain attack from choice to defeat.
//!
//! - `character` and `state` are the components of characters and of battles. They are all the state there is.
//! - `systems` has one module for each [`Phase`], and `rules` the steps that several phases share.
//! - `eval` reads formulas against a battle, and `snapshot` copies battles.
//! - `extend` is the door for a program's own components and systems.
//! - [`control`] drives the battles of any `World`; an [`Arena`] is a `World` with nothing else in it.

mod arena;
mod battles;
mod character;
pub mod control;
mod eval;
mod event;
mod extend;
mod rules;
mod scene;
mod schedule;
mod snapshot;
mod state;
mod systems;
mod tally;

pub use arena::{Arena, Finished};
pub use character::{
    Abilities, Character, Class, Combatants, Experience, Health, InBattle, Inventory, Mana, Pools, Stats,
    Statuses,
};
pub use event::{Event, EventKind, Outcome, Refusal, Vitals};
pub use extend::{
    BattleParam, Context, CustomEffects, Defeats, Extensions, Hit, Hits, SetupError, TurnEnds, TurnStarts,
};
pub use schedule::{Clock, Phase, Plan, SkirmishSchedule, build_schedule};
pub use snapshot::{Position, RestoreError, SaveError, SavedBattle};
pub use state::{Ending, Tape, TurnQueue};
pub use systems::{Choice, Defeat, Move, Prompt};
pub use tally::{FightTally, OriginTally, RowTally, Tally};
