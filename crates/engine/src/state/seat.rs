//! A character's place in its battle.

use std::num::NonZeroU32;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use skirmish_rules::program::{CharacterId, ClassId, GrantSet, Moments, ProfileId, Program, State, TeamId};

use crate::character::Handle;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Presence {
    /// Its `Spawn` is yet to come.
    Waiting,
    Standing,
    Defeated,
    /// The host has despawned it.
    Gone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Summoned {
    /// The number in its name.
    pub(crate) number: NonZeroU32,
    /// The scenario's character that it, or its summoner, was summoned by.
    pub(crate) by: CharacterId,
}

/// What every turn asks about a character's class, items and statuses. It follows from those, and
/// saves going through them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Summary {
    /// The moments that its triggers wait for.
    pub(crate) moments: Moments,
    pub(crate) has_statuses: bool,
    pub(crate) skips_turns: bool,
}

/// It fills one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Seat {
    pub(crate) summary: Summary,
    /// Its items, and those of its abilities that are off cooldown.
    pub(crate) kit: GrantSet,
    pub(crate) handle: Handle,
    pub(crate) profile: ProfileId,
    pub(crate) class: ClassId,
    pub(crate) team: TeamId,
    /// Its row in a breakdown.
    pub(crate) row: u32,
    pub(crate) summoned: Option<Summoned>,
    /// Whether a player chooses its actions.
    pub(crate) controlled: bool,
    /// Only the roster may change it, which keeps count of those who stand.
    pub(super) presence: Presence,
    /// Its index among its team's members.
    pub(super) rank: u32,
}

const _: () = assert!(size_of::<Seat>() == 64);

impl Seat {
    pub(crate) fn new(
        program: &Program,
        profile: ProfileId,
        team: TeamId,
        row: u32,
        summoned: Option<Summoned>,
    ) -> Self {
        let class = program.script.profiles[profile].class;
        Self {
            summary: Summary::default(),
            kit: GrantSet::EMPTY,
            handle: Handle::PLACEHOLDER,
            profile,
            class,
            team,
            row,
            summoned,
            controlled: false,
            presence: Presence::Waiting,
            rank: 0,
        }
    }

    #[inline]
    pub(crate) fn presence(&self) -> Presence {
        self.presence
    }

    #[inline]
    pub(crate) fn is(&self, state: State) -> bool {
        match self.presence {
            Presence::Standing => state != State::Defeated,
            Presence::Defeated => state != State::Living,
            Presence::Waiting | Presence::Gone => false,
        }
    }

    pub(crate) fn name(&self, program: &Program, id: CharacterId) -> Arc<str> {
        match (self.summoned, &program.script.profiles[self.profile].summon) {
            (Some(Summoned { number, .. }), Some(summon)) => format!("{} {number}", summon.name).into(),
            _ => program.script.cast[id].name.clone(),
        }
    }
}
