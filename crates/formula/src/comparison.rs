//! Comparing two numbers, in a formula or against the face of a die.

use crate::number;

/// A comparison that forgives float error. Each is the set of orders it accepts: below, equal, above.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "named as in formulas")]
pub enum Comparison {
    Less = 0b001,
    Equal = 0b010,
    AtMost = 0b011,
    Greater = 0b100,
    Unequal = 0b101,
    AtLeast = 0b110,
}

impl Comparison {
    /// Whether `a` compares so with `b`, allowing for rounding.
    #[inline(always)]
    pub fn holds(self, a: f64, b: f64) -> bool {
        let (gap, tolerance) = (a - b, number::tolerance(b));
        let order = u8::from(gap >= -tolerance) + u8::from(gap > tolerance);
        (self as u8 >> order) & 1 == 1
    }
}
