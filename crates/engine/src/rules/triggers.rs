//! Finds the triggers that a moment sets off, and checks each when its time comes.

use std::ops::Range;

use skirmish_formula::Fixed;
use skirmish_rules::program::*;
use smallvec::SmallVec;

use super::{choices, costs, standing};
use crate::character::{ActiveStatus, Read};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::{Log, Observer};
use crate::state::{Agenda, Cue, EventId, Frame, Intent, MoveId, Next, Origin, Parties, Task};

/// Fires the triggers that wait for a moment of the cue's owner.
#[inline(always)]
pub(super) fn raise(combat: &mut Combat<impl Mode>, cue: Cue) {
    if combat.state.moments.has(cue.on) {
        // A copy, so that the cue is not put together for a moment that nothing waits for.
        gather(combat, &Cue { ..cue });
    }
}

/// Has them fired once what is now pushed on top of this is done. False if the ruleset has none.
#[inline(always)]
pub(super) fn raise_later(combat: &mut Combat<impl Mode>, cue: Cue) -> bool {
    let is_awaited = combat.state.moments.has(cue.on);
    is_awaited.then(|| combat.state.agenda.push(Task::Raise(cue))).is_some()
}

/// Has a hit or a healing wait on the agenda under the triggers that intercept it. False if there are none.
#[inline(always)]
pub(super) fn hold(combat: &mut Combat<impl Mode>, task: Task, cues: &[Cue]) -> bool {
    let place = combat.state.agenda.tasks().len();
    combat.state.agenda.push(task);
    cues.iter().for_each(|cue| raise(combat, Cue { intercepts: Some(place as u32), ..*cue }));
    let waits = combat.state.agenda.tasks().len() > place + 1;
    if waits {
        combat.observer.note(Log::shelve);
    } else {
        combat.state.agenda.pop();
    }
    waits
}

/// Fires the triggers of everyone who takes turns, in the order listed.
#[inline(always)]
pub(super) fn raise_for_all(combat: &mut Combat<impl Mode>, on: Moment, cause: EventId) {
    if combat.state.moments.has(on) {
        let end = combat.state.roster.all().len() as u32;
        combat.state.agenda.push(Task::RaiseForAll { on, next: 0, end, cause });
    }
}

/// Does so for the first such among these ids, and leaves the rest on the agenda.
pub(super) fn raise_for_next(combat: &mut Combat<impl Mode>, on: Moment, ids: Range<u32>, cause: EventId) {
    if let Some(who) = standing::first_in_play(combat, ids.clone()) {
        combat.state.agenda.push(Task::RaiseForAll { on, next: who.index() as u32 + 1, end: ids.end, cause });
        combat.state.guard.new_action();
        gather(combat, &Cue::new(on, Parties::only(who), cause));
    }
}

/// Pushes triggers so that the highest priority runs first, and among equals the subject's, then the others' as listed.
#[inline(always)]
fn gather(combat: &mut Combat<impl Mode>, cue: &Cue) {
    if combat.state.moments_of_systems.has(cue.on) {
        await_systems(&mut combat.state.agenda, cue);
    }
    for tier in &combat.program.rules.tiers[cue.on as usize] {
        if tier.others {
            gather_from_others(combat, cue, tier);
        }
        gather_from(combat, cue, tier, Audience::Owner);
    }
}

/// Has a program's own systems hear of a moment, after all its triggers.
#[inline(never)]
fn await_systems(agenda: &mut Agenda, cue: &Cue) {
    let Cue { on, parties, occasion, intercepts, cause, amount, dealt } = *cue;
    let frame = Frame {
        parties,
        origin: Origin::Code,
        occasion,
        moment: Some(on),
        intercepts,
        cause,
        pending: true,
        ..Frame::default()
    };
    let locals = agenda.push_list(Body { start: 0, locals: PARAMS as u32 }, frame, &[]);
    (locals[AMOUNT], locals[DEALT]) = (amount.get(), dealt.get());
}

/// Shows the moment on top to a program's own systems, and ends the pass so that they see it on its own.
#[inline(never)]
pub(super) fn tell_systems(combat: &mut Combat<impl Mode>) -> Next {
    let is_open = catch_up_amount(&mut combat.state.agenda);
    let (frame, locals) = combat.state.agenda.top();
    frame.finished = true;
    let Frame { moment, parties, occasion, intercepts, cause, .. } = *frame;
    let [amount, dealt] = [AMOUNT, DEALT].map(|slot| Fixed::new(locals[slot]).unwrap_or_default());
    combat.state.pass.moment =
        moment.filter(|_| is_open).map(|on| Cue { on, parties, occasion, amount, dealt, intercepts, cause });
    combat.state.next()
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
fn gather_from(combat: &mut Combat<impl Mode>, cue: &Cue, tier: &Tier, subject: Audience) {
    let (rules, who, call) =
        (&combat.program.rules, cue.parties.owner, Call { priority: tier.priority, subject });
    let waits = |feature: &Feature| feature.triggers.moments.has(cue.on);
    if tier.statuses {
        let statuses = combat.characters.statuses(who).iter().rev();
        for active in statuses.filter(|active| waits(&rules.features[active.status])) {
            push(&mut combat.state.agenda, rules, cue, call, Bearing::Status(active));
        }
    }
    if tier.items {
        for carried in combat.characters.items(who).iter().rev() {
            if waits(rules.feature(carried.item)) && carried.in_effect(rules) {
                push(&mut combat.state.agenda, rules, cue, call, Bearing::Granted(carried.item));
            }
        }
    }
    if tier.abilities {
        let abilities = combat.characters.abilities(who).iter().rev();
        for known in abilities.filter(|known| waits(rules.feature(known.ability))) {
            // Each card in the hand has its own. But of its holder's cards that move, a card hears only of itself.
            let cards = match cue.on.is_of_card() && subject == Audience::Owner {
                true => (cue.occasion.using == Some(known.ability)).into(),
                false => known.cards[Pile::Hand],
            };
            for _ in 0..cards.max(known.learned.into()) {
                push(&mut combat.state.agenda, rules, cue, call, Bearing::Granted(known.ability));
            }
        }
    }
    if tier.classes
        && let triggers = &combat.class(who).triggers
        && triggers.moments.has(cue.on)
    {
        push(&mut combat.state.agenda, rules, cue, call, Bearing::Class(triggers));
    }
}

/// Which of a moment's triggers are being gathered.
#[derive(Clone, Copy)]
struct Call {
    priority: i32,
    subject: Audience,
}

/// What a character has triggers by.
#[derive(Clone, Copy)]
enum Bearing<'a> {
    Class(&'a Triggers),
    Granted(GrantId),
    Status(&'a ActiveStatus),
}

/// Pushes those of the triggers that wait for the call. A status's have its applier as their source.
fn push(agenda: &mut Agenda, rules: &Rules, cue: &Cue, call: Call, bearing: Bearing<'_>) {
    let (triggers, origin, given, status): (_, _, &[f64], _) = match bearing {
        Bearing::Class(triggers) => (triggers, Origin::Trigger, &[], None),
        Bearing::Granted(grant) => {
            (&rules.feature(grant).triggers, Origin::Feature(grant), &rules.grants[grant].locals, None)
        }
        Bearing::Status(active) => (
            &rules.features[active.status].triggers,
            Origin::Feature(active.status.into()),
            &active.locals,
            Some(active),
        ),
    };
    for &(_, id) in triggers.list.iter().rev().filter(|(moment, _)| *moment == cue.on) {
        let trigger = &rules.triggers[id];
        let listens = match (trigger.of, status) {
            // A status hears only of its own coming and going.
            (Audience::Owner, Some(active)) if matches!(cue.on, Moment::Applied | Moment::Expired) => {
                call.subject == Audience::Owner
                    && cue.occasion.using == origin.grant()
                    && active.is(rules, active.status, cue.parties.source)
            }
            (Audience::Owner | Audience::Enemies, _) => call.subject == trigger.of,
            (Audience::Allies, _) => call.subject != Audience::Enemies,
            (Audience::Everyone, _) => true,
        };
        if !listens || trigger.priority != call.priority {
            continue;
        }
        let Cue { parties, occasion, intercepts, cause, amount, dealt, .. } = *cue;
        let frame = Frame {
            parties: Parties { source: status.map_or(parties.source, |active| active.source), ..parties },
            origin,
            occasion,
            trigger: Some(id),
            moment: Some(cue.on),
            intercepts,
            cause,
            pending: true,
            of_status: status.is_some(),
            ..Frame::default()
        };
        let locals = agenda.push_list(trigger.body, frame, given);
        locals[STACKS] = status.map_or(0.0, |active| active.locals[STACKS]);
        // Few moments have an amount, and making a float of one takes a division.
        if (amount, dealt) != Default::default() {
            (locals[AMOUNT], locals[DEALT]) = (amount.get(), dealt.get());
        }
    }
}

/// Starts the pending trigger on top if it still fires now that those before it have run, and otherwise drops it.
/// An `optional` one waits for its owner's answer. True if it has started.
#[inline(never)]
pub(super) fn try_start(combat: &mut Combat<impl Mode>) -> bool {
    let (owner, id, trigger) = pending(combat);
    let line = combat.observer.working();
    let fires = is_possible(combat, owner, id, trigger)
        && trigger.when.as_ref().is_none_or(|when| combat.eval_in_list().holds(when));
    if trigger.of != Audience::Owner {
        combat
            .observer
            .note(|log| log.name_working(line, || combat.state.roster.name(combat.program, owner)));
    }
    match (fires, trigger.choice) {
        (false, _) => drop_pending(combat),
        (true, None) => start(combat, owner, id, trigger),
        (true, Some(choice)) => {
            let moves = [MoveId::Accept, MoveId::Decline].map(|answer| Intent::new(answer, None));
            choices::ask(combat, owner, choice, moves.into());
        }
    }
    fires && trigger.choice.is_none()
}

/// Starts the pending trigger on top, which its owner has accepted, unless a host has made that impossible meanwhile.
pub(super) fn accept(combat: &mut Combat<impl Mode>) {
    let (owner, id, trigger) = pending(combat);
    let line = combat.observer.working();
    let is_possible = is_possible(combat, owner, id, trigger);
    combat.observer.forget_working(line);
    if is_possible { start(combat, owner, id, trigger) } else { drop_pending(combat) }
}

/// The pending trigger on top, after its owner.
#[inline(always)]
fn pending<'a>(combat: &mut Combat<'a, impl Mode>) -> (CharacterId, TriggerId, &'a Trigger) {
    let (frame, _) = combat.state.agenda.top();
    let id = frame.trigger.expect("only triggers are pending");
    (frame.parties.owner, id, &combat.program.rules.triggers[id])
}

/// Whether the pending trigger on top can fire, whatever its `when` says.
#[inline(always)]
fn is_possible(combat: &mut Combat<impl Mode>, owner: CharacterId, id: TriggerId, trigger: &Trigger) -> bool {
    let is_own_defeat =
        trigger.on == Moment::Defeated && owner == combat.state.agenda.top().0.parties.subject;
    (combat.is_up(owner) || is_own_defeat || (trigger.while_defeated && standing::lingers(combat, owner)))
        && !combat.state.agenda.chain().contains(&(owner, id))
        && catch_up(combat, trigger)
        && trigger.limit.is_none_or(|limit| combat.state.agenda.uses().is_within(limit, (owner, id)))
        && (trigger.cost.is_empty() || can_pay(combat, owner, trigger))
}

/// Drops the pending trigger on top.
#[inline(always)]
pub(super) fn drop_pending(combat: &mut Combat<impl Mode>) {
    let agenda = &mut combat.state.agenda;
    let (frame, _) = agenda.top();
    frame.finished = true;
    let Frame { cause, intercepts, .. } = *frame;
    // Why a trigger does not fire belongs to the working of the hit, healing or step that it would have intercepted.
    let waiting = intercepts.map(|place| &agenda.tasks()[place as usize]);
    let is_shelved = matches!(waiting, Some(Task::Hit(_) | Task::Heal { .. } | Task::Step(..)));
    combat.observer.note(|log| if is_shelved { log.add_to_shelved() } else { log.settle(cause, false) });
}

#[inline(always)]
fn start(combat: &mut Combat<impl Mode>, owner: CharacterId, id: TriggerId, trigger: &Trigger) {
    let (roster, agenda) = (&combat.state.roster, &mut combat.state.agenda);
    let (frame, _) = agenda.top();
    (frame.owner_was_down, frame.subject_was_down) =
        (!roster.stands(owner), !roster.stands(frame.parties.subject));
    agenda.fire((owner, id), trigger.limit);
    // A long chain is slow to search, so it counts for more.
    combat.state.guard.effects += agenda.chain().len() as u32 / 256;
    combat.observer.count(|tally| tally.triggers[id.index()] += 1);
    narrate::provocation(combat);
    if !trigger.cost.is_empty() || trigger.choice.is_some() {
        react(combat, owner, trigger);
    }
}

fn can_pay(combat: &mut Combat<impl Mode>, owner: CharacterId, trigger: &Trigger) -> bool {
    costs::lacking(combat, owner, &trigger.cost, |combat, price| combat.eval_in_list().fixed(price)).is_none()
}

/// Pays for the trigger on top, and tells of it as of an action.
fn react(combat: &mut Combat<impl Mode>, owner: CharacterId, trigger: &Trigger) {
    let prices =
        costs::charge(combat, owner, &trigger.cost, |combat, price| combat.eval_in_list().fixed(price));
    if let Some(first) = trigger.paid {
        let paid = combat.state.agenda.top().1[first as usize..].iter_mut();
        paid.zip(prices).for_each(|(local, price)| *local = price.get());
    }
    let cause = narrate::reaction(combat);
    let (frame, reactor) = (combat.state.agenda.top().0, &combat.state.roster[owner]);
    frame.cause = cause;
    combat.observer.count(|tally| {
        tally.row(reactor).reactions += 1;
        tally.origin(reactor, frame.origin).uses += 1;
    });
}

/// Gives the list on top the present amount of what waits for it. False if that is an action which has been cancelled.
#[inline(always)]
fn catch_up_amount(agenda: &mut Agenda) -> bool {
    if let Some(waiting) = agenda.top().0.intercepts.map(|place| &mut agenda.waiting()[place as usize]) {
        match waiting.amount().map(|amount| amount.get()) {
            Some(amount) => agenda.top().1[AMOUNT] = amount,
            None => return !matches!(waiting, Task::Run(Frame { finished: true, .. })),
        }
    }
    true
}

/// Brings the `stacks` and `amount` of the trigger on top up to date. False if its feature has gone, or the
/// action that it answers.
fn catch_up(combat: &mut Combat<impl Mode>, trigger: &Trigger) -> bool {
    let (rules, agenda) = (&combat.program.rules, &mut combat.state.agenda);
    if !catch_up_amount(agenda) {
        return false;
    }
    let (frame, locals) = agenda.top();
    let (Parties { owner, source, .. }, grant) = (frame.parties, frame.origin.grant());
    match trigger.feature {
        // A card that has moved need not be in the hand.
        Some(_) if trigger.on.is_of_card() && frame.occasion.using == grant => true,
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
