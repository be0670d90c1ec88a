//! A character whose health has reached 0 is defeated, and one who has some again stands.

use std::ops::Range;

use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, Id, PoolId, Recipient, Side, State};
use smallvec::SmallVec;

use super::{hit, placing, reserves, statuses};
use crate::character::Read;
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::{Log, Observer};
use crate::state::{Fall, Next, Parties, Presence, Task};

#[inline(always)]
fn has_health(combat: &Combat<impl Mode>, who: CharacterId) -> bool {
    combat.characters.pool(who, PoolId::HEALTH).current() > Fixed::ZERO
}

/// Whether a character takes turns: it stands, or it lingers.
#[inline(always)]
pub(super) fn is_in_play(combat: &Combat<impl Mode>, who: CharacterId) -> bool {
    combat.stands(who) || (combat.program.uses.while_defeated && lingers(combat, who))
}

/// The first such among these ids.
#[inline(always)]
pub(super) fn first_in_play(combat: &Combat<impl Mode>, ids: Range<u32>) -> Option<CharacterId> {
    if combat.program.uses.while_defeated {
        return ids.map(|id| CharacterId::new(id as usize)).find(|who| is_in_play(combat, *who));
    }
    combat.state.roster.first_standing(ids)
}

/// Whether a character is defeated, and has a trigger that fires even so.
#[inline(never)]
pub(super) fn lingers(combat: &Combat<impl Mode>, who: CharacterId) -> bool {
    let (rules, characters, combatant) =
        (&combat.program.rules, &combat.characters, &combat.state.roster[who]);
    let abilities =
        characters.abilities(who).iter().filter(|known| known.is_at_hand()).map(|known| known.ability);
    let items =
        characters.items(who).iter().filter(|carried| carried.in_effect(rules)).map(|carried| carried.item);
    let mut features =
        abilities.chain(items).chain(characters.statuses(who).iter().map(|active| active.status.into()));
    combatant.presence() == Presence::Defeated
        && !combatant.benched
        && (combat.class(who).triggers.while_defeated
            || features.any(|grant| rules.feature(grant).triggers.while_defeated))
}

/// Has a character who is alive without health fall, as soon as what is on top of that on the agenda is done.
#[inline]
pub(super) fn check(combat: &mut Combat<impl Mode>, fall: Fall) {
    if !has_health(combat, fall.who) && combat.state.roster[fall.who].is_alive() {
        combat.state.agenda.tasks.push(Task::Fall(fall));
    }
}

/// Hands a fall that was no hit to the defeat phase, unless it has been overtaken.
pub(super) fn confirm(combat: &mut Combat<impl Mode>, fall: Fall) -> Option<Next> {
    (combat.state.roster[fall.who].is_alive() && !has_health(combat, fall.who)).then(|| {
        (combat.state.pass.fall, combat.state.pass.hit) = (Some(fall), None);
        Next::Defeat
    })
}

/// Brings a defeated character back if it has health, and says whether it did.
#[inline]
pub(super) fn revive(combat: &mut Combat<impl Mode>, who: CharacterId) -> bool {
    let revives = combat.state.roster[who].presence() == Presence::Defeated && has_health(combat, who);
    if revives {
        combat.state.roster.set_alive(who);
        if combat.state.flow.map.is_some() && combat.stands(who) {
            placing::stand_up(combat, who);
        }
    }
    revives
}

#[inline(never)]
pub(crate) fn defeat(combat: &mut Combat<impl Mode>) -> Next {
    let Some(fall) = combat.state.pass.fall else { return combat.state.next() };
    combat.state.roster.set_presence(fall.who, Presence::Defeated);
    if !combat.state.flow.is_lenient(combat.program) {
        cancel_lists(&mut combat.state.agenda.tasks, fall.who);
    }
    let fall = Fall { cause: narrate::defeat(combat, fall), ..fall };
    combat.state.pass.fall = Some(fall);
    if let Some(((_, square), fight)) = combat.locate(fall.who).zip(combat.state.flow.fight) {
        let team = combat.state.roster[fall.who].team;
        combat
            .observer
            .count(|tally| *tally.fights[fight.index()].falls.entry((team, square)).or_default() += 1);
    }
    reserves::note_fall(combat, fall.who);
    reward(combat, fall);
    statuses::release(combat, fall.who, None, fall.cause);
    if hit::has_reactions(&combat.program.uses) { Next::React } else { combat.state.next() }
}

/// Cancels the rest of what a character was doing, even if it is revived at once.
fn cancel_lists(tasks: &mut [Task], who: CharacterId) {
    for task in tasks {
        if let Task::Run(frame) = task {
            frame.finished |= frame.parties.owner == who && !frame.pending && !frame.owner_was_down;
        }
    }
}

/// Hands out the experience for a defeat. A summon earns it for its summoner.
fn reward(combat: &mut Combat<impl Mode>, Fall { who, by, cause }: Fall) {
    let (rules, team) = (&combat.program.rules.experience, combat.state.roster[by].team);
    let Some(reward) = rules.reward.as_ref().filter(|_| team != combat.state.roster[who].team) else {
        return;
    };
    let xp = combat.eval(Parties::affected(who, by), &[]).fixed(reward);
    let roster = &combat.state.roster;
    let mut earners = SmallVec::<[CharacterId; 8]>::new();
    match rules.goes_to {
        Recipient::Killer => earners.push(roster[by].summoned.map_or(by, |summoned| summoned.by)),
        Recipient::Team => earners.extend(
            roster.on_side(Side::Allies, team, State::Living).filter(|who| roster[*who].summoned.is_none()),
        ),
    }
    let shares = Fixed::from_millionths(earners.len() as i64);
    let xp = if earners.len() > 1 { xp.scaled(Fixed::from_millionths(1), shares) } else { xp };
    let Some(&first) = earners.first().filter(|_| xp > Fixed::ZERO) else {
        return combat.observer.forget_working(0);
    };
    combat.observer.note(Log::shelve);
    let gain = |&who| Task::Gain { who, xp, quiet: false, shelved: who == first, cause };
    combat.state.agenda.tasks.extend(earners.iter().rev().map(gain));
}
