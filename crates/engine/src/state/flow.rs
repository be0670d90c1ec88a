//! Where a battle stands in its script, its fight and its turn.

use serde::{Deserialize, Serialize};
use skirmish_formula::Fixed;
use skirmish_rules::program::{Action, CharacterId, FightId, Program, TeamId};

use super::TurnQueue;

/// What a battle does next, once its agenda is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stage {
    /// Characters are being brought to their levels.
    #[default]
    Setup,
    /// The next action of the queue is due.
    Script,
    FightStarted,
    RoundStarted,
    /// Characters are choosing their actions for the round.
    Declaring,
    NextTurn,
    Choosing,
    Chosen,
    /// The action is done; `TurnEnd` is due.
    Acted,
    /// Durations are due to count down.
    Closing,
    Closed,
    /// An action of the queue is done.
    StepDone,
    RoundEnded,
    FightEnded,
    Over,
}

/// How a fight or a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ending {
    /// One team stands.
    Win(TeamId),
    /// None does.
    Draw,
    /// A fight ran out of rounds.
    Timeout,
    /// Several teams stand.
    Undecided,
}

/// An action and its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Intent {
    pub(crate) action: Action,
    pub(crate) target: Option<CharacterId>,
}

/// A place in the turn order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub(crate) who: CharacterId,
    /// On a timeline, when its turn comes, counted from the start of the round.
    pub(crate) at: Fixed,
    /// On a timeline, whether it has come up in this round.
    pub(crate) came_up: bool,
}

#[derive(Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Flow {
    pub(crate) stage: Stage,
    /// Whether it rests after each turn and queued action.
    pub(crate) stepwise: bool,
    /// Whether it rests at the end of its queue, rather than ending.
    pub(crate) open: bool,
    pub(crate) resting: bool,
    pub(crate) round: u32,
    pub(crate) fight: Option<FightId>,
    pub(crate) actor: Option<CharacterId>,
    pub(crate) intent: Intent,
    /// How many places must still come up before the round ends.
    pub(crate) left: u32,
    /// How many seats have been given their place in a line that lasts the whole fight.
    pub(crate) lined: u32,
    pub(crate) actions: u64,
    pub(crate) rounds: u64,
    pub(crate) line: TurnQueue<Place>,
    /// What each character has declared for this round, by id.
    pub(crate) plans: Vec<Option<Intent>>,
    /// The index of the queue's next action.
    pub(crate) step: u32,
    /// How far a stage that goes through the characters has come. As a round starts, how many seats there are.
    pub(crate) cursor: u32,
    /// On a timeline, the time of the current turn.
    pub(crate) now: Fixed,
    /// How each fight so far ended.
    pub(crate) fights: Vec<Ending>,
    /// The `Expect` actions that did not hold.
    pub(crate) failed: Vec<u32>,
    /// Whether the battle was decided before the summons of its last action left, if any did.
    pub(crate) with_summons: Option<Option<Ending>>,
    pub(crate) ending: Option<Ending>,
    pub(crate) metrics: Vec<Fixed>,
}

impl Flow {
    /// Whether being defeated is no obstacle just now.
    #[inline]
    pub(crate) fn is_lenient(&self, program: &Program) -> bool {
        program.rules.defeated_can_act && self.fight.is_none()
    }

    /// A win or a draw, if the battle is decided.
    pub(crate) fn verdict(&self, roster: &super::Roster) -> Option<Ending> {
        self.with_summons.unwrap_or_else(|| roster.decided())
    }
}
