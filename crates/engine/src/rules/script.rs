//! Carries out the scenario's queue, one action at a time, from the opening characters to the metrics.

use std::iter::successors;

use skirmish_rules::program::{Body, CharacterId, FeatureKind, Id, Order, State, Step};

use super::{arrivals, belongings, cast, effects, fight, forks, reach, statuses, summons};
use crate::character::Read;
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::Observer;
use crate::state::{
    About, Approach, Intent, MoveId, Obstacle, Origin, Pace, Parties, Presence, Refusal, Task,
};

/// Has all but the late arrivals enter, the waiting ones too, so that a formula can read any of them at any time.
#[inline(never)]
pub(super) fn enter_all(combat: &mut Combat<impl Mode>) {
    combat.state.flow.finish_entering();
    let (profiles, roster) = (&combat.program.script.profiles, &combat.state.roster);
    let early = roster.ids().filter(|who| profiles[roster[*who].profile].late.is_none());
    combat.state.agenda.push_in_order(early.map(Task::enter));
}

#[inline(never)]
pub(super) fn join_opening_cast(combat: &mut Combat<impl Mode>) {
    if combat.state.flow.move_to(combat.program.script.map) {
        narrate::map(combat, 0);
    }
    summons::join(combat, 0..combat.program.script.opening_cast, None, true, 0);
    combat.state.flow.finish_joining();
    combat.state.is_resting = combat.state.pace == Pace::Steps;
}

#[inline(never)]
pub(super) fn next_step(combat: &mut Combat<impl Mode>) {
    combat.state.flow.jump(combat.program.script.after_jumps(combat.state.flow.step));
    match combat.program.script.steps.get(combat.state.flow.step as usize) {
        Some((step, _)) => {
            combat.state.flow.begin_step();
            carry_out(combat, step);
        }
        None if combat.state.pace == Pace::Open => combat.state.is_resting = true,
        None => end_battle(combat),
    }
}

pub(super) fn carry_out(combat: &mut Combat<impl Mode>, step: &Step) {
    let who = step.who().map(|who| combat.state.roster.meant(combat.program, who));
    if who.is_some_and(|who| is_absent(combat, who)) {
        if let Step::Choose { end, .. } = *step {
            combat.state.flow.jump(end);
        }
        return;
    }
    let who = who.unwrap_or_default();
    match *step {
        Step::Fight(id) => fight::start(combat, id),
        Step::Act(_, order, target) => {
            let target = target.map(|target| combat.state.roster.meant(combat.program, target));
            combat.state.flow.begin_order(who);
            attempt(combat, who, |combat| give_order(combat, who, order, target));
        }
        Step::Learn(_, ability) => attempt(combat, who, |combat| belongings::learn(combat, who, ability)),
        Step::Forget(_, ability) => attempt(combat, who, |combat| belongings::forget(combat, who, ability)),
        Step::Equip(_, item) => attempt(combat, who, |combat| belongings::equip(combat, who, item)),
        Step::Unequip(_, item) => attempt(combat, who, |combat| belongings::unequip(combat, who, item)),
        Step::Affect(_, body) => {
            attempt(combat, who, |combat| check_up(combat, who).map(|()| run_for(combat, who, body)))
        }
        Step::Do(_, body) => run_for(combat, who, body),
        Step::DoTeam(..) => {
            combat.state.agenda.push(Task::DoForTeam { next: 0, end: combat.state.roster.all().len() as u32 })
        }
        Step::LevelUp(_) => attempt(combat, who, |combat| {
            check_up(combat, who).map(|()| combat.state.agenda.push(Task::LevelUp { who, cause: 0 }))
        }),
        Step::Show(_) => narrate::show(combat, who),
        Step::Inventory(_) => narrate::inventory(combat, who),
        Step::Spawn(ref ids) => {
            if !arrivals::enter_late(combat, ids.clone()) {
                summons::join(combat, ids.clone(), None, false, 0);
            }
        }
        Step::Dismiss(_) => arrivals::dismiss(combat, who),
        Step::DismissTeam(team) => arrivals::dismiss_team(combat, team),
        Step::Branch(ref when, otherwise) => {
            if !combat.eval_scenario().holds(when) {
                combat.state.flow.jump(otherwise);
            }
        }
        Step::Jump(to) => combat.state.flow.jump(to),
        Step::OneOf { choice, memory, end } => forks::one_of(combat, choice, memory, end),
        Step::Choose { choice, .. } | Step::Reward(_, choice) => forks::offer(combat, who, choice),
        Step::Expect(index) => {
            let check = &combat.program.script.checks[index];
            let holds = combat.eval_scenario().holds(&check.that);
            combat.state.flow.results_mut().failed.extend((!holds).then_some(index as u32));
            narrate::expectation(combat, check, holds);
        }
    }
}

/// Whether a character has not been spawned, or has been dismissed. An action that is for it is skipped.
fn is_absent(combat: &Combat<impl Mode>, who: CharacterId) -> bool {
    matches!(combat.state.roster[who].presence(), Presence::Waiting | Presence::Dismissed)
}

fn attempt<'a, M: Mode>(
    combat: &mut Combat<'a, M>,
    who: CharacterId,
    action: impl FnOnce(&mut Combat<'a, M>) -> Result<(), Obstacle>,
) {
    if let Err(obstacle) = action(combat) {
        narrate::refusal(combat, who, obstacle, 0);
    }
}

fn check_up(combat: &Combat<impl Mode>, who: CharacterId) -> Result<(), Obstacle> {
    let is_up = combat.is_up(who) || combat.state.roster[who].is_alive();
    is_up.then_some(()).ok_or(Obstacle(Refusal::IsDefeated, About::Nothing))
}

fn run_for(combat: &mut Combat<impl Mode>, who: CharacterId, body: Body) {
    let frame = effects::frame_for(combat, Parties::only(who), Origin::Script, 0);
    combat.state.agenda.push_list(body, frame, &[]);
}

/// Runs the current `Do` for the next member of its team who is alive among these ids.
pub(super) fn do_for_team(combat: &mut Combat<impl Mode>, next: u32, end: u32) {
    let (step, _) = &combat.program.script.steps[combat.state.flow.step as usize - 1];
    let Step::DoTeam(team, body) = *step else { return };
    let roster = &combat.state.roster;
    let is_meant = |who: &CharacterId| roster[*who].team == team && roster[*who].is_alive();
    let member = if roster.count_reserves(team) > 0 {
        (next as usize..end as usize).map(CharacterId::new).find(is_meant)
    } else {
        successors(roster.first_standing(next..end), |who| roster.first_standing(who.index() as u32 + 1..end))
            .find(is_meant)
    };
    if let Some(who) = member {
        combat.state.agenda.push(Task::DoForTeam { next: who.index() as u32 + 1, end });
        run_for(combat, who, body);
    }
}

/// Checks a queued attack, cast or use, and hands it to the casting phase.
fn give_order(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    order: Order,
    target: Option<CharacterId>,
) -> Result<(), Obstacle> {
    check_up(combat, who)?;
    if target.is_some_and(|target| is_absent(combat, target)) {
        return Err(Obstacle(Refusal::NoTarget, About::Nothing));
    }
    let is_reserve = |who: &CharacterId| combat.state.roster[*who].is(State::Reserve);
    let parties = [Some(who), target.filter(|_| matches!(order, Order::Attack))];
    if let Some(reserve) = parties.into_iter().flatten().find(is_reserve) {
        return Err(Obstacle(Refusal::InReserve, About::Character(reserve)));
    }
    if let Some(status) = statuses::hindrance(combat, who) {
        return Err(Obstacle(Refusal::CannotAct, About::Grant(status.into())));
    }
    let action = match order {
        Order::Attack => match target.filter(|target| !combat.is_up(*target)) {
            Some(target) => return Err(Obstacle(Refusal::TargetDefeated, About::Character(target))),
            None => cast::check(combat, who, MoveId::Attack).map(|()| MoveId::Attack)?,
        },
        Order::Cast(name) => cast::check_named(combat, who, FeatureKind::Ability, name)?,
        Order::Use(name) => cast::check_named(combat, who, FeatureKind::Item, name)?,
        Order::CastAt(index) => {
            let known = combat.characters.abilities(who).get(index.try_into().unwrap_or(usize::MAX)).copied();
            cast::check_ability(combat, who, known.ok_or(Obstacle(Refusal::NoAbility, About::Index(index)))?)?
        }
    };
    let aims = target.is_none() && (action != MoveId::Attack || combat.terms(who, action).targets.is_area());
    let intent =
        if aims { cast::aim(combat, who, action, Approach::Stay)? } else { Intent::new(action, target) };
    if let Some(target) = target.filter(|_| !reach::still_holds(combat, who, intent)) {
        return Err(Obstacle(Refusal::OutOfRange, About::Character(target)));
    }
    combat.state.flow.choose(intent);
    Ok(())
}

#[inline(never)]
fn end_battle(combat: &mut Combat<impl Mode>) {
    let flow = &mut combat.state.flow;
    let ending = flow.outcome(&combat.state.roster);
    flow.end_battle(ending);
    for metric in &combat.program.script.metrics {
        let value = combat.eval_scenario().fixed(&metric.formula);
        combat.state.flow.results_mut().metrics.push(value);
    }
    combat.observer.count(|tally| tally.departures(combat.state.roster.all()));
    narrate::end(combat, ending);
}
