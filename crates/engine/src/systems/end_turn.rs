//! Closes each turn: `TurnEnd` triggers, then durations and cooldowns, then the place in line.

use skirmish_rules::program::{CharacterId, Moment};

use crate::Abilities;
use crate::scene::{Battles, Scene};
use crate::state::{Intent, Next, Stage, Summary};

pub(crate) fn end_turns(mut battles: Battles<'_, '_>) {
    battles.each(Next::EndTurn, |scene| {
        let Some(who) = scene.battle.flow.actor else { return scene.close_step() };
        let Summary { moments, has_statuses, .. } = scene.battle.roster[who].summary;
        if has_statuses || moments.has(Moment::TurnEnd) || scene.is_on_timeline() {
            return scene.apart(|scene| scene.wind_down(who));
        }
        scene.count_turn(who);
        scene.close_step()
    });
}

impl Scene<'_, '_> {
    /// Ends a turn after `TurnEnd` and the count of durations, unless either leaves something to do first.
    #[inline(never)]
    fn wind_down(&mut self, who: CharacterId) -> Next {
        if self.battle.flow.stage == Stage::Acted {
            self.battle.flow.stage = Stage::Closing;
            if self.battle.roster.decided().is_none() {
                self.raise_own(Moment::TurnEnd, who, self.battle.journal.turn);
            }
        }
        if self.battle.flow.stage == Stage::Closing && self.is_clear() {
            self.battle.flow.stage = Stage::Closed;
            self.count_down_statuses(who);
        }
        if !self.is_clear() {
            return self.next();
        }
        self.count_turn(who);
        self.rejoin_line(who);
        let next = self.close_step();
        self.on_to(next)
    }

    /// A queued attack, cast or use is no turn, but it does count against cooldowns.
    #[inline(always)]
    fn count_turn(&mut self, who: CharacterId) {
        if self.program.uses.cooldowns {
            self.cool_down(who);
        }
        if self.battle.flow.fight.is_some() {
            self.battle.agenda.pass.turn_ended = Some(who);
        }
    }

    #[inline(always)]
    fn close_step(&mut self) -> Next {
        self.battle.agenda.uses_this_turn.clear();
        let flow = &mut self.battle.flow;
        (flow.actor, flow.intent, flow.resting) = (None, Intent::default(), flow.stepwise);
        flow.stage = if flow.fight.is_some() { Stage::NextTurn } else { Stage::Script };
        if flow.resting { Next::Rest } else { Next::BeginTurn }
    }

    #[inline(always)]
    fn cool_down(&mut self, who: CharacterId) {
        let handle = self.handle(who);
        let comes_ready = |abilities: &Abilities| abilities.list.iter().any(|known| known.ready_in == 1);
        if let Some(abilities) = self.characters.get_marked_if(handle, comes_ready) {
            abilities.list.iter_mut().for_each(|known| known.ready_in = known.ready_in.saturating_sub(1));
        }
    }
}
