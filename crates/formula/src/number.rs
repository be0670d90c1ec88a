//! Numbers that behave as on paper.
//!
//! What is stored is a [`Fixed`], a whole number of millionths, so sums are exact. Formulas work in
//! `f64`, whose basic operations are the same on every platform, and every step that turns a tiny
//! float error into a whole unit (rounding, comparing) forgives that error first.

use std::fmt;
use std::ops::{Add, AddAssign, Sub, SubAssign};

use crate::EvalError;

const SCALE: i64 = 1_000_000;

/// Adding this to a number below 2^51 rounds it, and leaves the result in the lowest bits. That is
/// much quicker than `as`, which has to saturate.
const SHIFT: f64 = (3_u64 << 51) as f64;

/// The whole number nearest to one up to 1e9. Halves, give or take float error, go away from zero.
#[inline]
fn nearest(value: f64) -> i64 {
    (value + 2e-7_f64.copysign(value) + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i64
}

/// The number, if it is exactly a `u32`.
#[inline(always)]
pub(crate) fn small(value: f64) -> Option<u32> {
    let bits = (value + SHIFT).to_bits() as u32;
    (f64::from(bits) == value).then_some(bits)
}

/// A stored number: whole millionths, within ±1e12.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fixed(i64);

impl Fixed {
    /// Nothing.
    pub const ZERO: Self = Self(0);
    /// The largest stored number, 1e12.
    pub const MAX: Self = Self(1_000_000_000_000 * SCALE);

    /// The nearest millionth, halves away from zero.
    #[inline]
    pub fn new(value: f64) -> Result<Self, EvalError> {
        if value.abs() <= 1e3 { Ok(Self(nearest(value * SCALE as f64))) } else { Self::large(value) }
    }

    #[inline(never)]
    fn large(value: f64) -> Result<Self, EvalError> {
        if value.abs() <= 1e12 {
            // The whole part is scaled as an integer, since a float that large has no millionths.
            let whole = value as i64;
            Ok(Self(whole * SCALE + nearest((value - whole as f64) * SCALE as f64)))
        } else {
            Err(EvalError::TooLargeToStore(value))
        }
    }

    /// The number with this many millionths.
    pub const fn from_millionths(millionths: i64) -> Self {
        Self(millionths)
    }

    /// How many millionths it is.
    pub const fn millionths(self) -> i64 {
        self.0
    }

    /// The nearest float.
    #[inline]
    pub fn get(self) -> f64 {
        if (-1 << 53..1 << 53).contains(&self.0) {
            self.0 as f64 / SCALE as f64
        } else {
            std::hint::cold_path();
            (self.0 / SCALE) as f64 + (self.0 % SCALE) as f64 / SCALE as f64
        }
    }

    /// `self × numerator / denominator`, to the nearest millionth. The denominator must be positive.
    pub fn scaled(self, numerator: Self, denominator: Self) -> Self {
        let product = i128::from(self.0) * i128::from(numerator.0);
        let divisor = i128::from(denominator.0);
        Self(((product + product.signum() * (divisor / 2)) / divisor) as i64)
    }
}

impl Add for Fixed {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Fixed {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl AddAssign for Fixed {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Fixed {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl fmt::Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.0.unsigned_abs();
        let text = format!("{}.{:06}", size / SCALE as u64, size % SCALE as u64);
        let sign = if self.0 < 0 { "-" } else { "" };
        write!(f, "{sign}{}", text.trim_end_matches('0').trim_end_matches('.'))
    }
}

/// For people it is stored as decimal text, which holds every millionth where a float would not.
impl serde::Serialize for Fixed {
    #[inline]
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            serializer.serialize_i64(self.0)
        }
    }
}

impl<'de> serde::Deserialize<'de> for Fixed {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return i64::deserialize(deserializer).map(Self);
        }
        let text = String::deserialize(deserializer)?;
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        format!("{whole}{fraction:0<6}")
            .parse::<i64>()
            .ok()
            .filter(|millionths| {
                fraction.len() <= 6 && millionths.unsigned_abs() <= Self::MAX.0.unsigned_abs()
            })
            .map(Self)
            .ok_or_else(|| serde::de::Error::custom("expected a number up to 1e12 with at most six decimals"))
    }
}

/// How far a result near `value` may be off and still count as exact: a thousandth of the smallest
/// stored step, plus a few units of the float's own last place.
#[inline]
pub fn tolerance(value: f64) -> f64 {
    1e-9 + value.abs() * 1e-15
}

/// Whether `a` is below `b` by more than float error.
#[inline]
pub fn less(a: f64, b: f64) -> bool {
    b - a > tolerance(b)
}

/// Whether two numbers differ by no more than float error.
#[inline]
pub fn equal(a: f64, b: f64) -> bool {
    (a - b).abs() <= tolerance(b)
}

/// Whether a number counts as true: anything but 0 does.
#[inline]
pub fn holds(value: f64) -> bool {
    !equal(value, 0.0)
}

/// Rounds down, forgiving float error.
#[inline(always)]
pub fn floor(value: f64) -> f64 {
    // From here on the tolerance would reach a whole unit.
    if value.abs() >= 1e14 {
        std::hint::cold_path();
        return libm::floor(value);
    }
    let nudged = value + tolerance(value);
    let nearest = nudged + SHIFT - SHIFT;
    nearest - std::hint::select_unpredictable(nearest > nudged, 1.0, 0.0)
}

/// Rounds up, forgiving float error.
#[inline]
pub fn ceil(value: f64) -> f64 {
    0.0 - floor(-value)
}

/// Rounds to the nearest whole number, halves away from zero.
#[inline]
pub fn round(value: f64) -> f64 {
    floor(value.abs() + 0.5).copysign(value) + 0.0
}

/// The whole number that `value` is, give or take float error.
#[inline]
pub fn whole(value: f64) -> Option<i64> {
    let nearest = (value + 0.5_f64.copysign(value)) as i64;
    (value.abs() <= 1e12 && equal(value, nearest as f64)).then_some(nearest)
}

/// A key that sorts numbers as [`f64::total_cmp`] does. All calls of `sort_by_cached_key` with it share one compiled
/// sort, where each `sort_by` would add its own to the build.
pub fn sort_key(value: f64) -> i64 {
    let bits = value.to_bits().cast_signed();
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

/// How to print a number: the `+.1` of `{amount:+.1}`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NumberFormat {
    /// Exactly this many decimals; otherwise as many as it has, up to six.
    pub decimals: Option<u8>,
    /// Whether a number that is not negative gets a `+`.
    pub plus: bool,
}

impl NumberFormat {
    /// Exactly `decimals` decimals, at most 12.
    pub fn decimals(decimals: u8) -> Self {
        Self { decimals: Some(decimals), plus: false }
    }

    /// Prints `value`. Halves round away from zero, and there is no `-0`.
    pub fn print(self, value: f64) -> String {
        let decimals = usize::from(self.decimals.unwrap_or(6));
        // A float holds about fifteen digits; what it has beyond them is noise, and prints as zeros.
        let digits = libm::log10(value.abs().max(1.0)) as usize + 1;
        let reliable = decimals.min(15_usize.saturating_sub(digits));
        let scale = 10_u64.pow(reliable as u32) as f64;
        let mut integer = libm::floor(value.abs());
        let nudge = (tolerance(value) * scale).min(1e-3);
        let mut fraction = libm::floor((value.abs() - integer) * scale + 0.5 + nudge);
        if fraction >= scale {
            (integer, fraction) = (integer + 1.0, 0.0);
        }
        let sign = match (value < 0.0 && integer + fraction > 0.0, self.plus) {
            (true, _) => "-",
            (false, true) => "+",
            (false, false) => "",
        };
        let fraction = format!("{:0<decimals$}", format!("{fraction:0reliable$.0}"));
        let fraction =
            if self.decimals.is_some() { &fraction[..decimals] } else { fraction.trim_end_matches('0') };
        format!("{sign}{integer:.0}{}{fraction}", if fraction.is_empty() { "" } else { "." })
    }
}

/// Prints `value` with as many decimals as it has, up to six.
pub fn plain(value: f64) -> String {
    NumberFormat::default().print(value)
}

/// `1,234,567`
pub fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sort_keys_rise_with_their_numbers() {
        let rising = [f64::NEG_INFINITY, -2.5, -1.0, -1e-300, -0.0, 0.0, 1e-300, 1.0, 2.5, f64::INFINITY];
        assert!(rising.map(sort_key).is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn ten_tenths_are_exactly_one() {
        let tenth = Fixed::new(0.1).unwrap();
        assert_eq!((0..10).fold(Fixed::new(1.0).unwrap(), |left, _| left - tenth), Fixed::ZERO);
    }

    #[test]
    fn large_whole_numbers_are_stored_exactly() {
        assert_eq!(Fixed::new(999_999_999_999.0).unwrap().to_string(), "999999999999");
        assert_eq!(Fixed::new(1e12), Ok(Fixed::MAX));
        assert!(Fixed::new(1e12 + 1.0).is_err());
        assert!(Fixed::new(f64::NAN).is_err());
    }

    #[test]
    fn halves_print_away_from_zero_and_zero_has_no_sign() {
        let cases = [
            (0.25, 1, "0.3"),
            (-0.25, 1, "-0.3"),
            (1.005, 2, "1.01"),
            (100.05 - 100.0, 1, "0.1"),
            (-0.04, 1, "0.0"),
            (2.5, 0, "3"),
            (9.96, 1, "10.0"),
            (1.0 / 3.0, 12, "0.333333333333"),
            (123_456.1, 12, "123456.100000000000"),
        ];
        for (value, decimals, text) in cases {
            assert_eq!(NumberFormat::decimals(decimals).print(value), text);
        }
        assert_eq!([plain(100.0), plain(0.1 + 0.2), plain(-1e-9)], ["100", "0.3", "0"]);
        assert_eq!(plain(100_000_000_000.1), "100000000000.1");
    }
}
