//! Closes each turn: `TurnEnd` triggers, then durations and cooldowns, then the place in line.

use skirmish_rules::program::{CharacterId, Moment};

use crate::Abilities;
use crate::scene::{Battles, Scene};
use crate::state::{Intent, Next, Stage, Summary};

pub(crate) fn end_turns(mut battles: Battles<'_, '_>) {
    battles.each(Next::EndTurn, |scene| {
        let actor = scene.battle.flow.actor;
        if let Some(who) = actor {
            let Summary { moments, has_statuses, .. } = scene.battle.roster[who].summary;
            if (has_statuses || moments.has(Moment::TurnEnd)) && !scene.apart(|scene| scene.wind_down(who)) {
                return scene.next();
            }
        }
        scene.close_turn(actor);
        scene.on_to(if scene.battle.flow.resting { Next::Rest } else { Next::BeginTurn })
    });
}

impl Scene<'_, '_> {
    /// Fires `TurnEnd`, and then counts durations down. False if either has left something to do first.
    #[inline(never)]
    fn wind_down(&mut self, who: CharacterId) -> bool {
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
        self.is_clear()
    }

    /// A queued attack, cast or use is no turn, but it does count against cooldowns.
    #[inline(always)]
    fn close_turn(&mut self, actor: Option<CharacterId>) {
        let in_fight = self.battle.flow.fight.is_some();
        if let Some(who) = actor {
            if self.program.uses.cooldowns {
                self.cool_down(who);
            }
            if in_fight {
                self.rejoin_line(who);
                self.battle.agenda.pass.turn_ended = Some(who);
            }
        }
        self.battle.agenda.uses_this_turn.clear();
        let flow = &mut self.battle.flow;
        (flow.actor, flow.intent, flow.resting) = (None, Intent::default(), flow.stepwise);
        flow.stage = if in_fight { Stage::NextTurn } else { Stage::Script };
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
