//! What formulas ask about the map.

use skirmish_rules::program::*;

use super::formula::Eval;
use super::mode::Access;
use crate::character::Read;
use crate::state::Parties;

impl<'a, A: Access> Eval<'a, A> {
    pub(super) fn square_of(&self, who: CharacterId) -> Option<Square> {
        self.characters.square(self.flow.map(self.program)?, who)
    }

    /// A character who is not on the map is infinitely far from everybody, and in nobody's sight.
    #[inline(never)]
    pub(super) fn ask_map(&mut self, question: &MapQuestion, locals: &[f64]) -> f64 {
        let nowhere = if let MapQuestion::Distance(..) = question { MAX_COUNT.into() } else { 0.0 };
        self.flow.map(self.program).and_then(|map| self.answer(map, question, locals)).unwrap_or(nowhere)
    }

    fn answer(&mut self, map: &BattleMap, question: &MapQuestion, locals: &[f64]) -> Option<f64> {
        let at = |spot: &Spot| match *spot {
            Spot::Of(who) => self.square_of(self.who(who)),
            Spot::Destination => self.occasion.square,
        };
        let [owner, target, subject] = [Party::Owner, Party::Target, Party::Subject]
            .map(|party| move || at(&Spot::Of(Who::Party(party))));
        Some(match question {
            MapQuestion::Distance(a, b) => map.grid.distance(at(a)?, at(b)?).into(),
            MapQuestion::CanSee(a, b) => map.can_see(at(a)?, at(b)?).into(),
            MapQuestion::StandingOn(who, word) => {
                self.program.rules.terrain[map.terrain(at(who)?)].tags.contains(word).into()
            }
            MapQuestion::InRange(range) => {
                let (from, to) = (owner()?, target()?);
                map.covers(self.ring(range, locals), from, to).into()
            }
            MapQuestion::InArea(area) => {
                let (from, aim, to) = (owner()?, self.occasion.square.or_else(subject)?, target()?);
                let (figure, centre) = self.figure(area, from, aim, locals);
                map.covers(figure, centre, to).into()
            }
            MapQuestion::Caught(side, area) => {
                let (me, from) = (self.owner(), Square::from(self.nesting.stance));
                let at = |eval: &Self, who| if who == me { Some(from) } else { eval.square_of(who) };
                let aim = self.occasion.square.or_else(|| at(self, self.parties[Party::Target as usize]))?;
                let (figure, centre) = self.figure(area, from, aim, locals);
                self.count_work(self.roster.all_standing() as u32);
                let members = self.roster.on_side(*side, self.roster[me].team, State::Living);
                let squares = members.filter_map(|who| at(self, who));
                squares.filter(|square| map.covers(figure, centre, *square)).count() as f64
            }
        })
    }

    /// The squares that are in range.
    pub(crate) fn ring(&mut self, range: &Range, locals: &[f64]) -> Figure {
        let min = range.min.as_ref().map_or(0, |min| self.size(min, locals));
        Figure::Ring { min, max: self.size(&range.max, locals) }
    }

    /// The squares of an area that is aimed from one square at another, and the one that they are around.
    pub(crate) fn figure(
        &mut self,
        area: &Area,
        from: Square,
        aim: Square,
        locals: &[f64],
    ) -> (Figure, Square) {
        area.figure(self.size(&area.size, locals), from, aim)
    }

    /// The radius or length of an area.
    pub(crate) fn size_of(&mut self, area: &Area) -> u32 {
        self.size(&area.size, self.locals)
    }

    fn size(&mut self, formula: &Formula, locals: &[f64]) -> u32 {
        formula
            .known_count()
            .unwrap_or_else(|| self.nested(Parties::only(self.owner()), locals).count(formula))
    }
}
