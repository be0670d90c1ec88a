//! A trained player as a file: JSON, with a line for the weights of each input.
//!
//! Inputs go by their names, so a player still plays after the rules have changed. It ignores what it has never met.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::network::{MAX_INPUTS, Network, OUTPUTS, Row};
use super::player::{Repertoire, Skill, TrainedPlayer};
use super::result::Practice;
use crate::LabError;
use crate::fingerprint::fingerprint;

const VERSION: u32 = 1;
/// No weight that practice gives comes near this, and below it no sum can overflow.
const MAX_WEIGHT: f32 = 1e6;

/// The key that tells a player from other JSON, and its format's version.
#[derive(Deserialize)]
struct Header {
    trained_player: u32,
}

/// The checksum is of the content as this version prints it. So a file may be laid out anew, but a field that is added
/// to these types needs a new version.
#[derive(Deserialize)]
struct About {
    practice: Practice,
    repertoire: Repertoire,
    mixes: bool,
    checksum: String,
}

#[derive(Deserialize)]
struct Weights {
    weights: IndexMap<Box<str>, Row>,
}

fn json(value: &impl Serialize) -> String {
    skirmish_rules::printable_json(&serde_json::to_string(value).expect("it has only text keys")).into()
}

impl TrainedPlayer {
    /// The lines of its file, apart from its version and its checksum.
    fn content(&self) -> String {
        let Skill { networks, mixes, repertoire, practice, .. } = &*self.0;
        let (practice, repertoire) = (json(&Practice { saved: false, ..practice.clone() }), json(repertoire));
        let line = |(name, row)| format!("    {}: {}", json(name), json(row));
        let weights = Vec::from_iter(networks[0].names.iter().zip(&networks[0].policy).map(line)).join(",\n");
        let about =
            format!("  \"practice\": {practice},\n  \"repertoire\": {repertoire},\n  \"mixes\": {mixes},");
        format!("{about}\n  \"weights\": {{\n{weights}\n  }}")
    }

    pub(super) fn checksum(&self) -> String {
        fingerprint(&self.content())
    }

    /// Whether a text starts as a player's file does, of any version.
    #[doc(hidden)]
    pub fn is_start_of_file(text: &str) -> bool {
        text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with("\"trained_player\""))
    }

    /// Reads the file called `name`.
    #[doc(hidden)]
    pub fn parse(name: &str, text: &str) -> Result<Self, LabError> {
        let help =
            "give a file that `skirmish train --save` has written, whole and unedited, or train it again";
        let state =
            if Self::is_start_of_file(text.trim_start()) { "is damaged" } else { "is not a trained player" };
        let refuse = |cause: &dyn fmt::Display| LabError::new(format!("`{name}` {state}: {cause}"), help);
        let version = serde_json::from_str::<Header>(text).map_err(|error| refuse(&error))?.trained_player;
        if version > VERSION {
            return Err(LabError::too_new(name, version, VERSION));
        }
        let about: About = serde_json::from_str(text).map_err(|error| refuse(&error))?;
        let Weights { weights } = serde_json::from_str(text).map_err(|error| refuse(&error))?;
        let is_sound = (OUTPUTS.len()..=MAX_INPUTS).contains(&weights.len())
            && weights.values().flatten().all(|weight| weight.abs() < MAX_WEIGHT);
        let (names, policy) = weights.into_iter().unzip();
        let player = Self(Arc::new(Skill {
            networks: vec![Arc::new(Network { names, policy, ..Network::default() })],
            differences: Arc::default(),
            mixes: about.mixes,
            repertoire: about.repertoire,
            practice: Practice { saved: true, ..about.practice },
        }));
        match is_sound && player.checksum() == about.checksum {
            true => Ok(player),
            false => Err(refuse(&"it does not match its checksum")),
        }
    }
}

impl FromStr for TrainedPlayer {
    type Err = LabError;

    fn from_str(text: &str) -> Result<Self, LabError> {
        Self::parse("<trained player>", text.trim_start_matches('\u{feff}'))
    }
}

impl fmt::Display for TrainedPlayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (content, checksum) = (self.content(), self.checksum());
        writeln!(f, "{{\n  \"trained_player\": {VERSION},\n  \"checksum\": \"{checksum}\",\n{content}\n}}")
    }
}
