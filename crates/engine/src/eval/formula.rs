//! What the names in a formula stand for in a battle.

use skirmish_formula::{Bank, Env, EvalError, Fixed, Roll, number};
use skirmish_rules::Span;
use skirmish_rules::program::*;

use super::mode::Access;
use crate::chance::Chance;
use crate::character::{Carried, Known, Read, Stats, Store};
use crate::state::{Ending, Flow, Guard, Occasion, Parties, Roster};

/// The most characters, dice and stats that one action's formulas may go through. Sums can nest, so
/// without it one short formula could take for ever.
const MAX_WORK: u32 = 200_000_000;

/// A character's class. One who is gone has the one that it started with.
#[inline(always)]
pub(crate) fn class_of(
    program: &Program,
    roster: &Roster,
    characters: &impl Store,
    who: CharacterId,
) -> ClassId {
    match characters.class(who) {
        Some(class) => class.id,
        None => program.script.profiles[roster[who].profile].class,
    }
}

/// What an evaluation is nested in.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(crate) struct Nesting {
    /// How many stats that are worked out on reading.
    pub(super) depth: u8,
    /// Whether the evaluation's working stays out of explanations, and otherwise how deep that is indented.
    pub(super) muted: bool,
    pub(super) indent: u8,
    /// Whether a stat is being worked out to be stored, and whether that has met one which cannot be.
    pub(super) storing: bool,
    pub(super) unstorable: bool,
    /// Whether the action in a message covers an area.
    pub(super) area: bool,
    /// In a tactic on a map, the index of the square from which its owner would act on the candidate.
    pub(super) stance: u16,
}

/// The context in which formulas are evaluated: a battle, and whom they are about.
pub(crate) struct Eval<'a, A: Access> {
    pub(crate) program: &'a Program,
    pub(crate) flow: &'a Flow,
    pub(crate) roster: &'a Roster,
    pub(crate) characters: &'a A::Characters,
    pub(crate) dice: &'a mut A::Chance,
    pub(crate) guard: &'a mut Guard,
    pub(crate) observer: &'a mut A::Observer,
    /// By [`Party`], which is also by [`Bank`].
    pub(crate) parties: [CharacterId; 4],
    pub(crate) occasion: Occasion,
    pub(crate) locals: &'a [f64],
    /// The formula being evaluated.
    pub(crate) blame: &'a Span,
    pub(crate) nesting: Nesting,
}

impl<'a, A: Access> Eval<'a, A> {
    pub(crate) fn on(self, occasion: Occasion) -> Self {
        Self { occasion, ..self }
    }

    /// An evaluation within this one, about other characters.
    #[inline(always)]
    pub(super) fn nested<'b>(&'b mut self, parties: Parties, locals: &'b [f64]) -> Eval<'b, A> {
        let (parties, occasion) = (parties.to_array(), Occasion::default());
        let Eval { dice, guard, observer, .. } = self;
        Eval { dice, guard, observer, parties, occasion, locals, ..*self }
    }

    pub(super) fn owner(&self) -> CharacterId {
        self.parties[Party::Owner as usize]
    }

    pub(super) fn who(&self, subject: Who) -> CharacterId {
        match subject {
            Who::Party(party) => self.parties[party as usize],
            Who::Named(character) => self.roster.meant(self.program, character),
        }
    }

    /// The value of a formula with other locals than its own.
    #[inline(always)]
    pub(crate) fn value_with(&mut self, formula: &'a Formula, locals: &[f64]) -> f64 {
        self.blame = &formula.span;
        formula.code.value(locals, self)
    }

    #[inline(always)]
    pub(crate) fn value(&mut self, formula: &'a Formula) -> f64 {
        self.value_with(formula, self.locals)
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
            self.fail(error);
            Fixed::ZERO
        })
    }

    /// The value of a formula that counts something.
    #[inline(always)]
    pub(crate) fn count(&mut self, formula: &'a Formula) -> u32 {
        self.count_with(formula, self.locals)
    }

    #[inline(always)]
    pub(crate) fn count_with(&mut self, formula: &'a Formula, locals: &[f64]) -> u32 {
        formula.known_count().unwrap_or_else(|| {
            let value = self.value_with(formula, locals);
            let whole = number::whole(value).filter(|whole| (0..=MAX_COUNT.into()).contains(whole));
            whole.map_or_else(|| self.not_a_count(value), |whole| whole as u32)
        })
    }

    /// The value of a formula for a whole number that may be negative.
    pub(crate) fn whole(&mut self, formula: &'a Formula) -> i64 {
        let value = self.value(formula);
        number::whole(value).unwrap_or_else(|| {
            self.refuse(format!("{value} is not a whole number"), "`floor` and `round` make one");
            0
        })
    }

    #[cold]
    fn not_a_count(&mut self, value: f64) -> u32 {
        let help = "give a whole number from 0 to 1e9; `floor` and `max` help";
        self.refuse(format!("{value} is not a count"), help);
        0
    }

    #[cold]
    pub(super) fn refuse(&mut self, message: String, help: &str) {
        if !self.nesting.unstorable {
            self.guard.fail(self.program, *self.blame, message, help);
        }
    }

    /// Counts work against the limit. False if there is no point in going on.
    pub(super) fn count_work(&mut self, steps: u32) -> bool {
        self.guard.work = self.guard.work.saturating_add(steps);
        if self.guard.work > MAX_WORK {
            self.too_much_work();
        }
        !self.guard.has_failed()
    }

    #[cold]
    fn too_much_work(&mut self) {
        let message =
            "the formulas of one action went past the limit of 200,000,000 characters, dice and stats";
        self.refuse(message.into(), "avoid `sum` or `count` within one another or within a long loop");
    }

    #[inline(always)]
    pub(crate) fn attribute(&mut self, who: CharacterId, attribute: Attribute) -> f64 {
        let (rules, characters) = (&self.program.rules, self.characters);
        let statuses = |word| {
            characters.statuses(who).iter().filter(move |active| rules.answers_to(active.status.into(), word))
        };
        match attribute {
            Attribute::Stat(stat) => self.reading(who, Reading::Stat(stat).slot()),
            Attribute::Pool(pool) => self.reading(who, Reading::Pool(pool).slot()),
            Attribute::Level => self.reading(who, Reading::Level.slot()),
            Attribute::Xp => characters.experience(who).xp(),
            Attribute::XpNeeded => {
                let needed = rules.experience.needed.as_ref();
                needed.map_or(0.0, |needed| self.nested(Parties::only(who), &[]).value(needed))
            }
            Attribute::Alive => self.roster[who].is_alive().into(),
            Attribute::Coordinate(axis) => {
                self.square_of(who).map_or(-1.0, |square| square.xy()[axis].into())
            }
            Attribute::Rank => self.roster.rank(who).into(),
            Attribute::Has(word) => self.has(who, word).into(),
            Attribute::Stacks(word) => {
                statuses(word).fold(0.0, |total, active| total + active.locals[STACKS])
            }
            Attribute::Turns(word) => {
                statuses(word).map(|it| it.turns.unwrap_or(MAX_COUNT)).max().unwrap_or(0).into()
            }
            Attribute::Uses(word) => {
                let meant =
                    characters.abilities(who).iter().filter(|known| rules.answers_to(known.ability, word));
                meant.fold(0.0, |total, it| total + f64::from(self.uses_left(who, it).unwrap_or(MAX_COUNT)))
            }
            Attribute::Cards(pile, word) => {
                let is_meant = |known: &&Known| word.is_none_or(|word| rules.answers_to(known.ability, word));
                let meant = characters.abilities(who).iter().filter(is_meant);
                meant.fold(0.0, |total, known| total + f64::from(known.cards.count(pile)))
            }
            Attribute::Carries(word) => {
                let meant =
                    characters.items(who).iter().filter(|carried| rules.answers_to(carried.item, word));
                meant.fold(0.0, |total, carried| total + f64::from(carried.count))
            }
        }
    }

    /// How often more an ability can be used, if there is a limit.
    #[inline(always)]
    pub(crate) fn uses_left(&mut self, who: CharacterId, known: &Known) -> Option<u32> {
        let rules = &self.program.rules;
        let (uses, locals) =
            (rules.feature(known.ability).uses.as_ref()?, &rules.grants[known.ability].locals);
        Some(self.nested(Parties::only(who), locals).count(uses).saturating_sub(known.used))
    }

    #[inline(always)]
    fn reading(&mut self, who: CharacterId, slot: u32) -> f64 {
        let stored = self.characters.get::<Stats>(who).and_then(|stats| stats.stored(slot as usize));
        stored.unwrap_or_else(|| {
            // Most readings are of stored stats, so a formula should not set its registers aside for this call.
            std::hint::cold_path();
            self.unstored_reading(who, slot)
        })
    }

    #[inline(never)]
    fn unstored_reading(&mut self, who: CharacterId, slot: u32) -> f64 {
        match Reading::in_slot(slot) {
            Reading::Pool(pool) => self.characters.pool(who, pool).current().get(),
            Reading::Level => self.characters.experience(who).level().into(),
            Reading::Stat(stat) => self.live_stat(who, stat),
        }
    }

    #[inline(always)]
    fn has(&self, who: CharacterId, word: Word) -> bool {
        let (Program { rules, script, .. }, characters) = (self.program, self.characters);
        let can_be = &rules.words[word];
        let is_class_or_tag = || {
            let profile = &script.profiles[self.roster[who].profile];
            let class = rules.classes[class_of(self.program, self.roster, characters, who)].name;
            word == class || profile.tags.contains(&word)
        };
        // An item's tags describe its bearer only while it is in effect.
        let describes = |carried: &Carried| {
            rules.is_named(carried.item, word)
                || (carried.in_effect(rules) && rules.answers_to(carried.item, word))
        };
        (can_be.class && is_class_or_tag())
            || (can_be.status
                && characters.statuses(who).iter().any(|active| rules.answers_to(active.status.into(), word)))
            || (can_be.item && characters.items(who).iter().any(describes))
            || (can_be.ability
                && characters.abilities(who).iter().any(|known| rules.answers_to(known.ability, word)))
    }

    #[cold]
    fn roll_many(&mut self, roll: &Roll) -> i64 {
        if self.count_work(roll.count()) { self.dice.roll(roll) } else { roll.lowest() }
    }
}

impl<A: Access> Env<Variable> for Eval<'_, A> {
    #[inline(always)]
    fn slot(&mut self, bank: Bank, index: u32) -> f64 {
        self.reading(self.parties[bank as usize], index)
    }

    #[inline(always)]
    fn read(&mut self, variable: &Variable, locals: &[f64]) -> f64 {
        let Self { program, flow, roster, .. } = *self;
        match variable {
            Variable::Of(subject, attribute) => self.attribute(self.who(*subject), *attribute),
            Variable::Same(a, b) => (self.who(*a) == self.who(*b)).into(),
            Variable::Allied(a, b) => (roster[self.who(*a)].team == roster[self.who(*b)].team).into(),
            Variable::Sum(group, each) => self.sum(*group, each, locals),
            Variable::Kind(word) => (self.occasion.kind == Some(*word)).into(),
            Variable::HasKind(who) => {
                self.occasion.kind.is_some_and(|kind| self.has(self.who(*who), kind)).into()
            }
            Variable::Map(question) => self.ask_map(question, locals),
            Variable::Lookup(lookup) => self.lookup(lookup, locals),
            Variable::Scale(scale) => self.scale(scale, locals),
            Variable::Using(word) => {
                self.occasion.using.is_some_and(|grant| program.rules.answers_to(grant, *word)).into()
            }
            Variable::Card(question) => self.ask_card(question),
            Variable::Area => self.nesting.area.into(),
            Variable::Round => self.dice.noting_round(flow.counters.round).into(),
            Variable::Rounds => flow.counters.rounds as f64,
            Variable::Actions => flow.counters.actions as f64,
            Variable::Won(team) => (flow.verdict(roster) == Some(Ending::Win(*team))).into(),
            Variable::Draw => (flow.verdict(roster) == Some(Ending::Draw)).into(),
            Variable::Timeout => (flow.outcome(roster) == Ending::Timeout).into(),
            Variable::Traced(place, code) => self.traced(place, code, locals),
            Variable::Explained(formula) => self.explained(formula, locals),
        }
    }

    #[inline(always)]
    fn roll(&mut self, roll: &Roll) -> i64 {
        if roll.is_few() { self.dice.roll(roll) } else { self.roll_many(roll) }
    }

    fn below(&mut self, count: u64) -> u64 {
        self.dice.pick(count)
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.dice.chance(probability)
    }

    #[cold]
    fn fail(&mut self, error: EvalError) {
        self.refuse(error.to_string(), error.help());
    }
}
