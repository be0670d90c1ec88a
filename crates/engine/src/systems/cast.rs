//! Pays for each chosen action, and puts its effects on the agenda.

use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, GrantId, Moment};
use smallvec::SmallVec;

use crate::scene::{Battles, Scene};
use crate::state::{Action, Next, Occasion, Parties, Stage};

pub(crate) fn cast_actions(mut battles: Battles<'_, '_>) {
    battles.each(Next::Cast, |scene| {
        scene.flow.stage = if scene.flow.fight.is_some() { Stage::Acted } else { Stage::StepDone };
        if let Some(who) = scene.flow.actor.filter(|who| scene.is_up(*who)) {
            scene.cast(who);
        }
        scene.next()
    });
}

impl Scene<'_, '_, '_> {
    #[inline]
    fn cast(&mut self, who: CharacterId) {
        let intent = self.flow.intent;
        if let Some(grant) = intent.action.grant() {
            self.pay(who, grant, intent.action);
        }
        let locals = self.locals_of(intent.action);
        let cause = self.announce(who, intent, locals, false, self.journal.turn);
        let Some(target) = intent.target else { return };
        let (parties, occasion) =
            (Parties::acting(who, target), Occasion { kind: None, using: intent.action.grant() });
        match intent.action {
            Action::Attack => self.raise_later(Moment::AfterAttack, parties, occasion, cause),
            Action::Cast(_) => self.raise_later(Moment::AfterCast, parties, occasion, cause),
            Action::Use(_) => {}
        }
        self.begin(who, intent.action, target, locals, cause);
    }

    #[inline(never)]
    fn pay(&mut self, who: CharacterId, grant: GrantId, action: Action) {
        let (feature, locals) = (self.program.rules.feature(grant), self.locals_of(action));
        // All prices are settled before any is paid, as they were when they were checked.
        let mut eval = self.eval(Parties::only(who), locals);
        let prices: SmallVec<[_; 2]> =
            feature.cost.iter().map(|(pool, amount)| (*pool, eval.fixed(amount))).collect();
        let cooldown = feature.cooldown.as_ref().map_or(0, |turns| eval.count(turns));
        for (pool, price) in prices {
            self.shift(who, pool, Fixed::ZERO - price);
        }
        if cooldown > 0
            && let Ok(mut abilities) = self.characters.abilities.get_mut(self.roster[who].entity)
        {
            // The end of this very turn counts one off.
            abilities
                .list
                .iter_mut()
                .filter(|known| known.ability == grant)
                .for_each(|known| known.ready_in = cooldown + 1);
        }
        if feature.consumed {
            self.use_up(who, grant);
        }
    }
}
