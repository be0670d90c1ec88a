//! Runs a compiled formula.
//!
//! Evaluation returns a plain number. A calculation without an answer is reported through
//! [`Env::fail`] and counts as 0 from there on, which keeps error handling off the hot path; whoever
//! owns the environment looks for a failure once the formula is done.

use crate::code::{ASIDE, Instruction};
use crate::number::{self, less, tolerance};
use crate::{Binary, Code, Env, EvalError, Form, Roll};

impl<V> Code<V> {
    /// Evaluates the formula. A condition is 1 if it holds, and else 0.
    #[inline(always)]
    pub fn value(&self, locals: &[f64], env: &mut impl Env<V>) -> f64 {
        // Many formulas are a single name or number, and take less than a call does.
        match *self.instructions {
            [Instruction::Constant(value)] => value,
            [Instruction::Slot(bank, index)] => env.slot(bank, index),
            [Instruction::Local(index)] => locals[index as usize],
            _ => self.run(locals, env),
        }
    }

    #[inline(never)]
    fn run(&self, locals: &[f64], env: &mut impl Env<V>) -> f64 {
        let (mut rest, mut it, mut set_aside) = (self.instructions.iter(), 0.0, [0.0; ASIDE]);
        let local = |index: u32| locals[index as usize];
        macro_rules! jump {
            ($to:expr, $condition:expr) => {{
                if $condition {
                    // Only a condition that fails jumps past the end.
                    let Some(landing) = self.instructions.get($to as usize..) else { return 0.0 };
                    rest = landing.iter();
                }
                // Nothing reads the running value after a test. Were it kept, the optimiser would make a loop of
                // the jumps, and work out what every other instruction does with it before entering that.
                0.0
            }};
        }
        while let Some(instruction) = rest.next() {
            let aside = |aside: u8| set_aside[usize::from(aside) % ASIDE];
            it = match *instruction {
                Instruction::Constant(value) => value,
                Instruction::Local(index) => local(index),
                Instruction::Slot(bank, index) => env.slot(bank, index),
                Instruction::ScaledSlot(bank, index, times) => env.slot(bank, index) * times,
                Instruction::LocalAndSlot { bank, index, local: first, times } => {
                    local(first) + env.slot(bank, index) * times
                }
                Instruction::Read(variable) => self.read(variable, locals, env),
                Instruction::Die { sides } => (env.below(sides.into()) as i64 + 1) as f64,
                Instruction::Dice(dice) => env.roll(&dice.into()) as f64,
                Instruction::OtherDice(ref roll) => other_dice(roll, env),
                Instruction::DiceOfParts { ref form, first } => self.roll_of_parts(form, first, locals, env),
                Instruction::Call(part) => self.call(part, locals, env),
                Instruction::AddConstant(value) => it + value,
                Instruction::AddScaledSlot(bank, index, times) => it + env.slot(bank, index) * times,
                Instruction::AddDice(dice) => it + env.roll(&dice.into()) as f64,
                Instruction::Scale(factor) => checked(Binary::Multiply.apply(it, factor), env),
                Instruction::DivideBy(divisor) => it / divisor,
                Instruction::Between(low, high) => at_most(at_least(it, low), high),
                Instruction::RollOfSlot(bank, index) => roll(it, env.slot(bank, index), env),
                Instruction::FloorAtLeast(least) => at_least(number::floor(it), least),
                Instruction::WithConstant(how, value) => checked(how.apply(it, value), env),
                Instruction::WithSlot(how, bank, index) => checked(how.apply(it, env.slot(bank, index)), env),
                Instruction::Unary(how) => checked(how.apply(it), env),
                Instruction::SetAside { aside } => {
                    set_aside[usize::from(aside) % ASIDE] = it;
                    it
                }
                Instruction::WithAside { how, aside: left } => checked(how.apply(aside(left), it), env),
                Instruction::Clamp { aside: value } => {
                    checked(clamp(aside(value), aside(value + 1), it), env)
                }
                Instruction::Roll { aside: count } => roll(aside(count), it, env),
                Instruction::Random { aside: low } => random(aside(low), it, env),
                Instruction::Jump(to) => {
                    jump!(to, true);
                    // Adding 0 changes only the sign of a zero, and keeps the optimiser from that loop here too.
                    it + 0.0
                }
                Instruction::Reaches { sign, bound, to } => jump!(to, sign * it >= bound),
                Instruction::LocalReaches { index, sign, bound, to } => {
                    jump!(to, sign * local(index) >= bound)
                }
                Instruction::ReachesSlot { bank, index, sign, lean, to } => {
                    let bound = env.slot(bank, index);
                    jump!(to, sign * (it - bound) >= lean * tolerance(bound))
                }
                Instruction::LocalIs { index, value, error, to } => {
                    jump!(to, (local(index) - value).abs() <= error)
                }
                Instruction::LocalIsNot { index, value, error, to } => {
                    jump!(to, (local(index) - value).abs() > error)
                }
                Instruction::Compare { how, aside: left, when, to } => {
                    jump!(to, how.holds(aside(left), it) == when)
                }
                Instruction::Chance { when, to } => jump!(to, chance(it, env) == when),
            };
        }
        if self.is_test { 1.0 } else { it }
    }

    /// `read` and `call` are not inlined, so that a formula without them does not pay for their registers.
    #[inline(never)]
    fn read(&self, variable: u32, locals: &[f64], env: &mut impl Env<V>) -> f64 {
        env.read(&self.variables[variable as usize], locals)
    }

    #[inline(never)]
    fn call(&self, part: u32, locals: &[f64], env: &mut impl Env<V>) -> f64 {
        self.parts[part as usize].run(locals, env)
    }

    #[cold]
    #[inline(never)]
    fn roll_of_parts(&self, form: &Form, first: u32, locals: &[f64], env: &mut impl Env<V>) -> f64 {
        let numbers = std::array::from_fn(|index| self.parts[first as usize + index].value(locals, env));
        let total = Roll::of(form, numbers).map(|roll| other_dice(&roll, env));
        checked(total, env)
    }
}

/// `f64::max` takes several instructions, for the sake of NaN.
#[inline]
fn at_least(value: f64, least: f64) -> f64 {
    if least > value { least } else { value }
}

#[inline]
fn at_most(value: f64, most: f64) -> f64 {
    if most < value { most } else { value }
}

#[inline]
fn clamp(value: f64, low: f64, high: f64) -> Result<f64, EvalError> {
    if less(high, low) { Err(EvalError::Clamp(low, high)) } else { Ok(at_most(at_least(value, low), high)) }
}

#[inline(always)]
fn checked<V>(result: Result<f64, EvalError>, env: &mut impl Env<V>) -> f64 {
    result.unwrap_or_else(|error| {
        env.fail(error);
        0.0
    })
}

#[inline(always)]
fn roll<V>(count: f64, sides: f64, env: &mut impl Env<V>) -> f64 {
    let total = Roll::new(count, sides).map(|roll| env.roll(&roll) as f64);
    checked(total, env)
}

#[inline(never)]
fn other_dice<V>(roll: &Roll, env: &mut impl Env<V>) -> f64 {
    env.roll(roll) as f64
}

fn random<V>(low: f64, high: f64, env: &mut impl Env<V>) -> f64 {
    match (number::whole(low), number::whole(high)) {
        (Some(low), Some(high)) if low == high => low as f64,
        (Some(low), Some(high)) if low < high => (low + env.below((high - low + 1) as u64) as i64) as f64,
        _ => checked(Err(EvalError::Range(low, high)), env),
    }
}

#[inline(always)]
fn chance<V>(probability: f64, env: &mut impl Env<V>) -> bool {
    match probability {
        p if p > 1e-15 && p < 1.0 - 1e-15 => env.chance(p),
        p if less(p, 0.0) || less(1.0, p) => {
            env.fail(EvalError::Chance(p));
            false
        }
        p => p > 0.5,
    }
}
