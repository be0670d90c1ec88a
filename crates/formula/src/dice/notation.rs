//! How a roll is written: `4d6ro1kh3`.

use std::sync::Arc;

use unicode_ident::is_xid_continue;

use super::form::*;
use super::roll::Roll;
use crate::{Comparison, Edition, Error, Span};

/// Stands for a formula in parentheses, in the text that is read here.
pub(crate) const FORMULA: &str = "(…)";

const MAX_LISTED_FACES: usize = 1_000;

/// Longer spellings come first.
const COMPARISONS: [(&str, Comparison); 6] = [
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("==", Comparison::Equal),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
    ("=", Comparison::Equal),
];
const KEEPS: [(&str, Keep); 5] = [
    ("kh", Keep::Highest),
    ("kl", Keep::Lowest),
    ("k", Keep::Highest),
    ("dh", Keep::AllButHighest),
    ("dl", Keep::AllButLowest),
];

/// Whether `text` starts as dice do from their `d` on.
pub(crate) fn starts_die(text: &str) -> bool {
    matches!(text.as_bytes(), [b'd' | b'D', b'0'..=b'9' | b'f' | b'F' | b'%' | b'(' | b'{', ..])
}

/// The length of the notation at the start of `text`, up to its end or a parenthesis.
pub(crate) fn extent(text: &str, edition: Edition) -> usize {
    let mut end = 0;
    loop {
        let (before, rest) = (&text.as_bytes()[..end], &text[end..]);
        let ends_with = |letters: &str| {
            before[end.saturating_sub(letters.len())..].eq_ignore_ascii_case(letters.as_bytes())
        };
        let comparison = COMPARISONS.iter().find(|(symbol, _)| rest.starts_with(symbol));
        end += match (rest.chars().next(), comparison) {
            (Some(next), _) if is_xid_continue(next) || next == '.' => next.len_utf8(),
            (Some('%'), _) if ends_with("d") => 1,
            (Some('{'), _) if ends_with("d") => rest.find('}').map_or(rest.len(), |close| close + 1),
            // `1d6!=3` is a comparison.
            (Some('!'), _) if !rest.starts_with("!=") => 1,
            (_, Some(_)) if ends_with("!") && edition == Edition::First => return end,
            (_, Some((symbol, _))) if ["r", "ro", "cs", "!"].into_iter().any(ends_with) => {
                symbol.len() + usize::from(rest[symbol.len()..].starts_with('-'))
            }
            _ => return end,
        };
    }
}

/// One of a roll's numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Number {
    Written(f64),
    /// The place of one of the notation's [`FORMULA`]s, from 0.
    Formula(usize),
}

/// A roll as it is written.
#[derive(Debug)]
pub(crate) struct Notation {
    pub(crate) form: Form,
    pub(crate) numbers: [Number; NUMBERS],
}

/// Why a text is no roll.
#[derive(Debug)]
pub(crate) enum Slip {
    /// It does not look like one.
    Shapeless,
    /// It does. The cause, and the remedy.
    Mistake(String, String),
}

impl Slip {
    pub(crate) fn at(self, text: &str, span: &Span) -> Error {
        match self {
            Self::Shapeless if text.contains("!>") || text.contains("!<") => Error::new(
                span,
                format!("`{text}` is neither a number nor dice"),
                "say which faces explode as in `3d6!>4` or `3d6!>(level)`; to test the total, put a space after the `!`",
            ),
            Self::Shapeless => Error::new(
                span,
                format!("`{text}` is neither a number nor dice"),
                "numbers look like `1.5`, dice like `2d6`, `4d6dl1`, `2d6ro<=2`, `3d6!>4`, `2d6min3`, `d{1,1,2}` or `8d10cs>=(level)`, and products like `2 * level`",
            ),
            Self::Mistake(message, help) => Error::new(span, message, help),
        }
    }
}

impl Notation {
    /// Reads a whole text.
    pub(crate) fn read(text: &str) -> Result<Self, Slip> {
        let mut reader = Reader { text, rest: text, formulas: 0, mistake: None };
        let notation = reader.notation().ok_or(Slip::Shapeless)?;
        reader.mistake.map_or(Ok(notation), Err)
    }

    /// The notation's roll, unless that depends on a formula.
    pub(crate) fn roll(&self, text: &str) -> Result<Option<Roll>, Slip> {
        let mut numbers = [0.0; NUMBERS];
        for (number, written) in numbers.iter_mut().zip(self.numbers) {
            let Number::Written(value) = written else { return Ok(None) };
            *number = value;
        }
        let roll = Roll::of(&self.form, numbers)
            .map_err(|error| Slip::Mistake(error.to_string(), error.help().into()))?;
        if self.form.keep.is_some() && (roll.procedure().kept == 0 || numbers[CHOSEN] > numbers[COUNT]) {
            let help = "keep at least one die, and at most as many as are rolled";
            return Err(Slip::Mistake(format!("`{text}` keeps an impossible number of dice"), help.into()));
        }
        if self.form.explodes_at_threshold() && roll.procedure().exploding.is_empty() {
            let help =
                "the number after `!` says which faces explode; to test the total, add spaces: `3d6! > 10`";
            return Err(Slip::Mistake(format!("no face of `{text}` explodes"), help.into()));
        }
        Ok(Some(roll))
    }
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    /// How many [`FORMULA`]s it has passed.
    formulas: usize,
    /// The first. It counts only if all the rest has the shape of dice, since `d6room` may be meant as a name.
    mistake: Option<Slip>,
}

impl Reader<'_> {
    fn eat(&mut self, letters: &str) -> bool {
        let found = self.rest.get(..letters.len()).is_some_and(|start| start.eq_ignore_ascii_case(letters));
        self.rest = if found { &self.rest[letters.len()..] } else { self.rest };
        found
    }

    fn one_of<T: Copy>(&mut self, spellings: &[(&str, T)]) -> Option<T> {
        spellings.iter().find(|(letters, _)| self.eat(letters)).map(|(_, meaning)| *meaning)
    }

    fn refuse(&mut self, cause: &str, help: impl Into<String>) {
        self.mistake.get_or_insert_with(|| Slip::Mistake(format!("`{}` {cause}", self.text), help.into()));
    }

    fn number(&mut self) -> Option<Number> {
        if self.eat(FORMULA) {
            self.formulas += 1;
            return Some(Number::Formula(self.formulas - 1));
        }
        let rest = self.rest.strip_prefix('-').unwrap_or(self.rest);
        let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let value = self.rest[..self.rest.len() - rest.len()].parse().ok()?;
        self.rest = rest;
        Some(Number::Written(value))
    }

    /// A comparison, which is `=` if it is left out, and its threshold.
    fn test(&mut self, example: &str) -> (Comparison, Number) {
        let how = self.one_of(&COMPARISONS).unwrap_or(Comparison::Equal);
        let threshold = self.number().unwrap_or_else(|| {
            let help =
                format!("follow it with a whole number or a parenthesis, without spaces, as in {example}");
            self.refuse("lacks a threshold", help);
            Number::Written(0.0)
        });
        (how, threshold)
    }

    fn reroll(&mut self) -> Option<Reroll> {
        let before = &self.text[..self.text.len() - self.rest.len()];
        self.one_of(&[("ro", Reroll::Once), ("rr", Reroll::Until)]).or_else(|| {
            let after = self.eat("r").then_some(self.rest)?;
            self.refuse(
                "is unclear: `r` means \"once\" to some dice rollers and \"until\" to others",
                format!(
                    "write `{before}ro{after}` to reroll once, or `{before}rr{after}` to reroll until it no longer matches"
                ),
            );
            Some(Reroll::Once)
        })
    }

    /// The faces of a listed die, after its `{`.
    fn listed_faces(&mut self) -> Arc<[i32]> {
        let (list, rest) = self.rest.split_once('}').unzip();
        self.rest = rest.unwrap_or("");
        let face = |written: &str| {
            written.trim().parse().ok().filter(|face: &i32| face.unsigned_abs() <= 1_000_000_000)
        };
        let faces: Option<Vec<i32>> = list.and_then(|list| list.split(',').map(face).collect());
        let mut faces = faces.filter(|faces| faces.len() <= MAX_LISTED_FACES).unwrap_or_else(|| {
            let help = "list whole numbers between braces, as in `2d{0,0,1,2}`; the limit is 1,000 faces, each within ±1e9";
            self.refuse("has no valid list of faces", help);
            vec![1]
        });
        faces.sort_unstable();
        faces.into()
    }

    /// What follows a `!`, and its threshold.
    fn explosion(&mut self) -> (Explosion, Number) {
        if !self.rest.starts_with(|c: char| c.is_ascii_digit() || "<>(".contains(c)) {
            return (Explosion::Highest, Number::Written(0.0));
        }
        let (how, threshold) = self.test("`3d6!>4`; to test the total, put a space after the `!`");
        (Explosion::Matching(how), threshold)
    }

    fn notation(&mut self) -> Option<Notation> {
        let (mut form, mut numbers) = (Form::default(), [Number::Written(1.0); NUMBERS]);
        // Without a count, `df` or `DF` is more likely a slip for a name.
        let (count, may_be_fudge) = (self.number(), self.text.starts_with("dF"));
        numbers[COUNT] = count.unwrap_or(numbers[COUNT]);
        self.eat("d").then_some(())?;
        if (count.is_some() || may_be_fudge) && self.eat("f") {
            form.faces = Faces::Fudge;
        } else if self.eat("{") {
            form.faces = Faces::Listed(self.listed_faces());
        }
        numbers[SIDES] = match &form.faces {
            Faces::Fudge => Number::Written(3.0),
            Faces::Listed(list) => Number::Written(list.len() as f64),
            Faces::Numbered if self.eat("%") => Number::Written(100.0),
            Faces::Numbered => self.number()?,
        };
        while !self.rest.is_empty() {
            let repeated = if let Some(reroll) = self.reroll() {
                let how;
                (how, numbers[REROLL_AT]) = self.test("`2d6ro1` or `2d6rr<=(level)`");
                form.reroll.replace((reroll, how)).map(|_| "rerolls twice")
            } else if self.eat("!") {
                let explosion;
                (explosion, numbers[EXPLODE_AT]) = self.explosion();
                form.explosion.replace(explosion).map(|_| "explodes twice")
            } else if self.eat("min") || self.eat("mi") {
                numbers[MINIMUM] = self.number()?;
                std::mem::replace(&mut form.has_minimum, true).then_some("has two minimums")
            } else if let Some(keep) = self.one_of(&KEEPS) {
                numbers[CHOSEN] = self.number().unwrap_or(Number::Written(1.0));
                form.keep.replace(keep).map(|_| "keeps or drops twice")
            } else if self.eat("cs") {
                let how;
                (how, numbers[SUCCESS_AT]) = self.test("`8d10cs>=7` or `8d10cs>=(level + 5)`");
                form.successes.replace(how).map(|_| "counts twice")
            } else {
                return None;
            };
            if let Some(cause) = repeated {
                self.refuse(
                    cause,
                    "a roll has at most one each of a reroll, a `!`, a `min`, a keep or drop, and a `cs`",
                );
            }
        }
        Some(Notation { form, numbers })
    }
}
