//! Finds the triggers that a moment sets off, and checks each when its time comes.

use skirmish_rules::program::*;

use crate::character::Read;
use crate::scene::Scene;
use crate::state::{EventId, Frame, Occasion, Origin, Parties, Task, Use};

impl Scene<'_, '_> {
    /// Whether any trigger anywhere waits for this moment.
    #[inline(always)]
    pub(crate) fn listens(&self, on: Moment) -> bool {
        self.program.uses.moments.has(on)
    }

    /// Fires the triggers of a character for a moment that involves nobody else.
    #[inline(always)]
    pub(crate) fn raise_own(&mut self, on: Moment, who: CharacterId, cause: EventId) {
        if self.reacts(on, who) {
            self.apart(|scene| scene.raise_alone(on, who, cause));
        }
    }

    #[inline(never)]
    fn raise_alone(&mut self, on: Moment, who: CharacterId, cause: EventId) {
        self.raise(on, Frame { parties: Parties::only(who), cause, ..Frame::default() }, [0.0; 2]);
    }

    /// Has the triggers fired once what is now pushed on top of this is done.
    #[inline(always)]
    pub(crate) fn raise_later(&mut self, on: Moment, parties: Parties, occasion: Occasion, cause: EventId) {
        if self.listens(on) && self.may_react_later(on, parties.owner) {
            self.battle.agenda.tasks.push(Task::Raise { on, parties, occasion, cause });
        }
    }

    /// Fires the triggers of every character, in the order listed.
    #[inline(always)]
    pub(crate) fn raise_for_all(&mut self, on: Moment, cause: EventId) {
        if self.listens(on) {
            let end = self.battle.roster.seats().len() as u32;
            self.battle.agenda.tasks.push(Task::RaiseForAll { on, next: 0, end, cause });
        }
    }

    /// Whether a character has a trigger for this moment.
    #[inline(always)]
    fn reacts(&self, on: Moment, who: CharacterId) -> bool {
        self.listens(on) && self.battle.roster[who].summary.moments.has(on)
    }

    /// Whether it may have one, whatever statuses and items it may get in the meantime.
    #[inline(always)]
    fn may_react_later(&self, on: Moment, who: CharacterId) -> bool {
        let Program { uses, rules, .. } = self.program;
        uses.status_moments.has(on)
            || uses.item_moments.has(on)
            || rules.classes[self.battle.roster[who].class].triggers.moments.has(on)
    }

    /// Pushes the owner's triggers for a moment, each as a copy of `like`, so that the ruleset's run first,
    /// then the class's, the items' and the statuses'. `values` are their `amount` and `dealt`.
    #[inline(never)]
    pub(crate) fn raise(&mut self, on: Moment, like: Frame, values: [f64; 2]) {
        let Program { uses, rules, .. } = self.program;
        let seat = &self.battle.roster[like.parties.owner];
        if !seat.summary.moments.has(on) {
            return;
        }
        let agenda = &mut self.battle.agenda;
        let mut push = |triggers: &Triggers, origin: Origin, source, locals: &[f64]| {
            if !triggers.moments.has(on) {
                return;
            }
            for &(_, trigger) in triggers.list.iter().rev().filter(|(moment, _)| *moment == on) {
                let (body, start) = (rules.triggers[trigger].body, agenda.locals.len());
                let parties = Parties { source, ..like.parties };
                agenda.push_frame(
                    Frame {
                        address: body.start,
                        parties,
                        origin,
                        trigger: Some(trigger),
                        pending: true,
                        of_status: origin
                            .grant()
                            .is_some_and(|grant| rules.feature(grant).kind == FeatureKind::Status),
                        ..like
                    },
                    locals,
                    body.locals,
                );
                [agenda.locals[start + AMOUNT], agenda.locals[start + DEALT]] = values;
            }
        };
        if uses.status_moments.has(on) {
            // A status hears only of its own coming and going.
            let concerned = |status: GrantId| {
                !matches!(on, Moment::Applied | Moment::Expired) || like.occasion.using == Some(status)
            };
            for borne in self
                .characters
                .statuses(seat.handle)
                .iter()
                .rev()
                .filter(|borne| concerned(borne.status.into()))
            {
                push(
                    &rules.features[borne.status].triggers,
                    Origin::Feature(borne.status.into()),
                    borne.source,
                    &borne.locals,
                );
            }
        }
        if uses.item_moments.has(on) {
            for carried in
                self.characters.items(seat.handle).iter().rev().filter(|carried| carried.in_effect(rules))
            {
                push(
                    &rules.feature(carried.item).triggers,
                    Origin::Feature(carried.item),
                    like.parties.source,
                    &rules.grants[carried.item].locals,
                );
            }
        }
        push(&rules.classes[seat.class].triggers, Origin::Trigger, like.parties.source, &[0.0; PARAMS]);
    }

    /// Starts a pending trigger, if it still fires now that those before it have run.
    pub(crate) fn start_trigger(&mut self, frame: &mut Frame, id: TriggerId) -> bool {
        let (trigger, owner) = (&self.program.rules.triggers[id], frame.parties.owner);
        if !(self.is_up(owner) || trigger.on == Moment::Defeated)
            || self.battle.agenda.chain.contains(&(owner, id))
            || !self.still_applies(frame, trigger)
        {
            return false;
        }
        if let Some(Task::Hit { blow }) =
            frame.intercepts.map(|place| &self.battle.agenda.tasks[place as usize])
        {
            self.battle.agenda.locals[frame.locals as usize + AMOUNT] = blow.amount.get();
        }
        if !self.uses_left(owner, id, trigger.limit, 0)
            || !trigger.when.as_ref().is_none_or(|when| self.eval_in(frame).holds(when))
        {
            return false;
        }
        self.uses_left(owner, id, trigger.limit, 1);
        if let Some(count) = self.tally.triggers.get_mut(id.index()) {
            *count += 1;
        }
        self.battle.agenda.chain.push((owner, id));
        // A long chain is slow to search, so it counts for more.
        self.battle.agenda.effects =
            self.battle.agenda.effects.saturating_add(self.battle.agenda.chain.len() as u32 / 256);
        (frame.pending, frame.owner_was_down) = (false, !self.battle.roster.stands(owner));
        true
    }

    /// Whether the status or item of a trigger is still there. A status's stacks are brought up to date.
    fn still_applies(&mut self, frame: &Frame, trigger: &Trigger) -> bool {
        let (rules, handle) = (&self.program.rules, self.handle(frame.parties.owner));
        match trigger.feature {
            Some(feature) if rules.features[feature].kind == FeatureKind::Item => self
                .characters
                .items(handle)
                .iter()
                .any(|carried| Some(carried.item) == frame.origin.grant() && carried.in_effect(rules)),
            Some(feature) if trigger.on != Moment::Expired => {
                let borne = self.characters.statuses(handle).iter().find(|borne| borne.status == feature);
                borne
                    .map(|borne| {
                        self.battle.agenda.locals[frame.locals as usize + STACKS] = borne.locals[STACKS]
                    })
                    .is_some()
            }
            _ => true,
        }
    }

    /// Whether a trigger is within its limit; then counts `more` uses.
    fn uses_left(&mut self, who: CharacterId, trigger: TriggerId, limit: Option<Limit>, more: u32) -> bool {
        let (uses, most) = match limit {
            None => return true,
            Some(Limit::PerTurn { times }) => (&mut self.battle.agenda.uses_this_turn, times),
            Some(Limit::PerFight { times }) => (&mut self.battle.agenda.uses_this_fight, times),
        };
        match uses.binary_search_by_key(&(who, trigger), |used| (used.who, used.trigger)) {
            Ok(index) => {
                uses[index].times += more;
                uses[index].times < most
            }
            Err(index) => {
                if more > 0 {
                    uses.insert(index, Use { who, trigger, times: more });
                }
                most > 0
            }
        }
    }
}
