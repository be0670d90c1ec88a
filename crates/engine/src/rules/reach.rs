//! Whom an action can be aimed at on a map, and from where.

use skirmish_rules::program::{BattleMap, CharacterId, Figure, Selector, Side, Square, State};
use smallvec::SmallVec;

use super::placements::{self, Placement};
use super::{belongings, placing, walk};
use crate::character::Read;
use crate::combat::Combat;
use crate::eval::{Access, Mode, Picked};
use crate::observe::Observer;
use crate::state::{Approach, Intent, MoveId, Parties, Reach, Refusal};

/// Characters, sorted, each with the square from which it can be acted on.
pub(super) type Stances = SmallVec<[(CharacterId, Square); 8]>;

/// Aims an action at the one that a selector picks, of those that it can be brought in range of.
#[inline(always)]
pub(super) fn aim(
    combat: &mut Combat<impl Mode>,
    parties: Parties,
    action: MoveId,
    selector: &Selector,
    approach: Approach,
) -> Result<Intent, Refusal> {
    let terms = combat.terms(parties.owner, action);
    if terms.reach.is_some() || matches!(approach, Approach::Keeping(_)) {
        return aim_on_map(combat, parties, action, selector, approach);
    }
    let locals = action.locals(&combat.program.rules);
    let target = combat.eval(parties, locals).aim(selector, None, terms.targets.is_area());
    target.map(|target| Intent::new(action, Some(target))).ok_or(Refusal::NoTarget)
}

#[inline(never)]
fn aim_on_map(
    combat: &mut Combat<impl Mode>,
    parties: Parties,
    action: MoveId,
    selector: &Selector,
    approach: Approach,
) -> Result<Intent, Refusal> {
    let (who, terms) = (parties.owner, combat.terms(parties.owner, action));
    if terms.square_area().is_some() {
        let all = placements(combat, who, action, approach);
        let refusal = if all.is_empty() { Refusal::OutOfRange } else { Refusal::NoTarget };
        let picked = placements::pick(combat, parties, action, selector, &all).ok_or(refusal)?;
        return Ok(picked.intent(combat, who, action));
    }
    let is_area = terms.targets.is_area();
    // An action on a whole side needs no one of them in particular.
    if is_area
        && approach == Approach::Cheapest
        && let Ok(intent) = aim_on_map(combat, parties, action, selector, Approach::Stay)
    {
        return Ok(intent);
    }
    let members = Picked::from_iter(combat.eval(parties, &[]).on_side_of(selector));
    let stances = stances(combat, who, action, &members, approach);
    let target =
        combat.eval(parties, action.locals(&combat.program.rules)).aim(selector, Some(&stances), is_area);
    let refusal =
        if stances.is_empty() && !members.is_empty() { Refusal::OutOfRange } else { Refusal::NoTarget };
    Ok(intent(combat, who, action, &stances, target.ok_or(refusal)?))
}

/// The placements of an area that is aimed at a square: from where the actor stands, and from where the approach would
/// take it to have each of the action's `targets` in range.
pub(super) fn placements(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    action: MoveId,
    approach: Approach,
) -> Vec<Placement> {
    let targets = &combat.terms(who, action).targets;
    let members = Picked::from_iter(combat.eval_for(who).on_side_of(targets));
    let mut squares =
        Vec::from_iter(combat.square(who).filter(|_| !matches!(approach, Approach::Keeping(_))));
    for (_, stance) in stances(combat, who, action, &members, approach) {
        if !squares.contains(&stance) {
            squares.push(stance);
        }
    }
    let range = range(combat, who, action);
    placements::all(combat, who, action, range, &squares)
}

/// Every square that a character can aim an area at without walking, in reading order.
pub(crate) fn squares_in_range(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    action: MoveId,
) -> Vec<Square> {
    let range = range(combat, who, action);
    combat.locate(who).map_or_else(Vec::new, |(map, here)| placements::squares_in_range(map, range, here))
}

/// An action on one of the characters of `stances`, with the walk that it takes.
pub(super) fn intent(
    combat: &Combat<impl Access>,
    who: CharacterId,
    action: MoveId,
    stances: &Stances,
    target: CharacterId,
) -> Intent {
    let from = stances.binary_search_by_key(&target, |entry| entry.0).ok().map(|index| stances[index].1);
    let from = from.filter(|from| combat.locate(who).is_some_and(|(_, here)| here != *from));
    Intent::new(action, Some(target)).after_walk(from)
}

/// The ring around the actor in which an action's target must be. `None` if the action reaches anywhere.
pub(crate) fn range(combat: &mut Combat<impl Access>, who: CharacterId, action: MoveId) -> Option<Figure> {
    let range = combat.terms(who, action).reach.as_ref()?.range.as_ref()?;
    let (locals, line) = (action.locals(&combat.program.rules), combat.observer.working());
    let ring = combat.eval_for(who).ring(range, locals);
    combat.observer.forget_working(line);
    Some(ring)
}

/// Whether a target would be in range from a square. Everybody is in range of itself.
#[inline]
fn is_in_range(map: &BattleMap, range: Option<Figure>, from: Square, target: Option<Square>) -> bool {
    range.is_none_or(|range| target.is_some_and(|target| map.covers(range, from, target)))
}

/// The targets that a walk can bring an action in range of.
pub(super) fn stances(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    action: MoveId,
    targets: &[CharacterId],
    approach: Approach,
) -> Stances {
    let range = range(combat, who, action);
    let Some((map, here)) = combat.locate(who) else {
        let anywhere = targets.iter().filter(|target| range.is_none() || **target == who);
        let mut stances = Stances::from_iter(anywhere.map(|target| (*target, Square::default())));
        stances.sort_unstable();
        return stances;
    };
    let (mut stances, mut squares, mut is_surveyed) = (Stances::new(), None, false);
    let movement = if approach == Approach::Stay { 0 } else { walk::movement_left(combat, who) };
    let is_too_far =
        |(range, there): (Figure, Square)| map.grid.distance(here, there) > range.bounds()[1] + movement;
    for &target in targets {
        let (range, there) = (range.filter(|_| target != who), combat.characters.square(map, target));
        let stance = if !matches!(approach, Approach::Keeping(_)) && is_in_range(map, range, here, there) {
            Some(here)
        } else if approach == Approach::Stay || range.zip(there).is_some_and(is_too_far) {
            None
        } else {
            let is_stance = |from| is_in_range(map, range, from, there);
            if let Approach::Keeping(distance) = approach {
                let squares = squares.get_or_insert_with(|| by_clearance(combat, who, distance));
                combat.state.guard.effects += squares.len() as u32 / 16;
                squares.iter().map(|ranked| Square::at(*ranked as usize)).find(|from| is_stance(*from))
            } else {
                if !std::mem::replace(&mut is_surveyed, true) {
                    placing::survey(combat, map, Some(who));
                }
                let (stance, reached) = combat.state.paths.search(map, here, movement, is_stance);
                combat.state.guard.effects += reached.len() as u32 / 16;
                stance
            }
        };
        if let Some(stance) = stance {
            stances.push((target, stance));
        }
    }
    stances.sort_unstable();
    stances
}

/// The squares that a character can walk to, its own included: first those that fall least short of a `distance` from
/// every enemy, and among those the cheapest. Each is the bits of its [`Reach`], below that shortfall.
fn by_clearance(combat: &mut Combat<impl Access>, who: CharacterId, distance: u32) -> Vec<u64> {
    let Some((map, _)) = combat.locate(who) else { return Vec::new() };
    let (enemies, distance) = (enemy_squares(combat, who), distance.min(u16::MAX.into()));
    let shortfall = |reach: &Reach| distance.saturating_sub(walk::clearance(map, reach.square(), &enemies));
    let ranked =
        walk::reachable(combat, who).iter().map(|it| u64::from(shortfall(it)) << Reach::BITS | it.bits());
    let mut squares = Vec::from_iter(ranked);
    squares.sort_unstable();
    squares
}

/// Where a character would walk to just to keep its distance, unless it is well enough where it is.
pub(super) fn retreat(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    approach: Approach,
) -> Option<Square> {
    let (Approach::Keeping(distance), Some((_, here))) = (approach, combat.locate(who)) else { return None };
    by_clearance(combat, who, distance)
        .first()
        .map(|best| Square::at(*best as usize))
        .filter(|best| *best != here)
}

fn enemy_squares(combat: &Combat<impl Access>, who: CharacterId) -> SmallVec<[Square; 16]> {
    let enemies = combat.state.roster.on_side(Side::Enemies, combat.state.roster[who].team, State::Living);
    enemies.filter_map(|enemy| combat.square(enemy)).collect()
}

/// Whether an action that was aimed earlier still has its target in range, and a way to where it is taken from.
pub(super) fn still_holds(combat: &mut Combat<impl Mode>, who: CharacterId, intent: Intent) -> bool {
    let is_on_other = intent.aim.is_some() || intent.target.is_some_and(|target| target != who);
    let range = range(combat, who, intent.action).filter(|_| is_on_other);
    let Some((map, here)) = combat.locate(who) else { return range.is_none() };
    let there = intent.aim.or_else(|| combat.square(intent.target?));
    is_in_range(map, range, intent.square().unwrap_or(here), there)
        && intent
            .square()
            .is_none_or(|from| walk::reachable(combat, who).iter().any(|reach| reach.square() == from))
}

/// The fallback move when no tactic applies: a walk towards the nearest enemy, unless an enemy is near enough
/// for the basic attack.
#[inline(never)]
pub(super) fn advance(combat: &mut Combat<impl Mode>, who: CharacterId) -> Option<Intent> {
    let (map, here) = combat.locate(who)?;
    let enemies = enemy_squares(combat, who);
    let near = range(combat, who, MoveId::Attack).map_or(1, |range| range.bounds()[1]);
    if enemies.iter().any(|enemy| map.covers(Figure::Ring { min: 0, max: near }, here, *enemy)) {
        return None;
    }
    walk::toward_enemies(combat, who, &enemies, |combat| long_ranges(combat, who)).map(Intent::walk)
}

/// The ranges beyond one step of the attack, abilities and items that a character has for use on an enemy, the
/// shortest first. An action counts even if it is not ready, since the walk may take several turns.
fn long_ranges(combat: &mut Combat<impl Mode>, who: CharacterId) -> Vec<Figure> {
    let (line, mut abilities) = (combat.observer.working(), combat.characters.abilities(who).to_vec());
    abilities.retain(|known| combat.eval_for(who).uses_left(who, known) != Some(0));
    let abilities = abilities.iter().map(|known| MoveId::Cast(known.ability));
    let items = combat.characters.items(who).iter().map(|carried| MoveId::Use(carried.item));
    let mut actions = Vec::from_iter([MoveId::Attack].into_iter().chain(abilities).chain(items));
    actions.retain(|action| {
        matches!(combat.terms(who, *action).targets.side, Side::Enemies | Side::Everyone)
            && belongings::check_requirement(combat, who, *action).is_ok()
    });
    combat.observer.forget_working(line);
    let mut ranges = Vec::from_iter(actions.into_iter().filter_map(|action| range(combat, who, action)));
    ranges.retain(|range| range.bounds()[1] > 1);
    ranges.sort_by_key(|range| (range.bounds()[1], range.bounds()[0]));
    ranges.dedup_by_key(|range| range.bounds());
    ranges
}
