//! What a battle has besides its characters.

mod agenda;
mod battle;
mod chooser;
mod ending;
mod fallen;
mod flow;
mod guard;
mod intent;
mod line;
mod paths;
mod rank_set;
mod renumber;
mod roster;
mod task;

pub(crate) use agenda::{Agenda, TriggerUses};
pub(crate) use battle::{BattleState, Members, Next, Pass, Question, Rulebook};
pub use chooser::Chooser;
pub use ending::Ending;
pub(crate) use flow::{Counters, Flow, Pacing, Stage};
pub(crate) use guard::Guard;
pub use intent::Refusal;
pub(crate) use intent::{About, Intent, MoveId, Obstacle};
pub(crate) use line::{Line, Place};
pub(crate) use paths::{Holder, Paths, Step};
pub(crate) use renumber::Renumbering;
pub(crate) use roster::{Combatant, OnSide, Presence, Roster, Summoned};
pub(crate) use task::{
    Cue, Delivery, EventId, Fall, Frame, Occasion, Origin, Parties, PendingHit, Request, Task, Walk,
};
