//! Keeps what is stored about a character up to date: its summary, its stats, and the pools that they bound.

use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, GrantSet, Id, PoolId, Program, StatSet};

use crate::Stats;
use crate::character::Read;
use crate::scene::Scene;
use crate::state::{Fall, Summary, Task};

impl Scene<'_, '_> {
    fn summarise(&mut self, who: CharacterId) {
        let (Program { rules, uses, .. }, seat) = (self.program, &self.battle.roster[who]);
        let mut summary =
            Summary { moments: rules.classes[seat.class].triggers.moments, ..Summary::default() };
        for borne in self.characters.statuses(seat.handle) {
            let status = &rules.features[borne.status];
            summary.moments = summary.moments.union(status.triggers.moments);
            (summary.has_statuses, summary.skips_turns) = (true, summary.skips_turns | status.skips_turn);
        }
        if !uses.item_moments.is_empty() {
            for carried in
                self.characters.items(seat.handle).iter().filter(|carried| carried.in_effect(rules))
            {
                summary.moments = summary.moments.union(rules.feature(carried.item).triggers.moments);
            }
        }
        self.battle.roster.set_summary(who, summary);
    }

    /// Must follow a change to a character's level before any formula is evaluated.
    pub(crate) fn note_level(&mut self, who: CharacterId) {
        self.battle.roster.readings_mut(who)[self.program.rules.level_reading()] =
            self.characters.experience(self.handle(who)).level.into();
    }

    /// The abilities that a character has off cooldown, and the items that it carries.
    pub(crate) fn kit(&self, who: CharacterId) -> GrantSet {
        let handle = self.handle(who);
        let ready = self.characters.abilities(handle).iter().filter(|known| known.ready_in == 0);
        let items = self.characters.items(handle).iter().map(|carried| carried.item);
        ready.map(|known| known.ability).chain(items).map(GrantSet::of).fold(GrantSet::EMPTY, GrantSet::union)
    }

    /// Must follow every change to a character's abilities or items.
    pub(crate) fn note_kit(&mut self, who: CharacterId) {
        *self.battle.roster.kit_mut(who) = self.kit(who);
    }

    /// Works out everything that follows from the components of a new or restored character, except its pools.
    pub(crate) fn take_stock(&mut self, who: CharacterId) {
        self.note_level(who);
        self.note_kit(who);
        self.refresh(who, StatSet::ALL);
    }

    /// Must follow every change to a character's level, statuses or items in effect. It works out the
    /// `stale` stats again.
    pub(crate) fn refresh(&mut self, who: CharacterId, stale: StatSet) {
        self.summarise(who);
        if stale.is_empty() {
            return;
        }
        let (program, handle) = (self.program, self.handle(who));
        for &stat in program.script.profiles[self.battle.roster[who].profile]
            .stat_order
            .iter()
            .filter(|stat| stale.contains(**stat))
        {
            let value = self.eval_for(who).storable_stat(stat);
            self.battle.roster.readings_mut(who)[program.rules.reading_of(stat)] = value;
            if let Some(stats) = self.characters.get_mut::<Stats>(handle) {
                stats.values[stat.index()] = value;
            }
        }
        for pool in program.rules.pools.ids().filter(|pool| stale.contains(program.rules.pools[*pool].max)) {
            self.resize(who, pool);
        }
    }

    /// A pool is clamped to a new maximum and never raised, unless it keeps its ratio.
    fn resize(&mut self, who: CharacterId, id: PoolId) {
        let (pool, handle) = (&self.program.rules.pools[id], self.handle(who));
        let max = Fixed::new(self.eval_for(who).stat(who, pool.max)).unwrap_or_default().max(pool.min);
        if self.characters.gauge(handle, id).max == max {
            return;
        }
        let Some(gauge) = self.characters.gauge_mut(handle, id) else { return };
        let had_some = gauge.current > Fixed::ZERO;
        if pool.keep_ratio && gauge.max > Fixed::ZERO && had_some {
            gauge.current = gauge.current.scaled(max, gauge.max).max(Fixed::from_millionths(1));
        }
        (gauge.current, gauge.max) = (gauge.current.min(max).max(pool.min), max);
        self.battle.roster.note_pool(who, id, gauge.current);
        if id == PoolId::HEALTH && had_some && gauge.current == Fixed::ZERO {
            self.battle
                .agenda
                .tasks
                .push(Task::Fall { fall: Fall { who, by: who, cause: self.battle.journal.last } });
        }
    }
}
