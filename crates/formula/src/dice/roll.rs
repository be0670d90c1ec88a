//! A roll, and how it is thrown.

use std::ops::Range;

use super::form::*;
use crate::{Comparison, EvalError, number};

/// Up to this many dice take no time worth counting against a limit.
const FEW: u32 = 64;
const MAX_DICE: i64 = 10_000;
const MAX_SIDES: i64 = 1_000_000_000;
/// The most times that one die is thrown again for exploding.
pub(super) const EXPLOSIONS: u32 = 100;

/// A roll that is within the limits, such as `2d6` or `4d6ro1kh3`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Roll {
    count: u32,
    sides: u32,
    /// None if the dice are just added up.
    rules: Option<Rules>,
}

/// Dice that are just added up. Code that makes a [`Roll`] of them is compiled without the other kinds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plain {
    pub(crate) count: u32,
    pub(crate) sides: u32,
}

impl From<Plain> for Roll {
    #[inline]
    fn from(Plain { count, sides }: Plain) -> Self {
        Self { count, sides, rules: None }
    }
}

/// A form with its numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Rules {
    form: Form,
    kept: u16,
    reroll_at: i32,
    explode_at: i32,
    minimum: i32,
    success_at: i32,
}

/// A roll, spelt out in faces. A face is the number that it shows, or on a listed die its index in the list.
pub(super) struct Procedure<'a> {
    pub(super) form: &'a Form,
    pub(super) count: usize,
    pub(super) kept: usize,
    pub(super) faces: Range<i64>,
    /// The faces that are thrown again.
    pub(super) rerolled: Range<i64>,
    /// The faces that are followed by a further throw.
    pub(super) exploding: Range<i64>,
    /// The least value that a die counts as.
    minimum: i64,
    /// The values of a die that are counted.
    successes: Option<Range<i64>>,
}

/// The rules of dice that are just added up.
static PLAIN: Rules = Rules {
    form: Form {
        faces: Faces::Numbered,
        reroll: None,
        explosion: None,
        has_minimum: false,
        keep: None,
        successes: None,
    },
    kept: 0,
    reroll_at: 0,
    explode_at: 0,
    minimum: 0,
    success_at: 0,
};

impl Roll {
    /// A roll of `count` dice that are added up.
    #[inline(always)]
    pub fn new(count: f64, sides: f64) -> Result<Self, EvalError> {
        match (number::small(count), number::small(sides)) {
            (Some(count @ ..=FEW), Some(sides @ 1..=1000)) => Ok(Self { count, sides, rules: None }),
            _ => Self::checked(count, sides).map(Self::from),
        }
    }

    /// For numbers that are large, or not exactly whole.
    #[cold]
    fn checked(count: f64, sides: f64) -> Result<Plain, EvalError> {
        let dice = number::whole(count).filter(|n| (0..=MAX_DICE).contains(n));
        let faces = number::whole(sides).filter(|n| (1..=MAX_SIDES).contains(n));
        let count = dice.ok_or(EvalError::DiceCount(count))? as u32;
        Ok(Plain { count, sides: faces.ok_or(EvalError::DiceSides(sides))? as u32 })
    }

    /// A roll of any form.
    pub(crate) fn of(form: &Form, numbers: [f64; NUMBERS]) -> Result<Self, EvalError> {
        let plain = Self::new(numbers[COUNT], numbers[SIDES])?;
        let threshold = |value: f64| {
            let whole = number::whole(value).filter(|whole| whole.abs() <= MAX_SIDES);
            whole.map(|whole| whole as i32).ok_or(EvalError::DiceThreshold(value))
        };
        let chosen = number::whole(numbers[CHOSEN]).filter(|chosen| *chosen >= 0);
        let chosen = chosen.ok_or(EvalError::DiceChosen(numbers[CHOSEN]))?.min(MAX_DICE) as u32;
        let kept = form.kept(plain.count, chosen);
        let form = Form { keep: form.keep.filter(|_| kept < plain.count), ..form.clone() };
        if form.is_plain() {
            return Ok(plain);
        }
        let rules = Rules {
            form,
            kept: kept as u16,
            reroll_at: threshold(numbers[REROLL_AT])?,
            explode_at: threshold(numbers[EXPLODE_AT])?,
            minimum: threshold(numbers[MINIMUM])?,
            success_at: threshold(numbers[SUCCESS_AT])?,
        };
        let roll = Self { rules: Some(rules), ..plain };
        let Procedure { form, faces, rerolled, exploding, .. } = roll.procedure();
        match form.reroll {
            Some((Reroll::Until, _)) if rerolled == faces => Err(EvalError::EndlessReroll),
            _ if form.explodes_at_threshold() && exploding == faces => Err(EvalError::EndlessExplosion),
            _ => Ok(roll),
        }
    }

    #[inline]
    pub(super) fn procedure(&self) -> Procedure<'_> {
        let &Rules { ref form, kept, reroll_at, explode_at, minimum, success_at } =
            self.rules.as_ref().unwrap_or(&PLAIN);
        let faces = match &form.faces {
            Faces::Numbered => 1..i64::from(self.sides) + 1,
            Faces::Fudge => -1..2,
            Faces::Listed(list) => 0..list.len() as i64,
        };
        let first_from = |value: i64| match &form.faces {
            Faces::Listed(list) => list.partition_point(|shown| i64::from(*shown) < value) as i64,
            _ => value.max(faces.start).min(faces.end),
        };
        let showing = |values: Range<i64>| first_from(values.start)..first_from(values.end);
        Procedure {
            form,
            count: self.count as usize,
            kept: if self.rules.is_some() { kept.into() } else { self.count as usize },
            rerolled: form.reroll.map_or(0..0, |(_, how)| showing(matching(how, reroll_at))),
            exploding: form.explosion.map_or(0..0, |explosion| match explosion {
                Explosion::Highest => first_from(form.faces.shown(faces.end - 1))..faces.end,
                Explosion::Matching(how) => showing(matching(how, explode_at)),
            }),
            minimum: if form.has_minimum { minimum.into() } else { i64::MIN },
            successes: form.successes.map(|how| matching(how, success_at)),
            faces,
        }
    }

    /// The roll's dice, if they are just added up.
    pub(crate) fn as_plain(&self) -> Option<Plain> {
        self.rules.is_none().then_some(Plain { count: self.count, sides: self.sides })
    }

    pub(crate) fn form(&self) -> &Form {
        &self.rules.as_ref().unwrap_or(&PLAIN).form
    }

    /// Whether the roll's total is a sum of several throws.
    pub(crate) fn adds_several(&self) -> bool {
        let Procedure { form, kept, .. } = self.procedure();
        !form.counts() && (kept > 1 || form.explosion.is_some())
    }

    /// About how many throws it takes.
    pub fn count(&self) -> u32 {
        let Procedure { faces, exploding, .. } = self.procedure();
        let throws = size(&faces).checked_div(size(&faces) - size(&exploding)).unwrap_or(i64::MAX);
        self.count * throws.min(i64::from(EXPLOSIONS) + 1) as u32
    }

    /// Whether the roll's dice are so few that they take no time worth counting.
    #[inline]
    pub fn is_few(&self) -> bool {
        self.count <= FEW
    }

    /// The total if every die falls on its lowest face.
    pub fn lowest(&self) -> i64 {
        self.procedure().all_alike(|_| 0)
    }

    /// The least and the greatest sum of its dice, if those come of the lowest and the highest faces.
    pub(crate) fn bounds(&self) -> Option<[i64; 2]> {
        let procedure = self.procedure();
        let Procedure { form, faces, exploding, .. } = &procedure;
        let explodes_upwards =
            form.explosion == Some(Explosion::Highest) && form.faces.shown(faces.end - 1) > 0;
        (exploding.is_empty() || explodes_upwards)
            .then(|| [self.lowest(), procedure.all_alike(|faces| faces - 1)])
    }

    /// Throws the dice; `below(n)` gives each of `0..n` with equal chance.
    #[inline(always)]
    pub fn throw(&self, mut below: impl FnMut(u64) -> u64) -> i64 {
        if let Some(rules) = &self.rules {
            return self.throw_by_rules(rules, below);
        }
        let mut total = u64::from(self.count);
        for _ in 0..self.count {
            total += below(self.sides.into());
        }
        total as i64
    }

    #[inline(never)]
    fn throw_by_rules(&self, rules: &Rules, mut below: impl FnMut(u64) -> u64) -> i64 {
        let (count, kept, lowest) = (self.count as usize, rules.kept.into(), rules.form.keeps_lowest());
        // Advantage is rolled at every attack, and has no need of the rest.
        if rules.form.has_plain_dice() {
            return total(count, kept, lowest, || below(self.sides.into()) as i64 + 1, |value| value);
        }
        let procedure = self.procedure();
        total(count, kept, lowest, || procedure.die(&mut below), |value| procedure.score(value))
    }
}

/// The sum of the scores of the `kept` highest of `count` dice, or of the `lowest`.
#[inline(always)]
fn total(
    count: usize,
    kept: usize,
    lowest: bool,
    mut die: impl FnMut() -> i64,
    score: impl Fn(i64) -> i64,
) -> i64 {
    const ON_STACK: usize = 16;
    if kept == 1 || count - kept <= 1 {
        let (mut sum, mut least, mut most) = (0, i64::MAX, i64::MIN);
        for _ in 0..count {
            let value = die();
            (sum, least, most) = (sum + score(value), least.min(value), most.max(value));
        }
        let (best, worst) = if lowest { (least, most) } else { (most, least) };
        return match count - kept {
            0 => sum,
            1 => sum - score(worst),
            _ => score(best),
        };
    }
    let (mut few, mut many) = ([0; ON_STACK], Vec::new());
    let dice = if count <= ON_STACK {
        &mut few[..count]
    } else {
        many.resize(count, 0);
        &mut many[..]
    };
    dice.fill_with(die);
    dice.sort_unstable();
    dice[if lowest { 0 } else { count - kept }..][..kept].iter().map(|value| score(*value)).sum()
}

/// The values that compare so with a threshold. Dice are never compared by `!=`.
fn matching(how: Comparison, threshold: i32) -> Range<i64> {
    let (at, accepts) = (i64::from(threshold), |order: Comparison| how as u8 & order as u8 != 0);
    let skipped = i64::from(!accepts(Comparison::Equal));
    let start = if accepts(Comparison::Less) { i64::MIN } else { at + skipped };
    start..if accepts(Comparison::Greater) { i64::MAX } else { at + 1 - skipped }
}

pub(super) fn size(faces: &Range<i64>) -> i64 {
    faces.end - faces.start
}

impl Procedure<'_> {
    /// The value of one die, with its rerolls and explosions.
    #[inline(always)]
    fn die(&self, below: &mut impl FnMut(u64) -> u64) -> i64 {
        let (sides, rerolled) = (size(&self.faces), &self.rerolled);
        let mut among = |faces: i64| self.faces.start + below(faces as u64) as i64;
        let mut face = match self.form.reroll {
            None => among(sides),
            Some((Reroll::Once, _)) => match among(sides) {
                face if rerolled.contains(&face) => among(sides),
                face => face,
            },
            // One throw among the other faces, since throwing until one comes up might take very long.
            Some((Reroll::Until, _)) => match among(sides - size(rerolled)) {
                face if face >= rerolled.start => face + size(rerolled),
                face => face,
            },
        };
        let (mut value, mut explosions) = (self.form.faces.shown(face), 0);
        while self.exploding.contains(&face) && explosions < EXPLOSIONS {
            face = among(sides);
            (value, explosions) = (value + self.form.faces.shown(face), explosions + 1);
        }
        value
    }

    /// What a kept die of this value adds to the total.
    #[inline(always)]
    pub(super) fn score(&self, value: i64) -> i64 {
        let value = value.max(self.minimum);
        self.successes.as_ref().map_or(value, |successes| successes.contains(&value).into())
    }

    fn all_alike(&self, mut below: impl FnMut(u64) -> u64) -> i64 {
        self.kept as i64 * self.score(self.die(&mut below))
    }
}
