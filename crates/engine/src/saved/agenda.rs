//! The agenda of a battle that has stopped for a choice, to its saved form and back.
//!
//! Its tasks refer to instructions, to locals and to one another, in more ways than can be checked one by one. So it
//! is stored as it is, under a checksum that no edit leaves intact. A change to the compiler that renumbers the
//! instructions of existing rules needs a migration here.

use super::format::{RestoreError, SavedAgenda};
use super::names::{Checked, Names};
use crate::state::Agenda;

/// `step` is the queue's.
pub(super) fn save(names: Names<'_>, step: u32, agenda: &Agenda) -> SavedAgenda {
    let tasks = ron::to_string(agenda).expect("the effects that wait on an agenda have only constants");
    SavedAgenda { checksum: checksum(names, step, &tasks), tasks }
}

pub(super) fn restore(names: Names<'_>, step: u32, saved: &SavedAgenda) -> Checked<Agenda> {
    if saved.checksum != checksum(names, step, &saved.tasks) {
        return Err(RestoreError::Invalid("the action that it is in the middle of has been changed".into()));
    }
    ron::from_str(&saved.tasks).map_err(|error| RestoreError::Invalid(error.to_string()))
}

/// The 64-bit FNV-1a hash, which is the same on every platform.
fn checksum(Names { program, count }: Names<'_>, step: u32, tasks: &str) -> String {
    let rules = &program.rules;
    let sizes = [
        program.code.len(),
        program.choices.len(),
        rules.grants.len(),
        rules.triggers.len(),
        rules.words.len(),
    ];
    let text = format!("{sizes:?} {count} {step} {tasks}");
    let hash = text
        .bytes()
        .fold(0xCBF2_9CE4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
    format!("{hash:016x}")
}
