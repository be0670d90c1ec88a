//! Fires the triggers that follow a hit or a defeat.

use skirmish_rules::program::{Moment, Uses};

use crate::battles::Battles;
use crate::state::{Frame, Next, Parties};

/// Whether any trigger follows a hit or a defeat.
pub(crate) fn is_needed(uses: &Uses) -> bool {
    [Moment::Dealt, Moment::Damaged, Moment::Defeated, Moment::Killed].iter().any(|on| uses.moments.has(*on))
}

pub(crate) fn fire_reactions(mut battles: Battles<'_, '_>) {
    battles.each(Next::React, |scene| {
        let (blow, fall) = (scene.battle.agenda.pass.blow, scene.battle.agenda.pass.fall);
        let of_blow = blow.map(|blow| (blow.victim, blow.attacker, blow.cause));
        let Some((victim, attacker, cause)) = fall.map(|fall| (fall.who, fall.by, fall.cause)).or(of_blow)
        else {
            return scene.next();
        };
        let (occasion, values) = blow.map_or(Default::default(), |blow| {
            (blow.occasion(), [blow.amount.get(), blow.dealt.unwrap_or_default().get()])
        });
        let (striking, struck) = (
            Parties::acting(attacker, victim),
            Parties { owner: victim, target: attacker, source: attacker },
        );
        // The last to be pushed runs first. A hit on oneself has no attacker's triggers.
        let reactions = [
            (Moment::Killed, striking, cause, fall.is_some() && attacker != victim),
            (if fall.is_some() { Moment::Defeated } else { Moment::Damaged }, struck, cause, true),
            (
                Moment::Dealt,
                striking,
                blow.map_or(cause, |blow| blow.cause),
                blow.is_some() && attacker != victim,
            ),
        ];
        for (on, parties, cause, applies) in reactions {
            if applies && scene.listens(on) {
                scene.raise(on, Frame { parties, occasion, cause, ..Frame::default() }, values);
            }
        }
        scene.next()
    });
}
