//! A battle is an entity with these components: a [`Rulebook`], a [`Battle`] and a [`Next`].

mod agenda;
mod counts;
mod dice;
mod flow;
mod journal;
mod roster;
mod seat;
mod standing;
mod tape;
mod turn_queue;

use std::num::NonZeroU64;

use bevy_ecs::prelude::*;
use skirmish_rules::Scenario;

pub(crate) use agenda::{Agenda, Blow, Fall, Frame, Occasion, Origin, Parties, Pass, Request, Task, Use};
pub(crate) use dice::Dice;
pub use flow::Ending;
pub(crate) use flow::{Flow, Intent, Place, Stage};
pub(crate) use journal::{EventId, Journal};
pub(crate) use roster::Roster;
pub(crate) use seat::{Presence, Seat, Summary, Summoned};
pub(crate) use skirmish_rules::program::Action;
pub use tape::Tape;
pub(crate) use tape::Way;
pub use turn_queue::TurnQueue;

/// The scenario that a battle runs.
#[derive(Component, Clone)]
pub(crate) struct Rulebook {
    pub(crate) scenario: Scenario,
    /// The scenario as the battle began, which characters hold to look names up. Were they to hold the
    /// other, adding an action to an open battle would have to copy it.
    pub(crate) names: Scenario,
}

/// Everything about a battle that changes, except its characters. Every phase needs nearly all of it,
/// and as one component it is one pointer to find. Each part lists first what every action reads, and
/// `repr(C)` keeps that together in a cache line or two.
#[derive(Component, Debug)]
#[repr(C)]
pub(crate) struct Battle {
    pub(crate) flow: Flow,
    pub(crate) roster: Roster,
    pub(crate) agenda: Agenda,
    pub(crate) dice: Dice,
    pub(crate) journal: Journal,
    pub(crate) entity: Entity,
}

/// Which system a battle is waiting for. It follows from the [`Battle`], and is kept apart
/// from that so that a system can find its battles by reading one byte of each.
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
    Summon,
    EndTurn,
    /// It waits to be resumed.
    Rest,
    /// It waits for a player's choice.
    Prompt,
    /// It is over, or has failed.
    Done,
}

impl Next {
    /// What a battle needs next, at a point where no hit is in flight.
    #[inline(always)]
    pub(crate) fn of(Battle { flow, agenda, journal, .. }: &mut Battle) -> Self {
        if journal.fault.is_some() {
            return Self::Done;
        }
        agenda.drop_finished();
        match agenda.tasks.last() {
            Some(
                Task::Gain { .. }
                | Task::CheckLevel { .. }
                | Task::LevelUp { .. }
                | Task::Enter { .. }
                | Task::Refresh { .. },
            ) => Self::Experience,
            Some(Task::Summon { .. } | Task::Dismiss {}) => Self::Summon,
            Some(_) => Self::Resolve,
            None if flow.resting => Self::Rest,
            None => match flow.stage {
                Stage::Setup | Stage::Script | Stage::FightStarted | Stage::RoundStarted => Self::BeginTurn,
                Stage::NextTurn | Stage::RoundEnded | Stage::FightEnded => Self::BeginTurn,
                Stage::Declaring | Stage::Choosing => Self::Choose,
                Stage::Chosen => Self::Cast,
                Stage::Acted | Stage::Closing | Stage::Closed | Stage::StepDone => Self::EndTurn,
                Stage::Over => Self::Done,
            },
        }
    }

    /// Where this is among a few `nexts`. That is as good as random, so they are gathered without a
    /// branch, eight at a time.
    #[inline(never)]
    pub(crate) fn places_among(self, nexts: &[Self]) -> Places {
        let (eights, rest) = nexts.as_chunks::<8>();
        let last = Places::of(rest.iter().map(|next| *next == self)).0;
        Places(eights.iter().rev().fold(last, |bits, eight| {
            const ONES: u64 = u64::MAX / 0xFF;
            let differences = u64::from_le_bytes(eight.map(|next| next as u8)) ^ (ONES * self as u64);
            // The top bit of each byte that matches, and then all of those in the top byte.
            let matches = (ONES * 0x80 - differences) & (ONES * 0x80);
            bits << 8 | matches.wrapping_mul(0x0002_0408_1020_4081) >> 56
        }))
    }

    /// Whether another pass would move it on.
    pub(crate) fn is_active(self) -> bool {
        !matches!(self, Self::Rest | Self::Prompt | Self::Done)
    }
}

/// Some places in a short list.
#[derive(Clone, Copy, Default)]
pub(crate) struct Places(u64);

impl Places {
    /// How long the list may be.
    pub(crate) const MOST: usize = u64::BITS as usize;

    /// Those for which a condition holds, found without a branch on it.
    #[inline(always)]
    pub(crate) fn of(conditions: impl DoubleEndedIterator<Item = bool>) -> Self {
        Self(conditions.rfold(0, |bits, holds| bits << 1 | u64::from(holds)))
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(crate) fn first(self) -> Option<usize> {
        Some(NonZeroU64::new(self.0)?.trailing_zeros() as usize)
    }

    #[inline(always)]
    pub(crate) fn drop_first(&mut self) {
        self.0 &= self.0.wrapping_sub(1);
    }

    /// Being cold, this tells the compiler that all the ways to it are the rare ones.
    #[cold]
    #[inline(never)]
    pub(crate) fn and_first_of(self, others: Self) -> Self {
        Self(self.0 | others.0 & others.0.wrapping_neg())
    }
}

impl Iterator for Places {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        self.first().inspect(|_| self.drop_first())
    }
}
