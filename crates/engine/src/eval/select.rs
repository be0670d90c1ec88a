//! Goes through characters: for selectors, and for `sum` and `count`.

use skirmish_formula::{Code, number};
use skirmish_rules::program::{
    CharacterId, Formula, Group, Id, Party, Pick, Route, Selector, Side, State, TeamId, Variable,
};
use smallvec::SmallVec;

use super::{Eval, MAX_EFFORT, holds_at_once};
use crate::character::Read;
use crate::state::{Dice, Journal, Roster};

type Picked = SmallVec<[CharacterId; 8]>;

impl<'a, C: Read> Eval<'a, C> {
    #[inline(always)]
    fn own_team(&self) -> TeamId {
        self.sight.roster.seats().get(self.owner().index()).map_or(TeamId::default(), |seat| seat.team)
    }

    /// Calls `visit` with `target` bound to each character of a side in turn, for as long as it returns true.
    #[inline]
    fn each(
        &mut self,
        side: Side,
        team: TeamId,
        state: State,
        mut visit: impl FnMut(&mut Self, CharacterId) -> bool,
    ) {
        let (roster, [owner, target, source]) = (self.sight.roster, self.parties);
        let list = match side {
            Side::Owner => &[owner],
            Side::Target => &[target],
            Side::Source => &[source],
            _ => roster.including(side, team),
        };
        let mut seen = 0;
        for &id in list {
            seen += 1;
            if roster[id].is(state) && (side != Side::Enemies || roster[id].team != team) {
                self.parties[Party::Target as usize] = id;
                if !visit(self, id) || self.journal.fault.is_some() {
                    break;
                }
            }
        }
        self.exert(seen);
        self.parties[Party::Target as usize] = target;
    }

    pub(super) fn sum(&mut self, group: Group, each: &Code<Variable>, locals: &[f64]) -> f64 {
        let (side, team, state) = match group {
            Group::Side(side, state) => (side, self.own_team(), state),
            Group::Team(team) => (Side::Allies, team, State::Living),
        };
        if let (Some(value), State::Living) = (each.constant(), state) {
            return value * f64::from(self.sight.roster.standing(side, team));
        }
        let mut total = 0.0;
        self.each(side, team, state, |eval, _| {
            total += each.value(locals, eval);
            true
        });
        total
    }

    /// Calls `visit` for each character that a selector may pick, for as long as it returns true.
    #[inline]
    fn each_candidate(
        &mut self,
        selector: &'a Selector,
        mut visit: impl FnMut(&mut Self, CharacterId) -> bool,
    ) {
        self.each(selector.side, self.own_team(), selector.state, |eval, id| {
            let line = eval.journal.working.len();
            let goes_on = !eval.passes(selector) || visit(eval, id);
            if eval.journal.working.len() > line {
                eval.name_candidate(line, id);
            }
            goes_on
        });
    }

    #[inline(always)]
    fn passes(&mut self, selector: &'a Selector) -> bool {
        selector.filters.is_empty() || selector.filters.iter().all(|filter| self.holds(filter))
    }

    /// Every character that a selector may pick.
    pub(crate) fn candidates(&mut self, selector: &'a Selector) -> Picked {
        let mut found = Picked::new();
        self.each_candidate(selector, |_, id| {
            found.push(id);
            true
        });
        found
    }

    /// The first character that a selector may pick.
    #[inline(never)]
    fn first_candidate(&mut self, selector: &'a Selector) -> Option<CharacterId> {
        let mut found = None;
        self.each_candidate(selector, |_, id| {
            found = Some(id);
            false
        });
        found
    }

    /// The one character that a selector picks. For an area it is enough that there is one.
    pub(crate) fn aim(&mut self, selector: &'a Selector, is_area: bool) -> Option<CharacterId> {
        let (roster, owner, route) = (self.sight.roster, self.owner(), selector.route());
        pick_directly(roster, self.dice, self.journal, owner, selector, route, is_area)
            .unwrap_or_else(|| self.search_by(selector, route, is_area))
    }

    /// The same, where it cannot be picked directly.
    #[inline(never)]
    pub(crate) fn search_by(
        &mut self,
        selector: &'a Selector,
        route: Route,
        is_area: bool,
    ) -> Option<CharacterId> {
        match route {
            _ if is_area => self.first_candidate(selector),
            Route::ByReading { index, sign }
                if let Some(found) = self.lowest_at_once(selector, index, sign) =>
            {
                found
            }
            _ => self.search(selector),
        }
    }

    /// The pick by a reading among those who pass the filters, if those need nothing but readings.
    #[inline(always)]
    fn lowest_at_once(&mut self, selector: &Selector, index: u32, sign: f64) -> Option<Option<CharacterId>> {
        let (roster, [owner, _, source]) = (self.sight.roster, self.parties);
        let (candidates, locals) = (roster.only(selector.side, self.own_team())?, self.locals);
        within_effort(self.journal, candidates, || {
            roster.lowest(candidates, index as usize, sign, |id| {
                selector.filters.iter().try_fold(roster.stands(id), |passes, filter| {
                    Some(passes && holds_at_once(filter, locals, roster, [owner, id, source])?)
                })
            })
        })
    }

    fn search(&mut self, selector: &'a Selector) -> Option<CharacterId> {
        let owner = self.owner();
        match &selector.pick {
            Pick::OwnerFirst => {
                let mut qualifies = false;
                self.each(Side::Owner, self.own_team(), selector.state, |eval, _| {
                    std::mem::replace(&mut qualifies, eval.passes(selector))
                });
                if qualifies { Some(owner) } else { self.first_candidate(selector) }
            }
            Pick::All | Pick::First => self.first_candidate(selector),
            Pick::Random => {
                let candidates = self.candidates(selector);
                (!candidates.is_empty())
                    .then(|| candidates[self.dice.below(candidates.len() as u64) as usize])
            }
            Pick::Lowest(by) | Pick::Highest(by) => {
                let mut best: Option<(f64, CharacterId)> = None;
                self.each_candidate(selector, |eval, id| {
                    let rank = eval.rank(&selector.pick, by);
                    if best.is_none_or(|(lowest, _)| number::less(rank, lowest)) {
                        best = Some((rank, id));
                    }
                    true
                });
                best.map(|(_, id)| id)
            }
        }
    }

    /// The lower, the sooner it is picked.
    fn rank(&mut self, pick: &Pick, by: &'a Formula) -> f64 {
        if matches!(pick, Pick::Highest(_)) { -self.value(by) } else { self.value(by) }
    }

    /// The characters that a selector picks, in the order in which they are affected.
    pub(crate) fn pick(&mut self, selector: &'a Selector) -> Picked {
        if !selector.is_area() && selector.count.is_none() {
            return self.aim(selector, false).into_iter().collect();
        }
        let count = selector.count.as_ref().map_or(usize::MAX, |count| self.count(count) as usize);
        let mut picked = match &selector.pick {
            Pick::Lowest(by) | Pick::Highest(by) => {
                let mut ranked: SmallVec<[(f64, CharacterId); 8]> = SmallVec::new();
                self.each_candidate(selector, |eval, id| {
                    ranked.push((number::round(eval.rank(&selector.pick, by) * 1e8), id));
                    true
                });
                ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
                ranked.into_iter().map(|(_, id)| id).collect()
            }
            _ => self.candidates(selector),
        };
        match selector.pick {
            Pick::Random => {
                for next in 0..count.min(picked.len()) {
                    let chosen = next + self.dice.below((picked.len() - next) as u64) as usize;
                    picked.swap(next, chosen);
                }
            }
            // The owner comes last, or a blast that defeated it would be cancelled for the others.
            Pick::All if selector.side == Side::Everyone => {
                if let Some(place) = picked.iter().position(|id| *id == self.owner()) {
                    picked[place..].rotate_left(1);
                }
            }
            _ => {}
        }
        picked.truncate(count);
        picked
    }
}

/// The pick of a selector, if its `route` leads there without any formula.
#[inline(always)]
pub(crate) fn pick_directly(
    roster: &Roster,
    dice: &mut Dice,
    journal: &mut Journal,
    owner: CharacterId,
    selector: &Selector,
    route: Route,
    is_area: bool,
) -> Option<Option<CharacterId>> {
    let (seat, side) = (&roster[owner], selector.side);
    match route {
        Route::Owner => Some(seat.is(State::Any).then_some(owner)),
        Route::FirstEnemy => Some(roster.first_enemy(seat.team)),
        Route::Random if !is_area => Some(random_standing(roster, side, seat.team, dice)),
        Route::ByReading { index, sign } if !is_area && selector.filters.is_empty() => {
            let candidates = roster.only(side, seat.team)?;
            within_effort(journal, candidates, || lowest(roster, candidates, index, sign))
        }
        _ => None,
    }
}

/// Tries a shortcut through `candidates`, and counts them if it works. Past the limit it is left to a
/// search, which says so.
#[inline(always)]
fn within_effort<T>(
    journal: &mut Journal,
    candidates: &[CharacterId],
    shortcut: impl FnOnce() -> Option<T>,
) -> Option<T> {
    let effort =
        journal.effort.checked_add(candidates.len() as u32).filter(|effort| *effort <= MAX_EFFORT)?;
    shortcut().inspect(|_| journal.effort = effort)
}

#[inline(never)]
fn lowest(
    roster: &Roster,
    candidates: &[CharacterId],
    reading: u32,
    sign: f64,
) -> Option<Option<CharacterId>> {
    roster.lowest(candidates, reading as usize, sign, |_| Some(true))
}

#[inline(never)]
fn random_standing(roster: &Roster, side: Side, team: TeamId, dice: &mut Dice) -> Option<CharacterId> {
    let count = roster.standing(side, team);
    (count > 0).then(|| roster.nth_standing(side, team, dice.below(count.into()) as u32))
}
