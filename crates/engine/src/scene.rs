//! One battle, as a system works on it.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use skirmish_rules::Span;
use skirmish_rules::program::{CharacterId, Program};

use crate::Tally;
use crate::character::Characters;
use crate::eval::{Eval, Sight};
use crate::state::{Agenda, Dice, Flow, Frame, Journal, Next, Parties, Presence, Roster, Rulebook};

/// The components of a battle that systems change.
pub(crate) type BattleData = (
    Entity,
    &'static Rulebook,
    &'static mut Next,
    &'static mut Flow,
    &'static mut Roster,
    &'static mut Agenda,
    &'static mut Dice,
    &'static mut Journal,
);

/// Every battle in the `World`, with its characters.
#[derive(SystemParam)]
pub(crate) struct Battles<'w, 's> {
    battles: Query<'w, 's, BattleData>,
    characters: Characters<'w, 's>,
    tally: ResMut<'w, Tally>,
}

impl<'w, 's> Battles<'w, 's> {
    /// Calls `work` for each battle that waits for `wanted`. It returns what the battle needs next.
    #[inline(always)]
    pub(crate) fn each(&mut self, wanted: Next, mut work: impl FnMut(&mut Scene<'_, 'w, 's>) -> Next) {
        let tally = self.tally.bypass_change_detection();
        let tables = self.battles.contiguous_iter_mut().expect("a battle's components are stored in tables");
        for (entities, rulebooks, mut next, mut flow, mut roster, mut agenda, mut dice, mut journal) in tables
        {
            let (flow, roster, agenda) = (
                flow.bypass_change_detection(),
                roster.bypass_change_detection(),
                agenda.bypass_change_detection(),
            );
            let (dice, journal) = (dice.bypass_change_detection(), journal.bypass_change_detection());
            // Equal lengths let one bounds check serve for all the columns.
            let rows = entities.len();
            let (rulebooks, flow, roster) = (&rulebooks[..rows], &mut flow[..rows], &mut roster[..rows]);
            let (agenda, dice, journal) = (&mut agenda[..rows], &mut dice[..rows], &mut journal[..rows]);
            for (chunk, next) in next.bypass_change_detection().chunks_mut(64).enumerate() {
                // Which battles are due is as good as random, so they are gathered without a branch.
                let mut due =
                    next.iter().rev().fold(0_u64, |due, next| due << 1 | u64::from(*next == wanted));
                while due != 0 {
                    let bit = due.trailing_zeros() as usize;
                    let row = chunk * 64 + bit;
                    due &= due - 1;
                    next[bit] = work(&mut Scene {
                        entity: entities[row],
                        program: rulebooks[row].scenario.program(),
                        flow: &mut flow[row],
                        roster: &mut roster[row],
                        agenda: &mut agenda[row],
                        dice: &mut dice[row],
                        journal: &mut journal[row],
                        characters: &mut self.characters,
                        tally,
                    });
                }
            }
        }
    }
}

pub(crate) struct Scene<'a, 'w, 's> {
    pub(crate) entity: Entity,
    pub(crate) program: &'a Program,
    pub(crate) flow: &'a mut Flow,
    pub(crate) roster: &'a mut Roster,
    pub(crate) agenda: &'a mut Agenda,
    pub(crate) dice: &'a mut Dice,
    pub(crate) journal: &'a mut Journal,
    pub(crate) characters: &'a mut Characters<'w, 's>,
    pub(crate) tally: &'a mut Tally,
}

impl<'w, 's> Scene<'_, 'w, 's> {
    #[inline(always)]
    pub(crate) fn next(&mut self) -> Next {
        Next::of(self.flow, self.agenda, self.journal)
    }

    /// `next`, where it is known without a look at the agenda, unless something has failed.
    #[inline(always)]
    pub(crate) fn on_to(&self, next: Next) -> Next {
        if self.journal.fault.is_some() { Next::Done } else { next }
    }

    /// Whether the flow can go on: nothing is on the agenda, and nothing has failed.
    #[inline(always)]
    pub(crate) fn is_clear(&self) -> bool {
        self.agenda.tasks.is_empty() && self.journal.fault.is_none()
    }

    #[inline(always)]
    pub(crate) fn eval<'e>(
        &'e mut self,
        parties: Parties,
        locals: &'e [f64],
    ) -> Eval<'e, Characters<'w, 's>> {
        let sight = Sight {
            program: self.program,
            flow: self.flow,
            roster: self.roster,
            characters: self.characters,
        };
        Eval::new(sight, self.dice, self.journal, parties, locals)
    }

    /// For a formula that is about one character.
    #[inline(always)]
    pub(crate) fn eval_for(&mut self, who: CharacterId) -> Eval<'_, Characters<'w, 's>> {
        self.eval(Parties::only(who), &[])
    }

    /// For a formula of the scenario, which has no owner.
    pub(crate) fn eval_scenario(&mut self) -> Eval<'_, Characters<'w, 's>> {
        self.eval(Parties::default(), &[])
    }

    /// For a formula in a list of effects.
    #[inline(always)]
    pub(crate) fn eval_in(&mut self, frame: &Frame) -> Eval<'_, Characters<'w, 's>> {
        let sight = Sight {
            program: self.program,
            flow: self.flow,
            roster: self.roster,
            characters: self.characters,
        };
        Eval::new(sight, self.dice, self.journal, frame.parties, &self.agenda.locals[frame.locals as usize..])
            .on(frame.occasion)
    }

    #[inline(always)]
    pub(crate) fn entity(&self, who: CharacterId) -> Entity {
        self.roster[who].entity
    }

    pub(crate) fn name(&self, who: CharacterId) -> Arc<str> {
        self.roster[who].name(self.program, who)
    }

    /// Whether being defeated is no obstacle just now.
    #[inline]
    pub(crate) fn lenient(&self) -> bool {
        self.program.rules.defeated_can_act && self.flow.fight.is_none()
    }

    /// Whether a character can act and be acted on.
    #[inline(always)]
    pub(crate) fn is_up(&self, who: CharacterId) -> bool {
        self.roster.stands(who) || (self.lenient() && self.roster[who].presence() != Presence::Gone)
    }

    /// Starts the count towards the limits of one action afresh.
    #[inline]
    pub(crate) fn reset_limits(&mut self) {
        (self.agenda.effects, self.journal.effort) = (0, 0);
    }

    /// The place of the queue's current action, for a fault that no one formula is to blame for.
    pub(crate) fn step_span(&self) -> Span {
        self.flow.step.checked_sub(1).map_or(Span::START, |step| self.program.script.steps[step as usize].1)
    }

    pub(crate) fn fail(&mut self, span: Span, message: impl Into<String>, help: &str) {
        self.journal.fail(self.program, span, message, help);
    }
}
