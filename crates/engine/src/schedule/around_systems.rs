//! What both schedules do around a program's own systems.

use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, StatSet};
use smallvec::SmallVec;

use crate::character::{Stale, Stats};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::rules::decide::{self, Systems};
use crate::rules::{hit, stats};
use crate::state::{BattleState, Next, Policy};

/// Mitigates the hit in flight. The triggers of a victim that a system has put in come first, as after a `Redirect`.
pub(super) fn mitigate(combat: &mut Combat<impl Mode>) -> Next {
    if std::mem::take(&mut combat.state.pass.has_new_victim) && hit::intercept(combat) {
        return combat.state.next();
    }
    combat.state.pass.mitigated = true;
    hit::mitigate(combat)
}

/// Whether the `Decisions` systems have just been asked.
pub(super) fn has_asked_systems(next: Next, state: &BattleState) -> bool {
    next == Next::Decision
        && state.agenda.decision().is_some_and(|it| state.policy(it.who) == Policy::Tactics)
}

/// Acts on what those systems have answered. What they have left open goes to the tactics.
pub(super) fn take_answer(combat: &mut Combat<impl Mode>) -> Next {
    decide::settle_top(combat, Systems::Done);
    combat.state.next()
}

/// Works out the stats that read a number which a system has just changed.
pub(super) fn refresh_stats(combat: &mut Combat<impl Mode>) {
    let (waiting, mut changed) = (combat.state.agenda.tasks().len(), SmallVec::<[CharacterId; 4]>::new());
    for index in 0..combat.state.pass.numbers.len() {
        let (who, stat, value) = combat.state.pass.numbers[index];
        if let Some(stats) = combat.part_mut::<Stats>(who)
            && let lag = value - stats.grown(stat)
            && lag != Fixed::ZERO
        {
            stats.grow(stat, lag);
            changed.push(who);
        }
    }
    combat.state.pass.numbers.clear();
    changed.sort_unstable();
    changed.dedup();
    changed.into_iter().for_each(|who| stats::refresh(combat, who, Stale(StatSet::ALL)));
    // A character who is left without health falls along with what else the system has asked for.
    let BattleState { agenda, pass, .. } = &mut *combat.state;
    pass.requests.extend_from_slice(&agenda.tasks()[waiting..]);
    (waiting..agenda.tasks().len()).for_each(|_| _ = agenda.pop());
}

/// Whether a phase's systems have asked for anything, or have failed.
pub(super) fn has_requests(state: &BattleState) -> bool {
    !state.pass.requests.is_empty() || state.guard.has_failed()
}

/// Puts what they have asked for on the agenda, so that it happens in the order asked.
pub(super) fn queue_requests(state: &mut BattleState, next: Next) -> Next {
    state.agenda.queue(&mut state.pass.requests, &mut state.pass.effects);
    // A hit in flight lands first.
    let is_in_flight = matches!(next, Next::Hit | Next::Defeat | Next::React);
    if is_in_flight && !state.guard.has_failed() { next } else { state.next() }
}
