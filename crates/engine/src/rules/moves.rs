//! The legal moves of a decision. Listing them draws no dice.
//!
//! Whatever a character's own tactics could do is among its moves, and nobody else's tactics make a difference.
//! A tactic's `when` is not read here: it only says when the tactics would make a move.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use skirmish_rules::program::{CharacterId, Moment, Selector, Side, State, Tactic, TacticAction, Turn};
use smallvec::SmallVec;

use super::{cast, choices, reach, statuses, tactics, walk};
use crate::character::Read;
use crate::combat::Combat;
use crate::eval::{Access, Picked, class_of};
use crate::observe::Observer;
use crate::state::{Approach, Decision, Intent, MoveId, Parties, Question, Refusal};

/// Attacks, then abilities, then items, then walks, then passing. A decision that is due has at least one.
pub(crate) fn legal(combat: &mut Combat<impl Access>, decision: Decision) -> Vec<Intent> {
    list(combat, decision, usize::MAX)
}

/// The move of a decision that is not worth asking about: a pass, or the last reserve.
#[inline(never)]
pub(super) fn forced(combat: &mut Combat<impl Access>, decision: Decision) -> Option<Intent> {
    match combat.program.uses.dead_ends.then(|| list(combat, decision, 1))?[..] {
        [only @ Intent { action: MoveId::Pass | MoveId::Replace, .. }] => Some(only),
        _ => None,
    }
}

/// The place among the `legal` moves of the one that stands for a move that the tactics have `made`.
pub(crate) fn place_of(
    combat: &Combat<impl Access>,
    decision: Decision,
    legal: &[Intent],
    made: Intent,
) -> Option<usize> {
    let targets = &combat.terms(decision.who, made.action).targets;
    // A move stands for each target that chance may give it, and for each nominal target of its area.
    let stands_for_it = |legal: &Intent| match targets.is_area() {
        true => legal.approach == made.approach,
        false => targets.is_random() && legal.target.is_none(),
    };
    let like = || legal.iter().rposition(|legal| legal.action == made.action && stands_for_it(legal));
    legal.iter().position(|legal| *legal == made).or_else(like)
}

/// Why a character could not take an action from where it stands, if it were asked now.
pub(crate) fn refusal(combat: &mut Combat<impl Access>, who: CharacterId, action: MoveId) -> Option<Refusal> {
    if combat.state.roster[who].is(State::Reserve) {
        return Some(Refusal::InReserve);
    } else if !combat.stands(who) {
        return Some(Refusal::IsDefeated);
    } else if statuses::hindrance(combat, who).is_some() {
        return Some(Refusal::CannotAct);
    } else if let Err(obstacle) = cast::check(combat, who, action) {
        return Some(obstacle.0);
    }
    let (targets, mut moves) = (&combat.terms(who, action).targets, Vec::new());
    add_action(combat, who, Question::Action, action, &mut moves);
    let has_candidate = !combat.eval_for_action(who, action).candidates(targets, None, 1).is_empty();
    let refusal = if has_candidate { Refusal::OutOfRange } else { Refusal::NoTarget };
    moves.iter().all(|intent| intent.approach != Approach::Stay).then_some(refusal)
}

/// The legal moves. Further kinds of move are left out once there are `enough`.
fn list(combat: &mut Combat<impl Access>, decision: Decision, enough: usize) -> Vec<Intent> {
    let Decision { who, question, .. } = decision;
    let (rules, roster) = (&combat.program.rules, &combat.state.roster);
    if let Question::Choice(_) = question {
        return choices::legal(combat);
    } else if question == Question::Replacement {
        let reserves = roster.on_side(Side::Allies, roster[who].team, State::Reserve);
        return reserves.map(|reserve| Intent::new(MoveId::Replace, Some(reserve))).collect();
    }
    let (line, counts) = (combat.observer.working(), (combat.state.guard.effects, combat.state.guard.work));
    let abilities = combat.characters.abilities(who).iter().map(|known| MoveId::Cast(known.ability));
    let items = combat.characters.items(who).iter().map(|carried| MoveId::Use(carried.item));
    let all = [MoveId::Attack].into_iter().chain(abilities).chain(items);
    let is_action = |action: &MoveId| action.grant().is_none_or(|grant| rules.feature(grant).is_action);
    let (mut moves, mut must_act) = (Vec::with_capacity(8), false);
    for action in SmallVec::<[MoveId; 16]>::from_iter(all.filter(is_action)) {
        if moves.len() < enough && cast::check(combat, who, action).is_ok() {
            must_act |= add_action(combat, who, question, action, &mut moves);
        }
    }
    if moves.len() < enough {
        if combat.state.flow.map.is_some() {
            let reached = walk::reachable(combat, who).iter().skip(1);
            let mut squares = SmallVec::<[u16; 128]>::from_iter(reached.map(|reach| reach.square().into()));
            squares.sort_unstable();
            moves.extend(squares.iter().map(|square| Intent::walk((*square).into())));
        }
        let mut may_pass =
            !must_act || combat.program.uses.map || combat.class(who).turn == Turn::ManyActions;
        for tactic in tactics::of(combat, who).filter(|tactic| matches!(tactic.action, TacticAction::Pass)) {
            let approach = approach_of(combat, who, tactic, MoveId::Pass);
            let retreat = Intent::PASS.after_walk(reach::retreat(combat, who, approach));
            moves.extend((retreat != Intent::PASS && !moves.contains(&retreat)).then_some(retreat));
            may_pass = true;
        }
        moves.extend(may_pass.then_some(Intent::PASS));
    }
    // Asking must not bring a battle closer to a limit.
    (combat.state.guard.effects, combat.state.guard.work) = counts;
    combat.observer.forget_working(line);
    moves
}

/// Adds each way to take an action that is ready. True if the tactics are sure to find it possible, and so not to pass.
fn add_action(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    question: Question,
    action: MoveId,
    moves: &mut Vec<Intent>,
) -> bool {
    if combat.terms(who, action).square_area().is_some() {
        add_placements(combat, who, action, moves);
        return false;
    }
    let (program, targets, first) = (combat.program, &combat.terms(who, action).targets, moves.len());
    let usual = aims(combat, who, action, targets, Approach::Cheapest);
    let mut is_sure = action == MoveId::Attack && !usual.is_empty();
    let [stays, walks] = [false, true].map(|walks| usual.iter().find(|it| it.square().is_some() == walks));
    let by_chance = |approach| Intent { approach, ..Intent::new(action, None) };
    if targets.is_random() {
        moves.extend(stays.map(|_| by_chance(Approach::Stay)));
        moves.extend(walks.map(|_| by_chance(Approach::Cheapest)));
    } else {
        let own =
            if targets.is_area() { stays.or(walks).map(std::slice::from_ref).unwrap_or(&[]) } else { &usual };
        for intent in own {
            // A declared action without a square goes after its target, wherever that is by then.
            let follows = question == Question::Declaration && intent.square().is_some();
            moves.extend(follows.then(|| intent.after_walk(None)).into_iter().chain([*intent]));
        }
    }
    let mut extra = Vec::new();
    for tactic in tactics_for(combat, who, action) {
        let aim = tactic.target_for(|| class_of(program, &combat.state.roster, &combat.characters, who));
        let (approach, is_choosy) =
            (approach_of(combat, who, tactic, action), aim.filters.len() > targets.filters.len());
        let is_usual_side = (aim.side, aim.state) == (targets.side, targets.state);
        let is_usual = is_usual_side && approach == Approach::Cheapest;
        let own = if is_usual { &usual } else { &aims(combat, who, action, aim, approach) };
        is_sure |= tactic.gate.is_none() && !is_choosy && !own.is_empty();
        let keeps_aim = is_usual_side && !is_choosy;
        if keeps_aim && targets.is_random() && aim.is_random() {
            extra.extend((!is_usual && !own.is_empty()).then_some(by_chance(approach)));
        } else if !is_usual || targets.is_random() || (targets.is_area() && is_choosy) {
            extra.extend_from_slice(own);
        }
    }
    if !extra.is_empty() {
        // An area's nominal target makes a difference only to the triggers that are told of it.
        let is_told = combat.state.moments.has_any([Moment::Acting, Moment::AfterAttack, Moment::AfterCast]);
        let mut distinct = IndexMap::<_, _, FxBuildHasher>::default();
        for intent in moves.drain(first..).chain(extra) {
            let target = intent.target.filter(|_| is_told || !targets.is_area());
            distinct.entry((target, intent.approach)).or_insert(intent);
        }
        moves.extend(distinct.into_values());
    }
    is_sure
}

/// Adds each placement of an area that is aimed at a square, with the walks that the character's tactics would take.
fn add_placements(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    action: MoveId,
    moves: &mut Vec<Intent>,
) {
    let of_tactics = tactics_for(combat, who, action).map(|tactic| approach_of(combat, who, tactic, action));
    let approaches: IndexSet<_, FxBuildHasher> = [Approach::Cheapest].into_iter().chain(of_tactics).collect();
    let mut distinct = IndexSet::<_, FxBuildHasher>::default();
    for approach in approaches {
        let placements = reach::placements(combat, who, action, approach);
        distinct.extend(placements.iter().map(|placement| placement.intent(combat, who, action)));
    }
    moves.extend(distinct);
}

/// The character's tactics that take an action.
fn tactics_for<'p, A: Access>(
    combat: &Combat<'p, A>,
    who: CharacterId,
    action: MoveId,
) -> impl Iterator<Item = &'p Tactic> + use<'p, A> {
    let rules = &combat.program.rules;
    let feature = action.grant().map(|grant| rules.grants[grant].feature);
    tactics::of(combat, who).filter_map(move |first| {
        let tactic = match &first.by_ability {
            Some(all) => &rules.tactics[*all.get(&rules.features[feature?].name)?],
            None => first,
        };
        (tactic.feature == feature && !matches!(tactic.action, TacticAction::Pass)).then_some(tactic)
    })
}

/// An action on each character of a selector's side and state who meets the action's own conditions, and whom an
/// approach can bring in range.
fn aims(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    action: MoveId,
    among: &Selector,
    approach: Approach,
) -> SmallVec<[Intent; 8]> {
    let (targets, locals) = (&combat.terms(who, action).targets, action.locals(&combat.program.rules));
    let mut members = Picked::from_iter(combat.eval_for(who).on_side_of(among));
    let mut stances = reach::Stances::new();
    if combat.program.uses.map {
        stances = reach::stances(combat, who, action, &members, approach);
        members.retain(|member| stances.binary_search_by_key(member, |stance| stance.0).is_ok());
    }
    members.retain(|member| combat.eval(Parties::only(who), locals).meets(targets, *member));
    members.iter().map(|target| reach::intent(combat, who, action, &stances, *target)).collect()
}

/// How a tactic would get in range. A distance that is rolled cannot be known here; its squares are among the walks.
fn approach_of(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    tactic: &Tactic,
    action: MoveId,
) -> Approach {
    if tactic.rolls_distance {
        Approach::Cheapest
    } else {
        tactics::approach(combat, Parties::only(who), tactic, action)
    }
}
