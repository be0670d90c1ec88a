//! Statuses come, count down and go.

use skirmish_rules::program::{CharacterId, FeatureId, Moment, PARAMS, Word};

use super::{pools, stats, triggers};
use crate::character::{ActiveStatus, Read, Statuses};
use crate::combat::Combat;
use crate::eval::{Access, Mode};
use crate::narrate;
use crate::observe::Observer;
use crate::state::{Cue, Delivery, EventId, Parties, Task};

/// Applies a status, whose params are as in `locals`.
pub(super) fn apply(
    combat: &mut Combat<impl Mode>,
    delivery: &Delivery,
    status: FeatureId,
    turns: Option<u32>,
    stacks: u32,
    locals: &[f64],
) {
    let (rules, Delivery { to: who, by, .. }) = (&combat.program.rules, *delivery);
    if !pools::reaches(combat, delivery) || turns == Some(0) || stacks == 0 {
        return;
    }
    let active = ActiveStatus::new(status, by, turns, stacks, &locals[PARAMS..]);
    let renews = rules.features[status].sustains
        && combat.characters.statuses(who).iter().any(|active| active.status == status);
    if stats::alter(combat, who, |statuses: &mut Statuses| statuses.add(rules, active)) {
        let cause = narrate::applied(combat, delivery, status);
        triggers::raise(combat, delivery.cue(Moment::Applied, cause).using(Some(status.into())));
        if renews {
            release(combat, who, Some(status), cause);
        }
    }
}

/// Takes `stacks`, or all, off each status with this name or tag.
pub(super) fn remove(combat: &mut Combat<impl Mode>, delivery: &Delivery, word: Word, stacks: Option<u32>) {
    let rules = &combat.program.rules;
    remove_where(combat, delivery, stacks, |active| rules.answers_to(active.status.into(), word));
}

fn remove_where(
    combat: &mut Combat<impl Mode>,
    delivery: &Delivery,
    stacks: Option<u32>,
    is_meant: impl Fn(&ActiveStatus) -> bool,
) {
    let (rules, who, mut index) = (&combat.program.rules, delivery.to, 0);
    while let Some(active) = combat.characters.statuses(who).get(index).filter(|_| stacks != Some(0)) {
        if !is_meant(active) {
            index += 1;
            continue;
        }
        let (active, left) = (active.clone(), active.stacks().saturating_sub(stacks.unwrap_or(u32::MAX)));
        stats::alter(combat, who, |statuses: &mut Statuses| statuses.set_stacks(rules, index, left));
        narrate::removed(combat, delivery, &active, left);
        release_if_lost(combat, who, active.status);
        index += usize::from(left > 0);
    }
}

#[inline(always)]
fn release_if_lost(combat: &mut Combat<impl Mode>, who: CharacterId, status: FeatureId) {
    if combat.program.rules.features[status].sustains
        && combat.characters.statuses(who).iter().all(|active| active.status != status)
    {
        let cause = combat.observer.event(|log| log.last);
        release(combat, who, Some(status), cause);
    }
}

/// Has what ends with a status of `source`, or with any of them, end next.
#[inline(always)]
pub(super) fn release(
    combat: &mut Combat<impl Mode>,
    source: CharacterId,
    status: Option<FeatureId>,
    cause: EventId,
) {
    if combat.program.uses.ends_with {
        combat.state.agenda.push(Task::Release { source, status, cause });
    }
}

pub(super) fn end_released(
    combat: &mut Combat<impl Mode>,
    source: CharacterId,
    status: Option<FeatureId>,
    cause: EventId,
) {
    let features = &combat.program.rules.features;
    let ends = |active: &ActiveStatus| {
        active.source == source
            && features[active.status].ends_with.is_some_and(|with| status.is_none_or(|lost| lost == with))
    };
    for who in combat.state.roster.ids() {
        remove_where(combat, &Delivery::by_rule(who, source, !combat.stands(who), cause), None, ends);
    }
}

#[inline(always)]
fn with_durations<'c>(combat: &'c mut Combat<impl Mode>, who: CharacterId) -> Option<&'c mut Statuses> {
    let has_any = combat.program.uses.statuses
        && combat.characters.statuses(who).iter().any(|active| active.turns.is_some());
    has_any.then(|| combat.part_mut(who))?
}

/// Marks the statuses that the turn now beginning counts against.
pub(super) fn start_counting(combat: &mut Combat<impl Mode>, who: CharacterId) {
    with_durations(combat, who).map(Statuses::start_counting);
}

/// Counts the turn now ending against the statuses that were there when it began.
#[inline(always)]
pub(super) fn count_down(combat: &mut Combat<impl Mode>, who: CharacterId) {
    if with_durations(combat, who).map(Statuses::count_down).is_some() {
        expire(combat, who);
    }
}

/// Ends the statuses that have no turns left, stopping for the triggers of each.
pub(super) fn expire(combat: &mut Combat<impl Mode>, who: CharacterId) {
    let (rules, waiting) = (&combat.program.rules, combat.state.agenda.tasks().len());
    while let Some(index) = combat.characters.statuses(who).iter().position(|active| active.turns == Some(0))
    {
        let active = combat.characters.statuses(who)[index].clone();
        combat.state.agenda.push(Task::Expire(who));
        // Its triggers are gathered while it is still there, and follow from the event below.
        let expiry = combat.observer.event(|log| log.last + 1);
        let cue = Cue::new(Moment::Expired, Parties::answering(who, active.source), expiry);
        triggers::raise(combat, cue.using(Some(active.status.into())));
        stats::alter(combat, who, |statuses: &mut Statuses| statuses.set_stacks(rules, index, 0));
        narrate::expired(combat, who, &active);
        release_if_lost(combat, who, active.status);
        if combat.state.agenda.tasks().len() > waiting + 1 {
            return;
        }
        combat.state.agenda.pop();
    }
}

/// The status that keeps a character from acting.
#[inline(always)]
pub(super) fn hindrance(combat: &Combat<impl Access>, who: CharacterId) -> Option<FeatureId> {
    if !combat.program.uses.statuses {
        return None;
    }
    let mut statuses = combat.characters.statuses(who).iter().map(|active| active.status);
    statuses.find(|status| combat.program.rules.features[*status].skips_turn)
}
