//! Pays for each chosen action, and puts its effects on the agenda.

use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, GrantId, Moment};
use smallvec::SmallVec;

use crate::Abilities;
use crate::scene::{Battles, Scene};
use crate::state::{Action, Next, Occasion, Parties, Stage};

pub(crate) fn cast_actions(mut battles: Battles<'_, '_>) {
    battles.each(Next::Cast, |scene| {
        scene.battle.flow.stage =
            if scene.battle.flow.fight.is_some() { Stage::Acted } else { Stage::StepDone };
        let has_begun = scene.battle.flow.actor.is_some_and(|who| scene.is_up(who) && scene.cast(who));
        if has_begun { scene.on_to(Next::Resolve) } else { scene.next() }
    });
}

impl Scene<'_, '_> {
    /// Whether the action has a target, and so has begun.
    #[inline(always)]
    fn cast(&mut self, who: CharacterId) -> bool {
        let intent = self.battle.flow.intent;
        if let Some(grant) = intent.action.grant() {
            self.pay(who, grant, intent.action);
        }
        let locals = self.locals_of(intent.action);
        let cause = self.announce(who, intent, locals, false, self.battle.journal.turn);
        let Some(target) = intent.target else { return false };
        let (parties, occasion) =
            (Parties::acting(who, target), Occasion { kind: None, using: intent.action.grant() });
        match intent.action {
            Action::Attack => self.raise_later(Moment::AfterAttack, parties, occasion, cause),
            Action::Cast(_) => self.raise_later(Moment::AfterCast, parties, occasion, cause),
            Action::Use(_) => {}
        }
        self.begin(who, intent.action, target, locals, cause);
        true
    }

    #[inline(never)]
    fn pay(&mut self, who: CharacterId, grant: GrantId, action: Action) {
        let (feature, locals) = (self.program.rules.feature(grant), self.locals_of(action));
        // All prices are settled before any is paid, as they were when they were checked.
        let mut prices = SmallVec::<[Fixed; 4]>::new();
        for (_, amount) in feature.cost.iter().filter(|(_, amount)| amount.known.is_none()) {
            prices.push(self.amount_for(who, locals, amount));
        }
        let cooldown = feature.cooldown.as_ref().map_or(0, |turns| {
            turns.known_count().unwrap_or_else(|| self.eval(Parties::only(who), locals).count(turns))
        });
        let mut worked_out = prices.iter().copied();
        for (pool, amount) in &feature.cost {
            self.shift(
                who,
                *pool,
                Fixed::ZERO - amount.known.or_else(|| worked_out.next()).unwrap_or_default(),
            );
        }
        if cooldown > 0
            && let Some(abilities) = self.characters.get_mut::<Abilities>(self.handle(who))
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
