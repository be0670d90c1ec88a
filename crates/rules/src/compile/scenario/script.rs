//! Compiles a scenario: its characters, its queue of actions, and its metrics and expectations.

use std::collections::BTreeMap;
use std::sync::Arc;

use skirmish_formula::{closest, number};

use super::compiler::ScenarioCompiler;
use super::forks::Forks;
use super::queue::{Plan, Planned, Written};
use crate::compile::formulas::place::Place;
use crate::program::symbols::Holders;
use crate::program::*;
use crate::spec::{self, Action, Effect, Literal, Name, Spanned};
use crate::{FileKind, Span};

const DEFAULT_ROUNDS: u32 = 1_000;
const MAX_ROUNDS: u32 = 1_000_000;

/// What the actions so far mean for the later ones.
#[derive(Default)]
struct Seen {
    /// The number of each `Fight` as it is written, and how many fights have been later laps of those.
    fight_numbers: BTreeMap<Span, usize>,
    repeated_fights: usize,
    forks: Forks,
}

impl ScenarioCompiler<'_> {
    pub(in crate::compile) fn script(&mut self, scenario: &spec::Scenario) {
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
        let plan = self.plan(&scenario.characters, actions);
        if self.program.script.cast.is_empty()
            && self.program.draft.kind == FileKind::Scenario
            && !actions.is_empty()
            && self.problems.is_empty()
        {
            self.error(
                whole,
                "this scenario has no characters",
                "add `characters: [(name: \"Aragorn\", class: \"Warrior\")]`",
            );
        }
        let is_run = plan.is_run;
        self.carry_out_plan(plan);
        let script = &mut self.program.script;
        if is_run || script.fight_rows.len() < script.fights.len() {
            let stopper = script.fights.iter().find_map(|fight| fight.stop_unless);
            script.runner = stopper.or(script.teams.ids().next());
        }
        for (name, formula) in scenario.metrics.iter() {
            self.check_name(name);
            self.metric(name, formula);
        }
        for expectation in &scenario.expect {
            self.expectation(expectation);
        }
        self.habits(scenario);
        self.players(scenario);
    }

    /// Compiles a step for each action of a plan.
    pub(in crate::compile) fn carry_out_plan(&mut self, Plan { opening, actions, .. }: Plan<'_>) {
        self.arrive(&opening);
        let mut seen = Seen::default();
        for Planned { span, lap, action } in actions {
            self.lap = lap;
            let step = match action {
                Written::Plain(action) => self.step(action, &mut seen),
                Written::Spawn(entries) => Some(Step::Spawn(self.arrive(&entries))),
                Written::Branch { when, otherwise } => {
                    let when = self.at(Place::scenario("an `If`"), |compiler| compiler.condition("if", when));
                    Some(Step::Branch(when, otherwise))
                }
                Written::Jump(to) => Some(Step::Jump(to)),
                Written::Fork { action, starts } => self.fork(action, &starts, &mut seen.forks),
            };
            self.program.script.steps.extend(step.map(|step| (step, span)));
        }
        self.lap = None;
    }

    pub(in crate::compile) fn character(&mut self, name: &Name) -> Option<CharacterId> {
        let found = self.program.symbols.characters.get(name.as_str()).copied();
        match found {
            None => {
                let help = self.suggest_character(name);
                self.error(name.span, format!("unknown character `{}`", name.value), help)
            }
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

    /// The team with this name, unless a character has it too.
    fn team_alone(&self, name: &Name) -> Option<TeamId> {
        self.program.team(name).filter(|_| self.program.character(name).is_none())
    }

    fn step(&mut self, action: &Spanned<Action>, seen: &mut Seen) -> Option<Step> {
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
                let class = self.class_of(who);
                Step::Learn(who, self.ability_for(class, ability, name.as_ref(), with.as_ref())?)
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
            Action::Do { who, effects } => match self.team_alone(who) {
                Some(team) => Step::DoTeam(team, self.scripted(Holders::Anyone, effects)),
                None => self.done_to(who, effects, Step::Do)?,
            },
            Action::Dismiss { who } => match self.team_alone(who) {
                Some(team) => Step::DismissTeam(team),
                None => Step::Dismiss(self.character(who)?),
            },
            Action::LevelUp { who } => Step::LevelUp(self.character(who)?),
            Action::Show { who } => Step::Show(self.character(who)?),
            Action::Inventory { who } => Step::Inventory(self.character(who)?),
            Action::Reward { who, name, from, offer, skip, prefer, weight } => {
                let [offer, prefer, weight] = [offer, prefer, weight].map(Option::as_ref);
                let (name, skip) = (name.as_ref(), skip.unwrap_or(false));
                self.reward(
                    &spec::Reward { who, name, from, offer, skip, prefer, weight },
                    span,
                    &mut seen.forks,
                )?
            }
            Action::Spawn { .. }
            | Action::If { .. }
            | Action::Repeat { .. }
            | Action::OneOf { .. }
            | Action::Choose { .. } => {
                unreachable!("the plan has written these out")
            }
            Action::Fight { name, max_rounds, until, win, stop_unless, map, at } => {
                let map = map.as_ref().map_or(self.program.script.map, |map| self.map(map));
                self.settle_squares(map);
                let (name, row) = self.fight_name(name.as_ref(), span, seen);
                let mut fight = Fight {
                    map,
                    character_squares: Vec::new(),
                    team_squares: Vec::new(),
                    name,
                    row,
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
                if let Some(at) = at {
                    self.fight_squares(&mut fight, at);
                }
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

    /// The name of the next fight, and its row. One without a name has the same number in each lap.
    fn fight_name(&mut self, name: Option<&Name>, span: Span, seen: &mut Seen) -> (Arc<str>, usize) {
        let Program { script, symbols, .. } = &mut *self.program;
        let number = script.fights.len() + 1 - seen.repeated_fights;
        let first_number = *seen.fight_numbers.entry(span).or_insert(number);
        seen.repeated_fights += usize::from(first_number != number);
        let name: Arc<str> = name.map_or(format!("Fight {first_number}"), |name| name.value.clone()).into();
        let row = *symbols.fight_rows.entry(name.clone()).or_insert_with(|| {
            script.fight_rows.push(FightId::new(script.fights.len()));
            script.fight_rows.len() - 1
        });
        (name, row)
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
        Some(step(who, self.scripted(self.holders_named(who), effects)))
    }

    fn scripted(&mut self, owner: Holders, effects: &[Spanned<Effect>]) -> Body {
        self.body(Place { scenario: true, ..Place::effects("this action", owner) }, effects)
    }

    pub(in crate::compile) fn metric(&mut self, name: &str, formula: &spec::Formula) -> usize {
        let formula = self.at(Place::scenario("a metric"), |compiler| compiler.formula(name, formula));
        self.program.script.metrics.push(Metric { name: name.into(), formula });
        let index = self.program.script.metrics.len() - 1;
        self.program.symbols.metrics.entry(name.into()).or_insert(index);
        index
    }

    /// The metric that `of` names, or else the one that it spells out as a formula.
    pub(in crate::compile) fn named_or_new_metric(&mut self, of: &Name) -> usize {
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
