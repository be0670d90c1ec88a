//! Goes through characters: for selectors, and for `sum` and `count`.

use skirmish_formula::{Code, number};
use skirmish_rules::program::{
    CharacterId, Formula, Group, Id, Party, Pick, Selector, Side, Square, State, TeamId, Variable,
};
use smallvec::SmallVec;

use super::formula::Eval;
use super::mode::Access;
use crate::chance::Chance;
use crate::observe::Observer;
use crate::state::OnSide;

const TARGET: usize = Party::Target as usize;

pub(crate) type Picked = SmallVec<[CharacterId; 8]>;

/// If a selector is held to those in reach: each of them, sorted, with the square from which it is.
pub(crate) type Among<'s> = Option<&'s [(CharacterId, Square)]>;

impl<'a, A: Access> Eval<'a, A> {
    /// A scenario's formula has no owner, and may have no characters.
    fn own_team(&self) -> TeamId {
        self.roster.all().get(self.owner().index()).map_or(TeamId::default(), |owner| owner.team)
    }

    #[inline(never)]
    pub(super) fn sum(&mut self, group: Group, each: &Code<Variable>, locals: &[f64]) -> f64 {
        let roster = self.roster;
        match group {
            Group::Side(side, state) => self.sum_over(side, self.own_team(), state, each, locals),
            Group::Team(team) => {
                let mut sum = |state| self.sum_over(Side::Allies, team, state, each, locals);
                sum(State::Living) + if roster.count_reserves(team) > 0 { sum(State::Reserve) } else { 0.0 }
            }
        }
    }

    fn sum_over(
        &mut self,
        side: Side,
        team: TeamId,
        state: State,
        each: &Code<Variable>,
        locals: &[f64],
    ) -> f64 {
        if let (Some(value), State::Living) = (each.constant(), state) {
            return value * f64::from(self.roster.count_standing(side, team));
        }
        if state != State::Living {
            self.count_work(self.roster.all().len() as u32);
        }
        let (target, mut seen, mut total) = (self.parties[TARGET], 0, 0.0);
        for who in self.roster.on_side(side, team, state) {
            (self.parties[TARGET], seen) = (who, seen + 1);
            total += each.value(locals, self);
            if self.guard.has_failed() {
                break;
            }
        }
        self.count_work(seen);
        self.parties[TARGET] = target;
        total
    }

    /// Calls `visit` for each character that a selector may pick, for as long as it returns true.
    #[inline(always)]
    fn each_candidate(
        &mut self,
        selector: &'a Selector,
        among: Among<'_>,
        mut visit: impl FnMut(&mut Self, CharacterId) -> bool,
    ) {
        let (target, mut seen) = (self.parties[TARGET], 0);
        for who in self.on_side_of(selector) {
            (self.parties[TARGET], seen) = (who, seen + 1);
            let line = self.observer.working();
            let goes_on = !self.is_among(among, who) || !self.passes(selector) || visit(self, who);
            self.observer.note(|log| log.name_working(line, || self.roster.name(self.program, who)));
            if !goes_on || self.guard.has_failed() {
                break;
            }
        }
        self.count_work(seen);
        self.parties[TARGET] = target;
    }

    /// The characters on a selector's side who are in its state, whatever its conditions say.
    #[inline(always)]
    pub(crate) fn on_side_of(&self, selector: &Selector) -> OnSide<'a> {
        match selector.side.party() {
            Some(party) => self.roster.just(self.parties[party as usize], selector.state),
            None => self.roster.on_side(selector.side, self.own_team(), selector.state),
        }
    }

    #[inline(always)]
    fn is_among(&mut self, among: Among<'_>, who: CharacterId) -> bool {
        among.is_none_or(|among| {
            let found = among.binary_search_by_key(&who, |entry| entry.0);
            found.map(|index| self.nesting.stance = among[index].1.into()).is_ok()
        })
    }

    #[inline(always)]
    fn passes(&mut self, selector: &'a Selector) -> bool {
        for filter in &selector.filters {
            if !self.holds(filter) {
                return false;
            }
        }
        true
    }

    /// Whether a character is in the state that a selector asks for, and meets its conditions.
    pub(crate) fn allows(&mut self, selector: &'a Selector, who: CharacterId) -> bool {
        self.roster[who].is(selector.state) && self.meets(selector, who)
    }

    /// Whether a character meets a selector's conditions, whatever its side and state.
    pub(crate) fn meets(&mut self, selector: &'a Selector, who: CharacterId) -> bool {
        let target = std::mem::replace(&mut self.parties[TARGET], who);
        let meets = self.passes(selector);
        self.parties[TARGET] = target;
        meets
    }

    /// Every character that a selector may pick, up to the `most`.
    #[inline(never)]
    pub(crate) fn candidates(&mut self, selector: &'a Selector, among: Among<'_>, most: usize) -> Picked {
        let mut found = Picked::new();
        self.each_candidate(selector, among, |_, who| {
            found.push(who);
            found.len() < most
        });
        found
    }

    /// The one character that a selector picks. For an area it is enough that there is one.
    #[inline(always)]
    pub(crate) fn aim(
        &mut self,
        selector: &'a Selector,
        among: Among<'_>,
        is_area: bool,
    ) -> Option<CharacterId> {
        let (roster, owner, side) = (self.roster, self.owner(), selector.side);
        // Without a condition, the roster knows the first and the k-th who stand in a battle of any size.
        let is_plain = selector.filters.is_empty() && selector.state == State::Living && among.is_none();
        match &selector.pick {
            Pick::First | Pick::All if is_plain && side == Side::Enemies => {
                roster.first_enemy(roster[owner].team)
            }
            Pick::Lowest(by) | Pick::Highest(by) if !is_area => self.best(selector, among, by),
            Pick::Random if !is_area && is_plain && side.is_group() => {
                let count =
                    Some(roster.count_standing(side, roster[owner].team)).filter(|count| *count > 0)?;
                Some(roster.nth_standing(side, roster[owner].team, self.dice.below(count.into()) as u32))
            }
            Pick::Random if !is_area => {
                let candidates =
                    Some(self.candidates(selector, among, usize::MAX)).filter(|found| !found.is_empty())?;
                Some(candidates[self.dice.below(candidates.len() as u64) as usize])
            }
            Pick::OwnerFirst if !is_area && self.is_among(among, owner) && self.allows(selector, owner) => {
                Some(owner)
            }
            _ => self.candidates(selector, among, 1).pop(),
        }
    }

    /// The first of the candidates with the lowest rank.
    #[inline(never)]
    fn best(&mut self, selector: &'a Selector, among: Among<'_>, by: &'a Formula) -> Option<CharacterId> {
        let (mut best, mut lowest, sign) = (None, 1e300, sign_of(&selector.pick));
        self.each_candidate(selector, among, |eval, who| {
            let rank = sign * eval.value(by);
            // Who is lowest is as good as random, which a branch would often mispredict.
            let is_lower = number::less(rank, lowest);
            (best, lowest) = std::hint::select_unpredictable(is_lower, (Some(who), rank), (best, lowest));
            true
        });
        best
    }

    /// The lowest rank of a selector's candidates, if it has any. Without a formula to rank by, that is 0.
    pub(crate) fn lowest_rank(&mut self, selector: &'a Selector, among: Among<'_>) -> Option<f64> {
        let mut lowest = None::<f64>;
        self.each_candidate(selector, among, |eval, _| {
            let (Pick::Lowest(by) | Pick::Highest(by)) = &selector.pick else {
                lowest = Some(0.0);
                return false;
            };
            let rank = sign_of(&selector.pick) * eval.value(by);
            lowest = Some(lowest.map_or(rank, |lowest| lowest.min(rank)));
            true
        });
        lowest
    }

    /// The characters that a selector picks, in the order in which they are affected.
    pub(crate) fn pick(&mut self, selector: &'a Selector) -> Picked {
        if !selector.is_area() && selector.count.is_none() {
            return self
                .aim(selector, None, false)
                .map_or_else(Picked::new, |who| Picked::from_buf_and_len([who; 8], 1));
        }
        let count = selector.count.as_ref().map_or(usize::MAX, |count| self.count(count) as usize);
        let mut picked = match &selector.pick {
            Pick::Lowest(by) | Pick::Highest(by) => {
                let mut ranked: SmallVec<[(f64, CharacterId); 8]> = SmallVec::new();
                self.each_candidate(selector, None, |eval, who| {
                    ranked.push((number::round(sign_of(&selector.pick) * eval.value(by) * 1e8), who));
                    true
                });
                ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
                ranked.into_iter().map(|(_, who)| who).collect()
            }
            _ => self.candidates(selector, None, usize::MAX),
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
                if let Some(place) = picked.iter().position(|who| *who == self.owner()) {
                    picked[place..].rotate_left(1);
                }
            }
            _ => {}
        }
        picked.truncate(count);
        picked
    }
}

/// What turns a pick's formula into a rank, of which the lowest is picked first.
fn sign_of(pick: &Pick) -> f64 {
    if matches!(pick, Pick::Highest(_)) { -1.0 } else { 1.0 }
}
