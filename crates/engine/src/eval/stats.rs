//! Works out a stat from its base, its growth and its modifiers.

use skirmish_formula::{Binary, Env};
use skirmish_rules::program::{CharacterId, Feature, GrantId, Id, Modifier, Operation, STACKS, StatId};

use super::{Eval, Mode, Sight};
use crate::character::{Read, Status};
use crate::state::Parties;

const MAX_DEPTH: u8 = 32;

/// A modifier that is in effect, with what its formula needs.
pub(super) struct Active<'a> {
    pub(super) modifier: &'a Modifier,
    pub(super) from: GrantId,
    pub(super) stacks: f64,
    source: CharacterId,
    locals: &'a [f64],
}

impl<'a, C: Read> Sight<'a, C> {
    /// Calls `visit` with each modifier of a character's stat: its items', then its statuses'.
    #[inline]
    pub(super) fn modifiers(self, who: CharacterId, stat: StatId, mut visit: impl FnMut(Active<'a>)) {
        let (rules, handle) = (&self.program.rules, self.roster[who].handle);
        let of_stat =
            |feature: &'a Feature| feature.modifiers.iter().filter(move |modifier| modifier.stat == stat);
        for carried in self.characters.items(handle) {
            let grant = &rules.grants[carried.item];
            if !(grant.digest.modifies.contains(stat) && carried.in_effect(rules)) {
                continue;
            }
            for modifier in of_stat(&rules.features[grant.feature]) {
                visit(Active {
                    modifier,
                    from: carried.item,
                    stacks: 1.0,
                    source: who,
                    locals: &grant.locals,
                });
            }
        }
        for Status { status, source, locals, .. } in self.characters.statuses(handle) {
            for modifier in of_stat(&rules.features[*status]) {
                visit(Active {
                    modifier,
                    from: (*status).into(),
                    stacks: locals[STACKS],
                    source: *source,
                    locals,
                });
            }
        }
    }
}

impl<'a, C: Read> Eval<'a, C> {
    #[inline]
    pub(crate) fn stat(&mut self, who: CharacterId, stat: StatId) -> f64 {
        let stored = self.sight.roster.reading(who, self.sight.program.rules.reading_of(stat));
        if stored.is_nan() { self.live_stat(who, stat) } else { stored }
    }

    /// A stat that is not stored, because what it reads keeps changing.
    #[cold]
    pub(super) fn live_stat(&mut self, who: CharacterId, stat: StatId) -> f64 {
        if self.mode.storing {
            self.mode.unstorable = true;
        } else if self.mode.depth == MAX_DEPTH {
            let message = "stats that read changing values are nested past the limit of 32";
            self.refuse(message.into(), "shorten the chain of stats that read one another");
        } else if self.exert(1) {
            let mode = Mode { depth: self.mode.depth + 1, muted: true, ..self.mode };
            return Eval { mode, ..self.nested(Parties::only(who), &[]) }.work_out(stat);
        }
        1.0
    }

    /// The value to store for one of the owner's stats: NaN if it must be worked out on each reading.
    pub(crate) fn storable_stat(mut self, stat: StatId) -> f64 {
        (self.mode.storing, self.mode.muted) = (true, true);
        let value = self.work_out(stat);
        if self.mode.unstorable { f64::NAN } else { value }
    }

    /// One of the owner's stats before its modifiers, and how much of that is growth.
    #[inline(always)]
    pub(super) fn base(&mut self, stat: StatId) -> (f64, f64) {
        let seat = &self.sight.roster[self.owner()];
        let Some(formula) = &self.sight.program.script.profiles[seat.profile].stats[stat] else {
            return (0.0, 0.0);
        };
        let grown = self
            .sight
            .characters
            .get::<crate::Stats>(seat.handle)
            .and_then(|stats| stats.grown.get(stat.index()))
            .map_or(0.0, |grown| grown.get());
        self.blame = &formula.span;
        self.mode.unstorable |= self.mode.storing && formula.volatile;
        (formula.constant.unwrap_or_else(|| self.value(formula)) + grown, grown)
    }

    /// What one stack of a modifier amounts to.
    pub(super) fn modifier_amount(&mut self, active: &Active<'a>) -> f64 {
        if let Some(amount) = active.modifier.amount.constant {
            return amount;
        }
        self.mode.unstorable |= self.mode.storing && active.modifier.amount.volatile;
        let mut inner = self.nested(Parties::affected(self.owner(), active.source), active.locals);
        let amount = inner.value(&active.modifier.amount);
        self.mode.unstorable = inner.mode.unstorable;
        amount
    }

    fn work_out(&mut self, stat: StatId) -> f64 {
        let (mut sum, mut percent, mut factor) = (self.base(stat).0, 100.0, 1.0);
        self.sight.modifiers(self.owner(), stat, |active| {
            let amount = self.modifier_amount(&active);
            match active.modifier.operation {
                Operation::Add => sum += amount * active.stacks,
                Operation::Percent => percent += amount * active.stacks,
                Operation::Multiply if active.stacks == 1.0 => factor *= amount,
                Operation::Multiply => match Binary::Pow.apply(amount, active.stacks) {
                    Ok(power) => factor *= power,
                    Err(error) => self.fail(error),
                },
            }
        });
        self.store(sum * (percent / 100.0) * factor).get()
    }
}
