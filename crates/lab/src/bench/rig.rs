//! Runs the same battles again and again, and times them.

use std::time::{Duration, Instant};

use skirmish_engine::ScheduleKind;
use skirmish_rules::Scenario;

use super::listing::listing;
use super::result::{Speed, SystemTime};
use crate::sim::Counts;
use crate::workers::Workers;
use crate::{Lab, LabError, Sample, SimOptions};

/// Other configurations run this share of the battles, since some are many times slower.
pub(super) const VARIANT_SHARE: u64 = 4;
const IDLE_PASSES: u32 = 2_000;

/// Workers that run the same battles again and again.
pub(super) struct Rig<'a> {
    pub(super) workers: Workers<'a, Counts>,
    scenario: &'a Scenario,
}

impl<'a> Rig<'a> {
    pub(super) fn new(
        lab: &Lab<'a>,
        scenario: &'a Scenario,
        seed: u64,
        timed: bool,
    ) -> Result<Self, LabError> {
        Ok(Self { workers: Workers::new(lab, scenario, seed, timed)?, scenario })
    }

    pub(super) fn run(&mut self, battles: u64) -> Result<(Duration, Sample), LabError> {
        let start = Instant::now();
        self.workers.run(0..battles)?;
        let (time, mut sample) = (start.elapsed(), Sample::empty(self.scenario, &SimOptions::default()));
        sample.absorb(&mut self.workers, self.scenario);
        Ok((time, sample))
    }

    /// How many battles take about `time`. This warms it up, too.
    pub(super) fn calibrate(&mut self, time: Duration) -> Result<u64, LabError> {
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

    /// The times of its systems, and the median nanoseconds of an action with all their clocks.
    pub(super) fn time_systems(
        &mut self,
        battles: u64,
        repeats: usize,
        expected: &Sample,
    ) -> Result<(Vec<SystemTime>, f64), LabError> {
        self.run(battles.div_ceil(VARIANT_SHARE))?;
        let (arena, actions) = (&self.workers.all[0].arena, expected.totals.actions as f64);
        let (clocks, phases) = (arena.clocks.clone(), listing(&arena.schedule, ScheduleKind::Phased).phases);
        clocks.iter().for_each(|clock| _ = clock.take());
        let (mut totals, mut readings) = (Vec::new(), vec![(Vec::new(), 0); clocks.len()]);
        for _ in 0..repeats.max(1) {
            let (total, sample) = self.run(battles)?;
            same(expected, &sample, "timing its systems")?;
            totals.push(total.as_nanos() as f64 / actions);
            for ((times, runs), (time, count)) in
                readings.iter_mut().zip(clocks.iter().map(|clock| clock.take()))
            {
                times.push(time.as_nanos() as f64 / actions);
                *runs = count;
            }
        }
        let (total, _) = median_and_range(totals);
        let names = phases
            .into_iter()
            .flat_map(|phase| phase.systems.into_iter().map(move |system| (phase.phase.clone(), system)));
        let time = |((phase, system), (times, runs))| {
            let (ns_per_action, range_ns) = median_and_range(times);
            SystemTime { phase, system, runs, ns_per_action, range_ns, share: ns_per_action / total }
        };
        Ok((names.zip(readings).map(time).collect(), total))
    }

    /// The nanoseconds of a pass with nothing to do.
    pub(super) fn idle_pass(&mut self) -> f64 {
        let start = Instant::now();
        (0..IDLE_PASSES).for_each(|_| self.workers.all[0].arena.pass());
        start.elapsed().as_nanos() as f64 / f64::from(IDLE_PASSES)
    }
}

/// The speed and the result of each rig.
pub(super) fn speeds(
    rigs: &mut [Rig<'_>],
    battles: u64,
    repeats: usize,
) -> Result<Vec<(Speed, Sample)>, LabError> {
    let runs = timings(rigs, battles, repeats)?.into_iter();
    Ok(runs.map(|(times, sample)| (speed_of(times, &sample, battles), sample)).collect())
}

/// The seconds of each rig's repeats, and its result. After a warm-up they take turns, so that other load falls
/// on all alike.
pub(super) fn timings(
    rigs: &mut [Rig<'_>],
    battles: u64,
    repeats: usize,
) -> Result<Vec<(Vec<f64>, Sample)>, LabError> {
    let mut runs = rigs
        .iter_mut()
        .map(|rig| Ok((Vec::new(), rig.run(battles)?.1)))
        .collect::<Result<Vec<_>, LabError>>()?;
    for _ in 0..repeats.max(1) {
        for (rig, (times, _)) in rigs.iter_mut().zip(&mut runs) {
            times.push(rig.run(battles)?.0.as_secs_f64());
        }
    }
    Ok(runs)
}

pub(super) fn speed_of(times: Vec<f64>, sample: &Sample, battles: u64) -> Speed {
    let ((seconds, range), actions) = (median_and_range(times), sample.totals.actions.max(1) as f64);
    Speed {
        ns_per_action: seconds * 1e9 / actions,
        range_ns: range.map(|seconds| seconds * 1e9 / actions),
        actions_per_second: actions / seconds,
        battles_per_second: battles as f64 / seconds,
    }
}

/// Of at least one value.
fn median_and_range(mut values: Vec<f64>) -> (f64, [f64; 2]) {
    values.sort_by(f64::total_cmp);
    let last = values.len() - 1;
    (values[last / 2].midpoint(values[last.div_ceil(2)]), [values[0], values[last]])
}

pub(super) fn same(expected: &Sample, actual: &Sample, configuration: &str) -> Result<(), LabError> {
    if expected == actual {
        Ok(())
    } else {
        Err(LabError::not_deterministic(format!("the results changed with {configuration}")))
    }
}
