//! Keeps a character's stored stats, and the pools that they bound, in step with its level and modifiers.

use skirmish_formula::Fixed;
use skirmish_rules::program::{Attribute, CharacterId, PoolId};

use super::standing;
use crate::character::{Part, Read, Stale, Stats, Store};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::Observer;
use crate::state::Fall;

/// Changes one of a character's components, and works out the stats that this puts out of date. False if
/// the character is gone.
#[inline(always)]
pub(super) fn alter<T: Part>(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    change: impl FnOnce(&mut T) -> Stale,
) -> bool {
    combat.part_mut(who).map(change).map(|stale| refresh(combat, who, stale)).is_some()
}

pub(crate) fn refresh(combat: &mut Combat<impl Mode>, who: CharacterId, Stale(stale): Stale) {
    let (rules, script) = (&combat.program.rules, &combat.program.script);
    let Some(bases) = combat.characters.get(who).map(Stats::bases).filter(|_| !stale.is_empty()) else {
        return;
    };
    for &stat in script.profiles[bases].stat_order.iter().filter(|stat| stale.contains(**stat)) {
        let value = combat.eval_for(who).storable_stat(stat);
        if let Some(stats) = combat.part_mut::<Stats>(who) {
            stats.store(stat, value);
        }
    }
    for pool in rules.pools.ids().filter(|pool| stale.contains(rules.pools[*pool].max)) {
        resize(combat, who, pool);
    }
}

fn resize(combat: &mut Combat<impl Mode>, who: CharacterId, id: PoolId) {
    let (rules, before) = (&combat.program.rules.pools[id], combat.characters.pool(who, id));
    let max = combat.eval_for(who).attribute(who, Attribute::Stat(rules.max));
    let after = before.resized(rules, Fixed::new(max).unwrap_or_default());
    if after == before {
        return;
    }
    if let Some(pool) = combat.pool_mut(who, id) {
        *pool = after;
    }
    let cause = combat.observer.event(|log| log.last);
    if combat.state.roster[who].is_present() {
        narrate::silent_change(combat, who, id, after.current() - before.current());
    }
    if id == PoolId::HEALTH && before.current() > Fixed::ZERO {
        standing::check(combat, Fall { who, by: who, cause });
    }
}
