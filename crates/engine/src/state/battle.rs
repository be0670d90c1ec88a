//! The components of a battle's entity.

use bevy_ecs::prelude::*;
use skirmish_rules::Scenario;
use skirmish_rules::program::{Address, CharacterId, Id, TeamId};

use super::agenda::Agenda;
use super::chooser::Chooser;
use super::fallen::Fallen;
use super::flow::{Flow, Stage};
use super::guard::Guard;
use super::intent::Intent;
use super::paths::Paths;
use super::roster::Roster;
use super::task::{EventId, Fall, Parties, PendingHit, Task};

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

/// Everything about a battle that changes, except its characters and its dice.
#[derive(Component, Debug, Default)]
pub(crate) struct BattleState {
    pub(crate) flow: Flow,
    pub(crate) roster: Roster,
    pub(crate) agenda: Agenda,
    pub(crate) guard: Guard,
    pub(crate) pass: Pass,
    /// It is no part of a copy.
    pub(crate) fallen: Fallen,
    /// Room for searches of the map. It is no part of a copy.
    pub(crate) paths: Paths,
    /// Who chooses for each team; without an entry, the tactics. It is no part of a copy.
    pub(crate) choosers: Vec<Chooser>,
    /// In a playout, what each turn's dice start from. It is no part of a copy.
    pub(crate) turn_seed: Option<u64>,
    /// The legal moves, while it waits for a [`Chooser::Driver`].
    pub(crate) offered: Vec<Intent>,
}

/// What has happened in the current pass, for its later phases. It is no part of a copy.
#[derive(Debug, Default)]
pub(crate) struct Pass {
    pub(crate) turn_started: Option<CharacterId>,
    pub(crate) turn_ended: Option<CharacterId>,
    /// The hit that is in flight, or has just landed.
    pub(crate) hit: Option<PendingHit>,
    pub(crate) fall: Option<Fall>,
    /// The address of a `Custom` effect, whom it is about, and its cause.
    pub(crate) custom: Option<(Address, Parties, EventId)>,
    /// What a program's own systems have asked for in the current phase, in order.
    pub(crate) requests: Vec<Task>,
    /// Whether the victim's `mitigation` has been applied to the hit.
    pub(crate) mitigated: bool,
    /// Those whose decisions such a system makes, and the one that it is being asked for.
    pub(crate) consulted: Vec<CharacterId>,
    pub(crate) question: Option<Question>,
    /// Those whose stats are out of date, since such a system has changed a number that it offers.
    pub(crate) stale: Vec<CharacterId>,
}

/// A decision that a program's own system may make.
#[derive(Debug)]
pub(crate) struct Question {
    pub(crate) who: CharacterId,
    pub(crate) legal: Vec<Intent>,
    pub(crate) answer: Option<Intent>,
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
    Muster,
    /// It waits to be resumed.
    Rest,
    /// It waits to be told what a character does.
    Decision,
    /// It is over, or has failed.
    Done,
}

impl Next {
    /// Whether another pass would move it on.
    pub(crate) fn is_active(self) -> bool {
        !matches!(self, Self::Rest | Self::Decision | Self::Done)
    }
}

impl BattleState {
    /// What it needs next, at a point where no hit is in flight.
    #[inline(always)]
    pub(crate) fn next(&mut self) -> Next {
        if self.guard.has_failed() {
            return Next::Done;
        }
        self.agenda.drop_finished();
        match self.agenda.tasks.last() {
            Some(
                Task::Gain { .. }
                | Task::CheckLevel { .. }
                | Task::LevelUp { .. }
                | Task::Enter { .. }
                | Task::Review(_),
            ) => Next::Experience,
            Some(Task::Muster) => Next::Muster,
            Some(_) => Next::Resolve,
            None if self.flow.pacing.resting => Next::Rest,
            None => match self.flow.stage {
                Stage::Setup | Stage::Script | Stage::FightStarted | Stage::RoundStarted => Next::BeginTurn,
                Stage::NextTurn | Stage::RoundEnded | Stage::FightEnded => Next::BeginTurn,
                Stage::Declaring | Stage::Choosing => Next::Choose,
                Stage::Chosen => Next::Cast,
                Stage::Acted | Stage::Closing | Stage::Closed | Stage::StepDone => Next::EndTurn,
                Stage::Over => Next::Done,
            },
        }
    }

    /// Who chooses for a character that no player controls.
    #[inline(always)]
    pub(crate) fn chooser(&self, who: CharacterId) -> Chooser {
        self.choosers.get(self.roster[who].team.index()).copied().unwrap_or_default()
    }

    /// Settles the decision that the driver is offered, if there is one, and returns what it needs next.
    #[inline]
    pub(crate) fn take_offer(&mut self, choice: usize) -> Next {
        if !self.offered.is_empty() {
            self.flow.decide(self.offered[choice]);
            self.offered.clear();
        }
        self.next()
    }

    /// Those on other teams than this who stand, and have yet to do what they have declared.
    pub(crate) fn secret_plans(&self, from: TeamId) -> impl Iterator<Item = CharacterId> {
        let pending = self.flow.plans.iter().filter(|plan| plan.1.is_some()).map(|plan| plan.0);
        pending.filter(move |who| self.roster[*who].team != from && self.roster.stands(*who))
    }

    /// `next`, unless something has failed.
    #[inline(always)]
    pub(crate) fn on_to(&self, next: Next) -> Next {
        if self.guard.has_failed() { Next::Done } else { next }
    }

    /// Whether the flow can go on: nothing is on the agenda, and nothing has failed.
    #[inline(always)]
    pub(crate) fn is_clear(&self) -> bool {
        self.agenda.tasks.is_empty() && !self.guard.has_failed()
    }
}
