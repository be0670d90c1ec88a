//! Works out a stat from its base, its growth and its modifiers.

use skirmish_formula::{Binary, Env};
use skirmish_rules::program::{CharacterId, GrantId, Modifier, Operation, STACKS, StatId};

use super::formula::{Eval, Nesting};
use super::mode::Access;
use crate::character::{Read, Stats, Store};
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

impl<'a, A: Access> Eval<'a, A> {
    /// A stat that is not stored, because what it reads keeps changing.
    #[inline(never)]
    pub(super) fn live_stat(&mut self, who: CharacterId, stat: StatId) -> f64 {
        if self.nesting.storing {
            self.nesting.unstorable = true;
        } else if self.nesting.depth == MAX_DEPTH {
            let message = "stats that read changing values are nested past the limit of 32";
            self.refuse(message.into(), "shorten the chain of stats that read one another");
        } else if self.count_work(1) {
            let nesting = Nesting { depth: self.nesting.depth + 1, muted: true, ..self.nesting };
            return Eval { nesting, ..self.nested(Parties::only(who), &[]) }.work_out(stat);
        }
        1.0
    }

    /// The value of one of the owner's stats, unless it must be worked out on each reading.
    pub(crate) fn storable_stat(mut self, stat: StatId) -> Option<f64> {
        (self.nesting.storing, self.nesting.muted) = (true, true);
        Some(self.work_out(stat)).filter(|_| !self.nesting.unstorable)
    }

    fn work_out(&mut self, stat: StatId) -> f64 {
        let (mut sum, mut percent, mut factor) = (self.base(stat).0, 100.0, 1.0);
        self.each_modifier(stat, |eval, active| {
            let amount = eval.modifier_amount(&active);
            match active.modifier.operation {
                Operation::Add => sum += amount * active.stacks,
                Operation::Percent => percent += amount * active.stacks,
                Operation::Multiply if active.stacks == 1.0 => factor *= amount,
                Operation::Multiply => match Binary::Pow.apply(amount, active.stacks) {
                    Ok(power) => factor *= power,
                    Err(error) => eval.fail(error),
                },
            }
        });
        self.store(sum * (percent / 100.0) * factor).get()
    }

    /// One of the owner's stats before its modifiers, and how much of that is growth.
    #[inline(always)]
    pub(super) fn base(&mut self, stat: StatId) -> (f64, f64) {
        let stats = self.characters.get::<Stats>(self.owner());
        let bases = stats.map_or_else(|| self.roster[self.owner()].profile, Stats::bases);
        let Some(formula) = &self.program.script.profiles[bases].stats[stat] else { return (0.0, 0.0) };
        let grown = stats.map_or(0.0, |stats| stats.grown(stat).get());
        self.nesting.unstorable |= self.nesting.storing && formula.volatile;
        (self.value(formula) + grown, grown)
    }

    /// Calls `visit` with each modifier of one of the owner's stats: its items', then its statuses'.
    #[inline(always)]
    pub(super) fn each_modifier(&mut self, stat: StatId, mut visit: impl FnMut(&mut Self, Active<'a>)) {
        let (rules, characters, who) = (&self.program.rules, self.characters, self.owner());
        let of_stat = |from: GrantId| {
            rules.feature(from).modifiers.iter().filter(move |modifier| modifier.stat == stat)
        };
        for carried in characters.items(who).iter().filter(|carried| carried.in_effect(rules)) {
            let (from, locals) = (carried.item, &rules.grants[carried.item].locals);
            of_stat(from).for_each(|modifier| {
                visit(self, Active { modifier, from, stacks: 1.0, source: who, locals })
            });
        }
        for active in characters.statuses(who) {
            let (from, source, locals) = (active.status.into(), active.source, &active.locals);
            of_stat(from).for_each(|modifier| {
                visit(self, Active { modifier, from, stacks: locals[STACKS], source, locals })
            });
        }
    }

    /// What one stack of a modifier amounts to.
    pub(super) fn modifier_amount(&mut self, active: &Active<'a>) -> f64 {
        let formula = &active.modifier.amount;
        formula.code.constant().unwrap_or_else(|| {
            self.nesting.unstorable |= self.nesting.storing && formula.volatile;
            let mut inner = self.nested(Parties::affected(self.owner(), active.source), active.locals);
            let amount = inner.value(formula);
            self.nesting.unstorable = inner.nesting.unstorable;
            amount
        })
    }
}
