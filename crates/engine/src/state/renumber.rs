//! Room for characters who join the scenario's in the middle of a battle. Summons come after all of those, so
//! their ids move up.

use skirmish_rules::program::{CharacterId, Id, Program};

use super::battle::BattleState;
use super::roster::Roster;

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
    /// Adds the characters that the scenario has gained. Nothing may be on the agenda.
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

        let flow = &mut self.flow;
        let plans = flow.plans.iter_mut().flat_map(|(who, plan)| {
            [who].into_iter().chain(plan.as_mut().and_then(|plan| plan.target.as_mut()))
        });
        let ids = (flow.actor.iter_mut().chain(&mut flow.intent.target).chain(plans))
            .chain(flow.errand.as_mut().and_then(|errand| errand.target.as_mut()))
            .chain(flow.fallen.iter_mut().chain(&mut flow.newcomers))
            .chain(flow.line.ids_mut())
            .chain(self.agenda.uses_this_turn.ids_mut())
            .chain(self.agenda.uses_this_fight.ids_mut());
        ids.for_each(|who| *who = moved.of(*who));
        for end in [&mut flow.entrants, &mut flow.cursor, &mut flow.line.rest.start, &mut flow.line.rest.end]
        {
            *end += if *end as usize > moved.first { moved.by as u32 } else { 0 };
        }
        // While any place is to come, so are all who follow the places.
        if flow.line.left > 0 {
            flow.line.rest.start = flow.line.rest.start.min(moved.first as u32);
        }
    }
}
