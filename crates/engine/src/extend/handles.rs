//! The ids that a program sees, and the places in the roster that they stand for.
//!
//! A scenario's character keeps its place, which is its id. A summon's place moves when a host adds a character, and is
//! used again in the next fight. So its id is its number among all the summons of its battle.

use skirmish_rules::program::{CharacterId, Id, Program};

use crate::character::CharacterHandle;
use crate::state::Roster;

/// The bit that marks the id of a summon.
const SUMMON: u32 = 1 << 31;

impl CharacterHandle {
    /// An id that no character has.
    pub(crate) const NOBODY: Self = Self(SUMMON - 1);

    pub(crate) fn of(program: &Program, roster: &Roster, who: CharacterId) -> Self {
        match who.index().checked_sub(program.script.cast.len()) {
            None => Self(who.index() as u32),
            Some(summon) => Self(SUMMON | departed_summons(program, roster).wrapping_add(summon as u32)),
        }
    }

    /// The character's place in the roster. For nobody, that is past the roster's end.
    pub(crate) fn place(self, program: &Program, roster: &Roster) -> CharacterId {
        if self.0 < SUMMON {
            return CharacterId::new(self.0 as usize);
        }
        let summon = (self.0 - SUMMON).checked_sub(departed_summons(program, roster));
        CharacterId::new(
            summon.map_or(Self::NOBODY.0 as usize, |summon| program.script.cast.len() + summon as usize),
        )
    }
}

/// How many summons have come and gone. They leave all at once, so the summons that remain are the latest.
fn departed_summons(program: &Program, roster: &Roster) -> u32 {
    let present = roster.all().len().saturating_sub(program.script.cast.len()) as u32;
    roster.summoned.iter().fold(0_u32, |total, count| total.wrapping_add(*count)).wrapping_sub(present)
        % SUMMON
}
