//! Characters are put on the map: as they arrive, as a fight begins, and as they come back.

use skirmish_rules::program::{BattleMap, CharacterId, Fight, Id, Square};
use smallvec::SmallVec;

use crate::character::{Position, Read};
use crate::combat::Combat;
use crate::eval::{Access, Mode};
use crate::narrate;
use crate::state::{BattleState, EventId, Holder, Paths};

pub(super) fn put(combat: &mut Combat<impl Mode>, who: CharacterId, square: Option<Square>) {
    if let Some(position) = combat.part_mut::<Position>(who) {
        position.0 = square;
    }
}

/// Tells the paths of the map who stands in the way. If the ruleset says so, the allies of a `walker` let it pass.
pub(super) fn survey(combat: &mut Combat<impl Access>, map: &BattleMap, walker: Option<CharacterId>) {
    let BattleState { roster, paths, flow, .. } = &mut *combat.state;
    let passing = walker.filter(|_| combat.program.rules.allies_pass).map(|walker| roster[walker].team);
    let holder =
        |who: CharacterId| if Some(roster[who].team) == passing { Holder::LetsPass } else { Holder::Blocks };
    let holders =
        roster.standing().filter_map(|who| Some((combat.characters.square(map, who)?, holder(who))));
    paths.set_holders((flow.map, map), holders);
    combat.state.guard.effects += combat.state.roster.all_standing() as u32 / 16;
}

/// Puts characters on the map, if there is one, each on the free square that is nearest to the one that it wants.
pub(super) fn place(combat: &mut Combat<impl Mode>, wishes: &[(CharacterId, Option<Square>)]) {
    let Some(map) = combat.state.flow.map(combat.program) else { return };
    wishes.iter().for_each(|(who, _)| put(combat, *who, None));
    survey(combat, map, None);
    let mut displaced = SmallVec::<[_; 8]>::new();
    // Characters whose square is free are placed first, so that no crowd spreads over it.
    for &(who, wish) in wishes {
        match wish.or_else(|| given_square(combat, who)) {
            Some(square) if combat.state.paths.is_free(square) => take(combat, who, square),
            wanted => displaced
                .push((who, wanted.unwrap_or_else(|| edge(map, combat.state.roster[who].team.index())))),
        }
    }
    let mut last = (Square::default(), 0);
    for (who, wanted) in displaced {
        let from = if last.0 == wanted { last.1 } else { 0 };
        let Some(square) = nearest_free(map, &combat.state.paths, wanted, from) else {
            let message = format!("the map has no free square for {}", combat.name(who));
            return combat.fail_in_step(message, "make it larger, or put fewer on it");
        };
        last = (wanted, map.grid.distance(wanted, square));
        take(combat, who, square);
    }
}

fn take(combat: &mut Combat<impl Mode>, who: CharacterId, square: Square) {
    combat.state.paths.hold(square, Holder::Blocks);
    put(combat, who, Some(square));
}

/// Where the current fight, or else its own entry, says that a character starts.
fn given_square(combat: &Combat<impl Mode>, who: CharacterId) -> Option<Square> {
    let (script, flow) = (&combat.program.script, &combat.state.flow);
    let own = script.profiles[combat.state.roster[who].profile].at.filter(|(map, _)| Some(*map) == flow.map);
    let of_fight = flow.fight.and_then(|fight| square_in(combat, &script.fights[fight], who));
    of_fight.or(own.map(|(_, square)| square))
}

fn square_in(combat: &Combat<impl Mode>, fight: &Fight, who: CharacterId) -> Option<Square> {
    let (squares, roster) = (&fight.character_squares, &combat.state.roster);
    let own = match combat.program.script.runner {
        Some(_) => squares.iter().position(|entry| roster.meant(combat.program, entry.0) == who),
        None => squares.binary_search_by_key(&who, |entry| entry.0).ok(),
    };
    own.map(|index| fight.character_squares[index].1).or_else(|| {
        fight.team_squares.iter().find(|entry| entry.0 == combat.state.roster[who].team).map(|entry| entry.1)
    })
}

/// The middle of the left, right, top or bottom edge, for each team in turn.
fn edge(map: &BattleMap, team: usize) -> Square {
    let [right, bottom] = map.size().map(|side| (side - 1) as u8);
    let (x, y) = [(0, bottom / 2), (right, bottom / 2), (right / 2, 0), (right / 2, bottom)][team % 4];
    Square::new(x, y)
}

/// None is known to be free within less than `radius`.
fn nearest_free(map: &BattleMap, paths: &Paths, wanted: Square, mut radius: u32) -> Option<Square> {
    loop {
        let free = map.around(wanted, radius).filter(|square| map.is_open(*square) && paths.is_free(*square));
        let nearest = free.min_by_key(|square| map.grid.distance(wanted, *square));
        if nearest.is_some() || radius > map.size().iter().sum() {
            return nearest;
        }
        radius += 1 + radius / 4;
    }
}

/// Changes to the map of the fight that is beginning, and puts those on it who are to start anew.
pub(super) fn start_fight(combat: &mut Combat<impl Mode>, fight: &Fight, cause: EventId) {
    let is_new = combat.state.flow.move_to(fight.map);
    if is_new {
        combat.state.roster.ids().for_each(|who| put(combat, who, None));
        narrate::map(combat, cause);
    }
    let standing = combat.state.roster.standing();
    let starters = standing.filter(|who| is_new || square_in(combat, fight, *who).is_some());
    let wishes = Vec::from_iter(starters.map(|who| (who, None)));
    if !wishes.is_empty() {
        place(combat, &wishes);
        wishes.iter().for_each(|(who, _)| narrate::placing(combat, *who, cause));
    }
}

/// Puts a revived character on the square where it fell, or on the nearest free square.
pub(super) fn stand_up(combat: &mut Combat<impl Mode>, who: CharacterId) {
    let before = combat.square(who);
    place(combat, &[(who, before)]);
    if combat.square(who) != before {
        narrate::placing(combat, who, 0);
    }
}
