//! The places in the rules at which a character picks one of several things.

use std::sync::Arc;

use super::{Formula, GrantId, Message};
use crate::Span;

/// What a choice is among, and so what its answer does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChoiceKind {
    /// The options of the effect `Choose`.
    Effects,
    /// The candidates of a selector.
    Character,
    /// Whether an `optional` trigger fires.
    Trigger,
}

impl ChoiceKind {
    /// Whether a list of effects waits for the answer. The choice's formulas then read that list's parties and locals.
    pub fn is_in_list(self) -> bool {
        matches!(self, Self::Effects | Self::Character | Self::Trigger)
    }
}

/// One choice, as it is written.
#[derive(Clone, Debug)]
pub struct ChoiceRules {
    /// Its `name`, or else that of the ability, item, status or class that it belongs to.
    pub name: Arc<str>,
    /// Whether the file gives it that name.
    pub is_named: bool,
    /// What it is among.
    pub kind: ChoiceKind,
    /// Its options, if they are written out.
    pub options: Vec<ChoiceOption>,
    /// How many of the options chance offers, if not all.
    pub offer: Option<Formula>,
    /// What tactics rank a character or a card by, or an option that has no `prefer` of its own.
    pub prefer: Option<Formula>,
    /// Whether `using`, `param` and `cost` ask about each option's `grant`, in the options' formulas.
    pub weighs_grants: bool,
    /// Whether its answer has no line in the log.
    pub quiet: bool,
    /// Where it is written.
    pub span: Span,
}

/// One of the options of a choice.
#[derive(Clone, Debug, Default)]
pub struct ChoiceOption {
    /// Its name, which no other option of the choice has.
    pub name: Arc<str>,
    /// What a player is told of it. Without one, that is the text of its `grant`.
    pub text: Option<Message>,
    /// The ability, item or status that it stands for.
    pub grant: Option<GrantId>,
    /// What must hold for it to be offered.
    pub requires: Option<Formula>,
    /// What tactics rank it by.
    pub prefer: Option<Formula>,
    /// How likely chance is to offer it, if not 1.
    pub weight: Option<Formula>,
    /// Where the battle goes on once it is picked. For the effect `Choose`, that is an instruction.
    pub start: u32,
}
