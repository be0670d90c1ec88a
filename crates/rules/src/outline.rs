//! The outline of the file format: its version, its two kinds of file, and the fields that the edits and errors
//! of a tree must know by name.

/// The newest version of the ruleset and scenario formats.
pub(crate) const FORMAT_VERSION: u64 = 1;

/// The two kinds of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Who is there, and what happens.
    Scenario,
    /// The game's rules.
    Ruleset,
}

/// The fields of a scenario; any other path of a setting starts in the ruleset.
pub(crate) const SCENARIO_FIELDS: &[&str] = &[
    "rules",
    "seed",
    "map",
    "characters",
    "actions",
    "metrics",
    "expect",
    "play",
    "always",
    "never",
    "maximize",
    "minimize",
];
/// The fields of a scenario that only a saved battle writes.
pub(crate) const SAVED_FIELDS: [&str; 2] = ["acted", FIRST_EDITION];
pub(crate) const FIRST_EDITION: &str = "first_edition";
/// The fields that lead from a scenario to all of its actions, however they are nested.
pub(crate) const QUEUE_FIELDS: [&str; 4] = ["actions", "then", "otherwise", "options"];
/// The fields of a ruleset. A scenario has none of them but `constants`.
pub(crate) const RULESET_FIELDS: &[&str] = &[
    "extends",
    "import",
    "tags",
    "constants",
    "formulas",
    "tables",
    "stats",
    "pools",
    "growth",
    "experience",
    "attack",
    "basic_attack",
    "mitigation",
    "turn",
    "turn_order",
    "movement",
    "allies_pass",
    "terrain",
    "defeated_can_act",
    "triggers",
    "tactics",
    "classes",
    "abilities",
    "statuses",
    "items",
    "messages",
];
/// The fields of a table that are used up when its sheet is read.
pub(crate) const TABLE_FILE_FIELDS: [&str; 6] = ["file", "sheet", "row", "column", "value", "ignore"];
/// The maps in which a ruleset introduces names.
pub(crate) const NAMED_SECTIONS: &[&str] =
    &["constants", "formulas", "tables", "stats", "pools", "classes", "abilities", "statuses", "items"];
/// The fields that hold a map, where a setting must add one.
pub(crate) const MAP_FIELDS: &[&str] = &[
    "always",
    "never",
    "stats",
    "growth",
    "grown",
    "messages",
    "cost",
    "params",
    "with",
    "components",
    "metrics",
    "deck",
    "start",
    "win",
    "at",
    "play",
    "terrain",
];
/// The fields that hold a variant, where a setting's bare word is not text.
pub(crate) const CHOICE_FIELDS: &[&str] = &[
    "turn_order",
    "goes_to",
    "on",
    "targets",
    "to",
    "side",
    "pick",
    "state",
    "turn",
    "reset",
    "of",
    "from",
    "into",
    "pile",
    "grid",
    "area",
    "around",
    "toward",
    "away",
    "limit",
    "aim",
];

/// The variants that a file may write, of those that an enum reads. `Pile` and `Grid` also read the lower case
/// that they have in JSON.
pub(crate) fn written_variants(name: &str, known: &[&'static str]) -> Vec<&'static str> {
    let is_alias = |variant: &str| {
        matches!(name, "Pile" | "Grid")
            && known.iter().any(|it| *it != variant && it.to_lowercase() == variant)
    };
    known.iter().copied().filter(|variant| !is_alias(variant)).collect()
}

/// What errors call a variant of the enum with this name.
pub(crate) fn noun_of(name: &str) -> &'static str {
    match name {
        "Action" => "action",
        "Effect" => "effect",
        "Expectation" => "expectation",
        "Moment" => "event",
        "Selector" => "selector",
        "TurnOrder" => "turn order",
        _ => "choice",
    }
}

/// A map of a ruleset whose records can extend each other, and come from a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Section {
    Classes,
    Abilities,
    Items,
    Statuses,
}

impl Section {
    pub(crate) const ALL: [Self; 4] = [Self::Classes, Self::Abilities, Self::Items, Self::Statuses];

    pub(crate) fn named(field: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|section| section.field() == field)
    }

    pub(crate) fn field(self) -> &'static str {
        ["classes", "abilities", "items", "statuses"][self as usize]
    }

    pub(crate) fn noun(self) -> &'static str {
        ["class", "ability", "item", "status"][self as usize]
    }
}
