//! Characters join a battle, and summons leave it again.
//!
//! Summoning and dismissing change the roster. Spawning and despawning needs the whole `World`, so it waits for `Task::Spawn`.

use std::num::NonZeroU32;
use std::ops::Range;

use skirmish_rules::program::{CharacterId, Id, MAX_CHARACTERS, Moment, ProfileId};
use smallvec::SmallVec;

use super::{arrivals, placing, standing, triggers};
use crate::character::{Read, Statuses};
use crate::combat::Combat;
use crate::eval::{Access, Mode};
use crate::narrate;
use crate::observe::Observer;
use crate::state::{Combatant, Cue, Delivery, EventId, Fall, Pace, Parties, Stage, Summoned, Task};

/// Brings waiting characters into the battle. All have joined before any answers that with a trigger.
pub(super) fn join(
    combat: &mut Combat<impl Mode>,
    ids: Range<usize>,
    by: Option<CharacterId>,
    quiet: bool,
    cause: EventId,
) {
    let ids = ids.map(CharacterId::new).filter(|who| arrivals::is_ready_to_join(combat, *who));
    let ids = SmallVec::<[CharacterId; 16]>::from_iter(ids);
    ids.iter().for_each(|who| arrivals::free_name(combat, *who));
    let waiting = combat.state.agenda.tasks().len();
    if combat.state.flow.map.is_some() {
        let (roster, near) = (&combat.state.roster, by.and_then(|by| combat.square(by)));
        let will_stand = |who: &CharacterId| !combat.program.script.profiles[roster[*who].profile].reserve;
        let wishes = Vec::from_iter(ids.iter().copied().filter(will_stand).map(|who| (who, near)));
        placing::place(combat, &wishes);
    }
    for who in ids {
        let roster = &mut combat.state.roster;
        roster.set_benched(who, combat.program.script.profiles[roster[who].profile].reserve);
        roster.set_alive(who);
        let arrival = narrate::arrival(combat, who, by, quiet, cause);
        if combat.stands(who) && combat.state.flow.stage != Stage::Joining {
            let parties = Parties::answering(who, by.unwrap_or(who));
            triggers::raise_later(combat, Cue::new(Moment::Entered, parties, arrival));
        }
        // A host may have taken its health while it waited.
        standing::check(combat, Fall { who, by: who, cause });
    }
    combat.state.agenda.waiting()[waiting..].reverse();
}

/// Adds a summon to the roster, and returns it with the tasks that bring it in.
pub(crate) fn enlist(
    combat: &mut Combat<impl Access>,
    delivery: &Delivery,
    profile: ProfileId,
    level: Option<u32>,
) -> Option<(CharacterId, [Task; 2])> {
    let (program, roster, Delivery { to: by, quiet, cause, .. }) =
        (combat.program, &mut combat.state.roster, *delivery);
    let name = program.script.profiles[profile].summon.as_ref();
    let Some(name) = name.filter(|_| roster.all().len() < MAX_CHARACTERS) else {
        let message = "summons went past the limit of 1,000,000 characters in a battle";
        combat.fail_in_step(message, "summon only `when` `count(allies)` is low");
        return None;
    };
    let number = NonZeroU32::MIN.saturating_add(name.taken).saturating_add(*roster.summoned_as(name));
    *roster.summoned_as(name) += 1;
    let summoned = Summoned { number, by: roster[by].summoned.map_or(by, |summoned| summoned.by) };
    let who = roster.add(Combatant::new(profile, roster[by].team, name.row, Some(summoned)));
    Some((who, [Task::Spawn, Task::Enter { who, by: Some(by), level, quiet, cause }]))
}

/// Has the summons of a fight that is over leave.
pub(super) fn end_with_fight(combat: &mut Combat<impl Mode>) {
    let (script, state) = (&combat.program.script, &mut *combat.state);
    let cast = script.cast.len();
    if state.roster.all().len() == cast {
        return;
    }
    // If they leave at the very end, the battle is judged as it stood with them.
    if state.flow.step as usize == script.steps.len() && state.pace != Pace::Open {
        state.flow.results_mut().verdict = Some(state.flow.verdict(&state.roster));
    }
    combat.observer.count(|tally| tally.departures(&state.roster.all()[cast..]));
    for who in combat.state.roster.ids().skip(cast) {
        if combat.state.roster[who].is_present() {
            let fight = combat.observer.event(|log| log.fight);
            narrate::departure(combat, who, fight);
        }
    }
    dismiss(combat, cast);
}

/// Drops all but the first `keep` characters. What they have applied stays, to their summoners' credit.
pub(super) fn dismiss(combat: &mut Combat<impl Mode>, keep: usize) {
    let roster = &combat.state.roster;
    let heir = |source: CharacterId| roster[source].summoned.map_or(source, |summoned| summoned.by);
    let heirs = Vec::from_iter(roster.ids().skip(keep).map(heir));
    if heirs.is_empty() {
        return;
    }
    let heir = |source: CharacterId| source.index().checked_sub(keep).map_or(source, |index| heirs[index]);
    for who in roster.ids().take(keep) {
        if combat.characters.statuses(who).iter().any(|active| active.source.index() >= keep)
            && let Some(statuses) = combat.part_mut::<Statuses>(who)
        {
            statuses.reassign(heir);
        }
    }
    combat.state.roster.truncate(keep);
    combat.state.agenda.push(Task::Spawn);
}
