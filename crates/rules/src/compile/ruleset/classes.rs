//! Compiles classes, with what they take from the ruleset, and the rules for levels and turns.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use skirmish_formula::Role;

use super::compiler::RulesetCompiler;
use super::profiles::Kit;
use crate::compile::formulas::place::Place;
use crate::path_part;
use crate::program::symbols::{ClassNotes, Holders};
use crate::program::*;
use crate::spec::{self, Map};

impl RulesetCompiler<'_> {
    pub(in crate::compile) fn declare_classes(&mut self, rules: &spec::Ruleset) {
        for (name, class) in rules.classes.iter() {
            let word = self.borne_word(name, None);
            let id = self.program.rules.classes.push(ClassRules { name: word, ..ClassRules::default() });
            self.program.symbols.classes.insert(name.value.clone(), id);
            let mut profile = Profile { class: id, level: 1, ..Profile::default() };
            let spec::Class { tags, abilities, items, equipped, statuses, .. } = class;
            self.add_kit(&mut profile, &Kit { tags, abilities, items, equipped, statuses });
            self.add_deck(&mut profile, &class.deck);
            self.add_components(&mut profile, &[], &class.components);
            self.program.symbols.class_notes.push(ClassNotes {
                profile,
                components: class.components.0.clone(),
                links: Vec::new(),
            });
        }
    }

    pub(in crate::compile) fn classes(&mut self, rules: &spec::Ruleset) {
        // A rule of the ruleset belongs to the classes that do not give their own.
        let heirs = |inherits: &dyn Fn(&spec::Class) -> bool| {
            let heirs = rules.classes.iter().enumerate().filter(|(_, (_, class))| inherits(class));
            Holders::Classes(heirs.map(|(index, _)| ClassId::new(index)).collect())
        };
        let mut bases = vec![(None, None); self.program.rules.stats.len()];
        let stats = &self.program.symbols.stats;
        let own_stats = |(_, class): &(_, spec::Class)| -> FxHashSet<StatId> {
            class.stats.iter().map(|(name, _)| stats[name.as_str()].id).collect()
        };
        let own_stats: Vec<_> = rules.classes.iter().map(own_stats).collect();
        for (stat, base) in self.default_bases(rules) {
            let heirs =
                self.program.rules.classes.ids().filter(|class| !own_stats[class.index()].contains(&stat));
            let place = Place::stat(Holders::Classes(heirs.collect()));
            bases[stat.index()] = self.base(stat, &base, place);
        }
        let shared = ClassRules {
            growth: self.growth(&rules.growth, Holders::Anyone),
            attack: self.attack(&rules.attack, heirs(&|class| class.attack.is_none()), None),
            mitigation: self
                .mitigation(rules.mitigation.as_ref(), heirs(&|class| class.mitigation.is_none())),
            triggers: self.triggers(
                "",
                &rules.triggers,
                &Place::effects("", Holders::Anyone),
                None,
                Triggers::default(),
            ),
            ..ClassRules::default()
        };
        for ((name, class), id) in rules.classes.iter().zip(self.program.rules.classes.ids()) {
            self.class_stats(id, name, class, bases.clone());
            self.class_rules(id, name, class, &rules.attack, shared.clone());
        }
        self.program.rules.last_tactics =
            self.tactics("", &rules.tactics, &Place::of_tactic(Holders::Anyone));
        self.program.rules.messages = self.ruleset_messages(&rules.messages);
    }

    /// A stat's base, and its entry among the links.
    pub(in crate::compile) fn base(
        &mut self,
        stat: StatId,
        base: &spec::Formula,
        place: Place,
    ) -> (Option<Arc<Formula>>, Option<usize>) {
        let (formula, link) = self.at(place, |compiler| compiler.stat_formula(stat, base, false));
        if stat == self.program.rules.pools[PoolId::HEALTH].max
            && formula.code.constant().is_some_and(|health| health < 0.000_001)
        {
            self.error(base.span, "`max_health` must be above 0", "nobody can start a battle defeated");
        }
        (Some(Arc::new(formula)), link)
    }

    fn class_stats(
        &mut self,
        id: ClassId,
        name: &spec::Name,
        class: &spec::Class,
        mut bases: Vec<(Option<Arc<Formula>>, Option<usize>)>,
    ) {
        for (stat, base) in class.stats.iter() {
            let stat = self.program.symbols.stats[stat.as_str()].id;
            bases[stat.index()] = self.base(stat, base, Place::stat(id.into()));
        }
        if bases[self.program.rules.pools[PoolId::HEALTH].max.index()].0.is_none() {
            self.error(
                name.span,
                format!("the class `{}` has no `max_health`", name.value),
                "add `\"max_health\": 100` to its `stats` or the ruleset's",
            );
        }
        let (stats, links): (Vec<_>, Vec<_>) = bases.into_iter().unzip();
        let order = self.stat_order(&links);
        let notes = &mut self.program.symbols.class_notes[id];
        (notes.profile.stats, notes.profile.stat_order, notes.links) =
            (Arc::new(stats.into_iter().collect()), order.into(), links);
    }

    fn class_rules(
        &mut self,
        id: ClassId,
        name: &spec::Name,
        class: &spec::Class,
        attack: &spec::Effects,
        mut rules: ClassRules,
    ) {
        let path = format!("classes.{}.", path_part(name));
        for (stat, amount) in self.growth(&class.growth, id.into()) {
            rules.growth.retain(|(inherited, _)| *inherited != stat);
            rules.growth.push((stat, amount));
        }
        // Whom it affects is part of its instructions.
        let spec::BasicAttack { targets, range, area, .. } = &class.basic_attack;
        if class.attack.is_some()
            || targets.is_some()
            || area.is_some()
            || (range.is_some() && self.program.rules.classes[id].basic_attack.targets.is_area())
        {
            rules.attack = self.attack(class.attack.as_ref().unwrap_or(attack), id.into(), Some(id));
        }
        rules.mitigation = self.mitigation(class.mitigation.as_ref(), id.into()).or(rules.mitigation);
        rules.triggers =
            self.triggers(&path, &class.triggers, &Place::effects("", id.into()), None, rules.triggers);
        rules.text = class.text.as_ref().and_then(|text| self.description(Place::about("", id.into()), text));
        rules.messages = self.messages(&class.messages, &id.into(), None);
        self.program.symbols.class_notes[id].profile.tactics =
            self.tactics(&path, &class.tactics, &Place::of_tactic(id.into()));
        let ClassRules { name, turn, movement, basic_attack, .. } =
            std::mem::take(&mut self.program.rules.classes[id]);
        rules.holds_on = class.holds_on.as_ref().map(|formula| {
            self.at(Place::about("`holds_on`", id.into()), |compiler| compiler.condition("holds on", formula))
        });
        self.program.uses.holds_on |= rules.holds_on.is_some();
        let open_hand = class.open_hand;
        self.program.rules.classes[id] =
            ClassRules { name, turn, open_hand, movement, basic_attack, ..rules };
    }

    fn growth(&mut self, growth: &Map<spec::Formula>, owner: Holders) -> Vec<(StatId, Formula)> {
        self.at(Place::about("growth", owner).with_chance(), |compiler| {
            let gain = |(stat, amount): &(spec::Name, _)| {
                Some((compiler.stat_named(stat)?, compiler.stored(&format!("{} growth", stat.value), amount)))
            };
            growth.iter().filter_map(gain).collect()
        })
    }

    /// The effects of a class's basic attack, or of the ruleset's.
    fn attack(&mut self, effects: &spec::Effects, owner: Holders, class: Option<ClassId>) -> Body {
        let Program { rules, symbols, .. } = &*self.program;
        let terms = class.map_or(&symbols.basic_attack, |class| &rules.classes[class].basic_attack).clone();
        let place =
            Place { performing: Some(None), kind: Some(None), ..Place::effects("the basic attack", owner) };
        self.body_for(place, effects, Some(&terms))
    }

    fn mitigation(&mut self, formula: Option<&spec::Formula>, owner: Holders) -> Option<Formula> {
        self.program.uses.mitigation |= formula.is_some();
        let place = Place { amount: true, occasion: true, ..Place::effects("`mitigation`", owner) };
        self.at(place, |compiler| compiler.optional("mitigation", formula, Role::Amount))
    }

    pub(in crate::compile) fn progress_and_order(&mut self, rules: &spec::Ruleset) {
        let spec::Experience { needed, carry_over, reward, goes_to, max_level } = &rules.experience;
        let place = Place { defining: true, ..Place::about("the experience needed", Holders::Anyone) };
        let needed =
            self.at(place, |compiler| compiler.optional("experience needed", needed.as_ref(), Role::Amount));
        if let Some(needed) =
            needed.as_ref().filter(|needed| needed.code.constant().is_some_and(|needed| needed < 0.000_001))
        {
            self.error(
                needed.span,
                "a level must take more than 0 experience",
                "give a positive number, or leave `needed` out",
            );
        }
        let reward = self.at(Place::effects("a reward", Holders::Anyone), |compiler| {
            compiler.optional("reward", reward.as_ref(), Role::Amount)
        });
        let max_level = self.bounded(max_level.as_ref(), "max_level", MAX_LEVEL);
        self.program.rules.experience = ExperienceRules {
            needed,
            carry_over: carry_over.unwrap_or(true),
            reward,
            goes_to: *goes_to,
            max_level,
        };
        self.program.rules.defeated_can_act = rules.defeated_can_act;
        let place = Place::about("the turn order", Holders::Anyone).with_chance();
        self.program.rules.turn_order = self.at(place, |compiler| match &rules.turn_order {
            spec::TurnOrder::Listed => TurnOrder::Listed,
            spec::TurnOrder::Initiative { by } => TurnOrder::Initiative(compiler.formula("initiative", by)),
            spec::TurnOrder::EachRound { by } => TurnOrder::EachRound(compiler.formula("initiative", by)),
            spec::TurnOrder::Declared { by, params } => {
                TurnOrder::Declared(compiler.action_formula("order", by, params.as_ref()))
            }
            spec::TurnOrder::Timeline { delay, params } => {
                TurnOrder::Timeline(compiler.action_formula("delay", delay, params.as_ref()))
            }
        });
    }

    /// A formula that can read any ability's or item's params. Where the chosen action lacks one, it is
    /// as `defaults` says, or 0.
    fn action_formula(
        &mut self,
        label: &str,
        formula: &spec::Formula,
        defaults: Option<&Map<spec::Formula>>,
    ) -> ActionFormula {
        let Program { rules, symbols, .. } = &*self.program;
        let usable = rules.features.iter().filter(|feature| feature.kind != FeatureKind::Status);
        // A param that shares its name with a stat must not hide it from every other action.
        let free = |name: &&String| {
            !symbols.stats.contains_key(*name)
                && !symbols.pools.contains_key(*name)
                && !symbols.definitions.contains_key(*name)
        };
        let given = defaults.into_iter().flat_map(Map::iter).map(|(name, _)| &name.value);
        let names: indexmap::IndexSet<String> =
            given.chain(usable.flat_map(|feature| &feature.params).filter(free)).cloned().collect();
        let slots = |feature: &Feature| {
            let slot = |(index, param)| Some((PARAMS + index, PARAMS + names.get_index_of(param)?));
            feature.params.iter().enumerate().filter_map(slot).collect()
        };
        let params = rules.features.iter().map(slots).collect();
        let mut values = vec![0.0; PARAMS + names.len()];
        for (index, (_, default)) in defaults.into_iter().flat_map(Map::iter).enumerate() {
            values[PARAMS + index] = self.constant(default);
        }
        let place = self.place.clone().with_params(&Vec::from_iter(names));
        ActionFormula {
            formula: self.at(place, |compiler| compiler.formula(label, formula)),
            defaults: values,
            params,
        }
    }
}
