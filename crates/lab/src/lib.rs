//! The balance lab: questions about many battles, all answered by running the real engine.
//!
//! Each question is a method of [`Lab`], and each answer a plain value that serialises as the
//! command's JSON. Apart from those of `bench`, answers hold no timing and do not depend on the
//! number of threads or the size of batches.
//!
//! Apart from `Lab` itself, each module uses only those before it:
//!
//! | Module | Holds |
//! | --- | --- |
//! | `error`, `statistics` | why there is no answer; sums, and estimates with their intervals |
//! | `judgement`, `runs` | a value held to its bounds; how a run has gone |
//! | `layout`, `rows`, `overrides` | maps for reports, a sheet's rows as settings, and what hides a setting |
//! | `arenas`, `jobs` | the `World`s that battles run in, and the threads that share out work |
//! | `fingerprint`, `luck`, `outcome` | a stable hash, the players' own chance, and what came of a battle for a team |
//! | `trained` | the player that practises |
//! | `graph` | every state of a battle, and the chances between them |
//! | `play` | the players that look ahead |
//! | `replay`, `workers` | running one battle, and many |
//! | `odds`, `watched`, `sim` | the exact odds, the number that a question is about, and a sample |
//! | `catalogue`, `compare`, `matchups`, `expectations`, `advise`, `bench` | the questions that are built on those |
//! | `metagame` | the equilibrium of `matchups` |
//! | `gauge` | a scenario with some settings, measured by `odds` or by `sim` |
//! | `sweep`, `tune`, `fit`, `rank` | the questions that try many settings |

mod advise;
mod apply;
mod arenas;
mod bench;
mod catalogue;
mod compare;
mod error;
mod expectations;
mod fingerprint;
mod fit;
mod gauge;
mod graph;
mod jobs;
mod judgement;
mod layout;
mod luck;
mod matchups;
mod metagame;
mod odds;
mod outcome;
mod overrides;
mod paths;
mod play;
mod rank;
mod replay;
mod rows;
mod runs;
mod sim;
mod statistics;
mod sweep;
mod trained;
mod tune;
mod watched;
mod workers;

use skirmish_engine::Extensions;

pub use advise::{Advice, AdviceOptions, Mark, Mistake, MoveAdvice, Rung};
pub use apply::shell_quoted;
pub use bench::{
    Arrangement, BaselineCheck, Bench, BenchOptions, PhaseListing, ScheduleListing, ScheduleSpeed, Speed,
    SystemTime, Variant, VariantKind, schedule_of,
};
pub use catalogue::{Catalogue, ClassSheet, FeatureSheet, LevelStats, catalogue};
pub use compare::{Change, Comparison, Difference, Quantity};
pub use error::LabError;
pub use expectations::{TestFile, TestRun};
pub use fit::{Case, Dial, Fit, Goal};
pub use gauge::{Method, Reading};
pub use graph::DEFAULT_MAX_STATES;
pub use jobs::STACK_BYTES;
pub use judgement::Judgement;
pub use layout::{Ground, Layout};
pub use matchups::{BestAnswer, ClassRecord, Margin, Matchups, TeamShare};
pub use metagame::MatchupsOptions;
pub use odds::{FightOdds, Mean, MetricOdds, Odds, Opening, TeamOdds};
pub use paths::set_or_varied;
pub use play::{Lineup, Match, Menu, MoveValue, Players, Search, SearchResult, Suggestion};
pub use rank::{Field, FieldKind, LeftOut, RankOptions, Ranked, Ranking, Worth};
pub use replay::replay;
pub use rows::{Row, Rows, Varied};
pub use runs::{Choices, OptionReport, RunReport};
pub use sim::{
    AbilityReport, CharacterReport, CheckReport, Falls, FightReport, FightTeam, Found, MetricReport,
    NeverFired, Precision, Replays, Rounds, Sample, Shard, Sim, SimOptions, TeamReport, UnusedTactic,
    UnusedTrigger,
};
pub use statistics::{Estimate, wilson};
pub use sweep::{Axis, Sweep, SweepPoint};
pub use trained::{CurvePoint, Practice, TrainedPlayer, Training, has_trainee};
pub use tune::{Span, Target, Trial, Tuning};
pub use watched::Watched;

/// Where and how the work is done. None of it changes an answer.
#[derive(Clone, Copy)]
pub struct Lab<'a> {
    /// The program's own components and systems.
    pub extensions: &'a Extensions,
    /// How many threads work, each with its own `World`.
    pub threads: usize,
    /// With this, the phased schedule runs so many battles in each `World`. Without it, the fused one is used where it can be.
    pub batch: Option<usize>,
    /// The most states that are gone through for a team that plays `best` in sampled battles.
    pub max_states: usize,
    /// Told of work done: battles, or for exact odds, states.
    pub progress: &'a (dyn Fn(u64) + Sync),
    /// Told what share of their practice trained players have done, from 0 to 1.
    pub practice_progress: &'a (dyn Fn(f64) + Sync),
    /// Once this says so, no more work is begun.
    pub stop: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Lab<'a> {
    /// A lab with this many threads, that reports nothing and is never stopped.
    pub fn new(extensions: &'a Extensions, threads: usize) -> Self {
        Self {
            extensions,
            threads,
            batch: None,
            max_states: DEFAULT_MAX_STATES,
            progress: &|_| {},
            practice_progress: &|_| {},
            stop: &|| false,
        }
    }

    fn stopped(&self) -> bool {
        (self.stop)()
    }
}
