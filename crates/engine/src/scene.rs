//! One battle, as a system works on it.

use std::hint::cold_path;
use std::sync::Arc;

use skirmish_rules::Span;
use skirmish_rules::program::{CharacterId, Program};

use crate::Tally;
use crate::character::{Characters, Handle};
use crate::eval::{Eval, Sight};
use crate::state::{Battle, Frame, Next, Parties};

pub(crate) struct Scene<'a, 'w> {
    pub(crate) program: &'a Program,
    pub(crate) battle: &'a mut Battle,
    pub(crate) characters: &'a mut Characters<'w>,
    pub(crate) tally: &'a mut Tally,
}

impl<'w> Scene<'_, 'w> {
    /// Does `work`, which is not inlined, on a copy. As long as no call sees this one, it stays in
    /// registers; otherwise it is written out for each battle, and read back after each store.
    #[inline(always)]
    pub(crate) fn apart<'b, T>(&'b mut self, work: impl FnOnce(&mut Scene<'b, 'w>) -> T) -> T {
        work(&mut Scene {
            program: self.program,
            battle: self.battle,
            characters: self.characters,
            tally: self.tally,
        })
    }

    #[inline(always)]
    pub(crate) fn next(&mut self) -> Next {
        Next::of(self.battle)
    }

    /// `next`, where it is known without a look at the agenda, unless something has failed.
    #[inline(always)]
    pub(crate) fn on_to(&self, next: Next) -> Next {
        if self.battle.journal.fault.is_some() {
            cold_path();
            return Next::Done;
        }
        next
    }

    /// Whether the flow can go on: nothing is on the agenda, and nothing has failed.
    #[inline(always)]
    pub(crate) fn is_clear(&self) -> bool {
        self.battle.agenda.tasks.is_empty() && self.battle.journal.fault.is_none()
    }

    #[inline(always)]
    pub(crate) fn eval<'e>(&'e mut self, parties: Parties, locals: &'e [f64]) -> Eval<'e, Characters<'w>> {
        let Battle { flow, roster, dice, journal, .. } = self.battle;
        let sight = Sight { program: self.program, flow, roster, characters: &*self.characters };
        Eval::new(sight, dice, journal, parties, locals)
    }

    /// For a formula that is about one character.
    #[inline(always)]
    pub(crate) fn eval_for(&mut self, who: CharacterId) -> Eval<'_, Characters<'w>> {
        self.eval(Parties::only(who), &[])
    }

    /// For a formula of the scenario, which has no owner.
    pub(crate) fn eval_scenario(&mut self) -> Eval<'_, Characters<'w>> {
        self.eval(Parties::default(), &[])
    }

    /// For a formula in a list of effects.
    #[inline(always)]
    pub(crate) fn eval_in(&mut self, frame: &Frame) -> Eval<'_, Characters<'w>> {
        let Battle { flow, roster, agenda, dice, journal, .. } = self.battle;
        let sight = Sight { program: self.program, flow, roster, characters: &*self.characters };
        Eval::new(sight, dice, journal, frame.parties, &agenda.locals[frame.locals as usize..])
            .on(frame.occasion)
    }

    /// For a formula in the list that is being run.
    #[inline(always)]
    pub(crate) fn eval_on_top(&mut self) -> Eval<'_, Characters<'w>> {
        let frame = *self.battle.agenda.top();
        self.eval_in(&frame)
    }

    #[inline(always)]
    pub(crate) fn handle(&self, who: CharacterId) -> Handle {
        self.battle.roster[who].handle
    }

    pub(crate) fn name(&self, who: CharacterId) -> Arc<str> {
        self.battle.roster[who].name(self.program, who)
    }

    /// Whether a character can act and be acted on.
    #[inline(always)]
    pub(crate) fn is_up(&self, who: CharacterId) -> bool {
        self.battle.roster.is_up(who, || self.battle.flow.is_lenient(self.program))
    }

    /// Starts the count towards the limits of one action afresh.
    #[inline]
    pub(crate) fn reset_limits(&mut self) {
        (self.battle.agenda.effects, self.battle.journal.effort) = (0, 0);
    }

    /// The place of the queue's current action, for a fault that no one formula is to blame for.
    pub(crate) fn step_span(&self) -> Span {
        self.battle
            .flow
            .step
            .checked_sub(1)
            .map_or(Span::START, |step| self.program.script.steps[step as usize].1)
    }

    pub(crate) fn fail(&mut self, span: Span, message: impl Into<String>, help: &str) {
        self.battle.journal.fail(self.program, span, message, help);
    }
}
