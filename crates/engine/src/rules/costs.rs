//! What actions and reactions cost: a check, and then the payment.

use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, Cost, Formula, PoolId};

use crate::character::Read;
use crate::combat::Combat;
use crate::eval::{Access, Mode};
use crate::narrate;

/// The first pool that cannot pay its part of a cost. `price` evaluates the amounts that are not constants.
#[inline(always)]
pub(super) fn lacking<'a, M: Access>(
    combat: &mut Combat<'a, M>,
    who: CharacterId,
    cost: &Cost,
    mut price: impl FnMut(&mut Combat<'a, M>, &Formula) -> Fixed,
) -> Option<PoolId> {
    for &(pool, ref amount) in cost {
        let price = amount.known.unwrap_or_else(|| price(combat, amount));
        let (left, min) =
            (combat.characters.pool(who, pool).current() - price, combat.program.rules.pools[pool].min);
        // A price in health must leave its payer standing.
        if left < min || (pool == PoolId::HEALTH && left == min && combat.stands(who)) {
            return Some(pool);
        }
    }
    None
}

/// What was paid from each pool of a cost.
pub(super) type Prices = smallvec::SmallVec<[Fixed; 4]>;

/// Takes a cost. All its prices are settled before any is paid, as they were when they were checked.
#[inline(always)]
pub(super) fn charge<'a, M: Mode>(
    combat: &mut Combat<'a, M>,
    who: CharacterId,
    cost: &Cost,
    mut price: impl FnMut(&mut Combat<'a, M>, &Formula) -> Fixed,
) -> Prices {
    let mut prices = Prices::new();
    for (_, amount) in cost {
        prices.push(amount.known.unwrap_or_else(|| price(combat, amount)));
    }
    for ((pool, _), price) in cost.iter().zip(&prices) {
        // A negative price revives nobody.
        if *pool != PoolId::HEALTH || combat.state.roster[who].is_alive() {
            spend(combat, who, *pool, *price);
        }
    }
    prices
}

/// Takes a price from a pool.
#[inline(always)]
pub(super) fn spend(combat: &mut Combat<impl Mode>, who: CharacterId, pool: PoolId, price: Fixed) {
    let change = combat.shift(who, pool, Fixed::ZERO - price);
    if change != Fixed::ZERO {
        narrate::silent_change(combat, who, pool, change);
    }
}
