//! Compiles `SetParam`.
//!
//! A card with other params is another [`Grant`], as one that is given `with` them is. So every card that the rules'
//! `SetParam`s can lead to is made here, and a battle only swaps one for another. Piles then stay plain counts.

use rustc_hash::FxHashMap;
use skirmish_formula::number::plain;

use super::compiler::EffectCompiler;
use crate::Span;
use crate::compile::formulas::place::{Local, Place};
use crate::program::symbols::WrittenParamChange;
use crate::program::*;
use crate::spec::{self, Name};

const MAX_VERSIONS_OF_A_CARD: usize = 1_000;
const MAX_STEPS: usize = 200_000;

impl EffectCompiler<'_> {
    pub(in crate::compile) fn set_param(&mut self, name: &Name, value: &spec::Formula, span: Span) {
        let is_about_card = self.place.has_card_in_pile();
        let own = self.place.performing.flatten().filter(|_| !is_about_card);
        if self.place.scenario || (own.is_none() && !is_about_card) {
            let help =
                "in the ruleset, put it in a card's own effects, in a `ForCards`, or in a trigger on a card";
            return self.error(span, "there is no card here whose param this could set", help);
        } else if own.is_some() && self.param_slot(own, name).is_none() {
            return;
        } else if let Err(help) = self.param_slots(name) {
            return self.error(name.span, format!("unknown param `{}`", name.value), help);
        }
        let changes = &mut self.program.rules.param_changes;
        let change = changes.len() as u32;
        changes.push(ParamChange { results: FxHashMap::default(), span });
        let written = WrittenParamChange { name: name.value.clone(), value: value.clone(), own };
        self.program.symbols.pending.param_changes.push(written);
        let (effect, to) = match own {
            Some(_) => (CardEffect::SetOwnParam(change), Party::Owner),
            None => (CardEffect::SetParam(change), self.place.card_holder()),
        };
        self.emit(Op::Do { effect: Effect::Card(effect), to, quiet: true, last: false });
    }

    /// Works out what each `SetParam` makes of each card that it can meet, the cards that take fewest changes first.
    pub(in crate::compile) fn settle_param_changes(&mut self) {
        let changes = std::mem::take(&mut self.program.symbols.pending.param_changes);
        let (errors, mut steps) = (self.problems.len(), 0);
        for feature in self.program.rules.features.ids().take_while(|_| !changes.is_empty()) {
            let Feature { kind, params, .. } = &self.program.rules.features[feature];
            let slot = |change: &WrittenParamChange| {
                let is_meant = *kind == FeatureKind::Ability && change.own.is_none_or(|own| own == feature);
                params.iter().position(|param| is_meant && *param == change.name).map(|place| PARAMS + place)
            };
            let slots = Vec::from_iter(changes.iter().map(slot));
            let (mut versions, mut done) = (vec![GrantId::from(feature)], 0);
            let mut by_params =
                FxHashMap::from_iter([(bits(&self.program.rules.grants[versions[0]].locals), versions[0])]);
            while let Some(&card) = versions.get(done) {
                done += 1;
                for (index, slot) in
                    slots.iter().enumerate().filter_map(|(index, slot)| Some((index, (*slot)?)))
                {
                    let mut locals = self.program.rules.grants[card].locals.clone();
                    locals[slot] = self.new_value(&changes[index], card);
                    if self.problems.len() > errors {
                        return;
                    }
                    steps += 1;
                    let has_room = versions.len() < MAX_VERSIONS_OF_A_CARD
                        && steps < MAX_STEPS
                        && locals[slot].abs() <= 1e12;
                    let mut result = by_params.get(&bits(&locals)).copied();
                    if result.is_none() && has_room {
                        let (key, version) = (bits(&locals), self.version_of(feature, locals));
                        by_params.insert(key, version);
                        versions.push(version);
                        result = Some(version);
                    }
                    self.program.rules.param_changes[index].results.insert(card, result);
                }
            }
        }
    }

    /// In whole millionths, as every param is.
    fn new_value(&mut self, change: &WrittenParamChange, card: GrantId) -> f64 {
        let (rules, what) =
            (&self.program.rules, "a `SetParam`, whose values are worked out before the battle");
        let values = rules.grants[card].locals[PARAMS..].iter().map(|value| Local::Constant(*value));
        let params = rules.feature(card).params.iter().cloned().zip(values);
        let locals = params.take_while(|_| change.own.is_some()).collect();
        let place = Place { what, locals, known_card: Some(card), ..Place::constant() };
        // Adding 0 makes -0 the same as 0.
        (self.constant_at(place, &change.value) * 1e6).round() / 1e6 + 0.0
    }

    /// A card with other params. Its name has those that differ, so that a player can tell it from the others.
    fn version_of(&mut self, feature: FeatureId, locals: Vec<f64>) -> GrantId {
        let rules = &self.program.rules;
        let (usual, params) = (rules.grants[feature.into()].clone(), &rules.features[feature].params);
        let changed = (PARAMS..locals.len()).filter(|slot| locals[*slot] != usual.locals[*slot]);
        let changed =
            Vec::from_iter(changed.map(|slot| format!("{} {}", params[slot - PARAMS], plain(locals[slot]))));
        let label = format!("{} ({})", rules.label(feature.into()), changed.join(", "));
        let name = self.word(&label);
        self.add_grant(Grant { name, locals, ..usual })
    }
}

fn bits(locals: &[f64]) -> Vec<u64> {
    locals.iter().map(|local| local.to_bits()).collect()
}
