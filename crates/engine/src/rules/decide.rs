//! Settles what a character does with its turn.
//!
//! A battle stops at the decisions of a character that is controlled, offers its [`legal_moves`], and is
//! given one through `Flow::decide`. For any other character its team's [`Chooser`] decides.

use skirmish_rules::program::{CharacterId, Id, Op, TeamId};

use super::{cast, order, statuses, tactics};
use crate::chance::Chance;
use crate::character::Read;
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::Observer;
use crate::state::{Chooser, Intent, MoveId, Next, Obstacle, Parties, Stage};

#[inline(always)]
pub(crate) fn choose(combat: &mut Combat<impl Mode>) -> Next {
    if combat.state.flow.stage == Stage::Declaring {
        return declare(combat);
    }
    let Some(who) = combat.state.flow.actor.filter(|who| can_act(combat, *who)) else {
        combat.state.flow.stage = Stage::Acted;
        return combat.state.next();
    };
    if let Some(plan) = combat.state.flow.plan(who).and_then(Option::take) {
        return carry_on(combat, who, plan);
    }
    if combat.state.roster[who].controlled {
        return Next::Decision;
    }
    let Some(intent) = by_chooser(combat, who) else { return combat.state.on_to(Next::Decision) };
    combat.state.flow.decide(intent);
    combat.state.on_to(Next::Cast)
}

/// What a character that no player controls does, unless its moves have been offered to the driver.
#[inline(always)]
fn by_chooser(combat: &mut Combat<impl Mode>, who: CharacterId) -> Option<Intent> {
    match combat.state.chooser(who) {
        Chooser::Tactics => Some(tactics::choose(combat, who)),
        chooser => among_legal(combat, who, chooser),
    }
}

#[inline(never)]
fn among_legal(combat: &mut Combat<impl Mode>, who: CharacterId, chooser: Chooser) -> Option<Intent> {
    tactics::imposed(combat, who).or_else(|| match legal_moves(combat, who) {
        legal if legal.is_empty() => Some(tactics::own(combat, who)),
        legal if chooser == Chooser::Chance => Some(legal[combat.dice.below(legal.len() as u64) as usize]),
        legal => {
            combat.state.offered = legal;
            None
        }
    })
}

/// Which of the moves that are offered the decider's own tactics would make.
pub(crate) fn offered_by_tactics(combat: &mut Combat<impl Mode>) -> Option<usize> {
    let intent = tactics::own(combat, combat.state.flow.decider());
    let is_area = intent.action.targets(&combat.program.rules).is_area();
    combat
        .state
        .offered
        .iter()
        .position(|legal| *legal == intent || (is_area && legal.action == intent.action))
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
        && statuses::hindrance(combat, who).map(|status| narrate::skip(combat, who, status)).is_none()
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
        combat.state.flow.cursor = who.index() as u32;
        if combat.dice.wants_break() {
            return combat.state.next();
        } else if has_driver && combat.state.chooser(who) != Chooser::Driver {
            combat.state.flow.cursor += 1;
        } else if !combat.state.roster[who].controlled {
            let Some(intent) = by_chooser(combat, who) else { return combat.state.on_to(Next::Decision) };
            combat.state.flow.decide(intent);
        } else if statuses::hindrance(combat, who).is_none() {
            return combat.state.on_to(Next::Decision);
        } else {
            combat.state.flow.cursor += 1;
        }
    }
    if !combat.state.choosers.is_empty() {
        declare_the_rest(combat);
    }
    combat.state.flow.cursor = 0;
    order::line_up_declared(combat);
    combat.state.next()
}

/// Has those declare who have waited for the driver.
fn declare_the_rest(combat: &mut Combat<impl Mode>) {
    let mut ids = 0..combat.state.flow.entrants;
    while let Some(who) = combat.state.roster.first_standing(ids.clone())
        && combat.state.roster.decided().is_none()
    {
        ids.start = who.index() as u32 + 1;
        if let Err(place) = combat.state.flow.plans.binary_search_by_key(&who, |plan| plan.0) {
            let intent = without_asking(combat, who);
            combat.state.flow.plans.insert(place, (who, Some(intent)));
        }
    }
}

/// Goes on with a declared action, or loses the turn if that is no longer possible.
fn carry_on(combat: &mut Combat<impl Mode>, who: CharacterId, plan: Intent) -> Next {
    match revise(combat, who, plan) {
        Ok(intent) => combat.state.flow.decide(intent),
        Err(obstacle) => {
            let turn = combat.observer.event(|log| log.turn);
            narrate::refusal(combat, who, obstacle, turn);
            combat.state.flow.counters.actions += 1;
            combat.state.flow.stage = Stage::Acted;
        }
    }
    combat.state.next()
}

/// A declared action, aimed again if its `targets` no longer allow the one that it was aimed at.
fn revise(combat: &mut Combat<impl Mode>, who: CharacterId, plan: Intent) -> Result<Intent, Obstacle> {
    cast::check(combat, who, plan.action)?;
    let (rules, line) = (&combat.program.rules, combat.observer.working());
    let mut eval = combat.eval(Parties::only(who), plan.action.locals(rules));
    if plan.target.is_some_and(|target| eval.allows(plan.action.targets(rules), target)) {
        combat.observer.forget_working(line);
        return Ok(plan);
    }
    Ok(Intent { target: Some(cast::aim(combat, who, plan.action)?), ..plan })
}

/// All that a character can do now: attacks, then abilities, then items. An area has just its first target.
pub(crate) fn legal_moves(combat: &mut Combat<impl Mode>, who: CharacterId) -> Vec<Intent> {
    let (program, line, mut legal) = (combat.program, combat.observer.working(), Vec::new());
    let rules = &program.rules;
    let abilities = combat.characters.abilities(who).iter().map(|known| MoveId::Cast(known.ability));
    let has_effects =
        |item: &_| !matches!(program.code[rules.feature(*item).body.start as usize], Op::Return(_));
    let items =
        combat.characters.items(who).iter().map(|carried| carried.item).filter(has_effects).map(MoveId::Use);
    for action in Vec::from_iter([MoveId::Attack].into_iter().chain(abilities).chain(items)) {
        if cast::check(combat, who, action).is_ok() {
            let targets = action.targets(rules);
            let most = if targets.is_area() { 1 } else { usize::MAX };
            let candidates = combat.eval(Parties::only(who), action.locals(rules)).candidates(targets, most);
            legal.extend(candidates.into_iter().map(|target| Intent { action, target: Some(target) }));
        }
    }
    combat.observer.forget_working(line);
    legal
}
