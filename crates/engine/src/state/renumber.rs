//! Room for characters who join the scenario's in the middle of a battle. Summons come after all of those, so
//! their ids move up.

use skirmish_rules::program::{CharacterId, Id, Program};

use super::battle::BattleState;
use super::flow::FlowData;
use super::roster::Roster;
use super::round::Round;

/// The ids from `first` on move up `by` so many.
#[derive(Clone, Copy)]
pub(crate) struct Renumbering {
    pub(crate) first: usize,
    pub(crate) by: usize,
}

impl Renumbering {
    pub(crate) fn of(self, who: CharacterId) -> CharacterId {
        CharacterId::new(who.index() + if who.index() >= self.first { self.by } else { 0 })
    }
}

impl BattleState {
    /// Adds the characters that the scenario has gained. The battle must be at rest.
    pub(crate) fn make_room(&mut self, program: &Program, moved: Renumbering) {
        let (before, roster) = (std::mem::take(&mut self.roster), &mut self.roster);
        let (cast, summons) = before.all().split_at(moved.first);
        let add =
            |roster: &mut Roster, all: &[_]| all.iter().for_each(|combatant| _ = roster.add(*combatant));
        add(roster, cast);
        roster.enlist(program);
        add(roster, summons);
        roster.summoned.clone_from(&before.summoned);
        for who in before.ids() {
            roster.take_seat(moved.of(who), moved.of(CharacterId::new(before[who].seat())).index());
        }

        let (mut flow, renumber) =
            (FlowData::clone(&self.flow), |who: &mut CharacterId| *who = moved.of(*who));
        flow.visit_ids(renumber);
        self.agenda.visit_ids(renumber);
        let Round { entrants, line, .. } = &mut flow.round;
        for end in [entrants, &mut line.rest.start, &mut line.rest.end] {
            *end += if *end as usize > moved.first { moved.by as u32 } else { 0 };
        }
        // While any place is to come, so are all who follow the places.
        if line.left > 0 {
            line.rest.start = line.rest.start.min(moved.first as u32);
        }
        self.flow = flow.into();
    }
}
