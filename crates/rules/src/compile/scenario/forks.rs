//! Compiles the actions of the queue that have options: `OneOf`, `Choose` and `Reward`.

use indexmap::IndexSet;
use skirmish_formula::Role;

use super::compiler::ScenarioCompiler;
use crate::Span;
use crate::compile::effects::choices::WrittenOption;
use crate::compile::formulas::place::Place;
use crate::program::*;
use crate::spec::{self, Action, Name, Spanned};

/// Each lap of a `Repeat` has its own copy of a reward's options.
const MAX_REWARD_OPTIONS: usize = 200_000;
/// What reports call it when nothing of a reward is taken.
const SKIP: &str = "skip";

/// What the earlier actions with options mean for the later ones.
#[derive(Default)]
pub(in crate::compile) struct Forks {
    /// What tells apart the `OneOf`s that do not repeat an option: a name, or else a place in the file.
    memories: IndexSet<Result<Word, Span>>,
    reward_options: usize,
}

impl ScenarioCompiler<'_> {
    /// A `OneOf` or a `Choose`. `starts` has the first step of each option, and then the step after the last.
    pub(in crate::compile) fn fork(
        &mut self,
        action: &Spanned<Action>,
        starts: &[u32],
        forks: &mut Forks,
    ) -> Option<Step> {
        let (span, end) = (action.span, starts[starts.len() - 1]);
        match &action.value {
            Action::OneOf { options, name, repeats } => {
                if let Some(prefer) = options.iter().find_map(|option| option.prefer.as_ref()) {
                    let help = "write `weight`, or make it a `Choose`";
                    self.error(prefer.span, "chance picks here, so a `prefer` does nothing", help);
                }
                let choice = self.at(Place::scenario("a `OneOf`"), |compiler| {
                    compiler.branches(ChoiceKind::Chance, name.as_ref(), span, options, starts)
                });
                let key = self.program.choices[choice].word.ok_or(span);
                let memory = (*repeats == Some(false)).then(|| forks.memories.insert_full(key).0 as u32);
                Some(Step::OneOf { choice, memory, end })
            }
            Action::Choose { who, name, options, offer } => {
                let who = self.character(who)?;
                self.check_weights(options.iter().map(|option| option.weight.as_ref()), offer.as_ref());
                let choice = self.at(self.place_of_chooser("a `Choose`", who), |compiler| {
                    let choice = compiler.branches(ChoiceKind::Actions, name.as_ref(), span, options, starts);
                    compiler.program.choices[choice].offer =
                        offer.as_ref().map(|offer| compiler.counted("offer", offer));
                    choice
                });
                Some(Step::Choose { who, choice, end })
            }
            _ => unreachable!("no other action has lists for options"),
        }
    }

    fn place_of_chooser(&self, what: &'static str, who: CharacterId) -> Place {
        Place { scenario: true, ..Place::about(what, self.holders_named(who)).with_chance() }
    }

    /// Adds a choice among lists of actions, which begin at `starts`.
    fn branches(
        &mut self,
        kind: ChoiceKind,
        name: Option<&Name>,
        span: Span,
        written: &[Spanned<spec::ActionOption>],
        starts: &[u32],
    ) -> ChoiceId {
        self.check_has_options(written.len(), span);
        let choice = self.add_choice(kind, name, span);
        let mut options = self.options(written.iter().map(|option| WrittenOption {
            name: option.name.as_ref(),
            text: option.text.as_ref(),
            requires: option.requires.as_ref(),
            prefer: option.prefer.as_ref(),
            weight: option.weight.as_ref(),
            grant: None,
        }));
        options.iter_mut().zip(starts).for_each(|(option, start)| option.start = *start);
        self.set_options(choice, options);
        choice
    }

    pub(in crate::compile) fn reward(
        &mut self,
        written: &spec::Reward<'_>,
        span: Span,
        forks: &mut Forks,
    ) -> Option<Step> {
        let (who, prizes) = (self.character(written.who)?, self.prizes(written.from)?);
        forks.reward_options += prizes.len();
        if forks.reward_options > MAX_REWARD_OPTIONS {
            let message = "with each lap written out, the rewards are past the limit of 200,000 options";
            self.error(span, message, "lower `times`, or give fewer things the tag");
            return None;
        }
        self.check_weights([written.weight], written.offer);
        let holders = self.holders_named(who);
        let notes = prizes.iter().map(|prize| (*prize, holders.clone(), written.from.span));
        self.program.symbols.pending.holders.extend(notes);
        prizes.iter().for_each(|prize| self.program.symbols.feature_notes[*prize].used = true);

        let choice = self.add_choice(ChoiceKind::Reward, Some(written.name.unwrap_or(written.from)), span);
        let place = self.place_of_chooser("a `Reward`", who);
        let offer = self.at(place.clone(), |compiler| written.offer.map(|it| compiler.counted("offer", it)));
        let (prefer, weight) = self.at(Place { occasion: true, has_card: true, ..place }, |compiler| {
            let prefer = compiler.optional("prefer", written.prefer, Role::Unknown);
            (prefer, written.weight.map(|weight| compiler.weight(weight)))
        });
        let bare =
            |prize: &FeatureId| WrittenOption { grant: Some((*prize).into()), ..WrittenOption::default() };
        let options = self.options(prizes.iter().map(bare));
        self.set_options(choice, options);
        let skip = written.skip.then(|| self.word(SKIP));
        let Program { choices, named_choices, .. } = &mut *self.program;
        let rules = &mut choices[choice];
        (rules.offer, rules.prefer, rules.weight, rules.skip) = (offer, prefer, weight, skip);
        if let Some(name) = rules.word {
            named_choices[&name].extend(skip);
        }
        Some(Step::Reward(who, choice))
    }

    /// The abilities and items that have a tag, without their upgrades. There must be some.
    fn prizes(&mut self, tag: &Name) -> Option<Vec<FeatureId>> {
        let rules = &self.program.rules;
        let all = || rules.features.ids().filter(|id| rules.features[*id].kind != FeatureKind::Status);
        let tags = |id: FeatureId| rules.features[id].tags.iter().map(|word| &*rules.words[*word].text);
        let mut prizes = Vec::from_iter(all().filter(|id| tags(*id).any(|own| own == tag.as_str())));
        // An upgrade that extends its card has the card's tags.
        let upgrades =
            IndexSet::<GrantId>::from_iter(prizes.iter().filter_map(|id| rules.features[*id].upgrade));
        prizes.retain(|id| !upgrades.contains(&GrantId::from(*id)));
        if prizes.is_empty() {
            let help = self.suggest(tag, IndexSet::<&str>::from_iter(all().flat_map(tags)));
            self.error(tag.span, format!("no ability or item has the tag `{}`", tag.value), help);
            return None;
        }
        Some(prizes)
    }

    /// A scenario's `always` and `never`.
    pub(in crate::compile) fn habits(&mut self, scenario: &spec::Scenario) {
        for (written, takes) in [(&scenario.always, true), (&scenario.never, false)] {
            for (name, options) in written.iter() {
                let names = Vec::from_iter(self.program.named_choices.keys().copied());
                let Some(choice) = self.word_among(name, "choice", names) else { continue };
                for name in options {
                    let known = Vec::from_iter(self.program.named_choices[&choice].iter().copied());
                    let Some(option) = self.word_among(name, "option", known) else { continue };
                    if self.program.script.habits.insert((choice, option), takes) == Some(!takes) {
                        let message = format!("`{}` is under both `always` and `never`", name.value);
                        self.error(name.span, message, "remove one of the two");
                    }
                }
            }
        }
    }

    fn word_among(&mut self, name: &Name, noun: &str, known: Vec<Word>) -> Option<Word> {
        let text = |word: &Word| &*self.program.rules.words[*word].text;
        let found = known.iter().copied().find(|word| text(word) == name.as_str());
        if found.is_none() {
            let help = self.suggest(name, known.iter().map(text));
            self.error(name.span, format!("unknown {noun} `{}`", name.value), help);
        }
        found
    }
}
