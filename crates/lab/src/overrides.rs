//! Why a setting may make no difference: a class or a character has a value of its own.

use indexmap::IndexSet;
use skirmish_rules::{Scenario, path_part};

/// The paths of the values that override the value at `path`, for the scenario's characters.
pub(crate) fn overrides(scenario: &Scenario, path: &str) -> Vec<String> {
    let program = scenario.program();
    let each = |field: &str| program.written_at(&format!("characters.*.{field}")).unwrap_or_default();
    let (names, classes) = (each("name"), each("class"));
    let used: IndexSet<&String> = classes.iter().flatten().collect();
    let path = path.strip_prefix("rules.").unwrap_or(path);
    let within = |class: &str| path.strip_prefix(&format!("classes.{}.", path_part(class)));
    let class = used.iter().find(|class| within(class).is_some());
    let rest = class.and_then(|class| within(class)).or(path.strip_prefix("classes.*.")).unwrap_or(path);
    // Stats and growth are replaced one by one, and the others whole.
    let (field, by_classes, by_characters) = match rest.split('.').next() {
        Some("stats") => (rest, rest == path, true),
        Some("growth") => (rest, rest == path, false),
        Some(whole @ ("attack" | "mitigation")) => (whole, rest == path, false),
        Some(whole @ "tactics") => (whole, false, rest != path),
        _ => return Vec::new(),
    };
    let mut found = Vec::new();
    if by_classes {
        let paths = used.iter().map(|class| format!("classes.{}.{field}", path_part(class)));
        found.extend(paths.filter(|path| program.written_at(path).is_ok_and(|values| values[0].is_some())));
    }
    if by_characters {
        for ((name, own_class), value) in names.iter().flatten().zip(&classes).zip(each(field)) {
            if value.is_some() && class.is_none_or(|class| own_class.as_ref() == Some(*class)) {
                found.push(format!("characters.{}.{field}", path_part(name)));
            }
        }
    }
    found
}
