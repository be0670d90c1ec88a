//! Keeps stored stats, and the pools that they bound, up to date.

use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, Id, PoolId, StatSet};

use crate::character::Read;
use crate::scene::Scene;
use crate::state::{Fall, Task};

impl Scene<'_, '_, '_> {
    /// Works out the `stale` stats of a character again, after a change to its level or modifiers.
    pub(crate) fn refresh(&mut self, who: CharacterId, stale: StatSet) {
        if stale.is_empty() {
            return;
        }
        let (program, entity) = (self.program, self.entity(who));
        for &stat in program.script.profiles[self.roster[who].profile]
            .stat_order
            .iter()
            .filter(|stat| stale.contains(**stat))
        {
            let value = self.eval_for(who).storable_stat(stat);
            self.roster.stats_mut(who)[stat.index()] = value;
            if let Ok(mut stats) = self.characters.stats.get_mut(entity) {
                stats.values[stat.index()] = value;
            }
        }
        for pool in program.rules.pools.ids().filter(|pool| stale.contains(program.rules.pools[*pool].max)) {
            self.resize(who, pool);
        }
    }

    /// A pool is clamped to a new maximum and never raised, unless it keeps its ratio.
    fn resize(&mut self, who: CharacterId, id: PoolId) {
        let (pool, entity) = (&self.program.rules.pools[id], self.entity(who));
        let max = Fixed::new(self.eval_for(who).stat(who, pool.max)).unwrap_or_default().max(pool.min);
        if self.characters.gauge(entity, id).max == max {
            return;
        }
        let Some(gauge) = self.characters.gauge_mut(entity, id) else { return };
        let had_some = gauge.current > Fixed::ZERO;
        if pool.keep_ratio && gauge.max > Fixed::ZERO && had_some {
            gauge.current = gauge.current.scaled(max, gauge.max).max(Fixed::from_millionths(1));
        }
        (gauge.current, gauge.max) = (gauge.current.min(max).max(pool.min), max);
        if id == PoolId::HEALTH && had_some && gauge.current == Fixed::ZERO {
            self.agenda.tasks.push(Task::Fall { fall: Fall { who, by: who, cause: self.journal.last } });
        }
    }
}
