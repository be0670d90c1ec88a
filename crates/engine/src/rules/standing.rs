//! Who takes turns, which teams are still in the fight, and who is due to fall or to rise.

use std::ops::Range;

use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, Id, PoolId};

use super::placing;
use crate::character::Read;
use crate::combat::Combat;
use crate::eval::{Access, Mode};
use crate::observe::Observer;
use crate::state::{Ending, Fall, Next, Presence, Task};

fn has_health(combat: &Combat<impl Mode>, who: CharacterId) -> bool {
    combat.characters.pool(who, PoolId::HEALTH).current() > Fixed::ZERO
}

/// Whether a character takes turns: it stands, or it lingers.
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
        && !combatant.left_behind
        && (combat.class(who).triggers.while_defeated
            || features.any(|grant| rules.feature(grant).triggers.while_defeated))
}

/// A win or a draw, if at most one team is still in the fight.
#[inline(always)]
pub(super) fn decided(combat: &mut Combat<impl Access>) -> Option<Ending> {
    let by_the_living = combat.state.roster.decided()?;
    if combat.program.uses.holds_on {
        with_those_who_hold_on(combat, by_the_living)
    } else {
        Some(by_the_living)
    }
}

#[inline(never)]
fn with_those_who_hold_on(combat: &mut Combat<impl Access>, mut ending: Ending) -> Option<Ending> {
    for who in combat.state.roster.ids() {
        let (combatant, line) = (combat.state.roster[who], combat.observer.working());
        let is_down =
            combatant.presence() == Presence::Defeated && !combatant.benched && !combatant.left_behind;
        let formula = combat.class(who).holds_on.as_ref().filter(|_| is_down);
        let holds_on = formula.is_some_and(|formula| combat.eval_for(who).holds(formula));
        combat.observer.forget_working(line);
        match ending {
            Ending::Win(team) if holds_on && team != combatant.team => return None,
            _ if holds_on => ending = Ending::Win(combatant.team),
            _ => {}
        }
    }
    Some(ending)
}

/// Has a character who is alive without health fall, as soon as what is on top of that on the agenda is done.
pub(super) fn check(combat: &mut Combat<impl Mode>, fall: Fall) {
    if !has_health(combat, fall.who) && combat.state.roster[fall.who].is_alive() {
        combat.state.agenda.push(Task::Fall(fall));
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
