//! The file format of a saved battle, and what can go wrong with one.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use skirmish_formula::Fixed;

use crate::state::{Presence, Stage};

/// Fields for what few battles have are left out unless they are needed, so adding one takes no new version.
pub(super) const VERSION: u32 = 2;

/// Why a battle could not be saved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The entity is no battle.
    #[error("there is no such battle")]
    NoBattle,
    /// There is no character by that name, or the entity is none.
    #[error("there is no such character")]
    NoCharacter,
    /// It is in the middle of a step, or an error has stopped it.
    #[error("a battle can be saved only between steps, and not after an error")]
    NotAtRest,
    /// A host has given a character a component from another battle.
    #[error("a character has a component that belongs to another battle")]
    ForeignComponent,
    /// One of the program's own components does not come back the same.
    #[error(
        "the component `{name}` does not survive being saved: {cause}; serialise every field, and compare only those"
    )]
    #[non_exhaustive]
    Component {
        /// The name that it is registered under.
        name: String,
        /// What went wrong.
        cause: String,
    },
}

/// Why a saved battle could not be restored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// The text is no saved battle, or has been damaged.
    #[error("this is not a valid saved battle: {0}")]
    Invalid(String),
    /// A later release wrote it.
    #[error(
        "this battle was saved in format version {0}, and this program reads up to version {VERSION}; use a newer skirmish"
    )]
    NewerVersion(u32),
    /// The scenario or ruleset differs from the one that it was saved under.
    #[error(
        "this battle was saved under other rules or another scenario; restore it under the one that it holds"
    )]
    OtherRules,
}

/// A battle between two steps. It prints as RON, and `parse` reads that back.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedBattle {
    pub(super) version: u32,
    pub(super) dice: [u64; 4],
    pub(super) progress: SavedProgress,
    pub(super) characters: Vec<SavedCharacter>,
    pub(super) scenario: String,
}

/// Characters and teams are numbered in the order in which the scenario lists them, with summons after.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedProgress {
    pub(super) stage: Stage,
    pub(super) step: u32,
    pub(super) round: u32,
    pub(super) actions: u64,
    pub(super) rounds: u64,
    pub(super) fights: Vec<SavedEnding>,
    pub(super) failed: Vec<u32>,
    pub(super) ending: Option<SavedEnding>,
    pub(super) with_summons: Option<Option<SavedEnding>>,
    /// Each place's holder and time, and whether it has come up.
    pub(super) line: Vec<(usize, Fixed, bool)>,
    pub(super) left: u32,
    pub(super) lined: u32,
    pub(super) cursor: u32,
    pub(super) now: Fixed,
    pub(super) actor: Option<usize>,
    /// The action that a player has just chosen.
    pub(super) chosen: SavedIntent,
    pub(super) plans: Vec<Option<SavedIntent>>,
    /// Each limited trigger's owner, path and count.
    pub(super) uses_this_turn: Vec<(usize, String, u32)>,
    pub(super) uses_this_fight: Vec<(usize, String, u32)>,
    pub(super) summoned: IndexMap<String, u32>,
    /// The ids of the last event, and of those that began the fight, the round and the turn.
    pub(super) events: [u64; 4],
    /// With `ManyActions`, the turn's first action.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) opening: Option<SavedIntent>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) switching: Option<SavedSwitching>,
    /// The number of the map that it is on, in the order written, and the movement spent in this turn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) map: Option<(usize, u32)>,
}

/// What a battle has where characters can change places.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedSwitching {
    /// How many characters there were as the round began.
    pub(super) entrants: u32,
    pub(super) fallen: Vec<usize>,
    pub(super) newcomers: Vec<usize>,
    /// Whether it is between two steps, and not within one that asks for a replacement.
    pub(super) resting: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum SavedEnding {
    Win(usize),
    Draw,
    Timeout,
    Undecided,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum SavedIntent {
    Attack(Option<usize>),
    Cast(SavedGrant, Option<usize>),
    Use(SavedGrant, Option<usize>),
    Pass,
    Replace(Option<usize>),
    /// A walk to an x and a y, and what is done there.
    Walk(u8, u8, Option<Box<SavedIntent>>),
}

/// The name of a character or a summon who starts as it, its class and its level.
pub(super) type SavedProfile = (String, String, u32);

/// A feature's name, its display name if it has one, and its params.
pub(super) type SavedGrant = (String, Option<String>, Vec<f64>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedCharacter {
    pub(super) name: String,
    pub(super) presence: Presence,
    pub(super) player: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) benched: bool,
    /// The number of the character whose place in the list it has, if that is another.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) seat: Option<usize>,
    pub(super) summon: Option<SavedSummon>,
    pub(super) state: Option<CharacterState>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedSummon {
    pub(super) name: String,
    pub(super) number: u32,
    pub(super) class: String,
    pub(super) level: u32,
    pub(super) by: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CharacterState {
    /// Its class, and whose bases its stats have, if a host has given it another's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) class: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) stats_of: Option<SavedProfile>,
    pub(super) level: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) at: Option<(u8, u8)>,
    pub(super) xp: Fixed,
    /// Each pool's content and maximum.
    pub(super) pools: IndexMap<String, (Fixed, Fixed)>,
    pub(super) grown: IndexMap<String, Fixed>,
    /// Each with the turn ends until it is ready.
    pub(super) abilities: Vec<(SavedGrant, u32)>,
    /// How often each of those with `uses` has been used, by its index among them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) used: Vec<(usize, u32)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) cards: Vec<SavedCards>,
    /// Each with its count, and whether it is equipped.
    pub(super) items: Vec<(SavedGrant, u32, bool)>,
    pub(super) statuses: Vec<SavedStatus>,
    pub(super) components: IndexMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedCards {
    /// Its index among the character's abilities.
    pub(super) ability: usize,
    /// Whether it is also known without a card.
    pub(super) learned: bool,
    pub(super) deck: u16,
    /// Those in the draw pile, the hand and the discard pile, and the exhausted.
    pub(super) piles: [u16; 4],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedStatus {
    pub(super) status: String,
    pub(super) source: usize,
    pub(super) stacks: u32,
    pub(super) turns: Option<u32>,
    pub(super) counting: bool,
    pub(super) params: Vec<f64>,
}

impl std::fmt::Display for SavedBattle {
    // This and `from_str` are a fifth of the crate's code. Inline, they are built only by a program that saves.
    #[inline]
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let layout = ron::ser::PrettyConfig::new().depth_limit(4).escape_strings(false).new_line("\n");
        let text = ron::ser::to_string_pretty(self, layout).map_err(|_| std::fmt::Error)?;
        writeln!(f, "SavedBattle{text}")
    }
}

impl std::str::FromStr for SavedBattle {
    type Err = RestoreError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, RestoreError> {
        #[derive(Deserialize)]
        #[serde(rename = "SavedBattle")]
        struct Header {
            version: u32,
        }
        let text = text.trim_start_matches('\u{feff}');
        let invalid = |error: ron::de::SpannedError| RestoreError::Invalid(error.to_string());
        match ron::from_str::<Header>(text).map_err(invalid)?.version {
            newer if newer > VERSION => Err(RestoreError::NewerVersion(newer)),
            1 => ron::from_str(text).map_err(invalid).map(|old: Self| Self {
                version: VERSION,
                scenario: skirmish_rules::as_first_edition(&old.scenario),
                ..old
            }),
            _ => ron::from_str(text).map_err(invalid),
        }
    }
}

impl SavedBattle {
    /// The scenario that it was saved under, as RON with its whole ruleset inline.
    pub fn scenario_text(&self) -> &str {
        &self.scenario
    }
}
