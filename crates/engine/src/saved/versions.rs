//! Writes a saved battle as RON, and reads any version that has been released, from RON or through serde.

use serde::{Deserialize, Deserializer};

use super::format::{RestoreError, SavedBattle, SavedCharacter, SavedProgress, VERSION};
use super::names::need;
use super::version_1;

/// Each version has its own name for the part that differs, so the fields may come in any order.
#[derive(Deserialize)]
#[serde(rename = "SavedBattle", deny_unknown_fields)]
pub(super) struct AnyVersion {
    version: u32,
    dice: [u64; 4],
    #[serde(default, deserialize_with = "present")]
    progress: Option<version_1::Progress>,
    #[serde(default, deserialize_with = "present")]
    state: Option<SavedProgress>,
    characters: Vec<SavedCharacter>,
    scenario: String,
}

fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

impl TryFrom<AnyVersion> for SavedBattle {
    type Error = RestoreError;

    fn try_from(saved: AnyVersion) -> Result<Self, RestoreError> {
        let AnyVersion { version, dice, progress, state, characters, scenario } = saved;
        let (progress, scenario) = match version {
            VERSION => (need(state, "state")?, scenario),
            ..=1 => version_1::migrate(need(progress, "progress")?, characters.len(), &scenario)?,
            newer => return Err(RestoreError::NewerVersion(newer)),
        };
        Ok(Self { version: VERSION, dice, progress, characters, scenario })
    }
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
            ..=VERSION => ron::from_str::<AnyVersion>(text).map_err(invalid)?.try_into(),
            newer => Err(RestoreError::NewerVersion(newer)),
        }
    }
}
