//! The places in the rules at which a character picks one of several things.

use std::sync::Arc;

use super::{Formula, GrantId, Message, Word};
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
    /// The cards that a `Discard` can move.
    Card,
    /// The cards that a `ForCards` can run its effects for.
    CardLoop,
    /// The options of the action `Choose`.
    Actions,
    /// The abilities and items of a `Reward`.
    Reward,
    /// The options of a `OneOf`, among which chance picks.
    Chance,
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
    /// The choice's `name`, or else that of the ability, item, status or class that it belongs to.
    pub name: Arc<str>,
    /// The choice's name as a word, if the file gives a name. Only such a choice is in reports.
    pub word: Option<Word>,
    /// What the choice is among.
    pub kind: ChoiceKind,
    /// The choice's options, if they are written out.
    pub options: Vec<ChoiceOption>,
    /// How many of the options chance offers, if not all.
    pub offer: Option<Formula>,
    /// What tactics rank a character or a card by, or an option that has no `prefer` of its own.
    pub prefer: Option<Formula>,
    /// The weight of an option that has none of its own, if not 1.
    pub weight: Option<Formula>,
    /// If none of the options need be taken, what reports call that.
    pub skip: Option<Word>,
    /// Whether the choice's answer has no line in the log.
    pub quiet: bool,
    /// Where the choice is written.
    pub span: Span,
}

/// One of the options of a choice.
#[derive(Clone, Debug, Default)]
pub struct ChoiceOption {
    /// The option's name, which no other option of the choice has.
    pub name: Arc<str>,
    /// The option's name as a word, by which the options of several choices count as one.
    pub word: Word,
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
    /// Where the battle goes on once it is picked. That is an instruction, or in the queue, the index of an action.
    pub start: u32,
}
