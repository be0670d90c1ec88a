//! The file format of a saved battle, and what can go wrong with one.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use skirmish_formula::Fixed;

use super::agenda::SavedAgenda;
use crate::state::{Counters, Decision, FlowData, Presence};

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
    /// The battle is in the middle of a step, or an error has stopped it.
    #[error("a battle can be saved only between steps or at a decision, and not after an error")]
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

/// A battle between two steps, or at a decision. It prints as RON, and `parse` reads that back.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "super::versions::AnyVersion")]
pub struct SavedBattle {
    pub(super) version: u32,
    pub(super) dice: [u64; 4],
    #[serde(rename = "state")]
    pub(super) progress: SavedProgress,
    pub(super) characters: Vec<SavedCharacter>,
    pub(super) scenario: String,
}

/// Characters, teams, fights and maps are numbered in the order in which the scenario lists them, with summons after.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedProgress {
    pub(super) flow: FlowData,
    pub(super) counters: Counters,
    /// The decisions on the agenda, the next last.
    pub(super) decisions: Vec<Decision>,
    /// In place of those, if a rule has stopped for a choice: the whole agenda.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) agenda: Option<SavedAgenda>,
    /// The abilities and items of the moves above, which refer to them by their place here.
    pub(super) grants: Vec<SavedGrant>,
    /// Whether the battle waits for its next step, rather than going on to ask a player.
    pub(super) resting: bool,
    /// Each limited trigger's owner and path, and how often it has fired.
    pub(super) trigger_uses: Vec<(usize, String, u32)>,
    pub(super) summoned: IndexMap<String, u32>,
    /// The ids of the last event, and of those that began the fight, the round and the turn.
    pub(super) events: [u64; 4],
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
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
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) left_behind: bool,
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
    /// The character's class, and whose bases its stats have, if a host has given it another's.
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
    /// The card's index among the character's abilities.
    pub(super) ability: usize,
    /// Whether the card is also known without a card.
    pub(super) learned: bool,
    pub(super) deck: u16,
    /// The copies in the draw pile, the hand, the discard pile and the exhausted pile.
    pub(super) piles: [u16; 4],
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) on_top: u16,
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

impl SavedBattle {
    /// The scenario that it was saved under, as RON with its whole ruleset inline.
    pub fn scenario_text(&self) -> &str {
        &self.scenario
    }
}
