//! Grants: an ability, item or status as an effect or a character gets it, with its own name and params. Also the other
//! things that an effect can name before they are compiled: summons, and a program's own types.

use super::compiler::EffectCompiler;
use crate::compile::formulas::place::{Local, Place};
use crate::program::*;
use crate::registry::{Decoder, Payload, Registry};
use crate::spec::{self, Map, Name, Spanned};
use crate::tree::Node;
use indexmap::IndexMap;

impl EffectCompiler<'_> {
    /// A feature under another name or with other params.
    pub(in crate::compile) fn grant(
        &mut self,
        kind: FeatureKind,
        feature: &Name,
        name: Option<&Name>,
        with: Option<&Map<spec::Formula>>,
    ) -> Option<GrantId> {
        let feature = self.feature_named(kind, feature)?;
        if name.is_none() && with.is_none() {
            return Some(feature.into());
        }
        let mut grant = Grant {
            locals: self.settled_locals(feature, with),
            ..self.program.rules.grants[feature.into()].clone()
        };
        if let Some(name) = name {
            (grant.name, grant.renamed) = (self.borne_word(name, Some(kind)), true);
            self.program.symbols.labels[kind as usize].entry(name.value.clone()).or_insert(feature);
        }
        // Equal grants share an id, so that a saved battle can name one by its content.
        let content =
            (feature, grant.name, grant.renamed, grant.locals.iter().map(|local| local.to_bits()).collect());
        let plain = &self.program.rules.grants[feature.into()];
        let known = self.program.symbols.grants.get(&content).copied();
        let id = known
            .or((!grant.renamed && grant.locals == plain.locals).then_some(feature.into()))
            .unwrap_or_else(|| self.add_grant(grant));
        self.program.symbols.grants.insert(content, id);
        Some(id)
    }

    pub(in crate::compile) fn add_grant(&mut self, mut grant: Grant) -> GrantId {
        if let Some(value) = self.program.symbols.feature_notes[grant.feature].value.clone() {
            let params = self.program.rules.features[grant.feature].params.iter().cloned();
            let locals = params.zip(grant.locals[PARAMS..].iter().copied().map(Local::Constant)).collect();
            let worth = self.constant_at(Place { locals, ..Place::constant() }, &value);
            grant.value = self.fixed(worth, value.span);
        }
        self.program.rules.grants.push(grant)
    }

    /// A feature's locals with the constant params of `with`.
    pub(in crate::compile) fn settled_locals(
        &mut self,
        feature: FeatureId,
        with: Option<&Map<spec::Formula>>,
    ) -> Vec<f64> {
        let mut locals = self.program.rules.grants[feature.into()].locals.clone();
        for (param, value) in with.into_iter().flat_map(Map::iter) {
            if let Some(slot) = self.param_slot(Some(feature), param) {
                locals[slot] = self.param(value);
            }
        }
        locals
    }

    pub(in crate::compile) fn param_slot(
        &mut self,
        feature: Option<FeatureId>,
        name: &Name,
    ) -> Option<usize> {
        let params = feature.map_or(&[][..], |feature| &self.program.rules.features[feature].params);
        let index = params.iter().position(|param| *param == name.value);
        if index.is_none() {
            let help = self.suggest(name, params.iter().map(String::as_str));
            self.error(name.span, format!("unknown param `{}`", name.value), help);
        }
        index.map(|index| PARAMS + index)
    }

    pub(in crate::compile) fn param(&mut self, value: &spec::Formula) -> f64 {
        let number = self.constant(value);
        self.fixed(number, value.span).get()
    }

    pub(in crate::compile) fn check_usable(&mut self, feature: FeatureId, name: &Name) {
        let Feature { is_action, kind, .. } = self.program.rules.features[feature];
        if !is_action {
            let help = match kind {
                FeatureKind::Item => "give the item `effects`, or `Equip` it",
                _ => "give it `effects`; its triggers fire by themselves",
            };
            self.error(name.span, format!("`{}` cannot be used", name.value), help);
        }
    }

    pub(in crate::compile) fn feature_place(&self, id: FeatureId, place: Place) -> Place {
        let feature = &self.program.rules.features[id];
        let kind =
            (feature.kind == FeatureKind::Ability).then_some(self.program.symbols.feature_notes[id].kind);
        Place { kind, feature: Some(id), ..place }.with_params(&feature.params)
    }

    /// A grant of an ability to a member of `class`.
    pub(in crate::compile) fn ability_for(
        &mut self,
        class: ClassId,
        ability: &Name,
        name: Option<&Name>,
        with: Option<&Map<spec::Formula>>,
    ) -> Option<GrantId> {
        let grant = self.grant(FeatureKind::Ability, ability, name, with)?;
        let feature = self.program.rules.grants[grant].feature;
        self.program.symbols.pending.holders.push((feature, class.into(), ability.span));
        Some(grant)
    }

    /// Reserves the profile of a summon; [`fill_summons`](Self::fill_summons) fills it once its class is compiled.
    pub(in crate::compile) fn summon_profile(
        &mut self,
        class: &Name,
        name: Option<&Name>,
        level: Option<&Spanned<u64>>,
    ) -> Option<ProfileId> {
        let (class, name) = (self.class_named(class)?, name.unwrap_or(class));
        self.check_name(name);
        self.numbered_name_fits(name).then_some(())?;
        let level = self.bounded(level, "level", MAX_LEVEL).unwrap_or(1);
        let profile = self.program.script.profiles.push(Profile::default());
        self.program.symbols.pending.summons.push((profile, class, level, name.value.clone()));
        self.program.uses.summons = true;
        Some(profile)
    }

    /// Reads `fields` as the Rust type that is registered as `name`.
    pub(in crate::compile) fn payload(
        &mut self,
        noun: &str,
        name: &Name,
        fields: &Node,
        table: fn(&Registry) -> &IndexMap<String, Decoder>,
    ) -> Option<Payload> {
        let known = table(&self.program.draft.registry);
        let Some(decode) = known.get(name.as_str()) else {
            let help = match known.is_empty() {
                true => format!(
                    "this program has no Rust {noun}s; run the one that registers it, with `Engine::{noun}`"
                ),
                false => self.suggest(name, known.keys().map(String::as_str)),
            };
            self.error(name.span, format!("the {noun} `{}` is not registered", name.value), help);
            return None;
        };
        decode(fields).map_err(|problems| self.problems.extend(problems)).ok()
    }
}
