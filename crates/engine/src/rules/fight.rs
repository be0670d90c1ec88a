//! How fights and their rounds begin and end.

use skirmish_rules::program::{Fight, FightId, Moment, Reset, Side, State};

use super::{belongings, cards, placing, pools, standing, summons, triggers};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::Observer;
use crate::state::{Ending, Roster, TriggerUses};

pub(super) fn start(combat: &mut Combat<impl Mode>, fight: FightId) {
    combat.state.flow.begin_fight(fight);
    if combat.program.script.runner.is_some() {
        combat.state.flow.run_mut().route.push(fight);
    }
    combat.state.agenda.uses_mut().this_fight.clear();
    cards::gather(combat);
    let cause = narrate::fight_start(combat);
    if combat.program.uses.map {
        placing::start_fight(combat, &combat.program.script.fights[fight], cause);
    }
    triggers::raise_for_all(combat, Moment::FightStart, cause);
    pools::reset_all(combat, Reset::FightStart, cause);
}

#[inline(always)]
pub(super) fn next_round(combat: &mut Combat<impl Mode>, fight: &Fight) {
    if end_if_over(combat, fight) {
        return;
    }
    if combat.state.flow.counters.round >= fight.max_rounds {
        return end(combat, Ending::Timeout);
    }
    combat.state.flow.begin_round(combat.state.roster.all().len() as u32);
    let cause = narrate::round(combat);
    triggers::raise_for_all(combat, Moment::RoundStart, cause);
    pools::reset_all(combat, Reset::RoundStart, cause);
}

/// Ends the fight if at most one team is left, a team has met its `win`, or its `until` holds.
#[inline(always)]
pub(super) fn end_if_over(combat: &mut Combat<impl Mode>, fight: &Fight) -> bool {
    let has_conditions = fight.until.is_some() || !fight.win.is_empty();
    let ending = standing::decided(combat).or_else(|| has_conditions.then(|| by_condition(combat, fight))?);
    ending.map(|ending| end(combat, ending)).is_some()
}

#[inline(never)]
fn by_condition(combat: &mut Combat<impl Mode>, fight: &Fight) -> Option<Ending> {
    if let Some((team, _)) = fight.win.iter().find(|(_, when)| combat.eval_scenario().holds(when)) {
        combat.state.flow.results_mut().verdict = Some(Some(Ending::Win(*team)));
        return Some(Ending::Win(*team));
    }
    fight.until.as_ref().is_some_and(|until| combat.eval_scenario().holds(until)).then_some(Ending::Undecided)
}

#[inline(never)]
fn end(combat: &mut Combat<impl Mode>, ending: Ending) {
    combat.state.flow.end_fight(ending);
    // Somebody has held on, so the battle's verdict does not follow from who is alive.
    if combat.state.roster.decided().is_some_and(|by_the_living| by_the_living != ending) {
        combat.state.flow.results_mut().verdict =
            Some(Some(ending).filter(|it| matches!(it, Ending::Win(_))));
    }
    if let Some(fight) = combat.state.flow.fight {
        combat.observer.count(|tally| tally.fight(fight, ending, combat.state, &combat.characters));
    }
    let cause = narrate::fight_end(combat, ending);
    triggers::raise_for_all(combat, Moment::FightEnd, cause);
}

/// Clears away what belongs to one fight. Pools and statuses stay.
#[inline(never)]
pub(super) fn close(combat: &mut Combat<impl Mode>) {
    let (script, flow) = (&combat.program.script, &mut combat.state.flow);
    let (stop_unless, ending) =
        (flow.fight.and_then(|fight| script.fights[fight].stop_unless), flow.results.fights.last().copied());
    let stops = stop_unless.is_some_and(|team| ending != Some(Ending::Win(team)));
    flow.close_fight(if stops { script.steps.len() as u32 } else { script.after_jumps(flow.step) });
    let TriggerUses { this_turn, this_fight } = combat.state.agenda.uses_mut();
    this_turn.clear();
    this_fight.clear();
    combat.observer.note(|log| (log.round, log.turn) = (0, 0));
    belongings::end_cooldowns(combat);
    if combat.program.uses.while_defeated || combat.program.uses.holds_on {
        leave_losers_behind(&mut combat.state.roster, ending);
    }
    summons::end_with_fight(combat);
    if (combat.state.flow.step as usize) < script.steps.len() && !combat.program.uses.reserves {
        combat.state.fallen.pass_over(&combat.state.roster, &combat.characters);
    }
}

/// The defeated of a team that has lost a fight take no part in later ones.
fn leave_losers_behind(roster: &mut Roster, ending: Option<Ending>) {
    for who in roster.ids() {
        let team = roster[who].team;
        let has_lost = match ending {
            Some(Ending::Win(winner)) => winner != team,
            _ => roster.count_standing(Side::Allies, team) + roster.count_reserves(team) == 0,
        };
        if has_lost && roster[who].is(State::Defeated) {
            roster.leave_behind(who);
        }
    }
}
