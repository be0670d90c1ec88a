//! Compiles choices: the effect `Choose`, the pick `Chosen`, and `optional` triggers.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use skirmish_formula::Role;

use super::compiler::EffectCompiler;
use super::tactics::BASIC_ATTACK;
use crate::Span;
use crate::program::symbols::Holders;
use crate::program::*;
use crate::spec::{self, Name, Spanned};

/// What the options of every kind of choice are written with.
#[derive(Default)]
pub(in crate::compile) struct WrittenOption<'a> {
    pub(in crate::compile) name: Option<&'a Name>,
    pub(in crate::compile) text: Option<&'a Name>,
    pub(in crate::compile) requires: Option<&'a spec::Formula>,
    pub(in crate::compile) prefer: Option<&'a spec::Formula>,
    pub(in crate::compile) weight: Option<&'a spec::Formula>,
    /// The ability or item that it stands for, which also gives it a name if it has none.
    pub(in crate::compile) grant: Option<GrantId>,
}

impl EffectCompiler<'_> {
    /// Adds a choice that has no options yet.
    pub(in crate::compile) fn add_choice(
        &mut self,
        kind: ChoiceKind,
        name: Option<&Name>,
        span: Span,
    ) -> ChoiceId {
        if let Some(name) = name {
            self.check_name(name);
        }
        let word = name.map(|name| self.word(name));
        let name = name.map_or_else(|| self.rule_name(kind), |it| it.as_str().into());
        let (options, offer, prefer, weight, skip, quiet) = Default::default();
        self.program.choices.push(ChoiceRules {
            name,
            word,
            kind,
            options,
            offer,
            prefer,
            weight,
            skip,
            quiet,
            span,
        })
    }

    pub(in crate::compile) fn set_options(&mut self, choice: ChoiceId, options: Vec<ChoiceOption>) {
        let Program { choices, named_choices, .. } = &mut *self.program;
        if let Some(name) = choices[choice].word {
            named_choices.entry(name).or_default().extend(options.iter().map(|option| option.word));
        }
        choices[choice].options = options;
    }

    pub(in crate::compile) fn check_has_options(&mut self, count: usize, span: Span) {
        if count == 0 {
            self.error(span, "this choice has no options", "give it some, or remove it");
        }
    }

    /// Reports a weight in a choice that offers all of its options.
    pub(in crate::compile) fn check_weights<'a>(
        &mut self,
        weights: impl IntoIterator<Item = Option<&'a spec::Formula>>,
        offer: Option<&spec::Formula>,
    ) {
        if let Some(weight) = weights.into_iter().flatten().next().filter(|_| offer.is_none()) {
            let help = "give the choice an `offer`, or write `prefer` for what tactics should take";
            self.error(weight.span, "every option is offered, so a `weight` does nothing", help);
        }
    }

    /// What a choice is called that has no name of its own.
    fn rule_name(&self, kind: ChoiceKind) -> Arc<str> {
        match (self.place.feature, &self.place.owner) {
            (Some(feature), _) => self.program.rules.label(feature.into()).clone(),
            _ if kind == ChoiceKind::Trigger => "reaction".into(),
            _ if self.place.performing.is_some() => BASIC_ATTACK.into(),
            (_, Some(Holders::Classes(classes))) if let [class] = classes[..] => {
                self.program.class_name(class).clone()
            }
            _ => "choice".into(),
        }
    }

    /// The options of a choice, which have yet to be told where they `start`. Their formulas are of the present place.
    pub(in crate::compile) fn options<'a>(
        &mut self,
        written: impl Iterator<Item = WrittenOption<'a>>,
    ) -> Vec<ChoiceOption> {
        let (mut options, mut names) = (Vec::new(), FxHashSet::<Arc<str>>::default());
        for WrittenOption { name, text, requires, prefer, weight, grant } in written {
            let number = options.len() + 1;
            let mut label: Arc<str> = match (name, grant) {
                (Some(name), _) => name.as_str().into(),
                (None, Some(grant)) => self.program.rules.label(grant).clone(),
                (None, None) => format!("option {number}").into(),
            };
            if let Some(name) = name {
                self.check_name(name);
            }
            if let Some(name) = name.filter(|_| names.contains(&label)) {
                self.error(name.span, format!("two options are called `{label}`"), "rename one of the two");
            }
            while !names.insert(label.clone()) && name.is_none() {
                label = format!("{label} ({number})").into();
            }
            options.push(ChoiceOption {
                word: self.word(&label),
                name: label,
                text: text.and_then(|text| {
                    let place = self.place.clone();
                    self.message(place, text)
                }),
                grant,
                requires: self.optional("requires", requires, Role::Condition),
                prefer: self.optional("prefer", prefer, Role::Unknown),
                weight: weight.map(|weight| self.weight(weight)),
                start: 0,
            });
        }
        options
    }

    pub(in crate::compile) fn weight(&mut self, written: &spec::Formula) -> Formula {
        let weight = self.compiled("weight", written, Role::Amount);
        if let Some(value) = weight.code.constant().filter(|value| !(0.0..=MAX_WEIGHT).contains(value)) {
            self.error(
                written.span,
                format!("a weight cannot be {value}"),
                "give a number from 0 to 1,000,000",
            );
        }
        weight
    }

    /// The effect `Choose`.
    pub(in crate::compile) fn choose(
        &mut self,
        name: Option<&Name>,
        written: &[Spanned<spec::EffectOption>],
        offer: Option<&spec::Formula>,
        quiet: Option<bool>,
        span: Span,
    ) {
        self.check_has_options(written.len(), span);
        self.check_weights(written.iter().map(|option| option.weight.as_ref()), offer);
        let choice = self.add_choice(ChoiceKind::Effects, name, span);
        let heads = Vec::from_iter(written.iter().map(|option| WrittenOption {
            name: option.name.as_ref(),
            text: option.text.as_ref(),
            requires: option.requires.as_ref(),
            prefer: option.prefer.as_ref(),
            weight: option.weight.as_ref(),
            grant: self.grant_behind(&option.effects),
        }));
        let mut options = self.options(heads.into_iter());
        let offer = offer.map(|offer| self.counted("offer", offer));
        let mut exits = vec![self.emit(Op::Choose { choice, exit: 0 })];
        for (option, written) in options.iter_mut().zip(written) {
            option.start = self.here();
            self.block(&written.effects);
            exits.push(self.emit(Op::Jump(0)));
        }
        exits.into_iter().for_each(|exit| self.land(exit));
        self.set_options(choice, options);
        let rules = &mut self.program.choices[choice];
        (rules.offer, rules.quiet) = (offer, quiet.unwrap_or(false));
    }

    /// The ability, item or status that is all there is to an option's effects.
    fn grant_behind(&self, effects: &[Spanned<spec::Effect>]) -> Option<GrantId> {
        let (kind, name) = match &<&[_; 1]>::try_from(effects).ok()?[0].value {
            spec::Effect::AddCard { card, .. } => (FeatureKind::Ability, card),
            spec::Effect::Perform { ability: Some(ability), with: None, .. } => {
                (FeatureKind::Ability, ability)
            }
            spec::Effect::Give { item, name: None, with: None, .. } => (FeatureKind::Item, item),
            spec::Effect::Apply { status, with: None, .. } => (FeatureKind::Status, status),
            _ => return None,
        };
        self.program.feature(kind, name).map(GrantId::from)
    }

    /// The pick `Chosen`. Aiming an action at one character is a decision already, so there it is only the default aim.
    pub(in crate::compile) fn chosen(
        &mut self,
        prefer: Option<&spec::Formula>,
        has_count: bool,
        span: Span,
    ) -> Pick {
        let prefer = prefer.map(|prefer| self.rank("prefer", prefer));
        if !self.place.in_list && !has_count {
            return prefer.map_or(Pick::First, Pick::Highest);
        }
        let choice = self.add_choice(ChoiceKind::Character, None, span);
        self.program.choices[choice].prefer = prefer;
        Pick::Chosen(choice)
    }
}
