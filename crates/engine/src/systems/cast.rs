//! Pays for each chosen action, and puts its effects on the agenda.

use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, Digest, FEW_LOCALS, GrantId, Moment, PoolId, Terms};
use smallvec::SmallVec;

use crate::battles::Battles;
use crate::scene::Scene;
use crate::state::{Action, Battle, Flow, Frame, Intent, Next, Occasion, Origin, Parties, Stage};
use crate::{Abilities, Mana};

pub(crate) fn cast_actions(mut battles: Battles<'_, '_>) {
    battles.each_usually(
        Next::Cast,
        #[inline(always)]
        |scene| scene.cast_plainly(),
        |scene| {
            scene.battle.flow.stage =
                if scene.battle.flow.fight.is_some() { Stage::Acted } else { Stage::StepDone };
            if let Some(who) = scene.battle.flow.actor.filter(|who| scene.is_up(*who)) {
                scene.cast(who);
            }
            scene.next()
        },
    );
}

impl Scene<'_, '_> {
    /// Begins an action in a fight, if nothing has to be told of it and it has no price but plain mana.
    #[inline(always)]
    fn cast_plainly(&mut self) -> Option<Next> {
        let is_heard = self.listens(Moment::AfterAttack) | self.listens(Moment::AfterCast);
        let (rules, Battle { flow, roster, agenda, journal, .. }) = (&self.program.rules, &mut *self.battle);
        let Flow {
            fight: Some(_), actor: Some(who), intent: Intent { action, target: Some(target) }, ..
        } = *flow
        else {
            return None;
        };
        if is_heard
            || journal.recording
            || !roster.stands(who)
            || !roster.stands(target)
            || !agenda.has_room()
        {
            return None;
        }
        let seat = &roster[who];
        let frame = Frame { parties: Parties::acting(who, target), ..Frame::default() };
        let Some(id) = action.grant() else {
            let body =
                Some(rules.classes[seat.class].attack).filter(|body| body.locals as usize <= FEW_LOCALS)?;
            self.tally.known_origin(seat.row, Origin::Attack)?.uses += 1;
            agenda.start(Frame { address: body.start, ..frame }, &[0.0; FEW_LOCALS]);
            flow.stage = Stage::Acted;
            return Some(Next::Resolve);
        };
        let Digest { terms: Some(terms), locals: Some(locals), consumed: false, body, .. } =
            &rules.grants[id].digest
        else {
            return None;
        };
        let (Terms { pool, price, cooldown, .. }, handle) = (*terms, seat.handle);
        let tally =
            self.tally.known_origin(seat.row, Origin::Feature(id)).filter(|_| pool == PoolId::MANA)?;
        let Mana(mana) = self.characters.at_hand(handle)?;
        mana.shift(Fixed::from_millionths(-price.millionths()), rules.pools[PoolId::MANA].min);
        roster.note_pool(who, PoolId::MANA, mana.current);
        if let Some(abilities) = self.characters.at_hand::<Abilities>(handle).filter(|_| cooldown > 0) {
            abilities.start_cooldown(id, cooldown + 1, roster.kit_mut(who));
        }
        tally.uses += 1;
        agenda.start(Frame { address: body.start, origin: Origin::Feature(id), ..frame }, locals);
        flow.stage = Stage::Acted;
        Some(Next::Resolve)
    }

    fn cast(&mut self, who: CharacterId) {
        let (intent @ Intent { action, target }, turn) = (self.battle.flow.intent, self.battle.journal.turn);
        if let Some(grant) = action.grant() {
            self.pay(who, grant);
        }
        let locals = self.locals_of(action);
        let cause = self.announce(who, intent, locals, false, turn);
        let Some(target) = target else { return };
        let (parties, occasion) =
            (Parties::acting(who, target), Occasion { kind: None, using: action.grant() });
        match action {
            Action::Attack => self.raise_later(Moment::AfterAttack, parties, occasion, cause),
            Action::Cast(_) => self.raise_later(Moment::AfterCast, parties, occasion, cause),
            Action::Use(_) => {}
        }
        self.begin(who, action, target, locals, cause);
    }

    fn pay(&mut self, who: CharacterId, id: GrantId) {
        let (feature, locals) = (self.program.rules.feature(id), &self.program.rules.grants[id].locals);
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
        if cooldown > 0
            && let Some(abilities) = self.characters.get_mut::<Abilities>(self.handle(who))
        {
            // The end of this very turn counts one off.
            abilities.start_cooldown(id, cooldown + 1, self.battle.roster.kit_mut(who));
        }
        if feature.consumed {
            self.use_up(who, id);
        }
    }
}
