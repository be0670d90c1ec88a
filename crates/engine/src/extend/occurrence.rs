//! A moment as a program's own system sees it, and what becomes of the changes that it makes.

use std::sync::Arc;

use skirmish_formula::Fixed;
use skirmish_rules::program::{Effect, Moment, Square};

use super::context::Context;
use crate::character::CharacterHandle;
use crate::state::Cue;

/// A moment that has come, with what a trigger's formulas can read of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Occurrence {
    /// Which moment it is.
    pub moment: Moment,
    /// The character whose moment it is.
    pub subject: CharacterHandle,
    /// A trigger's `target`.
    pub target: CharacterHandle,
    /// A trigger's `source`.
    pub source: CharacterHandle,
    /// The amount of the hit, healing or signal. Changing it is as `SetAmount`.
    pub amount: f64,
    /// The health really lost to a hit that has landed.
    pub dealt: f64,
    /// The kind of damage, or the name of the signal.
    pub kind: Option<Arc<str>>,
    /// The `x` and `y` that the step of a `Moving` leads to.
    pub destination: Option<[u32; 2]>,
    /// Setting it is as `Cancel`.
    pub cancelled: bool,
    /// Setting it is as `Redirect` to that character.
    pub redirect: Option<CharacterHandle>,
}

impl Context<'_> {
    pub(super) fn occurrence(&self, cue: &Cue) -> Occurrence {
        Occurrence {
            moment: cue.on,
            subject: self.handle(cue.parties.subject),
            target: self.handle(cue.parties.target),
            source: self.handle(cue.parties.source),
            amount: cue.amount.get(),
            dealt: cue.dealt.get(),
            kind: cue.occasion.kind.map(|kind| self.combat.program.rules.words[kind].text.clone()),
            destination: cue.occasion.square.map(Square::xy),
            cancelled: false,
            redirect: None,
        }
    }

    /// Does to what waits for a moment as a system has `changed` its occurrence.
    pub(super) fn change_occurrence(&mut self, cue: Cue, changed: &Occurrence) {
        use Moment::*;
        let has_new_amount = changed.amount != cue.amount.get();
        let changes = [
            (has_new_amount, "its `amount` changed", &[Hitting, BeingHit, BeingHealed, Signal][..]),
            (
                changed.cancelled,
                "itself cancelled",
                &[Acting, Targeted, Hitting, BeingHit, BeingHealed, Moving],
            ),
            (changed.redirect.is_some(), "a `redirect`", &[Acting, Targeted, Hitting, BeingHit, BeingHealed]),
        ];
        if let Some((_, change, moments)) =
            changes.iter().find(|(is_made, _, moments)| *is_made && !moments.contains(&cue.on))
        {
            let help = format!("that works only at {moments:?}");
            return self.fail(format!("the moment `{:?}` cannot have {change}", cue.on), &help);
        }
        let Some(place) = cue.intercepts else { return };
        if has_new_amount {
            let amount = self.fixed(changed.amount);
            let amount = if cue.on == Signal { amount } else { amount.max(Fixed::ZERO) };
            if let Some(waiting) = self.combat.state.agenda.waiting()[place as usize].amount() {
                *waiting = amount;
            }
            self.combat.state.pass.moment = Some(Cue { amount, ..cue });
        }
        let (who, effect) = match changed.redirect {
            _ if changed.cancelled => (self.me(), Effect::Cancel),
            Some(other) => (other, Effect::Redirect),
            None => return,
        };
        // Systems that have yet to hear of the moment have nothing left to answer.
        self.combat.state.pass.moment = None;
        self.queue_for(who, effect, false, Some((cue.on, place)));
    }
}
