//! `bench`: how fast a scenario runs, where the time goes, and what other configurations make of it.

mod arrangements;
mod listing;
mod result;
mod rig;

use std::time::Duration;

use bevy_ecs::schedule::MultiThreadedExecutor;
use skirmish_engine::ScheduleKind;
use skirmish_rules::Scenario;

pub use listing::{PhaseListing, ScheduleListing, schedule_of};
pub use result::{
    Arrangement, BaselineCheck, Bench, BenchOptions, ScheduleSpeed, Speed, SystemTime, Variant, VariantKind,
};

use crate::arenas::batch_for;
use crate::fingerprint::fingerprint;
use crate::{Lab, LabError, Sample};
use rig::{Rig, VARIANT_SHARE, same, speeds};

/// Unless the number of battles is given, a repeat takes about this long.
const REPEAT_TIME: Duration = Duration::from_millis(200);

impl Lab<'_> {
    /// Benchmarks a scenario.
    pub fn bench(&self, scenario: &Scenario, options: &BenchOptions) -> Result<Bench, LabError> {
        let scenario = &self.practised(scenario)?;
        let (lab, batch) = (Lab { threads: 1, ..*self }, self.batch.unwrap_or_else(|| batch_for(scenario)));
        let phased = Lab { batch: Some(batch), ..lab };
        let fused = (lab.schedule(scenario) == ScheduleKind::Fused).then_some(("fused", lab));
        let (names, labs): (Vec<_>, Vec<_>) = fused.into_iter().chain([("phased", phased)]).unzip();
        let mut rigs = labs
            .iter()
            .map(|lab| Rig::new(lab, scenario, options.seed, false))
            .collect::<Result<Vec<_>, _>>()?;
        let battles = options.battles.map_or_else(|| rigs[0].calibrate(REPEAT_TIME), Ok)?;
        let measured = speeds(&mut rigs, battles, options.repeats)?;
        let (speed, sample) = &measured[0];
        if sample.totals.actions == 0 {
            return Err(LabError::new(
                "this scenario has no actions to time",
                "give it a `Fight` between two teams",
            ));
        }
        measured.iter().try_for_each(|(_, other)| same(sample, other, "the schedule"))?;
        let mut timed = Rig::new(&phased, scenario, options.seed, true)?;
        let (systems, total_ns) = timed.time_systems(battles, options.repeats, sample)?;
        let idle_pass_ns = rigs[labs.len() - 1].idle_pass();
        let passes_an_action = systems[0].runs as f64 / sample.totals.actions as f64;
        let schedule = |(name, (speed, _)): (&str, &(Speed, Sample))| ScheduleSpeed {
            schedule: name.into(),
            speed: *speed,
        };
        Ok(Bench {
            version: result::VERSION,
            scenario: Some(fingerprint(&scenario.program().identity())),
            seed: options.seed,
            battles,
            actions: sample.totals.actions,
            repeats: options.repeats,
            batch,
            speed: *speed,
            schedules: names.into_iter().zip(&measured).map(schedule).collect(),
            between_systems_ns: (total_ns - systems.iter().map(|system| system.ns_per_action).sum::<f64>())
                .max(0.0),
            idle_pass_ns,
            schedule_ns: idle_pass_ns * passes_an_action,
            timing_overhead_ns: (timed.idle_pass() - idle_pass_ns).max(0.0) * passes_an_action,
            systems,
            baseline: None,
            arrangements: lab.arrangements(scenario, options, battles)?,
            variants: [
                lab.configurations(scenario, options, battles, sample)?,
                lab.crowds(scenario, options)?,
            ]
            .concat(),
        })
    }

    /// Times the benchmark's battles under other executors, batches and threads. `whole` is their result.
    fn configurations(
        &self,
        scenario: &Scenario,
        options: &BenchOptions,
        battles: u64,
        whole: &Sample,
    ) -> Result<Vec<Variant>, LabError> {
        let few = battles.div_ceil(VARIANT_SHARE);
        let (_, part) = Rig::new(self, scenario, options.seed, false)?.run(few)?;
        let executors =
            ["single-threaded", "multi-threaded"].into_iter().filter(|_| options.executors).map(|name| {
                (VariantKind::Executor, name.to_owned(), Lab { batch: Some(batch_for(scenario)), ..*self })
            });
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
            let (speed, sample) = speeds(&mut [rig], battles, options.repeats)?.remove(0);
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
            let (speed, _) = speeds(std::slice::from_mut(&mut rig), battles, options.repeats)?.remove(0);
            let alone = Lab { batch: Some(1), ..*self };
            same(
                &rig.run(battles.min(2))?.1,
                &Rig::new(&alone, &crowd, options.seed, false)?.run(battles.min(2))?.1,
                "the schedule of a crowd",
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
