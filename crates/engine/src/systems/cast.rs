//! Pays for each chosen action, and puts its effects on the agenda.

use std::hint::{cold_path, select_unpredictable};

use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, Grant, GrantId, Moment, Terms};
use smallvec::SmallVec;

use crate::Abilities;
use crate::scene::{Battles, Scene};
use crate::state::{Action, Intent, Next, Occasion, Parties, Stage};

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
        // Each has its own copy of what follows, in which the kind of action is known.
        match self.battle.flow.intent.action {
            Action::Attack => self.carry_out(who, Action::Attack, &[]),
            action @ (Action::Cast(id) | Action::Use(id)) => {
                let grant = &self.program.rules.grants[id];
                self.pay(who, id, grant);
                self.carry_out(who, action, &grant.locals)
            }
        }
    }

    #[inline(always)]
    fn carry_out(&mut self, who: CharacterId, action: Action, locals: &[f64]) -> bool {
        let (Intent { target, .. }, turn) = (self.battle.flow.intent, self.battle.journal.turn);
        let Some(target) = target else {
            cold_path();
            self.announce(who, Intent { action, target }, locals, false, turn);
            return false;
        };
        let list = self.effects_of(who, action, target);
        let cause = self.announce(who, Intent { action, target: Some(target) }, locals, false, turn);
        let (parties, occasion) =
            (Parties::acting(who, target), Occasion { kind: None, using: action.grant() });
        match action {
            Action::Attack => self.raise_later(Moment::AfterAttack, parties, occasion, cause),
            Action::Cast(_) => self.raise_later(Moment::AfterCast, parties, occasion, cause),
            Action::Use(_) => {}
        }
        self.begin(list, locals, cause);
        true
    }

    #[inline(always)]
    fn pay(&mut self, who: CharacterId, id: GrantId, grant: &Grant) {
        let cooldown = match grant.digest.terms {
            Some(Terms { pool, price, cooldown, .. }) => {
                if price > Fixed::ZERO {
                    self.shift(who, pool, Fixed::from_millionths(-price.millionths()));
                }
                cooldown
            }
            None => self.apart(|scene| scene.pay_by_formulas(who, grant)),
        };
        if cooldown > 0
            && let Some(abilities) = self.characters.get_mut::<Abilities>(self.handle(who))
        {
            // The end of this very turn counts one off.
            for known in &mut abilities.list {
                known.ready_in = select_unpredictable(known.ability == id, cooldown + 1, known.ready_in);
            }
        }
        if grant.digest.consumed {
            self.apart(|scene| scene.use_up(who, id));
        }
    }

    /// Pays prices that are not plain [`Terms`], and returns the cooldown.
    #[inline(never)]
    fn pay_by_formulas(&mut self, who: CharacterId, grant: &Grant) -> u32 {
        let (feature, locals) = (&self.program.rules.features[grant.feature], &grant.locals);
        // All prices are settled before any is paid, as they were when they were checked.
        let prices: SmallVec<[Fixed; 4]> = feature
            .cost
            .iter()
            .map(|(_, amount)| self.eval(Parties::only(who), locals).fixed(amount))
            .collect();
        let cooldown =
            feature.cooldown.as_ref().map_or(0, |turns| self.eval(Parties::only(who), locals).count(turns));
        for ((pool, _), price) in feature.cost.iter().zip(&prices) {
            self.shift(who, *pool, Fixed::ZERO - *price);
        }
        cooldown
    }
}
