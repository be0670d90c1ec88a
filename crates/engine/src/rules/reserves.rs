//! Members of a team change places: with a reserve, or in rank.

use skirmish_rules::program::{CharacterId, Moment, Side, State};

use super::{placing, standing, triggers};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::Observer;
use crate::state::{Combatant, Cue, Decision, Delivery, Intent, Parties, Question, Roster, Switch, Task};

/// Whether two can change places now. A summon leaves with its fight, so it has no place to give.
fn can_switch(roster: &Roster, leaver: CharacterId, newcomer: CharacterId) -> bool {
    has_place(&roster[leaver])
        && roster[newcomer].is(State::Reserve)
        && roster[leaver].team == roster[newcomer].team
}

fn has_place(combatant: &Combatant) -> bool {
    combatant.is(State::Any) && !combatant.benched && combatant.summoned.is_none()
}

/// Has two change places, once the `Leaving` triggers are done.
pub(super) fn begin_switch(combat: &mut Combat<impl Mode>, switch @ Switch { leaver, newcomer, .. }: Switch) {
    if can_switch(&combat.state.roster, leaver, newcomer) {
        combat.state.agenda.push(Task::Switch(switch));
        triggers::raise(combat, Cue::new(Moment::Leaving, Parties::acting(leaver, newcomer), switch.cause));
    }
}

pub(super) fn switch(combat: &mut Combat<impl Mode>, switch @ Switch { leaver, newcomer, .. }: Switch) {
    let (roster, flow) = (&mut combat.state.roster, &mut combat.state.flow);
    if !can_switch(roster, leaver, newcomer) {
        return;
    }
    roster.swap_seats(leaver, newcomer);
    roster.set_benched(leaver, true);
    let round = flow.round_mut();
    round.line.hand_over(leaver, newcomer);
    let targets = round.planned().filter_map(|plan| plan.target.as_mut());
    targets.filter(|target| **target == leaver).for_each(|target| *target = newcomer);
    come_in(combat, switch);
}

/// Without anybody to replace, the newcomer is its own `leaver`.
fn come_in(combat: &mut Combat<impl Mode>, switch @ Switch { leaver, newcomer, .. }: Switch) {
    let (roster, flow) = (&mut combat.state.roster, &mut combat.state.flow);
    roster.set_benched(newcomer, false);
    if let Err(place) = flow.round.newcomers.binary_search(&newcomer) {
        flow.round_mut().newcomers.insert(place, newcomer);
    }
    combat.observer.count(|tally| tally.row(&roster[newcomer]).switches += 1);
    if flow.map.is_some() {
        let square = combat.square(leaver).filter(|_| leaver != newcomer);
        placing::put(combat, leaver, None);
        placing::place(combat, &[(newcomer, square)]);
    }
    let cause = narrate::switch(combat, switch);
    triggers::raise(combat, Cue::new(Moment::Entered, Parties::answering(newcomer, leaver), cause));
}

/// Notes a fallen character, for a reserve to replace between turns.
#[inline(always)]
pub(super) fn note_fall(combat: &mut Combat<impl Mode>, who: CharacterId) {
    let (roster, vacancies) = (&combat.state.roster, &mut combat.state.flow.round_mut().vacancies);
    if combat.program.uses.reserves
        && is_vacancy(roster, who)
        && let Err(place) = vacancies.binary_search(&who)
    {
        vacancies.insert(place, who);
    }
}

pub(super) fn is_vacancy(roster: &Roster, who: CharacterId) -> bool {
    roster[who].is(State::Defeated) && has_place(&roster[who]) && roster.count_reserves(roster[who].team) > 0
}

/// Whether a reserve must come in before the fight goes on.
#[inline(never)]
pub(super) fn is_due(combat: &mut Combat<impl Mode>) -> bool {
    let is_open = standing::decided(combat).is_none();
    let (roster, flow) = (&combat.state.roster, &mut combat.state.flow);
    flow.round_mut().vacancies.retain(|who| is_vacancy(roster, *who));
    is_open && (!flow.round.vacancies.is_empty() || roster.team_with_only_reserves().is_some())
}

/// Asks who replaces the first of the fallen, or sends in the first reserve of a team that has nobody standing.
#[inline(never)]
pub(super) fn fill_vacancy(combat: &mut Combat<impl Mode>) {
    let roster = &combat.state.roster;
    let first_reserve = |team| roster.on_side(Side::Allies, team, State::Reserve).next();
    if let Some(&fallen) = combat.state.flow.round.vacancies.first() {
        combat.state.agenda.push(Task::Decide(Decision::new(fallen, Question::Replacement)));
    } else if let Some(newcomer) = roster.team_with_only_reserves().and_then(first_reserve) {
        let cause = combat.observer.event(|log| log.round.max(log.fight));
        come_in(combat, Switch { leaver: newcomer, newcomer, quiet: false, cause });
    }
}

/// Has the reserve that is the move's target take the place of a fallen character.
pub(super) fn replace(combat: &mut Combat<impl Mode>, leaver: CharacterId, intent: Intent) {
    let cause = combat.observer.event(|log| log.round.max(log.fight));
    let newcomer = intent.target.unwrap_or(leaver);
    begin_switch(combat, Switch { leaver, newcomer, quiet: false, cause });
}

/// Moves a standing character back by so many ranks, or to the last rank.
pub(super) fn shift(combat: &mut Combat<impl Mode>, delivery: &Delivery, by: i64) {
    let (roster, who) = (&mut combat.state.roster, delivery.to);
    let (team, from) = (roster[who].team, i64::from(roster.rank(who)));
    let to = (from + by).clamp(1, roster.count_standing(Side::Allies, team).max(1).into());
    if from == 0 || to == from {
        return;
    }
    for passed in 1..=(to - from).abs() {
        let rank = (from + passed * by.signum() - 1) as u32;
        roster.swap_seats(who, roster.nth_standing(Side::Allies, team, rank));
        combat.state.guard.effects += 1;
    }
    narrate::shift(combat, delivery);
}
