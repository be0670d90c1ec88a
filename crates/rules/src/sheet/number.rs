//! Numbers in cells. A cell may be a formula too, so what only looks like one must not be worked out.

/// How a sheet writes its decimals, as far as its own numbers show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Decimals {
    Point,
    Comma,
    Unknown,
}

impl Decimals {
    pub(super) fn of<'a>(cells: impl Iterator<Item = &'a str>, separator: char) -> Self {
        let (mut points, mut commas) = (false, false);
        for (whole, mark, fraction) in
            cells.filter_map(|cell| parts(unsigned(without_percent(cell).unwrap_or(cell))))
        {
            *(if mark == ',' { &mut commas } else { &mut points }) |= !could_be_thousands(whole, fraction);
        }
        match (points, commas) {
            (true, false) => Self::Point,
            (false, true) => Self::Comma,
            // Semicolons are what spreadsheets use where the comma is taken.
            (false, false) if separator != ';' => Self::Point,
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

/// A number spelt as Rust reads it, or `None` for other text. The error is a cause that follows the text, and a remedy.
pub(super) type Reading = Result<Option<String>, (&'static str, String)>;

/// What `15%` means in a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Percent {
    /// 15
    Points,
    /// 0.15
    Share,
    /// Either, as the formulas that read it see fit.
    Unknown,
}

impl Percent {
    pub(crate) fn in_field(field: &str) -> Self {
        match field {
            "percent" => Self::Points,
            "multiply" => Self::Share,
            _ => Self::Unknown,
        }
    }
}

fn without_percent(text: &str) -> Option<&str> {
    text.strip_suffix(['%', '％']).map(str::trim_end)
}

/// Reads a cell that is a number or else a formula.
pub(super) fn quantity(text: &str, decimals: Decimals, percent: Percent) -> Reading {
    if let Some(figure) = without_percent(text)
        && let Some(points) = read(figure, decimals)?
    {
        // Moving the point is exact, where dividing by 100 is not.
        let (digits, exponent) = points.split_once(['e', 'E']).unwrap_or((&points, "0"));
        let exponent = exponent.parse::<i32>().unwrap_or(i32::MIN).saturating_sub(2);
        let share = format!("{digits}e{exponent}").parse::<f64>().unwrap_or(0.0).to_string();
        return match percent {
            Percent::Points => Ok(Some(points)),
            // `+15%` is more likely 1.15 than 0.15.
            Percent::Share if unsigned(text) == text => Ok(Some(share)),
            Percent::Share => Err((
                "is a change, where a factor is needed",
                "write the factor, such as `1.15` for +15%, or put it in a column `percent.STAT`".into(),
            )),
            Percent::Unknown => Err((
                "is ambiguous in this column",
                format!(
                    "write `{points}` or `{share}`, whichever the rules expect, in a cell that is not formatted as a percentage; to raise a stat by so much, head the column `percent.STAT`"
                ),
            )),
        };
    }
    match (read(text, decimals)?, range(text)) {
        (None, Some([low, high])) => Err((
            "looks like a range",
            format!(
                "write `random({low}, {high})` for a roll of whole numbers; for a fixed value or a difference, write the one number"
            ),
        )),
        (number, _) => Ok(number),
    }
}

/// The ends of `8-12`, `8 to 12` or `8-12 + level`, the lower first. `12 - 8`, with its spaces, is a difference.
fn range(text: &str) -> Option<[f64; 2]> {
    let text = text.split_once('+').filter(|(first, _)| !first.is_empty()).map_or(text, |(first, _)| first);
    let text = text.trim_matches(['(', ')', ' ']);
    let figure = |text: &str| {
        let digits = unsigned(text.trim());
        let sign = if text.trim().starts_with(['-', '−']) { -1.0 } else { 1.0 };
        (is_digits(digits) || parts(digits).is_some())
            .then(|| Some(sign * digits.replace(',', ".").parse::<f64>().ok()?))?
    };
    ["-", "−", "–", "—", "~", "..", "to"].into_iter().find_map(|mark| {
        let (at, _) = text.match_indices(mark).find(|(at, _)| *at > 0)?;
        let (before, after) = (&text[..at], &text[at + mark.len()..]);
        let (first, second) = (figure(before)?, figure(after)?);
        let is_difference = mark == "-" && first >= second && before.ends_with(' ') && after.starts_with(' ');
        (!is_difference).then_some([first.min(second), first.max(second)])
    })
}

/// Reads a cell that is a number or else a word.
pub(super) fn read(text: &str, decimals: Decimals) -> Reading {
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
        let help = "a spreadsheet makes one of a range such as `8-12`, which is `random(8, 12)` here; format the cell as a number or as text, and type it again; in a formula, put spaces around `-` and `/`";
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
