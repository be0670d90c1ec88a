//! Closes each turn: `TurnEnd` triggers, then durations and cooldowns, then the place in line.

use skirmish_rules::program::{CharacterId, Moment};

use crate::scene::{Battles, Scene};
use crate::state::{Intent, Next, Stage};

pub(crate) fn end_turns(mut battles: Battles<'_, '_>) {
    battles.each(Next::EndTurn, |scene| {
        let actor = scene.flow.actor;
        if let (Stage::Acted, Some(who)) = (scene.flow.stage, actor) {
            scene.flow.stage = Stage::Closing;
            if scene.listens(Moment::TurnEnd) && scene.roster.decided().is_none() {
                scene.raise_own(Moment::TurnEnd, who, scene.journal.turn);
            }
        }
        if let (Stage::Closing, Some(who), true) = (scene.flow.stage, actor, scene.is_clear()) {
            scene.flow.stage = Stage::Closed;
            if scene.program.uses.statuses {
                scene.count_down_statuses(who);
            }
        }
        if scene.is_clear() {
            scene.close_turn(actor);
        }
        scene.next()
    });
}

impl Scene<'_, '_, '_> {
    /// A queued attack, cast or use is no turn, but it does count against cooldowns.
    #[inline(always)]
    fn close_turn(&mut self, actor: Option<CharacterId>) {
        let in_fight = self.flow.fight.is_some();
        if let Some(who) = actor {
            if self.program.uses.cooldowns {
                self.cool_down(who);
            }
            if in_fight {
                self.rejoin_line(who);
                self.agenda.pass.turn_ended = Some(who);
            }
        }
        self.agenda.uses_this_turn.clear();
        let flow = &mut *self.flow;
        (flow.actor, flow.intent, flow.resting) = (None, Intent::default(), flow.stepwise);
        flow.stage = if in_fight { Stage::NextTurn } else { Stage::Script };
    }

    fn cool_down(&mut self, who: CharacterId) {
        let abilities = self.characters.abilities.get_mut(self.roster[who].entity);
        if let Some(mut abilities) =
            abilities.ok().filter(|abilities| abilities.list.iter().any(|known| known.ready_in > 0))
        {
            abilities.list.iter_mut().for_each(|known| known.ready_in = known.ready_in.saturating_sub(1));
        }
    }
}
