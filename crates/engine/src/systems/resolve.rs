//! Works through each battle's agenda, until a task needs another phase.

use std::ops::Range;

use skirmish_rules::program::{CharacterId, DEALT, Id, Op, Selector, Step};

use super::calculate::Stop;
use crate::scene::{Battles, Scene};
use crate::state::{Battle, Frame, Next, Task};

const MAX_EFFECTS: u32 = 10_000_000;
/// A pass stops once this many events are waiting, so that a long action's log is still streamed.
const EVENTS_A_PASS: usize = 1024;

pub(crate) fn resolve_effects(mut battles: Battles<'_, '_>) {
    battles.each(Next::Resolve, |scene| {
        loop {
            if let Some(next) = scene.resolve_top() {
                break scene.on_to(next);
            }
            let next = scene.next();
            if next != Next::Resolve
                || scene.battle.dice.wants_break()
                || scene.battle.journal.events.len() >= EVENTS_A_PASS
            {
                break next;
            }
        }
    });
}

impl Scene<'_, '_> {
    /// Advances the task on top. Returns the phase that must take over, if this pass has more for it to do.
    #[inline(always)]
    fn resolve_top(&mut self) -> Option<Next> {
        loop {
            match self.calculate() {
                Stop::NotRunning => match self.battle.agenda.tasks.last()? {
                    Task::Run { .. } => self.apart(Scene::try_trigger).then_some(())?,
                    _ => return self.apart(Scene::resolve_other),
                },
                _ if !self.is_within_limit() => return None,
                Stop::Hit => return self.strike(),
                Stop::Rest => return None,
                Stop::Other => match self.program.code[self.battle.agenda.top().address as usize - 1] {
                    Op::Do { ref deed, to, quiet, .. } => {
                        return self.apart(|scene| scene.perform(deed, to, quiet));
                    }
                    ref op => self.apart(|scene| scene.go_round(op)),
                },
            }
        }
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
            self.apart(Scene::too_many_effects);
        }
        self.battle.journal.fault.is_none()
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

    #[inline(always)]
    fn local(&mut self, slot: u32) -> &mut f64 {
        let start = self.battle.agenda.top().locals;
        &mut self.battle.agenda.locals[(start + slot) as usize]
    }

    /// Starts a loop, begins its next time round, or leaves it.
    #[inline(never)]
    fn go_round(&mut self, op: &Op) {
        match *op {
            Op::StartCount { slot, ref times } => *self.local(slot) = self.eval_on_top().count(times).into(),
            Op::Select { slot, ref selector } => self.select(slot, selector),
            Op::Count { slot, exit } if *self.local(slot) < 1.0 => {
                self.battle.agenda.top_mut().address = exit
            }
            Op::Count { slot, .. } => *self.local(slot) -= 1.0,
            Op::NextTarget { slot, exit } if !self.next_target(slot) => {
                self.battle.agenda.top_mut().address = exit
            }
            _ => {}
        }
    }

    /// Puts the targets of a loop aside, and remembers the present one in the locals from `slot` on.
    fn select(&mut self, slot: u32, selector: &Selector) {
        let picked = self.eval_on_top().pick(selector);
        let Battle { agenda, roster, .. } = self.battle;
        let frame = agenda.top();
        let remembered =
            [frame.parties.target.index() as f64, frame.target_was_down.into(), agenda.picked.len() as f64];
        let start = (frame.locals + slot) as usize;
        agenda.locals[start..start + 3].copy_from_slice(&remembered);
        agenda.picked.extend(picked.iter().rev().map(|who| (*who, !roster.stands(*who))));
    }

    /// Binds a loop's next target, passing over any who have fallen since they were picked.
    fn next_target(&mut self, slot: u32) -> bool {
        let Battle { agenda, roster, .. } = self.battle;
        let remembered = &agenda.locals[(agenda.top().locals + slot) as usize..][..3];
        let (before, start) =
            ((CharacterId::new(remembered[0] as usize), remembered[1] != 0.0), remembered[2] as usize);
        let mut next = None;
        while next.is_none() && agenda.picked.len() > start {
            next = agenda.picked.pop().filter(|(who, was_down)| *was_down || roster.stands(*who));
        }
        let frame = agenda.top_mut();
        (frame.parties.target, frame.target_was_down) = next.unwrap_or(before);
        next.is_some()
    }
}
