//! The rulesets that are part of the program.

use skirmish_rules::BuiltIn;

pub(crate) const RULESETS: &[BuiltIn] = &[
    ("standard", include_str!("../../../assets/rulesets/standard.ron")),
    ("heroes", include_str!("../../../assets/rulesets/heroes.ron")),
    ("defenders", include_str!("../../../assets/rulesets/defenders.ron")),
    ("adventurers", include_str!("../../../assets/rulesets/adventurers.ron")),
    ("inventory", include_str!("../../../assets/rulesets/inventory.ron")),
];
