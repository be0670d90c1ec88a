//! Evaluates formulas against a battle. It draws dice, and changes nothing else.

mod explain;
mod select;
mod stats;
mod text;

use skirmish_formula::{Bank, Env, EvalError, Fixed, Progress, Roll, number};
use skirmish_rules::Span;
use skirmish_rules::program::*;

pub(crate) use select::pick_directly;
pub(crate) use text::Words;

use crate::character::Read;
use crate::state::{Dice, Ending, Flow, Journal, Occasion, Parties, Roster};

/// The most characters, dice and stats that one action's formulas may go through. Sums can nest, so
/// without it one short formula could take for ever.
const MAX_EFFORT: u32 = 200_000_000;

/// Whether a condition holds, if that takes nothing but readings. The attempt changes nothing.
#[inline(always)]
pub(crate) fn holds_at_once(
    condition: &Formula,
    locals: &[f64],
    roster: &Roster,
    parties: [CharacterId; 3],
) -> Option<bool> {
    condition.attempt(locals, roster.at_hand(parties, None)).ok().map(number::holds)
}

/// What a formula can see.
pub(crate) struct Sight<'a, C> {
    pub(crate) program: &'a Program,
    pub(crate) flow: &'a Flow,
    pub(crate) roster: &'a Roster,
    pub(crate) characters: &'a C,
}

impl<C> Clone for Sight<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for Sight<'_, C> {}

/// How an evaluation treats the things around it.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct Mode {
    /// How many stats that are worked out on reading are nested here.
    depth: u8,
    /// Whether its working stays out of explanations.
    muted: bool,
    /// Whether a stat is being worked out to be stored.
    storing: bool,
    /// Whether that has met a stat which cannot be stored.
    unstorable: bool,
    /// Whether the action in a message covers an area.
    area: bool,
    /// How deep its working is indented.
    indent: u8,
}

pub(crate) struct Eval<'a, C> {
    sight: Sight<'a, C>,
    dice: &'a mut Dice,
    journal: &'a mut Journal,
    /// By [`Party`], which is also by [`Bank`].
    parties: [CharacterId; 3],
    occasion: Occasion,
    locals: &'a [f64],
    /// The formula being evaluated.
    blame: &'a Span,
    mode: Mode,
}

impl<'a, C: Read> Eval<'a, C> {
    #[inline(always)]
    pub(crate) fn new(
        sight: Sight<'a, C>,
        dice: &'a mut Dice,
        journal: &'a mut Journal,
        parties: Parties,
        locals: &'a [f64],
    ) -> Self {
        Self {
            sight,
            dice,
            journal,
            parties: parties.by_bank(),
            occasion: Occasion::default(),
            locals,
            blame: &Span::START,
            mode: Mode::default(),
        }
    }

    #[inline(always)]
    pub(crate) fn on(mut self, occasion: Occasion) -> Self {
        self.occasion = occasion;
        self
    }

    /// An evaluation within this one, about other characters.
    fn nested<'b>(&'b mut self, parties: Parties, locals: &'b [f64]) -> Eval<'b, C> {
        Eval {
            blame: self.blame,
            mode: self.mode,
            ..Eval::new(self.sight, self.dice, self.journal, parties, locals)
        }
    }

    #[inline(always)]
    fn party(&self, party: Party) -> CharacterId {
        self.parties[party as usize]
    }

    #[inline(always)]
    fn owner(&self) -> CharacterId {
        self.party(Party::Owner)
    }

    /// Does `work` on a copy. As long as no call sees this one, the compiler need not build it at all.
    #[inline(always)]
    fn apart<'b, T>(&'b mut self, work: impl FnOnce(&mut Eval<'b, C>) -> T) -> T {
        let mut copy = Eval { dice: &mut *self.dice, journal: &mut *self.journal, ..*self };
        let result = work(&mut copy);
        self.mode.unstorable = copy.mode.unstorable;
        result
    }

    /// The value of a formula whose chain is stuck.
    #[inline(always)]
    pub(crate) fn finish(&mut self, formula: &'a Formula, progress: Progress) -> f64 {
        self.blame = &formula.span;
        self.apart(|eval| formula.code.finish(progress, eval.locals, eval))
    }

    #[inline(always)]
    pub(crate) fn value(&mut self, formula: &'a Formula) -> f64 {
        self.blame = &formula.span;
        formula
            .attempt(self.locals, self.sight.roster.at_hand(self.parties, self.dice.stream()))
            .unwrap_or_else(|progress| self.finish(formula, progress))
    }

    #[inline(always)]
    pub(crate) fn holds(&mut self, formula: &'a Formula) -> bool {
        number::holds(self.value(formula))
    }

    /// The value as it is stored.
    #[inline(always)]
    pub(crate) fn fixed(&mut self, formula: &'a Formula) -> Fixed {
        if let Some(known) = formula.known {
            return known;
        }
        let value = self.value(formula);
        self.store(value)
    }

    #[inline(always)]
    pub(crate) fn store(&mut self, value: f64) -> Fixed {
        Fixed::new(value).unwrap_or_else(|error| {
            self.apart(|eval| eval.fail(error));
            Fixed::ZERO
        })
    }

    /// The value of a formula that counts something.
    #[inline(always)]
    pub(crate) fn count(&mut self, formula: &'a Formula) -> u32 {
        formula.known_count().unwrap_or_else(|| self.apart(|eval| eval.work_out_count(formula)))
    }

    #[inline(never)]
    fn work_out_count(&mut self, formula: &'a Formula) -> u32 {
        let value = self.value(formula);
        number::whole(value).filter(|whole| (0..=1_000_000_000).contains(whole)).unwrap_or_else(|| {
            self.refuse(
                format!("{value} is not a count"),
                "give a whole number from 0 to 1e9; `floor` and `max` help",
            );
            0
        }) as u32
    }

    #[cold]
    fn refuse(&mut self, message: String, help: &str) {
        if !self.mode.unstorable {
            self.journal.fail(self.sight.program, *self.blame, message, help);
        }
    }

    /// Counts work against the limit. False if there is no point in going on.
    #[inline(always)]
    fn exert(&mut self, steps: usize) -> bool {
        self.journal.effort = self.journal.effort.saturating_add(steps as u32);
        if self.journal.effort > MAX_EFFORT {
            self.apart(Eval::refuse_more);
        }
        self.journal.fault.is_none()
    }

    #[cold]
    fn refuse_more(&mut self) {
        let message =
            "the formulas of one action went past the limit of 200,000,000 characters, dice and stats";
        self.refuse(message.into(), "avoid `sum` or `count` within one another or within a long loop");
    }

    #[inline]
    fn who(&self, subject: Subject) -> CharacterId {
        match subject {
            Subject::Party(party) => self.party(party),
            Subject::Named(character) => character,
        }
    }

    #[inline]
    pub(crate) fn attribute(&mut self, who: CharacterId, attribute: Attribute) -> f64 {
        let Sight { program, roster, characters, .. } = self.sight;
        let (handle, rules) = (roster[who].handle, &program.rules);
        match attribute {
            Attribute::Stat(stat) => self.stat(who, stat),
            Attribute::Pool(pool) => roster.reading(who, pool.index()),
            Attribute::Level => characters.experience(handle).level.into(),
            Attribute::Xp => characters.experience(handle).xp.get(),
            Attribute::XpNeeded => rules
                .experience
                .needed
                .as_ref()
                .map_or(0.0, |needed| self.nested(Parties::only(who), &[]).value(needed)),
            Attribute::Alive => roster.stands(who).into(),
            Attribute::Has(word) => self.has(who, word).into(),
            Attribute::Stacks(word) => {
                let borne = characters
                    .statuses(handle)
                    .iter()
                    .filter(|borne| rules.answers_to(borne.status.into(), word));
                borne.fold(0.0, |total, borne| total + borne.locals[STACKS])
            }
            Attribute::Carries(word) => {
                let carried =
                    characters.items(handle).iter().filter(|carried| rules.answers_to(carried.item, word));
                carried.fold(0.0, |total, carried| total + f64::from(carried.count))
            }
        }
    }

    fn has(&self, who: CharacterId, word: Word) -> bool {
        let Sight { program, roster, characters, .. } = self.sight;
        let (seat, rules) = (&roster[who], &program.rules);
        let can_be = &rules.words[word];
        // An item's tags describe its bearer only while it is in effect.
        let counts = |carried: &crate::character::Carried| {
            rules.is_named(carried.item, word)
                || (carried.in_effect(rules) && rules.answers_to(carried.item, word))
        };
        (can_be.class && program.script.profiles[seat.profile].tags.contains(&word))
            || (can_be.status
                && characters
                    .statuses(seat.handle)
                    .iter()
                    .any(|borne| rules.answers_to(borne.status.into(), word)))
            || (can_be.item && characters.items(seat.handle).iter().any(counts))
            || (can_be.ability
                && characters
                    .abilities(seat.handle)
                    .iter()
                    .any(|known| rules.answers_to(known.ability, word)))
    }

    /// The stat that a slot stands for, if any, and whose it is.
    fn stat_in(&self, bank: Bank, index: u32) -> Option<(CharacterId, StatId)> {
        Some((self.parties[bank as usize], self.sight.program.rules.stat_of(index as usize)?))
    }

    #[cold]
    fn roll_many(&mut self, roll: Roll) -> u64 {
        if self.exert(roll.count() as usize) { self.dice.roll(roll) } else { roll.lowest() }
    }

    #[cold]
    fn unstored(&mut self, bank: Bank, index: u32) -> f64 {
        self.stat_in(bank, index).map_or(0.0, |(who, stat)| self.live_stat(who, stat))
    }
}

impl<C: Read> Env<Variable> for Eval<'_, C> {
    #[inline(always)]
    fn slot(&mut self, bank: Bank, index: u32) -> f64 {
        let value = self.sight.roster.reading(self.parties[bank as usize], index as usize);
        if value.is_nan() { self.unstored(bank, index) } else { value }
    }

    #[inline(never)]
    fn read(&mut self, variable: &Variable, locals: &[f64]) -> f64 {
        let Sight { program, flow, roster, .. } = self.sight;
        match variable {
            Variable::Of(subject, attribute) => self.attribute(self.who(*subject), *attribute),
            Variable::Same(a, b) => (self.who(*a) == self.who(*b)).into(),
            Variable::Allied(a, b) => (roster[self.who(*a)].team == roster[self.who(*b)].team).into(),
            Variable::Sum(group, each) => self.sum(*group, each, locals),
            Variable::Kind(word) => (self.occasion.kind == Some(*word)).into(),
            Variable::Using(word) => {
                self.occasion.using.is_some_and(|grant| program.rules.answers_to(grant, *word)).into()
            }
            Variable::Area => self.mode.area.into(),
            Variable::Round => flow.round.into(),
            Variable::Rounds => flow.rounds as f64,
            Variable::Actions => flow.actions as f64,
            Variable::Won(team) => (flow.verdict(roster) == Some(Ending::Win(*team))).into(),
            Variable::Draw => (flow.verdict(roster) == Some(Ending::Draw)).into(),
            Variable::Timeout => {
                (flow.verdict(roster).is_none() && flow.fights.contains(&Ending::Timeout)).into()
            }
            Variable::Traced(place, code) => self.traced(place, code, locals),
            Variable::Explained(formula) => self.explained(formula, locals),
        }
    }

    #[inline(always)]
    fn roll(&mut self, roll: Roll) -> u64 {
        if roll.is_few() { self.dice.roll(roll) } else { self.roll_many(roll) }
    }

    #[inline]
    fn below(&mut self, count: u64) -> u64 {
        self.dice.below(count)
    }

    #[inline]
    fn chance(&mut self, probability: f64) -> bool {
        self.dice.chance(probability)
    }

    #[cold]
    fn fail(&mut self, error: EvalError) {
        self.refuse(error.to_string(), error.help());
    }
}
