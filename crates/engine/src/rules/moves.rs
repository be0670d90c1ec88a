//! The legal moves, among which a player or a search chooses.

use skirmish_rules::program::{CharacterId, Turn};
use smallvec::SmallVec;

use super::reach::{self, Approach};
use super::{cast, reserves, walk};
use crate::character::Read;
use crate::combat::Combat;
use crate::eval::{Mode, Picked};
use crate::observe::Observer;
use crate::state::{Chooser, Intent, MoveId, Parties, Stage};

/// A driver is offered every square to walk to only if there are no more than this.
const FEW_SQUARES: usize = 12;

/// All that a character can do now: attacks, then abilities, then items, then walks, then passing. An area has
/// just its first target. There is always at least one.
pub(crate) fn legal(combat: &mut Combat<impl Mode>, who: CharacterId) -> Vec<Intent> {
    let mut legal = match combat.state.flow.stage {
        Stage::Choosing => actions(combat, who, &[Approach::Stay], usize::MAX),
        // Where it is taken from is settled when its time comes.
        Stage::Declaring => {
            let actions = actions(combat, who, &[Approach::Cheapest], usize::MAX).into_iter();
            actions.map(|intent| Intent { from: None, ..intent }).collect()
        }
        _ => return reserves::replacements(combat),
    };
    legal.extend(walks(combat, who));
    or_pass(combat, who, legal)
}

/// The moves among which a team that has no tactics chooses.
///
/// A search is only strong among few. So on a map, a driver is offered each action together with the cheapest
/// walk that it takes and with the most cautious one, and otherwise just to advance or to retreat.
pub(super) fn offered(combat: &mut Combat<impl Mode>, who: CharacterId, chooser: Chooser) -> Vec<Intent> {
    if chooser != Chooser::Driver || combat.state.flow.map.is_none() {
        return legal(combat, who);
    }
    let cautious = Approach::Keeping(u32::MAX);
    let (mut offered, mut walks) =
        (actions(combat, who, &[Approach::Cheapest, cautious], usize::MAX), walks(combat, who));
    if walks.len() > FEW_SQUARES {
        let retreat = reach::retreat(combat, who, cautious).map(Intent::walk);
        walks = reach::advance(combat, who).into_iter().chain(retreat).collect();
        walks.dedup();
    }
    offered.extend(walks);
    or_pass(combat, who, offered)
}

fn or_pass(combat: &Combat<impl Mode>, who: CharacterId, mut moves: Vec<Intent>) -> Vec<Intent> {
    if moves.is_empty() || combat.program.uses.passing || combat.class(who).turn == Turn::ManyActions {
        moves.push(Intent::PASS);
    }
    moves
}

/// Whether passing is all that it can do.
pub(super) fn must_pass(combat: &mut Combat<impl Mode>, who: CharacterId) -> bool {
    combat.program.uses.dead_ends
        && actions(combat, who, &[Approach::Stay], 1).is_empty()
        && walks(combat, who).is_empty()
}

/// A walk to each other square that it can reach, in reading order.
#[inline]
fn walks(combat: &mut Combat<impl Mode>, who: CharacterId) -> Vec<Intent> {
    if combat.state.flow.map.is_none() {
        return Vec::new();
    }
    let mut walks =
        Vec::from_iter(walk::reachable(combat, who).iter().skip(1).map(|square| Intent::walk(*square)));
    walks.sort_unstable_by_key(|walk| walk.from);
    walks
}

/// Its attacks, casts and uses, by each of some approaches, until there are `enough`.
fn actions(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    approaches: &[Approach],
    enough: usize,
) -> Vec<Intent> {
    let (rules, line, mut legal) = (&combat.program.rules, combat.observer.working(), Vec::with_capacity(8));
    let abilities = combat.characters.abilities(who).iter().map(|known| MoveId::Cast(known.ability));
    let items = combat.characters.items(who).iter().map(|carried| MoveId::Use(carried.item));
    let all = [MoveId::Attack].into_iter().chain(abilities).chain(items);
    let is_action = |action: &MoveId| action.grant().is_none_or(|grant| rules.feature(grant).is_action);
    for action in SmallVec::<[MoveId; 16]>::from_iter(all.filter(is_action)) {
        if legal.len() >= enough || cast::check(combat, who, action).is_err() {
            continue;
        }
        let (targets, first) = (&combat.terms(who, action).targets, legal.len());
        let (most, locals) = (if targets.is_area() { 1 } else { enough }, action.locals(rules));
        if combat.state.flow.map.is_none() {
            let candidates = combat.eval(Parties::only(who), locals).candidates(targets, None, most);
            legal.extend(candidates.into_iter().map(|target| Intent::new(action, Some(target))));
            continue;
        }
        let members = Picked::from_iter(combat.eval_for(who).on_side_of(targets));
        for approach in approaches {
            let stances = reach::stances(combat, who, action, &members, *approach);
            for target in combat.eval(Parties::only(who), locals).candidates(targets, Some(&stances), most) {
                let intent = reach::intent(combat, who, action, &stances, target);
                legal.extend((!legal[first..].contains(&intent)).then_some(intent));
            }
        }
    }
    combat.observer.forget_working(line);
    legal
}
