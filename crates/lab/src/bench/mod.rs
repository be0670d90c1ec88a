//! `bench`: how fast a scenario runs, where the time goes, and what other configurations make of it.

mod listing;

use std::time::{Duration, Instant};

use bevy_ecs::schedule::MultiThreadedExecutor;
use serde::{Deserialize, Serialize};
use skirmish_rules::Scenario;

pub use listing::{PhaseListing, ScheduleListing, schedule_of};

use crate::sim::Counts;
use crate::workers::{Workers, batch_for};
use crate::{Lab, LabError, Sample, SimOptions};

const VERSION: u32 = 1;
/// Unless the number of battles is given, a repeat takes about this long.
const REPEAT_TIME: Duration = Duration::from_millis(200);
/// Other configurations run this share of the battles, since some are many times slower.
const VARIANT_SHARE: u64 = 4;
const IDLE_PASSES: u32 = 2_000;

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
pub struct Bench {
    /// The version of this format.
    pub version: u32,
    /// The seed.
    pub seed: u64,
    /// The battles of a repeat.
    pub battles: u64,
    /// Their actions.
    pub actions: u64,
    /// How often it was repeated.
    pub repeats: usize,
    /// The battles in a `World`.
    pub batch: usize,
    /// The speed on one thread, with no system timed.
    pub speed: Speed,
    /// Each system, in one run with all of them timed.
    pub systems: Vec<SystemTime>,
    /// The nanoseconds an action that this run spent between systems: on the schedule, the clocks, and resetting battles.
    pub between_systems_ns: f64,
    /// The nanoseconds of a pass in which no battle has anything to do: what the schedule itself costs.
    pub idle_pass_ns: f64,
    /// That cost for an action, at the number of passes that the run took.
    pub schedule_ns: f64,
    /// The nanoseconds an action that the clocks add.
    pub timing_overhead_ns: f64,
    /// Other configurations, all of which gave the same results.
    pub variants: Vec<Variant>,
}

/// A speed, over several repeats.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Speed {
    /// The median time of an action.
    pub ns_per_action: f64,
    /// That of the fastest repeat, and of the slowest.
    pub range_ns: [f64; 2],
    /// Actions a second, at the median.
    pub actions_per_second: f64,
    /// Battles a second, at the median.
    pub battles_per_second: f64,
}

/// The time of one system.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SystemTime {
    /// Its phase.
    pub phase: String,
    /// Its name.
    pub system: String,
    /// How often it ran.
    pub runs: u64,
    /// Its time for an action.
    pub ns_per_action: f64,
    /// Its share of the run.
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
pub struct Variant {
    /// What differs.
    pub kind: VariantKind,
    /// Its value: a number, or the executor's name.
    pub value: String,
    /// The speed.
    pub speed: Speed,
}

impl Bench {
    /// Reads the baseline in the file called `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, LabError> {
        let help = "write one with `bench --save FILE`";
        match serde_json::from_str::<Self>(text.trim_start_matches('\u{feff}')) {
            Ok(bench) if bench.version > VERSION => Err(LabError::new(
                format!("`{name}` has the newer format version {}", bench.version),
                "install a newer skirmish",
            )),
            Ok(bench) if bench.speed.ns_per_action > 0.0 => Ok(bench),
            Ok(_) => Err(LabError::new(format!("`{name}` holds no speed"), help)),
            Err(error) => Err(LabError::new(format!("`{name}` is not a baseline: {error}"), help)),
        }
    }
}

/// Workers that run the same battles again and again.
struct Rig<'a> {
    workers: Workers<'a, Counts>,
    scenario: &'a Scenario,
}

impl<'a> Rig<'a> {
    fn new(lab: &Lab<'a>, scenario: &'a Scenario, seed: u64, timed: bool) -> Result<Self, LabError> {
        Ok(Self { workers: Workers::new(lab, scenario, seed, timed)?, scenario })
    }

    fn run(&mut self, battles: u64) -> Result<(Duration, Sample), LabError> {
        let start = Instant::now();
        self.workers.run(0..battles)?;
        let (time, mut sample) = (start.elapsed(), Sample::empty(self.scenario, &SimOptions::default()));
        sample.absorb(&mut self.workers, self.scenario);
        Ok((time, sample))
    }

    /// How many battles take about `time`. This warms it up, too.
    fn calibrate(&mut self, time: Duration) -> Result<u64, LabError> {
        let mut battles = 1;
        loop {
            let taken = self.run(battles)?.0;
            if taken > time / 4 && (battles >= 16 || taken > 4 * time) {
                return Ok(
                    ((battles as f64 * time.as_secs_f64() / taken.as_secs_f64()) as u64).max(battles.min(16))
                );
            }
            battles *= 4;
        }
    }

    fn speed(&mut self, battles: u64, repeats: usize) -> Result<(Speed, Sample), LabError> {
        let (_, sample) = self.run(battles)?;
        let mut times = (0..repeats.max(1))
            .map(|_| Ok(self.run(battles)?.0.as_secs_f64()))
            .collect::<Result<Vec<_>, LabError>>()?;
        times.sort_by(f64::total_cmp);
        let (median, actions) = (
            (times[times.len() / 2] + times[(times.len() - 1) / 2]) / 2.0,
            sample.totals.actions.max(1) as f64,
        );
        let [ns_per_action, fastest, slowest] =
            [median, times[0], times[times.len() - 1]].map(|time| time * 1e9 / actions);
        Ok((
            Speed {
                ns_per_action,
                range_ns: [fastest, slowest],
                actions_per_second: actions / median,
                battles_per_second: battles as f64 / median,
            },
            sample,
        ))
    }

    /// The nanoseconds of a pass with nothing to do.
    fn idle_pass(&mut self) -> f64 {
        let start = Instant::now();
        (0..IDLE_PASSES).for_each(|_| self.workers.all[0].arena.pass());
        start.elapsed().as_nanos() as f64 / f64::from(IDLE_PASSES)
    }
}

impl Lab<'_> {
    /// Benchmarks a scenario.
    pub fn bench(&self, scenario: &Scenario, options: &BenchOptions) -> Result<Bench, LabError> {
        let lab = Lab { threads: 1, ..*self };
        let mut plain = Rig::new(&lab, scenario, options.seed, false)?;
        let battles = options.battles.map_or_else(|| plain.calibrate(REPEAT_TIME), Ok)?;
        let (speed, sample) = plain.speed(battles, options.repeats)?;
        if sample.totals.actions == 0 {
            return Err(LabError::new(
                "this scenario has no actions to time",
                "give it a `Fight` between two teams",
            ));
        }
        let mut timed = Rig::new(&lab, scenario, options.seed, true)?;
        timed.run(battles.div_ceil(VARIANT_SHARE))?;
        let clocks = timed.workers.all[0].arena.clocks.clone();
        clocks.iter().for_each(|clock| _ = clock.take());
        let (total, timed_sample) = timed.run(battles)?;
        same(&sample, &timed_sample, "timing its systems")?;
        let (total, actions) = (total.as_nanos() as f64, sample.totals.actions as f64);
        let names = listing::listing(&timed.workers.all[0].arena.schedule)
            .phases
            .into_iter()
            .flat_map(|phase| phase.systems.into_iter().map(move |system| (phase.phase.clone(), system)));
        let time = |((phase, system), (time, runs)): (_, (Duration, u64))| SystemTime {
            phase,
            system,
            runs,
            ns_per_action: time.as_nanos() as f64 / actions,
            share: time.as_nanos() as f64 / total,
        };
        let systems: Vec<SystemTime> = names.zip(clocks.iter().map(|clock| clock.take())).map(time).collect();
        let (idle_pass_ns, passes_an_action) = (plain.idle_pass(), systems[0].runs as f64 / actions);
        Ok(Bench {
            version: VERSION,
            seed: options.seed,
            battles,
            actions: sample.totals.actions,
            repeats: options.repeats,
            batch: self.batch.unwrap_or_else(|| batch_for(scenario)),
            speed,
            between_systems_ns: (total / actions
                - systems.iter().map(|system| system.ns_per_action).sum::<f64>())
            .max(0.0),
            idle_pass_ns,
            schedule_ns: idle_pass_ns * passes_an_action,
            timing_overhead_ns: (timed.idle_pass() - idle_pass_ns).max(0.0) * passes_an_action,
            systems,
            variants: [
                lab.configurations(scenario, options, battles, &sample)?,
                lab.crowds(scenario, options)?,
            ]
            .concat(),
        })
    }

    /// The same battles under other executors, batches and threads. `whole` is their result.
    fn configurations(
        &self,
        scenario: &Scenario,
        options: &BenchOptions,
        battles: u64,
        whole: &Sample,
    ) -> Result<Vec<Variant>, LabError> {
        let few = battles.div_ceil(VARIANT_SHARE);
        let (_, part) = Rig::new(self, scenario, options.seed, false)?.run(few)?;
        let executors = ["single-threaded", "multi-threaded"]
            .into_iter()
            .filter(|_| options.executors)
            .map(|name| (VariantKind::Executor, name.to_owned(), *self));
        let batches = options
            .batches
            .iter()
            .map(|batch| (VariantKind::Batch, batch.to_string(), Lab { batch: Some(*batch), ..*self }));
        let threads = options
            .threads
            .iter()
            .map(|threads| (VariantKind::Threads, threads.to_string(), Lab { threads: *threads, ..*self }));
        let measure = |(kind, value, lab): (VariantKind, String, Lab<'_>)| {
            let mut rig = Rig::new(&lab, scenario, options.seed, false)?;
            if value == "multi-threaded" {
                rig.workers.all[0].arena.schedule.set_executor(MultiThreadedExecutor::new());
            }
            let (battles, expected) =
                if kind == VariantKind::Threads { (battles, whole) } else { (few, &part) };
            let (speed, sample) = rig.speed(battles, options.repeats)?;
            same(expected, &sample, &format!("{kind:?} {value}").to_lowercase())?;
            Ok(Variant { kind, value, speed })
        };
        executors.chain(batches).chain(threads).map(measure).collect()
    }

    /// One fight of the scenario's opening characters, with each multiplied.
    fn crowds(&self, scenario: &Scenario, options: &BenchOptions) -> Result<Vec<Variant>, LabError> {
        let measure = |factor: &u32| {
            let crowd = scenario.program().crowded(*factor).map_err(|error| {
                LabError::from(error).during("with its characters multiplied; `--crowds 0` leaves that out")
            })?;
            let mut rig = Rig::new(self, &crowd, options.seed, false)?;
            let battles = options.battles.map_or_else(
                || rig.calibrate(REPEAT_TIME / VARIANT_SHARE as u32),
                |battles| Ok(battles.div_ceil(u64::from(*factor))),
            )?;
            let (speed, _) = rig.speed(battles, options.repeats)?;
            let alone = Lab { batch: Some(1), ..*self };
            same(
                &rig.run(battles.min(2))?.1,
                &Rig::new(&alone, &crowd, options.seed, false)?.run(battles.min(2))?.1,
                "a crowd in batches",
            )?;
            Ok(Variant {
                kind: VariantKind::Characters,
                value: crowd.program().script.cast.len().to_string(),
                speed,
            })
        };
        options.crowds.iter().filter(|factor| **factor > 0).map(measure).collect()
    }
}

fn same(expected: &Sample, actual: &Sample, configuration: &str) -> Result<(), LabError> {
    let help = "a system may use only its registered components, its own battle's characters and the dice of its `Context`";
    if expected == actual {
        Ok(())
    } else {
        Err(LabError::new(format!("the results changed with {configuration}"), help))
    }
}
