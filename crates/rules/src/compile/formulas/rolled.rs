//! A `Spawn`'s `count` and `level`, which may roll dice.

use skirmish_formula::number::{self, grouped, plain};
use skirmish_formula::{Bank, Env, EvalError, Roll};

use super::compiler::FormulaCompiler;
use super::place::Place;
use crate::program::{Formula, Variable};
use crate::spec;

/// The most ways that the dice of one formula may fall.
const MAX_WAYS: u32 = 10_000;

/// Answers a formula's questions of chance in every way, like an odometer.
#[derive(Default)]
struct Odometer {
    /// Each answer so far, and how many there are to give.
    answers: Vec<(u64, u64)>,
    position: usize,
    is_too_wide: bool,
    fault: Option<EvalError>,
}

impl Odometer {
    /// Moves on to the next way. False if there is none.
    fn advance(&mut self) -> bool {
        self.position = 0;
        while let Some((answer, of)) = self.answers.pop() {
            if answer + 1 < of {
                self.answers.push((answer + 1, of));
                return true;
            }
        }
        false
    }
}

impl Env<Variable> for Odometer {
    fn slot(&mut self, _: Bank, _: u32) -> f64 {
        unreachable!("a formula of constants and dice reads no character")
    }

    fn read(&mut self, _: &Variable, _: &[f64]) -> f64 {
        // Only a `lookup` with a rolled key comes here.
        self.is_too_wide = true;
        1.0
    }

    fn roll(&mut self, roll: &Roll) -> i64 {
        let totals = roll.distribution().filter(|totals| !totals.is_empty());
        self.is_too_wide |= totals.is_none();
        totals.map_or(roll.lowest(), |totals| totals[self.below(totals.len() as u64) as usize].0)
    }

    fn below(&mut self, count: u64) -> u64 {
        if self.position == self.answers.len() {
            self.answers.push((0, count));
        }
        self.position += 1;
        self.answers[self.position - 1].0
    }

    fn chance(&mut self, _: f64) -> bool {
        self.below(2) == 0
    }

    fn fail(&mut self, error: EvalError) {
        self.fault.get_or_insert(error);
    }
}

impl FormulaCompiler<'_> {
    /// A formula of constants and dice that must always give a whole number from `least` to `most`. Returns the
    /// highest that it can give, and the formula itself if it has dice.
    pub(in crate::compile) fn rolled(
        &mut self,
        written: &spec::Formula,
        what: &'static str,
        [least, most]: [u32; 2],
    ) -> (u32, Option<Formula>) {
        let errors = self.problems.len();
        self.has_read_lap = false;
        let place = Place { what: "a `count` or a `level`", ..Place::constant().with_chance() };
        let formula = self.at(place, |compiler| compiler.formula(what, written));
        if self.problems.len() > errors {
            return (1, None);
        } else if !self.reads.chance {
            let is_zero = formula.code.constant() == Some(0.0) && least == 0;
            return (
                if is_zero { 0 } else { self.bounded_formula(Some(written), what, most).unwrap_or(1) },
                None,
            );
        }
        let key = (written.span, self.lap.filter(|_| self.has_read_lap));
        let known = self.program.symbols.highest_rolls.get(&key).copied();
        match known.map_or_else(|| highest(&formula, what, [least, most]), Ok) {
            Ok(highest) => {
                self.program.symbols.highest_rolls.insert(key, highest);
                (highest, Some(formula))
            }
            Err((message, help)) => {
                self.error(written.span, message, help);
                (1, None)
            }
        }
    }
}

/// The highest value of a formula, or the cause and remedy if any of its values is out of bounds.
fn highest(formula: &Formula, what: &str, [least, most]: [u32; 2]) -> Result<u32, (String, String)> {
    let (mut odometer, mut highest) = (Odometer::default(), 0);
    for _ in 0..MAX_WAYS {
        let value = formula.code.value(&[], &mut odometer);
        if let Some(error) = odometer.fault {
            return Err((format!("with some rolls, {error}"), error.help().into()));
        } else if odometer.is_too_wide {
            break;
        }
        let Some(whole) = number::whole(value).filter(|it| (least.into()..=most.into()).contains(it)) else {
            let help = format!("keep it a whole number from {least} to {}", grouped(most.into()));
            return Err((
                format!("`{what}` can come to {}", plain(value)),
                help + "; `floor` and `max` help",
            ));
        };
        highest = highest.max(whole as u32);
        if !odometer.advance() {
            return Ok(highest);
        }
    }
    let message = format!("the values of this `{what}` cannot all be checked before the battle");
    Err((message, "give it dice that can fall in at most 10,000 ways, and no `lookup` of a roll".into()))
}
