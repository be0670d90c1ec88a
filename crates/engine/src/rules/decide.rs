//! Settles what a character does with its turn.
//!
//! A battle stops at the decisions of a character that is controlled, offers its [legal moves](super::moves), and is
//! given one through `Flow::decide`. For any other character its team's [`Chooser`] decides.

use skirmish_rules::program::{CharacterId, FeatureId, Id, TeamId};

use super::reach::{self, Approach};
use super::{cast, moves, order, reserves, statuses, tactics};
use crate::chance::Chance;
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::Observer;
use crate::state::{Chooser, Intent, MoveId, Next, Obstacle, Parties, Question, Stage};

#[inline(always)]
pub(crate) fn choose(combat: &mut Combat<impl Mode>) -> Next {
    match combat.state.flow.stage {
        Stage::Choosing => {}
        Stage::Declaring => return declare(combat),
        _ => return choose_replacement(combat),
    }
    let Some(who) = combat.state.flow.actor.filter(|who| can_act(combat, *who)) else {
        combat.state.flow.stage = Stage::Acted;
        return combat.state.next();
    };
    if let Some(plan) = combat.state.flow.plan(who).and_then(Option::take) {
        return carry_on(combat, who, plan);
    }
    if combat.state.flow.errand.is_some() && finish_errand(combat, who) {
        return combat.state.next();
    }
    if combat.state.roster[who].controlled {
        return ask_player(combat, who).unwrap_or_else(|| combat.state.next());
    }
    let Some(intent) = by_chooser(combat, who) else { return combat.state.on_to(Next::Decision) };
    combat.state.flow.decide(intent);
    combat.state.on_to(Next::Cast)
}

/// Has one who has walked somewhere do what it came for. False if that is no longer possible.
#[inline(never)]
fn finish_errand(combat: &mut Combat<impl Mode>, who: CharacterId) -> bool {
    let Some(errand) = combat.state.flow.errand.take() else { return false };
    let line = combat.observer.working();
    let is_possible = cast::check(combat, who, errand.action).is_ok() && keeps_its_aim(combat, who, errand);
    combat.observer.forget_working(line);
    is_possible.then(|| combat.state.flow.decide(errand)).is_some()
}

/// Stops for a player, unless there is nothing to do but pass.
#[inline(never)]
fn ask_player(combat: &mut Combat<impl Mode>, who: CharacterId) -> Option<Next> {
    if moves::must_pass(combat, who) {
        combat.state.flow.decide(Intent::PASS);
        return None;
    }
    Some(combat.state.on_to(Next::Decision))
}

/// Settles which reserve takes the place of one who has fallen.
#[inline(never)]
fn choose_replacement(combat: &mut Combat<impl Mode>) -> Next {
    let (who, legal) = (combat.state.flow.decider(), reserves::replacements(combat));
    let index = match combat.state.chooser(who) {
        _ if legal.len() == 1 => 0,
        _ if combat.state.roster[who].controlled => return Next::Decision,
        Chooser::Tactics => 0,
        Chooser::Chance => combat.dice.below(legal.len() as u64) as usize,
        Chooser::Driver => {
            combat.state.offered = legal;
            return Next::Decision;
        }
    };
    combat.state.flow.decide(legal[index]);
    combat.state.next()
}

/// What a character that no player controls does, unless its moves have been offered to the driver.
#[inline(always)]
fn by_chooser(combat: &mut Combat<impl Mode>, who: CharacterId) -> Option<Intent> {
    match combat.state.chooser(who) {
        Chooser::Tactics if is_consulted(combat, who) => consult(combat, who),
        Chooser::Tactics => Some(tactics::choose(combat, who)),
        chooser => among_legal(combat, who, chooser),
    }
}

/// Whether a program's own system comes before a character's tactics. Only the phased schedule has any.
#[inline(always)]
fn is_consulted<M: Mode>(combat: &Combat<M>, who: CharacterId) -> bool {
    M::Observer::MAY_LOG && combat.state.pass.consulted.contains(&who)
}

/// Puts the question to that system, unless there is nothing to decide.
#[inline(never)]
fn consult(combat: &mut Combat<impl Mode>, who: CharacterId) -> Option<Intent> {
    tactics::imposed(combat, who).or_else(|| match moves::legal(combat, who) {
        legal if legal == [Intent::PASS] => Some(Intent::PASS),
        legal => {
            combat.state.pass.question = Some(Question { who, legal, answer: None });
            None
        }
    })
}

/// Settles a question by the system's answer, or without one by the tactics.
pub(crate) fn take_answer(combat: &mut Combat<impl Mode>) -> Next {
    let Some(Question { who, answer, .. }) = combat.state.pass.question.take() else { return Next::Decision };
    let intent = answer.unwrap_or_else(|| tactics::own(combat, who));
    let flow = &mut combat.state.flow;
    if flow.decider() == who {
        flow.decide(intent);
    } else {
        // It has waited for a driver to declare first.
        flow.plans.insert(flow.plans.partition_point(|plan| plan.0 < who), (who, Some(intent)));
    }
    combat.state.next()
}

#[inline(never)]
fn among_legal(combat: &mut Combat<impl Mode>, who: CharacterId, chooser: Chooser) -> Option<Intent> {
    tactics::imposed(combat, who).or_else(|| match moves::offered(combat, who, chooser) {
        legal if legal == [Intent::PASS] => Some(Intent::PASS),
        legal if chooser == Chooser::Chance => Some(legal[combat.dice.below(legal.len() as u64) as usize]),
        legal => {
            combat.state.offered = legal;
            None
        }
    })
}

/// Which of the moves that are offered the decider's own tactics would make.
pub(crate) fn offered_by_tactics(combat: &mut Combat<impl Mode>) -> Option<usize> {
    if combat.state.offered.first()?.action == MoveId::Replace {
        return Some(0);
    }
    let who = combat.state.flow.decider();
    let intent = tactics::own(combat, who);
    let is_area = combat.terms(who, intent.action).targets.is_area();
    let offered = &combat.state.offered;
    let is_like =
        |legal: &Intent| legal.action == intent.action && (is_area || legal.target == intent.target);
    offered
        .iter()
        .position(|legal| is_like(legal) && legal.from == intent.from)
        .or_else(|| offered.iter().rposition(is_like))
}

/// Has the teams other than this one declare again what they have yet to do.
pub(crate) fn declare_anew(combat: &mut Combat<impl Mode>, from: TeamId) {
    for who in Vec::from_iter(combat.state.secret_plans(from)) {
        let intent = without_asking(combat, who);
        combat.state.flow.plan(who).into_iter().for_each(|plan| *plan = Some(intent));
    }
}

/// What a character declares. For the driver its tactics stand in.
#[inline(never)]
fn without_asking(combat: &mut Combat<impl Mode>, who: CharacterId) -> Intent {
    let by_chance = combat.state.chooser(who) == Chooser::Chance;
    let drawn = by_chance.then(|| among_legal(combat, who, Chooser::Chance)).flatten();
    drawn.unwrap_or_else(|| tactics::choose(combat, who))
}

#[inline(always)]
fn can_act(combat: &mut Combat<impl Mode>, who: CharacterId) -> bool {
    combat.stands(who)
        && combat.state.roster.decided().is_none()
        && statuses::hindrance(combat, who).map(|status| lose_turn(combat, who, status)).is_none()
}

/// One who has already acted loses only the rest of its turn, without a word.
#[inline(always)]
fn lose_turn(combat: &mut Combat<impl Mode>, who: CharacterId, status: FeatureId) {
    if combat.state.flow.opening.is_none() {
        narrate::skip(combat, who, status);
    }
}

/// Has each character declare its action for the round, up to one whose decision it must stop for.
///
/// A driver sees the whole battle, so those that it chooses for declare before there is anything to see.
#[inline(never)]
fn declare(combat: &mut Combat<impl Mode>) -> Next {
    let has_driver = combat.state.choosers.contains(&Chooser::Driver);
    while let Some(who) =
        combat.state.roster.first_standing(combat.state.flow.cursor..combat.state.flow.entrants)
        && combat.state.roster.decided().is_none()
    {
        narrate::declaration(combat);
        combat.state.flow.cursor = who.index() as u32;
        if combat.dice.wants_break() {
            return combat.state.next();
        } else if (has_driver && combat.state.chooser(who) != Chooser::Driver)
            || combat.state.flow.newcomers.contains(&who)
        {
            combat.state.flow.cursor += 1;
        } else if !combat.state.roster[who].controlled {
            let Some(intent) = by_chooser(combat, who) else { return combat.state.on_to(Next::Decision) };
            combat.state.flow.decide(intent);
        } else if statuses::hindrance(combat, who).is_none() {
            if let Some(next) = ask_player(combat, who) {
                return next;
            }
        } else {
            combat.state.flow.cursor += 1;
        }
    }
    narrate::declaration(combat);
    if !combat.state.choosers.is_empty() && !declare_the_rest(combat) {
        return combat.state.on_to(Next::Decision);
    }
    combat.state.flow.cursor = 0;
    order::line_up_declared(combat);
    combat.state.next()
}

/// Has those declare who have waited for the driver. False if it has stopped to ask a system.
fn declare_the_rest(combat: &mut Combat<impl Mode>) -> bool {
    let mut ids = 0..combat.state.flow.entrants;
    while let Some(who) = combat.state.roster.first_standing(ids.clone())
        && combat.state.roster.decided().is_none()
    {
        ids.start = who.index() as u32 + 1;
        if let Err(place) = combat.state.flow.plans.binary_search_by_key(&who, |plan| plan.0)
            && !combat.state.flow.newcomers.contains(&who)
        {
            let asks = is_consulted(combat, who) && combat.state.chooser(who) == Chooser::Tactics;
            let intent = if asks { consult(combat, who) } else { Some(without_asking(combat, who)) };
            let Some(intent) = intent else { return false };
            combat.state.flow.plans.insert(place, (who, Some(intent)));
            narrate::declaration(combat);
        }
    }
    true
}

/// Goes on with a declared action, or loses the turn if that is no longer possible.
fn carry_on(combat: &mut Combat<impl Mode>, who: CharacterId, plan: Intent) -> Next {
    narrate::declared_action(combat, who);
    match revise(combat, who, plan) {
        Ok(intent) => combat.state.flow.decide(intent),
        Err(obstacle) => {
            let turn = combat.observer.event(|log| log.turn);
            narrate::refusal(combat, who, obstacle, turn);
            combat.state.flow.open_turn(MoveId::Attack);
            combat.state.flow.stage = Stage::Acted;
        }
    }
    combat.state.next()
}

/// A declared action, aimed again if its `targets` no longer allow the one that it was aimed at.
fn revise(combat: &mut Combat<impl Mode>, who: CharacterId, plan: Intent) -> Result<Intent, Obstacle> {
    cast::check(combat, who, plan.action)?;
    if keeps_its_aim(combat, who, plan) {
        return Ok(plan);
    }
    // On a map, it goes after its target if it can.
    let target = Vec::from_iter(plan.target.filter(|target| allows(combat, who, plan.action, *target)));
    let stances = reach::stances(combat, who, plan.action, &target, Approach::Cheapest);
    if let Some(&(target, _)) = stances.first() {
        return Ok(reach::intent(combat, who, plan.action, &stances, target));
    }
    cast::aim(combat, who, plan.action, Approach::Cheapest)
}

fn keeps_its_aim(combat: &mut Combat<impl Mode>, who: CharacterId, intent: Intent) -> bool {
    let Some(target) = intent.target else { return matches!(intent.action, MoveId::Pass | MoveId::Walk) };
    allows(combat, who, intent.action, target)
        && (!combat.program.uses.map || reach::still_holds(combat, who, intent))
}

fn allows(combat: &mut Combat<impl Mode>, who: CharacterId, action: MoveId, target: CharacterId) -> bool {
    let (targets, line) = (&combat.terms(who, action).targets, combat.observer.working());
    let allows =
        combat.eval(Parties::only(who), action.locals(&combat.program.rules)).allows(targets, target);
    combat.observer.forget_working(line);
    allows
}
