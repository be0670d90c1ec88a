//! `advise`

use serde::{Deserialize, Serialize};
use skirmish_lab::AdviceOptions;
use skirmish_report::html::Provenance;
use skirmish_rules::program::Id;

#[cfg(feature = "cli")]
use super::flags;
use super::limits::COUNT;
use super::{Input, Job, Players, Request};
use crate::lab::{Advice, Answer, Lab, LabError, Stage, Strategy, Unit, Verdict};

/// Shows what a good player would do: how much better, with which moves, and where the tactics go wrong.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AdviseRequest {
    /// The scenario, and changes to it
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub input: Input,
    /// The team to advise [default: the first]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub team: Option<String>,
    /// How many battles for each search [default: up to 400, by how long one takes; a search that would get under 20 is left out]
    #[cfg_attr(feature = "cli", arg(short = 'n', long, value_name = "N", value_parser = flags::count))]
    pub battles: Option<u64>,
    /// Who plays
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub players: Players,
    /// The seed, in place of the scenario's
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub seed: Option<u64>,
}

impl Request for AdviseRequest {
    type Result = Advice;

    fn prepare<'a>(&'a self, lab: &'a Lab) -> Result<Job<'a, Advice>, LabError> {
        COUNT.check("battles", self.battles.map(|battles| battles as f64))?;
        let scenario = self.players.seat(lab, &lab.scenario(&self.input.file, &self.input.set)?, None)?;
        let (seed, lab) = (lab.seed_for(self.seed, &scenario), self.players.limit(lab)?);
        let options = AdviceOptions {
            team: self.team.as_deref(),
            goal: self.players.goal()?,
            seed,
            battles: self.battles,
        };
        Ok(Job::new(scenario.files(), move || {
            let advice =
                lab.stage(Stage::partial(Unit::Battles, None), |lab| lab.advise(&scenario, options))?;
            // A mistake is shown in a battle that the tactics play.
            let (program, mut flags) = (scenario.program(), self.players.arguments(&lab, false));
            let player = program.team(&advice.team).and_then(|team| program.script.players.get(team.index()));
            if player.is_some_and(|player| *player != Strategy::Tactics) {
                flags.push(format!("--play={}=tactics", advice.team));
            }
            let replay = Some(self.input.replay_command(&lab, &flags));
            let provenance = Provenance { replay, ..lab.invocation.provenance(&[scenario], &[], Some(seed)) };
            let verdict = Verdict::Done.unless_partial(advice.partial);
            Ok(Answer::new(advice, verdict).with_page(provenance))
        }))
    }
}
