//! What a character takes from one battle to the next.
//!
//! A sheet names things, so it outlives a change of the rules. It goes into a battle as an ordinary entry of a
//! scenario's `characters`, and gets the same checks.

use std::fmt;
use std::str::FromStr;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize};

const VERSION: u32 = 1;

/// A character between battles. Change its fields freely; they are checked when it goes into the next.
///
/// It works with any format of `serde`. It also prints as RON, and `parse` reads that back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CharacterSheet {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    /// The character's name.
    pub name: String,
    /// The character's class.
    pub class: String,
    /// The character's level.
    pub level: u32,
    /// The experience that counts towards the next level.
    pub xp: f64,
    /// What is in each pool, `health` and `mana` among them. One that is left out starts as the ruleset says.
    pub pools: IndexMap<String, f64>,
    /// What the character's levels have added to each stat.
    pub grown: IndexMap<String, f64>,
    /// The abilities that it knows, its class's included.
    pub abilities: Vec<SheetAbility>,
    /// How many it has of each card.
    pub deck: IndexMap<String, u32>,
    /// All that it carries.
    pub items: Vec<SheetItem>,
    /// The character's statuses, the oldest first.
    pub statuses: Vec<SheetStatus>,
    /// The character's Rust components by name, each as RON.
    pub components: IndexMap<String, String>,
    /// The character's own `stats`, `tags` and `tactics`, as the RON of the entry that it came from.
    pub own: IndexMap<String, String>,
}

/// An ability on a [`CharacterSheet`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SheetAbility {
    /// The ability's name in the ruleset.
    pub ability: String,
    /// The name that it goes by, if that is another.
    pub name: Option<String>,
    /// The params that differ from the ruleset's.
    pub with: IndexMap<String, f64>,
}

/// An item on a [`CharacterSheet`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SheetItem {
    /// The item's name in the ruleset.
    pub item: String,
    /// The name that it goes by, if that is another.
    pub name: Option<String>,
    /// The params that differ from the ruleset's.
    pub with: IndexMap<String, f64>,
    /// How many there are.
    pub count: u32,
    /// Whether the item is equipped.
    pub equipped: bool,
}

/// A status on a [`CharacterSheet`]. In the next battle its bearer is its `source`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SheetStatus {
    /// The status's name in the ruleset.
    pub status: String,
    /// The params that differ from the ruleset's.
    pub with: IndexMap<String, f64>,
    /// The status's stacks.
    pub stacks: u32,
    /// The turns that it has left, unless it lasts until it is removed.
    pub turns: Option<u32>,
}

impl CharacterSheet {
    /// A character of level 1 who has nothing, not even what its class starts with.
    pub fn new(name: &str, class: &str) -> Self {
        Self {
            version: VERSION,
            name: name.into(),
            class: class.into(),
            level: 1,
            xp: 0.0,
            pools: IndexMap::new(),
            grown: IndexMap::new(),
            abilities: Vec::new(),
            deck: IndexMap::new(),
            items: Vec::new(),
            statuses: Vec::new(),
            components: IndexMap::new(),
            own: IndexMap::new(),
        }
    }
}

impl SheetAbility {
    /// An ability as the ruleset has it.
    pub fn new(ability: &str) -> Self {
        Self { ability: ability.into(), name: None, with: IndexMap::new() }
    }
}

impl SheetItem {
    /// So many of an item as the ruleset has it, not equipped.
    pub fn new(item: &str, count: u32) -> Self {
        Self { item: item.into(), name: None, with: IndexMap::new(), count, equipped: false }
    }
}

impl SheetStatus {
    /// One stack of a status as the ruleset has it.
    pub fn new(status: &str, turns: Option<u32>) -> Self {
        Self { status: status.into(), with: IndexMap::new(), stacks: 1, turns }
    }
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        newer if newer > VERSION => Err(serde::de::Error::custom(format!(
            "it has format version {newer}, and this program reads up to version {VERSION}; use a newer skirmish"
        ))),
        _ => Ok(VERSION),
    }
}

/// Why a text is no [`CharacterSheet`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is not a character sheet that can be read: {0}")]
pub struct CharacterSheetError(String);

impl fmt::Display for CharacterSheet {
    // Inline, this and `from_str` are built only by a program that keeps sheets.
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layout = ron::ser::PrettyConfig::new().depth_limit(2).new_line("\n");
        writeln!(f, "CharacterSheet{}", ron::ser::to_string_pretty(self, layout).map_err(|_| fmt::Error)?)
    }
}

impl FromStr for CharacterSheet {
    type Err = CharacterSheetError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, CharacterSheetError> {
        ron::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| CharacterSheetError(error.to_string()))
    }
}
