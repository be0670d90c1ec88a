//! Who acts when: the five turn orders.

use skirmish_formula::{Fixed, number};
use skirmish_rules::program::{ActionFormula, CharacterId, Formula, Id, Rules, TurnOrder};
use smallvec::SmallVec;

use crate::chance::Chance;
use crate::combat::Combat;
use crate::eval::Mode;
use crate::observe::Observer;
use crate::state::{MoveId, Parties, Place, Stage};

/// On a timeline a round lasts until its slowest member has come up, which a tiny delay could put off for ever.
const MAX_TURNS_A_ROUND: u32 = 10_000_000;

/// Lines the characters up for a round.
#[inline(always)]
pub(super) fn line_up(combat: &mut Combat<impl Mode>) {
    combat.state.flow.stage = Stage::NextTurn;
    let followers = match &combat.program.rules.turn_order {
        TurnOrder::Listed => combat.state.flow.entrants,
        TurnOrder::Initiative(by) => {
            if combat.state.flow.counters.round == 1 {
                sort_line(combat, |combat, who| score(combat, who, by, &[]));
                combat.state.flow.line.index_places();
            }
            combat.state.flow.entrants
        }
        TurnOrder::EachRound(by) => {
            sort_line(combat, |combat, who| score(combat, who, by, &[]));
            0
        }
        TurnOrder::Declared(_) => {
            combat.state.flow.plans.clear();
            combat.state.flow.line.clear();
            combat.state.flow.stage = Stage::Declaring;
            0
        }
        TurnOrder::Timeline(delay) => {
            start_timeline_round(combat, delay);
            0
        }
    };
    combat.state.flow.line.start_round(followers);
}

/// Lines the characters up by what they have declared.
pub(super) fn line_up_declared(combat: &mut Combat<impl Mode>) {
    let rules = &combat.program.rules;
    if let TurnOrder::Declared(by) = &rules.turn_order {
        sort_line(combat, |combat, who| {
            let plan = combat.state.flow.plan(who).and_then(|plan| *plan).unwrap_or_default();
            score(combat, who, &by.formula, &action_locals(rules, by, plan.action))
        });
    }
    combat.state.flow.line.start_round(0);
    combat.state.flow.stage = Stage::NextTurn;
}

/// The next of the round who still stands.
#[inline(always)]
pub(super) fn next(combat: &mut Combat<impl Mode>) -> Option<CharacterId> {
    let TurnOrder::Timeline(delay) = &combat.program.rules.turn_order else {
        return combat.state.flow.line.next(&combat.state.roster);
    };
    loop {
        let who = combat.state.flow.line.advance()?;
        combat.state.guard.turns_this_round += 1;
        if combat.state.guard.turns_this_round > MAX_TURNS_A_ROUND {
            let help = "bring the shortest and the longest delay closer together";
            combat.fail(delay.formula.span, "one round went past the limit of 10,000,000 turns", help);
        }
        if combat.stands(who) {
            return Some(who);
        }
    }
}

/// On a timeline, gives the one whose turn has ended its next place.
#[inline(always)]
pub(super) fn rejoin(combat: &mut Combat<impl Mode>, who: CharacterId) {
    if let TurnOrder::Timeline(formula) = &combat.program.rules.turn_order
        && combat.stands(who)
    {
        let at = combat.state.flow.line.now + delay(combat, who, formula, combat.state.flow.intent.action);
        combat.state.flow.line.insert(Place { who, at, came_up: true });
    }
}

/// The highest value goes first.
fn score(combat: &mut Combat<impl Mode>, who: CharacterId, by: &Formula, locals: &[f64]) -> Fixed {
    Fixed::ZERO - combat.eval(Parties::only(who), locals).fixed(by)
}

#[inline]
fn action_locals(rules: &Rules, formula: &ActionFormula, action: MoveId) -> SmallVec<[f64; 8]> {
    let mut locals = SmallVec::from_slice(&formula.defaults);
    if let Some(grant) = action.grant().map(|grant| &rules.grants[grant]) {
        formula.params[grant.feature].iter().for_each(|&(from, to)| locals[to] = grant.locals[from]);
    }
    locals
}

/// Those of the round who stand and have no place, with their scores: the lowest first, and ties broken by chance.
fn rank<'a, M: Mode>(
    combat: &mut Combat<'a, M>,
    mut score: impl FnMut(&mut Combat<'a, M>, CharacterId) -> Fixed,
) -> SmallVec<[(Fixed, CharacterId); 16]> {
    let (mut ranking, mut ids) = (SmallVec::<[_; 16]>::new(), 0..combat.state.flow.entrants);
    while let Some(who) = combat.state.roster.first_standing(ids.clone()) {
        ids.start = who.index() as u32 + 1;
        if combat.state.flow.line.has_place(who) {
            continue;
        }
        let line = combat.observer.working();
        ranking.push((score(combat, who), who));
        if let Some(log) = combat.observer.log().filter(|log| log.working.len() > line) {
            log.name_working(line, &combat.state.roster.name(combat.program, who));
        }
    }
    ranking.sort_unstable();
    ranking.chunk_by_mut(|a, b| a.0 == b.0).for_each(|tied| combat.dice.shuffle(tied));
    ranking
}

#[inline(never)]
fn sort_line<'a, M: Mode>(
    combat: &mut Combat<'a, M>,
    score: impl FnMut(&mut Combat<'a, M>, CharacterId) -> Fixed,
) {
    combat.state.flow.line.clear();
    let ranking = rank(combat, score);
    combat
        .state
        .flow
        .line
        .places
        .extend(ranking.iter().rev().map(|&(_, who)| Place { who, ..Place::default() }));
}

/// Times start from 0 again each round, so that equal situations are equal states.
#[inline(never)]
fn start_timeline_round(combat: &mut Combat<impl Mode>, formula: &ActionFormula) {
    let (line, roster) = (&mut combat.state.flow.line, &combat.state.roster);
    let now = std::mem::take(&mut line.now);
    line.places.retain_mut(|place| {
        (place.at, place.came_up) = (place.at - now, false);
        roster.stands(place.who)
    });
    combat.state.guard.turns_this_round = 0;
    if line.places.len() == roster.all_standing() {
        return;
    }
    line.index_places();
    for (at, who) in rank(combat, |combat, who| delay(combat, who, formula, MoveId::Attack)) {
        combat.state.flow.line.insert(Place { who, at, came_up: false });
    }
    combat.state.flow.line.drop_index();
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
