//! Decisions are put to their policies, and the answers are acted on.
//!
//! Every decision takes the same way. A status's tactics may impose a move. Otherwise the character's
//! [`Policy`] picks one of the [legal moves](super::moves), at once or while the battle waits.

use skirmish_rules::program::CharacterId;

use super::{answers, choices, consult, moves, plans, reserves, standing, statuses, tactics};
use crate::chance::Chance;
use crate::combat::Combat;
use crate::eval::{Access, Mode};
use crate::narrate;
use crate::observe::Observer;
use crate::state::{Answer, Decision, Intent, Next, Policy, Question, Stage, Task};

/// Whether a program's own `Decisions` systems are yet to see the decisions that would go to tactics.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Systems {
    ToBeAsked,
    Done,
}

/// Settles the decisions on top of the agenda, or else the actor's next action.
#[inline(always)]
pub(crate) fn choose(combat: &mut Combat<impl Mode>, systems: Systems) -> Next {
    let flow = &combat.state.flow;
    let (Stage::Choosing, Some(who), []) = (flow.stage, flow.turn.actor, combat.state.agenda.tasks()) else {
        return settle_waiting(combat, systems);
    };
    if !can_act(combat, who) {
        return lose_turn(combat, who);
    } else if let Some(plan) = combat.state.flow.round_mut().plan(who).and_then(Option::take) {
        return plans::carry_on(combat, who, plan);
    } else if combat.state.flow.turn.pending.is_some() && plans::take_pending_action(combat, who) {
        return combat.state.next();
    }
    let is_settled = settle(combat, Decision::new(who, Question::Action), systems);
    combat.state.on_to(if is_settled { Next::Cast } else { Next::Decision })
}

#[inline(always)]
fn can_act(combat: &mut Combat<impl Access>, who: CharacterId) -> bool {
    combat.stands(who) && standing::decided(combat).is_none() && statuses::hindrance(combat, who).is_none()
}

/// Ends the actions of a character who cannot act. The log says why if a status costs it the whole turn.
fn lose_turn(combat: &mut Combat<impl Mode>, who: CharacterId) -> Next {
    let is_whole_turn = combat.state.flow.turn.opening.is_none();
    if let Some(status) = statuses::hindrance(combat, who)
        && is_whole_turn
        && combat.stands(who)
        && standing::decided(combat).is_none()
    {
        narrate::skip(combat, who, status);
    }
    combat.state.flow.end_actions();
    combat.state.next()
}

/// Settles the decisions on top of the agenda. Once all have declared, the characters line up.
#[inline(never)]
fn settle_waiting(combat: &mut Combat<impl Mode>, systems: Systems) -> Next {
    while combat.state.agenda.decision().is_some() {
        if !settle_top(combat, systems) || combat.dice.wants_break() {
            return combat.state.next();
        }
    }
    if combat.state.is_clear() && combat.state.flow.stage == Stage::Declaring {
        plans::line_up(combat);
    }
    combat.state.next()
}

/// Settles the decision on top, or drops it if it is no longer due. False if the battle must wait for it.
pub(crate) fn settle_top(combat: &mut Combat<impl Mode>, systems: Systems) -> bool {
    let Some(Task::Decide(decision)) = combat.state.agenda.pop() else {
        unreachable!("a decision is on top")
    };
    match (is_due(combat, decision), decision.question) {
        (true, _) => return settle(combat, decision, systems),
        (false, Question::Choice(choice)) => answers::drop_unanswered(combat, choice),
        (false, _) => {}
    }
    true
}

/// Whether a decision still has to be made. Much can happen while it waits.
fn is_due(combat: &mut Combat<impl Mode>, Decision { who, question, .. }: Decision) -> bool {
    let is_open = standing::decided(combat).is_none();
    let (flow, roster) = (&combat.state.flow, &combat.state.roster);
    match question {
        Question::Action => {
            (flow.stage, flow.turn.actor) == (Stage::Choosing, Some(who)) && can_act(combat, who)
        }
        Question::Declaration => roster.stands(who) && is_open && !flow.round.newcomers.contains(&who),
        Question::Replacement => is_open && reserves::is_vacancy(roster, who),
        Question::Choice(choice) => answers::is_due(combat, choice),
    }
}

/// Gets a decision's answer and acts on it, or leaves the decision on the agenda and returns false.
#[inline(always)]
fn settle(combat: &mut Combat<impl Mode>, decision: Decision, systems: Systems) -> bool {
    let Decision { who, question, answer } = decision;
    let settled = match answer {
        Answer::Unasked if matches!(question, Question::Action | Question::Declaration) => {
            tactics::imposed(combat, who)
        }
        Answer::Given(intent) => Some(made_now(combat, decision, intent)),
        _ if matches!(question, Question::Choice(_)) => choices::only_move(combat),
        _ => None,
    };
    let answer = match (settled, combat.state.policy(who)) {
        (Some(intent), _) => Some(intent),
        (None, Policy::Tactics) if systems == Systems::Done => Some(by_tactics(combat, decision)),
        (None, Policy::Tactics) => None,
        (None, Policy::Random) => Some(at_random(combat, decision)),
        (None, Policy::Model) => Some(by_model(combat, decision)),
        (None, Policy::Driver) => moves::forced(combat, decision),
    };
    match (answer, question) {
        (None, _) => combat.state.agenda.push(Task::Decide(Decision { answer: Answer::Awaited, ..decision })),
        (Some(intent), Question::Action) => combat.state.flow.choose(intent),
        (Some(intent), Question::Declaration) => plans::declare(combat, who, intent),
        (Some(intent), Question::Replacement) => reserves::replace(combat, who, intent),
        (Some(intent), Question::Choice(choice)) => answers::answer(combat, who, choice, intent),
    }
    answer.is_some()
}

/// The move that a character's own tactics make. They may draw on the dice.
#[inline(always)]
pub(crate) fn by_tactics(combat: &mut Combat<impl Mode>, decision: Decision) -> Intent {
    match decision.question {
        Question::Replacement => moves::legal(combat, decision)[0],
        Question::Choice(choice) => choices::preferred(combat, decision.who, choice),
        _ => tactics::own(combat, decision.who),
    }
}

/// A model is shown what the tactics would do, whose working explains nothing then.
#[inline(never)]
fn by_model(combat: &mut Combat<impl Mode>, decision: Decision) -> Intent {
    let line = combat.observer.working();
    let usual = by_tactics(combat, decision);
    combat.observer.forget_working(line);
    let legal = moves::legal(combat, decision);
    let place = consult::by_seated_model(combat, decision, (&legal, usual));
    made_now(combat, decision, place.and_then(|place| legal.get(place).copied()).unwrap_or(usual))
}

#[inline(never)]
fn at_random(combat: &mut Combat<impl Mode>, decision: Decision) -> Intent {
    let legal = moves::legal(combat, decision);
    let intent = legal[combat.dice.below(legal.len() as u64) as usize];
    made_now(combat, decision, intent)
}

/// Has chance pick a move's target if that is left to it. For a declared move it does so once all have declared.
fn made_now(combat: &mut Combat<impl Mode>, decision: Decision, intent: Intent) -> Intent {
    if decision.question == Question::Action {
        plans::aim_by_chance(combat, decision.who, intent)
    } else {
        intent
    }
}
