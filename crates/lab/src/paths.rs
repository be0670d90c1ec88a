//! Refuses settings that undo each other, however their paths are spelt.
//!
//! A command applies `--set`, then a sheet's columns, then `--vary`. A later path may change a part of what an
//! earlier one sets, as `characters.Orc.level` does after `characters.*.level`. It may not replace all of it.

use skirmish_rules::Scenario;

use crate::LabError;

/// A path, with the values that it leads to in one scenario.
pub(crate) struct Path<'a> {
    pub(crate) text: &'a str,
    places: Vec<Vec<usize>>,
}

impl<'a> Path<'a> {
    /// Only paths that come from the same call can be compared.
    pub(crate) fn all(scenario: &Scenario, texts: impl IntoIterator<Item = &'a str>) -> Vec<Self> {
        let texts = Vec::from_iter(texts);
        let places = scenario.program().places(texts.iter().copied());
        texts.into_iter().zip(places).map(|(text, places)| Self { text, places }).collect()
    }

    /// For each value of `earlier`, whether setting this path replaces it.
    fn replaces(&self, earlier: &Self) -> Vec<bool> {
        if earlier.places.is_empty() {
            return vec![self.text == earlier.text];
        }
        earlier.places.iter().map(|place| self.places.iter().any(|own| place.starts_with(own))).collect()
    }

    pub(crate) fn replaces_all_of(&self, earlier: &Self) -> bool {
        !self.replaces(earlier).contains(&false)
    }

    pub(crate) fn replaces_any_of(&self, earlier: &Self) -> bool {
        self.replaces(earlier).contains(&true)
    }
}

/// The path of `PATH=…`, which may have quoted parts, and the rest.
pub(crate) fn split_path(text: &str) -> Result<(&str, &str), String> {
    let mut quoted = false;
    let separates = |c| {
        quoted ^= c == '"';
        c == '=' && !quoted
    };
    text.split_once(separates)
        .ok_or_else(|| "expected PATH=VALUES, such as characters.Orc.level=1..10".into())
}

/// The paths of some arguments of `--set`.
pub(crate) fn paths_of(settings: &[String]) -> Vec<&str> {
    settings.iter().filter_map(|setting| Some(split_path(setting).ok()?.0)).collect()
}

/// Refuses a path of `--vary` that a later one replaces.
pub(crate) fn varied_once<'a>(
    scenario: &Scenario,
    varied: impl Iterator<Item = &'a str>,
) -> Result<(), LabError> {
    let paths = Path::all(scenario, varied);
    for (index, earlier) in paths.iter().enumerate() {
        if let Some(later) = paths[index + 1..].iter().find(|later| later.replaces_all_of(earlier)) {
            let again = if later.text == earlier.text {
                String::new()
            } else {
                format!(", again as `{}`", later.text)
            };
            let message = format!("`{}` is varied twice{again}", earlier.text);
            return Err(LabError::new(message, "vary it once, or vary another path"));
        }
    }
    Ok(())
}

/// Refuses one of the `settings` of `--set` that would have no effect, since a path of `--vary` replaces it.
pub fn set_or_varied(scenario: &Scenario, settings: &[String], varied: &[&str]) -> Result<(), LabError> {
    let paths = Path::all(scenario, varied.iter().copied().chain(paths_of(settings)));
    let (varied, set) = paths.split_at(varied.len());
    for set in set {
        if let Some(varied) = varied.iter().find(|varied| varied.replaces_all_of(set)) {
            let message = format!("`{}` is set twice: by `--set`, and by `--vary {}`", set.text, varied.text);
            return Err(LabError::new(message, "remove that `--set`, or vary another path"));
        }
    }
    Ok(())
}
