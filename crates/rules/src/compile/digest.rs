//! Copies what every action needs of a feature to where the engine looks first: grants and tactics.

use std::array::from_fn;

use skirmish_formula::Fixed;

use super::Compiler;
use crate::program::*;

impl Compiler<'_> {
    /// Brings grants and tactics up to date, if there are any new ones.
    pub(super) fn digest(&mut self) {
        let Program { rules, symbols, .. } = &mut *self.program;
        let counts = (rules.grants.len(), rules.tactics.len());
        let before = std::mem::replace(&mut symbols.digested, counts);
        if before == counts {
            return;
        }
        for id in (before.0..counts.0).map(GrantId::new) {
            rules.grants[id].digest = digest_of(rules, &rules.grants[id]);
            let Grant { feature, feature_name, name, .. } = rules.grants[id];
            if id != feature.into() {
                symbols.shared_names.extend([feature_name, name]);
            }
        }
        rules.needs = rules.tactics.iter().map(|_| Needs::NOTHING).collect();
        for id in rules.tactics.ids() {
            let Some((kind, name)) = rules.tactics[id].action else { continue };
            let feature = symbols.features[kind as usize].get(&*rules.words[name].text);
            let sole = feature
                .filter(|_| !symbols.shared_names.contains(&name))
                .map(|feature| GrantId::from(*feature));
            let plain = sole
                .filter(|grant| GrantSet::of(*grant) != GrantSet::EMPTY)
                .and_then(|grant| Some((grant, rules.grants[grant].digest.terms?)));
            (rules.tactics[id].means, rules.needs[id]) = match plain {
                Some((grant, Terms { pool, least, .. })) => (
                    Some(if kind == FeatureKind::Ability { Action::Cast(grant) } else { Action::Use(grant) }),
                    Needs { kit: GrantSet::of(grant), pool, least },
                ),
                None => (None, Needs::NOTHING),
            };
        }
    }
}

fn digest_of(rules: &Rules, grant: &Grant) -> Digest {
    let feature = &rules.features[grant.feature];
    let has_few_locals = grant.locals.len().max(feature.body.locals as usize) <= FEW_LOCALS;
    let modified = feature.modifiers.iter().map(|modifier| StatSet::of(modifier.stat));
    Digest {
        terms: plain_terms(rules, feature),
        locals: has_few_locals.then(|| from_fn(|slot| grant.locals.get(slot).copied().unwrap_or(0.0))),
        body: feature.body,
        modifies: modified.fold(StatSet::default(), StatSet::union),
        is_area: feature.targets.is_area(),
        consumed: feature.consumed,
    }
}

fn plain_terms(rules: &Rules, feature: &Feature) -> Option<Terms> {
    let (pool, price) = match &feature.cost[..] {
        [] => (PoolId::MANA, Fixed::ZERO),
        [(pool, price)] if *pool != PoolId::HEALTH => (*pool, price.known?),
        _ => return None,
    };
    let cooldown = feature.cooldown.as_ref().map_or(Some(0), Formula::known_count)?;
    let least = if price == Fixed::ZERO { f64::NEG_INFINITY } else { (rules.pools[pool].min + price).get() };
    // Further out, a reading no longer tells one millionth from the next.
    let is_exact = price == Fixed::ZERO || (price > Fixed::ZERO && least.abs() < 1e9);
    (feature.requires.is_none() && is_exact).then_some(Terms { pool, price, least, cooldown })
}
