//! `8d10>=7` tests the total, where many dice rollers would count the dice that reach 7.

use crate::{Comparison, Node, Roll};

/// Why a comparison with a roll of several dice may not be what was meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    /// Its 1 or 0 is used as an amount.
    #[error("this compares the total of several dice, so as an amount it is only 1 or 0")]
    Amount,
    /// It comes out this way however the dice fall.
    #[error("this compares the total of several dice, and {} holds", if *.0 { "always" } else { "never" })]
    OneWay(bool),
}

impl Doubt {
    /// The remedy.
    pub fn help(self) -> &'static str {
        match self {
            Self::Amount => {
                "to count the dice that pass, add `cs`, as in `8d10cs>=7`; to test the total, write `if(2d6 >= 7, 1, 0)`"
            }
            Self::OneWay(_) => "to count the dice that pass, add `cs`, as in `8d10cs>=7`",
        }
    }
}

impl<V> Node<V> {
    /// Whether it compares the total of several dice.
    pub fn tests_a_total(&self) -> bool {
        let is_total = |side: &Self| match side {
            Self::Dice(roll) => roll.adds_several(),
            Self::Roll(form, numbers) => {
                !form.counts() && numbers[0].constant().is_none_or(|count| count > 1.0)
            }
            _ => false,
        };
        matches!(self, Self::Compare(_, sides) if sides.iter().any(is_total))
    }

    /// The first doubt about it, given whether its value is an amount, and the locals that hold a test of a total.
    pub fn doubt(&self, is_amount: bool, tests: &[u32]) -> Option<Doubt> {
        // A list and no recursion, because `a + b + c` leans to the left by up to 1,000 levels.
        let mut open = vec![(self, is_amount)];
        while let Some((node, is_amount)) = open.pop() {
            let is_test = node.tests_a_total() || matches!(node, Self::Local(slot) if tests.contains(slot));
            if is_test && let Some(doubt) = node.one_way().or(is_amount.then_some(Doubt::Amount)) {
                return Some(doubt);
            }
            let takes_amount = |index: usize| match node {
                Self::If(_) => index > 0 && is_amount,
                _ => !node.is_test() || matches!(node, Self::Chance(_)),
            };
            open.extend(
                node.operands().iter().enumerate().rev().map(|(index, it)| (it, takes_amount(index))),
            );
        }
        None
    }

    fn one_way(&self) -> Option<Doubt> {
        let Self::Compare(how, sides) = self else { return None };
        let verdict = |roll: Roll, other: f64, holds: fn(Comparison, f64, f64) -> bool| {
            let (lowest, highest) = (roll.lowest() as f64, roll.highest() as f64);
            let [first, rest @ ..] = [lowest, other.round().max(lowest).min(highest), highest]
                .map(|total| holds(*how, total, other));
            (rest == [first; 2]).then_some(Doubt::OneWay(first))
        };
        match **sides {
            [Self::Dice(roll), Self::Constant(other)] => verdict(roll, other, Comparison::holds),
            [Self::Constant(other), Self::Dice(roll)] => verdict(roll, other, |how, a, b| how.holds(b, a)),
            _ => None,
        }
    }
}
