//! The way of a hit: it is intercepted, mitigated, lands, and is reacted to.

use skirmish_formula::Fixed;
use skirmish_rules::program::{AMOUNT, DEALT, Moment, Moments, PARAMS, PoolId};

use super::{standing, triggers};
use crate::combat::Combat;
use crate::eval::{Access, Mode};
use crate::narrate;
use crate::observe::{Log, Observer};
use crate::state::{Cue, Delivery, Fall, Next, Parties, PendingHit, Task};

/// Puts a hit in flight, unless there are triggers that intercept it. It then waits under them on the agenda.
#[inline(always)]
pub(super) fn strike(combat: &mut Combat<impl Mode>, hit: PendingHit) -> Option<Next> {
    combat.state.pass.hit = Some(hit);
    let may_wait = combat.state.moments.has_any([Moment::Hitting, Moment::BeingHit]);
    if may_wait && intercept(combat) { None } else { Some(Next::Hit) }
}

/// Has the hit in flight wait on the agenda if any trigger intercepts it, and says whether it does. The attacker's
/// triggers see a hit only once.
pub(crate) fn intercept(combat: &mut Combat<impl Mode>) -> bool {
    let Some(hit) = combat.state.pass.hit else { return false };
    let Delivery { to: victim, by: attacker, cause, .. } = hit.delivery;
    let cue = |on, parties| Cue { occasion: hit.occasion(), ..Cue::new(on, parties, cause) };
    let cues = [
        cue(Moment::BeingHit, Parties::answering(victim, attacker)),
        cue(Moment::Hitting, Parties::acting(attacker, victim)),
    ];
    let cues = &cues[..1 + usize::from(attacker != victim && !hit.is_rerouted)];
    let waits = triggers::hold(combat, Task::Hit(hit), cues);
    combat.state.pass.hit.take_if(|_| waits).is_some()
}

/// Whether a hit can land on its victim. A reserve or a defeated character is hit only on purpose.
pub(super) fn reaches(combat: &Combat<impl Mode>, &Delivery { to, on_purpose, .. }: &Delivery) -> bool {
    combat.is_up(to)
        || (on_purpose && (combat.state.roster[to].is_alive() || standing::is_in_play(combat, to)))
}

/// Puts a hit in flight that has waited for its triggers, unless its victim has fallen to one of them.
#[inline(always)]
pub(super) fn resume(combat: &mut Combat<impl Mode>, hit: PendingHit) -> Option<Next> {
    combat.observer.note(Log::unshelve);
    if !reaches(combat, &hit.delivery) {
        combat.observer.forget_working(0);
        credit(combat, &hit.delivery, hit.one_of_several, Fixed::ZERO);
        return None;
    }
    combat.state.pass.hit = Some(hit);
    Some(Next::Hit)
}

/// Tells a hit's list what it has `dealt`.
pub(crate) fn credit(
    combat: &mut Combat<impl Access>,
    delivery: &Delivery,
    one_of_several: bool,
    dealt: Fixed,
) {
    if let Some(start) = delivery.locals {
        let local = &mut combat.state.agenda.locals_from(start)[DEALT];
        *local = dealt.get() + if one_of_several { *local } else { 0.0 };
    }
}

/// Applies the victim's `mitigation` to the hit in flight.
#[inline(always)]
pub(crate) fn mitigate(combat: &mut Combat<impl Mode>) -> Next {
    if let Some(hit @ PendingHit { mitigated: true, .. }) = &combat.state.pass.hit
        && let Some(mitigation) = &combat.class(hit.delivery.to).mitigation
    {
        let mut locals = [0.0; PARAMS];
        locals[AMOUNT] = hit.amount.get();
        let (parties, occasion) = (Parties::affected(hit.delivery.to, hit.delivery.by), hit.occasion());
        let mut eval = combat.eval(parties, &locals).on(occasion);
        let amount = eval.fixed(mitigation).max(Fixed::ZERO);
        if let Some(hit) = &mut combat.state.pass.hit {
            hit.amount = amount;
        }
    }
    combat.state.on_to(Next::Hit)
}

/// Takes the hit in flight from its victim's health.
#[inline(always)]
pub(crate) fn land(combat: &mut Combat<impl Mode>) -> Next {
    let Some(hit) = combat.state.pass.hit else { return combat.state.next() };
    let Delivery { to: who, by, .. } = hit.delivery;
    let Some(health) = combat.pool_mut(who, PoolId::HEALTH) else { return combat.state.next() };
    let (dealt, left) = (health.take(hit.amount), health.current());
    credit(combat, &hit.delivery, hit.one_of_several, dealt);
    if let Some(tally) = combat.observer.tally() {
        tally.hit(&combat.state.roster, &hit, dealt);
    }
    let cause = narrate::hit(combat, &hit, dealt);
    let falls = left == Fixed::ZERO && combat.state.roster[who].is_alive();
    let pass = &mut combat.state.pass;
    if let Some(hit) = &mut pass.hit {
        (hit.dealt, hit.delivery.cause) = (Some(dealt), cause);
    }
    pass.fall = falls.then_some(Fall { who, by, cause });
    if falls {
        Next::Defeat
    } else if combat.state.moments.has_any([Moment::Dealt, Moment::Damaged]) {
        Next::React
    } else {
        combat.state.next()
    }
}

/// Whether any trigger follows a hit or a defeat.
pub(crate) fn has_reactions(moments: Moments) -> bool {
    moments.has_any([Moment::Dealt, Moment::Damaged, Moment::Defeated, Moment::Killed])
}

/// Fires the triggers that follow a hit or a defeat. The last to be raised runs first.
#[inline(never)]
pub(crate) fn react(combat: &mut Combat<impl Mode>) -> Next {
    let (hit, fall) = (combat.state.pass.hit, combat.state.pass.fall);
    let of_hit = hit.map(|hit| Fall { who: hit.delivery.to, by: hit.delivery.by, cause: hit.delivery.cause });
    let Some(Fall { who: victim, by: attacker, cause }) = fall.or(of_hit) else { return combat.state.next() };
    let cue = |on, parties, cause| {
        let plain = Cue::new(on, parties, cause);
        hit.map_or(plain, |hit| Cue {
            occasion: hit.occasion(),
            amount: hit.amount,
            dealt: hit.dealt.unwrap_or_default(),
            ..plain
        })
    };
    // A hit on oneself has no attacker's triggers.
    if fall.is_some() && attacker != victim {
        triggers::raise(combat, cue(Moment::Killed, Parties::acting(attacker, victim), cause));
    }
    let suffered = if fall.is_some() { Moment::Defeated } else { Moment::Damaged };
    triggers::raise(combat, cue(suffered, Parties::answering(victim, attacker), cause));
    if let Some(hit) = hit.filter(|_| attacker != victim) {
        triggers::raise(combat, cue(Moment::Dealt, Parties::acting(attacker, victim), hit.delivery.cause));
    }
    combat.state.next()
}
