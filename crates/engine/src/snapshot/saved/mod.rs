//! A battle in mid-fight, as versioned RON.
//!
//! It is taken between steps, when nothing is on the agenda, and names things rather than numbering
//! them. So it does not depend on how this release compiles rules. It also holds its whole scenario,
//! so that a later change to a file or a built-in ruleset cannot keep it from opening.

mod restore;
mod save;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use skirmish_formula::Fixed;

pub use restore::restore;
pub use save::save;

use crate::state::{Presence, Stage};

const VERSION: u32 = 1;

/// Why a battle could not be saved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The entity is no battle.
    #[error("there is no such battle")]
    NoBattle,
    /// It is in the middle of a step, or an error has stopped it.
    #[error("a battle can be saved only between steps, and not after an error")]
    NotAtRest,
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
    version: u32,
    dice: [u64; 4],
    progress: Progress,
    characters: Vec<SavedCharacter>,
    scenario: String,
}

/// Characters and teams are numbered in the order in which the scenario lists them, with summons after.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Progress {
    stage: Stage,
    step: u32,
    round: u32,
    actions: u64,
    rounds: u64,
    fights: Vec<SavedEnding>,
    failed: Vec<u32>,
    ending: Option<SavedEnding>,
    with_summons: Option<Option<SavedEnding>>,
    /// Each place's holder and time, and whether it has come up.
    line: Vec<(usize, Fixed, bool)>,
    left: u32,
    lined: u32,
    cursor: u32,
    now: Fixed,
    actor: Option<usize>,
    /// The action that a player has just chosen.
    chosen: SavedIntent,
    plans: Vec<Option<SavedIntent>>,
    /// Each limited trigger's owner, path and count.
    uses_this_turn: Vec<(usize, String, u32)>,
    uses_this_fight: Vec<(usize, String, u32)>,
    summoned: IndexMap<String, u32>,
    /// The ids of the last event, and of those that began the fight, the round and the turn.
    events: [u64; 4],
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum SavedEnding {
    Win(usize),
    Draw,
    Timeout,
    Undecided,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum SavedIntent {
    Attack(Option<usize>),
    Cast(SavedGrant, Option<usize>),
    Use(SavedGrant, Option<usize>),
}

/// A feature's name, its display name if it has one, and its params.
type SavedGrant = (String, Option<String>, Vec<f64>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedCharacter {
    name: String,
    presence: Presence,
    player: bool,
    summon: Option<SavedSummon>,
    state: Option<CharacterState>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedSummon {
    name: String,
    number: u32,
    class: String,
    level: u32,
    by: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct CharacterState {
    level: u32,
    xp: Fixed,
    /// Each pool's content and maximum.
    pools: IndexMap<String, (Fixed, Fixed)>,
    grown: IndexMap<String, Fixed>,
    /// Each with the turn ends until it is ready.
    abilities: Vec<(SavedGrant, u32)>,
    /// Each with its count, and whether it is equipped.
    items: Vec<(SavedGrant, u32, bool)>,
    statuses: Vec<SavedStatus>,
    components: IndexMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedStatus {
    status: String,
    source: usize,
    stacks: u32,
    turns: Option<u32>,
    counting: bool,
    params: Vec<f64>,
}

impl std::fmt::Display for SavedBattle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let layout = ron::ser::PrettyConfig::new().depth_limit(4).escape_strings(false).new_line("\n");
        let text = ron::ser::to_string_pretty(self, layout).map_err(|_| std::fmt::Error)?;
        writeln!(f, "SavedBattle{text}")
    }
}

impl std::str::FromStr for SavedBattle {
    type Err = RestoreError;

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
