//! Who an effect is done to, and who gets the credit.

use std::hint::select_unpredictable;

use skirmish_formula::Fixed;
use skirmish_rules::program::CharacterId;

use crate::state::{Blow, EventId, Frame, Origin, Parties};

/// Who does something to whom, and as part of what.
#[derive(Clone, Copy)]
pub(crate) struct Effect {
    pub(crate) who: CharacterId,
    pub(crate) by: CharacterId,
    pub(crate) origin: Origin,
    /// Where the locals of its list start.
    pub(crate) locals: Option<u32>,
    /// Whether it is meant for `who` even if that one is defeated.
    pub(crate) on_purpose: bool,
    pub(crate) quiet: bool,
    pub(crate) cause: EventId,
}

impl Effect {
    /// What a list of effects does to `who`.
    #[inline(always)]
    pub(crate) fn of(frame: &Frame, who: CharacterId, quiet: bool) -> Self {
        let Frame { parties: Parties { owner, target, source }, origin, cause, .. } = *frame;
        // What a status does to its bearer is the doing of whoever applied it.
        let by = select_unpredictable(frame.of_status & (who == owner), source, owner);
        let on_purpose = (who == target && frame.target_was_down) || (who == owner && frame.owner_was_down);
        Self { who, by, origin, locals: Some(frame.locals), on_purpose, quiet, cause }
    }

    /// The effect as a plain hit.
    #[inline(always)]
    pub(crate) fn blow(&self, amount: Fixed) -> Blow {
        let Self { who: victim, by: attacker, origin, locals, quiet, cause, .. } = *self;
        let amount = amount.max(Fixed::ZERO);
        Blow { attacker, victim, amount, origin, locals, mitigated: true, quiet, cause, ..Blow::default() }
    }
}
