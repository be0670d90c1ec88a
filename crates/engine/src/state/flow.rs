//! Where a battle stands in its queue, its fight, its round and its turn.
//!
//! Any rule can read the [`Flow`], but only the transitions in this file move it on.

use educe::Educe;
use serde::{Deserialize, Serialize};
use skirmish_formula::Fixed;
use skirmish_rules::Span;
use skirmish_rules::program::{BattleMap, CharacterId, FightId, MapId, Program};

use super::ending::Ending;
use super::intent::{Intent, MoveId};
use super::roster::{Presence, Roster};
use super::round::Round;
use super::run::{Offered, Run};

/// What a battle does next, once its agenda is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
// With a tag of its own, testing the stage takes no decoding.
#[repr(u8)]
pub(crate) enum Stage {
    /// The characters are brought to their levels.
    #[default]
    Entering,
    /// The opening characters join the battle.
    Joining,
    /// The next action of the queue begins.
    NextStep,
    NextRound,
    /// The round has begun, and the characters line up for it.
    LiningUp,
    /// Under `Declared`, the characters line up by what they have declared.
    Declaring,
    NextTurn,
    /// The actor decides on the turn's first action or, with `ManyActions`, on another.
    Choosing,
    Chosen(Intent),
    /// The turn's actions are done, and `TurnEnd` triggers fire.
    Acted,
    /// The actor's statuses count down.
    CountingDown,
    /// The turn, or the action of the queue, is closed.
    Closing,
    FightEnded,
    Over(Ending),
}

/// The current turn, or the current attack, cast or use of the queue.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Turn {
    pub(crate) actor: Option<CharacterId>,
    /// The turn's first action, once there is one.
    pub(crate) opening: Option<MoveId>,
    /// The action that the actor is walking somewhere to take.
    pub(crate) pending: Option<Intent>,
    /// The movement that the actor has spent.
    pub(crate) walked: u32,
    /// Whether a walk was cut short, which ends the turn's movement.
    pub(crate) is_halted: bool,
}

/// What has come of the battle so far.
#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
#[serde(deny_unknown_fields)]
pub(crate) struct Results {
    /// How each fight ended.
    pub(crate) fights: Vec<Ending>,
    /// The `Expect` actions that did not hold.
    pub(crate) failed: Vec<u32>,
    /// The battle's verdict, where that no longer follows from who stands: a team has met its `win`, or the
    /// summons of the last action have left.
    pub(crate) verdict: Option<Option<Ending>>,
    pub(crate) metrics: Vec<Fixed>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Counters {
    /// The round of the current fight.
    pub(crate) round: u32,
    pub(crate) rounds: u64,
    pub(crate) actions: u64,
}

/// What a [`Flow`] holds. A saved battle stores it as it is, so a change here needs a migration.
#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
#[serde(deny_unknown_fields)]
pub(crate) struct FlowData {
    pub(crate) stage: Stage,
    /// The index of the queue's next action.
    pub(crate) step: u32,
    pub(crate) fight: Option<FightId>,
    pub(crate) map: Option<MapId>,
    pub(crate) turn: Turn,
    pub(crate) round: Round,
    pub(crate) results: Results,
    /// Only a run, or a battle with named choices, has this.
    #[serde(default)]
    pub(crate) run: Option<Box<Run>>,
    /// Counters are left out of a state's key, so that equal situations merge whenever they arise.
    #[serde(skip)]
    pub(crate) counters: Counters,
}

impl FlowData {
    /// Every move in it, for a change of ids.
    pub(crate) fn visit_intents(&mut self, mut visit: impl FnMut(&mut Intent)) {
        if let Stage::Chosen(intent) = &mut self.stage {
            visit(intent);
        }
        if let Some(action) = &mut self.turn.opening {
            let mut opening = Intent::new(*action, None);
            visit(&mut opening);
            *action = opening.action;
        }
        self.turn.pending.iter_mut().chain(self.round.planned()).for_each(visit);
    }

    /// Every character's id in it, for a change that keeps their order.
    pub(crate) fn visit_ids(&mut self, mut visit: impl FnMut(&mut CharacterId)) {
        self.visit_intents(|intent| intent.target.iter_mut().for_each(&mut visit));
        self.turn.actor.iter_mut().chain(self.round.ids_mut()).for_each(visit);
    }
}

#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone, Deref)]
pub(crate) struct Flow(FlowData);

impl From<FlowData> for Flow {
    fn from(data: FlowData) -> Self {
        Self(data)
    }
}

/// The queue.
impl Flow {
    pub(crate) fn finish_entering(&mut self) {
        self.0.stage = Stage::Joining;
    }

    pub(crate) fn finish_joining(&mut self) {
        self.0.stage = Stage::NextStep;
    }

    pub(crate) fn begin_step(&mut self) {
        (self.0.step, self.0.stage) = (self.step + 1, Stage::Closing);
    }

    /// Has the queue go on with the action at this index.
    pub(crate) fn jump(&mut self, step: u32) {
        self.0.step = step;
    }

    pub(crate) fn run_mut(&mut self) -> &mut Run {
        self.0.run.get_or_insert_default()
    }

    #[inline(always)]
    pub(crate) fn forget_offers(&mut self) {
        if self.run.is_some() {
            self.0.run.take_if(|run| {
                run.recent_offers.clear();
                **run == Run::default()
            });
        }
    }

    /// Makes the current step an attack, cast or use by this character.
    pub(crate) fn begin_order(&mut self, who: CharacterId) {
        self.0.turn.actor = Some(who);
        self.open_turn(MoveId::Attack);
    }

    /// Sets the current turn aside for an action from outside, until [`resume`](Self::resume).
    pub(crate) fn suspend(&mut self) -> (Stage, Turn, Counters) {
        (std::mem::replace(&mut self.0.stage, Stage::Closing), self.turn, self.counters)
    }

    pub(crate) fn resume(&mut self, suspended: (Stage, Turn, Counters)) {
        (self.0.stage, self.0.turn, self.0.counters) = suspended;
    }

    pub(crate) fn end_battle(&mut self, ending: Ending) {
        self.0.stage = Stage::Over(ending);
    }

    /// For a flow that has been read from a key, which leaves them out.
    pub(crate) fn set_counters(&mut self, counters: Counters) {
        self.0.counters = counters;
    }

    pub(crate) fn results_mut(&mut self) -> &mut Results {
        &mut self.0.results
    }
}

/// Fights and rounds.
impl Flow {
    pub(crate) fn begin_fight(&mut self, fight: FightId) {
        (self.0.stage, self.0.fight, self.0.results.verdict) = (Stage::NextRound, Some(fight), None);
    }

    /// Says whether that is another map than before.
    pub(crate) fn move_to(&mut self, map: Option<MapId>) -> bool {
        std::mem::replace(&mut self.0.map, map) != map
    }

    pub(crate) fn begin_round(&mut self, entrants: u32) {
        let FlowData { stage, round, counters, .. } = &mut self.0;
        (counters.round, counters.rounds) = (counters.round + 1, counters.rounds + 1);
        (*stage, round.entrants) = (Stage::LiningUp, entrants);
        round.newcomers.clear();
    }

    pub(crate) fn begin_declaring(&mut self) {
        self.0.stage = Stage::Declaring;
        self.0.round.plans.clear();
        self.0.round.line.clear();
    }

    /// Starts the round's turns. Whoever has an id below `followers` and no place follows the places.
    pub(crate) fn begin_turns(&mut self, followers: u32) {
        self.0.stage = Stage::NextTurn;
        self.0.round.line.start_round(followers);
    }

    pub(crate) fn end_round(&mut self) {
        self.0.stage = Stage::NextRound;
    }

    pub(crate) fn end_fight(&mut self, ending: Ending) {
        self.0.stage = Stage::FightEnded;
        self.0.results.fights.push(ending);
    }

    /// Goes on with the queue's action at this index.
    pub(crate) fn close_fight(&mut self, step: u32) {
        (self.0.stage, self.0.step, self.0.fight, self.0.counters.round) = (Stage::NextStep, step, None, 0);
        self.0.round.clear();
    }

    pub(crate) fn round_mut(&mut self) -> &mut Round {
        &mut self.0.round
    }
}

/// Turns.
impl Flow {
    pub(crate) fn begin_turn(&mut self, who: CharacterId) {
        (self.0.stage, self.0.turn.actor) = (Stage::Choosing, Some(who));
    }

    pub(crate) fn choose(&mut self, intent: Intent) {
        self.0.stage = Stage::Chosen(intent);
        if intent.square().is_none() {
            self.open_turn(intent.action);
        }
    }

    /// Counts the turn as an action, unless this is not its first.
    pub(crate) fn open_turn(&mut self, action: MoveId) {
        self.0.counters.actions += u64::from(self.turn.opening.is_none());
        self.0.turn.opening.get_or_insert(action);
    }

    /// Takes the chosen move. It is the turn's last unless the actor is told to [choose again](Self::choose_again).
    pub(crate) fn take_chosen(&mut self) -> Option<(CharacterId, Intent)> {
        let Stage::Chosen(intent) = self.stage else { return None };
        self.0.stage = if self.fight.is_some() { Stage::Acted } else { Stage::Closing };
        Some((self.turn.actor?, intent))
    }

    /// Has the actor choose again, unless it can take the action that is `pending`.
    pub(crate) fn choose_again(&mut self, pending: Option<Intent>) {
        (self.0.stage, self.0.turn.pending) = (Stage::Choosing, pending);
    }

    pub(crate) fn take_pending(&mut self) -> Option<Intent> {
        self.0.turn.pending.take()
    }

    /// Forgets which action opened the turn, so that the same actions in any order are one state.
    pub(crate) fn forget_opening(&mut self) {
        self.0.turn.opening = Some(MoveId::Attack);
    }

    pub(crate) fn spend_movement(&mut self, cost: u32) {
        self.0.turn.walked = self.turn.walked.saturating_add(cost);
    }

    pub(crate) fn halt(&mut self) {
        (self.0.turn.walked, self.0.turn.is_halted) = (0, true);
    }

    /// `EndTurn`: the actor chooses no further action.
    pub(crate) fn end_actions(&mut self) {
        if matches!(self.stage, Stage::Choosing) {
            self.0.stage = Stage::Acted;
        }
    }

    pub(crate) fn begin_countdown(&mut self) {
        self.0.stage = Stage::CountingDown;
    }

    pub(crate) fn finish_countdown(&mut self) {
        self.0.stage = Stage::Closing;
    }

    pub(crate) fn close_turn(&mut self) {
        self.0.turn = Turn::default();
        self.0.stage = if self.fight.is_some() { Stage::NextTurn } else { Stage::NextStep };
    }
}

/// Readings.
impl Flow {
    /// The map that the battle is on.
    pub(crate) fn map<'p>(&self, program: &'p Program) -> Option<&'p BattleMap> {
        self.map.map(|map| &*program.script.maps[map])
    }

    /// Whether the characters have entered and joined, and the battle is not over.
    pub(crate) fn is_running(&self) -> bool {
        !matches!(self.stage, Stage::Entering | Stage::Joining | Stage::Over(_))
    }

    pub(crate) fn ending(&self) -> Option<Ending> {
        if let Stage::Over(ending) = self.stage { Some(ending) } else { None }
    }

    /// Whether being defeated is no obstacle just now.
    pub(crate) fn is_lenient(&self, program: &Program) -> bool {
        program.rules.defeated_can_act && self.fight.is_none()
    }

    /// Whether a character can act and be acted on.
    pub(crate) fn is_up(&self, program: &Program, roster: &Roster, who: CharacterId) -> bool {
        roster.stands(who)
            || (self.is_lenient(program)
                && !matches!(roster[who].presence(), Presence::Gone | Presence::Dismissed))
    }

    /// The fights that have begun, if it is a run.
    pub(crate) fn route(&self) -> &[FightId] {
        self.run.as_ref().map_or(&[], |run| &run.route)
    }

    pub(crate) fn recent_offers(&self) -> &[Offered] {
        self.run.as_ref().map_or(&[], |run| &run.recent_offers)
    }

    /// A win or a draw, if the battle is decided.
    pub(crate) fn verdict(&self, roster: &Roster) -> Option<Ending> {
        self.results.verdict.unwrap_or_else(|| roster.decided())
    }

    /// How the battle ends if nothing more happens.
    pub(crate) fn outcome(&self, roster: &Roster) -> Ending {
        let has_timed_out = || self.results.fights.contains(&Ending::Timeout);
        self.verdict(roster)
            .unwrap_or_else(|| if has_timed_out() { Ending::Timeout } else { Ending::Undecided })
    }

    /// The place of the queue's current action, for a fault that no one formula is to blame for.
    pub(crate) fn step_span(&self, program: &Program) -> Span {
        self.step.checked_sub(1).map_or(Span::START, |step| program.script.steps[step as usize].1)
    }
}
