//! The map, and who goes where on it.

use skirmish_rules::program::*;

use super::entry::{Entry, record};
use crate::combat::Combat;
use crate::eval::Access;
use crate::observe::{EventKind, Log, Observer};
use crate::state::{Delivery, EventId, Parties, Walk};

pub(crate) fn map(combat: &mut Combat<impl Access>, cause: EventId) {
    record(combat, cause, |combat| {
        let map = combat.state.flow.map(combat.program);
        let (grid, rows) = map.map_or_else(Default::default, |map| (map.grid, map.rows.to_vec()));
        let walls = combat.program.rules.terrain.iter().filter(|terrain| terrain.cost == 0);
        Entry::new(None, None, EventKind::Map { grid, rows, walls: walls.map(|wall| wall.symbol).collect() })
    });
}

pub(crate) fn placing(combat: &mut Combat<impl Access>, who: CharacterId, cause: EventId) {
    if let Some((_, square)) = combat.locate(who) {
        record(combat, cause, |combat| {
            Entry::new(None, Parties::only(who), EventKind::Place { who: combat.name(who), at: square.xy() })
        });
    }
}

/// A part of a walk, or of a push as `line` says, which has taken so many `steps` in all.
pub(crate) fn walk(
    combat: &mut Combat<impl Access>,
    line: Line,
    delivery: &Delivery,
    path: &[Square],
    steps: u32,
) -> EventId {
    let Delivery { to, by, quiet, cause, .. } = *delivery;
    record(combat, cause, |combat| {
        let (path, source) =
            (path.iter().map(|square| square.xy()).collect(), (line == Line::Push).then(|| combat.name(by)));
        let kind = EventKind::Walk { who: combat.name(to), path, source, next: None };
        Entry::new(line, Parties::affected(to, by), kind).local(AMOUNT, steps.into()).quiet(quiet)
    })
}

/// The part of a walk before a step to `next`, which waits for triggers. It has no line.
pub(crate) fn walk_so_far(combat: &mut Combat<impl Access>, walk: &Walk, path: &[Square], next: Square) {
    // The working so far has been shelved for the triggers, but belongs to this part.
    combat.observer.note(Log::unshelve);
    record(combat, walk.cause, |combat| {
        let path = path.iter().map(|square| square.xy()).collect();
        let kind = EventKind::Walk { who: combat.name(walk.who), path, source: None, next: Some(next.xy()) };
        Entry::new(None, Parties::only(walk.who), kind)
    });
    combat.observer.note(Log::shelve);
}

/// The range and the area of an action that has just begun.
pub(crate) fn reach(
    combat: &mut Combat<impl Access>,
    parties: Parties,
    aim: Option<Square>,
    reach: &Reach,
    locals: &[f64],
    cause: EventId,
) {
    let squares = combat.locate(parties.owner).zip(aim.or(combat.square(parties.target)));
    let Some(((map, from), aim)) = squares else { return };
    record(combat, cause, |combat| {
        let (line, work) = (combat.observer.working(), combat.state.guard.work);
        let mut eval = combat.eval(parties, locals);
        let range = reach.range.as_ref().map(|range| eval.ring(range, locals).bounds());
        let figure = reach.area.as_ref().map(|area| eval.figure(area, from, aim, locals));
        let area = figure.map_or(Vec::new(), |(figure, centre)| {
            let near = map.around(centre, figure.bounds()[1]).filter(|square| map.is_open(*square));
            near.filter(|square| map.covers(figure, centre, *square)).map(Square::xy).collect()
        });
        // Writing the log must not bring a battle closer to a limit.
        combat.state.guard.work = work;
        combat.observer.forget_working(line);
        Entry::new(None, parties, EventKind::Reach { who: combat.name(parties.owner), range, area })
    });
}
