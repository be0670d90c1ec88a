//! Splits a formula into tokens, and names the slips that single characters give away.

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::{Error, Keep, Roll, Span};

const MAX_TOKENS: usize = 2_000;

/// Longer symbols come first, so that `<=` is not read as `<`.
const SYMBOLS: [&str; 16] =
    ["//", "==", "!=", "<=", ">=", "<", ">", "+", "-", "*", "/", "%", "(", ")", ",", "."];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    Number(f64),
    Dice(Roll),
    Word(&'a str),
    Quoted(&'a str),
    Symbol(&'static str),
    End,
}

pub(crate) fn tokens(text: &str) -> Result<Vec<(Token<'_>, Span)>, Error> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let (token, length) = token(rest, first).map_err(|error| error.shifted(start))?;
        if tokens.len() == MAX_TOKENS {
            let message = "this formula is past the limit of 2,000 tokens";
            return Err(Error::new(
                &(start..start + length),
                message,
                "split it with `Let` or named `formulas`",
            ));
        }
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    tokens.push((Token::End, text.len()..text.len()));
    Ok(tokens)
}

/// The token at the start of `text`, and its length.
fn token(text: &str, first: char) -> Result<(Token<'_>, usize), Error> {
    let second_is_digit = text.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
    if first.is_ascii_digit() || (first == '.' && second_is_digit) {
        return numeral(text);
    }
    if is_xid_start(first) || first == '_' {
        let length = text.find(|c| !is_xid_continue(c)).unwrap_or(text.len());
        return Ok((Token::Word(&text[..length]), length));
    }
    if first == '"' || first == '\'' {
        let help = format!("close it with another {first}");
        let length =
            text[1..].find(first).ok_or_else(|| Error::new(&(0..1), "this quote is never closed", help))?;
        return Ok((Token::Quoted(&text[1..=length]), length + 2));
    }
    let stray =
        |length, help: &str| Error::new(&(0..length), format!("unexpected `{}`", &text[..length]), help);
    for (slip, help) in [
        ("===", "write `==`"),
        ("!==", "write `!=`"),
        ("**", "write `pow(base, exponent)`"),
        ("=>", "write `>=`"),
        ("=<", "write `<=`"),
        ("<>", "write `!=`"),
        ("&&", "write `and`"),
        ("||", "write `or`"),
    ] {
        if text.starts_with(slip) {
            return Err(stray(slip.len(), help));
        }
    }
    if let Some(symbol) = SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)) {
        return Ok((Token::Symbol(symbol), symbol.len()));
    }
    let help = match first {
        '=' => "write `==` to compare",
        '&' => "write `and`",
        '|' => "write `or`",
        '!' => "write `not`",
        '^' => "write `pow(base, exponent)`",
        '?' | ':' => "write `if(condition, a, b)` for `condition ? a : b`",
        '×' | '·' => "write `*`",
        '÷' => "write `/`",
        '−' | '–' | '—' => "write a plain `-`",
        '≤' | '≥' | '≠' => "write `<=`, `>=` or `!=`",
        '‘' | '’' | '“' | '”' | '„' => "use straight quotes; a word processor may have curled them",
        '[' | ']' | '{' | '}' => "formulas group with `(` and `)`",
        _ => "a formula has numbers, names, dice, operators and functions",
    };
    Err(stray(first.len_utf8(), help))
}

/// A number or a roll of dice.
fn numeral(text: &str) -> Result<(Token<'_>, usize), Error> {
    let mut previous = ' ';
    let mut belongs = |c: char| {
        let exponent_sign = matches!((previous, c), ('e' | 'E', '+' | '-'));
        previous = c;
        is_xid_continue(c) || c == '.' || exponent_sign
    };
    let length = text.find(|c| !belongs(c)).unwrap_or(text.len());
    let (word, span) = (&text[..length], 0..length);
    if let Some(roll) = dice(word, &span) {
        return Ok((Token::Dice(roll?), length));
    }
    match word.replace('_', "").parse::<f64>() {
        Ok(value) if value <= 1e100 => Ok((Token::Number(value), length)),
        Ok(_) => {
            Err(Error::new(&span, format!("`{word}` is past the limit of 1e100"), "use a smaller number"))
        }
        Err(_) => Err(Error::new(
            &span,
            format!("`{word}` is neither a number nor dice"),
            "numbers look like `1.5`, dice like `2d6` or `4d6kh3`, and products like `2 * level`",
        )),
    }
}

/// The roll that `word` spells, if it has the shape of one: `2d6`, `D20`, `4d6kh3`.
pub(crate) fn dice(word: &str, span: &Span) -> Option<Result<Roll, Error>> {
    let whole =
        |digits: &str| digits.bytes().all(|b| b.is_ascii_digit()).then(|| digits.parse::<f64>().ok())?;
    let lower = word.to_ascii_lowercase();
    let (count, rest) = lower.split_once('d')?;
    let count = if count.is_empty() { 1.0 } else { whole(count)? };
    let (sides, keep) = match (rest.split_once("kh"), rest.split_once("kl")) {
        (Some((sides, kept)), _) => (sides, Keep::Highest(whole(kept)? as u32)),
        (_, Some((sides, kept))) => (sides, Keep::Lowest(whole(kept)? as u32)),
        _ => (rest, Keep::All),
    };
    let roll =
        Roll::new(count, whole(sides)?).map_err(|error| Error::new(span, error.to_string(), error.help()));
    Some(roll.and_then(|roll| {
        let help = "keep at least one die, and at most as many as are rolled";
        roll.keeping(keep)
            .ok_or_else(|| Error::new(span, format!("`{word}` keeps an impossible number of dice"), help))
    }))
}
