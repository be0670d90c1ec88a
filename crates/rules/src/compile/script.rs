//! Compiles a scenario: its characters, its queue of actions, and its metrics and expectations.

use std::ops::RangeFrom;
use std::sync::Arc;

use skirmish_formula::{closest, number};

use super::compiler::Compiler;
use super::place::Place;
use crate::program::symbols::Holders;
use crate::program::*;
use crate::spec::{self, Action, Effect, Literal, Name, Spanned};
use crate::{FileKind, Span};

const DEFAULT_ROUNDS: u32 = 1_000;
const MAX_ROUNDS: u32 = 1_000_000;
/// A `count` above this is one row of a breakdown, rather than a row for each.
const LARGEST_LISTED_GROUP: u32 = 8;

impl Compiler<'_> {
    pub(super) fn script(&mut self, scenario: &spec::Scenario) {
        let whole = Span { end: self.program.draft.tree.span.start, ..self.program.draft.tree.span };
        let one_fight = [Spanned {
            span: whole,
            value: Action::Fight {
                name: None,
                max_rounds: None,
                until: None,
                win: None,
                stop_unless: None,
                map: None,
                at: None,
            },
        }];
        // `Matchups` brings its own characters.
        let only_duels = scenario.characters.is_empty()
            && !scenario.expect.is_empty()
            && scenario
                .expect
                .iter()
                .all(|expected| matches!(expected.value, spec::Expectation::Matchups { .. }));
        let actions = scenario.actions.as_deref().unwrap_or(if only_duels { &[] } else { &one_fight });
        self.program.script.map = scenario.map.as_ref().and_then(|map| self.map(map));
        self.declare_characters(&scenario.characters);
        self.program.script.opening_cast = self.program.script.cast.len();
        let errors = self.problems.len();
        for action in actions {
            if let Action::Spawn { characters } = &action.value {
                self.declare_characters(characters);
            }
        }
        if self.program.script.cast.is_empty()
            && self.program.draft.kind == FileKind::Scenario
            && !actions.is_empty()
            && errors + self.problems.len() == 0
        {
            self.error(
                whole,
                "this scenario has no characters",
                "add `characters: [(name: \"Aragorn\", class: \"Warrior\")]`",
            );
        }
        let mut unseen = 0..;
        self.arrive(&scenario.characters, &mut unseen);
        for action in actions {
            self.action(action, &mut unseen);
        }
        for (name, formula) in scenario.metrics.iter() {
            self.check_name(name);
            self.metric(name, formula);
        }
        for expectation in &scenario.expect {
            self.expectation(expectation);
        }
        self.players(scenario);
    }

    pub(super) fn declare_characters(&mut self, characters: &[spec::Character]) {
        for character in characters {
            // A character of an unknown class still takes its name, so that its actions are no errors too.
            let profile = self.character_profile(character).unwrap_or_default();
            let count =
                self.bounded_formula(character.count.as_ref(), "count", MAX_CHARACTERS as u32).unwrap_or(1);
            if self.program.script.cast.len() + count as usize > MAX_CHARACTERS {
                return self.error(
                    character.name.span,
                    "these characters are past the limit of 1,000,000 in a battle",
                    "lower a `count`",
                );
            }
            if !self.characters_fit(&profile, count, character.name.span)
                || (profile.reserve && !self.reserves_fit(count, character.name.span))
                || (count > 1 && !self.numbered_name_fits(&character.name))
            {
                return;
            }
            if profile.reserve {
                let uses = &mut self.program.uses;
                (uses.reserves, uses.formation, uses.dead_ends) = (true, true, true);
            }
            let profile = self.program.script.profiles.push(profile);
            let team = character.team.as_ref().unwrap_or(&character.name);
            self.check_name(&character.name);
            self.check_name(team);
            let Program { symbols, script, .. } = &mut *self.program;
            let team = *symbols
                .teams
                .entry(team.value.clone())
                .or_insert_with(|| script.teams.push(team.as_str().into()));
            for index in 0..count {
                self.declare_member(character, team, profile, index, count);
            }
        }
    }

    fn declare_member(
        &mut self,
        character: &spec::Character,
        team: TeamId,
        profile: ProfileId,
        index: u32,
        count: u32,
    ) {
        let Program { symbols, script, .. } = &mut *self.program;
        let base = character.name.as_str();
        let numbered = count > 1 || (character.count.is_some() && symbols.numbered.contains_key(base));
        let name: Arc<str> = match numbered {
            true => format!(
                "{base} {}",
                symbols.numbered.entry(base.into()).and_modify(|last| *last += 1).or_insert(1)
            )
            .into(),
            false => base.into(),
        };
        if symbols.characters.contains_key(&name) {
            let help = "give each its own name, or use `count`, which numbers them";
            return self.error(
                character.name.span,
                format!("there is already a character named `{name}`"),
                help,
            );
        }
        if count <= LARGEST_LISTED_GROUP {
            script.rows.push(name.to_string());
        } else if index == 0 {
            script.rows.push(format!("{base} (x{count})"));
        }
        let id = script.cast.push(Member {
            name: name.clone(),
            team,
            profile,
            row: script.rows.len().saturating_sub(1) as u32,
        });
        symbols.characters.insert(name, id);
    }

    /// Lets actions name these characters, the next in the cast after those seen so far.
    fn arrive(&mut self, characters: &[spec::Character], unseen: &mut RangeFrom<usize>) {
        for character in characters {
            let cast = &(*self.program.script.cast)[unseen.start..];
            let Some(profile) = cast.first().map(|member| member.profile) else { break };
            unseen.start += cast.iter().take_while(|member| member.profile == profile).count();
            self.character_tactics(profile, character);
            self.note_square(profile, character.at.as_ref());
        }
        self.program.symbols.arrived = unseen.start;
    }

    pub(super) fn character(&mut self, name: &Name) -> Option<CharacterId> {
        let found = self.program.symbols.characters.get(name.as_str()).copied();
        match found {
            None => self.error(
                name.span,
                format!("unknown character `{}`", name.value),
                self.suggest_character(name),
            ),
            Some(id) if id.index() >= self.program.symbols.arrived && self.problems.is_empty() => {
                self.error(
                    name.span,
                    format!("`{}` is not there yet", name.value),
                    "move this action below its `Spawn`",
                );
            }
            Some(_) => {}
        }
        found
    }

    fn class_of(&self, who: CharacterId) -> ClassId {
        self.program.script.profiles[self.program.script.cast[who].profile].class
    }

    pub(super) fn action(&mut self, action: &Spanned<Action>, unseen: &mut RangeFrom<usize>) {
        if let Some(step) = self.step(action, unseen) {
            self.program.script.steps.push((step, action.span));
        }
    }

    fn step(&mut self, action: &Spanned<Action>, unseen: &mut RangeFrom<usize>) -> Option<Step> {
        use FeatureKind::{Ability, Item};
        let span = action.span;
        Some(match &action.value {
            Action::Attack { who, target } => self.order(who, Some(Order::Attack), target.as_ref())?,
            Action::Cast { who, ability, target } => {
                let order = self.cast(ability);
                self.order(who, order, target.as_ref())?
            }
            Action::Use { who, item, target } => {
                let found = self
                    .feature_or_label(Item, item)
                    .inspect(|(feature, _)| self.check_usable(*feature, item));
                self.order(who, found.map(|(_, word)| Order::Use(word)), target.as_ref())?
            }
            Action::Learn { who, ability, name, with } => {
                let who = self.character(who)?;
                Step::Learn(who, self.ability_for(self.class_of(who), ability, name.as_ref(), with.as_ref())?)
            }
            Action::Forget { who, ability } => {
                Step::Forget(self.character(who)?, self.feature_or_label(Ability, ability)?.1)
            }
            Action::Equip { who, item } | Action::Unequip { who, item } => {
                let (feature, word) = self.feature_or_label(Item, item)?;
                self.check_equippable(feature, item);
                (if matches!(action.value, Action::Equip { .. }) { Step::Equip } else { Step::Unequip })(
                    self.character(who)?,
                    word,
                )
            }
            Action::Give { who, item, count, name, with } => {
                let give = Effect::Give {
                    item: item.clone(),
                    count: count.clone(),
                    name: name.clone(),
                    with: with.clone(),
                    to: None,
                    quiet: None,
                };
                self.done_to(who, &[Spanned { span, value: give }], Step::Do)?
            }
            Action::Damage { who, amount, kind } => {
                let damage = Effect::Damage {
                    amount: amount.clone(),
                    kind: kind.clone(),
                    mitigated: None,
                    to: None,
                    quiet: None,
                };
                self.done_to(who, &[Spanned { span, value: damage }], Step::Affect)?
            }
            Action::Heal { who, amount } => self.done_to(
                who,
                &[Spanned { span, value: Effect::Heal { amount: amount.clone(), to: None, quiet: None } }],
                Step::Affect,
            )?,
            Action::GainXp { who, amount } => self.done_to(
                who,
                &[Spanned { span, value: Effect::GainXp { amount: amount.clone(), to: None, quiet: None } }],
                Step::Affect,
            )?,
            Action::Do { who, effects } => {
                let symbols = &self.program.symbols;
                match symbols
                    .teams
                    .get(who.as_str())
                    .filter(|_| !symbols.characters.contains_key(who.as_str()))
                {
                    Some(&team) => Step::DoTeam(team, self.scripted(Holders::Anyone, effects)),
                    None => self.done_to(who, effects, Step::Do)?,
                }
            }
            Action::LevelUp { who } => Step::LevelUp(self.character(who)?),
            Action::Show { who } => Step::Show(self.character(who)?),
            Action::Inventory { who } => Step::Inventory(self.character(who)?),
            Action::Spawn { characters } => {
                let first = unseen.start;
                self.arrive(characters, unseen);
                Step::Spawn(first..unseen.start)
            }
            Action::Fight { name, max_rounds, until, win, stop_unless, map, at } => {
                let map = map.as_ref().map_or(self.program.script.map, |map| self.map(map));
                self.settle_squares(map);
                let mut fight = Fight {
                    map,
                    character_squares: Vec::new(),
                    team_squares: Vec::new(),
                    name: name
                        .as_ref()
                        .map_or_else(
                            || format!("Fight {}", self.program.script.fights.len() + 1),
                            |name| name.value.clone(),
                        )
                        .into(),
                    max_rounds: self
                        .bounded(max_rounds.as_ref(), "max_rounds", MAX_ROUNDS)
                        .unwrap_or(DEFAULT_ROUNDS),
                    until: self.at(Place::scenario("`until`"), |compiler| {
                        until.as_ref().map(|until| compiler.condition("until", until))
                    }),
                    win: self.at(Place::scenario("`win`"), |compiler| {
                        let goal = |(team, when): &(Name, _)| {
                            Some((compiler.team_named(team)?, compiler.condition("win", when)))
                        };
                        win.iter().flat_map(|win| win.iter()).filter_map(goal).collect()
                    }),
                    stop_unless: stop_unless.as_ref().and_then(|team| self.team_named(team)),
                };
                at.iter().for_each(|at| self.fight_squares(&mut fight, at));
                Step::Fight(self.program.script.fights.push(fight))
            }
            Action::Expect { that } => {
                let place = Place { always_explained: true, ..Place::scenario("an `Expect`") };
                let text = match &that.value {
                    Literal::Text(text) => text.clone(),
                    Literal::Number(value) => number::plain(*value),
                };
                let that = self.at(place, |compiler| compiler.condition("expected", that));
                self.program.script.checks.push(Check { text, that });
                Step::Expect(self.program.script.checks.len() - 1)
            }
        })
    }

    fn order(&mut self, who: &Name, order: Option<Order>, target: Option<&Name>) -> Option<Step> {
        let (who, target) = (self.character(who), target.and_then(|target| self.character(target)));
        Some(Step::Act(who?, order?, target))
    }

    fn cast(&mut self, ability: &Spanned<Literal>) -> Option<Order> {
        match &ability.value {
            Literal::Text(name) => {
                let name = Name { span: ability.span, value: name.clone() };
                let found = self.feature_or_label(FeatureKind::Ability, &name);
                found
                    .inspect(|(feature, _)| self.check_usable(*feature, &name))
                    .map(|(_, word)| Order::Cast(word))
            }
            Literal::Number(position) => number::whole(*position).map(Order::CastAt).or_else(|| {
                self.error(
                    ability.span,
                    "a position is a whole number up to 1e12",
                    "name the ability, or count from 0 among those known",
                );
                None
            }),
        }
    }

    fn done_to(
        &mut self,
        who: &Name,
        effects: &[Spanned<Effect>],
        step: fn(CharacterId, Body) -> Step,
    ) -> Option<Step> {
        let who = self.character(who)?;
        Some(step(who, self.scripted(self.class_of(who).into(), effects)))
    }

    fn scripted(&mut self, owner: Holders, effects: &[Spanned<Effect>]) -> Body {
        self.body(Place { scenario: true, ..Place::effects("this action", owner) }, effects)
    }

    pub(super) fn metric(&mut self, name: &str, formula: &spec::Formula) -> usize {
        let formula = self.at(Place::scenario("a metric"), |compiler| compiler.formula(name, formula));
        self.program.script.metrics.push(Metric { name: name.into(), formula });
        let index = self.program.script.metrics.len() - 1;
        self.program.symbols.metrics.entry(name.into()).or_insert(index);
        index
    }

    /// The metric that `of` names, or else the one that it spells out as a formula.
    pub(super) fn named_or_new_metric(&mut self, of: &Name) -> usize {
        if let Some(index) = self.program.symbols.metrics.get(of.as_str()) {
            return *index;
        }
        let errors = self.problems.len();
        let index = self.metric(of, &Spanned { span: of.span, value: Literal::Text(of.value.clone()) });
        let names = self.program.symbols.metrics.keys().map(String::as_str);
        if self.problems.len() > errors
            && !self.swamped()
            && let Some(nearest) = closest(of, names)
        {
            let help = format!("did you mean `{nearest}`?");
            self.problems.truncate(errors);
            self.error(of.span, format!("unknown metric `{}`", of.value), help);
        }
        index
    }

    fn expectation(&mut self, expectation: &Spanned<spec::Expectation>) {
        use spec::Expectation::{Matchups, Mean, WinRate};
        let (WinRate { min, max, .. } | Mean { min, max, .. } | Matchups { min, max, .. }) =
            expectation.value;
        let span = expectation.span;
        if min.is_none() && max.is_none() {
            self.error(span, "this expects nothing", "give it `min`, `max` or both");
        } else if min.iter().chain(&max).any(|bound| !bound.is_finite()) {
            self.error(span, "`min` and `max` must be finite", "give a number, or leave that side out");
        } else if min.zip(max).is_some_and(|(min, max)| min > max) {
            self.error(span, "`min` is above `max`", "swap them");
        } else if !matches!(expectation.value, Mean { .. })
            && min.iter().chain(&max).any(|rate| !(0.0..=1.0).contains(rate))
        {
            self.error(span, "a win rate is a number from 0 to 1", "write 60% as `0.6`");
        }
        let measure = match &expectation.value {
            WinRate { team, .. } => self.team_named(team).map(Measure::WinRate),
            Mean { of, .. } => Some(Measure::Mean(self.named_or_new_metric(of))),
            Matchups { classes, level, .. } => {
                let classes: Vec<ClassId> = match classes {
                    Some(names) => names.iter().filter_map(|name| self.class_named(name)).collect(),
                    None => self.program.rules.classes.ids().collect(),
                };
                if classes.len() < 2 {
                    self.error(span, "duels take at least two classes", "list them in `classes`");
                }
                Some(Measure::Matchups(
                    classes,
                    self.bounded(level.as_ref(), "level", MAX_LEVEL).unwrap_or(1),
                ))
            }
        };
        self.program.script.expectations.extend(measure.map(|measure| Expectation {
            measure,
            min,
            max,
            span,
        }));
    }
}
