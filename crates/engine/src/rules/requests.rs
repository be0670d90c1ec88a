//! Hands each effect that a program's own system has asked for to the rule that it is about.

use skirmish_formula::Fixed;
use skirmish_rules::program::{Moment, PoolId};

use super::effects::{as_move, perform};
use super::{belongings, cards, hit, pools, reserves, statuses, summons, triggers, walk};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::state::{Cue, Delivery, EventId, Next, Occasion, Origin, Parties, PendingHit, Request, Task};

/// Returns the phase that must take over, if any.
#[inline(never)]
pub(super) fn fulfil(
    combat: &mut Combat<impl Mode>,
    request: Request,
    parties: Parties,
    cause: EventId,
) -> Option<Next> {
    let (rules, to, by) = (&combat.program.rules, parties.target, parties.owner);
    let on_purpose = matches!(request, Request::Revive { .. });
    let delivery = Delivery { to, by, origin: Origin::Code, locals: None, on_purpose, quiet: false, cause };
    match request {
        Request::Damage { amount, kind } if combat.is_up(to) => {
            return hit::strike(combat, PendingHit::new(delivery, amount, kind));
        }
        Request::Change { pool, amount } if amount < Fixed::ZERO => {
            pools::change(combat, &delivery, pool, Fixed::ZERO - amount, true)
        }
        Request::Change { pool, amount } => pools::change(combat, &delivery, pool, amount, false),
        Request::Revive { health } => pools::change(combat, &delivery, PoolId::HEALTH, health, false),
        Request::Apply { status, turns, stacks } => {
            statuses::apply(combat, &delivery, status, turns, stacks, &rules.grants[status.into()].locals)
        }
        Request::Remove { status, stacks } => statuses::remove(combat, &delivery, status, stacks),
        Request::Perform { ability } if combat.is_up(by) => {
            perform(combat, &delivery, as_move(ability), as_move(ability).locals(rules))
        }
        Request::Damage { .. } | Request::Perform { .. } => {}
        Request::Summon { profile, level } => summons::summon(combat, &delivery, profile, Some(level)),
        Request::GainXp { xp } => {
            combat.state.agenda.tasks.push(Task::Gain { who: to, xp, quiet: false, shelved: false, cause })
        }
        Request::Give { item, count } => belongings::give(combat, &delivery, item, count),
        Request::Recharge { ability, uses } => belongings::recharge(combat, &delivery, ability, uses),
        Request::Signal { name, amount } => {
            let cause = narrate::signal(combat, &delivery, name, amount);
            let cue = Cue::new(Moment::Signal, Parties::answering(to, by), cause);
            triggers::raise(
                combat,
                Cue { occasion: Occasion { kind: Some(name), using: None }, amount, ..cue },
            );
        }
        Request::EndTurn => combat.state.flow.end_turn(),
        Request::Switch => reserves::begin_switch(combat, by, to, false, cause),
        Request::Shift { by: ranks } => reserves::shift(combat, &delivery, ranks.into()),
        Request::Walk { within: Some(within), steps } => {
            walk::toward(combat, &Delivery { to: by, ..delivery }, &[to], within, steps)
        }
        Request::Walk { steps, .. } => walk::away(combat, &Delivery { to: by, ..delivery }, &[to], steps),
        Request::Push { steps } => walk::push(combat, &delivery, by, steps.into()),
        Request::MoveCards { route, count } => cards::move_cards(combat, &delivery, route, count),
        Request::AddCard { card, pile, count } => cards::add(combat, &delivery, card, pile, count),
    }
    None
}
