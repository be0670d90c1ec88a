//! What a number is before it is tuned.

use skirmish_rules::path_part;
use skirmish_rules::program::Program;

use super::trials::Case;

/// The plain numbers that `path` leads to in these scenarios, whether they are written there or inherited.
pub(super) fn values(cases: &[Case], path: &str) -> Vec<f64> {
    cases.iter().flat_map(|case| at(case.scenario.program(), path)).flatten().collect()
}

/// One for each place that the path leads to.
fn at(program: &Program, path: &str) -> Vec<Option<f64>> {
    let written = program.written_at(path).unwrap_or_default();
    let inherited =
        if written.contains(&None) { inherited(program, path, written.len()) } else { Vec::new() };
    let number = |(index, text): (usize, Option<String>)| {
        let Some(text) = text else { return *inherited.get(index)? };
        let constant = || program.written_at(&format!("constants.{text}")).ok()?.pop()??.parse().ok();
        text.trim().parse().ok().or_else(constant).filter(|number: &f64| number.is_finite())
    };
    written.into_iter().enumerate().map(number).collect()
}

/// What holds at each of a path's places if nothing is written there.
fn inherited(program: &Program, path: &str, places: usize) -> Vec<Option<f64>> {
    let first = |path: &str| at(program, path).first().copied().flatten();
    let path = path.strip_prefix("rules.").unwrap_or(path);
    if path.ends_with(".level") || path.ends_with(".count") {
        return vec![Some(1.0); places];
    }
    for map in ["stats", "growth"] {
        let Some((owner, stat)) = path.split_once(&format!(".{map}.")) else { continue };
        if owner.starts_with("classes.") {
            return vec![first(&format!("{map}.{stat}")); places];
        }
        let classes = program.written_at(&format!("{owner}.class")).unwrap_or_default();
        let of_class = |class: Option<String>| first(&format!("classes.{}.{map}.{stat}", path_part(&class?)));
        return classes.into_iter().map(of_class).collect();
    }
    Vec::new()
}
