//! The engine, with whatever a program has added to it.

use std::path::Path;

use bevy_ecs::prelude::*;
use bevy_ecs::system::ReadOnlySystemParam;
use serde::Serialize;
use serde::de::DeserializeOwned;
use skirmish_engine::Extensions;
use skirmish_rules::{FileKind, Loader};

use crate::{
    Battle, BattleParam, BattleSetup, LoadError, Phase, SavedBattle, Scenario, ScenarioBuilder, StartError,
    built_in,
};

/// Loads scenarios and starts battles. It holds a program's own components, effects and systems,
/// and is cheap to clone.
#[derive(Clone, Default)]
#[must_use]
pub struct Engine {
    pub(crate) extensions: Extensions,
    explain: bool,
}

impl Engine {
    /// The engine as the `skirmish` program has it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets a class or character in RON have `T`, as in `components: {"Berserker": (threshold: 0.3)}`.
    ///
    /// The component is reset between battles, is part of saved battles and exact odds, and is
    /// reachable by `--set`. All of it must be serialised: a value that does not come back equal is refused.
    pub fn component<T: Component + Clone + PartialEq + Serialize + DeserializeOwned>(
        mut self,
        name: &str,
    ) -> Self {
        self.extensions.add_component::<T>(name);
        self
    }

    /// Lets formulas, stats and metrics read a number of the component `T`, as they read a stat: `souls`,
    /// `target.souls`, `'Mort'.souls`. For a character without `T` it is 0.
    pub fn number<T: Component>(mut self, name: &str, read: fn(&T) -> f64) -> Self {
        self.extensions.add_number(name, read);
        self
    }

    /// Lets an effect in RON name `T`, as in `Custom(name: "Enrage", with: (fury: 2))`. A system with
    /// [`CustomEffects`](crate::CustomEffects) carries it out.
    pub fn effect<T: DeserializeOwned + Send + Sync + 'static>(mut self, name: &str) -> Self {
        self.extensions.add_effect::<T>(name);
        self
    }

    /// Adds a system to the end of a phase.
    ///
    /// ```
    /// use serde::{Deserialize, Serialize};
    /// use skirmish::bevy_ecs::{self, component::Component};
    /// use skirmish::{BattleSetup, Engine, Health, Hits, Phase};
    ///
    /// #[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
    /// struct Giant {
    ///     factor: f64,
    /// }
    ///
    /// fn hit_harder(mut hits: Hits<Giant>) {
    ///     hits.dealt(|giant, hit, _| hit.amount *= giant.factor);
    /// }
    ///
    /// let engine = Engine::new().component::<Giant>("Giant").system(Phase::Outgoing, hit_harder);
    /// let scenario = engine.parse(r#"(
    ///     rules: (stats: {"max_health": 100}, attack: [Damage(amount: 10)], classes: {"Unit": ()}),
    ///     characters: [
    ///         (name: "A", class: "Unit", components: {"Giant": (factor: 2.5)}),
    ///         (name: "B", class: "Unit"),
    ///     ],
    ///     actions: [Attack(who: "A", target: "B")],
    /// )"#)?;
    /// let mut battle = engine.start(BattleSetup::new(&scenario))?;
    /// battle.run()?;
    /// assert_eq!(battle.get::<Health>("B").map(Health::current), Some(75.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// State anywhere but in a registered component would leak from one battle into the next, so a
    /// system with a `Local`, a resource or `Commands`, or a closure that captures, does not compile:
    ///
    /// ```compile_fail,E0277
    /// use skirmish::bevy_ecs::system::Local;
    /// use skirmish::{Engine, Phase};
    ///
    /// fn count_passes(mut passes: Local<u32>) {
    ///     *passes += 1;
    /// }
    ///
    /// let engine = Engine::new().system(Phase::EndTurn, count_passes);
    /// ```
    pub fn system<M: 'static, F>(mut self, phase: Phase, system: F) -> Self
    where
        F: SystemParamFunction<M, In = (), Out = (), Param: BattleParam> + Copy,
    {
        self.extensions.add_system(phase, system);
        self
    }

    /// Has one system run before another of the same phase, whichever was added first.
    pub fn order<A: 'static, B: 'static>(mut self, _first: A, _then: B) -> Self {
        self.extensions.add_order::<A, B>();
        self
    }

    /// Adds a system that only reads, such as one that gathers figures. It runs at the end of its phase, and with
    /// [`multi_threaded`](Self::multi_threaded), at the same time as that phase's other readers.
    ///
    /// It takes read-only `Query`s and `MessageReader<Defeat>`. As it cannot change a battle, it may be a closure
    /// that captures, and may go through all the entities of a `Query`.
    pub fn reader<M: 'static, F>(mut self, phase: Phase, system: F) -> Self
    where
        F: SystemParamFunction<M, In = (), Out = (), Param: BattleParam + ReadOnlySystemParam> + Clone,
    {
        self.extensions.add_reader(phase, system);
        self
    }

    /// Runs the schedule with Bevy's multi-threaded executor. Only [readers](Self::reader) gain from that, and
    /// only with the feature `multi_threaded` of `bevy_ecs`, which `lab` and `cli` turn on.
    pub fn multi_threaded(mut self, multi_threaded: bool) -> Self {
        self.extensions.set_multi_threaded(multi_threaded);
        self
    }

    /// Names another engine that has the same components and gives the same battles, with its systems arranged
    /// otherwise. `bench` times it beside this one, and nothing else uses it.
    pub fn arrangement(mut self, name: &str, other: Self) -> Self {
        self.extensions.add_arrangement(name, other.extensions);
        self
    }

    /// Makes the scenarios that it loads from now on explain themselves, in [`Event::explanation`](crate::Event::explanation)
    /// and [`Event::vitals`](crate::Event::vitals). Their battles are the same, but slower.
    pub fn explain(self, explain: bool) -> Self {
        Self { explain, ..self }
    }

    /// Loads a scenario file, and the rulesets that it names.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Scenario, LoadError> {
        self.loader().file(path.as_ref(), Some(FileKind::Scenario))
    }

    /// Loads a scenario from its text. Paths in it start from the working directory.
    pub fn parse(&self, text: &str) -> Result<Scenario, LoadError> {
        self.loader().text("<scenario>", text, Some(FileKind::Scenario))
    }

    /// Loads a scenario that was put together in code.
    pub fn build(&self, scenario: &ScenarioBuilder) -> Result<Scenario, LoadError> {
        self.loader().built(scenario)
    }

    /// Loads the scenario that a saved battle holds.
    pub fn scenario_of(&self, saved: &SavedBattle) -> Result<Scenario, LoadError> {
        self.loader().text("<saved battle>", saved.scenario_text(), Some(FileKind::Scenario))
    }

    /// Starts or restores a battle, in a `World` of its own.
    pub fn start(&self, setup: BattleSetup) -> Result<Battle, StartError> {
        Battle::new(&self.extensions, &setup)
    }

    pub(crate) fn loader(&self) -> Loader {
        Loader {
            built_ins: built_in::RULESETS,
            registry: self.extensions.registry(),
            explain: self.explain,
            ..Loader::default()
        }
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}
