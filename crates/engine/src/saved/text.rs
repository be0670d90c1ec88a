//! A saved battle as RON, in any version that has been released.

use serde::Deserialize;

use super::format::{RestoreError, SavedBattle, VERSION};
use super::version_1;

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
            VERSION => ron::from_str(text).map_err(invalid),
            ..=1 => ron::from_str::<version_1::Battle>(text).map_err(invalid)?.migrate(),
            newer => Err(RestoreError::NewerVersion(newer)),
        }
    }
}
