//! Compiles selectors.

use skirmish_formula::Role;

use super::compiler::EffectCompiler;
use crate::compile::formulas::functions::{READ_THE_TARGET, SAME_FOR_ALL};
use crate::program::{Formula, Pick, Selector, Side, State};
use crate::spec::{self, Spanned};

impl EffectCompiler<'_> {
    /// A selector. A bare pick chooses among the candidates of `base`.
    pub(in crate::compile) fn selector(
        &mut self,
        written: &Spanned<spec::Selector>,
        base: Selector,
    ) -> Selector {
        use spec::Selector as Written;
        let of = |side, pick| Selector { side, pick, ..Selector::default() };
        // A party is whoever it is, standing or not: an effect decides what it does to the defeated.
        let party = |side| Selector { side, state: State::Any, ..Selector::default() };
        let selector = match &written.value {
            Written::Target => party(Side::Target),
            Written::Owner => party(Side::Owner),
            Written::Subject => party(Side::Subject),
            Written::Source => of(Side::Source, Pick::First),
            Written::Enemy => of(Side::Enemies, Pick::First),
            Written::Ally => of(Side::Allies, Pick::OwnerFirst),
            Written::Enemies => of(Side::Enemies, Pick::All),
            Written::Allies => of(Side::Allies, Pick::All),
            Written::Everyone => of(Side::Everyone, Pick::All),
            Written::First => Selector { pick: Pick::First, ..base },
            Written::Random => Selector { pick: Pick::Random, ..base },
            Written::Nearest => Selector { pick: self.nearest(written.span), ..base },
            Written::Lowest { by } => Selector { pick: Pick::Lowest(self.rank("by", by)), ..base },
            Written::Highest { by } => Selector { pick: Pick::Highest(self.rank("by", by)), ..base },
            Written::Chosen { prefer } => {
                Selector { pick: self.chosen(prefer.as_ref(), base.count.is_some(), written.span), ..base }
            }
            Written::Select { side, state, when, pick, count } => Selector {
                side: side.unwrap_or(base.side),
                state: state.unwrap_or(base.state),
                filters: when.iter().map(|when| self.of_candidate("when", when, Role::Condition).0).collect(),
                pick: match pick {
                    None if count.is_none() => Pick::All,
                    None | Some(spec::Pick::First) => Pick::First,
                    Some(spec::Pick::All) => Pick::All,
                    Some(spec::Pick::Chosen { prefer }) => {
                        self.chosen(prefer.as_ref(), count.is_some(), written.span)
                    }
                    Some(spec::Pick::Random) => Pick::Random,
                    Some(spec::Pick::Nearest) => self.nearest(written.span),
                    Some(spec::Pick::Lowest { by }) => Pick::Lowest(self.rank("by", by)),
                    Some(spec::Pick::Highest { by }) => Pick::Highest(self.rank("by", by)),
                },
                count: count.as_ref().map(|count| self.counted("count", count)),
            },
        };
        self.reads.target |= selector.side == Side::Target;
        if let Some(party) = selector.side.party() {
            self.check_party(party, written.span);
        }
        selector
    }

    /// A formula with `target` bound to a candidate, and whether it reads that candidate.
    pub(in crate::compile) fn of_candidate(
        &mut self,
        label: &str,
        formula: &spec::Formula,
        role: Role,
    ) -> (Formula, bool) {
        let outer = (std::mem::replace(&mut self.place.target, true), std::mem::take(&mut self.reads.target));
        let compiled = (self.compiled(label, formula, role), self.reads.target);
        (self.place.target, self.reads.target) = outer;
        compiled
    }

    /// A formula that ranks a selector's candidates.
    pub(in crate::compile) fn rank(&mut self, label: &str, by: &spec::Formula) -> Formula {
        let (formula, reads_candidate) = self.of_candidate(label, by, Role::Unknown);
        if !reads_candidate && self.reads.owner && !self.reads.chance {
            self.error(by.span, SAME_FOR_ALL, READ_THE_TARGET);
        }
        formula
    }
}
