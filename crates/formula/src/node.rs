//! A formula as a tree of operations, with its names resolved, and what each operation does.

use crate::dice::NUMBERS;
use crate::number::{self, equal, less};
use crate::{Comparison, EvalError, Form, Roll};

/// One of the environment's four arrays of numbers, which a formula reads without a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the environment gives them their meaning")]
pub enum Bank {
    First,
    Second,
    Third,
    Fourth,
}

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

/// A formula, on its way to becoming [`Code`](crate::Code). `V` is whatever else the caller's names can stand for.
#[derive(Clone, Debug)]
pub enum Node<V> {
    /// A number known at load.
    Constant(f64),
    /// One of the numbers that it is run with.
    Local(u32),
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
    Dice(Box<Roll>),
    /// `roll(count, sides)`, or dice with a formula in them. Its numbers start with the count and the sides.
    Roll(Box<Form>, Box<[Self; NUMBERS]>),
    /// `random(low, high)`
    Random(Box<[Self; 2]>),
    /// `chance(p)`
    Chance(Box<Self>),
}

impl Unary {
    /// The result for a number.
    #[inline(always)]
    pub fn apply(self, a: f64) -> Result<f64, EvalError> {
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
    /// The result for two numbers.
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> Result<f64, EvalError> {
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

    pub(crate) fn operands(&self) -> &[Self] {
        match self {
            Self::Constant(_) | Self::Local(_) | Self::Slot(..) | Self::Read(_) | Self::Dice(_) => &[],
            Self::Unary(_, one) | Self::Not(one) | Self::Chance(one) => std::slice::from_ref(one),
            Self::Binary(_, two) | Self::Compare(_, two) | Self::And(two) | Self::Or(two) => &two[..],
            Self::Random(two) => &two[..],
            Self::If(three) | Self::Clamp(three) => &three[..],
            Self::Roll(_, numbers) => &numbers[..],
        }
    }

    /// Whether this very operation draws on chance.
    pub fn is_chance(&self) -> bool {
        matches!(self, Self::Dice(_) | Self::Roll(..) | Self::Random(_) | Self::Chance(_))
    }

    /// Whether it, or any part of it, is as `wanted`.
    pub fn has(&self, wanted: &impl Fn(&Self) -> bool) -> bool {
        wanted(self) || self.operands().iter().any(|operand| operand.has(wanted))
    }

    /// The node's largest parts without chance or locals, other than constants. Its environment bears on it only
    /// through these.
    pub fn givens(&self) -> Vec<&Self> {
        let mut givens = Vec::new();
        self.find_givens(&mut givens);
        givens.retain(|given| given.constant().is_none());
        givens
    }

    /// Adds them, and says whether it is one itself.
    fn find_givens<'a>(&'a self, givens: &mut Vec<&'a Self>) -> bool {
        let (before, mut is_given) = (givens.len(), !self.is_chance() && !matches!(self, Self::Local(_)));
        self.operands().iter().for_each(|operand| is_given &= operand.find_givens(givens));
        if is_given {
            givens.splice(before.., [self]);
        }
        is_given
    }

    pub(crate) fn is_leaf(&self) -> bool {
        matches!(self, Self::Constant(_) | Self::Local(_) | Self::Slot(..) | Self::Read(_) | Self::Dice(_))
    }

    pub(crate) fn is_test(&self) -> bool {
        matches!(self, Self::Compare(..) | Self::Not(_) | Self::And(_) | Self::Or(_) | Self::Chance(_))
    }
}
