//! Splits a formula into tokens, and names the slips that single characters give away.

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::dice::notation::{self, Slip, starts_die};
use crate::{Edition, Error, Span};

const MAX_TOKENS: usize = 2_000;

/// Longer symbols come first, so that `<=` is not read as `<`.
const SYMBOLS: [&str; 16] =
    ["//", "==", "!=", "<=", ">=", "<", ">", "+", "-", "*", "/", "%", "(", ")", ",", "."];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    Number(f64),
    /// Dice, or the part of them before, between or after formulas in parentheses.
    Dice(&'a str),
    Word(&'a str),
    Quoted(&'a str),
    Symbol(&'static str),
    End,
}

/// What a token touches on its left, without a space between.
#[derive(Clone, Copy, PartialEq)]
enum Touching {
    Nothing,
    Dice,
    /// The `)` of a formula within dice, as in `4d6ro(level)kh3`.
    FormulaInDice,
    /// Any other `)`, which may end a count.
    Parenthesis,
}

/// A name that is `defined` is never dice.
pub(crate) fn tokens<'a>(
    text: &'a str,
    edition: Edition,
    defined: &dyn Fn(&str) -> bool,
) -> Result<Vec<(Token<'a>, Span)>, Error> {
    let mut tokens: Vec<(Token<'a>, Span)> = Vec::new();
    // For each `(` that is open, whether it is within dice.
    let (mut open, mut touching) = (Vec::new(), Touching::Nothing);
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let is_member = matches!(tokens.last(), Some((Token::Symbol("."), _)));
        let (token, length) = match dice(rest, touching, edition, defined).filter(|_| !is_member) {
            Some(dice) => (Token::Dice(dice), dice.len()),
            None => token(rest, first).map_err(|error| error.shifted(start))?,
        };
        if tokens.len() == MAX_TOKENS {
            let message = "this formula is past the limit of 2,000 tokens";
            return Err(Error::new(
                &(start..start + length),
                message,
                "split it with `Let` or named `formulas`",
            ));
        }
        tokens.push((token, start..start + length));
        open.extend((token == Token::Symbol("(")).then_some(touching == Touching::Dice));
        touching = match token {
            Token::Dice(_) => Touching::Dice,
            Token::Symbol(")") if open.pop() == Some(true) => Touching::FormulaInDice,
            Token::Symbol(")") => Touching::Parenthesis,
            _ => Touching::Nothing,
        };
        if rest[length..].starts_with(char::is_whitespace) {
            touching = Touching::Nothing;
        }
        rest = rest[length..].trim_start();
    }
    tokens.push((Token::End, text.len()..text.len()));
    Ok(tokens)
}

/// The dice at the start of `text`. One word, such as `d20`, is left to be looked up as a name first.
fn dice<'a>(
    text: &'a str,
    touching: Touching,
    edition: Edition,
    defined: &dyn Fn(&str) -> bool,
) -> Option<&'a str> {
    let after_count = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if touching != Touching::FormulaInDice && !starts_die(after_count) {
        return None;
    }
    let length = notation::extent(text, edition);
    let is_dice = after_count.len() < text.len() || touching != Touching::Nothing || {
        let (word, rest) = text.split_at(word_length(text));
        let goes_on = (length > word.len() && !rest.starts_with('.')) || rest.starts_with('(');
        goes_on && !defined(word)
    };
    (is_dice && length > 0).then(|| &text[..length])
}

fn word_length(text: &str) -> usize {
    text.find(|c| !is_xid_continue(c)).unwrap_or(text.len())
}

/// The token at the start of `text`, and its length.
fn token(text: &str, first: char) -> Result<(Token<'_>, usize), Error> {
    let second_is_digit = text.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
    if first.is_ascii_digit() || (first == '.' && second_is_digit) {
        return numeral(text);
    }
    if is_xid_start(first) || first == '_' {
        let length = word_length(text);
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
        '[' | ']' | '{' | '}' => "formulas group with `(` and `)`; a die lists its faces as in `d{1,1,2}`",
        _ => "a formula has numbers, names, dice, operators and functions",
    };
    Err(stray(first.len_utf8(), help))
}

fn numeral(text: &str) -> Result<(Token<'_>, usize), Error> {
    let mut previous = ' ';
    let mut belongs = |c: char| {
        let exponent_sign = matches!((previous, c), ('e' | 'E', '+' | '-'));
        previous = c;
        is_xid_continue(c) || c == '.' || exponent_sign
    };
    let length = text.find(|c| !belongs(c)).unwrap_or(text.len());
    let (word, span) = (&text[..length], 0..length);
    match word.replace('_', "").parse::<f64>() {
        Ok(value) if value <= 1e100 => Ok((Token::Number(value), length)),
        Ok(_) => {
            Err(Error::new(&span, format!("`{word}` is past the limit of 1e100"), "use a smaller number"))
        }
        Err(_) => Err(Slip::Shapeless.at(word, &span)),
    }
}
