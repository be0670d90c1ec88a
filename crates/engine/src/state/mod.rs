//! What a battle has besides its characters.

mod agenda;
mod battle;
mod decision;
mod ending;
mod fallen;
mod flow;
mod guard;
mod input;
mod intent;
mod line;
mod model;
mod paths;
mod rank_set;
mod renumber;
mod roster;
mod round;
mod run;
mod task;

pub(crate) use agenda::{Agenda, TriggerUses};
pub use battle::Pace;
pub(crate) use battle::{BattleState, Members, Next, Rulebook};
pub(crate) use decision::{Answer, Decision};
pub use decision::{Policy, Question};
pub use ending::Ending;
pub(crate) use flow::{Counters, Flow, FlowData, Stage, Turn};
pub(crate) use guard::Guard;
pub use input::Input;
pub(crate) use input::{Index, Noun, Relation};
pub(crate) use intent::{About, Approach, MoveId, Obstacle};
pub use intent::{Intent, Refusal};
pub(crate) use line::{Line, Place};
pub use model::{Model, ModelSource, Observation, Preference};
pub(crate) use paths::{Holder, Paths, Reach, Step};
pub(crate) use renumber::Renumbering;
pub(crate) use roster::{Combatant, OnSide, Presence, Roster, Summoned};
pub use run::Offered;
pub(crate) use task::{
    Cue, Delivery, EventId, Fall, Frame, Occasion, Origin, Parties, PendingHit, Switch, Task, Walk,
};
