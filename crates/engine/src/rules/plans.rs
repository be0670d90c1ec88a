//! Actions that are chosen before they are taken: declared at the start of a round, or pending during a walk.

use skirmish_rules::program::{CharacterId, Id};

use super::{cast, order, reach};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::Observer;
use crate::state::{Approach, Decision, Intent, MoveId, Next, Obstacle, Policy, Question, Task};

/// Asks everybody who stands what it will do in this round.
///
/// Drivers are asked first, team by team, so that no other policy's plan exists yet for them to see.
#[inline(never)]
pub(super) fn ask_all(combat: &mut Combat<impl Mode>) {
    let state = &mut *combat.state;
    state.flow.begin_declaring();
    let first = |from| state.roster.first_standing(from..state.flow.round.entrants);
    let standing = std::iter::successors(first(0), |who| first(who.index() as u32 + 1));
    let mut standing = smallvec::SmallVec::<[_; 16]>::from_iter(standing);
    standing.sort_by_key(|who| {
        if state.policy(*who) == Policy::Driver { state.roster[*who].team.index() } else { usize::MAX }
    });
    for who in standing.iter().rev() {
        state.agenda.push(Task::Decide(Decision::new(*who, Question::Declaration)));
    }
}

pub(super) fn declare(combat: &mut Combat<impl Mode>, who: CharacterId, plan: Intent) {
    combat.state.flow.round_mut().declare(who, plan);
    narrate::declaration(combat, who);
}

/// Settles the targets that are left to chance, and lines the characters up by what they have declared.
pub(super) fn line_up(combat: &mut Combat<impl Mode>) {
    for index in 0..combat.state.flow.round.plans.len() {
        if let (who, Some(plan @ Intent { target: None, .. })) = combat.state.flow.round.plans[index] {
            combat.state.flow.round_mut().plans[index].1 = Some(aim_by_chance(combat, who, plan));
        }
    }
    order::line_up(combat);
}

/// Gives an action whose target is left to chance one. Any other move stays as it is.
pub(super) fn aim_by_chance(combat: &mut Combat<impl Mode>, who: CharacterId, intent: Intent) -> Intent {
    let is_open =
        intent.target.is_none() && (intent.action == MoveId::Attack || intent.action.grant().is_some());
    if is_open { cast::aim(combat, who, intent.action, intent.approach).unwrap_or(intent) } else { intent }
}

/// Goes on with a declared action, or loses the turn if that is no longer possible.
pub(super) fn carry_on(combat: &mut Combat<impl Mode>, who: CharacterId, plan: Intent) -> Next {
    narrate::declared_action(combat, who);
    match revise(combat, who, plan) {
        Ok(intent) => combat.state.flow.choose(intent),
        Err(obstacle) => {
            let turn = combat.observer.event(|log| log.turn);
            narrate::refusal(combat, who, obstacle, turn);
            combat.state.flow.open_turn(MoveId::Attack);
            combat.state.flow.end_actions();
        }
    }
    combat.state.next()
}

/// Has a character who has walked somewhere do what it came for. False if that is no longer possible.
#[inline(never)]
pub(super) fn take_pending_action(combat: &mut Combat<impl Mode>, who: CharacterId) -> bool {
    let Some(pending) = combat.state.flow.take_pending() else { return false };
    let line = combat.observer.working();
    let is_possible = cast::check(combat, who, pending.action).is_ok() && keeps_its_aim(combat, who, pending);
    combat.observer.forget_working(line);
    is_possible.then(|| combat.state.flow.choose(pending)).is_some()
}

/// A declared action, aimed again if its `targets` no longer allow the one that it was aimed at.
fn revise(combat: &mut Combat<impl Mode>, who: CharacterId, plan: Intent) -> Result<Intent, Obstacle> {
    cast::check(combat, who, plan.action)?;
    if keeps_its_aim(combat, who, plan) || is_still_aimed_at_the_absent(combat, who, plan) {
        return Ok(plan);
    }
    // On a map, it goes after its target if it can.
    let target = plan.target.filter(|target| plan.aim.is_none() && allows(combat, who, plan.action, *target));
    let target = Vec::from_iter(target);
    let stances = reach::stances(combat, who, plan.action, &target, Approach::Cheapest);
    if let Some(&(target, _)) = stances.first() {
        return Ok(reach::intent(combat, who, plan.action, &stances, target));
    }
    cast::aim(combat, who, plan.action, Approach::Cheapest)
}

/// Whether a tactic has aimed a declared action at a defeated character or a reserve on purpose, and nothing has changed
/// since. Everybody who stood when the action was declared has a plan.
fn is_still_aimed_at_the_absent(combat: &mut Combat<impl Mode>, who: CharacterId, plan: Intent) -> bool {
    let Some(target) = plan.target.filter(|target| !combat.stands(*target)) else { return false };
    let round = combat.state.flow.round_mut();
    round.plan(target).is_none()
        && !round.newcomers.contains(&target)
        && (!combat.program.uses.map || reach::still_holds(combat, who, plan))
}

fn keeps_its_aim(combat: &mut Combat<impl Mode>, who: CharacterId, intent: Intent) -> bool {
    let Some(target) = intent.target else { return matches!(intent.action, MoveId::Pass | MoveId::Walk) };
    (intent.aim.is_some() || allows(combat, who, intent.action, target))
        && (!combat.program.uses.map || reach::still_holds(combat, who, intent))
}

fn allows(combat: &mut Combat<impl Mode>, who: CharacterId, action: MoveId, target: CharacterId) -> bool {
    let (targets, line) = (&combat.terms(who, action).targets, combat.observer.working());
    let allows = combat.eval_for_action(who, action).allows(targets, target);
    combat.observer.forget_working(line);
    allows
}
