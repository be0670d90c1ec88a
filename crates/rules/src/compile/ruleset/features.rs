//! Compiles abilities, items and statuses, and grants of them.

use skirmish_formula::Fixed;

use super::compiler::RulesetCompiler;
use crate::compile::effects::terms::Written;
use crate::compile::formulas::place::Place;
use crate::path_part;
use crate::program::symbols::{FeatureNotes, Holders};
use crate::program::*;
use crate::spec::{self, Effects, Map, Name, Spanned};

/// What abilities and items have in common: how they are used.
struct Usage<'a> {
    slot: Option<&'a Name>,
    terms: Written<'a>,
    effects: &'a Effects,
}

impl RulesetCompiler<'_> {
    pub(in crate::compile) fn declare_features(&mut self, rules: &spec::Ruleset) {
        for (name, ability) in rules.abilities.iter() {
            let kind = ability.kind.as_ref().map(|kind| self.damage_word(kind));
            let id = self.declare_feature(
                FeatureKind::Ability,
                name,
                &ability.tags,
                &ability.params,
                FeatureNotes { kind, ..Default::default() },
            );
            self.program.rules.features[id].is_action =
                !ability.effects.is_empty() || ability.triggers.is_empty();
        }
        for (name, item) in rules.items.iter() {
            let notes = FeatureNotes { value: item.value.clone(), ..Default::default() };
            let id = self.declare_feature(FeatureKind::Item, name, &item.tags, &item.params, notes);
            self.program.rules.features[id].is_action = !item.effects.is_empty();
            // Known early, since classes start with items equipped.
            self.program.rules.features[id].slot = item.slot.as_ref().map(|slot| self.word(slot));
        }
        for (name, status) in rules.statuses.iter() {
            let id = self.declare_feature(
                FeatureKind::Status,
                name,
                &status.tags,
                &status.params,
                FeatureNotes::default(),
            );
            self.program.rules.features[id].max_stacks =
                self.bounded(status.max_stacks.as_ref(), "max_stacks", MAX_COUNT).unwrap_or(1);
            self.program.uses.statuses = true;
        }
    }

    fn declare_feature(
        &mut self,
        kind: FeatureKind,
        name: &Name,
        tags: &[Name],
        params: &Map<spec::Formula>,
        notes: FeatureNotes,
    ) -> FeatureId {
        let word = self.borne_word(name, Some(kind));
        let tags = tags.iter().map(|tag| self.borne_word(tag, Some(kind))).collect();
        let fitting = params
            .iter()
            .enumerate()
            .take_while(|(earlier, (name, _))| self.local_fits(*earlier, name))
            .count();
        let params = &params.0[..fitting];
        let names: Vec<String> = params.iter().map(|(param, _)| param.value.clone()).collect();
        self.program.symbols.local_names.extend(names.iter().cloned());
        let feature = self.program.rules.features.push(Feature {
            kind,
            name: word,
            tags,
            params: names,
            ..Feature::default()
        });
        self.program.symbols.features[kind as usize].insert(name.value.clone(), feature);
        self.program.symbols.feature_notes.push(FeatureNotes { span: name.span, ..notes });
        let locals =
            [0.0; PARAMS].into_iter().chain(params.iter().map(|(_, default)| self.param(default))).collect();
        self.add_grant(Grant {
            feature,
            feature_name: word,
            name: word,
            renamed: false,
            locals,
            value: Fixed::ZERO,
        });
        feature
    }

    pub(in crate::compile) fn check_equippable(&mut self, feature: FeatureId, name: &Name) {
        if self.program.rules.features[feature].slot.is_none() {
            self.error(
                name.span,
                format!("`{}` cannot be equipped", name.value),
                "give the item a `slot`; without one it works while carried",
            );
        }
    }

    pub(in crate::compile) fn features(&mut self, rules: &spec::Ruleset) {
        let mut ids = self.program.rules.features.ids();
        for ((name, ability), id) in rules.abilities.iter().zip(&mut ids) {
            self.ability(id, name, ability);
            self.feature_text(id, Holders::Ability(id), ability.text.as_ref());
        }
        for ((name, item), id) in rules.items.iter().zip(&mut ids) {
            let spec::Item { slot, requires, cost, targets, range, area, effects, .. } = item;
            let terms = Written {
                requires: requires.as_ref(),
                cost: Some(cost),
                targets: targets.as_ref(),
                range: range.as_ref(),
                area: area.as_ref(),
            };
            let usage = Usage { slot: slot.as_ref(), terms, effects };
            self.usage(id, Holders::Anyone, usage, &item.messages);
            self.passives(id, &format!("items.{}.", path_part(name)), &item.modifiers, &item.triggers);
            self.feature_text(id, Holders::Anyone, item.text.as_ref());
            self.program.rules.features[id].consumed = item.consumed.unwrap_or(true);
        }
        for ((name, status), id) in rules.statuses.iter().zip(ids) {
            let path = format!("statuses.{}.", path_part(name));
            self.passives(id, &path, &status.modifiers, &status.triggers);
            let tactics = self.tactics(
                &path,
                &status.tactics,
                &Place { source: true, ..Place::of_tactic(Holders::Anyone) },
            );
            self.program.uses.status_tactics |= !tactics.is_empty();
            let params = self.program.rules.features[id].params.clone();
            let messages = self.messages(&status.messages, &Holders::Anyone, Some(&params));
            let feature = &mut self.program.rules.features[id];
            (feature.tactics, feature.messages, feature.skips_turn) = (tactics, messages, status.skips_turn);
            feature.per_source = status.per_source;
            self.feature_text(id, Holders::Anyone, status.text.as_ref());
            if let Some(other) = &status.ends_with {
                self.ends_with(id, other);
            }
        }
    }

    fn ability(&mut self, id: FeatureId, name: &Name, ability: &spec::Ability) {
        let spec::Ability { slot, requires, cost, targets, range, area, effects, cooldown, uses, .. } =
            ability;
        let terms = Written {
            requires: requires.as_ref(),
            cost: Some(cost),
            targets: targets.as_ref(),
            range: range.as_ref(),
            area: area.as_ref(),
        };
        self.usage(
            id,
            Holders::Ability(id),
            Usage { slot: slot.as_ref(), terms, effects },
            &ability.messages,
        );
        self.passives(id, &format!("abilities.{}.", path_part(name)), &[], &ability.triggers);
        let price = cost.iter().map(|(_, amount)| amount).chain(cooldown).chain(uses).next();
        if let Some(price) = price.filter(|_| !self.program.rules.features[id].is_action) {
            let message =
                format!("`{}` has no `effects`, so it is never cast, and this does nothing", name.value);
            self.error(price.span, message, "give its trigger a `cost` or a `limit`");
        }
        let place = self.feature_place(id, Place::about("a cooldown", Holders::Ability(id)).with_chance());
        let cooldown =
            cooldown.as_ref().map(|turns| self.at(place, |compiler| compiler.counted("cooldown", turns)));
        let place = self.feature_place(id, Place { what: "`uses`", ..Place::stat(Holders::Ability(id)) });
        let uses = uses.as_ref().map(|uses| self.at(place, |compiler| compiler.counted("uses", uses)));
        self.program.uses.cooldowns |= cooldown.is_some();
        let upgrade = self.upgrade(id, ability.upgrade.as_ref());
        let feature = &mut self.program.rules.features[id];
        feature.upgrade = upgrade;
        (feature.cooldown, feature.uses, feature.exhausts) = (cooldown, uses, ability.exhausts);
    }

    fn feature_text(&mut self, id: FeatureId, owner: Holders, text: Option<&Name>) {
        let Some(text) = text else { return };
        let stacks = self.program.rules.features[id].kind == FeatureKind::Status;
        let place = self.feature_place(id, Place { stacks, ..Place::about("", owner) });
        self.program.rules.features[id].text = self.description(place, text);
    }

    fn ends_with(&mut self, id: FeatureId, other: &Name) {
        match self.feature_named(FeatureKind::Status, other) {
            Some(same) if same == id => {
                self.error(other.span, "a status cannot end with itself", "name a status that its source has")
            }
            Some(other) => {
                let Program { rules, uses, .. } = &mut *self.program;
                (rules.features[id].ends_with, rules.features[other].sustains, uses.ends_with) =
                    (Some(other), true, true);
            }
            None => {}
        }
    }

    fn usage(&mut self, id: FeatureId, owner: Holders, usage: Usage<'_>, messages: &Map<Name>) {
        let place = self.feature_place(id, Place::of_terms(owner.clone()));
        let terms = self.terms(place, usage.terms, Terms::default());
        let is_ability = matches!(owner, Holders::Ability(_));
        let place = Place {
            performing: is_ability.then_some(Some(id)),
            ..Place::effects("these effects", owner.clone())
        };
        let mut place = self.feature_place(id, place);
        place.reserve_paid(&terms.cost);
        let body = self.body_for(place, usage.effects, Some(&terms));
        let reads_paid = std::mem::take(&mut self.reads_paid);
        let params = self.program.rules.features[id].params.clone();
        let messages = self.messages(messages, &Holders::Anyone, Some(&params));
        let slot = usage.slot.map(|slot| self.word(slot));
        let feature = &mut self.program.rules.features[id];
        *feature = Feature { slot, terms, body, reads_paid, messages, ..std::mem::take(feature) };
    }

    /// What a feature does while it is in effect.
    fn passives(
        &mut self,
        id: FeatureId,
        path: &str,
        modifiers: &[spec::Modifier],
        triggers: &[Spanned<spec::Trigger>],
    ) {
        let is_status = self.program.rules.features[id].kind == FeatureKind::Status;
        let place = Place {
            what: "a modifier",
            source: is_status,
            stacks: is_status,
            ..Place::stat(Holders::Anyone)
        };
        let place = self.feature_place(id, place);
        let modifiers = self.at(place, |compiler| {
            modifiers.iter().flat_map(|modifier| compiler.modifier(modifier)).collect()
        });
        let owner = match self.program.rules.features[id].kind {
            FeatureKind::Ability => Holders::Ability(id),
            _ => Holders::Anyone,
        };
        let place = self.feature_place(id, Place { stacks: is_status, ..Place::effects("", owner) });
        let triggers = self.triggers(path, triggers, &place, Some(id), Triggers::default());
        let rules = &mut self.program.rules;
        (rules.features[id].modifiers, rules.features[id].triggers) = (modifiers, triggers);
    }

    fn modifier(&mut self, modifier: &spec::Modifier) -> Vec<Modifier> {
        let Some(stat) = self.stat_named(&modifier.stat) else { return Vec::new() };
        let parts = [
            (Operation::Add, &modifier.add),
            (Operation::Percent, &modifier.percent),
            (Operation::Multiply, &modifier.multiply),
        ];
        let mut compiled = Vec::new();
        for (operation, amount) in parts {
            if let Some(amount) = amount {
                compiled.push(Modifier { stat, operation, amount: self.stat_formula(stat, amount, true).0 });
            }
        }
        if compiled.is_empty() {
            self.error(
                modifier.stat.span,
                "this modifier changes nothing",
                "give it `add`, `percent` or `multiply`",
            );
        }
        compiled
    }
}
