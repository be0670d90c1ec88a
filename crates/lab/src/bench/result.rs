//! What `bench` is asked and what it answers. Saved as JSON, the answer is a baseline.

use serde::{Deserialize, Serialize};
use skirmish_rules::Scenario;

use crate::LabError;
use crate::fingerprint::fingerprint;

pub(super) const VERSION: u32 = 1;

/// What to measure.
#[derive(Clone, Debug)]
pub struct BenchOptions {
    /// The seed.
    pub seed: u64,
    /// The battles of a repeat, if not as many as take a fifth of a second.
    pub battles: Option<u64>,
    /// How often each measurement is repeated, after one run to warm up.
    pub repeats: usize,
    /// Whether to try bevy's multi-threaded executor.
    pub executors: bool,
    /// The numbers of battles in a `World` to try.
    pub batches: Vec<usize>,
    /// The numbers of threads to try.
    pub threads: Vec<usize>,
    /// The factors to multiply the characters by.
    pub crowds: Vec<u32>,
}

/// The result of `bench`. Saved as JSON, it is a baseline.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bench {
    /// The version of this format.
    pub version: u32,
    /// A fingerprint of the scenario. The earliest baselines have none.
    #[serde(default)]
    pub scenario: Option<String>,
    /// The seed.
    pub seed: u64,
    /// The battles of a repeat.
    pub battles: u64,
    /// Their actions.
    pub actions: u64,
    /// How often it was repeated.
    pub repeats: usize,
    /// The battles in a `World` under the phased schedule.
    pub batch: usize,
    /// The speed on one thread, with no system timed, under the schedule that `sim` uses.
    pub speed: Speed,
    /// The speed under each schedule that can run the scenario, with that of `sim` first. Their repeats were taken in turns.
    #[serde(default)]
    pub schedules: Vec<ScheduleSpeed>,
    /// Each system of the phased schedule, in repeats with all of them timed.
    pub systems: Vec<SystemTime>,
    /// The nanoseconds an action that those spent between systems: on the schedule, the clocks, and resetting battles.
    pub between_systems_ns: f64,
    /// The nanoseconds of a pass in which no battle has anything to do: what the schedule itself costs.
    pub idle_pass_ns: f64,
    /// The schedule's own cost for an action, at the number of passes that the run took.
    pub schedule_ns: f64,
    /// The nanoseconds an action that the clocks add.
    pub timing_overhead_ns: f64,
    /// The program's own arrangements of its systems, if it has named any. All gave the same results.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arrangements: Vec<Arrangement>,
    /// Other configurations, all of which gave the same results.
    pub variants: Vec<Variant>,
    /// How the run stands to a baseline, if it was held to one.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<BaselineCheck>,
}

/// How a run stands to a saved one.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BaselineCheck {
    /// The baseline's file.
    pub file: String,
    /// The median time of an action there.
    pub ns_per_action: f64,
    /// How many percent more time an action takes now.
    pub slowdown: f64,
    /// How many percent more it may take.
    pub max_slowdown: f64,
    /// Whether the run keeps to that.
    pub passed: bool,
}

/// A speed, over several repeats.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Speed {
    /// The median time of an action.
    pub ns_per_action: f64,
    /// The time of an action in the fastest repeat, and in the slowest.
    pub range_ns: [f64; 2],
    /// Actions a second, at the median.
    pub actions_per_second: f64,
    /// Battles a second, at the median.
    pub battles_per_second: f64,
}

/// The speed of one schedule.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScheduleSpeed {
    /// `fused` or `phased`.
    pub schedule: String,
    /// The schedule's speed.
    pub speed: Speed,
}

/// The speed of one arrangement.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Arrangement {
    /// The arrangement's name. The first is `default`.
    pub name: String,
    /// The arrangement's speed.
    pub speed: Speed,
    /// Each of its systems, in repeats with all of them timed.
    #[serde(default)]
    pub systems: Vec<SystemTime>,
    /// The arrangement's time as a multiple of the first's: the geometric mean over the repeats, which were taken in turns.
    pub ratio: f64,
    /// The 95% interval of that. The first has none, and nor has any after a single repeat.
    pub interval: Option<[f64; 2]>,
    /// Whether the interval leaves out 1.
    pub beyond_noise: bool,
}

/// The time of one system.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SystemTime {
    /// The system's phase.
    pub phase: String,
    /// The system's name.
    pub system: String,
    /// How often it ran in a repeat.
    pub runs: u64,
    /// The system's median time for an action.
    pub ns_per_action: f64,
    /// The system's time for an action in the fastest repeat, and in the slowest.
    #[serde(default)]
    pub range_ns: [f64; 2],
    /// The system's share of the time.
    pub share: f64,
}

/// What a [`Variant`] varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VariantKind {
    /// Bevy's executor.
    Executor,
    /// The battles in a `World`.
    Batch,
    /// The threads.
    Threads,
    /// The characters in a battle.
    Characters,
}

/// The speed of another configuration.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Variant {
    /// What differs.
    pub kind: VariantKind,
    /// The variant's value: a number, or the executor's name.
    pub value: String,
    /// The speed.
    pub speed: Speed,
}

impl Bench {
    /// Reads the baseline in the file called `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, LabError> {
        let help = "write one with `bench --save FILE`";
        match serde_json::from_str::<Self>(text) {
            Ok(bench) if bench.version > VERSION => Err(LabError::new(
                format!("`{name}` has the newer format version {}", bench.version),
                "install a newer skirmish",
            )),
            Ok(bench) if bench.speed.ns_per_action > 0.0 => Ok(bench),
            Ok(_) => Err(LabError::new(format!("`{name}` holds no speed"), help)),
            Err(error) => Err(LabError::new(format!("`{name}` is not a baseline: {error}"), help)),
        }
    }

    /// Checks that this baseline, from the file called `name`, is of the battles that are about to be timed.
    pub fn check_is_of(
        &self,
        name: &str,
        scenario: &Scenario,
        options: &BenchOptions,
    ) -> Result<(), LabError> {
        let (seed, battles) = (options.seed, options.battles.unwrap_or(self.battles));
        let (cause, help) = if self
            .scenario
            .as_ref()
            .is_some_and(|own| *own != fingerprint(&scenario.program().identity()))
        {
            ("is of another scenario, or of other rules".into(), "save a new one with `--save`")
        } else if self.battles != battles {
            (
                format!("is of {} battles, not {battles}", self.battles),
                "leave out `-n`, and its own count is used",
            )
        } else if self.seed != seed {
            (format!("is of seed {}, not {seed}", self.seed), "leave out `--seed`, and its own is used")
        } else {
            return Ok(());
        };
        Err(LabError::new(format!("the baseline `{name}` {cause}"), help))
    }

    /// Holds this run to the baseline in the file called `name`: an action may take `max_slowdown` percent longer.
    pub fn hold_to(&mut self, name: &str, baseline: &Self, max_slowdown: f64) -> Result<(), LabError> {
        if self.actions != baseline.actions {
            let cause = format!(
                "the baseline `{name}` is of other battles: they took {} actions, not {}",
                baseline.actions, self.actions
            );
            return Err(LabError::new(cause, "save a new one with `--save`"));
        }
        let ns_per_action = baseline.speed.ns_per_action;
        let slowdown = (self.speed.ns_per_action / ns_per_action - 1.0) * 100.0;
        let passed = slowdown <= max_slowdown;
        self.baseline =
            Some(BaselineCheck { file: name.into(), ns_per_action, slowdown, max_slowdown, passed });
        Ok(())
    }
}
