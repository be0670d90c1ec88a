//! Works through each battle's agenda, until a task needs another phase.

use std::ops::Range;

use skirmish_rules::program::{CharacterId, DEALT, Id, Op, Selector, Step};

use crate::scene::{Battles, Scene};
use crate::state::{Frame, Next, Task};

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
                || scene.dice.wants_break()
                || scene.journal.events.len() >= EVENTS_A_PASS
            {
                break next;
            }
        }
    });
}

impl Scene<'_, '_, '_> {
    /// Advances the task on top. Returns the phase that must take over, if this pass has more for it to do.
    #[inline(always)]
    fn resolve_top(&mut self) -> Option<Next> {
        if let Task::Run { frame } = *self.agenda.tasks.last()? {
            return self.run(frame);
        }
        self.resolve_other()
    }

    #[inline(never)]
    fn resolve_other(&mut self) -> Option<Next> {
        match self.agenda.tasks.pop()? {
            Task::Hit { blow } => {
                self.agenda.pass.blow = Some(blow).filter(|blow| self.is_up(blow.victim));
                if self.agenda.pass.blow.is_some() {
                    return Some(Next::Hit);
                }
                // Its victim fell to a trigger that intercepted it, so it deals nothing.
                if let Some(start) = blow.locals.filter(|_| !blow.one_of_several) {
                    self.agenda.locals[start as usize + DEALT] = 0.0;
                }
            }
            Task::Fall { fall }
                if self.roster.stands(fall.who) && self.health(fall.who) == Default::default() =>
            {
                (self.agenda.pass.fall, self.agenda.pass.blow) = (Some(fall), None);
                return Some(Next::Defeat);
            }
            Task::Raise { on, parties, occasion, cause } => {
                self.raise(on, Frame { parties, occasion, cause, ..Frame::default() }, [0.0; 2])
            }
            Task::RaiseForAll { on, next, end, cause } => {
                let who = self.next_standing(next..end, |_| true)?;
                self.agenda.tasks.push(Task::RaiseForAll { on, next: who.index() as u32 + 1, end, cause });
                self.reset_limits();
                self.raise_own(on, who, cause);
            }
            Task::DoForTeam { next, end } => {
                let (Step::DoTeam(team, body), _) = self.program.script.steps[self.flow.step as usize - 1]
                else {
                    return None;
                };
                let who = self.next_standing(next..end, |who| self.roster[who].team == team)?;
                self.agenda.tasks.push(Task::DoForTeam { next: who.index() as u32 + 1, end });
                self.do_to(who, body);
            }
            Task::Expire { who } => self.expire(who),
            Task::Requested { request, parties, cause } => {
                return self.count_effect(None).then(|| self.grant(request, parties, cause))?;
            }
            _ => {}
        }
        None
    }

    fn next_standing(&self, seats: Range<u32>, wanted: impl Fn(CharacterId) -> bool) -> Option<CharacterId> {
        seats.map(|seat| CharacterId::new(seat as usize)).find(|who| self.roster.stands(*who) && wanted(*who))
    }

    /// Counts one effect, in the list at `address`, towards the limit. False if the battle cannot go on.
    #[inline(always)]
    pub(super) fn count_effect(&mut self, address: Option<u32>) -> bool {
        self.agenda.effects += 1;
        if self.agenda.effects > MAX_EFFECTS {
            self.too_many_effects(address);
        }
        self.journal.fault.is_none()
    }

    #[cold]
    fn too_many_effects(&mut self, address: Option<u32>) {
        let rest = address.map_or(&[][..], |address| &self.program.code[address as usize..]);
        let span = rest
            .iter()
            .find_map(|op| if let Op::Return(span) = op { Some(*span) } else { None })
            .unwrap_or(self.step_span());
        let help = "look for a `Repeat` that is too long, or triggers that set one another off";
        self.fail(span, "one action went past the limit of 10,000,000 effects", help);
    }

    /// Runs the list on top up to its next deed, and does that.
    #[inline(always)]
    fn run(&mut self, mut frame: Frame) -> Option<Next> {
        let (code, place) = (&self.program.code[..], self.agenda.tasks.len() - 1);
        let (mut address, base) = (frame.address, frame.locals);
        let local = |slot: &u32| (base + slot) as usize;
        if let Some(trigger) = frame.trigger.filter(|_| frame.pending)
            && !self.start_trigger(&mut frame, trigger)
        {
            self.agenda.tasks[place] = Task::Run { frame: Frame { finished: true, ..frame } };
            return None;
        }
        let deed = loop {
            let op = &code[address as usize];
            address += 1;
            match op {
                Op::Jump(to) => address = *to,
                Op::Return(_) => break None,
                Op::Count { slot, exit } if self.agenda.locals[local(slot)] < 1.0 => address = *exit,
                Op::Count { slot, .. } => self.agenda.locals[local(slot)] -= 1.0,
                Op::NextTarget { slot, exit } => {
                    address = if self.next_target(&mut frame, local(slot)) { address } else { *exit }
                }
                _ if self.dice.wants_break() || !self.count_effect(Some(address)) => {
                    self.agenda.tasks[place] = Task::Run { frame: Frame { address: address - 1, ..frame } };
                    return None;
                }
                Op::Set { slot, value } => {
                    self.agenda.locals[local(slot)] = self.eval_in(&frame).value(value)
                }
                Op::Branch { when, otherwise } => {
                    address = if self.eval_in(&frame).holds(when) { address } else { *otherwise }
                }
                Op::StartCount { slot, times } => {
                    self.agenda.locals[local(slot)] = self.eval_in(&frame).count(times).into()
                }
                Op::Select { slot, selector } => self.select(&frame, local(slot), selector),
                Op::Do { deed, to, quiet, last } => break Some((deed, *to, *quiet, *last)),
            }
        };
        frame = Frame { address, finished: deed.is_none_or(|(.., last)| last), ..frame };
        self.agenda.tasks[place] = Task::Run { frame };
        let (deed, to, quiet, _) = deed?;
        self.perform(&frame, deed, to, quiet)
    }

    /// Puts the targets of a loop aside, and remembers the present one in the locals from `local` on.
    #[inline(never)]
    fn select(&mut self, frame: &Frame, local: usize, selector: &Selector) {
        let picked = self.eval_in(frame).pick(selector);
        let remembered = [
            frame.parties.target.index() as f64,
            frame.target_was_down.into(),
            self.agenda.picked.len() as f64,
        ];
        self.agenda.locals[local..local + 3].copy_from_slice(&remembered);
        self.agenda.picked.extend(picked.into_iter().rev().map(|who| (who, !self.roster.stands(who))));
    }

    /// Binds a loop's next target, passing over any who have fallen since they were picked.
    fn next_target(&mut self, frame: &mut Frame, local: usize) -> bool {
        let remembered = &self.agenda.locals[local..local + 3];
        while self.agenda.picked.len() > remembered[2] as usize {
            if let Some((who, was_down)) =
                self.agenda.picked.pop().filter(|(who, was_down)| *was_down || self.roster.stands(*who))
            {
                (frame.parties.target, frame.target_was_down) = (who, was_down);
                return true;
            }
        }
        (frame.parties.target, frame.target_was_down) =
            (CharacterId::new(remembered[0] as usize), remembered[1] != 0.0);
        false
    }
}
