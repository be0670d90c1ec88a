//! The components of a battle's entity.

use std::sync::Arc;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use skirmish_formula::Fixed;
use skirmish_rules::Scenario;
use skirmish_rules::program::{Address, CharacterId, Effect, Id, Moments, Program, StatId, TeamId};

use super::agenda::Agenda;
use super::decision::{Answer, Decision, Policy, Question};
use super::fallen::Fallen;
use super::flow::{Flow, Stage};
use super::guard::Guard;
use super::model::{ModelSource, Seat};
use super::paths::Paths;
use super::roster::Roster;
use super::run::Offered;
use super::task::{Cue, EventId, Fall, Occasion, Parties, PendingHit, Task};

/// The scenario that a battle runs.
#[derive(Component, Clone)]
pub(crate) struct Rulebook {
    pub(crate) scenario: Scenario,
    /// The scenario as the battle began, which characters hold to look names up. Were they to hold the
    /// other, adding an action to an open battle would have to copy it.
    pub(crate) names: Scenario,
}

/// The entity of each character by id, unless it is gone.
#[derive(Component, Default)]
pub(crate) struct Members(pub(crate) Vec<Option<Entity>>);

/// Everything about a battle that changes, except its characters and its dice. A copy has the first three fields.
#[derive(Component, Debug, Default)]
pub(crate) struct BattleState {
    pub(crate) flow: Flow,
    pub(crate) roster: Roster,
    pub(crate) agenda: Agenda,
    pub(crate) guard: Guard,
    pub(crate) pass: Pass,
    pub(crate) fallen: Fallen,
    /// All that named choices have offered in this battle, if totals are kept.
    pub(crate) offers: Vec<Offered>,
    /// Room for searches of the map.
    pub(crate) paths: Paths,
    /// Each team's policy, if the lab has given any.
    pub(crate) policies: Vec<Policy>,
    /// By team, the model that plays it, if any does.
    pub(crate) seats: Vec<Option<Box<Seat>>>,
    /// The teams that a search plays in a game, each with its most playouts.
    pub(crate) searched: Vec<(TeamId, u32)>,
    /// How often it has been changed from outside the schedule.
    pub(crate) revision: u64,
    /// When a host's changes to its characters were last looked for.
    pub(crate) reviewed: Tick,
    /// The moments that any trigger or system waits for, and those that a program's own systems wait for.
    pub(crate) moments: Moments,
    pub(crate) moments_of_systems: Moments,
    pub(crate) pace: Pace,
    /// Whether the battle waits to be resumed, once its effects are done.
    pub(crate) is_resting: bool,
    /// In a playout, what each turn's dice start from.
    pub(crate) turn_seed: Option<u64>,
}

/// Where a battle stops for whoever drives it, besides its decisions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    /// Only at its end.
    #[default]
    Free,
    /// Each pass ends with its turn, under either schedule.
    Turns,
    /// The battle rests after each turn and each queued action.
    Steps,
    /// The battle rests at the end of its queue, ready for more actions, rather than ending.
    Open,
}

/// What has happened in the current pass, for its later phases.
#[derive(Debug, Default)]
pub(crate) struct Pass {
    pub(crate) turn_started: Option<CharacterId>,
    pub(crate) turn_ended: Option<CharacterId>,
    /// The hit that is in flight, or has just landed.
    pub(crate) hit: Option<PendingHit>,
    pub(crate) fall: Option<Fall>,
    /// The address of a `Custom` effect, whom and what it is about, and its cause.
    pub(crate) custom: Option<(Address, Parties, Occasion, EventId)>,
    /// A moment that a program's own systems wait for.
    pub(crate) moment: Option<Cue>,
    /// What a program's own systems have asked for in the current phase, in order, and the effects among that.
    pub(crate) requests: Vec<Task>,
    pub(crate) effects: Vec<Effect>,
    /// Whether such a system has given the hit another victim.
    pub(crate) has_new_victim: bool,
    /// Whether the victim's `mitigation` has been applied to the hit.
    pub(crate) mitigated: bool,
    /// The present value of each number that such a system may have changed, with its bearer and its stat.
    pub(crate) numbers: Vec<(CharacterId, StatId, Fixed)>,
}

impl Pass {
    /// Forgets what happened in the pass before.
    pub(crate) fn begin(&mut self) {
        (self.turn_started, self.turn_ended, self.hit, self.fall) = (None, None, None, None);
        (self.custom, self.moment, self.has_new_victim, self.mitigated) = (None, None, false, false);
    }
}

/// The step that a battle is waiting for. Each step returns the next.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Next {
    BeginTurn,
    Choose,
    Cast,
    Resolve,
    Hit,
    Defeat,
    React,
    Experience,
    EndTurn,
    /// Entities must be spawned or despawned to match its roster.
    Spawn,
    /// The battle waits to be resumed.
    Rest,
    /// The battle waits for the answer to a decision.
    Decision,
    /// The battle is over, or has failed.
    Done,
}

impl Next {
    /// Whether another pass would move it on.
    pub(crate) fn is_active(self) -> bool {
        !matches!(self, Self::Rest | Self::Decision | Self::Done)
    }
}

impl BattleState {
    /// What the battle needs next, at a point where no hit is in flight.
    #[inline(always)]
    pub(crate) fn next(&mut self) -> Next {
        if self.guard.has_failed() {
            return Next::Done;
        }
        self.agenda.drop_finished();
        match self.agenda.tasks().last() {
            Some(Task::Gain { .. } | Task::CheckLevel { .. } | Task::LevelUp { .. }) => Next::Experience,
            Some(Task::Enter { .. } | Task::Review(_)) => Next::Experience,
            Some(Task::Spawn) => Next::Spawn,
            Some(Task::Decide(Decision { answer: Answer::Awaited, .. })) => Next::Decision,
            // A battle rests between effects, not in the middle of them.
            Some(Task::Decide(Decision {
                question: Question::Choice(_),
                answer: Answer::Unasked | Answer::Free,
                ..
            })) => Next::Choose,
            Some(Task::Decide(_)) | None if self.is_resting => Next::Rest,
            Some(Task::Decide(_)) => Next::Choose,
            Some(_) => Next::Resolve,
            None => match self.flow.stage {
                Stage::Entering | Stage::Joining | Stage::NextStep | Stage::FightEnded => Next::BeginTurn,
                Stage::NextRound | Stage::LiningUp | Stage::NextTurn => Next::BeginTurn,
                Stage::Declaring | Stage::Choosing => Next::Choose,
                Stage::Chosen(_) => Next::Cast,
                Stage::Acted | Stage::CountingDown | Stage::Closing => Next::EndTurn,
                Stage::Over(_) => Next::Done,
            },
        }
    }

    /// Who answers a character's decisions. Where the lab has given no policies, a player may control it, or a
    /// model play its team.
    pub(crate) fn policy(&self, who: CharacterId) -> Policy {
        let (combatant, team) = (&self.roster[who], self.roster[who].team.index());
        let own = if combatant.controlled || self.playouts_for(who).is_some() {
            Policy::Driver
        } else {
            Policy::Model
        };
        match self.policies.get(team).copied().unwrap_or(own) {
            Policy::Model if !self.has_seat(combatant.team) => Policy::Tactics,
            policy => policy,
        }
    }

    /// The most playouts of the search that plays a character in a game, if one does.
    pub(crate) fn playouts_for(&self, who: CharacterId) -> Option<u32> {
        let combatant = &self.roster[who];
        let searched =
            self.searched.iter().find(|(team, _)| *team == combatant.team && !combatant.controlled);
        searched.map(|(_, playouts)| *playouts)
    }

    pub(crate) fn has_seat(&self, team: TeamId) -> bool {
        matches!(self.seats.get(team.index()), Some(Some(_)))
    }

    /// Has a model play a team of this battle's program.
    pub(crate) fn seat(&mut self, program: &Program, team: TeamId, source: &Arc<dyn ModelSource>) {
        self.seats.resize_with(self.seats.len().max(team.index() + 1), || None);
        self.seats[team.index()] = Seat::new(source, program);
    }

    /// Whether only a new step may move it on: it rests, or has an answer that it has yet to act on.
    pub(crate) fn is_between_steps(&self) -> bool {
        self.is_resting || matches!(self.agenda.decision(), Some(Decision { answer: Answer::Given(_), .. }))
    }

    /// `next`, unless something has failed.
    pub(crate) fn on_to(&self, next: Next) -> Next {
        if self.guard.has_failed() { Next::Done } else { next }
    }

    /// Whether the flow can go on: nothing is on the agenda, and nothing has failed.
    pub(crate) fn is_clear(&self) -> bool {
        self.agenda.tasks().is_empty() && !self.guard.has_failed()
    }

    /// Whether a host can save it or act in it: whatever is under way waits for a decision, and nothing has failed.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.agenda.is_at_rest() && !self.guard.has_failed()
    }
}
