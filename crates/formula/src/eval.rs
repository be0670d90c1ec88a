//! Compiled formulas and their evaluation.
//!
//! Evaluation returns a plain number. A calculation without an answer is reported through
//! [`Env::fail`] and counts as 0 from there on, which keeps error handling off the hot path; whoever
//! owns the environment looks for a failure once the formula is done.

use crate::number::{self, equal, less};
use crate::{EvalError, Roll};

/// One of the environment's arrays of numbers, which a formula reads without a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bank(pub u8);

/// A function of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "named as in formulas")]
pub enum Unary {
    Negate,
    Floor,
    Ceil,
    Round,
    Abs,
    Sqrt,
}

/// A function of two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "named as in formulas")]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Min,
    Max,
    Pow,
}

/// A comparison that forgives float error. Each is the set of orders it accepts: below, equal, above.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "named as in formulas")]
pub enum Comparison {
    Less = 0b001,
    Equal = 0b010,
    AtMost = 0b011,
    Greater = 0b100,
    Unequal = 0b101,
    AtLeast = 0b110,
}

/// A compiled formula. `V` is whatever else the caller's names can stand for.
#[derive(Clone, Debug, PartialEq)]
#[repr(u8)]
pub enum Node<V> {
    /// A number known at load.
    Constant(f64),
    /// An entry of a bank.
    Slot(Bank, u32),
    /// Something that only the environment understands.
    Read(Box<V>),
    /// A function of one number.
    Unary(Unary, Box<Self>),
    /// A function of two numbers.
    Binary(Binary, Box<[Self; 2]>),
    /// 1 if the comparison holds, else 0.
    Compare(Comparison, Box<[Self; 2]>),
    /// `not a`
    Not(Box<Self>),
    /// `a and b`; `b` is evaluated only if `a` holds.
    And(Box<[Self; 2]>),
    /// `a or b`; `b` is evaluated only if `a` does not hold.
    Or(Box<[Self; 2]>),
    /// `if(c, a, b)`; only the chosen side is evaluated.
    If(Box<[Self; 3]>),
    /// `clamp(value, low, high)`
    Clamp(Box<[Self; 3]>),
    /// `2d6`
    Dice(Roll),
    /// `roll(count, sides)`
    Roll(Box<[Self; 2]>),
    /// `random(low, high)`
    Random(Box<[Self; 2]>),
    /// `chance(p)`
    Chance(Box<Self>),
}

/// What a formula reads, and the one door through which its chance comes.
pub trait Env<V> {
    /// An entry of a bank.
    fn slot(&mut self, bank: Bank, index: u32) -> f64;
    /// The value of one of the caller's own names.
    fn read(&mut self, variable: &V) -> f64;
    /// The total of a roll.
    fn roll(&mut self, roll: Roll) -> u64;
    /// One of `0..count`, each with equal chance.
    fn below(&mut self, count: u64) -> u64;
    /// True with this probability, which is strictly between 0 and 1.
    fn chance(&mut self, probability: f64) -> bool;
    /// Notes that the formula has no answer.
    fn fail(&mut self, error: EvalError);
}

impl Comparison {
    #[inline(always)]
    fn holds(self, a: f64, b: f64) -> bool {
        let (gap, tolerance) = (a - b, number::tolerance(b));
        let order = u8::from(gap >= -tolerance) + u8::from(gap > tolerance);
        (self as u8 >> order) & 1 == 1
    }
}

impl Unary {
    #[inline(always)]
    fn apply(self, a: f64) -> Result<f64, EvalError> {
        Ok(match self {
            Self::Negate => 0.0 - a,
            Self::Floor => number::floor(a),
            Self::Ceil => number::ceil(a),
            Self::Round => number::round(a),
            Self::Abs => a.abs(),
            Self::Sqrt if less(a, 0.0) => return Err(EvalError::Root(a)),
            Self::Sqrt => a.max(0.0).sqrt(),
        })
    }
}

impl Binary {
    #[inline(always)]
    fn apply(self, a: f64, b: f64) -> Result<f64, EvalError> {
        // Sums of bounded numbers cannot overflow, so only the steps that can leap are checked.
        let bounded = |value: f64| if value.abs() <= 1e100 { Ok(value) } else { Err(EvalError::Overflow) };
        // What is left of `0.1 + 0.2 - 0.3` is a zero, not a tiny divisor.
        let quotient = || if b.abs() < 1e-13 { Err(EvalError::DivisionByZero) } else { bounded(a / b) };
        match self {
            Self::Add => Ok(a + b),
            Self::Subtract => Ok(a - b),
            Self::Multiply => bounded(a * b),
            Self::Divide => quotient(),
            Self::FloorDivide => quotient().map(number::floor),
            Self::Remainder => {
                let multiple = number::floor(quotient()?) * b;
                Ok(if equal(multiple, a) { 0.0 } else { a - multiple })
            }
            Self::Min => Ok(if b < a { b } else { a }),
            Self::Max => Ok(if b > a { b } else { a }),
            Self::Pow => power(a, b).and_then(bounded),
        }
    }
}

/// Through `libm`, because the platforms' own `pow`s differ in the last place.
#[inline(never)]
fn power(base: f64, exponent: f64) -> Result<f64, EvalError> {
    let value = libm::pow(base, number::whole(exponent).map_or(exponent, |whole| whole as f64));
    if value.is_nan() || (base == 0.0 && exponent < 0.0) {
        Err(EvalError::Power(base, exponent))
    } else {
        Ok(value)
    }
}

impl<V> Node<V> {
    /// The number, if it is known at load.
    pub fn constant(&self) -> Option<f64> {
        if let Self::Constant(value) = self { Some(*value) } else { None }
    }

    /// Evaluates the formula. Leaves are read in place, so only inner nodes cost a call.
    #[inline(always)]
    pub fn value(&self, env: &mut impl Env<V>) -> f64 {
        match self {
            Self::Constant(value) => *value,
            Self::Slot(bank, index) => env.slot(*bank, *index),
            _ => self.calculate(env),
        }
    }

    /// Evaluates the formula as a condition: anything but 0 is true.
    #[inline(always)]
    pub fn holds(&self, env: &mut impl Env<V>) -> bool {
        match self {
            Self::Compare(how, sides) => how.holds(sides[0].value(env), sides[1].value(env)),
            _ => self.decide(env),
        }
    }

    fn decide(&self, env: &mut impl Env<V>) -> bool {
        match self {
            Self::Not(inner) => !inner.holds(env),
            Self::And(sides) => sides[0].holds(env) && sides[1].holds(env),
            Self::Or(sides) => sides[0].holds(env) || sides[1].holds(env),
            Self::Chance(probability) => match probability.value(env) {
                p if less(p, 0.0) || less(1.0, p) => failed(env, EvalError::Chance(p)) != 0.0,
                p if p <= 1e-15 || p >= 1.0 - 1e-15 => p > 0.5,
                p => env.chance(p),
            },
            _ => !equal(self.value(env), 0.0),
        }
    }

    /// Only passes the node on, so that a sum does not pay for the registers that a power needs.
    #[inline(always)]
    fn calculate(&self, env: &mut impl Env<V>) -> f64 {
        match self {
            Self::Binary(how, sides) => Self::combine(*how, sides, env),
            Self::Dice(roll) => env.roll(*roll) as i64 as f64,
            Self::Read(variable) => env.read(variable),
            _ => self.calculate_other(env),
        }
    }

    #[inline(never)]
    fn combine(how: Binary, sides: &[Self; 2], env: &mut impl Env<V>) -> f64 {
        let (a, b) = (sides[0].value(env), sides[1].value(env));
        if how == Binary::Add { a + b } else { how.apply(a, b).unwrap_or_else(|error| failed(env, error)) }
    }

    #[inline(never)]
    fn calculate_other(&self, env: &mut impl Env<V>) -> f64 {
        let result = match self {
            Self::Constant(_) | Self::Slot(..) | Self::Binary(..) | Self::Dice(_) | Self::Read(_) => {
                return self.value(env);
            }
            Self::If(parts) => return parts[if parts[0].holds(env) { 1 } else { 2 }].value(env),
            Self::Compare(..) | Self::Not(_) | Self::And(_) | Self::Or(_) | Self::Chance(_) => {
                return f64::from(self.holds(env));
            }
            Self::Unary(how, inner) => how.apply(inner.value(env)),

            Self::Clamp(parts) => {
                let (value, low, high) = (parts[0].value(env), parts[1].value(env), parts[2].value(env));
                if less(high, low) { Err(EvalError::Clamp(low, high)) } else { Ok(value.max(low).min(high)) }
            }
            Self::Roll(sides) => {
                Roll::new(sides[0].value(env), sides[1].value(env)).map(|roll| env.roll(roll) as i64 as f64)
            }
            Self::Random(ends) => {
                let (low, high) = (ends[0].value(env), ends[1].value(env));
                match (number::whole(low), number::whole(high)) {
                    (Some(low), Some(high)) if low <= high => {
                        Ok((low + env.below((high - low + 1) as u64) as i64) as f64)
                    }
                    _ => Err(EvalError::Range(low, high)),
                }
            }
        };
        result.unwrap_or_else(|error| failed(env, error))
    }
}

#[cold]
fn failed<V>(env: &mut impl Env<V>, error: EvalError) -> f64 {
    env.fail(error);
    0.0
}
