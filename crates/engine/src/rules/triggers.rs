//! Finds the triggers that a moment sets off, and checks each when its time comes.

use std::ops::Range;

use skirmish_rules::program::*;
use smallvec::SmallVec;

use super::{defeat, pools};
use crate::character::{ActiveStatus, Read};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::{Log, Observer};
use crate::state::{Agenda, Cue, EventId, Frame, Origin, Parties, Task};

/// Fires the triggers that wait for a moment of the cue's owner.
#[inline(always)]
pub(super) fn raise(combat: &mut Combat<impl Mode>, cue: Cue) {
    if combat.program.uses.moments.has(cue.on) {
        gather(combat, &cue);
    }
}

/// Has them fired once what is now pushed on top of this is done. False if the ruleset has none.
#[inline(always)]
pub(super) fn raise_later(combat: &mut Combat<impl Mode>, cue: Cue) -> bool {
    combat
        .program
        .uses
        .moments
        .has(cue.on)
        .then(|| combat.state.agenda.tasks.push(Task::Raise(cue)))
        .is_some()
}

/// Has a hit or a healing wait on the agenda under the triggers that intercept it. False if there are none.
#[inline(always)]
pub(super) fn hold(combat: &mut Combat<impl Mode>, task: Task, cues: &[Cue]) -> bool {
    let place = combat.state.agenda.tasks.len();
    combat.state.agenda.tasks.push(task);
    cues.iter().for_each(|cue| raise(combat, Cue { intercepts: Some(place as u32), ..*cue }));
    let waits = combat.state.agenda.tasks.len() > place + 1;
    if waits {
        combat.observer.note(Log::shelve);
    } else {
        combat.state.agenda.tasks.pop();
    }
    waits
}

/// Fires the triggers of everyone who takes turns, in the order listed.
#[inline(always)]
pub(super) fn raise_for_all(combat: &mut Combat<impl Mode>, on: Moment, cause: EventId) {
    if combat.program.uses.moments.has(on) {
        let end = combat.state.roster.all().len() as u32;
        combat.state.agenda.tasks.push(Task::RaiseForAll { on, next: 0, end, cause });
    }
}

/// Does so for the first such among these ids, and leaves the rest on the agenda.
pub(super) fn raise_for_next(combat: &mut Combat<impl Mode>, on: Moment, ids: Range<u32>, cause: EventId) {
    if let Some(who) = defeat::first_in_play(combat, ids.clone()) {
        combat.state.agenda.tasks.push(Task::RaiseForAll {
            on,
            next: who.index() as u32 + 1,
            end: ids.end,
            cause,
        });
        combat.state.guard.new_action();
        gather(combat, &Cue::new(on, Parties::only(who), cause));
    }
}

/// Pushes triggers so that the highest priority runs first, and among equals the subject's, then the others' as listed.
#[inline(never)]
fn gather(combat: &mut Combat<impl Mode>, cue: &Cue) {
    for tier in &combat.program.rules.tiers[cue.on as usize] {
        if tier.others {
            gather_from_others(combat, cue, tier);
        }
        gather_from(combat, cue, tier, Audience::Owner);
    }
}

#[inline(never)]
fn gather_from_others(combat: &mut Combat<impl Mode>, cue: &Cue, tier: &Tier) {
    let (roster, subject) = (&combat.state.roster, cue.parties.subject);
    let state = if combat.program.uses.while_defeated { State::Any } else { State::Living };
    let others = SmallVec::<[_; 16]>::from_iter(roster.on_side(Side::Everyone, roster[subject].team, state));
    // Looking through a crowd is slow, so it counts towards the limit.
    combat.state.guard.effects += others.len() as u32 / 16;
    for owner in others.into_iter().rev().filter(|other| *other != subject) {
        let is_ally = combat.state.roster[owner].team == combat.state.roster[subject].team;
        let cue = Cue { parties: Parties { owner, ..cue.parties }, ..*cue };
        gather_from(combat, &cue, tier, if is_ally { Audience::Allies } else { Audience::Enemies });
    }
}

/// Pushes the owner's triggers so that the ruleset's run first, then the class's, the abilities', the items' and
/// the statuses'. `subject` is what the one whose moment it is, is to the owner.
#[inline(always)]
fn gather_from(combat: &mut Combat<impl Mode>, cue: &Cue, tier: &Tier, subject: Audience) {
    let (rules, who) = (&combat.program.rules, cue.parties.owner);
    let (of_class, characters, agenda) =
        (&combat.class(who).triggers, &combat.characters, &mut combat.state.agenda);
    let mut push = |triggers: &Triggers, origin, status, locals: &[f64]| {
        if triggers.moments.has(cue.on) {
            push(
                agenda,
                rules,
                &Call { cue, priority: tier.priority, subject, origin, status },
                triggers,
                locals,
            );
        }
    };
    if tier.statuses {
        for active in characters.statuses(who).iter().rev() {
            let origin = Origin::Feature(active.status.into());
            push(&rules.features[active.status].triggers, origin, Some(active), &active.locals);
        }
    }
    let mut push_granted = |grant| {
        push(&rules.feature(grant).triggers, Origin::Feature(grant), None, &rules.grants[grant].locals)
    };
    if tier.items {
        let items = characters.items(who).iter().rev().filter(|carried| carried.in_effect(rules));
        items.for_each(|carried| push_granted(carried.item));
    }
    if tier.abilities {
        for known in characters.abilities(who).iter().rev() {
            // Each card in the hand has its own.
            (0..known.cards[Pile::Hand].max(known.learned.into())).for_each(|_| push_granted(known.ability));
        }
    }
    if tier.classes {
        push(of_class, Origin::Trigger, None, &[]);
    }
}

/// A moment, as the triggers of one class or feature are told of it.
struct Call<'a> {
    cue: &'a Cue,
    priority: i32,
    subject: Audience,
    origin: Origin,
    status: Option<&'a ActiveStatus>,
}

impl Call<'_> {
    #[inline(always)]
    fn is_for(&self, rules: &Rules, trigger: &Trigger) -> bool {
        let Self { cue, priority, subject, origin, status } = *self;
        trigger.priority == priority
            && match trigger.of {
                // A status hears only of its own coming and going.
                Audience::Owner
                    if let Some(active) = status
                        && matches!(cue.on, Moment::Applied | Moment::Expired) =>
                {
                    subject == Audience::Owner
                        && cue.occasion.using == origin.grant()
                        && active.is(rules, active.status, cue.parties.source)
                }
                Audience::Owner | Audience::Enemies => subject == trigger.of,
                Audience::Allies => subject != Audience::Enemies,
                Audience::Everyone => true,
            }
    }
}

/// Pushes those of `triggers` that wait for the call. A status's have its applier as their source.
#[inline(never)]
fn push(agenda: &mut Agenda, rules: &Rules, call: &Call<'_>, triggers: &Triggers, given: &[f64]) {
    let Cue { on, parties, occasion, intercepts, cause, amount, dealt } = *call.cue;
    for &(_, id) in triggers.list.iter().rev().filter(|(moment, _)| *moment == on) {
        let trigger = &rules.triggers[id];
        if !call.is_for(rules, trigger) {
            continue;
        }
        let frame = Frame {
            parties: Parties {
                source: call.status.map_or(parties.source, |active| active.source),
                ..parties
            },
            origin: call.origin,
            occasion,
            trigger: Some(id),
            intercepts,
            cause,
            pending: true,
            of_status: call.status.is_some(),
            ..Frame::default()
        };
        let locals = agenda.push_list(trigger.body, frame, given);
        (locals[AMOUNT], locals[DEALT]) = (amount.get(), dealt.get());
    }
}

/// Starts the pending trigger on top if it still fires now that those before it have run, and otherwise drops it.
#[inline(never)]
pub(super) fn try_start(combat: &mut Combat<impl Mode>) -> bool {
    let (&mut Frame { trigger: Some(id), parties: Parties { owner, subject, .. }, .. }, _) =
        combat.state.agenda.top()
    else {
        unreachable!("only triggers are pending")
    };
    let trigger = &combat.program.rules.triggers[id];
    let fires = (combat.is_up(owner) || fires_for_the_down(combat, trigger, owner, subject))
        && !combat.state.agenda.chain.contains(&(owner, id))
        && catch_up(combat, trigger)
        && trigger
            .limit
            .is_none_or(|limit| combat.state.agenda.uses(limit).count((owner, id)) < limit.times())
        && (trigger.cost.is_empty() || can_pay(combat, owner, trigger))
        && trigger.when.as_ref().is_none_or(|when| combat.eval_in_list().holds(when));
    let (owner_was_down, subject_was_down) = (!combat.stands(owner), !combat.stands(subject));
    let agenda = &mut combat.state.agenda;
    let (frame, _) = agenda.top();
    if !fires {
        frame.finished = true;
        combat.observer.note(|log| log.settle(frame.cause, false));
        return false;
    }
    (frame.pending, frame.owner_was_down, frame.subject_was_down) = (false, owner_was_down, subject_was_down);
    trigger.limit.into_iter().for_each(|limit| agenda.uses(limit).add((owner, id), 1));
    agenda.chain.push((owner, id));
    // A long chain is slow to search, so it counts for more.
    combat.state.guard.effects += agenda.chain.len() as u32 / 256;
    combat.observer.count(|tally| tally.trigger(id));
    if !trigger.cost.is_empty() {
        react(combat, owner, trigger);
    }
    true
}

fn fires_for_the_down(
    combat: &Combat<impl Mode>,
    trigger: &Trigger,
    owner: CharacterId,
    subject: CharacterId,
) -> bool {
    (trigger.on == Moment::Defeated && owner == subject)
        || (trigger.while_defeated && defeat::lingers(combat, owner))
}

#[inline(never)]
fn can_pay(combat: &mut Combat<impl Mode>, owner: CharacterId, trigger: &Trigger) -> bool {
    pools::lacking(combat, owner, &trigger.cost, |combat, price| combat.eval_in_list().fixed(price)).is_none()
}

/// Pays for the trigger on top, and tells of it as of an action.
#[inline(never)]
fn react(combat: &mut Combat<impl Mode>, owner: CharacterId, trigger: &Trigger) {
    pools::charge(combat, owner, &trigger.cost, |combat, price| combat.eval_in_list().fixed(price));
    let cause = narrate::reaction(combat);
    let (frame, reactor) = (combat.state.agenda.top().0, &combat.state.roster[owner]);
    frame.cause = cause;
    combat.observer.count(|tally| {
        tally.row(reactor).reactions += 1;
        tally.origin(reactor, frame.origin).uses += 1;
    });
}

/// Brings the `stacks` and `amount` of the trigger on top up to date. False if its feature has gone, or the
/// action that it answers.
#[inline(always)]
fn catch_up(combat: &mut Combat<impl Mode>, trigger: &Trigger) -> bool {
    let (rules, agenda) = (&combat.program.rules, &mut combat.state.agenda);
    if let Some(waiting) = agenda.top().0.intercepts.map(|place| &mut agenda.tasks[place as usize]) {
        match waiting.amount().map(|amount| amount.get()) {
            Some(amount) => agenda.top().1[AMOUNT] = amount,
            None if matches!(waiting, Task::Run(Frame { finished: true, .. })) => return false,
            None => {}
        }
    }
    let (frame, locals) = agenda.top();
    let (Parties { owner, source, .. }, grant) = (frame.parties, frame.origin.grant());
    match trigger.feature {
        Some(_) if !frame.of_status => {
            let (items, abilities) = (combat.characters.items(owner), combat.characters.abilities(owner));
            items.iter().any(|carried| Some(carried.item) == grant && carried.in_effect(rules))
                || abilities.iter().any(|known| Some(known.ability) == grant && known.is_at_hand())
        }
        Some(status) if trigger.on != Moment::Expired || trigger.of != Audience::Owner => {
            let active =
                combat.characters.statuses(owner).iter().find(|active| active.is(rules, status, source));
            active.map(|active| locals[STACKS] = active.locals[STACKS]).is_some()
        }
        _ => true,
    }
}
