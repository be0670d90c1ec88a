//! What can be wrong with a formula: in its text, or with the values it meets.

use std::ops::Range;

/// A range of bytes in a formula's text.
pub type Span = Range<usize>;

/// A mistake in a formula's text.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// Where the error is.
    pub span: Span,
    /// The cause.
    pub message: String,
    /// The remedy.
    pub help: String,
}

impl Error {
    /// A mistake at `span`, with its cause and remedy.
    pub fn new(span: &Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { span: span.clone(), message: message.into(), help: help.into() }
    }

    /// This error, placed in a longer text that holds the formula `offset` bytes from its start.
    pub(crate) fn shifted(mut self, offset: usize) -> Self {
        self.span = self.span.start + offset..self.span.end + offset;
        self
    }
}

/// A calculation that has no answer.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says what it is")]
pub enum EvalError {
    #[error("division by zero")]
    DivisionByZero,
    #[error("`chance({0})` is not a probability")]
    Chance(f64),
    #[error("`random({0}, {1})` is not a range of whole numbers")]
    Range(f64, f64),
    #[error("cannot roll {0} dice")]
    DiceCount(f64),
    #[error("a die cannot have {0} sides")]
    DiceSides(f64),
    #[error("a die cannot be compared with {0}")]
    DiceThreshold(f64),
    #[error("cannot keep or drop {0} dice")]
    DiceChosen(f64),
    #[error("this `rr` matches every face, so the die would be rerolled for ever")]
    EndlessReroll,
    #[error("this `!` matches every face, so the die would explode for ever")]
    EndlessExplosion,
    #[error("`sqrt({0})` has no value")]
    Root(f64),
    #[error("`pow({0}, {1})` has no value")]
    Power(f64, f64),
    #[error("`clamp` has its low end, {0}, above its high end, {1}")]
    Clamp(f64, f64),
    #[error("a number grew past the limit of 1e100")]
    Overflow,
    #[error("{0} is past the limit of 1e12 for a stored number")]
    TooLargeToStore(f64),
}

impl EvalError {
    /// The remedy.
    pub fn help(&self) -> &'static str {
        match self {
            Self::DivisionByZero => "guard the divisor, as in `x / max(y, 1)` or `if(y == 0, 0, x / y)`",
            Self::Chance(_) => {
                "give a number from 0 to 1: 30% is `chance(0.3)`; `clamp(p, 0, 1)` keeps one in range"
            }
            Self::Range(..) => "give two whole numbers up to 1e12, the low one first",
            Self::DiceCount(_) => {
                "the count is a whole number from 0 to the limit of 10,000; `floor` makes one whole"
            }
            Self::DiceSides(_) => {
                "the sides are a whole number from 1 to the limit of 1e9; `floor` makes one whole"
            }
            Self::DiceThreshold(_) => {
                "a threshold is a whole number within the limit of ±1e9; `floor` makes one whole"
            }
            Self::DiceChosen(_) => "give a whole number from 0; `floor` and `max` help",
            Self::EndlessReroll => "leave a face that it does not match, or reroll once with `ro`",
            Self::EndlessExplosion => {
                "leave a face that it does not match; to test the total, add spaces: `3d6! > 0`"
            }
            Self::Root(_) => "take the root of `max(x, 0)`",
            Self::Power(..) => "a negative base needs a whole exponent, and 0 a positive one",
            Self::Clamp(..) => "write `clamp(value, low, high)`",
            Self::Overflow | Self::TooLargeToStore(_) => "use smaller numbers, or cap the result with `min`",
        }
    }
}

/// Longer names are neither compared nor listed.
const LONGEST: usize = 200;
/// The most names that are searched for a near one, so that many errors among many names stay quick.
const SEARCHED: usize = 5_000;

/// The known name that `name` is most likely a slip for.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest_of(name, &mut known.into_iter())
}

// This and `remedy_from` are not generic, so that they are not compiled again for each of their many callers.
fn closest_of<'a>(name: &str, known: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST {
        return None;
    }
    let wanted = name.to_lowercase();
    let tolerance = wanted.chars().count().div_ceil(4).min(3);
    known
        .take(SEARCHED)
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= 4 * tolerance)
        .map(|candidate| (strsim::osa_distance(&wanted, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= tolerance && *distance < wanted.chars().count())
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// What other games and tools call things, and the names that may mean the same here, the likeliest first.
const SYNONYMS: [(&[&str], &[&str]); 11] = [
    (&["hp", "hitpoints", "life"], &["health", "max_health"]),
    (&["mhp", "maxhp", "hpmax"], &["max_health"]),
    (&["mp"], &["mana", "max_mana"]),
    (&["mmp", "maxmp", "mpmax"], &["max_mana"]),
    (&["lv", "lvl"], &["level"]),
    (&["exp", "experience"], &["xp"]),
    (&["atk", "str"], &["attack", "strength", "power"]),
    (&["def"], &["defense", "defence", "armor", "armour"]),
    (&["agi", "spd"], &["agility", "speed"]),
    (&["self", "this", "me", "user", "actor", "caster", "attacker"], &["owner"]),
    (&["enemy", "foe", "defender", "victim"], &["target"]),
];

fn synonym<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let plain = name.to_lowercase().replace(['_', ' '], "");
    let (_, meanings) = SYNONYMS.iter().find(|(words, _)| words.contains(&plain.as_str()))?;
    // The word itself in another letter case comes first.
    [name].iter().chain(*meanings).find_map(|meaning| {
        known.iter().copied().find(|known| *known != name && known.eq_ignore_ascii_case(meaning))
    })
}

/// The remedy for an unknown name: the nearest known one, or else a list of them.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    remedy_from(name, &mut known.into_iter())
}

fn remedy_from(name: &str, known: &mut dyn Iterator<Item = &str>) -> String {
    const SHOWN: usize = 32;
    let known: Vec<&str> = known.take(SEARCHED).filter(|known| known.len() <= LONGEST).collect();
    // Any two letters are a slip away from many others: `hp` is none for `xp`.
    let alike = |other: &&str| name.len() != 2 || other.len() != 2 || other.eq_ignore_ascii_case(name);
    if let Some(nearest) =
        synonym(name, &known).or_else(|| closest(name, known.iter().copied().filter(alike)))
    {
        return format!("did you mean `{nearest}`?");
    }
    if known.is_empty() {
        return "there are none to choose from; define it first".into();
    }
    let shown: Vec<String> = known.iter().take(SHOWN).map(|name| format!("`{name}`")).collect();
    let rest = if known.len() > SHOWN { ", among others" } else { "" };
    format!("expected one of {}{rest}", shown.join(", "))
}
