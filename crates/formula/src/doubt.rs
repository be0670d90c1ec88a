//! Formulas that are valid, and probably do not mean what their writer does.
//!
//! `8d10>=7` tests the total, where many dice rollers would count the dice that reach 7. `d8!>=4` says which faces
//! explode, and is easily taken for a test.

use crate::lexer::{Token, tokens};
use crate::{Binary, Comparison, Edition, Node, Roll};

/// What a value is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The number's size matters, as that of damage does.
    Amount,
    /// Only whether it is 0 matters.
    Condition,
    /// Either, as for a metric or the value of a `Let`.
    Unknown,
    /// The number is calculated with, though not for an amount.
    Operand,
}

/// A value that is a mistake in one [`Role`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suspect {
    /// A comparison with the total of several dice, which is no amount.
    TestOfTotal,
    /// Dice with a threshold after their `!`, which are no condition.
    ExplodingDice,
}

/// Why a roll may not be what was meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    /// The 1 or 0 of a test is used as an amount.
    #[error("this compares the total of several dice, so as an amount it is only 1 or 0")]
    Amount,
    /// The 1 or 0 of a test is calculated with, as in the metric `100 * (2d6 >= 7)`.
    #[error("this compares the total of several dice, so as a number it is only 1 or 0")]
    Operand,
    /// Dice that look like a test are used as one.
    #[error("this is no test: the comparison after a `!` says which faces explode")]
    Condition,
    /// A test comes out this way however the dice fall.
    #[error("this compares the total of several dice, and {} holds", if *.0 { "always" } else { "never" })]
    OneWay(bool),
}

impl Doubt {
    /// The remedy.
    pub fn help(self) -> &'static str {
        match self {
            Self::Amount | Self::Operand => {
                "to count the dice that pass, add `cs`, as in `8d10cs>=7`; to test the total, write `if(2d6 >= 7, 1, 0)`"
            }
            Self::Condition => "to test the total, put spaces around the comparison, as in `d8! >= 4`",
            Self::OneWay(_) => "to count the dice that pass, add `cs`, as in `8d10cs>=7`",
        }
    }

    /// Whether the formula is to be refused, and not just warned of.
    pub fn is_error(self) -> bool {
        matches!(self, Self::Amount | Self::Condition)
    }
}

impl<V> Node<V> {
    /// What is suspect about its value, given the locals that hold a suspect one.
    pub fn suspect(&self, locals: &[(u32, Suspect)]) -> Option<Suspect> {
        let is_refused = |role| self.doubt(role, locals).is_some_and(Doubt::is_error);
        let kinds = [(Role::Amount, Suspect::TestOfTotal), (Role::Condition, Suspect::ExplodingDice)];
        kinds.into_iter().find_map(|(role, suspect)| is_refused(role).then_some(suspect))
    }

    /// What is suspect about this very operation.
    fn own_suspect(&self, locals: &[(u32, Suspect)]) -> Option<Suspect> {
        match self {
            Self::Local(slot) => locals.iter().find(|local| local.0 == *slot).map(|local| local.1),
            Self::Compare(_, sides) => {
                // In `bonus + 6d6>=5`, the dice still stand next to the comparison.
                let nearest = |side: usize| {
                    let inwards = std::iter::successors(Some(&sides[side]), |node| match node {
                        Self::Binary(Binary::Min | Binary::Max | Binary::Pow, _) => None,
                        Self::Binary(_, operands) => Some(&operands[1 - side]),
                        _ => None,
                    });
                    inwards.last().is_some_and(Self::is_total)
                };
                (nearest(0) || nearest(1)).then_some(Suspect::TestOfTotal)
            }
            Self::Dice(roll) => roll.form().explodes_at_threshold().then_some(Suspect::ExplodingDice),
            Self::Roll(form, _) => form.explodes_at_threshold().then_some(Suspect::ExplodingDice),
            _ => None,
        }
    }

    fn is_total(&self) -> bool {
        match self {
            Self::Dice(roll) => roll.adds_several(),
            Self::Roll(form, numbers) => {
                !form.counts() && numbers[0].constant().is_none_or(|count| count > 1.0)
            }
            _ => false,
        }
    }

    /// The first error in it, or else the first other doubt, given the locals that hold a suspect value.
    pub fn doubt(&self, role: Role, locals: &[(u32, Suspect)]) -> Option<Doubt> {
        // A list and no recursion, because `a + b + c` leans to the left by up to 1,000 levels.
        let (mut open, mut warning) = (vec![(self, role)], None);
        while let Some((node, role)) = open.pop() {
            match (node.own_suspect(locals), role) {
                (Some(Suspect::TestOfTotal), Role::Amount) => return Some(Doubt::Amount),
                (Some(Suspect::ExplodingDice), Role::Condition) => return Some(Doubt::Condition),
                (Some(Suspect::TestOfTotal), _) => {
                    warning = warning
                        .or_else(|| node.one_way())
                        .or((role == Role::Operand).then_some(Doubt::Operand));
                }
                _ => {}
            }
            let role_of = |index: usize| match node {
                Self::If(_) if index > 0 => role,
                Self::If(_) | Self::Not(_) | Self::And(_) | Self::Or(_) => Role::Condition,
                Self::Compare(..) => Role::Unknown,
                Self::Binary(..) if role == Role::Condition => role,
                _ if role == Role::Amount => role,
                _ => Role::Operand,
            };
            open.extend(node.operands().iter().enumerate().rev().map(|(index, it)| (it, role_of(index))));
        }
        warning
    }

    fn one_way(&self) -> Option<Doubt> {
        let Self::Compare(how, sides) = self else { return None };
        let verdict = |roll: &Roll, other: f64, holds: fn(Comparison, f64, f64) -> bool| {
            let [lowest, highest] = roll.bounds()?.map(|total| total as f64);
            let [first, rest @ ..] = [lowest, other.round().max(lowest).min(highest), highest]
                .map(|total| holds(*how, total, other));
            (rest == [first; 2]).then_some(Doubt::OneWay(first))
        };
        match &**sides {
            [Self::Dice(roll), Self::Constant(other)] => verdict(roll, *other, Comparison::holds),
            [Self::Constant(other), Self::Dice(roll)] => verdict(roll, *other, |how, a, b| how.holds(b, a)),
            _ => None,
        }
    }
}

/// Where a comma may be meant as a decimal point: `max(amount * 0,5, 1)` is legal, and not what was meant.
///
/// It touches two whole numbers, in a formula whose other commas have a space after them, and in a call that would
/// have enough arguments without it. Only `min` and `max` can have one to spare.
pub fn doubtful_comma(text: &str) -> Option<usize> {
    /// A parenthesis that is open.
    #[derive(Default)]
    struct Open {
        takes_any_number: bool,
        commas: usize,
        doubtful: Option<usize>,
    }
    let between_digits = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b',', b'0'..=b'9']);
    if !text.contains(", ") || !text.as_bytes().windows(3).any(between_digits) {
        return None;
    }
    let (tokens, mut open) = (tokens(text, Edition::Current, &|_| false).ok()?, Vec::<Open>::new());
    for three in tokens.windows(3) {
        let [(before, left), (token, place), (_, right)] = three else { continue };
        match token {
            Token::Symbol("(") => {
                let takes_any_number = matches!(before, Token::Word("min" | "max"));
                open.push(Open { takes_any_number, ..Open::default() });
            }
            Token::Symbol(",") if let Some(call) = open.last_mut() => {
                let is_number = [left, right].iter().all(|digits| {
                    !digits.is_empty()
                        && text[digits.start..digits.end].bytes().all(|byte| byte.is_ascii_digit())
                }) && left.end + 1 == right.start;
                call.commas += 1;
                call.doubtful = call.doubtful.or(is_number.then_some(place.start));
                if call.takes_any_number && call.commas > 1 && call.doubtful.is_some() {
                    return call.doubtful;
                }
            }
            Token::Symbol(")") => _ = open.pop(),
            _ => {}
        }
    }
    None
}
