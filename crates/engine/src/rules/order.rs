//! Who acts when: the five turn orders.

use std::mem::take;

use skirmish_formula::{Fixed, number};
use skirmish_rules::program::{ActionFormula, CharacterId, Formula, Id, Rules, Side, State, TurnOrder};
use smallvec::SmallVec;

use super::standing;
use crate::chance::Chance;
use crate::combat::Combat;
use crate::eval::Mode;
use crate::observe::Observer;
use crate::state::{Line, MoveId, Parties, Place};

/// On a timeline a round lasts until its slowest member has come up, which a tiny delay could put off for ever.
const MAX_TURNS_A_ROUND: u32 = 10_000_000;

fn line_of<'c>(combat: &'c mut Combat<impl Mode>) -> &'c mut Line {
    &mut combat.state.flow.round_mut().line
}

/// Lines the characters up for a round. Under `Declared`, they have all declared.
#[inline(always)]
pub(super) fn line_up(combat: &mut Combat<impl Mode>) {
    let followers = match &combat.program.rules.turn_order {
        TurnOrder::Listed => combat.state.flow.round.entrants,
        TurnOrder::Initiative(by) => {
            if combat.state.flow.counters.round == 1 {
                sort_line(combat, |combat, who| score(combat, who, by, &[]));
                line_of(combat).index_places();
            }
            combat.state.flow.round.entrants
        }
        TurnOrder::EachRound(by) => {
            sort_line(combat, |combat, who| score(combat, who, by, &[]));
            0
        }
        TurnOrder::Declared(by) => {
            let rules = &combat.program.rules;
            sort_line(combat, |combat, who| {
                let plan = combat.state.flow.round_mut().plan(who).and_then(|plan| *plan);
                let action = plan.map(|plan| plan.action).unwrap_or_default();
                score(combat, who, &by.formula, &action_locals(rules, by, action))
            });
            0
        }
        TurnOrder::Timeline(delay) => {
            start_timeline_round(combat, delay);
            0
        }
    };
    let followers =
        if followers > 0 && combat.program.uses.formation { place_followers(combat) } else { followers };
    combat.state.flow.begin_turns(followers);
}

/// Where characters can change seats, everybody needs a place that stays put, and that a reserve can take over.
/// Returns how many are left to follow: none.
#[inline(never)]
fn place_followers(combat: &mut Combat<impl Mode>) -> u32 {
    line_of(combat).index_places();
    let (roster, flow) = (&combat.state.roster, &combat.state.flow);
    let is_new =
        |who: &CharacterId| who.index() < flow.round.entrants as usize && !flow.round.line.has_place(*who);
    let unplaced = roster.on_side(Side::Everyone, Default::default(), State::Any).filter(is_new);
    let in_play = unplaced.filter(|who| standing::is_in_play(combat, *who));
    let places = Vec::from_iter(in_play.map(|who| Place { who, ..Place::default() }));
    line_of(combat).places.splice(0..0, places.into_iter().rev());
    line_of(combat).drop_index();
    0
}

/// The next of the round who still takes turns.
#[inline(always)]
pub(super) fn next(combat: &mut Combat<impl Mode>) -> Option<CharacterId> {
    if let TurnOrder::Timeline(delay) = &combat.program.rules.turn_order {
        return next_on_timeline(combat, delay);
    }
    while let Some(who) = line_of(combat).next_place() {
        if standing::is_in_play(combat, who) && !combat.state.flow.round.newcomers.contains(&who) {
            return Some(who);
        }
    }
    loop {
        let who = standing::first_in_play(combat, combat.state.flow.round.line.rest.clone())?;
        line_of(combat).rest.start = who.index() as u32 + 1;
        if !combat.state.flow.round.line.has_place(who) {
            return Some(who);
        }
    }
}

#[inline(never)]
fn next_on_timeline(combat: &mut Combat<impl Mode>, delay: &ActionFormula) -> Option<CharacterId> {
    loop {
        let who = line_of(combat).advance()?;
        combat.state.guard.turns_this_round += 1;
        if combat.state.guard.turns_this_round > MAX_TURNS_A_ROUND {
            let help = "bring the shortest and the longest delay closer together";
            combat.fail(delay.formula.span, "one round went past the limit of 10,000,000 turns", help);
        }
        if combat.state.flow.round.newcomers.contains(&who) {
            rejoin(combat, who);
        } else if standing::is_in_play(combat, who) {
            return Some(who);
        }
    }
}

/// On a timeline, gives the one whose turn has ended its next place.
#[inline(always)]
pub(super) fn rejoin(combat: &mut Combat<impl Mode>, who: CharacterId) {
    if let TurnOrder::Timeline(formula) = &combat.program.rules.turn_order
        && standing::is_in_play(combat, who)
    {
        let at = combat.state.flow.round.line.now
            + delay(combat, who, formula, combat.state.flow.turn.opening.unwrap_or_default());
        line_of(combat).insert(Place { who, at, came_up: true });
    }
}

/// The highest value goes first.
fn score(combat: &mut Combat<impl Mode>, who: CharacterId, by: &Formula, locals: &[f64]) -> Fixed {
    Fixed::ZERO - combat.eval(Parties::only(who), locals).fixed(by)
}

#[inline(always)]
fn action_locals(rules: &Rules, formula: &ActionFormula, action: MoveId) -> SmallVec<[f64; 8]> {
    let mut locals = SmallVec::from_slice(&formula.defaults);
    if let Some(grant) = action.grant().map(|grant| &rules.grants[grant]) {
        formula.params[grant.feature].iter().for_each(|&(from, to)| locals[to] = grant.locals[from]);
    }
    locals
}

/// The characters who take turns this round and have no place yet, with their scores. The lowest is first, and chance breaks ties.
fn rank<'a, M: Mode>(
    combat: &mut Combat<'a, M>,
    mut score: impl FnMut(&mut Combat<'a, M>, CharacterId) -> Fixed,
) -> SmallVec<[(Fixed, CharacterId); 16]> {
    let (mut ranking, mut ids) = (SmallVec::<[_; 16]>::new(), 0..combat.state.flow.round.entrants);
    while let Some(who) = standing::first_in_play(combat, ids.clone()) {
        ids.start = who.index() as u32 + 1;
        if combat.state.flow.round.line.has_place(who) {
            continue;
        }
        let line = combat.observer.working();
        ranking.push((score(combat, who), who));
        combat.observer.note(|log| log.name_working(line, || combat.state.roster.name(combat.program, who)));
    }
    ranking.sort_unstable();
    ranking.chunk_by_mut(|a, b| a.0 == b.0).for_each(|tied| combat.dice.shuffle(tied));
    ranking
}

fn sort_line<'a, M: Mode>(
    combat: &mut Combat<'a, M>,
    score: impl FnMut(&mut Combat<'a, M>, CharacterId) -> Fixed,
) {
    line_of(combat).clear();
    let ranking = rank(combat, score);
    line_of(combat).places.extend(ranking.iter().rev().map(|&(_, who)| Place { who, ..Place::default() }));
}

/// Times start from 0 again each round, so that equal situations are equal states.
#[inline(never)]
fn start_timeline_round(combat: &mut Combat<impl Mode>, formula: &ActionFormula) {
    let line = line_of(combat);
    let (mut places, now) = (take(&mut line.places), take(&mut line.now));
    places.retain_mut(|place| {
        (place.at, place.came_up) = (place.at - now, false);
        standing::is_in_play(combat, place.who)
    });
    let line = &mut combat.state.flow.round_mut().line;
    (line.places, combat.state.guard.turns_this_round) = (places, 0);
    if line.places.len() == combat.state.roster.all_standing() && !combat.program.uses.while_defeated {
        return;
    }
    line.index_places();
    for (at, who) in rank(combat, |combat, who| delay(combat, who, formula, MoveId::Attack)) {
        line_of(combat).insert(Place { who, at, came_up: false });
    }
    line_of(combat).drop_index();
}

#[inline(never)]
fn delay(combat: &mut Combat<impl Mode>, who: CharacterId, delay: &ActionFormula, action: MoveId) -> Fixed {
    let locals = action_locals(&combat.program.rules, delay, action);
    let time = combat.eval(Parties::only(who), &locals).fixed(&delay.formula);
    if time <= Fixed::ZERO {
        let message = format!("a delay of {} lets no time pass", number::plain(time.get()));
        combat.fail(delay.formula.span, message, "keep it above 0, as with `max(delay, 1)`");
    }
    time
}
