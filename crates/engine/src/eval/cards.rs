//! What formulas ask about a card.

use skirmish_rules::program::CardQuestion;

use super::formula::Eval;
use super::mode::Access;
use crate::state::Parties;

impl<A: Access> Eval<'_, A> {
    /// Without a card, or of a param or a cost that the card lacks, the answer is 0.
    #[inline(never)]
    pub(super) fn ask_card(&mut self, question: &CardQuestion) -> f64 {
        let rules = &self.program.rules;
        let Some(card) = self.occasion.using else { return 0.0 };
        let (feature, locals) = (rules.feature(card), &rules.grants[card].locals);
        match question {
            CardQuestion::Param(slots) => {
                slots.of(rules.grants[card].feature).map_or(0.0, |slot| locals[slot])
            }
            CardQuestion::Cost(pool, holder) => {
                let holder = self.parties[*holder as usize];
                let price = feature.terms.cost.iter().find(|(paid_from, _)| paid_from == pool);
                price.map_or(0.0, |(_, price)| self.nested(Parties::only(holder), locals).value(price))
            }
        }
    }
}
