//! A hit is mitigated, and lands.

use skirmish_formula::Fixed;
use skirmish_rules::program::{AMOUNT, DEALT, Line, Moment, PARAMS};

use crate::EventKind;
use crate::rules::Effect;
use crate::scene::{Battles, Scene};
use crate::state::{Blow, Fall, Next, Parties};

pub(crate) fn mitigate_hits(mut battles: Battles<'_, '_>) {
    battles.each(Next::Hit, |scene| {
        let Some(mut blow) = scene.agenda.pass.blow.filter(|blow| blow.mitigated) else { return Next::Hit };
        let Some(mitigation) = &scene.program.rules.classes[scene.roster[blow.victim].class].mitigation
        else {
            return Next::Hit;
        };
        let mut locals = [0.0; PARAMS];
        locals[AMOUNT] = blow.amount.get();
        blow.amount = scene
            .eval(Parties::affected(blow.victim, blow.attacker), &locals)
            .on(blow.occasion())
            .fixed(mitigation)
            .max(Fixed::ZERO);
        scene.agenda.pass.blow = Some(blow);
        scene.on_to(Next::Hit)
    });
}

pub(crate) fn apply_hits(mut battles: Battles<'_, '_>) {
    battles.each(Next::Hit, |scene| {
        let Some(mut blow) = scene.agenda.pass.blow else { return scene.next() };
        let Ok(mut health) = scene.characters.health.get_mut(scene.roster[blow.victim].entity) else {
            return scene.next();
        };
        let dealt = blow.amount.min(health.0.current);
        health.0.current -= dealt;
        let left = health.0.current;
        scene.account_for(&blow, dealt);
        (blow.dealt, blow.cause) = (Some(dealt), scene.log_hit(&blow, dealt, left));
        scene.agenda.pass.blow = Some(blow);
        scene.agenda.pass.fall = None;
        if left == Fixed::ZERO && scene.roster.stands(blow.victim) {
            scene.agenda.pass.fall = Some(Fall { who: blow.victim, by: blow.attacker, cause: blow.cause });
            Next::Defeat
        } else if scene.listens(Moment::Dealt) || scene.listens(Moment::Damaged) {
            Next::React
        } else {
            scene.next()
        }
    });
}

impl Scene<'_, '_, '_> {
    /// Tells the list that dealt a hit, and the tally, what came of it.
    #[inline(always)]
    fn account_for(&mut self, blow: &Blow, dealt: Fixed) {
        if let Some(start) = blow.locals {
            let local = &mut self.agenda.locals[start as usize + DEALT];
            *local = dealt.get() + if blow.one_of_several { *local } else { 0.0 };
        }
        let Some(victim) = self.tally.rows.get_mut(self.roster[blow.victim].row as usize) else { return };
        victim.taken += i128::from(dealt.millionths());
        if let Some(tally) = self
            .tally
            .origin(self.roster[blow.attacker].row, blow.origin)
            .filter(|_| blow.attacker != blow.victim)
        {
            tally.hits += 1;
            tally.damage += i128::from(dealt.millionths());
            tally.overkill += i128::from((blow.amount - dealt).millionths());
        }
    }

    #[inline(always)]
    fn log_hit(&mut self, blow: &Blow, dealt: Fixed, health: Fixed) -> crate::state::EventId {
        self.log(blow.cause, |scene| {
            let Blow { victim: who, attacker: by, origin, locals, quiet, cause, amount, .. } = *blow;
            let kind = blow.kind.map(|kind| scene.program.rules.words[kind].text.clone());
            let event = EventKind::Damage {
                who: scene.name(who),
                source: scene.name(by),
                using: origin.name(scene.program),
                kind: kind.clone(),
                amount: amount.get(),
                dealt: dealt.get(),
                health: health.get(),
            };
            let entry = scene.entry_of(
                Line::Damage,
                &Effect { who, by, origin, locals, on_purpose: false, quiet, cause },
                event,
            );
            entry.amount(amount).local(DEALT, dealt.get()).detail(kind).on(blow.occasion())
        })
    }
}
