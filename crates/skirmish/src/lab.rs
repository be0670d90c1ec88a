//! The balance lab as a library: the answers of `sim`, `odds` and `compare`, as values.
//!
//! ```
//! use skirmish::lab::Lab;
//! use skirmish::{CharacterBuilder, Engine, ScenarioBuilder};
//!
//! let engine = Engine::new();
//! let builder = ScenarioBuilder::new("heroes")
//!     .character(CharacterBuilder::new("A", "Warrior"))
//!     .character(CharacterBuilder::new("B", "Mage"));
//! let sim = Lab::new(&engine).seed(7).sim(&engine.build(&builder)?, 1_000)?;
//! assert_eq!(sim.teams["A"].wins, 1_000);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each result serialises as its command's JSON, and may gain fields as that may gain keys.

use std::num::NonZeroUsize;

pub use skirmish_lab::{
    AbilityReport, Change, CharacterReport, CheckReport, Comparison, Difference, Estimate, Falls, FightOdds,
    FightReport, FightTeam, Judgement, LabError, Lineup, Mean, MetricOdds, MetricReport, MoveValue,
    NeverFired, Odds, Opening, Quantity, Replays, Rounds, Sim, Suggestion, TeamOdds, TeamReport,
    UnusedTactic, UnusedTrigger,
};
use skirmish_lab::{DEFAULT_MAX_STATES, SimOptions};
pub use skirmish_rules::program::{Strategy, StrategyError};

use crate::{Engine, Scenario};

/// Asks questions about many battles. Its methods are the commands, and its settings their flags.
#[derive(Clone, Debug)]
#[must_use]
pub struct Lab {
    engine: Engine,
    threads: usize,
    seed: Option<u64>,
    max_states: usize,
    strategies: Vec<(String, Strategy)>,
}

impl Lab {
    /// A lab with this engine's classes, on all cores.
    pub fn new(engine: &Engine) -> Self {
        let threads = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Self {
            engine: engine.clone(),
            threads,
            seed: None,
            max_states: DEFAULT_MAX_STATES,
            strategies: Vec::new(),
        }
    }

    /// Uses so many threads. That never changes a result.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// Uses another seed than the scenario's.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Gives up on exact odds and on [`Strategy::Best`] past so many states.
    pub fn max_states(self, max_states: usize) -> Self {
        Self { max_states, ..self }
    }

    /// Has a team played so, as `--play` does.
    pub fn play(mut self, team: &str, strategy: Strategy) -> Self {
        self.strategies.push((team.into(), strategy));
        self
    }

    /// Samples so many battles, and at least one.
    pub fn sim(&self, scenario: &Scenario, battles: u64) -> Result<Sim, LabError> {
        let options =
            SimOptions { seed: self.seed_of(scenario), battles: battles.max(1), ..SimOptions::default() };
        Ok(self.inner().sim(&self.prepared(scenario)?, &options)?.report())
    }

    /// Works out the exact probability of each outcome.
    pub fn odds(&self, scenario: &Scenario) -> Result<Odds, LabError> {
        self.inner().odds(&self.prepared(scenario)?, self.max_states)
    }

    /// Runs so many battles of each of two scenarios, on the same dice, and says what differs. Two that differ
    /// only in their seeds each run on their own, unless this lab has been given a seed.
    pub fn compare(&self, first: &Scenario, second: &Scenario, battles: u64) -> Result<Comparison, LabError> {
        self.inner().compare(&self.prepared(first)?, &self.prepared(second)?, [self.seed; 2], battles.max(1))
    }

    fn inner(&self) -> skirmish_lab::Lab<'_> {
        skirmish_lab::Lab {
            max_states: self.max_states,
            ..skirmish_lab::Lab::new(&self.engine.extensions, self.threads)
        }
    }

    fn seed_of(&self, scenario: &Scenario) -> u64 {
        self.seed.unwrap_or(scenario.seed())
    }

    /// The scenario with its players, provided that this engine can run it.
    fn prepared(&self, scenario: &Scenario) -> Result<Scenario, LabError> {
        self.engine.extensions.check_for(scenario.program())?;
        let strategies =
            Vec::from_iter(self.strategies.iter().map(|(team, strategy)| (team.as_str(), *strategy)));
        Ok(if strategies.is_empty() {
            scenario.clone()
        } else {
            scenario.program().played(&strategies, None)?
        })
    }
}
