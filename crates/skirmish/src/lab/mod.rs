//! The balance lab as a library: every command's question, and its answer, as values.
//!
//! [`Lab::ask`] takes any [`Request`], whose files may be [in memory](Lab::files). For a scenario that is already loaded
//! there are [`Lab::sim`], [`Lab::odds`] and [`Lab::compare`].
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

mod answer;
mod monitor;
mod provenance;
pub(crate) mod request;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use skirmish_lab::{
    AbilityReport, Advice, Arrangement, Axis, BaselineCheck, Bench, BestAnswer, Catalogue, Change,
    CharacterReport, CheckReport, Choices, ClassRecord, ClassSheet, Comparison, CurvePoint, Dial, Difference,
    Estimate, Falls, FeatureSheet, FieldKind, FightOdds, FightReport, FightTeam, Fit, Goal, Judgement,
    LabError, LeftOut, LevelStats, Lineup, Margin, Mark, Matchups, Mean, Method, MetricOdds, MetricReport,
    Mistake, MoveAdvice, MoveValue, NeverFired, Odds, Opening, OptionReport, PhaseListing, Practice,
    Precision, Quantity, Ranked, Ranking, Reading, Replays, Rounds, RunReport, Rung, ScheduleListing,
    ScheduleSpeed, Shard, Sim, Speed, Suggestion, Sweep, SweepPoint, SystemTime, TeamOdds, TeamReport,
    TeamShare, TestFile, TestRun, TrainedPlayer, Training, Trial, Tuning, UnusedTactic, UnusedTrigger,
    Variant, VariantKind, Watched, Worth,
};
use skirmish_lab::{DEFAULT_MAX_STATES, Rows, SimOptions};
pub use skirmish_rules::program::{Strategy, StrategyError};
use skirmish_rules::{Aim, FileKind, FileSystem, Loader};

use crate::{Engine, LoadError, Scenario};
pub use answer::{Answer, Verdict};
pub use monitor::{Monitor, Stage, Unit};
pub(crate) use provenance::Invocation;
pub use request::{
    AdviseRequest, BenchRequest, CheckRequest, CompareRequest, Findings, Input, ListRequest, MatchupsRequest,
    Measure, MergeRequest, OddsRequest, Players, RankRequest, Request, RunRequest, ScheduleRequest,
    ShardRequest, SimRequest, SweepRequest, TestRequest, TrainRequest, TuneRequest, Tuned,
};

/// Answers questions about battles. Its seed, players and limit hold wherever a request does not give its own.
#[derive(Clone)]
#[must_use]
pub struct Lab {
    pub(crate) engine: Engine,
    threads: usize,
    seed: Option<u64>,
    max_states: usize,
    strategies: Vec<(String, Strategy)>,
    pub(crate) file_system: FileSystem,
    monitor: Arc<dyn Monitor>,
    pub(crate) invocation: Invocation,
}

impl Lab {
    /// A lab with this engine's classes, on all cores, that reads files from the disk.
    pub fn new(engine: &Engine) -> Self {
        Self {
            engine: engine.clone(),
            threads: std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
            seed: None,
            max_states: DEFAULT_MAX_STATES,
            strategies: Vec::new(),
            file_system: FileSystem::Disk,
            monitor: Arc::new(monitor::Unmonitored),
            invocation: Invocation::default(),
        }
    }

    /// Uses so many threads. That never changes a result, and with one it starts none.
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

    /// Has requests read just these files, by their paths, and nothing from the disk.
    pub fn files(self, files: impl IntoIterator<Item = (impl Into<PathBuf>, impl AsRef<[u8]>)>) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (path.into(), bytes.as_ref().into()));
        Self { file_system: FileSystem::of(files), ..self }
    }

    /// Tells a monitor of its progress, and stops when that says so.
    pub fn monitor(self, monitor: Arc<dyn Monitor>) -> Self {
        Self { monitor, ..self }
    }

    /// Answers a request, as its command would.
    pub fn ask<R: Request>(&self, request: &R) -> Result<Answer<R::Result>, LabError> {
        self.engine.extensions.check()?;
        request.prepare(self)?.run()
    }

    /// Samples so many battles, and at least one.
    pub fn sim(&self, scenario: &Scenario, battles: u64) -> Result<Sim, LabError> {
        let (scenario, seed) = (self.played(scenario, &[], None)?, self.seed_for(None, scenario));
        let scenario = self.practised(&scenario)?;
        let players = self.stage(Stage::whole(Unit::States), |lab| lab.players(&scenario))?;
        self.sample(
            &players,
            &scenario,
            &SimOptions { seed, battles: battles.max(1), ..SimOptions::default() },
        )
    }

    /// Works out the exact probability of each outcome.
    pub fn odds(&self, scenario: &Scenario) -> Result<Odds, LabError> {
        let scenario = self.played(scenario, &[], None)?;
        self.stage(Stage::whole(Unit::States), |lab| lab.odds_unless_stopped(&scenario))
    }

    /// Runs so many battles of each of two scenarios, on the same dice, and says what differs. Two that differ
    /// only in their seeds each run on their own, unless this lab has been given a seed.
    pub fn compare(&self, first: &Scenario, second: &Scenario, battles: u64) -> Result<Comparison, LabError> {
        let (first, second) = (self.played(first, &[], None)?, self.played(second, &[], None)?);
        let stage = Stage::partial(Unit::Battles, Some(battles.saturating_mul(2)));
        self.stage(stage, |lab| lab.compare(&first, &second, [self.seed; 2], battles.max(1)))
    }
}

/// What requests share.
impl Lab {
    pub(crate) fn loader(&self, settings: &[String]) -> Loader {
        Loader { settings: settings.into(), file_system: self.file_system.clone(), ..self.engine.loader() }
    }

    pub(crate) fn scenario(&self, file: &Path, settings: &[String]) -> Result<Scenario, LoadError> {
        self.loader(settings).file(file, Some(FileKind::Scenario))
    }

    /// A ruleset by its name or path, and by default the standard one.
    pub(crate) fn rules(&self, rules: Option<&Path>, settings: &[String]) -> Result<Scenario, LoadError> {
        self.loader(settings).rules(rules.unwrap_or(Path::new("standard")))
    }

    fn rows(&self, sheet: Option<&Path>) -> Result<Option<Rows>, LabError> {
        sheet.map(|sheet| Rows::read(&self.file_system, sheet)).transpose()
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.monitor.is_cancelled()
    }

    pub(crate) fn seed_for(&self, given: Option<u64>, scenario: &Scenario) -> u64 {
        given.or(self.seed).unwrap_or(scenario.seed())
    }

    /// A scenario with this lab's players and then these, provided that this engine can run it.
    fn played(
        &self,
        scenario: &Scenario,
        players: &[(String, Strategy)],
        goal: Option<Aim<'_>>,
    ) -> Result<Scenario, LabError> {
        self.engine.extensions.check_for(scenario.program())?;
        let players =
            Vec::from_iter(self.strategies.iter().chain(players).map(|(team, how)| (team.as_str(), *how)));
        let is_as_written = players.is_empty() && goal.is_none();
        Ok(if is_as_written { scenario.clone() } else { scenario.program().played(&players, goal)? })
    }

    /// A scenario whose trained players have practised, or if that was cancelled, have had some practice.
    pub(crate) fn practised(&self, scenario: &Scenario) -> Result<Scenario, LabError> {
        if !skirmish_lab::has_trainee(scenario) {
            return Ok(scenario.clone());
        }
        self.stage(Stage::partial(Unit::Battles, None), |lab| lab.practised(scenario))
    }

    /// Does one stage of some work, with the monitor watching.
    pub(crate) fn stage<T>(
        &self,
        stage: Stage,
        work: impl FnOnce(&skirmish_lab::Lab<'_>) -> Result<T, LabError>,
    ) -> Result<T, LabError> {
        let (monitor, plain) =
            (&*self.monitor, skirmish_lab::Lab::new(&self.engine.extensions, self.threads));
        let (progress, stop) = (|done| monitor.advance(done), || monitor.is_cancelled());
        monitor.begin(stage);
        let result = work(&skirmish_lab::Lab {
            max_states: self.max_states,
            progress: &progress,
            practice_progress: &|share| monitor.practise(share),
            stop: &stop,
            ..plain
        });
        let is_void = !stage.has_partial_result && monitor.is_cancelled();
        monitor.end();
        if is_void {
            Err(request::refusal("the request was cancelled", "it has no partial result; ask again"))
        } else {
            result
        }
    }

    fn sample(
        &self,
        players: &skirmish_lab::Players,
        scenario: &Scenario,
        options: &SimOptions,
    ) -> Result<Sim, LabError> {
        let stage = Stage::partial(Unit::Battles, options.precision.is_none().then_some(options.battles));
        let interim = |sample: &skirmish_lab::Sample| self.monitor.interim(&sample.report());
        Ok(self.stage(stage, |lab| lab.sim_in_parts(players, scenario, options, &interim))?.report())
    }
}

impl std::fmt::Debug for Lab {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Lab")
            .field("threads", &self.threads)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}
