//! A character whose health has reached 0 is defeated, and somebody earns experience for it.

use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, Id, Recipient, Side, State};
use smallvec::SmallVec;

use super::{hit, reserves, statuses};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::{Log, Observer};
use crate::state::{Fall, Next, Parties, Presence, Task};

#[inline(never)]
pub(crate) fn defeat(combat: &mut Combat<impl Mode>) -> Next {
    let Some(fall) = combat.state.pass.fall else { return combat.state.next() };
    combat.state.roster.set_presence(fall.who, Presence::Defeated);
    combat.state.fallen.add(fall.who);
    if !combat.state.flow.is_lenient(combat.program) {
        cancel_lists(combat.state.agenda.waiting(), fall.who);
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
    if hit::has_reactions(combat.state.moments) { Next::React } else { combat.state.next() }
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
    combat.state.agenda.push_in_order(earners.iter().map(gain));
}
