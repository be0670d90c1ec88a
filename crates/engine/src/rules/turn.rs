//! How turns begin and end.

use skirmish_rules::program::{CharacterId, Fight, Id, Moment, Reset, TurnOrder};

use super::{belongings, fight, order, plans, pools, reserves, script, standing, statuses, triggers};
use crate::chance::Chance;
use crate::character::Read;
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::Observer;
use crate::state::{Cue, Next, Pace, Parties, Presence, Stage};

/// Goes on up to the next turn or queued action, or to whatever must happen first.
#[inline(always)]
pub(crate) fn begin(combat: &mut Combat<impl Mode>) -> Next {
    let fights = &combat.program.script.fights;
    combat.state.flow.forget_offers();
    loop {
        combat.state.guard.new_action();
        let (stage, fight) = (&combat.state.flow.stage, combat.state.flow.fight);
        if combat.program.uses.reserves
            && matches!(stage, Stage::NextTurn | Stage::LiningUp | Stage::NextRound)
            && reserves::is_due(combat)
        {
            reserves::fill_vacancy(combat);
        } else if let (Stage::NextTurn, Some(fight)) = (&combat.state.flow.stage, fight) {
            if let Some(who) = next_actor(combat, &fights[fight]) {
                return start(combat, who);
            }
        } else if let (Stage::NextRound, Some(fight)) = (&combat.state.flow.stage, fight) {
            fight::next_round(combat, &fights[fight]);
        } else if let Stage::LiningUp = combat.state.flow.stage {
            match combat.program.rules.turn_order {
                TurnOrder::Declared(_) => plans::ask_all(combat),
                _ => order::line_up(combat),
            }
        } else {
            match combat.state.flow.stage {
                Stage::NextStep => script::next_step(combat),
                Stage::FightEnded => fight::close(combat),
                Stage::Entering => script::enter_all(combat),
                Stage::Joining => script::join_opening_cast(combat),
                _ => return combat.state.next(),
            }
        }
        if !combat.state.is_clear() || combat.state.is_resting {
            return combat.state.next();
        }
    }
}

/// Whose turn it is, unless the round or the fight is over.
#[inline(always)]
fn next_actor(combat: &mut Combat<impl Mode>, fight: &Fight) -> Option<CharacterId> {
    if fight::end_if_over(combat, fight) {
        return None;
    }
    order::next(combat).or_else(|| {
        combat.state.flow.end_round();
        let round = combat.observer.event(|log| log.round);
        triggers::raise_for_all(combat, Moment::RoundEnd, round);
        None
    })
}

#[inline(always)]
fn start(combat: &mut Combat<impl Mode>, who: CharacterId) -> Next {
    let state = &mut *combat.state;
    state.flow.begin_turn(who);
    state.pass.turn_started = Some(who);
    state.agenda.uses_mut().this_turn.clear();
    if let Some(seed) = state.turn_seed {
        let (round, time) = (state.flow.counters.rounds, state.flow.round.line.now.millionths() as u64);
        combat.dice.start_afresh(seed, [round, time, who.index() as u64]);
    }
    if let Some(tally) = combat.observer.tally()
        && state.roster.stands(who)
    {
        tally.turn(&state.roster[who], combat.characters.statuses(who));
    }
    statuses::start_counting(combat, who);
    let turn = narrate::turn(combat, who);
    triggers::raise(combat, Cue::new(Moment::TurnStart, Parties::only(who), turn));
    pools::reset(combat, who, Reset::TurnStart, turn);
    if combat.state.is_clear() { Next::Choose } else { combat.state.next() }
}

/// Closes a turn or a queued action: `TurnEnd` triggers, durations, cooldowns, and the place in line. It
/// stops for whatever the first two set off, and is then called again.
#[inline(always)]
pub(crate) fn end(combat: &mut Combat<impl Mode>) -> Next {
    if let Some(who) = combat.state.flow.turn.actor {
        if matches!(combat.state.flow.stage, Stage::Acted) {
            combat.state.flow.begin_countdown();
            if standing::decided(combat).is_none() {
                let turn = combat.observer.event(|log| log.turn);
                triggers::raise(combat, Cue::new(Moment::TurnEnd, Parties::only(who), turn));
            }
        }
        if matches!(combat.state.flow.stage, Stage::CountingDown) && combat.state.is_clear() {
            combat.state.flow.finish_countdown();
            if combat.state.roster[who].presence() != Presence::Reserve {
                statuses::count_down(combat, who);
            }
        }
        if !combat.state.is_clear() {
            return combat.state.next();
        }
        // A queued attack, cast or use is no turn, but it does count against cooldowns.
        belongings::cool_down(combat, who, 1);
        if combat.state.flow.fight.is_some() {
            order::rejoin(combat, who);
            combat.state.pass.turn_ended = Some(who);
        }
    }
    let state = &mut *combat.state;
    state.agenda.uses_mut().this_turn.clear();
    state.flow.close_turn();
    state.is_resting = state.pace == Pace::Steps;
    state.on_to(if state.is_resting { Next::Rest } else { Next::BeginTurn })
}
