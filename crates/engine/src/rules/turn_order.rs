//! Who acts when: the five turn orders.

use skirmish_formula::{Fixed, number};
use skirmish_rules::program::{ActionFormula, CharacterId, Formula, Id, TurnOrder};
use smallvec::SmallVec;

use crate::scene::Scene;
use crate::state::{Action, Battle, Flow, Parties, Place, Stage};

/// On a timeline a round lasts until its slowest member has come up, which a tiny delay could put off for ever.
const MAX_TURNS_A_ROUND: u32 = 10_000_000;

/// Characters with the scores that order them, the lowest first.
type Ranking = SmallVec<[(Fixed, CharacterId); 16]>;

impl Scene<'_, '_> {
    /// Lines the characters up for a round. Whoever was summoned since it started waits for the next.
    pub(crate) fn line_up(&mut self) {
        let seats =
            (std::mem::take(&mut self.battle.flow.cursor) as usize).min(self.battle.roster.seats().len());
        self.battle.flow.stage = Stage::NextTurn;
        if !self.line_lasts(seats) {
            self.rearrange_line(seats);
        }
        self.battle.flow.left = self.battle.flow.line.len() as u32;
    }

    /// Whether the line of the last round will do for one with this many seats.
    #[inline(always)]
    pub(crate) fn line_lasts(&self, seats: usize) -> bool {
        matches!(self.program.rules.turn_order, TurnOrder::Listed | TurnOrder::Initiative(_))
            && self.battle.flow.lined as usize == seats
    }

    fn rearrange_line(&mut self, seats: usize) {
        match &self.program.rules.turn_order {
            TurnOrder::Initiative(by) if self.battle.flow.lined == 0 => {
                self.sort_line(seats, |scene, who| scene.score(who, by, &[]));
                // Whoever is revived acts after the others.
                self.append(seats, |scene, who| !scene.battle.roster.stands(who));
            }
            TurnOrder::Listed | TurnOrder::Initiative(_) => self.append(seats, |_, _| true),
            TurnOrder::EachRound(by) => self.sort_line(seats, |scene, who| scene.score(who, by, &[])),
            TurnOrder::Declared(_) => {
                self.battle.flow.plans.clear();
                self.battle.flow.plans.resize(seats, None);
                self.battle.flow.stage = Stage::Declaring;
            }
            TurnOrder::Timeline(delay) => self.start_timeline_round(seats, delay),
        }
    }

    /// Lines the characters up by what they have declared.
    pub(crate) fn line_up_declared(&mut self) {
        if let TurnOrder::Declared(by) = &self.program.rules.turn_order {
            self.sort_line(self.battle.flow.plans.len(), |scene, who| {
                let action =
                    scene.battle.flow.plans.get(who.index()).copied().flatten().unwrap_or_default().action;
                scene.score(who, &by.formula, &scene.action_locals(by, action))
            });
        }
        (self.battle.flow.left, self.battle.flow.stage) =
            (self.battle.flow.line.len() as u32, Stage::NextTurn);
    }

    /// Gives a place at the back to each of the first `seats` that has none yet and is `wanted`.
    #[inline(never)]
    fn append(&mut self, seats: usize, wanted: impl Fn(&Self, CharacterId) -> bool) {
        for who in self.battle.roster.seats().ids().take(seats).skip(self.battle.flow.lined as usize) {
            if self.battle.roster[who].is(skirmish_rules::program::State::Any) && wanted(self, who) {
                self.battle.flow.line.join(Place { who, ..Place::default() });
            }
        }
        self.battle.flow.lined = seats as u32;
    }

    /// The highest value goes first.
    fn score(&mut self, who: CharacterId, by: &Formula, locals: &[f64]) -> Fixed {
        Fixed::ZERO - self.eval(Parties::only(who), locals).fixed(by)
    }

    fn action_locals(&self, formula: &ActionFormula, action: Action) -> SmallVec<[f64; 8]> {
        let mut locals = SmallVec::from_slice(&formula.defaults);
        if let Some(grant) = action.grant().map(|grant| &self.program.rules.grants[grant]) {
            formula.params[grant.feature].iter().for_each(|&(from, to)| locals[to] = grant.locals[from]);
        }
        locals
    }

    /// Those who stand and are `wanted`, by score, with ties broken by chance.
    fn rank(
        &mut self,
        wanted: impl Fn(CharacterId) -> bool,
        mut score: impl FnMut(&mut Self, CharacterId) -> Fixed,
    ) -> Ranking {
        let mut ranking = Ranking::new();
        for who in self.battle.roster.seats().ids().filter(|who| wanted(*who)) {
            if self.battle.roster.stands(who) {
                let line = self.battle.journal.working.len();
                ranking.push((score(self, who), who));
                if let Some(working) = self.battle.journal.working.get_mut(line) {
                    working.insert_str(0, &format!("{}: ", self.battle.roster[who].name(self.program, who)));
                }
            }
        }
        ranking.sort_unstable();
        ranking.chunk_by_mut(|a, b| a.0 == b.0).for_each(|tied| self.battle.dice.shuffle(tied));
        ranking
    }

    #[inline(never)]
    fn sort_line(&mut self, seats: usize, score: impl FnMut(&mut Self, CharacterId) -> Fixed) {
        let ranking = self.rank(|who| who.index() < seats, score);
        self.battle.flow.line.clear();
        ranking
            .into_iter()
            .for_each(|(_, who)| self.battle.flow.line.join(Place { who, ..Place::default() }));
    }

    /// Times start from 0 again each round, so that equal situations are equal states.
    #[inline(never)]
    fn start_timeline_round(&mut self, seats: usize, delay: &ActionFormula) {
        let (now, roster) = (std::mem::take(&mut self.battle.flow.now), &self.battle.roster);
        let mut in_line: SmallVec<[bool; 64]> = smallvec::smallvec![false; roster.seats().len()];
        self.battle.flow.line.retain_mut(|place| {
            (place.at, place.came_up, in_line[place.who.index()]) = (place.at - now, false, true);
            roster.stands(place.who)
        });
        let is_new = |who: CharacterId| who.index() < seats && !in_line[who.index()];
        for (at, who) in self.rank(is_new, |scene, who| scene.delay(who, delay, Action::Attack)) {
            self.battle.flow.line.join_by(Place { who, at, came_up: false }, |place| place.at);
        }
        self.battle.agenda.turns_this_round = 0;
    }

    #[inline(never)]
    fn delay(&mut self, who: CharacterId, delay: &ActionFormula, action: Action) -> Fixed {
        let locals = self.action_locals(delay, action);
        let time = self.eval(Parties::only(who), &locals).fixed(&delay.formula);
        if time <= Fixed::ZERO {
            self.fail(
                delay.formula.span,
                format!("a delay of {} lets no time pass", number::plain(time.get())),
                "keep it above 0, as with `max(delay, 1)`",
            );
        }
        time
    }

    /// The next of the round who still stands.
    pub(crate) fn next_in_line(&mut self) -> Option<CharacterId> {
        let TurnOrder::Timeline(delay) = &self.program.rules.turn_order else {
            return self.next_in_fixed_line();
        };
        while self.battle.flow.left > 0 {
            if let Some(who) = self.next_on_timeline(delay).filter(|who| self.battle.roster.stands(*who)) {
                return Some(who);
            }
        }
        None
    }

    /// The same, in any order but a timeline.
    #[inline(always)]
    pub(crate) fn next_in_fixed_line(&mut self) -> Option<CharacterId> {
        let Battle { flow: Flow { line, left, .. }, roster, .. } = self.battle;
        loop {
            *left = left.checked_sub(1)?;
            let who = line.before_last(*left as usize)?.who;
            if roster.stands(who) {
                return Some(who);
            }
        }
    }

    /// Takes the next place of the round, whether or not its holder still stands.
    fn next_on_timeline(&mut self, delay: &ActionFormula) -> Option<CharacterId> {
        self.battle.agenda.turns_this_round += 1;
        if self.battle.agenda.turns_this_round > MAX_TURNS_A_ROUND {
            self.fail(
                delay.formula.span,
                "one round went past the limit of 10,000,000 turns",
                "bring the shortest and the longest delay closer together",
            );
        }
        let place = self.battle.flow.line.leave();
        self.battle.flow.left = place.map_or(0, |place| self.battle.flow.left - u32::from(!place.came_up));
        self.battle.flow.now = place.map_or(self.battle.flow.now, |place| place.at);
        place.map(|place| place.who)
    }

    #[inline(always)]
    pub(crate) fn is_on_timeline(&self) -> bool {
        matches!(self.program.rules.turn_order, TurnOrder::Timeline(_))
    }

    /// On a timeline, gives the one whose turn in a fight has ended its next place.
    #[inline]
    pub(crate) fn rejoin_line(&mut self, who: CharacterId) {
        if let TurnOrder::Timeline(delay) = &self.program.rules.turn_order
            && self.battle.flow.fight.is_some()
            && self.battle.roster.stands(who)
        {
            let at = self.battle.flow.now + self.delay(who, delay, self.battle.flow.intent.action);
            self.battle.flow.line.join_by(Place { who, at, came_up: true }, |place| place.at);
        }
    }
}
