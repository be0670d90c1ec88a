//! Changes to health, mana and other pools that are not hits.

use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, Formula, Moment, PoolId, Reset};

use super::{standing, triggers};
use crate::character::Read;
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::{Log, Observer};
use crate::state::{Cue, Delivery, EventId, Fall, Task};

/// Whether an effect that only the living can take reaches its target.
pub(super) fn reaches(combat: &Combat<impl Mode>, delivery: &Delivery) -> bool {
    combat.is_up(delivery.to) || (delivery.on_purpose && combat.state.roster[delivery.to].is_present())
}

/// Gives each of a new character's pools its `start`, which can read the others as full.
pub(super) fn fill(combat: &mut Combat<impl Mode>, who: CharacterId) {
    let pools = &combat.program.rules.pools;
    pools.ids().for_each(|pool| _ = combat.shift(who, pool, Fixed::MAX + Fixed::MAX));
    let own = &combat.program.script.profiles[combat.state.roster[who].profile].start;
    let of_ruleset = pools.ids().filter_map(|pool| Some((pool, pools[pool].start.as_ref()?)));
    for (pool, start) in of_ruleset.chain(own.iter().map(|(pool, start)| (*pool, start))) {
        start_over(combat, who, pool, Some(start));
    }
}

/// Gives a pool its `start`, or without one fills it, and returns the change.
fn start_over(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    pool: PoolId,
    start: Option<&Formula>,
) -> Fixed {
    let now = combat.characters.pool(who, pool);
    let start = start.map_or(now.max(), |start| combat.eval_for(who).fixed(start));
    combat.shift(who, pool, start - now.current())
}

/// Takes those of a character's pools back to their start that do so at this moment.
#[inline]
pub(super) fn reset(combat: &mut Combat<impl Mode>, who: CharacterId, moment: Reset, cause: EventId) {
    combat.program.rules.resets[moment as usize].iter().for_each(|pool| reset_one(combat, who, *pool, cause));
}

/// Resets the pools of every character that go back to their start at this moment.
#[inline(always)]
pub(super) fn reset_all(combat: &mut Combat<impl Mode>, moment: Reset, cause: EventId) {
    if !combat.program.rules.resets[moment as usize].is_empty() {
        combat.state.roster.ids().for_each(|who| reset(combat, who, moment, cause));
    }
}

#[inline(never)]
fn reset_one(combat: &mut Combat<impl Mode>, who: CharacterId, pool: PoolId, cause: EventId) {
    let (combatant, line) = (&combat.state.roster[who], combat.observer.working());
    // A reset is no healing, and revives nobody.
    if combatant.is_alive() || (combatant.is_present() && pool != PoolId::HEALTH) {
        let change = start_over(combat, who, pool, combat.program.rules.pools[pool].start.as_ref());
        tell_change(combat, &Delivery::by_rule(who, who, true, cause), pool, change);
        combat.observer.forget_working(line);
    }
}

/// Restores a pool, or with `spend`, takes from it.
pub(super) fn change(
    combat: &mut Combat<impl Mode>,
    delivery: &Delivery,
    pool: PoolId,
    amount: Fixed,
    spend: bool,
) {
    let is_health = pool == PoolId::HEALTH;
    let amount = if is_health { amount.max(Fixed::ZERO) } else { amount };
    if is_health && !reaches(combat, delivery) {
        return;
    } else if is_health && !spend {
        return begin_healing(combat, delivery, amount);
    }
    let change = combat.shift(delivery.to, pool, if spend { Fixed::ZERO - amount } else { amount });
    tell_change(combat, delivery, pool, change);
}

#[inline(always)]
fn tell_change(combat: &mut Combat<impl Mode>, delivery: &Delivery, pool: PoolId, change: Fixed) {
    if change != Fixed::ZERO {
        let cause = narrate::pool(combat, delivery, pool, change);
        if pool == PoolId::HEALTH {
            standing::check(combat, Fall { who: delivery.to, by: delivery.by, cause });
        }
    }
}

fn begin_healing(combat: &mut Combat<impl Mode>, delivery: &Delivery, amount: Fixed) {
    let (healing, cue) =
        (Task::Heal { delivery: *delivery, amount }, delivery.cue(Moment::BeingHealed, delivery.cause));
    let waits = combat.state.moments.has(cue.on) && triggers::hold(combat, healing, &[cue]);
    if !waits {
        heal(combat, delivery, amount);
    }
}

/// Goes on with a healing that has waited for its triggers.
pub(super) fn resume_healing(combat: &mut Combat<impl Mode>, delivery: &Delivery, amount: Fixed) {
    combat.observer.note(Log::unshelve);
    if reaches(combat, delivery) { heal(combat, delivery, amount) } else { combat.observer.forget_working(0) }
}

fn heal(combat: &mut Combat<impl Mode>, delivery: &Delivery, amount: Fixed) {
    let Delivery { to: who, by, origin, .. } = *delivery;
    let healed = combat.shift(who, PoolId::HEALTH, amount);
    let revives = standing::revive(combat, who);
    combat.observer.count(|tally| {
        tally.origin(&combat.state.roster[by], origin).healing += i128::from(healed.millionths())
    });
    let cause = narrate::healing(combat, delivery, healed);
    if revives {
        narrate::revival(combat, Delivery { cause, ..*delivery });
    }
    if healed > Fixed::ZERO {
        triggers::raise(combat, Cue { amount: healed, ..delivery.cue(Moment::Healed, cause) });
    }
}
