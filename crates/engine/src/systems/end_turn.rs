//! Closes each turn: `TurnEnd` triggers, then durations and cooldowns, then the place in line.

use skirmish_rules::program::{CharacterId, Moment};

use crate::Abilities;
use crate::battles::Battles;
use crate::scene::Scene;
use crate::state::{Battle, Flow, Intent, Next, Seat, Stage};

pub(crate) fn end_turns(mut battles: Battles<'_, '_>) {
    battles.each_usually(
        Next::EndTurn,
        #[inline(always)]
        |scene| {
            let Flow { actor: Some(who), fight: Some(_), stepwise: false, .. } = scene.battle.flow else {
                return None;
            };
            let Seat { summary, handle, .. } = scene.battle.roster[who];
            if summary.has_statuses || summary.moments.has(Moment::TurnEnd) || scene.is_on_timeline() {
                return None;
            }
            if scene.program.uses.cooldowns {
                scene.characters.at_hand::<Abilities>(handle)?.cool_down(1, scene.battle.roster.kit_mut(who));
            }
            Some(scene.close_step())
        },
        |scene| match scene.battle.flow.actor {
            Some(who) => scene.wind_down(who),
            None => scene.close_step(),
        },
    );
}

impl Scene<'_, '_> {
    /// Ends a turn after `TurnEnd` and the count of durations, unless either leaves something to do first.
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
        // A queued attack, cast or use is no turn, but it does count against cooldowns.
        if self.program.uses.cooldowns {
            self.cool_down(who);
        }
        self.rejoin_line(who);
        let next = self.close_step();
        self.on_to(next)
    }

    #[inline(always)]
    fn close_step(&mut self) -> Next {
        self.battle.agenda.uses_this_turn.clear();
        let Battle { flow, agenda, .. } = self.battle;
        if flow.fight.is_some() && flow.actor.is_some() {
            agenda.pass.turn_ended = flow.actor;
        }
        (flow.actor, flow.intent, flow.resting) = (None, Intent::default(), flow.stepwise);
        flow.stage = if flow.fight.is_some() { Stage::NextTurn } else { Stage::Script };
        if flow.resting { Next::Rest } else { Next::BeginTurn }
    }

    #[inline(always)]
    fn cool_down(&mut self, who: CharacterId) {
        let handle = self.handle(who);
        let comes_ready = |abilities: &Abilities| abilities.list.iter().any(|known| known.ready_in == 1);
        if let Some(abilities) = self.characters.get_marked_if(handle, comes_ready) {
            abilities.cool_down(1, self.battle.roster.kit_mut(who));
        }
    }
}
