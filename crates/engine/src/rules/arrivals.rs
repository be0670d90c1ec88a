//! The scenario's own characters come and go between fights: `Spawn` and `Dismiss`.
//!
//! Most characters enter as the battle begins, and only wait to join it. A *late* one may never be spawned, so it
//! enters when it is, and until then has no level, rolls no dice and has empty pools.

use std::iter::successors;
use std::ops::Range;

use skirmish_rules::program::{CharacterId, Id, LateArrival, TeamId};

use super::statuses;
use crate::character::Read;
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::Observer;
use crate::state::{Presence, Task};

pub(super) fn late<'a>(combat: &Combat<'a, impl Mode>, who: CharacterId) -> Option<&'a LateArrival> {
    combat.program.script.profiles[combat.state.roster[who].profile].late.as_deref()
}

pub(super) fn has_entered(combat: &Combat<impl Mode>, who: CharacterId) -> bool {
    combat.characters.experience(who).level() > 0
}

pub(super) fn is_ready_to_join(combat: &Combat<impl Mode>, who: CharacterId) -> bool {
    combat.state.roster[who].presence() == Presence::Waiting
        && (late(combat, who).is_none() || has_entered(combat, who))
}

/// Has the late ones among the characters of a `Spawn` enter, as many as are rolled, and then all join. False if
/// none of them is late.
pub(super) fn enter_late(combat: &mut Combat<impl Mode>, ids: Range<usize>) -> bool {
    let (cast, mut tasks, mut first) = (&(*combat.program.script.cast)[ids.clone()], Vec::new(), ids.start);
    let mut has_late = false;
    for entry in cast.chunk_by(|a, b| a.profile == b.profile) {
        if let Some(late) = late(combat, CharacterId::new(first)) {
            let count =
                late.count.as_ref().map_or(usize::MAX, |count| combat.eval_scenario().count(count) as usize);
            tasks.extend((first..first + entry.len()).take(count).map(CharacterId::new).map(Task::enter));
            has_late = true;
        }
        first += entry.len();
    }
    if has_late {
        tasks.push(Task::Join { first: ids.start as u32, end: ids.end as u32 });
        combat.state.agenda.push_in_order(tasks);
    }
    has_late
}

/// Has the earlier bearer of a character's name leave, so that no two who are there have the same.
pub(super) fn free_name(combat: &mut Combat<impl Mode>, who: CharacterId) {
    let cast = &combat.program.script.cast;
    let mut earlier = successors(cast.get(who.index()).and_then(|it| it.namesake), |who| cast[*who].namesake);
    if let Some(bearer) = earlier.find(|who| combat.state.roster[*who].presence() != Presence::Waiting) {
        dismiss(combat, bearer);
    }
}

pub(super) fn dismiss(combat: &mut Combat<impl Mode>, who: CharacterId) {
    if combat.state.roster[who].is_present() {
        narrate::departure(combat, who, 0);
        combat.observer.count(|tally| tally.departures(&[combat.state.roster[who]]));
        combat.state.roster.set_presence(who, Presence::Dismissed);
        combat.state.fallen.forget();
        let cause = combat.observer.event(|log| log.last);
        statuses::release(combat, who, None, cause);
    }
}

pub(super) fn dismiss_team(combat: &mut Combat<impl Mode>, team: TeamId) {
    Vec::from_iter(combat.state.roster.members(team)).into_iter().for_each(|who| dismiss(combat, who));
}
