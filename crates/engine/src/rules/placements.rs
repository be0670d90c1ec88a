//! Areas that are aimed at a square.
//!
//! Many squares cover the same characters, and so have the same result. A *placement* stands for all of those squares,
//! so tactics and players have few moves to weigh.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use skirmish_formula::number;
use skirmish_rules::program::{Area, BattleMap, CharacterId, Figure, Pick, Selector, Side, Square, State};

use crate::chance::Chance;
use crate::combat::Combat;
use crate::eval::{Access, Picked};
use crate::observe::Observer;
use crate::state::{Intent, MoveId, Occasion, Parties};

/// The most squares times characters that aiming one area may go through.
const MAX_PAIRS: usize = 10_000_000;

/// One way to lay an area on the map.
pub(super) struct Placement {
    /// The square that the actor acts from.
    from: Square,
    aim: Square,
    /// The characters that the area affects, sorted.
    covered: Picked,
}

impl Placement {
    pub(super) fn intent(&self, combat: &Combat<impl Access>, who: CharacterId, action: MoveId) -> Intent {
        let walk = Some(self.from).filter(|from| combat.square(who) != Some(*from));
        Intent { aim: Some(self.aim), ..Intent::new(action, Some(who)).after_walk(walk) }
    }
}

/// Every square that an area can be aimed at from one square, in reading order.
pub(super) fn squares_in_range(map: &BattleMap, range: Option<Figure>, from: Square) -> Vec<Square> {
    let nearby = map.around(from, range.map_or(u32::MAX, |range| range.bounds()[1]));
    let mut squares = Vec::new();
    // `for_each` runs the nested rows as plain loops, which `collect` does not.
    nearby
        .filter(|aim| map.is_open(*aim) && range.is_none_or(|range| map.covers(range, from, *aim)))
        .for_each(|aim| squares.push(aim));
    squares
}

/// The characters that an area can affect, each with its square, if the actor stands on `from`.
fn affectable(
    combat: &Combat<impl Access>,
    who: CharacterId,
    area: &Area,
    from: Square,
) -> Vec<(CharacterId, Square)> {
    let members = combat.state.roster.on_side(area.side, combat.state.roster[who].team, State::Living);
    let placed = |member| Some((member, if member == who { from } else { combat.square(member)? }));
    let mut placed = Vec::from_iter(members.filter_map(placed));
    placed.sort_unstable();
    placed
}

/// A placement for each set of characters that an action's area can cover from any of the `stances`. It has the first
/// stance that will do, and the aim that is nearest to those characters.
///
/// The placements that cover the most of the action's own `targets`, less the others, come first.
pub(super) fn all(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    action: MoveId,
    range: Option<Figure>,
    stances: &[Square],
) -> Vec<Placement> {
    let (terms, line) = (combat.terms(who, action), combat.observer.working());
    let (Some(area), Some((map, _))) = (terms.square_area(), combat.locate(who)) else { return Vec::new() };
    let size = combat.eval_for_action(who, action).size_of(area);
    combat.observer.forget_working(line);
    let mut best = IndexMap::<Picked, (usize, u32, Square), FxBuildHasher>::default();
    let mut pairs = 0;
    for (stance, &from) in stances.iter().enumerate() {
        let members = affectable(combat, who, area, from);
        let aims = squares_in_range(map, range, from);
        pairs += aims.len() * members.len();
        if pairs > MAX_PAIRS {
            let message =
                "aiming this area went past the limit of 10,000,000 pairs of a square and a character";
            combat.fail(
                area.size.span,
                message,
                "make the area or its `range` smaller, or aim it at a character",
            );
            return Vec::new();
        }
        for aim in aims {
            let (figure, centre) = area.figure(size, from, aim);
            let (mut covered, mut spread) = (Picked::new(), 0_u32);
            for &(member, square) in &members {
                if map.covers(figure, centre, square) {
                    covered.push(member);
                    spread = spread.saturating_add(map.grid.distance(aim, square).saturating_pow(2));
                }
            }
            if !covered.is_empty() {
                let found = (stance, spread, aim);
                let known = best.entry(covered).or_insert(found);
                *known = found.min(*known);
            }
        }
    }
    combat.state.guard.effects += (pairs / 16) as u32;
    let roster = &combat.state.roster;
    let is_meant = |member: &CharacterId| match terms.targets.side {
        Side::Everyone => true,
        side => (roster[*member].team == roster[who].team) == (side != Side::Enemies),
    };
    let gain = |covered: &Picked| covered.iter().map(|it| if is_meant(it) { 1 } else { -1 }).sum::<i32>();
    let mut best = Vec::from_iter(best);
    best.sort_by_cached_key(|(covered, (stance, _, aim))| (Reverse(gain(covered)), *stance, *aim));
    best.into_iter()
        .map(|(covered, (stance, _, aim))| Placement { from: stances[stance], aim, covered })
        .collect()
}

/// The placement that a selector picks, of those that cover one of its candidates. Among equals, it is the first.
pub(super) fn pick<'p>(
    combat: &mut Combat<impl Access>,
    parties: Parties,
    action: MoveId,
    selector: &Selector,
    placements: &'p [Placement],
) -> Option<&'p Placement> {
    let (locals, mut ranked) = (action.locals(&combat.program.rules), Vec::new());
    let ranks = selector.is_random() || matches!(selector.pick, Pick::Lowest(_) | Pick::Highest(_));
    for placement in placements {
        let line = combat.observer.working();
        let among = Vec::from_iter(placement.covered.iter().map(|member| (*member, placement.from)));
        let occasion = Occasion { square: Some(placement.aim), ..Occasion::default() };
        let rank = combat.eval(parties, locals).on(occasion).lowest_rank(selector, Some(&among));
        // The working of every square would bury the explanation.
        combat.observer.forget_working(line);
        ranked.extend(rank.map(|rank| (rank, placement)));
        if !ranks && rank.is_some() {
            break;
        }
    }
    if selector.is_random() && !ranked.is_empty() {
        return Some(ranked[combat.dice.below(ranked.len() as u64) as usize].1);
    }
    let lowest =
        ranked.into_iter().reduce(|best, next| if number::less(next.0, best.0) { next } else { best });
    lowest.map(|(_, placement)| placement)
}

/// The character that an action's triggers are told is its target: the first of its `targets` that the area covers, or
/// else the actor.
#[inline(never)]
pub(super) fn nominal_target(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    action: MoveId,
    aim: Square,
) -> CharacterId {
    let (terms, line) = (combat.terms(who, action), combat.observer.working());
    let (Some(area), Some((map, from))) = (terms.square_area(), combat.locate(who)) else { return who };
    let (figure, centre) = area.figure(combat.eval_for_action(who, action).size_of(area), from, aim);
    let mut covered = affectable(combat, who, area, from);
    covered.retain(|(_, square)| map.covers(figure, centre, *square));
    let target = combat.eval_for_action(who, action).candidates(&terms.targets, Some(&covered), 1).pop();
    combat.observer.forget_working(line);
    target.unwrap_or(who)
}
