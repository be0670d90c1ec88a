//! The parts of a line: words from a list, names and numbers.

use skirmish_formula::closest;
use skirmish_rules::printable;

use crate::error::{Mistake, quoted};
use crate::lines::clean;

/// The largest number that the engine stores.
const LIMIT: f64 = 1e12;

/// A line's first word, and the rest.
pub(crate) fn first_word(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The one of `known` that `word` is, in any letter case. An exact match comes first.
pub(crate) fn one_of<'k, K: AsRef<str>>(noun: &str, word: &str, known: &'k [K]) -> Result<&'k str, Mistake> {
    let (names, lower) = (|| known.iter().map(AsRef::as_ref), word.to_lowercase());
    let found =
        names().find(|name| *name == word).or_else(|| names().find(|name| name.to_lowercase() == lower));
    found.ok_or_else(|| {
        let spelt: Vec<String> = names().map(str::to_lowercase).collect();
        let guess = closest(&lower, spelt.iter().map(String::as_str));
        let guess = guess.map_or(String::new(), |guess| format!("did you mean `{guess}`? "));
        let help = match known {
            [] => "the ruleset has none".into(),
            _ => format!("{guess}expected {}", listed(known)),
        };
        Mistake::new(format!("unknown {noun} {}", quoted(word)), help)
    })
}

/// `warrior, mage or rogue`
pub(crate) fn listed(words: &[impl AsRef<str>]) -> String {
    let words: Vec<String> = words.iter().map(|word| word.as_ref().to_lowercase()).collect();
    match words.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}

/// `text` with all that a terminal would obey written as escapes, but for tabs.
pub(crate) fn harmless(text: &str) -> String {
    text.split('\t').map(printable).collect::<Vec<_>>().join("\t")
}

/// A name, which can never break a line of the output.
pub(crate) fn name(text: &str) -> Result<String, Mistake> {
    let name = harmless(&clean(text));
    if name.is_empty() { Err(Mistake::new("a name cannot be empty", "write a name")) } else { Ok(name) }
}

/// Any number that the engine can store. `what` says what it is for.
pub(crate) fn number(what: &str, text: &str) -> Result<f64, Mistake> {
    let text = clean(text);
    // Rust would also read `inf` and `nan`.
    let digits =
        Some(text.replace('\u{2212}', "-")).filter(|text| text.contains(|c: char| c.is_ascii_digit()));
    match digits.and_then(|digits| digits.parse::<f64>().ok()) {
        Some(value) if value.abs() <= LIMIT => Ok(value),
        Some(_) => Err(Mistake::new(
            format!("{} is past the limit of 1e12 for {what}", quoted(&text)),
            "give a smaller number",
        )),
        None => Err(Mistake::new(
            format!("expected a number for {what}, found {}", quoted(&text)),
            "write digits, with a point before any decimals and nothing between thousands",
        )),
    }
}

/// A number without a fraction.
pub(crate) fn whole(what: &str, text: &str) -> Result<f64, Mistake> {
    let value = number(what, text)?;
    if value.fract() == 0.0 {
        return Ok(value);
    }
    let message = format!("expected a whole number for {what}, found {}", quoted(text.trim()));
    Err(Mistake::new(message, "leave out the decimals"))
}

/// `value`, unless it is below `least`.
pub(crate) fn at_least(least: f64, what: &str, value: f64) -> Result<f64, Mistake> {
    if value >= least {
        return Ok(value);
    }
    Err(Mistake::new(format!("{what} cannot be {value}"), format!("expected a number from {least}")))
}

/// The `N` fields of a command that is written as `usage`.
pub(crate) fn exactly<'f, const N: usize>(usage: &str, fields: &[&'f str]) -> Result<[&'f str; N], Mistake> {
    fields.try_into().map_err(|_| {
        let (command, plural) = (first_word(usage).0, if N == 1 { "" } else { "s" });
        let message = format!("`{command}` takes {N} field{plural}, found {}", fields.len());
        Mistake::new(message, format!("expected `{usage}`"))
    })
}
