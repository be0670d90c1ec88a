//! The flags that `sweep`, `tune` and `rank` share.

use clap::Args;
use skirmish_lab::{Lab, Method, Watched};

use crate::Scenario;
use crate::cli::args::{self, Seed};
use crate::cli::failure::Failure;
use crate::cli::players::{Casting, default_battles};
use crate::cli::session::{Session, Threads, Work};

/// What is measured, and how.
#[derive(Args)]
pub(super) struct Measure {
    /// The team whose win rate matters [default: the first, or that of the character who is ranked for]
    #[arg(long, value_name = "NAME")]
    pub(super) team: Option<String>,
    /// The metric whose mean matters, in place of a win rate; `rounds` and `actions` need not be declared
    #[arg(long, value_name = "NAME", conflicts_with = "team")]
    pub(super) metric: Option<String>,
    /// How many battles for each value [default: 10000 for sweep, 20000 for rank and tune --expect, 100000 for tune; 200 with a search]
    #[arg(short = 'n', long, value_name = "N", value_parser = args::battles)]
    battles: Option<u64>,
    #[command(flatten)]
    seed: Seed,
    /// Use exact odds in place of sampling
    #[arg(long, conflicts_with = "battles")]
    exact: bool,
    #[command(flatten)]
    pub(super) casting: Casting,
    #[command(flatten)]
    threads: Threads,
}

impl Measure {
    pub(super) fn watched(&self, scenario: &Scenario, target: Option<f64>) -> Result<Watched, Failure> {
        if self.metric.is_none() && target.is_some_and(|target| !(0.0..=1.0).contains(&target)) {
            return Err(Failure::new(
                "a target win rate is a number from 0 to 1",
                "write `--target 0.6` or `--target 60%`",
            ));
        }
        Ok(Watched::of(scenario, self.team.as_deref(), self.metric.as_deref())?)
    }

    pub(super) fn method(&self, scenario: &Scenario, usual: u64) -> Method {
        let battles = default_battles(&[scenario], usual);
        match self.exact {
            true => Method::Exact { max_states: self.casting.limit.get() },
            false => {
                Method::Sampled { seed: self.seed.of(scenario), battles: self.battles.unwrap_or(battles) }
            }
        }
    }

    pub(super) fn seed(&self, scenario: &Scenario) -> Option<u64> {
        (!self.exact).then(|| self.seed.of(scenario))
    }

    /// Does some work in the lab, within the limit on states.
    pub(super) fn in_lab<T>(&self, session: &Session, work: Work, task: impl FnOnce(&Lab<'_>) -> T) -> T {
        session.in_lab(self.threads, work, |lab| task(&self.casting.limit.on(lab)))
    }

    pub(super) fn work(&self, stoppable: bool) -> Work {
        Work { stoppable, ..Work::whole(if self.exact { "states" } else { "battles" }) }
    }
}

pub(super) fn target(text: &str) -> Result<f64, String> {
    let number = text
        .strip_suffix('%')
        .map_or_else(|| text.parse(), |percent| percent.parse().map(|percent: f64| percent / 100.0));
    number
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| "expected a number, such as 0.5 or 50%".into())
}
