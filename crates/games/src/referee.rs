//! One open battle, which takes an action at a time.

use bevy_ecs::entity::Entity;
use skirmish_engine::control::{self, Start};
use skirmish_engine::{Arena, Event, Extensions, Pace, Plan};
use skirmish_rules::program::FeatureKind;
use skirmish_rules::{Action, CharacterBuilder, Scenario};

use crate::PlayError;
use crate::error::{Mistake, quoted};

pub(crate) struct Referee {
    arena: Arena,
    battle: Entity,
    /// The rules as they were loaded. The battle adds its actions to a copy of its own.
    rules: Scenario,
}

impl Referee {
    pub(crate) fn new(rules: &Scenario, extensions: &Extensions) -> Result<Self, PlayError> {
        let mut arena = Arena::new(extensions, Plan::default())
            .map_err(|error| PlayError::plain(error.to_string(), ""))?;
        let battle = arena
            .add(rules, &Start { seed: rules.seed(), pace: Pace::Open, record: true, ..Start::default() });
        arena.settle(battle);
        Ok(Self { arena, battle, rules: rules.clone() })
    }

    /// Carries out an action, and returns what happened.
    pub(crate) fn act(&mut self, action: &Action) -> Result<Vec<Event>, Mistake> {
        // The error's place is in RON that the player never wrote, so it is left out.
        control::append(&mut self.arena.world, self.battle, action).map_err(|error| {
            let first = &error.diagnostics()[0];
            Mistake::new(&first.message, &first.help)
        })?;
        self.arena.settle(self.battle);
        control::status(&self.arena.world, self.battle).map_err(|mut diagnostic| {
            diagnostic.location.take_if(|place| place.file == "<action>");
            Mistake { diagnostic, fatal: true, line: None }
        })?;
        let events = control::take_events(&mut self.arena.world, self.battle);
        Ok(events.into_iter().map(|(_, event)| event).collect())
    }

    /// Brings in a character.
    pub(crate) fn spawn(&mut self, character: CharacterBuilder) -> Result<Vec<Event>, Mistake> {
        self.act(&Action::spawn([character]))
    }

    pub(crate) fn knows(&self, name: &str) -> bool {
        control::character(&self.arena.world, self.battle, name).is_some()
    }

    /// The names of the ruleset's classes.
    pub(crate) fn classes(&self) -> Vec<String> {
        let program = self.rules.program();
        program.rules.classes.ids().map(|class| program.class_name(class).to_string()).collect()
    }

    /// The names of the ruleset's abilities or items.
    pub(crate) fn features(&self, kind: FeatureKind) -> Vec<String> {
        let rules = &self.rules.program().rules;
        let features = rules.features.iter().filter(|feature| feature.kind == kind);
        features.map(|feature| rules.words[feature.name].text.to_string()).collect()
    }

    /// The stats that a class's own entry gives a plain number, in the order written.
    pub(crate) fn own_stats(&self, class: &str) -> Vec<String> {
        let written = self.rules.program().written(&["classes", class, "stats"]).into_iter();
        let numbers = written.filter(|(_, base)| base.parse::<f64>().is_ok());
        numbers.map(|(stat, _)| stat.trim_matches('"').into()).collect()
    }
}

/// The action called `name` in RON, for a character.
pub(crate) fn action(name: &str, who: &str) -> Action {
    Action::new(name).text("who", who)
}

pub(crate) fn name_taken(name: &str) -> Mistake {
    Mistake::new(format!("there is already a character named {}", quoted(name)), "give each its own name")
}
