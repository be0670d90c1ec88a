//! What `sweep`, `tune` and `rank` measure, and how.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use skirmish_lab::{Method, Watched};

#[cfg(feature = "cli")]
use super::flags;
use super::limits::TARGET;
use super::parts::battles;
use super::{refusal, require};
use crate::Scenario;
use crate::lab::{Lab, LabError, Unit};

/// What is measured, and how.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct Measure {
    /// The team whose win rate matters [default: the first, or that of the character who is ranked for]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub team: Option<String>,
    /// The metric whose mean matters, in place of a win rate; `rounds` and `actions` need not be declared
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", conflicts_with = "team"))]
    pub metric: Option<String>,
    /// How many battles for each value [default: 10000 for sweep, 20000 for rank and tune --expect, 100000 for tune; 200 with a search]
    #[cfg_attr(feature = "cli", arg(short = 'n', long, value_name = "N", value_parser = flags::count))]
    pub battles: Option<u64>,
    /// The seed, in place of the scenario's
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub seed: Option<u64>,
    /// Use exact odds in place of sampling
    #[cfg_attr(feature = "cli", arg(long, conflicts_with = "battles"))]
    pub exact: bool,
}

impl Measure {
    /// The number that matters, for which a `target` must make sense.
    pub(super) fn watched(&self, scenario: &Scenario, target: Option<f64>) -> Result<Watched, LabError> {
        TARGET.check("target", target)?;
        let is_rate = target.is_none_or(|target| (0.0..=1.0).contains(&target));
        let help = "write `--target 0.6` or `--target 60%`";
        require(self.metric.is_some() || is_rate, "a target win rate is a number from 0 to 1", help)?;
        Watched::of(scenario, self.team.as_deref(), self.metric.as_deref())
    }

    /// How some scenarios are measured, of which there is at least one.
    pub(super) fn method(&self, lab: &Lab, scenarios: &[Scenario], usual: u64) -> Result<Method, LabError> {
        require(
            self.team.is_none() || self.metric.is_none(),
            "only one number can matter",
            "leave out `team` or `metric`",
        )?;
        require(
            !self.exact || self.battles.is_none(),
            "exact odds take no battles",
            "leave out `exact` or `battles`",
        )?;
        Ok(match self.seed(lab, &scenarios[0]) {
            None => Method::Exact { max_states: lab.max_states },
            Some(seed) => Method::Sampled { seed, battles: battles(self.battles, scenarios, usual)? },
        })
    }

    /// The seed, unless nothing is sampled.
    pub(super) fn seed(&self, lab: &Lab, scenario: &Scenario) -> Option<u64> {
        (!self.exact).then(|| lab.seed_for(self.seed, scenario))
    }

    pub(super) fn unit(&self) -> Unit {
        if self.exact { Unit::States } else { Unit::Battles }
    }
}

/// The paths of a `vary`, each with its values.
pub(super) fn varied<T: FromStr<Err = String>>(texts: &[String]) -> Result<Vec<T>, LabError> {
    texts
        .iter()
        .map(|text| text.parse().map_err(|help| refusal(format!("`{text}` cannot be varied"), help)))
        .collect()
}
