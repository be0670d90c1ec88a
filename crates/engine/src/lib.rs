//! The components, rules and schedules of a battle. It reads no file and prints nothing.
//!
//! Each module uses only those before it:
//!
//! | Module | Holds |
//! | --- | --- |
//! | `copy` | quick copies |
//! | `character`, `state` | the components of characters and of battles, which are all the state there is |
//! | `chance`, `observe` | where dice come from, and what is kept of what happens |
//! | `eval` | formulas and selectors, read against a battle |
//! | `combat` | one battle's components, borrowed together |
//! | `secrets` | what a team cannot see |
//! | `narrate` | the event and the line of the log for each thing that can happen |
//! | `rules` | the rules, as plain functions over a `Combat` |
//! | `texts`, `prompt`, `view` | what things tell players about themselves; the legal moves, by name; what a battle screen shows |
//! | `extend` | a program's own components and systems |
//! | `world` | starting and driving battles in any `World` |
//! | `schedule` | the two ways to run the rules: phased and fused |
//! | `saved`, `snapshot`, `arena` | saved battles, copies, and a `World` with nothing else in it |

mod arena;
mod chance;
mod character;
mod clock;
mod combat;
mod copy;
mod eval;
mod extend;
mod narrate;
mod observe;
mod phase;
mod prompt;
#[cfg(feature = "bevy_reflect")]
mod reflect;
mod rules;
mod saved;
mod schedule;
mod secrets;
mod snapshot;
mod state;
mod texts;
mod view;
mod world;

pub use arena::{Arena, Decision, End, Finished, Path, Sighting};
pub use chance::Effort;
pub use chance::mix;
pub use character::{
    Abilities, Character, CharacterHandle as CharacterId, Class, Combatants, Experience, Health, InBattle,
    Inventory, Mana, Pools, Position, Stats, Statuses,
};
pub use clock::Clock;
pub use extend::{
    BattleParam, Context, CustomEffects, Decisions, Defeats, Extensions, Hit, Hits, Occurrence, SetupError,
    Triggers, TurnEnds, TurnStarts, on,
};
pub use observe::{
    Defeat, Event, EventKind, FightTally, OriginTally, Outcome, Refusal, RowTally, Tally, Vitals,
};
pub use phase::Phase;
pub use prompt::{Choice, Move, Prompt};
#[cfg(feature = "bevy_reflect")]
pub use reflect::{
    CharacterFields, CountField, NumberField, PoolField, apply_edits, register_types, show_fields,
};
pub use saved::{RestoreError, Restored, SaveError, SavedBattle, fork, restore, save, sheet};
pub use schedule::{Plan, ScheduleKind, SkirmishSchedule, build_schedule};
pub use snapshot::{Progress, Snapshot};
pub use state::{
    Ending, Input, Intent, Model, ModelSource, Observation, Offered, Pace, Policy, Preference, Question,
};
pub use view::{BattleView, Coverage, MapView, TerrainView, Tooltip, TooltipKind, view};
pub use world::{ActionError, Arrivals, act, control, host, introduce};
