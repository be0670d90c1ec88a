//! Experience and level-ups, and bringing a new character to its level.

use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, Id, Line, MAX_LEVEL, Moment, PoolId, StatSet};
use smallvec::SmallVec;

use crate::EventKind;
use crate::Experience;
use crate::Stats;
use crate::battles::Battles;
use crate::character::Read;
use crate::rules::Entry;
use crate::scene::Scene;
use crate::state::{EventId, Next, Parties, Task};

pub(crate) fn gain_levels(mut battles: Battles<'_, '_>) {
    battles.each(Next::Experience, |scene| {
        loop {
            match scene.battle.agenda.tasks.pop() {
                Some(Task::Gain { who, xp, quiet, cause }) => scene.gain(who, xp, quiet, cause),
                Some(Task::CheckLevel { who, cause }) => scene.check_level(who, cause),
                Some(Task::LevelUp { who, cause }) => scene.level_up(who, cause),
                Some(Task::Refresh { who }) => scene.take_stock(who),
                Some(Task::Enter { who, by, quiet, cause }) => {
                    scene.enter(who);
                    if by.is_some() {
                        scene.join(who, by, quiet, cause);
                    }
                }
                _ => {}
            }
            let next = scene.next();
            if next != Next::Experience || scene.battle.dice.wants_break() {
                break next;
            }
        }
    });
}

impl Scene<'_, '_> {
    fn gain(&mut self, who: CharacterId, xp: Fixed, quiet: bool, cause: EventId) {
        let Some(experience) = self.characters.get_mut::<Experience>(self.handle(who)) else { return };
        let xp = xp.max(Fixed::ZERO);
        experience.xp = (experience.xp + xp).min(Fixed::MAX);
        let cause = self.log(cause, |scene| {
            Entry::new(Line::Xp, Parties::only(who), EventKind::Xp { who: scene.name(who), amount: xp.get() })
                .amount(xp)
                .quiet(quiet)
        });
        self.check_level(who, cause);
    }

    fn check_level(&mut self, who: CharacterId, cause: EventId) {
        let (rules, handle) = (&self.program.rules.experience, self.handle(who));
        let below_cap = rules.max_level.is_none_or(|cap| self.characters.experience(handle).level < cap);
        let Some(formula) = rules.needed.as_ref().filter(|_| below_cap) else { return };
        let working = self.battle.journal.working.len();
        let needed = self.eval_for(who).fixed(formula);
        if needed <= Fixed::ZERO {
            return self.fail(
                formula.span,
                format!("a level cannot take {needed} experience"),
                "keep `needed` above 0",
            );
        }
        let Some(experience) =
            self.characters.get_mut::<Experience>(handle).filter(|experience| experience.xp >= needed)
        else {
            return self.battle.journal.working.truncate(working);
        };
        experience.xp = if rules.carry_over { experience.xp - needed } else { Fixed::ZERO };
        self.battle.agenda.tasks.push(Task::CheckLevel { who, cause });
        self.level_up(who, cause);
    }

    fn level_up(&mut self, who: CharacterId, cause: EventId) {
        let level = self.characters.experience(self.handle(who)).level + 1;
        if level > MAX_LEVEL {
            return self.fail(
                self.step_span(),
                format!("{} went past the limit of level 100,000", self.name(who)),
                "give `experience` a `max_level`",
            );
        }
        self.grow(who, 1);
        let cause = self.log(cause, |scene| {
            Entry::new(Line::LevelUp, Parties::only(who), EventKind::LevelUp { who: scene.name(who), level })
        });
        self.raise_own(Moment::LevelUp, who, cause);
    }

    /// Adds levels, and for each of them the growth as it is worked out for the last.
    fn grow(&mut self, who: CharacterId, levels: u32) {
        let (rules, handle) = (&self.program.rules, self.handle(who));
        let Some(experience) = self.characters.get_mut::<Experience>(handle) else { return };
        experience.level += levels;
        self.note_level(who);
        let growth = &rules.classes[self.battle.roster[who].class].growth;
        let gains: SmallVec<[Fixed; 8]> =
            growth.iter().map(|(_, amount)| self.eval_for(who).fixed(amount)).collect();
        if let Some(stats) = self.characters.get_mut::<Stats>(handle).filter(|_| !growth.is_empty()) {
            stats.grown.resize(rules.stats.len(), Fixed::ZERO);
            for ((stat, _), gain) in growth.iter().zip(gains) {
                stats.grown[stat.index()] +=
                    Fixed::from_millionths(gain.millionths().saturating_mul(levels.into()));
            }
        }
        self.refresh(who, StatSet::ALL);
    }

    /// Growth is applied, no trigger fires, and pools start full.
    fn enter(&mut self, who: CharacterId) {
        let (program, handle, working) = (self.program, self.handle(who), self.battle.journal.working.len());
        let profile = &program.script.profiles[self.battle.roster[who].profile];
        let Some(experience) = self.characters.get_mut::<Experience>(handle) else { return };
        experience.level = 1;
        self.take_stock(who);
        let steady =
            program.rules.classes[profile.class].growth.iter().all(|(_, amount)| amount.constant.is_some());
        let (times, levels) =
            if steady { (u32::from(profile.level > 1), profile.level - 1) } else { (profile.level - 1, 1) };
        for _ in 0..times {
            if self.count_effect() {
                self.grow(who, levels);
            }
        }
        self.battle.journal.working.truncate(working);
        for pool in program.rules.pools.ids() {
            self.shift(who, pool, Fixed::MAX + Fixed::MAX);
        }
        for (pool, start) in program
            .rules
            .pools
            .ids()
            .filter_map(|pool| Some((pool, program.rules.pools[pool].start.as_ref()?)))
        {
            let change = self.eval_for(who).fixed(start) - self.characters.gauge(handle, pool).current;
            self.shift(who, pool, change);
        }
        if self.health(who) == Fixed::ZERO {
            let base = &profile.stats[program.rules.pools[PoolId::HEALTH].max];
            let span = base.as_ref().map_or(self.step_span(), |base| base.span);
            self.fail(
                span,
                format!("{} would start with no health", self.name(who)),
                "keep `max_health`, and the start of health, above 0",
            );
        }
    }
}
