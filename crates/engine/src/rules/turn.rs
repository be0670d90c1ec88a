//! How turns begin and end.

use skirmish_rules::program::{CharacterId, Fight, Id, Moment, Reset};

use super::{belongings, fight, order, pools, reserves, script, statuses, triggers};
use crate::chance::Chance;
use crate::character::Read;
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::Observer;
use crate::state::{Cue, Next, Parties, Presence, Stage};

/// Goes on up to the next turn or queued action, or to whatever must happen first.
#[inline(always)]
pub(crate) fn begin(combat: &mut Combat<impl Mode>) -> Next {
    let fights = &combat.program.script.fights;
    loop {
        combat.state.guard.new_action();
        match (combat.state.flow.stage, combat.state.flow.fight) {
            (Stage::NextTurn | Stage::RoundStarted | Stage::RoundEnded | Stage::FightStarted, _)
                if combat.program.uses.reserves && reserves::is_due(combat) =>
            {
                if !reserves::replace(combat) {
                    return Next::Choose;
                }
            }
            (Stage::NextTurn, Some(fight)) => {
                if let Some(who) = next_actor(combat, &fights[fight]) {
                    return start(combat, who);
                }
            }
            (Stage::RoundEnded | Stage::FightStarted, Some(fight)) => {
                fight::next_round(combat, &fights[fight])
            }
            (Stage::RoundStarted, _) => order::line_up(combat),
            (Stage::Script, _) => script::next_step(combat),
            (Stage::FightEnded, _) => fight::close(combat),
            (Stage::Setup, _) => script::set_up(combat),
            _ => return combat.state.next(),
        }
        if !combat.state.is_clear() || combat.state.flow.pacing.resting {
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
        combat.state.flow.stage = Stage::RoundEnded;
        let round = combat.observer.event(|log| log.round);
        triggers::raise_for_all(combat, Moment::RoundEnd, round);
        None
    })
}

#[inline(always)]
fn start(combat: &mut Combat<impl Mode>, who: CharacterId) -> Next {
    let state = &mut *combat.state;
    (state.flow.actor, state.flow.stage, state.pass.turn_started) = (Some(who), Stage::Choosing, Some(who));
    state.agenda.uses_this_turn.clear();
    if let Some(seed) = state.turn_seed {
        let (round, time) = (state.flow.counters.rounds, state.flow.line.now.millionths() as u64);
        combat.dice.start_afresh(seed, [round, time, who.index() as u64]);
    }
    if state.roster.stands(who) {
        combat.observer.count(|tally| tally.turn(&state.roster[who], combat.characters.statuses(who)));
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
    if let Some(who) = combat.state.flow.actor {
        if combat.state.flow.stage == Stage::Acted {
            combat.state.flow.stage = Stage::Closing;
            if combat.state.roster.decided().is_none() {
                let turn = combat.observer.event(|log| log.turn);
                triggers::raise(combat, Cue::new(Moment::TurnEnd, Parties::only(who), turn));
            }
        }
        if combat.state.flow.stage == Stage::Closing && combat.state.is_clear() {
            combat.state.flow.stage = Stage::Closed;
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
    combat.state.agenda.uses_this_turn.clear();
    let flow = &mut combat.state.flow;
    (flow.actor, flow.opening, flow.pacing.resting) = (None, None, flow.pacing.stepwise);
    (flow.errand, flow.walked) = (None, 0);
    flow.stage = if flow.fight.is_some() { Stage::NextTurn } else { Stage::Script };
    let next = if flow.pacing.resting { Next::Rest } else { Next::BeginTurn };
    combat.state.on_to(next)
}
