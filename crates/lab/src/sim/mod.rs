//! `sim`: many battles, sampled.
//!
//! Each worker counts by index (`counts`). `naming` turns those counts into `totals`, which add up in a
//! [`Sample`]. That is what a shard stores, and `report` works out a [`Sim`] from it.

mod counts;
mod naming;
mod options;
mod report;
mod result;
mod sample;
mod shard;
mod totals;

use std::ops::Range;

use skirmish_rules::Scenario;

pub(crate) use counts::Counts;
pub use options::SimOptions;
pub use result::*;
pub(crate) use sample::Bounds;
pub use sample::Sample;
pub use shard::Shard;

use crate::workers::Workers;
use crate::{Lab, LabError, Players};
use options::FIND;

const FIRST_CHECK: u64 = 1_000;
const FIRST_INTERIM: u64 = 32;

impl Lab<'_> {
    /// Samples battles. If the lab is stopped, the result covers those done so far.
    pub fn sim(&self, scenario: &Scenario, options: &SimOptions) -> Result<Sample, LabError> {
        let scenario = &self.practised(scenario)?;
        self.sim_with(&self.players_of(scenario)?, scenario, options)
    }

    /// Samples battles with the scenario's [players](Self::players) at hand.
    pub(crate) fn sim_with(
        &self,
        players: &Players,
        scenario: &Scenario,
        options: &SimOptions,
    ) -> Result<Sample, LabError> {
        self.sample(players, scenario, options, 0..options.battles)
    }

    /// Samples battles, and shows the sample to `interim` each time that it has grown fourfold.
    pub fn sim_in_parts(
        &self,
        players: &Players,
        scenario: &Scenario,
        options: &SimOptions,
        interim: &dyn Fn(&Sample),
    ) -> Result<Sample, LabError> {
        self.sample_in_parts(players, scenario, options, 0..options.battles, Some(interim))
    }

    pub(crate) fn sample(
        &self,
        players: &Players,
        scenario: &Scenario,
        options: &SimOptions,
        battles: Range<u64>,
    ) -> Result<Sample, LabError> {
        self.sample_in_parts(players, scenario, options, battles, None)
    }

    fn sample_in_parts(
        &self,
        players: &Players,
        scenario: &Scenario,
        options: &SimOptions,
        battles: Range<u64>,
        interim: Option<&dyn Fn(&Sample)>,
    ) -> Result<Sample, LabError> {
        let probed =
            options.find.as_ref().map(|formula| scenario.program().with_probe(FIND, formula)).transpose()?;
        let scenario = probed.as_ref().unwrap_or(scenario);
        self.check_determinism(scenario, options.seed)?;
        let mut workers = Workers::<Counts>::played_by(players.clone(), self, scenario, options.seed, false)?;
        let mut sample = Sample::empty(scenario, options);
        let mut next = battles.start;
        while next < battles.end && !options.precision.is_some_and(|points| sample.is_precise(points / 100.0))
        {
            // The counts at which precision is checked are fixed, so the answer does not depend on timing.
            let part = match (options.precision, interim) {
                (Some(_), _) => FIRST_CHECK.max(next / 16),
                (None, Some(_)) => FIRST_INTERIM.max(3 * next),
                (None, None) => battles.end,
            };
            let end = (next + part).min(battles.end);
            next += workers.run(next..end)?;
            sample.absorb(&mut workers, scenario);
            if next < end {
                sample.partial = true;
                break;
            } else if let Some(interim) = interim.filter(|_| next < battles.end) {
                interim(&sample);
            }
        }
        sample.exact = !sample.totals.metrics.is_empty()
            && sample.is_uniform()
            && self.draws_no_dice(players, scenario, options.seed)?;
        Ok(sample)
    }

    /// A program's own systems could still read a clock, a static or another battle. If they do, a
    /// few battles come out differently together and alone, and no number would mean anything.
    pub(crate) fn check_determinism(&self, scenario: &Scenario, seed: u64) -> Result<(), LabError> {
        if !self.extensions.needed_by(scenario.program()).has_systems() {
            return Ok(());
        }
        let battles = (256 / scenario.program().script.cast.len().max(1) as u64).clamp(2, 32);
        let run = |batch| {
            let lab = Lab { batch: Some(batch), ..Lab::new(self.extensions, 1) };
            let (mut workers, mut sample) = (
                Workers::<Counts>::played_by(Players::default(), &lab, scenario, seed, false)?,
                Sample::empty(scenario, &SimOptions::default()),
            );
            workers.run(0..battles)?;
            sample.absorb(&mut workers, scenario);
            Ok::<_, LabError>(sample)
        };
        if run(1)? == run(8)? {
            return Ok(());
        }
        Err(LabError::not_deterministic(
            "the same battles came out differently when run again, so one of this program's systems is not deterministic",
        ))
    }
}
