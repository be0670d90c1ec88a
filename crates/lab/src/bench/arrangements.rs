//! A program's named arrangements of its systems, timed side by side.

use skirmish_rules::Scenario;

use super::result::{Arrangement, BenchOptions};
use super::rig::{Rig, speed_of, timings};
use crate::arenas::batch_for;
use crate::{Lab, LabError};

/// What the engine that the program was started with is called among them.
const USUAL: &str = "default";
/// The two-sided 95% points of Student's t, for 1 to 10 degrees of freedom.
const STUDENT: [f64; 10] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228];

impl Lab<'_> {
    /// Times these battles under each arrangement, if any has been named, and checks that all agree.
    pub(super) fn arrangements(
        &self,
        scenario: &Scenario,
        options: &BenchOptions,
        battles: u64,
    ) -> Result<Vec<Arrangement>, LabError> {
        let named =
            self.extensions.arrangements().iter().map(|(name, extensions)| (name.as_str(), extensions));
        let all = Vec::from_iter([(USUAL, self.extensions)].into_iter().chain(named));
        if all.len() == 1 {
            return Ok(Vec::new());
        }
        // An arrangement is one of the phased schedule, even where the fused one could run it.
        let (mut rigs, batch) = (Vec::new(), Some(self.batch.unwrap_or_else(|| batch_for(scenario))));
        for &(name, extensions) in &all {
            let checked = extensions.check_for(scenario.program()).map_err(LabError::from);
            let rig = checked
                .and_then(|()| Rig::new(&Lab { extensions, batch, ..*self }, scenario, options.seed, false));
            rigs.push(rig.map_err(|error| error.during(&format!("in the arrangement `{name}`")))?);
        }
        let runs = timings(&mut rigs, battles, options.repeats)?;
        let mut arrangements = Vec::new();
        for ((name, extensions), (times, sample)) in all.into_iter().zip(&runs) {
            if *sample != runs[0].1 {
                let help = "arrangements must give the same battles; two systems that change one thing need one order";
                return Err(LabError::new(
                    format!("the results changed with the arrangement `{name}`"),
                    help,
                ));
            }
            let mut timed = Rig::new(&Lab { extensions, batch, ..*self }, scenario, options.seed, true)?;
            let (systems, _) = timed.time_systems(battles, options.repeats, sample)?;
            let (ratio, interval) = ratio(times, &runs[0].0);
            let interval = interval.filter(|_| !arrangements.is_empty());
            arrangements.push(Arrangement {
                name: name.into(),
                speed: speed_of(times.clone(), sample, battles),
                systems,
                ratio,
                interval,
                beyond_noise: interval.is_some_and(|[low, high]| low > 1.0 || high < 1.0),
            });
        }
        Ok(arrangements)
    }
}

/// The geometric mean of paired ratios, and its interval. Past the table, that errs on the wide side.
fn ratio(times: &[f64], usual: &[f64]) -> (f64, Option<[f64; 2]>) {
    let logs = Vec::from_iter(times.iter().zip(usual).map(|(time, usual)| (time / usual).ln()));
    let (count, freedom) = (logs.len() as f64, logs.len() - 1);
    let mean = logs.iter().sum::<f64>() / count;
    let interval = (freedom > 0).then(|| {
        let variance = logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / freedom as f64;
        let half = STUDENT[freedom.min(STUDENT.len()) - 1] * (variance / count).sqrt();
        [mean - half, mean + half].map(f64::exp)
    });
    (mean.exp(), interval)
}

#[cfg(test)]
mod tests {
    use super::ratio;

    #[test]
    fn a_ratio_has_students_interval_on_the_logarithms() {
        // The logarithms are 1, 2 and 3: a mean of 2 and a standard error of 1/√3.
        let (mean, interval) = ratio(&[1.0, 2.0, 3.0].map(f64::exp), &[1.0; 3]);
        let half = 4.303 / 3f64.sqrt();
        let [low, high] = interval.unwrap().map(f64::ln);
        assert!(
            [mean.ln() - 2.0, low - (2.0 - half), high - (2.0 + half)].iter().all(|off| off.abs() < 1e-9)
        );
        assert_eq!(ratio(&[3.0], &[3.0]), (1.0, None));
    }
}
