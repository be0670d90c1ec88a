//! Changes to health, mana and other pools that are not hits.

use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, Line, Moment, PoolId};

use super::{Effect, Entry};
use crate::EventKind;
use crate::scene::Scene;
use crate::state::{Fall, Frame, Occasion, Parties, Presence, Task};

impl Scene<'_, '_> {
    /// Whether an effect that only the living can take reaches its target.
    #[inline]
    pub(crate) fn reaches(&self, effect: &Effect) -> bool {
        self.is_up(effect.who)
            || (effect.on_purpose && self.battle.roster[effect.who].presence() == Presence::Defeated)
    }

    /// An entry about an effect's target, which its origin's own messages can word.
    pub(crate) fn entry_of(&self, line: Line, effect: &Effect, kind: EventKind) -> Entry {
        let locals = effect.locals.map(|start| &self.battle.agenda.locals[start as usize..]);
        let entry = Entry::new(line, Parties::affected(effect.who, effect.by), kind)
            .topic(effect.origin.name(self.program));
        entry.feature(&self.program.rules, effect.origin.grant(), locals).quiet(effect.quiet)
    }

    /// Adds to a pool within its bounds. Returns the real change and the new content.
    #[inline(always)]
    pub(crate) fn shift(&mut self, who: CharacterId, pool: PoolId, amount: Fixed) -> (Fixed, Fixed) {
        let min = self.program.rules.pools[pool].min;
        let Some(gauge) = self.characters.gauge_mut(self.handle(who), pool) else {
            return Default::default();
        };
        let before = gauge.current;
        gauge.shift(amount, min);
        self.battle.roster.note_pool(who, pool, gauge.current);
        (gauge.current - before, gauge.current)
    }

    /// Restores a pool, or with `spend`, takes from it.
    pub(crate) fn change_pool(&mut self, effect: &Effect, pool: PoolId, amount: Fixed, spend: bool) {
        let is_health = pool == PoolId::HEALTH;
        let amount = if is_health { amount.max(Fixed::ZERO) } else { amount };
        if is_health && !self.reaches(effect) {
            return;
        }
        if is_health && !spend {
            return self.heal(effect, amount);
        }
        let (change, value) = self.shift(effect.who, pool, if spend { Fixed::ZERO - amount } else { amount });
        if change == Fixed::ZERO {
            return;
        }
        let cause = self.log(effect.cause, |scene| {
            let (line, size) = if change < Fixed::ZERO {
                (Line::Spend, Fixed::ZERO - change)
            } else {
                (Line::Restore, change)
            };
            let pool = scene.program.rules.pools[pool].name.clone();
            let kind = EventKind::Pool {
                who: scene.name(effect.who),
                source: scene.name(effect.by),
                pool: pool.clone(),
                amount: change.get(),
                value: value.get(),
            };
            scene.entry_of(line, effect, kind).amount(size).detail(Some(pool))
        });
        if is_health && value == Fixed::ZERO {
            self.battle
                .agenda
                .tasks
                .push(Task::Fall { fall: Fall { who: effect.who, by: effect.by, cause } });
        }
    }

    fn heal(&mut self, effect: &Effect, amount: Fixed) {
        let Effect { who, by, origin, .. } = *effect;
        let (healed, health) = self.shift(who, PoolId::HEALTH, amount);
        let revives = health > Fixed::ZERO && self.battle.roster[who].presence() == Presence::Defeated;
        if revives {
            self.battle.roster.set_presence(who, Presence::Standing);
        }
        if let Some(tally) = self.tally.origin(self.battle.roster[by].row, origin) {
            tally.healing += i128::from(healed.millionths());
        }
        let cause = self.log(effect.cause, |scene| {
            let kind = EventKind::Heal {
                who: scene.name(who),
                source: scene.name(by),
                using: origin.name(scene.program),
                amount: healed.get(),
                health: health.get(),
            };
            scene.entry_of(Line::Heal, effect, kind).amount(healed)
        });
        if revives {
            self.log(cause, |scene| {
                Entry::new(
                    Line::Revive,
                    Parties::affected(who, by),
                    EventKind::Revive { who: scene.name(who), source: scene.name(by) },
                )
                .quiet(effect.quiet)
            });
        }
        if healed > Fixed::ZERO && self.listens(Moment::Healed) {
            let (parties, occasion) = (
                Parties { owner: who, target: by, source: by },
                Occasion { kind: None, using: origin.grant() },
            );
            self.raise(
                Moment::Healed,
                Frame { parties, occasion, cause, ..Frame::default() },
                [healed.get(), 0.0],
            );
        }
    }
}
