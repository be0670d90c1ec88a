//! What a text or a map's key stands for, going by the fields that lead to it.

use NameKind::*;

/// The kinds of thing that a file gives names to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is its own noun")]
pub enum NameKind {
    Constant,
    Formula,
    Table,
    Stat,
    Pool,
    Class,
    Ability,
    Status,
    Item,
    Character,
    Team,
    /// A param, or the name of a `Let`.
    Param,
    Tag,
}

impl NameKind {
    /// What a bare word in a formula can be.
    pub const IN_FORMULAS: &[Self] = &[Param, Stat, Pool, Constant, Formula, Character, Team];
    /// What a word in quotes can be there.
    pub(super) const QUOTED: &[Self] =
        &[Status, Ability, Item, Class, Table, Tag, Pool, Param, Character, Team];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning {
    /// A new name. The list has the one kind.
    Definition(&'static [NameKind]),
    /// The name of something of one of these kinds.
    Use(&'static [NameKind]),
    Formula,
    /// A text with formulas in braces.
    Message,
    Plain,
}

/// The kind of the names that a map of the ruleset defines.
fn section(field: &str) -> Option<&'static [NameKind]> {
    Some(match field {
        "constants" => &[Constant],
        "formulas" => &[Formula],
        "tables" => &[Table],
        "stats" => &[Stat],
        "pools" => &[Pool],
        "classes" => &[Class],
        "abilities" => &[Ability],
        "statuses" => &[Status],
        "items" => &[Item],
        _ => return None,
    })
}

/// A path here starts from the scenario, and has the names of fields and variants. A map's entry is `*`.
pub(super) fn of_key(path: &[&str]) -> Meaning {
    match path {
        ["rules", field] | [field @ "constants"] if let Some(kind) = section(field) => {
            Meaning::Definition(kind)
        }
        [.., "stats" | "growth" | "grown"] => Meaning::Use(&[Stat]),
        [.., "cost" | "start"] => Meaning::Use(&[Pool]),
        [.., "deck"] => Meaning::Use(&[Ability]),
        [.., "params"] => Meaning::Definition(&[Param]),
        [.., "with"] => Meaning::Use(&[Param]),
        [.., "win" | "play"] => Meaning::Use(&[Team, Character]),
        [.., "at"] => Meaning::Use(&[Character]),
        ["rules", "tables", "*", "rows", ..] => Meaning::Use(&[Class, Tag]),
        _ => Meaning::Plain,
    }
}

pub(super) fn of_text(path: &[&str]) -> Meaning {
    match path {
        ["rules", field, "*", "extends"] => section(field).map_or(Meaning::Plain, Meaning::Use),
        ["rules", "import", "extends"] => Meaning::Use(&[Class, Ability, Item, Status]),
        ["rules"] | ["rules", "extends"] | ["rules", "import", ..] | ["always" | "never" | "play", ..] => {
            Meaning::Plain
        }
        ["rules", "tables", "*", field] if !matches!(*field, "rows" | "default") => Meaning::Plain,
        _ if path.contains(&"components") || path.contains(&"Custom") => Meaning::Plain,
        [.., "characters", "name"] => Meaning::Definition(&[Character]),
        [.., "characters", "team"] => Meaning::Definition(&[Team]),
        [.., "Let", "name"] => Meaning::Definition(&[Param]),
        [.., "tags"] => Meaning::Definition(&[Tag]),
        [.., "SetParam", "name"] => Meaning::Use(&[Param]),
        [.., "class" | "classes"] => Meaning::Use(&[Class]),
        [.., "abilities" | "upgrade"] => Meaning::Use(&[Ability]),
        [.., "ability" | "card"] => Meaning::Use(&[Ability, Tag]),
        [.., "statuses" | "ends_with"] => Meaning::Use(&[Status]),
        [.., "status"] => Meaning::Use(&[Status, Tag]),
        [.., "item" | "items" | "equipped"] => Meaning::Use(&[Item]),
        [.., "use" | "without"] => Meaning::Use(&[Ability, Item, Tag]),
        [.., "pool"] => Meaning::Use(&[Pool]),
        [.., "stat"] => Meaning::Use(&[Stat]),
        [.., "from"] => Meaning::Use(&[Tag]),
        [.., "who" | "target"] => Meaning::Use(&[Character, Team]),
        [.., "team" | "stop_unless"] => Meaning::Use(&[Team, Character]),
        [.., "text"] | [.., "messages", "*"] => Meaning::Message,
        [.., "name" | "slot" | "kind"] | [.., "map", "rows"] => Meaning::Plain,
        _ => Meaning::Formula,
    }
}
