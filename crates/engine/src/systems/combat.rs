//! A hit is mitigated, and lands.

use skirmish_formula::Fixed;
use skirmish_rules::program::{AMOUNT, DEALT, Formula, Line, Moment, PARAMS, PoolId, Program};

use crate::EventKind;
use crate::Health;
use crate::battles::Battles;
use crate::character::Gauge;
use crate::eval::{Eval, Sight};
use crate::rules::Effect;
use crate::scene::Scene;
use crate::state::{Agenda, Battle, Blow, Fall, Next, Parties, Pass, Roster};

pub(crate) fn mitigate_hits(mut battles: Battles<'_, '_>) {
    battles.each_usually(
        Next::Hit,
        #[inline(always)]
        |scene| {
            let Battle { roster, agenda, .. } = scene.battle;
            if let Some((blow, mitigation, locals)) = to_mitigate(scene.program, roster, &mut agenda.pass) {
                let at_hand = roster.at_hand(Parties::affected(blow.victim, blow.attacker).by_bank(), None);
                let value = mitigation.attempt(&locals, at_hand).ok()?;
                blow.amount = Fixed::new(value).ok()?.max(Fixed::ZERO);
            }
            Some(Next::Hit)
        },
        |scene| {
            let (program, Battle { flow, roster, agenda, dice, journal, .. }) =
                (scene.program, &mut *scene.battle);
            if let Some((blow, mitigation, locals)) = to_mitigate(program, roster, &mut agenda.pass) {
                let sight = Sight { program, flow, roster, characters: &*scene.characters };
                let eval =
                    Eval::new(sight, dice, journal, Parties::affected(blow.victim, blow.attacker), &locals);
                blow.amount = eval.on(blow.occasion()).fixed(mitigation).max(Fixed::ZERO);
            }
            scene.on_to(Next::Hit)
        },
    );
}

/// The hit in flight, if it is to be mitigated, with the formula for that and its locals.
#[inline(always)]
fn to_mitigate<'a>(
    program: &'a Program,
    roster: &Roster,
    pass: &'a mut Pass,
) -> Option<(&'a mut Blow, &'a Formula, [f64; PARAMS])> {
    let blow = pass.blow.as_mut().filter(|blow| blow.mitigated)?;
    let mitigation = program.rules.classes[roster[blow.victim].class].mitigation.as_ref()?;
    let mut locals = [0.0; PARAMS];
    locals[AMOUNT] = blow.amount.get();
    Some((blow, mitigation, locals))
}

pub(crate) fn apply_hits(mut battles: Battles<'_, '_>) {
    battles.each_usually(
        Next::Hit,
        #[inline(always)]
        |scene| {
            let Battle { agenda, roster, journal, .. } = &*scene.battle;
            let blow = agenda.pass.blow.as_ref().filter(|_| !journal.recording)?;
            let (attacker, victim) = (&roster[blow.attacker], &roster[blow.victim]);
            let Health(health) = scene.characters.at_hand(victim.handle)?;
            let dealt = blow.amount.min(health.current);
            scene.tally.count_hit(attacker.row, victim.row, blow, dealt)?;
            let left = land(scene.battle, health, dealt)?;
            Some(scene.after_hit(left))
        },
        |scene| scene.apply_hit().unwrap_or_else(|| scene.next()),
    );
}

/// Takes what the hit in flight has `dealt` from its victim's `health`, and returns what is left.
#[inline(always)]
fn land(Battle { agenda, roster, .. }: &mut Battle, health: &mut Gauge, dealt: Fixed) -> Option<Fixed> {
    let Agenda { pass: Pass { blow: Some(blow), fall, .. }, locals, .. } = agenda else { return None };
    let left = Fixed::from_millionths(health.current.millionths() - dealt.millionths());
    (health.current, blow.dealt, *fall) = (left, Some(dealt), None);
    roster.note_pool(blow.victim, PoolId::HEALTH, left);
    if let Some(start) = blow.locals {
        let local = &mut locals[start as usize + DEALT];
        *local = dealt.get() + if blow.one_of_several { *local } else { 0.0 };
    }
    Some(left)
}

impl Scene<'_, '_> {
    fn apply_hit(&mut self) -> Option<Next> {
        let blow = self.battle.agenda.pass.blow?;
        let (attacker, victim) = (&self.battle.roster[blow.attacker], &self.battle.roster[blow.victim]);
        let Health(health) = self.characters.get_mut(victim.handle)?;
        let dealt = blow.amount.min(health.current);
        if blow.attacker != blow.victim {
            self.tally.origin(attacker.row, blow.origin);
        }
        self.tally.count_hit(attacker.row, victim.row, &blow, dealt);
        let left = land(self.battle, health, dealt)?;
        if self.battle.journal.recording {
            self.log_hit(dealt, left);
        }
        Some(self.after_hit(left))
    }

    /// What follows from the hit that has landed, if its victim has this much health `left`.
    #[inline(always)]
    fn after_hit(&mut self, left: Fixed) -> Next {
        let Battle { agenda: Agenda { pass, .. }, roster, .. } = self.battle;
        if let Some(Blow { victim: who, attacker: by, cause, .. }) = pass.blow
            && left == Fixed::ZERO
            && roster.stands(who)
        {
            pass.fall = Some(Fall { who, by, cause });
            Next::Defeat
        } else if self.listens(Moment::Dealt) | self.listens(Moment::Damaged) {
            Next::React
        } else {
            self.next()
        }
    }

    /// Logs the hit that has just landed, which is the cause of what follows from it.
    #[cold]
    fn log_hit(&mut self, dealt: Fixed, health: Fixed) {
        let Some(blow) = self.battle.agenda.pass.blow else { return };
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
    }
}
