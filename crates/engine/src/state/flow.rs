//! Where a battle stands in its script, its fight and its turn.

use educe::Educe;
use serde::{Deserialize, Serialize};
use skirmish_formula::Fixed;
use skirmish_rules::Span;
use skirmish_rules::program::{BattleMap, CharacterId, FightId, Id, MapId, Program};

use super::ending::Ending;
use super::intent::{Intent, MoveId};
use super::line::Line;
use super::roster::{Presence, Roster};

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
    /// The turn's first action is due, or with `ManyActions`, another.
    Choosing,
    Chosen,
    /// The turn's actions are done; `TurnEnd` is due.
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

#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Flow {
    pub(crate) stage: Stage,
    /// The index of the queue's next action.
    pub(crate) step: u32,
    pub(crate) fight: Option<FightId>,
    pub(crate) actor: Option<CharacterId>,
    /// What has been chosen, until it is begun.
    pub(crate) intent: Intent,
    /// The first action of the current turn, once there is one.
    pub(crate) opening: Option<MoveId>,
    /// What the actor is walking somewhere to do.
    pub(crate) errand: Option<Intent>,
    /// The movement that it has spent in this turn, which is all that there can be once it has been stopped.
    pub(crate) walked: u32,
    pub(crate) map: Option<MapId>,
    pub(crate) line: Line,
    /// How many characters there were as the round began. Whoever is summoned later waits for the next.
    pub(crate) entrants: u32,
    /// The id from which declaring goes on. During `Setup`, 1 once the characters have entered.
    pub(crate) cursor: u32,
    /// What characters have declared for this round and have yet to do, in the order of their ids.
    pub(crate) plans: Vec<(CharacterId, Option<Intent>)>,
    /// Those who have fallen and may be replaced, in order.
    pub(crate) fallen: Vec<CharacterId>,
    /// Those who have come in from the reserve in this round, and wait for the next.
    pub(crate) newcomers: Vec<CharacterId>,
    /// How each fight so far ended.
    pub(crate) fights: Vec<Ending>,
    /// The `Expect` actions that did not hold.
    pub(crate) failed: Vec<u32>,
    /// The battle's verdict, where that no longer follows from who stands: a team has met its `win`, or the
    /// summons of the last action have left.
    pub(crate) settled: Option<Option<Ending>>,
    pub(crate) ending: Option<Ending>,
    pub(crate) metrics: Vec<Fixed>,
    /// These are left out of a state's key, so that equal situations merge whenever they arise.
    #[serde(skip)]
    pub(crate) counters: Counters,
    #[serde(skip)]
    pub(crate) pacing: Pacing,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counters {
    /// The round of the current fight.
    pub(crate) round: u32,
    pub(crate) rounds: u64,
    pub(crate) actions: u64,
}

/// Where a battle stops for whoever drives it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pacing {
    /// Whether it rests after each turn and queued action.
    pub(crate) stepwise: bool,
    /// Whether it rests at the end of its queue, rather than ending.
    pub(crate) open: bool,
    pub(crate) resting: bool,
}

impl Flow {
    /// Settles the decision that is due, whoever has made it.
    #[inline(always)]
    pub(crate) fn decide(&mut self, intent: Intent) {
        match self.stage {
            Stage::Choosing => {
                (self.intent, self.stage) = (intent, Stage::Chosen);
                if intent.from.is_none() {
                    self.open_turn(intent.action);
                }
            }
            Stage::Declaring => {
                self.plans.push((CharacterId::new(self.cursor as usize), Some(intent)));
                self.cursor += 1;
            }
            // A replacement, which is made as the battle goes on from where it is.
            _ => self.intent = intent,
        }
    }

    /// Counts the turn as an action, unless this is not its first.
    #[inline(always)]
    pub(crate) fn open_turn(&mut self, action: MoveId) {
        self.counters.actions += u64::from(self.opening.is_none());
        self.opening.get_or_insert(action);
    }

    /// `EndTurn`: whoever's turn it is chooses no further action.
    pub(crate) fn end_turn(&mut self) {
        if self.stage == Stage::Choosing {
            self.stage = Stage::Acted;
        }
    }

    /// The character whose decision is due.
    pub(crate) fn decider(&self) -> CharacterId {
        self.actor.or(self.fallen.first().copied()).unwrap_or(CharacterId::new(self.cursor as usize))
    }

    /// What a character has declared for this round.
    #[inline]
    pub(crate) fn plan(&mut self, who: CharacterId) -> Option<&mut Option<Intent>> {
        let index = self.plans.binary_search_by_key(&who, |plan| plan.0).ok()?;
        Some(&mut self.plans[index].1)
    }

    /// The map that the battle is on.
    #[inline]
    pub(crate) fn map<'p>(&self, program: &'p Program) -> Option<&'p BattleMap> {
        self.map.map(|map| &*program.script.maps[map])
    }

    /// Whether being defeated is no obstacle just now.
    #[inline]
    pub(crate) fn is_lenient(&self, program: &Program) -> bool {
        program.rules.defeated_can_act && self.fight.is_none()
    }

    /// Whether a character can act and be acted on.
    #[inline(always)]
    pub(crate) fn is_up(&self, program: &Program, roster: &Roster, who: CharacterId) -> bool {
        roster.stands(who) || (self.is_lenient(program) && roster[who].presence() != Presence::Gone)
    }

    /// A win or a draw, if the battle is decided.
    pub(crate) fn verdict(&self, roster: &Roster) -> Option<Ending> {
        self.settled.unwrap_or_else(|| roster.decided())
    }

    /// How the battle ends if nothing more happens.
    pub(crate) fn outcome(&self, roster: &Roster) -> Ending {
        let unfinished =
            || if self.fights.contains(&Ending::Timeout) { Ending::Timeout } else { Ending::Undecided };
        self.verdict(roster).unwrap_or_else(unfinished)
    }

    /// The place of the queue's current action, for a fault that no one formula is to blame for.
    pub(crate) fn step_span(&self, program: &Program) -> Span {
        self.step.checked_sub(1).map_or(Span::START, |step| program.script.steps[step as usize].1)
    }
}
