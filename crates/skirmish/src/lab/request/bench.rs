//! `bench` and `schedule`

use std::path::PathBuf;
use std::slice::from_ref;

use serde::{Deserialize, Serialize};
use skirmish_engine::ScheduleKind;
use skirmish_lab::BenchOptions;

#[cfg(feature = "cli")]
use super::flags;
use super::limits::{BATCH, COUNT, POSITIVE, REPEATS, THREADS};
use super::{Input, Job, Request, inputs, require};
use crate::lab::{Answer, Bench, Lab, LabError, ScheduleListing, Verdict};

const USUAL_REPEATS: usize = 5;
const USUAL_BATCHES: &[usize] = &[1, 8, 32, 128, 512];
const USUAL_CROWDS: &[u32] = &[1, 10, 100];
const USUAL_SLOWDOWN: f64 = 10.0;

/// Times a scenario: both schedules, each system, and other executors, batches, threads and sizes. Unlike every other
/// request it needs a clock, and it tells a [`Monitor`](crate::lab::Monitor) nothing, since that would be timed too.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BenchRequest {
    /// The scenario, and changes to it
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub input: Input,
    /// The battles of a repeat [default: the baseline's, or a fifth of a second's worth]
    #[cfg_attr(feature = "cli", arg(short = 'n', long, value_name = "N", value_parser = flags::count))]
    pub battles: Option<u64>,
    /// How often to repeat each measurement, after a warm-up [default: 5]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = flags::size(REPEATS)))]
    pub repeats: Option<usize>,
    /// The numbers of battles per World to try, under the phased schedule [default: 1,8,32,128,512]
    #[cfg_attr(feature = "cli", arg(long, value_name = "A,B", value_delimiter = ',', value_parser = flags::size(BATCH)))]
    pub batches: Vec<usize>,
    /// The numbers of threads to try [default: 1, 2, 4 and so on, up to all cores]
    #[cfg_attr(feature = "cli", arg(long, value_name = "A,B", value_delimiter = ',', value_parser = flags::size(THREADS)))]
    pub threads: Vec<usize>,
    /// The factors to multiply the characters by; 0 for none [default: 1,10,100]
    #[cfg_attr(feature = "cli", arg(long, value_name = "A,B", value_delimiter = ','))]
    pub crowds: Vec<u32>,
    /// Try no other configuration
    #[cfg_attr(feature = "cli", arg(long, conflicts_with_all = ["batches", "threads", "crowds"]))]
    pub quick: bool,
    /// Compare with a saved baseline; exit 1 if this run is too much slower
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub baseline: Option<PathBuf>,
    /// How much longer than the baseline's an action may take [default: 10]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PERCENT", value_parser = flags::positive, requires = "baseline"))]
    pub max_slowdown: Option<f64>,
    /// The seed, in place of the scenario's
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub seed: Option<u64>,
}

impl BenchRequest {
    fn options(&self, lab: &Lab, seed: u64) -> Result<BenchOptions, LabError> {
        COUNT.check("battles", self.battles.map(|battles| battles as f64))?;
        REPEATS.check("repeats", self.repeats.map(|repeats| repeats as f64))?;
        BATCH.check("batches", self.batches.iter().map(|batch| *batch as f64))?;
        THREADS.check("threads", self.threads.iter().map(|threads| *threads as f64))?;
        POSITIVE.check("max_slowdown", self.max_slowdown)?;
        let doubling = std::iter::successors(Some(1), |threads| Some(threads * 2));
        let threads =
            Vec::from_iter(doubling.take_while(|threads| *threads < lab.threads).chain([lab.threads]));
        Ok(BenchOptions {
            seed,
            battles: self.battles,
            repeats: self.repeats.unwrap_or(USUAL_REPEATS),
            executors: !self.quick,
            batches: self.tried(&self.batches, USUAL_BATCHES),
            threads: self.tried(&self.threads, &threads),
            crowds: self.tried(&self.crowds, USUAL_CROWDS),
        })
    }

    /// The values of one kind of configuration.
    fn tried<T: Clone>(&self, given: &[T], usual: &[T]) -> Vec<T> {
        if given.is_empty() && !self.quick { usual } else { given }.to_vec()
    }
}

impl Request for BenchRequest {
    type Result = Bench;

    fn prepare<'a>(&'a self, lab: &'a Lab) -> Result<Job<'a, Bench>, LabError> {
        let read = |path: &PathBuf| {
            let name = path.display().to_string();
            Ok::<_, LabError>((Bench::parse(&name, &lab.loader(&[]).text_of(path)?)?, name))
        };
        let scenario = lab.scenario(&self.input.file, &self.input.set)?;
        let baseline = self.baseline.as_ref().map(read).transpose()?;
        let mut options = self.options(lab, lab.seed_for(self.seed, &scenario))?;
        Ok(Job::new(inputs(from_ref(&scenario), self.baseline.as_slice()), move || {
            if let Some((baseline, name)) = &baseline {
                options.battles = options.battles.or(Some(baseline.battles));
                options.seed = self.seed.or(lab.seed).unwrap_or(baseline.seed);
                baseline.check_is_of(name, &scenario, &options)?;
            }
            let mut bench = skirmish_lab::Lab::new(&lab.engine.extensions, 1).bench(&scenario, &options)?;
            if let Some((baseline, name)) = &baseline {
                bench.hold_to(name, baseline, self.max_slowdown.unwrap_or(USUAL_SLOWDOWN))?;
            }
            let verdict = Verdict::passed(bench.baseline.as_ref().is_none_or(|check| check.passed));
            Ok(Answer::new(bench, verdict).with_page(lab.invocation.provenance(
                &[scenario],
                &[],
                Some(options.seed),
            )))
        }))
    }
}

/// Lists the schedule's phases and systems, in the order in which they run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ScheduleRequest {
    /// A scenario; the systems that it cannot need are then left out, as they are when it runs
    pub file: Option<PathBuf>,
    /// Change a value, such as classes.Warrior.stats.strength=17 or characters.Orc.level=3; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH=VALUE"))]
    pub set: Vec<String>,
    /// Show the fused schedule, which the lab uses unless a program's systems need the phased one
    #[cfg_attr(feature = "cli", arg(long))]
    pub fused: bool,
}

impl Request for ScheduleRequest {
    type Result = ScheduleListing;

    fn prepare<'a>(&'a self, lab: &'a Lab) -> Result<Job<'a, ScheduleListing>, LabError> {
        let can_set = self.file.is_some() || self.set.is_empty();
        require(can_set, "there is no scenario for `--set` to change", "name one, or leave `--set` out")?;
        let scenario = self.file.as_ref().map(|file| lab.scenario(file, &self.set)).transpose()?;
        let kind = if self.fused { ScheduleKind::Fused } else { ScheduleKind::Phased };
        Ok(Job::new(inputs(scenario.as_slice(), &[]), move || {
            Ok(Answer::new(
                skirmish_lab::schedule_of(&lab.engine.extensions, scenario.as_ref(), kind)?,
                Verdict::Done,
            ))
        }))
    }
}
