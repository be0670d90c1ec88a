//! `odds`

use std::slice::from_ref;

use serde::{Deserialize, Serialize};
use skirmish_lab::SimOptions;
use skirmish_report::html::{OddsWithSample, Page};

use super::parts::USUAL_BATTLES;
use super::{Input, Job, Players, Request};
use crate::lab::{Answer, Lab, LabError, Odds, Stage, Unit, Verdict};

/// Works out the exact probability of each outcome.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct OddsRequest {
    /// The scenario, and changes to it
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub input: Input,
    /// Who plays
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub players: Players,
    /// The seed, in place of the scenario's
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub seed: Option<u64>,
}

impl Request for OddsRequest {
    type Result = Odds;

    fn prepare<'a>(&'a self, lab: &'a Lab) -> Result<Job<'a, Odds>, LabError> {
        let (scenario, lab) = (self.players.load(lab, &self.input)?, self.players.limit(lab)?);
        let seed = lab.seed_for(self.seed, &scenario);
        Ok(Job::new(scenario.files(), move || {
            let scenario = lab.practised(&scenario)?;
            let odds = lab.stage(Stage::whole(Unit::States), |lab| lab.odds_unless_stopped(&scenario))?;
            let verdict = Verdict::passed(odds.expect_failure_rate == 0.0);
            // A page's breakdowns are sampled.
            Ok(Answer::new(odds, verdict).with_page_by(move |odds| {
                let options = SimOptions { seed, battles: USUAL_BATTLES, ..SimOptions::default() };
                let sim =
                    lab.stage(Stage::whole(Unit::Battles), |lab| lab.sim(&scenario, &options))?.report();
                Ok(OddsWithSample(odds, &sim).html(&lab.invocation.provenance(
                    from_ref(&scenario),
                    &[],
                    Some(seed),
                )))
            }))
        }))
    }
}
