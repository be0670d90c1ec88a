//! Closes each turn: `TurnEnd` triggers, then durations and cooldowns, then the place in line.

use skirmish_rules::program::{CharacterId, Moment};

use crate::Abilities;
use crate::scene::{Battles, Scene};
use crate::state::{Intent, Next, Stage};

pub(crate) fn end_turns(mut battles: Battles<'_, '_>) {
    battles.each(Next::EndTurn, |scene| {
        let actor = scene.battle.flow.actor;
        if let (Stage::Acted, Some(who)) = (scene.battle.flow.stage, actor) {
            scene.battle.flow.stage = Stage::Closing;
            if scene.listens(Moment::TurnEnd) && scene.battle.roster.decided().is_none() {
                scene.raise_own(Moment::TurnEnd, who, scene.battle.journal.turn);
            }
        }
        if let (Stage::Closing, Some(who), true) = (scene.battle.flow.stage, actor, scene.is_clear()) {
            scene.battle.flow.stage = Stage::Closed;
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

impl Scene<'_, '_> {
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
        let Some(abilities) = self.characters.get_unmarked::<Abilities>(handle) else { return };
        let mut came_ready = false;
        for known in &mut abilities.list {
            came_ready |= known.ready_in == 1;
            known.ready_in = known.ready_in.saturating_sub(1);
        }
        self.characters.mark_if::<Abilities>(handle, came_ready);
    }
}
