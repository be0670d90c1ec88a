//! Numbers in cells. A cell may be a formula too, so what only looks like one must not be worked out.

/// How a sheet writes its decimals, as far as its own numbers show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Decimals {
    Point,
    Comma,
    Unknown,
}

impl Decimals {
    pub(super) fn of<'a>(cells: impl Iterator<Item = &'a str>, separator: u8) -> Self {
        let (mut points, mut commas) = (false, false);
        for (whole, mark, fraction) in cells.filter_map(|cell| parts(unsigned(cell))) {
            *(if mark == ',' { &mut commas } else { &mut points }) |= !could_be_thousands(whole, fraction);
        }
        match (points, commas) {
            (true, false) => Self::Point,
            (false, true) => Self::Comma,
            // Semicolons are what spreadsheets use where the comma is taken.
            (false, false) if separator != b';' => Self::Point,
            _ => Self::Unknown,
        }
    }
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['-', '+', '−']).unwrap_or(text)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The digits before the one point or comma, that mark, and the digits after it.
fn parts(text: &str) -> Option<(&str, char, &str)> {
    let (whole, fraction) = text.split_once(['.', ','])?;
    (is_digits(whole) && is_digits(fraction)).then(|| (whole, text.as_bytes()[whole.len()].into(), fraction))
}

fn could_be_thousands(whole: &str, fraction: &str) -> bool {
    fraction.len() == 3 && whole.len() <= 3 && !whole.starts_with('0')
}

/// The number that `text` is, spelt as Rust reads it, or `None` if it is none. The error is a cause
/// that follows the text, and a remedy.
pub(super) fn read(text: &str, decimals: Decimals) -> Result<Option<String>, (&'static str, String)> {
    let (digits, sign) = (unsigned(text), if text.starts_with(['-', '−']) { "-" } else { "" });
    if let Some((whole, mark, fraction)) = parts(digits)
        && could_be_thousands(whole, fraction)
        && decimals != if mark == ',' { Decimals::Comma } else { Decimals::Point }
    {
        let decimal = match fraction.trim_end_matches('0') {
            "" => whole.into(),
            shorter => format!("{whole}.{shorter}{}", if shorter == fraction { "0" } else { "" }),
        };
        let help = format!("write `{sign}{whole}{fraction}` or `{sign}{decimal}`, whichever is meant");
        return Err(("is ambiguous: its separator may mark thousands or decimals", help));
    }
    let plain = digits.replacen(',', ".", 1);
    if plain.starts_with(|c: char| c.is_ascii_digit() || c == '.') && plain.parse().is_ok_and(f64::is_finite)
    {
        return Ok(Some(format!("{sign}{plain}")));
    }
    let is_date = |mark| {
        let parts: Vec<&str> = text.splitn(4, mark).collect();
        parts.len() == 3 && parts.iter().all(|part| is_digits(part) && part.len() <= 4)
    };
    let is_figure = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_digit())
            && text.split(['.', ',', ' ', '\'', '\u{a0}', '\u{202f}']).all(is_digits)
    };
    if is_date('-') || is_date('/') {
        let help = "format the cell as a number or as text, and type it again; in a formula, put spaces around `-` and `/`";
        Err(("looks like a date", help.into()))
    } else if is_figure(digits) {
        Err((
            "has separators between its digits",
            "format the cell as a plain number, such as `1200.5`".into(),
        ))
    } else if let Some(inner) =
        text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).filter(|inner| is_figure(inner))
    {
        Err((
            "is ambiguous: accountants write a negative number so",
            format!("write `-{inner}` or `{inner}`, whichever is meant"),
        ))
    } else {
        Ok(None)
    }
}
