//! Finds the triggers that a moment sets off, and checks each when its time comes.

use std::ops::Range;

use skirmish_rules::program::*;

use crate::character::Read;
use crate::combat::Combat;
use crate::eval::Mode;
use crate::observe::Observer;
use crate::state::{Agenda, Cue, EventId, Frame, Origin, Parties, Task};

/// Fires the triggers of the cue's owner.
#[inline(always)]
pub(super) fn raise(combat: &mut Combat<impl Mode>, cue: Cue) {
    if combat.program.uses.moments.has(cue.on) {
        gather(combat, &cue);
    }
}

/// Has them fired once what is now pushed on top of this is done.
#[inline(always)]
pub(super) fn raise_later(combat: &mut Combat<impl Mode>, cue: Cue) {
    if combat.program.uses.moments.has(cue.on) {
        combat.state.agenda.tasks.push(Task::Raise(cue));
    }
}

/// Fires the triggers of everyone who stands, in the order listed.
#[inline(always)]
pub(super) fn raise_for_all(combat: &mut Combat<impl Mode>, on: Moment, cause: EventId) {
    if combat.program.uses.moments.has(on) {
        let end = combat.state.roster.all().len() as u32;
        combat.state.agenda.tasks.push(Task::RaiseForAll { on, next: 0, end, cause });
    }
}

/// Does so for the first who stands among these ids, and leaves the rest on the agenda.
pub(super) fn raise_for_next(combat: &mut Combat<impl Mode>, on: Moment, ids: Range<u32>, cause: EventId) {
    if let Some(who) = combat.state.roster.first_standing(ids.clone()) {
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

/// Pushes the owner's triggers so that the ruleset's run first, then the class's, the items' and the statuses'.
#[inline(never)]
fn gather(combat: &mut Combat<impl Mode>, cue: &Cue) {
    let (Program { uses, rules, .. }, who) = (combat.program, cue.parties.owner);
    let (of_class, agenda) = (&combat.class(who).triggers, &mut combat.state.agenda);
    if uses.status_moments.has(cue.on) {
        for active in combat.characters.statuses(who).iter().rev() {
            let (status, triggers) = (active.status.into(), &rules.features[active.status].triggers);
            // A status hears only of its own coming and going.
            let is_concerned =
                !matches!(cue.on, Moment::Applied | Moment::Expired) || cue.occasion.using == Some(status);
            if triggers.moments.has(cue.on) && is_concerned {
                push(
                    agenda,
                    rules,
                    triggers,
                    cue,
                    Origin::Feature(status),
                    Some(active.source),
                    &active.locals,
                );
            }
        }
    }
    if uses.item_moments.has(cue.on) {
        for carried in combat.characters.items(who).iter().rev().filter(|carried| carried.in_effect(rules)) {
            let (triggers, locals) =
                (&rules.feature(carried.item).triggers, &rules.grants[carried.item].locals);
            push(agenda, rules, triggers, cue, Origin::Feature(carried.item), None, locals);
        }
    }
    if of_class.moments.has(cue.on) {
        push(agenda, rules, of_class, cue, Origin::Trigger, None, &[]);
    }
}

/// Pushes those of `triggers` that wait for the cue's moment. A status's have its `applier` as their source.
#[inline(never)]
fn push(
    agenda: &mut Agenda,
    rules: &Rules,
    triggers: &Triggers,
    cue: &Cue,
    origin: Origin,
    applier: Option<CharacterId>,
    given: &[f64],
) {
    let Cue { parties, occasion, intercepts, cause, .. } = *cue;
    let parties = Parties { source: applier.unwrap_or(parties.source), ..parties };
    let like = Frame {
        parties,
        origin,
        occasion,
        intercepts,
        cause,
        pending: true,
        of_status: applier.is_some(),
        ..Frame::default()
    };
    for &(_, trigger) in triggers.list.iter().rev().filter(|(moment, _)| *moment == cue.on) {
        let locals =
            agenda.push_list(rules.triggers[trigger].body, Frame { trigger: Some(trigger), ..like }, given);
        (locals[AMOUNT], locals[DEALT]) = (cue.amount.get(), cue.dealt.get());
    }
}

/// Starts the pending trigger on top if it still fires now that those before it have run, and otherwise drops it.
#[inline(never)]
pub(super) fn try_start(combat: &mut Combat<impl Mode>) -> bool {
    let (&mut Frame { trigger: Some(id), parties: Parties { owner, .. }, .. }, _) = combat.state.agenda.top()
    else {
        unreachable!("only triggers are pending")
    };
    let trigger = &combat.program.rules.triggers[id];
    let fires = (combat.is_up(owner) || trigger.on == Moment::Defeated)
        && !combat.state.agenda.chain.contains(&(owner, id))
        && catch_up(combat, trigger)
        && trigger
            .limit
            .is_none_or(|limit| combat.state.agenda.uses(limit).count((owner, id)) < limit.times())
        && trigger.when.as_ref().is_none_or(|when| combat.eval_in_list().holds(when));
    let (owner_was_down, agenda) = (!combat.stands(owner), &mut combat.state.agenda);
    if !fires {
        let (frame, _) = agenda.top();
        frame.finished = true;
        combat.observer.note(|log| log.settle(frame.cause, false));
        return false;
    }
    let (frame, _) = agenda.top();
    (frame.pending, frame.owner_was_down) = (false, owner_was_down);
    trigger.limit.into_iter().for_each(|limit| agenda.uses(limit).add((owner, id), 1));
    agenda.chain.push((owner, id));
    // A long chain is slow to search, so it counts for more.
    combat.state.guard.effects += agenda.chain.len() as u32 / 256;
    combat.observer.count(|tally| tally.trigger(id));
    true
}

/// Brings the `stacks` and `amount` of the trigger on top up to date. False if its status or item has gone.
#[inline(always)]
fn catch_up(combat: &mut Combat<impl Mode>, trigger: &Trigger) -> bool {
    let (rules, agenda) = (&combat.program.rules, &mut combat.state.agenda);
    if let Some(Task::Hit(hit)) = agenda.top().0.intercepts.map(|place| &agenda.tasks[place as usize]) {
        let amount = hit.amount.get();
        agenda.top().1[AMOUNT] = amount;
    }
    let (frame, locals) = agenda.top();
    let owner = frame.parties.owner;
    match trigger.feature {
        Some(_) if !frame.of_status => combat
            .characters
            .items(owner)
            .iter()
            .any(|carried| Some(carried.item) == frame.origin.grant() && carried.in_effect(rules)),
        Some(status) if trigger.on != Moment::Expired => {
            let active = combat.characters.statuses(owner).iter().find(|active| active.status == status);
            active.map(|active| locals[STACKS] = active.locals[STACKS]).is_some()
        }
        _ => true,
    }
}
