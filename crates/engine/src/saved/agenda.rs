//! The agenda of a battle that has stopped for a choice, to its saved form and back.
//!
//! Its tasks refer to instructions, to locals and to one another, in more ways than can be checked one by one. So it
//! is stored as it is, under a checksum that no edit leaves intact. A change to the compiler that renumbers the
//! instructions of existing rules needs a migration here.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use skirmish_rules::Program;

use crate::state::Agenda;

/// The effects, hits and triggers that wait for a choice, with the decisions among them.
///
/// The agenda becomes RON only as this is serialised. So a fork needs no text, and a program that stores no battle does
/// not compile the conversion, which is a sixth of this crate's code.
#[derive(Clone, Debug)]
pub(super) enum SavedAgenda {
    /// Taken from a battle, with the [`context`] that its numbers refer to.
    Taken { agenda: Box<Agenda>, context: String },
    /// Read from a file, which may have been edited.
    Read { agenda: Result<Box<Agenda>, String>, text: AgendaText },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename = "SavedAgenda", deny_unknown_fields)]
pub(super) struct AgendaText {
    /// The agenda as RON.
    tasks: String,
    /// The checksum of that text and its context.
    checksum: String,
}

impl SavedAgenda {
    pub(super) fn of(agenda: &Agenda, context: String) -> Self {
        Self::Taken { agenda: Box::new(agenda.clone()), context }
    }

    /// The agenda for a battle with this context, or why it does not fit.
    pub(super) fn restore(&self, wanted: &str) -> Result<Agenda, String> {
        match self {
            Self::Taken { agenda, context } if context == wanted => Ok(Agenda::clone(agenda)),
            Self::Read { agenda, text } if text.checksum == checksum(wanted, &text.tasks) => {
                agenda.clone().map(|agenda| *agenda)
            }
            _ => Err("the action that it is in the middle of has been changed".into()),
        }
    }
}

impl Serialize for SavedAgenda {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Taken { agenda, context } => {
                let tasks = ron::to_string(agenda).map_err(serde::ser::Error::custom)?;
                AgendaText { checksum: checksum(context, &tasks), tasks }.serialize(to)
            }
            Self::Read { text, .. } => text.serialize(to),
        }
    }
}

impl<'de> Deserialize<'de> for SavedAgenda {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = AgendaText::deserialize(from)?;
        Ok(Self::Read { agenda: ron::from_str(&text.tasks).map_err(|error| error.to_string()), text })
    }
}

/// What an agenda's numbers refer to: the sizes of the program's tables, the number of characters, and the queue's step.
pub(super) fn context(program: &Program, characters: usize, step: u32) -> String {
    let rules = &program.rules;
    let sizes = [
        program.code.len(),
        program.choices.len(),
        rules.grants.len(),
        rules.triggers.len(),
        rules.words.len(),
    ];
    format!("{sizes:?} {characters} {step}")
}

/// The 64-bit FNV-1a hash, which is the same on every platform.
fn checksum(context: &str, tasks: &str) -> String {
    let hash = format!("{context} {tasks}")
        .bytes()
        .fold(0xCBF2_9CE4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
    format!("{hash:016x}")
}
