//! Changes to health, mana and other pools that are not hits.

use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, Moment, PoolId};

use super::{defeat, triggers};
use crate::character::{Read, Write};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::Observer;
use crate::state::{Cue, Delivery, Fall, Parties, Presence};

/// Whether an effect that only the living can take reaches its target.
#[inline(always)]
pub(super) fn reaches(combat: &Combat<impl Mode>, delivery: &Delivery) -> bool {
    combat.is_up(delivery.to)
        || (delivery.on_purpose && combat.state.roster[delivery.to].presence() == Presence::Defeated)
}

/// Adds to a pool within its bounds, and returns the real change.
#[inline(always)]
pub(super) fn shift(combat: &mut Combat<impl Mode>, who: CharacterId, pool: PoolId, amount: Fixed) -> Fixed {
    combat.characters.pool_mut(who, pool).map_or(Fixed::ZERO, |pool| pool.shift(amount))
}

/// Gives each of a new character's pools its `start`, which can read the others as full.
pub(super) fn fill(combat: &mut Combat<impl Mode>, who: CharacterId) {
    let pools = &combat.program.rules.pools;
    pools.ids().for_each(|pool| _ = shift(combat, who, pool, Fixed::MAX + Fixed::MAX));
    for (pool, start) in pools.ids().filter_map(|pool| Some((pool, pools[pool].start.as_ref()?))) {
        let change = combat.eval_for(who).fixed(start) - combat.characters.pool(who, pool).current();
        shift(combat, who, pool, change);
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
        return heal(combat, delivery, amount);
    }
    let change = shift(combat, delivery.to, pool, if spend { Fixed::ZERO - amount } else { amount });
    if change != Fixed::ZERO {
        let cause = narrate::pool(combat, delivery, pool, change);
        if is_health {
            defeat::check(combat, Fall { who: delivery.to, by: delivery.by, cause });
        }
    }
}

fn heal(combat: &mut Combat<impl Mode>, delivery: &Delivery, amount: Fixed) {
    let Delivery { to: who, by, origin, quiet, .. } = *delivery;
    let healed = shift(combat, who, PoolId::HEALTH, amount);
    let revives = defeat::revive(combat, who);
    combat.observer.count(|tally| {
        tally.origin(&combat.state.roster[by], origin).healing += i128::from(healed.millionths())
    });
    let cause = narrate::healing(combat, delivery, healed);
    if revives {
        narrate::revival(combat, who, by, quiet, cause);
    }
    if healed > Fixed::ZERO {
        let cue = Cue::new(Moment::Healed, Parties::answering(who, by), cause).using(origin.grant());
        triggers::raise(combat, Cue { amount: healed, ..cue });
    }
}
