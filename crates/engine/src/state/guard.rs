//! The fault that has stopped a battle, and its counts towards the limits.
//!
//! A rule without an answer notes a fault here and counts as 0, and the battle stops a moment later.
//! That keeps error handling off the hot path.

use skirmish_rules::{Diagnostic, Program, Span};

#[derive(Debug, Default)]
pub(crate) struct Guard {
    pub(crate) fault: Option<Box<Diagnostic>>,
    /// How many effects the current action has run.
    pub(crate) effects: u32,
    /// How many characters, dice and stats its formulas have gone through.
    pub(crate) work: u32,
    pub(crate) turns_this_round: u32,
    pub(crate) actions_this_turn: u32,
}

impl Guard {
    pub(crate) fn has_failed(&self) -> bool {
        self.fault.is_some()
    }

    /// Stops the battle. Only the first fault counts: the rest follow from it.
    #[cold]
    pub(crate) fn fail(&mut self, program: &Program, span: Span, message: impl Into<String>, help: &str) {
        self.fault.get_or_insert_with(|| Box::new(program.diagnose(span, message, help)));
    }

    /// Notes a fault that has no place in a file.
    pub(crate) fn fail_plainly(&mut self, message: String, help: &str) {
        self.fault.get_or_insert_with(|| Box::new(Diagnostic::plain(message, help)));
    }

    /// Starts the counts of one turn or queued action afresh.
    pub(crate) fn new_action(&mut self) {
        (self.effects, self.work, self.actions_this_turn) = (0, 0, 0);
    }
}
