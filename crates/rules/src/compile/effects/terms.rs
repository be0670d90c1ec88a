//! Compiles the terms of actions: what they require, what they cost, and whom they can be aimed at.

use skirmish_formula::Role;

use super::compiler::EffectCompiler;
use crate::Span;
use crate::compile::formulas::place::Place;
use crate::program::symbols::Holders;
use crate::program::*;
use crate::spec::{self, Map, Spanned};

/// The terms as they are written. What is left out is inherited.
pub(in crate::compile) struct Written<'a> {
    pub(in crate::compile) requires: Option<&'a spec::Formula>,
    pub(in crate::compile) cost: Option<&'a Map<spec::Formula>>,
    pub(in crate::compile) targets: Option<&'a Spanned<spec::Selector>>,
    pub(in crate::compile) range: Option<&'a Spanned<spec::Range>>,
    pub(in crate::compile) area: Option<&'a Spanned<spec::Area>>,
}

impl<'a> From<&'a spec::BasicAttack> for Written<'a> {
    fn from(spec::BasicAttack { requires, cost, targets, range, area }: &'a spec::BasicAttack) -> Self {
        Self {
            requires: requires.as_ref(),
            cost: cost.as_ref(),
            targets: targets.as_ref(),
            range: range.as_ref(),
            area: area.as_ref(),
        }
    }
}

impl EffectCompiler<'_> {
    pub(in crate::compile) fn terms(
        &mut self,
        place: Place,
        written: Written<'_>,
        inherited: Terms,
    ) -> Terms {
        let terms = self.at(place, |compiler| Terms {
            cost: written.cost.map_or(inherited.cost, |cost| compiler.cost(cost)),
            targets: written.targets.map_or(inherited.targets, |targets| compiler.targets(targets)),
            requires: compiler.optional("requires", written.requires, Role::Condition).or(inherited.requires),
            reach: compiler.reach(written.range, written.area, inherited.reach),
        });
        if let Some(area) = written.area.filter(|_| terms.targets.is_area()) {
            self.error(
                area.span,
                "an action with an `area` is aimed at one character",
                "write `targets: Enemy`; `side` says whom the area affects",
            );
        }
        let span = written.area.map(|area| area.span).or(written.targets.map(|targets| targets.span));
        if let Some((area, span)) = terms.square_area().zip(span) {
            self.check_square_aim(area, &terms.targets, span);
        }
        terms
    }

    /// Tactics aim at a square whose area covers one of the action's `targets`, so the area must be able to.
    fn check_square_aim(&mut self, area: &Area, targets: &Selector, span: Span) {
        if targets.is_random() {
            let help = "leave out `Random`, or give a tactic `target: Random`";
            self.error(span, "an area that is aimed at a square cannot pick its `targets` at random", help);
        } else if let (Side::Allies, Side::Enemies) | (Side::Enemies, Side::Allies | Side::Owner) =
            (area.side, targets.side)
        {
            let help =
                if area.side == Side::Allies { "write `targets: Ally`" } else { "write `targets: Enemy`" };
            self.error(span, "this area affects one side, but its `targets` are on the other", help);
        }
    }

    pub(in crate::compile) fn cost(&mut self, cost: &Map<spec::Formula>) -> Cost {
        let cost: Cost = cost
            .iter()
            .filter_map(|(pool, amount)| Some((self.pool_named(pool)?, self.stored("cost", amount))))
            .collect();
        self.program.symbols.read_pools.extend(cost.iter().map(|(pool, _)| *pool));
        cost
    }

    fn targets(&mut self, written: &Spanned<spec::Selector>) -> Selector {
        let targets = self.selector(written, Selector::default());
        if matches!(targets.side, Side::Target | Side::Source) {
            self.error(
                written.span,
                "there is no such party before a target is chosen",
                "write `Enemy`, `Ally`, `Owner`, `Enemies`, `Allies` or `Select(…)`",
            );
        }
        targets
    }

    /// Each class's kind of turn, its movement and the terms of its basic attack. They come early, since tactics build on them.
    pub(in crate::compile) fn basic_attacks(&mut self, rules: &spec::Ruleset) {
        self.program.symbols.aims =
            self.program.uses.moments.union(self.program.draft.registry.moments).has(Moment::Targeted)
                || rules.all_triggers().any(|trigger| trigger.on == Moment::Targeted);
        let shared =
            self.terms(Place::of_terms(Holders::Anyone), (&rules.basic_attack).into(), Terms::default());
        let movement = |compiler: &mut Self, owner, written: &Option<spec::Formula>| {
            compiler.at(Place::about("`movement`", owner), |compiler| {
                written.as_ref().map(|written| compiler.movement(written))
            })
        };
        let shared_movement = movement(self, Holders::Anyone, &rules.movement);
        for ((name, class), id) in rules.classes.iter().zip(self.program.rules.classes.ids()) {
            let terms = self.terms(Place::of_terms(id.into()), (&class.basic_attack).into(), shared.clone());
            self.program.rules.classes[id].movement =
                movement(self, id.into(), &class.movement).or_else(|| shared_movement.clone());
            let turn = class.turn.unwrap_or(rules.turn);
            let is_free = terms.requires.is_none() && terms.cost.is_empty();
            let has_targets = class.basic_attack.targets.is_some() || rules.basic_attack.targets.is_some();
            let effects = class.attack.as_ref().unwrap_or(&rules.attack);
            if turn == Turn::ManyActions
                && is_free
                && !spec::any_effect(effects, |effect| matches!(effect, spec::Effect::EndTurn {}))
            {
                let message = format!(
                    "`{}` takes many actions, and its basic attack is free, so it can attack for ever",
                    name.value
                );
                let help = "give `basic_attack` a `cost`, or take it away with `basic_attack: (requires: \"false\")`";
                self.warn(name.span, message, help);
            }
            let Program { uses, rules, symbols, .. } = &mut *self.program;
            uses.many_actions |= turn == Turn::ManyActions;
            uses.dead_ends |= !is_free || has_targets;
            symbols.own_aims.extend(
                (class.basic_attack.targets.is_some() || class.basic_attack.area.is_some()).then_some(id),
            );
            (rules.classes[id].turn, rules.classes[id].basic_attack) = (turn, terms);
        }
        self.program.symbols.basic_attack = shared;
    }
}
