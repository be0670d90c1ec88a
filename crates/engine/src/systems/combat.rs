//! A hit is mitigated, and lands.

use std::hint::cold_path;

use skirmish_formula::Fixed;
use skirmish_rules::program::{AMOUNT, DEALT, Line, Moment, PARAMS, PoolId};

use crate::EventKind;
use crate::Health;
use crate::eval::{Eval, Nearby, Sight};
use crate::rules::Effect;
use crate::scene::{Battles, Scene};
use crate::state::{Agenda, Battle, Blow, EventId, Fall, Next, Parties, Presence};

pub(crate) fn mitigate_hits(mut battles: Battles<'_, '_>) {
    battles.each(Next::Hit, |scene| {
        let (program, Battle { flow, roster, agenda, dice, journal, .. }) =
            (scene.program, &mut *scene.battle);
        let Some(blow) = agenda.pass.blow.as_mut().filter(|blow| blow.mitigated) else { return Next::Hit };
        let Some(mitigation) = &program.rules.classes[roster[blow.victim].class].mitigation else {
            return Next::Hit;
        };
        let mut locals = [0.0; PARAMS];
        locals[AMOUNT] = blow.amount.get();
        let parties = Parties::affected(blow.victim, blow.attacker);
        let attempted =
            mitigation.code.attempt(&locals, &mut Nearby { roster, parties: &parties.by_bank(), dice });
        let value = attempted.unwrap_or_else(|progress| {
            cold_path();
            let sight = Sight { program, flow, roster, characters: &*scene.characters };
            Eval::new(sight, dice, journal, parties, &locals).on(blow.occasion()).finish(mitigation, progress)
        });
        blow.amount = journal.store(program, mitigation, value).max(Fixed::ZERO);
        scene.on_to(Next::Hit)
    });
}

pub(crate) fn apply_hits(mut battles: Battles<'_, '_>) {
    battles.each(Next::Hit, |scene| {
        let Battle { agenda: Agenda { pass, locals, .. }, roster, .. } = scene.battle;
        let Some(blow) = &mut pass.blow else { return scene.next() };
        let Blow { attacker, victim, .. } = *blow;
        let (seat, attacker_row) = (&roster[victim], roster[attacker].row);
        let (victim_row, stood) = (seat.row, seat.presence() == Presence::Standing);
        let Some(Health(health)) = scene.characters.get_mut(seat.handle) else {
            return scene.next();
        };
        let dealt = blow.amount.min(health.current);
        health.current = Fixed::from_millionths(health.current.millionths() - dealt.millionths());
        let left = health.current;
        (blow.dealt, pass.fall) = (Some(dealt), None);
        scene.tally.count_hit(attacker_row, victim_row, blow, dealt);
        roster.note_pool(victim, PoolId::HEALTH, left);
        if let Some(start) = blow.locals {
            let local = &mut locals[start as usize + DEALT];
            *local = dealt.get() + if blow.one_of_several { *local } else { 0.0 };
        }
        let cause =
            if scene.battle.journal.recording { scene.apart(|scene| scene.log_hit(dealt, left)) } else { 0 };
        if left == Fixed::ZERO && stood {
            scene.battle.agenda.pass.fall = Some(Fall { who: victim, by: attacker, cause });
            Next::Defeat
        } else if scene.listens(Moment::Dealt) || scene.listens(Moment::Damaged) {
            Next::React
        } else {
            scene.next()
        }
    });
}

impl Scene<'_, '_> {
    /// Logs the hit that has just landed, which is the cause of what follows from it.
    #[cold]
    fn log_hit(&mut self, dealt: Fixed, health: Fixed) -> EventId {
        let Some(blow) = self.battle.agenda.pass.blow else { return 0 };
        let cause = self.log(blow.cause, |scene| {
            let Blow { victim: who, attacker: by, origin, locals, quiet, cause, amount, .. } = blow;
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
        });
        self.battle.agenda.pass.blow = Some(Blow { cause, ..blow });
        cause
    }
}
