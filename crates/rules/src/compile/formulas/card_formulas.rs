//! The functions that ask about a card, or about what an action has cost: `param`, `cost` and `paid`.

use skirmish_formula::{Ast, Error, Name, Node};

use super::compiler::FormulaCompiler;
use super::compiler::Resolved;
use super::functions::word_of;
use crate::program::*;

impl FormulaCompiler<'_> {
    /// `param('name')` or `cost('pool')`
    pub(in crate::compile) fn card_function(&mut self, name: &Name, argument: &Ast) -> Resolved {
        let known_card = self.place.known_card.filter(|_| name.text == "param");
        if !self.place.has_card && known_card.is_none() {
            let help = "it asks about an ability or item: in a trigger on an action or a card, in `ForCards`, in a `Reward`, or in the `pick` of a card";
            return Err(self.absent(name, help));
        }
        let question = match name.text.as_str() {
            "cost" => CardQuestion::Cost(self.pool_argument(argument)?, self.place.card_holder()),
            _ => {
                let param = word_of(argument)?;
                let slots = self.param_slots(&param.text);
                let unknown = |help| Error::new(&param.span, format!("unknown param `{}`", param.text), help);
                let slots = slots.map_err(unknown)?;
                if let Some(card) = known_card.map(|card| &self.program.rules.grants[card]) {
                    return Ok(Node::Constant(slots.of(card.feature).map_or(0.0, |slot| card.locals[slot])));
                }
                CardQuestion::Param(slots)
            }
        };
        self.changing(name, Variable::Card(question))
    }

    /// Where each ability and item has the param with this name. The error is a remedy, if none has it.
    pub(in crate::compile) fn param_slots(&self, name: &str) -> Result<ParamSlots, String> {
        let features = &self.program.rules.features;
        let usable = || features.ids().filter(|id| features[*id].kind != FeatureKind::Status);
        let slot = |id| Some((id, PARAMS + features[id].params.iter().position(|param| param == name)?));
        let slots = ParamSlots(usable().filter_map(slot).collect());
        if slots.0.is_empty() {
            return Err(self.suggest(name, usable().flat_map(|id| &features[id].params).map(String::as_str)));
        }
        Ok(slots)
    }

    /// `paid('pool')`
    pub(in crate::compile) fn paid(&mut self, name: &Name, pool: &Ast) -> Resolved {
        let pool = self.pool_argument(pool)?;
        let Some(&(_, slot)) = self.place.paid.iter().find(|(paid_from, _)| *paid_from == pool) else {
            let help = "the effects of an ability, an item or a trigger can read it of a pool that is in their `cost`";
            return Err(self.absent(name, help));
        };
        self.reads_paid = true;
        Ok(Node::Local(slot))
    }

    fn pool_argument(&self, ast: &Ast) -> Result<PoolId, Error> {
        let (name, pools) = (word_of(ast)?, self.program.symbols.pools.keys().map(String::as_str));
        self.program.pool(&name.text).ok_or_else(|| {
            Error::new(&name.span, format!("unknown pool `{}`", name.text), self.suggest(&name.text, pools))
        })
    }
}
