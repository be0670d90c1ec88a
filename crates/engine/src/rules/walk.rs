//! Characters walk, a step at a time, and are pushed.

use skirmish_formula::Fixed;
use skirmish_rules::program::{BattleMap, CharacterId, Figure, Line, Moment, Movement, Square};
use smallvec::SmallVec;

use super::{costs, placing, statuses, triggers};
use crate::character::Read;
use crate::combat::Combat;
use crate::eval::{Access, Mode};
use crate::narrate;
use crate::observe::{Log, Observer};
use crate::state::{Cue, Delivery, EventId, Parties, Reach, Stage, Step, Task, Turn, Walk};

type Way = SmallVec<[Step; 8]>;

/// What a character can still spend on steps in its turn.
pub(super) fn movement_left(combat: &mut Combat<impl Access>, who: CharacterId) -> u32 {
    let (Turn { walked, is_halted, .. }, line) = (combat.state.flow.turn, combat.observer.working());
    let whole = |amount: Fixed| (amount.millionths() / 1_000_000).clamp(0, i32::MAX.into()) as u32;
    let left = match &combat.class(who).movement {
        _ if is_halted => 0,
        Some(Movement::Formula(formula)) => whole(combat.eval_for(who).fixed(formula)).saturating_sub(walked),
        Some(Movement::Pool(pool)) => {
            whole(combat.characters.pool(who, *pool).current() - combat.program.rules.pools[*pool].min)
        }
        None => 0,
    };
    combat.observer.forget_working(line);
    left
}

/// The cheapest square that is a goal, of those that cost a character at most `budget`; and the squares that were
/// looked at, which without a goal are all within that budget.
#[inline]
fn search<'c>(
    combat: &'c mut Combat<impl Access>,
    who: CharacterId,
    budget: u32,
    is_goal: impl FnMut(Square) -> bool,
) -> (Option<Square>, &'c [Reach]) {
    let Some((map, here)) = combat.locate(who) else { return (None, &[]) };
    placing::survey(combat, map, Some(who));
    let (goal, reached) = combat.state.paths.search(map, here, budget, is_goal);
    combat.state.guard.effects += reached.len() as u32 / 16;
    (goal, reached)
}

/// The way to the cheapest square that is a goal.
fn way(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    budget: u32,
    is_goal: impl FnMut(Square) -> bool,
) -> Option<Way> {
    let ((map, here), goal) = (combat.locate(who)?, search(combat, who, budget, is_goal).0?);
    Some(combat.state.paths.way(map, here, goal))
}

/// The squares that a character can get to in its turn, the cheapest first, which is its own.
pub(crate) fn reachable<'c>(combat: &'c mut Combat<impl Access>, who: CharacterId) -> &'c [Reach] {
    let budget = movement_left(combat, who);
    search(combat, who, budget, |_| false).1
}

/// The squares that a character steps on to get to one that is in its reach.
pub(crate) fn path_to(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    goal: Square,
) -> Option<Vec<Square>> {
    let budget = movement_left(combat, who);
    Some(way(combat, who, budget, |square| square == goal)?.iter().map(|(square, _)| *square).collect())
}

/// How far a square is from the nearest of some others.
#[inline]
pub(super) fn clearance(map: &BattleMap, square: Square, others: &[Square]) -> u32 {
    others.iter().map(|other| map.grid.distance(square, *other)).min().unwrap_or(u32::MAX)
}

/// The way to the cheapest square that is `within` so many steps of any of `others`.
fn way_toward(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    others: &[Square],
    within: u32,
) -> Option<Way> {
    let (map, here) = combat.locate(who)?;
    // Where walls part them, this saves going through all the ground on one side in every turn.
    others.iter().find(|other| map.around(**other, within).any(|square| map.connects(here, square)))?;
    // No goal is nearer than this, which takes one distance to check in place of one for each of them.
    let nearest = clearance(map, here, others).saturating_sub(within);
    let is_goal =
        |square| map.grid.distance(here, square) >= nearest && clearance(map, square, others) <= within;
    way(combat, who, u32::MAX - 1, is_goal)
}

/// The way to the cheapest square from which an enemy is in `range` and in sight. With `behind_others`, the way is
/// found as if nobody stood on the map, and ends before the first who does.
fn way_into_range(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    enemies: &[Square],
    range: Figure,
    behind_others: bool,
) -> Option<Way> {
    let ((map, here), [_, max]) = (combat.locate(who)?, range.bounds());
    // Where walls part them, this saves going through all the ground on one side in every turn.
    let mut nearby =
        enemies.iter().flat_map(|enemy| map.around(*enemy, max).map(move |square| (square, *enemy)));
    let guard = &mut combat.state.guard;
    nearby.find(|(square, enemy)| {
        guard.effects += u32::from(max > 1 && square.index().is_multiple_of(16));
        map.connects(here, *square) && map.covers(range, *square, *enemy)
    })?;
    // No goal is nearer than this, which takes one distance to check in place of one for each enemy.
    let nearest = clearance(map, here, enemies).saturating_sub(max);
    let is_goal = |square| {
        map.grid.distance(here, square) >= nearest
            && enemies.iter().any(|enemy| map.covers(range, square, *enemy))
    };
    if !behind_others {
        return way(combat, who, u32::MAX - 1, is_goal);
    }
    let paths = &mut combat.state.paths;
    paths.set_holders((combat.state.flow.map, map), std::iter::empty());
    let goal = paths.search(map, here, u32::MAX - 1, is_goal).0?;
    let way = paths.way(map, here, goal);
    placing::survey(combat, map, None);
    Some(way.into_iter().take_while(|(square, _)| combat.state.paths.is_free(*square)).collect())
}

/// Where a character's movement takes it on its way to the nearest enemy, if it gets anywhere. Without a free way
/// to an enemy's side, it heads into the shortest of its `ranges` that it can. If others block those ways too, it
/// comes up behind them.
pub(super) fn toward_enemies<'a, M: Mode>(
    combat: &mut Combat<'a, M>,
    who: CharacterId,
    enemies: &[Square],
    ranges: impl FnOnce(&mut Combat<'a, M>) -> Vec<Figure>,
) -> Option<Square> {
    const BESIDE: Figure = Figure::Ring { min: 0, max: 1 };
    let mut left = Some(movement_left(combat, who)).filter(|left| *left > 0)?;
    let way = way_into_range(combat, who, enemies, BESIDE, false).or_else(|| {
        let ranges = ranges(combat);
        let mut first_way = |ranges: &[Figure], behind_others| {
            ranges.iter().find_map(|range| way_into_range(combat, who, enemies, *range, behind_others))
        };
        // A character who is in range already, and yet has nothing to do, gains nothing by staying.
        let free = first_way(&ranges, false).filter(|way| !way.is_empty());
        free.or_else(|| first_way(&[BESIDE], true)).or_else(|| first_way(&ranges, true))
    })?;
    let affordable =
        way.into_iter().take_while(|(_, cost)| left.checked_sub(*cost).map(|rest| left = rest).is_some());
    affordable.filter(|(_, cost)| *cost > 0).last().map(|(square, _)| square)
}

/// Has the actor walk to a square with its own movement.
#[inline(never)]
pub(super) fn set_out(combat: &mut Combat<impl Mode>, who: CharacterId, goal: Square) {
    let (budget, cause) = (movement_left(combat, who), combat.observer.event(|log| log.turn));
    begin(combat, who, goal, budget, true, &Delivery::by_rule(who, who, false, cause));
}

/// `Walk(toward)`
pub(super) fn toward(
    combat: &mut Combat<impl Mode>,
    delivery: &Delivery,
    others: &[CharacterId],
    within: u32,
    steps: u32,
) {
    let others = squares_of(combat, others, delivery.to);
    let mut way = way_toward(combat, delivery.to, &others, within).unwrap_or_default();
    way.truncate(steps as usize);
    if let Some(&(goal, _)) = way.iter().rfind(|(_, cost)| *cost > 0) {
        begin(combat, delivery.to, goal, way.iter().map(|step| step.1).sum(), false, delivery);
    }
}

/// `Walk(away)`: to the square that is farthest from the nearest of them, of those that cost at most `budget`.
pub(super) fn away(combat: &mut Combat<impl Mode>, delivery: &Delivery, others: &[CharacterId], budget: u32) {
    let (who, others) = (delivery.to, squares_of(combat, others, delivery.to));
    let Some((map, here)) = combat.locate(who) else { return };
    let reached = search(combat, who, budget, |_| false).1.iter();
    let farthest =
        reached.min_by_key(|reach| (std::cmp::Reverse(clearance(map, reach.square(), &others)), **reach));
    if let Some(goal) = farthest.map(|reach| reach.square()).filter(|goal| *goal != here) {
        begin(combat, who, goal, budget, false, delivery);
    }
}

fn squares_of(
    combat: &Combat<impl Mode>,
    others: &[CharacterId],
    but: CharacterId,
) -> SmallVec<[Square; 16]> {
    others.iter().filter(|other| **other != but).filter_map(|other| combat.square(*other)).collect()
}

fn begin(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    goal: Square,
    budget: u32,
    spends: bool,
    &Delivery { quiet, cause, .. }: &Delivery,
) {
    if let Some((_, at)) = combat.locate(who).filter(|_| combat.stands(who)) {
        let began_hindered = statuses::hindrance(combat, who).is_some();
        let walk = Walk { who, at, goal, budget, spends, began_hindered, steps: 0, quiet, cause };
        go_on(combat, walk, SmallVec::new());
    }
}

/// Takes steps until the walk is over, or one must wait for triggers. `untold` are those that the log has yet to hear of.
fn go_on(combat: &mut Combat<impl Mode>, mut walk: Walk, mut untold: SmallVec<[Square; 8]>) {
    let Walk { who, at, goal, budget, cause, .. } = walk;
    let way = (at != goal).then(|| way(combat, who, budget, |square| square == goal)).flatten();
    for stride in way.unwrap_or_default().split_inclusive(|(_, cost)| *cost > 0) {
        let step @ (square, _) = stride[stride.len() - 1];
        let mut cue = Cue::new(Moment::Moving, Parties::only(who), cause);
        cue.occasion.square = Some(square);
        if combat.state.moments.has(Moment::Moving)
            && triggers::hold(combat, Task::Step(walk, Some(step)), &[cue])
        {
            if !untold.is_empty() {
                narrate::walk_so_far(combat, &walk, &untold, square);
            }
            return;
        }
        take_step(combat, &mut walk, stride);
        untold.extend(stride.iter().map(|(square, _)| *square));
    }
    finish(combat, &walk, &untold);
}

/// Moves to the last square of a `stride`, through the allies who stand on the others.
fn take_step(combat: &mut Combat<impl Mode>, walk: &mut Walk, stride: &[Step]) {
    let (square, cost) = (stride[stride.len() - 1].0, stride.iter().map(|(_, cost)| cost).sum::<u32>());
    (walk.at, walk.budget, walk.steps) = (square, walk.budget - cost, walk.steps + stride.len() as u32);
    placing::put(combat, walk.who, Some(square));
    if walk.spends {
        combat.state.flow.spend_movement(cost);
        if let Some(Movement::Pool(pool)) = combat.class(walk.who).movement {
            costs::spend(combat, walk.who, pool, Fixed::from_millionths(i64::from(cost) * 1_000_000));
        }
    }
}

/// Takes a step that has waited for its triggers, unless they have stopped it or made it impossible.
pub(super) fn resume(combat: &mut Combat<impl Mode>, mut walk: Walk, step: Option<Step>) {
    combat.observer.note(Log::unshelve);
    if walk.spends {
        walk.budget = walk.budget.min(movement_left(combat, walk.who));
    }
    let has_lost_turn = (!walk.began_hindered && statuses::hindrance(combat, walk.who).is_some())
        || (walk.spends && combat.state.flow.stage == Stage::Acted);
    let can_walk = combat.stands(walk.who) && !has_lost_turn;
    let is_in_place = combat.square(walk.who) == Some(walk.at);
    if let Some((square, cost)) = step.filter(|_| is_in_place && can_walk)
        && let Some(stride) = way(combat, walk.who, cost.min(walk.budget), |reached| reached == square)
    {
        take_step(combat, &mut walk, &stride);
        return go_on(combat, walk, stride.iter().map(|(square, _)| *square).collect());
    }
    finish(combat, &walk, &[]);
}

fn finish(combat: &mut Combat<impl Mode>, walk: &Walk, untold: &[Square]) {
    let Walk { who, at, goal, spends, steps, quiet, cause, .. } = *walk;
    // A walker who has been stopped would otherwise just set out again.
    if spends && (at != goal || steps == 0) {
        combat.state.flow.halt();
    }
    if steps > 0 {
        let delivery = Delivery::by_rule(who, who, quiet || !combat.stands(who), cause);
        let cause = narrate::walk(combat, Line::Walk, &delivery, untold, steps);
        has_moved(combat, who, who, cause);
    }
}

fn has_moved(combat: &mut Combat<impl Mode>, who: CharacterId, by: CharacterId, cause: EventId) {
    triggers::raise(combat, Cue::new(Moment::Moved, Parties::answering(who, by), cause));
}

/// `Push`: straight away from `pusher`, or for negative `steps` towards it, until something is in the way.
pub(super) fn push(combat: &mut Combat<impl Mode>, delivery: &Delivery, pusher: CharacterId, steps: i64) {
    let who = delivery.to;
    let both =
        combat.locate(who).zip(combat.locate(pusher)).filter(|((_, start), (_, source))| start != source);
    let Some(((map, start), (_, source))) = both.filter(|_| combat.stands(who)) else { return };
    placing::survey(combat, map, None);
    let onward = |&at: &Square| {
        let next = if steps > 0 {
            map.onward(at, source, start)
        } else {
            map.onward(at, at, source).filter(|_| at != source)
        };
        next.filter(|next| map.neighbours(at).any(|open| open == *next) && combat.state.paths.is_free(*next))
    };
    let line = std::iter::successors(Some(start), onward).skip(1);
    let path = Vec::from_iter(line.take(steps.unsigned_abs() as usize));
    if let Some(&end) = path.last() {
        placing::put(combat, who, Some(end));
        let cause = narrate::walk(combat, Line::Push, delivery, &path, path.len() as u32);
        has_moved(combat, who, delivery.by, cause);
    }
}
