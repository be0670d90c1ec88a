//! Compiles tactics.

use rustc_hash::FxHashMap;
use skirmish_formula::Role;

use super::compiler::EffectCompiler;
use crate::compile::formulas::place::Place;
use crate::program::symbols::Holders;
use crate::program::*;
use crate::spec::{self, Name, Spanned};

/// What `use` and `Perform` call the basic attack, unless an ability has that name.
pub(in crate::compile) const BASIC_ATTACK: &str = "attack";
/// What `use` calls ending the turn, unless an ability or item has that name.
const PASS: &str = "pass";
const MAX_BYTES: usize = 16 << 20;

impl EffectCompiler<'_> {
    /// The tactics at `path`. `place` says who owns them, and whether they have a source.
    pub(in crate::compile) fn tactics(
        &mut self,
        path: &str,
        tactics: &[Spanned<spec::Tactic>],
        place: &Place,
    ) -> Vec<TacticId> {
        let mut compiled = Vec::new();
        for (index, written) in tactics.iter().enumerate() {
            let actions = self.actions(written.action.as_ref(), place);
            let (before, mut first_errors) = (compiled.len(), None);
            for (copies, (action, feature)) in actions.into_iter().enumerate() {
                if copies > 0 && !self.copy_fits(written) {
                    break;
                }
                let known = self.problems.len();
                let tactic = self.tactic(format!("{path}tactics.{index}"), written, action, feature, place);
                // A tag's abilities go by their own names, and the tactic must suit them all.
                let words = &self.program.rules.words;
                let is_by_name =
                    matches!(action, TacticAction::Use(_, name) if words[name].text == tactic.label);
                if !is_by_name || self.problems.len() == known {
                    compiled.push(self.program.rules.tactics.push(tactic));
                } else {
                    // It may be meant for another of that name, which has the params that it reads.
                    first_errors.get_or_insert(self.problems.split_off(known));
                }
            }
            self.problems.extend(first_errors.filter(|_| compiled.len() == before).into_iter().flatten());
            self.index_by_ability(&compiled[before..]);
        }
        compiled
    }

    /// Lets a battle find those of a tag's tactics whose abilities a character holds, without trying all the others.
    fn index_by_ability(&mut self, copies: &[TacticId]) {
        let rules = &mut self.program.rules;
        let of_tag = |id: &TacticId| match rules.tactics[*id].action {
            TacticAction::Use(_, name) if rules.words[name].text != rules.tactics[*id].label => {
                Some((name, *id))
            }
            _ => None,
        };
        let all = FxHashMap::from_iter(copies.iter().filter_map(of_tag));
        if copies.len() > 1 && all.len() == copies.len() {
            rules.tactics[copies[0]].by_ability = Some(all.into());
        }
    }

    /// What a `use` stands for: one action, or each ability that has the tag or goes by the name.
    fn actions(&mut self, name: Option<&Name>, place: &Place) -> Vec<(TacticAction, Option<FeatureId>)> {
        use FeatureKind::{Ability, Item};
        let Program { symbols, rules, .. } = &*self.program;
        let is = |kind: FeatureKind, name: &str| {
            [&symbols.features, &symbols.labels].iter().any(|names| names[kind as usize].contains_key(name))
        };
        let Some(name) = name.filter(|name| name.value != BASIC_ATTACK || is(Ability, name)) else {
            return vec![(TacticAction::Attack, None)];
        };
        let kind = if !is(Ability, name) && is(Item, name) { Item } else { Ability };
        if !is(kind, name) && name.value == PASS {
            return vec![(TacticAction::Pass, None)];
        }
        if let Some(tag) =
            symbols.words.get(name.as_str()).filter(|word| !is(kind, name) && rules.words[**word].ability)
        {
            let abilities = symbols.features[Ability as usize].values().map(|id| (&rules.features[*id], *id));
            let tagged = abilities.filter(|(ability, _)| ability.is_action && ability.tags.contains(tag));
            return tagged
                .map(|(ability, id)| (TacticAction::Use(Ability, ability.name), Some(id)))
                .collect();
        }
        let Some((first, word)) = self.feature_or_label(kind, name) else { return Vec::new() };
        let mut found = [vec![first], self.namesakes(kind, name, first, place)].concat();
        found.retain(|feature| self.program.rules.features[*feature].is_action);
        if found.is_empty() {
            self.check_usable(first, name);
        }
        found.into_iter().map(|feature| (TacticAction::Use(kind, word), Some(feature))).collect()
    }

    fn tactic(
        &mut self,
        path: String,
        written: &Spanned<spec::Tactic>,
        action: TacticAction,
        feature: Option<FeatureId>,
        place: &Place,
    ) -> Tactic {
        let Program { rules, symbols, .. } = &*self.program;
        let owners = if let Some(Holders::Classes(owners)) = &place.owner { &owners[..] } else { &[] };
        let (terms, other_aims) = match (feature, action, owners) {
            (Some(feature), ..) => (rules.features[feature].terms.clone(), Vec::new()),
            (None, TacticAction::Pass, _) => Default::default(),
            (None, _, [class]) => (rules.classes[*class].basic_attack.clone(), Vec::new()),
            (None, ..) => (symbols.basic_attack.clone(), symbols.own_aims.clone()),
        };
        let place =
            feature.into_iter().fold(place.clone().with_chance(), |place, id| self.feature_place(id, place));
        self.at(place, |compiler| {
            compiler.watched_cards.clear();
            let (gate, target) = compiler.aim(written, terms);
            let mut class_targets = Vec::new();
            for class in other_aims {
                if compiler.copy_fits(written) {
                    let terms = compiler.program.rules.classes[class].basic_attack.clone();
                    class_targets.push((class, compiler.aim(written, terms).1));
                }
            }
            compiler.place.aimed_area = None;
            let keep_distance = written.keep_distance.as_ref().map(|distance| {
                compiler.needs_map("`keep_distance`", distance.span);
                compiler.counted("keep_distance", distance)
            });
            let label = written.action.as_ref().map_or(BASIC_ATTACK, |name| name.as_str()).into();
            Tactic {
                path,
                label,
                action,
                feature,
                gate,
                target,
                rolls_distance: keep_distance.is_some() && compiler.reads.chance,
                keep_distance,
                watched_cards: std::mem::take(&mut compiler.watched_cards),
                class_targets,
                by_ability: None,
                span: written.span,
            }
        })
    }

    /// A tactic's `when`, unless that reads the target, and its target among the action's `targets`.
    fn aim(
        &mut self,
        tactic: &spec::Tactic,
        Terms { mut targets, reach, .. }: Terms,
    ) -> (Option<Formula>, Selector) {
        self.place.aimed_area = reach.and_then(|reach| reach.area.clone());
        let required = std::mem::take(&mut targets.filters);
        if let Some(written) = &tactic.target {
            targets = self.selector(written, targets);
            if targets.side == Side::Target || (targets.side == Side::Source && !self.place.source) {
                let help =
                    "write `Owner`, `Ally`, `Enemy` or a pick; only a status's tactics have a `Source`";
                self.error(written.span, "there is no such party when a tactic chooses its target", help);
            }
        }
        targets.filters.splice(0..0, required);
        self.place.target_is_ally = matches!(targets.side, Side::Allies | Side::Owner);
        match tactic.when.as_ref().map(|when| self.of_candidate("when", when, Role::Condition)) {
            Some((filter, true)) => targets.filters.push(filter),
            Some((gate, false)) => return (Some(gate), targets),
            None => {}
        }
        (None, targets)
    }

    /// Whether a tactic may be compiled once more.
    fn copy_fits(&mut self, tactic: &Spanned<spec::Tactic>) -> bool {
        let bytes = &mut self.program.symbols.tactic_bytes;
        let (had_room, span) = (*bytes <= MAX_BYTES, tactic.span);
        *bytes += 100 + (span.end - span.start) as usize;
        let fits = *bytes <= MAX_BYTES;
        if had_room && !fits {
            let message = "written out for each ability and class that they stand for, the tactics are past the limit of 16 MiB";
            self.error(
                span,
                message,
                "use tags that fewer abilities have, or move the tactics into the ruleset's",
            );
        }
        fits
    }
}
