//! Works through each battle's agenda, until a task needs another phase.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use skirmish_rules::program::{CharacterId, DEALT, Id, Op, Step};

use super::calculate::Stop;
use crate::battles::Battles;
use crate::scene::Scene;
use crate::state::{Battle, Frame, Next, Task};

const MAX_EFFECTS: u32 = 10_000_000;
/// A pass stops once this many events are waiting, so that a long action's log is still streamed.
const EVENTS_A_PASS: usize = 1024;

pub(crate) fn resolve_effects(mut battles: Battles<'_, '_>) {
    battles.each(
        Next::Resolve,
        #[inline(always)]
        |scene| match scene.calculate() {
            // As most actions go; what follows would come to the same.
            Stop::Hit if scene.is_well() && !scene.may_intercept() => Next::Hit,
            Stop::Rest if scene.is_well() && scene.battle.agenda.drop_sole_list() => scene.next(),
            stop => scene.apart(|scene| scene.resolve_from(stop)),
        },
    );
}

impl Scene<'_, '_> {
    /// Goes on from where the task on top has stopped, up to a task for another phase.
    #[inline(never)]
    fn resolve_from(&mut self, mut stop: Stop) -> Next {
        loop {
            match self.act_on(stop) {
                Continue(()) => {}
                Break(Some(next)) => return self.on_to(next),
                Break(None) => {
                    let (next, Battle { dice, journal, .. }) = (self.next(), &*self.battle);
                    if next != Next::Resolve || dice.wants_break() || journal.events.len() >= EVENTS_A_PASS {
                        return next;
                    }
                }
            }
            stop = self.calculate();
        }
    }

    /// Does what a calculation has stopped for. Unless the same list goes on at once, it breaks with
    /// the phase that must take over, if this pass has more for one to do.
    #[inline(always)]
    fn act_on(&mut self, stop: Stop) -> ControlFlow<Option<Next>> {
        match stop {
            Stop::NotRunning => {
                if !matches!(self.battle.agenda.tasks.last(), Some(Task::Run { .. })) {
                    return Break(self.resolve_other());
                } else if self.try_trigger() {
                    return Continue(());
                }
            }
            _ if !self.is_within_limit() => {}
            Stop::Hit => return Break(self.strike()),
            Stop::Rest => {}
            Stop::Other => {
                match self.program.code[self.battle.agenda.top().address as usize - 1] {
                    Op::Do { ref deed, to, quiet, .. } => return Break(self.perform(deed, to, quiet)),
                    Op::StartCount { slot, ref times } => self.start_count(slot, times),
                    Op::Count { slot, exit } => self.count_down(slot, exit),
                    Op::Select { slot, ref selector } => self.select(slot, selector),
                    Op::NextTarget { slot, exit } => self.next_target(slot, exit),
                    _ => {}
                }
                return Continue(());
            }
        }
        Break(None)
    }

    /// Starts the trigger on top, or drops it if it no longer fires.
    #[inline(never)]
    fn try_trigger(&mut self) -> bool {
        let mut frame = *self.battle.agenda.top_mut();
        frame.finished = !frame.trigger.is_some_and(|trigger| self.start_trigger(&mut frame, trigger));
        *self.battle.agenda.top_mut() = frame;
        !frame.finished
    }

    #[inline(never)]
    fn resolve_other(&mut self) -> Option<Next> {
        match self.battle.agenda.tasks.pop()? {
            Task::Hit { blow } => {
                self.battle.agenda.pass.blow = Some(blow).filter(|blow| self.is_up(blow.victim));
                if self.battle.agenda.pass.blow.is_some() {
                    return Some(Next::Hit);
                }
                // Its victim fell to a trigger that intercepted it, so it deals nothing.
                if let Some(start) = blow.locals.filter(|_| !blow.one_of_several) {
                    self.battle.agenda.locals[start as usize + DEALT] = 0.0;
                }
            }
            Task::Fall { fall }
                if self.battle.roster.stands(fall.who) && self.health(fall.who) == Default::default() =>
            {
                (self.battle.agenda.pass.fall, self.battle.agenda.pass.blow) = (Some(fall), None);
                return Some(Next::Defeat);
            }
            Task::Raise { on, parties, occasion, cause } => {
                self.raise(on, Frame { parties, occasion, cause, ..Frame::default() }, [0.0; 2])
            }
            Task::RaiseForAll { on, next, end, cause } => {
                let who = self.next_standing(next..end, |_| true)?;
                self.battle.agenda.tasks.push(Task::RaiseForAll {
                    on,
                    next: who.index() as u32 + 1,
                    end,
                    cause,
                });
                self.reset_limits();
                self.raise_own(on, who, cause);
            }
            Task::DoForTeam { next, end } => {
                let (Step::DoTeam(team, body), _) =
                    self.program.script.steps[self.battle.flow.step as usize - 1]
                else {
                    return None;
                };
                let who = self.next_standing(next..end, |who| self.battle.roster[who].team == team)?;
                self.battle.agenda.tasks.push(Task::DoForTeam { next: who.index() as u32 + 1, end });
                self.do_to(who, body);
            }
            Task::Expire { who } => self.expire(who),
            Task::Requested { request, parties, cause } => {
                return self.count_effect().then(|| self.grant(request, parties, cause))?;
            }
            _ => {}
        }
        None
    }

    fn next_standing(&self, seats: Range<u32>, wanted: impl Fn(CharacterId) -> bool) -> Option<CharacterId> {
        seats
            .map(|seat| CharacterId::new(seat as usize))
            .find(|who| self.battle.roster.stands(*who) && wanted(*who))
    }

    /// Counts one effect towards the limit. False if the battle cannot go on.
    #[inline(always)]
    pub(super) fn count_effect(&mut self) -> bool {
        self.battle.agenda.effects += 1;
        self.is_within_limit()
    }

    #[inline(always)]
    fn is_within_limit(&mut self) -> bool {
        if self.battle.agenda.effects > MAX_EFFECTS {
            self.too_many_effects();
        }
        self.battle.journal.fault.is_none()
    }

    /// Whether nothing has failed, or is about to for its number of effects.
    #[inline(always)]
    fn is_well(&self) -> bool {
        self.battle.agenda.effects <= MAX_EFFECTS && self.battle.journal.fault.is_none()
    }

    #[cold]
    fn too_many_effects(&mut self) {
        let rest = match self.battle.agenda.tasks.last() {
            Some(Task::Run { frame }) => &self.program.code[(frame.address as usize).saturating_sub(1)..],
            _ => &[],
        };
        let span = rest
            .iter()
            .find_map(|op| if let Op::Return(span) = op { Some(*span) } else { None })
            .unwrap_or(self.step_span());
        let help = "look for a `Repeat` that is too long, or triggers that set one another off";
        self.fail(span, "one action went past the limit of 10,000,000 effects", help);
    }
}
