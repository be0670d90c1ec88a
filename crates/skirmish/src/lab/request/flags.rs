//! Reads the fields of a request from the text of flags.

use std::str::FromStr;

use super::limits::{self, Limit};

/// A number within a limit, which may be written `1000000`, `1_000_000` or `1e6`.
fn number(text: &str, limit: Limit) -> Result<f64, &'static str> {
    text.replace('_', "").parse().ok().filter(|number| limit.allows(*number)).ok_or(limit.expected)
}

/// A number that may also be written as a percentage.
fn share(text: &str, limit: Limit) -> Result<f64, &'static str> {
    text.strip_suffix('%').map_or_else(|| number(text, limit), |percent| Ok(number(percent, limit)? / 100.0))
}

pub(super) fn count(text: &str) -> Result<u64, &'static str> {
    number(text, limits::COUNT).map(|count| count as u64)
}

pub(super) fn level(text: &str) -> Result<u32, &'static str> {
    number(text, limits::LEVEL).map(|level| level as u32)
}

pub(super) fn size(limit: Limit) -> impl Fn(&str) -> Result<usize, &'static str> + Clone {
    move |text| number(text, limit).map(|size| size as usize)
}

pub(super) fn positive(text: &str) -> Result<f64, &'static str> {
    number(text, limits::POSITIVE)
}

pub(super) fn budget(text: &str) -> Result<f64, &'static str> {
    number(text, limits::BUDGET)
}

pub(super) fn target(text: &str) -> Result<f64, &'static str> {
    share(text, limits::TARGET)
}

pub(super) fn tolerance(text: &str) -> Result<f64, &'static str> {
    share(text, limits::TOLERANCE)
}

/// A text that can be read as a `T`.
pub(super) fn text_of<T: FromStr<Err = String>>(text: &str) -> Result<String, String> {
    text.parse::<T>().map(|_| text.into())
}

pub(super) fn team_and_player(text: &str) -> Result<(String, String), String> {
    let (team, how) = text.rsplit_once('=').ok_or("expected TEAM=HOW, such as heroes=search")?;
    Ok((team.trim().into(), how.trim().into()))
}
