//! Numbers as people read them.

use skirmish_formula::NumberFormat;
use skirmish_formula::number::{equal, less};
use skirmish_lab::Estimate;

pub use skirmish_formula::number::grouped;

/// `1 battle`, `2,000 battles`
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A number with exactly this many decimals.
pub fn fixed(value: f64, decimals: u8) -> String {
    NumberFormat::decimals(decimals).print(value)
}

/// A rate from 0 to 1 as `61.3%`. Only exactly 0 and 1 print as `0.0%` and `100.0%`.
pub fn percent(rate: f64, decimals: u8) -> String {
    let step = 0.1_f64.powi(decimals.into());
    match rate * 100.0 {
        share if share > 0.0 && share < step / 2.0 => format!("<{}%", fixed(step, decimals)),
        share if share < 100.0 && share >= 100.0 - step / 2.0 => {
            format!(">{}%", fixed(100.0 - step, decimals))
        }
        share => format!("{}%", fixed(share, decimals)),
    }
}

/// A measured number with about four significant digits, and no zeros at its end.
pub fn rounded(value: f64) -> String {
    rounded_finer(value, 0)
}

/// The decimals that give a number about four significant digits.
fn decimals_for(value: f64) -> u8 {
    [1000.0, 100.0, 10.0, 1.0, 0.1, 0.01].iter().take_while(|size| value.abs() < **size).count() as u8
}

fn rounded_finer(value: f64, extra: u8) -> String {
    let text = fixed(value, decimals_for(value) + extra);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// How a measured number is printed, with those that belong to it: the ends of its interval, or its bounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Digits {
    unit: Unit,
    /// Decimals beyond the usual.
    extra: u8,
    signed: bool,
}

#[derive(Clone, Copy, Debug)]
enum Unit {
    Percent,
    /// A difference of rates.
    Points,
    Number,
}

impl Digits {
    const MOST_EXTRA: u8 = 8;

    /// For a rate, or else for a mean.
    pub(crate) fn of(is_rate: bool) -> Self {
        Self { unit: if is_rate { Unit::Percent } else { Unit::Number }, extra: 0, signed: false }
    }

    /// For a difference of rates, or else of means.
    pub(crate) fn of_difference(is_rate: bool) -> Self {
        Self { unit: if is_rate { Unit::Points } else { Unit::Number }, ..Self::of(is_rate) }
    }

    /// With a `+` before what is above 0.
    pub(crate) fn signed(self) -> Self {
        Self { signed: true, ..self }
    }

    pub(crate) fn finer(self, extra: u8) -> Self {
        Self { extra: self.extra + extra, ..self }
    }

    /// With as many more decimals as it takes to show how far apart these two are.
    pub(crate) fn telling(mut self, [a, b]: [f64; 2]) -> Self {
        let blurred = |digits: Self| {
            let usual = match digits.unit {
                Unit::Percent => 3,
                Unit::Points => 4,
                Unit::Number => decimals_for(a.abs().max(b.abs())),
            };
            less((a - b).abs() * 10_f64.powi((usual + digits.extra).into()), 1.0)
                || [a, b].iter().any(|value| digits.show(*value).starts_with(['<', '>']))
        };
        while !equal(a, b) && self.extra < Self::MOST_EXTRA && blurred(self) {
            self.extra += 1;
        }
        self
    }

    pub(crate) fn show(self, value: f64) -> String {
        let number = match self.unit {
            Unit::Percent => percent(value, 1 + self.extra),
            Unit::Points => fixed(value * 100.0, 2 + self.extra),
            Unit::Number => rounded_finer(value, self.extra),
        };
        when(self.signed && value > 0.0, "+") + &number
    }

    /// An estimate's value, with as many digits as its interval has.
    pub(crate) fn value(self, estimate: Estimate) -> String {
        self.telling(estimate.interval).show(estimate.value)
    }

    /// `49.8% to 50.4%`, or nothing for an exact value.
    pub(crate) fn interval(self, Estimate { interval, .. }: Estimate) -> String {
        when(interval[0] != interval[1], interval.map(|end| self.telling(interval).show(end)).join(" to "))
    }

    /// `50.1% (49.8% to 50.4%)`, with `words` after the value.
    pub(crate) fn phrase(self, estimate: Estimate, words: &str) -> String {
        let interval = self.interval(estimate);
        self.value(estimate) + words + &when(!interval.is_empty(), format!(" ({interval})"))
    }
}

/// `words` if the condition holds, and otherwise nothing.
pub(crate) fn when(condition: bool, words: impl Into<String>) -> String {
    if condition { words.into() } else { String::new() }
}

/// The first few of some names, and how many more there are.
pub(crate) fn first_few(names: &[String], shown: usize) -> String {
    let more = names.len().saturating_sub(shown);
    names[..names.len() - more].join(", ") + &when(more > 0, format!(" and {more} more"))
}

/// `--set a=1 --set 'b c=2'`
pub(crate) fn set_arguments(settings: &[String]) -> String {
    settings
        .iter()
        .map(|setting| format!("--set {}", skirmish_lab::shell_quoted(setting)))
        .collect::<Vec<_>>()
        .join(" ")
}
