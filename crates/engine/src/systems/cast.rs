//! Pays for each chosen action, and puts its effects on the agenda.

use std::hint::select_unpredictable;

use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, GrantId, Moment};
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
            Action::Attack => self.carry_out(who, Action::Attack, Some(Moment::AfterAttack)),
            action => self.pay_and_carry_out(who, action),
        }
    }

    #[inline(never)]
    fn pay_and_carry_out(&mut self, who: CharacterId, action: Action) -> bool {
        let Some(grant) = action.grant() else { return false };
        self.pay(who, grant, action);
        self.carry_out(who, action, matches!(action, Action::Cast(_)).then_some(Moment::AfterCast))
    }

    #[inline(always)]
    fn carry_out(&mut self, who: CharacterId, action: Action, after: Option<Moment>) -> bool {
        let (locals, target) = (self.locals_of(action), self.battle.flow.intent.target);
        let cause = self.announce(who, Intent { action, target }, locals, false, self.battle.journal.turn);
        let Some(target) = target else { return false };
        if let Some(after) = after {
            self.raise_later(
                after,
                Parties::acting(who, target),
                Occasion { kind: None, using: action.grant() },
                cause,
            );
        }
        self.begin(who, action, target, locals, cause);
        true
    }

    #[inline(always)]
    fn pay(&mut self, who: CharacterId, grant: GrantId, action: Action) {
        let (feature, locals) = (self.program.rules.feature(grant), self.locals_of(action));
        // All prices are settled before any is paid, as they were when they were checked.
        let prices: SmallVec<[Fixed; 4]> =
            feature.cost.iter().map(|(_, amount)| self.amount_for(who, locals, amount)).collect();
        let cooldown =
            feature.cooldown.as_ref().map_or(0, |turns| self.eval(Parties::only(who), locals).count(turns));
        for ((pool, _), price) in feature.cost.iter().zip(&prices) {
            self.shift(who, *pool, Fixed::ZERO - *price);
        }
        if cooldown > 0
            && let Some(abilities) = self.characters.get_mut::<Abilities>(self.handle(who))
        {
            // The end of this very turn counts one off.
            for known in &mut abilities.list {
                known.ready_in = select_unpredictable(known.ability == grant, cooldown + 1, known.ready_in);
            }
        }
        if feature.consumed {
            self.use_up(who, grant);
        }
    }
}
